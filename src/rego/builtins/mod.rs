//! OPA's builtin functions, on plain values: arguments hold no hole and no sensitive mark.
//!
//! Each file has a table with one row for each of its builtins. A row gives the types of the
//! parameters and of the result, which is all that `partial` needs to answer a call on unknown
//! arguments. Policies rely on the behaviour of the Go libraries behind OPA, so these follow Go
//! wherever Rust's libraries differ.
//!
//! A failure never quotes an argument, since it may have been a secret.

mod arguments;
mod collections;
mod context;
mod documents;
mod encoding;
pub mod glob;
mod graphs;
mod listed_holes;
mod net;
mod numbers;
mod objects;
pub mod paths;
mod random;
pub mod regex;
mod scanner;
mod schema;
pub mod sprintf;
mod strings;
mod template;
#[cfg(test)]
mod tests;
mod time;
mod types;
mod units;
mod unsupported;
mod urls;

use std::fmt;
use std::sync::LazyLock;

use foldhash::HashMap;

pub use self::context::{Context, Patterns};
pub use self::glob::compile_glob;
pub use self::listed_holes::{HOLES_KEY, ListedHoles};
use crate::value::{Types, Value};

const TABLES: &[&[Builtin]] = &[
    collections::TABLE,
    documents::TABLE,
    encoding::TABLE,
    glob::TABLE,
    graphs::TABLE,
    net::TABLE,
    numbers::TABLE,
    objects::TABLE,
    paths::TABLE,
    random::TABLE,
    regex::TABLE,
    schema::TABLE,
    sprintf::TABLE,
    strings::TABLE,
    template::TABLE,
    time::TABLE,
    types::TABLE,
    units::TABLE,
    unsupported::TABLE,
    urls::TABLE,
];

pub type Outcome = Result<Value, Failure>;
type Run = fn(&[Value], &mut Context) -> Outcome;

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    /// With an argument of any other type, the call fails.
    pub params: &'static [Types],
    pub result: Types,
    /// Whether it is defined for all arguments of those types. It may still exceed a limit.
    pub total: bool,
    /// Whether the same arguments give the same result in every run.
    pub pure: bool,
    /// If not, `run` always gives [`Failure::Unsupported`].
    pub supported: bool,
    pub run: Run,
}

impl Builtin {
    const fn total(
        name: &'static str,
        params: &'static [Types],
        result: Types,
        run: Run,
    ) -> Builtin {
        Builtin {
            name,
            params,
            result,
            total: true,
            pure: true,
            supported: true,
            run,
        }
    }

    const fn partial(
        name: &'static str,
        params: &'static [Types],
        result: Types,
        run: Run,
    ) -> Builtin {
        Builtin {
            total: false,
            ..Builtin::total(name, params, result, run)
        }
    }

    const fn impure(self) -> Builtin {
        Builtin {
            pure: false,
            ..self
        }
    }
}

/// Why a call has no value. Its text reads well after the builtin's name and a colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The call is undefined, as `max([])` is. That is no error, even under strict builtin errors.
    Undefined,
    /// The index of an argument, and what it must be. An error only under strict builtin errors.
    Type(usize, &'static str),
    /// What is wrong with an argument's value. An error only under strict builtin errors.
    Invalid(&'static str),
    /// Why the call cannot be made. It stops the run.
    Unsupported(&'static str),
    /// The result would pass a limit. It stops the run.
    TooLarge,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Undefined => formatter.write_str("the result is undefined"),
            Failure::Type(index, expected) => {
                write!(formatter, "operand {} must be {expected}", index + 1)
            }
            Failure::Invalid(why) | Failure::Unsupported(why) => formatter.write_str(why),
            Failure::TooLarge => formatter.write_str("the result would be too large"),
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TABLES.iter().copied().flatten()
}

pub fn lookup(name: &str) -> Option<&'static Builtin> {
    static BY_NAME: LazyLock<HashMap<&str, &Builtin>> =
        LazyLock::new(|| all().map(|builtin| (builtin.name, builtin)).collect());
    BY_NAME.get(name).copied()
}

/// Short names for the tables.
mod signature {
    use crate::value::Types;

    pub const ANY: Types = Types::ANY;
    pub const ARRAY: Types = Types::ARRAY;
    pub const BOOL: Types = Types::BOOL;
    pub const COLLECTION: Types = Types::COLLECTION;
    pub const LIST: Types = Types::ARRAY.or(Types::SET);
    pub const NUMBER: Types = Types::NUMBER;
    pub const OBJECT: Types = Types::OBJECT;
    pub const SET: Types = Types::SET;
    pub const STRING: Types = Types::STRING;
}
