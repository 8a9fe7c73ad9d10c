//! The tri-state tree. A value is known or unknown; an absent one is `None`. Any part may be marked
//! sensitive.
//!
//! Plans, data and the results of rules are all made of this one type. So an unknown keeps its
//! causes, and a secret its mark, on the whole way from a plan through a policy to a report. Nodes
//! are immutable and shared, which makes a value cheap to copy.
//!
//! `==`, `Ord` and `Hash` compare how values are written: they ignore marks, and tell unknowns
//! apart by identity alone. What Rego's `==` says of values with holes is [`Value::equals`].

mod access;
mod cases;
mod causes;
mod collector;
mod compare;
pub mod completions;
mod containers;
mod convert;
pub mod json;
mod listing;
mod members;
mod number;
mod order;
mod outline;
mod owners;
mod partial;
mod secret;
mod stand_in;
mod text;
mod token;
mod types;
mod unknown;
mod watch;
pub mod yaml;

use std::sync::Arc;

pub use access::Found;
pub use cases::{Class, Condition};
pub use causes::{Cause, Causes, HoleId, Site, Truth};
pub use collector::{Collector, Conflict};
pub use compare::Orderings;
use containers::Summary;
pub use containers::{Array, Object, Set};
pub use members::Members;
pub use number::Number;
pub use outline::{Outline, Outliner};
pub use owners::Owners;
pub use partial::{Member, Partial, Presence};
pub use secret::Secret;
pub use text::{HOLE, SENSITIVE, TextBuilder, is_printable, quote};
pub use token::{Alphabet, Anchor, Token};
pub use types::Types;
pub use unknown::{Identity, Range, Shape, Unknown};
pub use watch::HolesMet;

pub type Str = arcstr::ArcStr;

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Str),
    /// Of known length; its items may hold holes.
    Array(Arc<Array>),
    /// Of known keys; its values may hold holes.
    Object(Arc<Object>),
    /// Without holes. Members with holes may turn out equal, so a set of them is a
    /// [`Shape::Partial`].
    Set(Arc<Set>),
    Secret(Arc<Secret>),
    Unknown(Arc<Unknown>),
}

/// The accessors see through a sensitive mark, as rules do. Anything for people goes through
/// [`Value::shown`].
impl Value {
    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(flag) = self.unmarked() {
            Some(*flag)
        } else {
            None
        }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Value::Number(number) = self.unmarked() {
            Some(number)
        } else {
            None
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self.unmarked() {
            Some(text)
        } else {
            None
        }
    }

    pub fn as_array(&self) -> Option<&[Value]> {
        if let Value::Array(array) = self.unmarked() {
            Some(array.items())
        } else {
            None
        }
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Value::Object(object) = self.unmarked() {
            Some(object)
        } else {
            None
        }
    }

    pub fn as_set(&self) -> Option<&Set> {
        if let Value::Set(set) = self.unmarked() {
            Some(set)
        } else {
            None
        }
    }

    pub fn as_unknown(&self) -> Option<&Unknown> {
        if let Value::Unknown(unknown) = self.unmarked() {
            Some(unknown)
        } else {
            None
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.unmarked(), Value::Null)
    }

    /// The value under `name`, if this is an object of known keys.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.as_object()?.field(name)
    }

    /// Whether there is an unknown at any depth. This and its like take constant time.
    pub fn has_holes(&self) -> bool {
        self.summary().has(Summary::HOLES)
    }

    /// Whether there is a sensitive mark at any depth.
    pub fn has_secrets(&self) -> bool {
        self.summary().has(Summary::SECRETS)
    }

    /// Whether there is neither a hole nor a mark.
    pub fn is_plain(&self) -> bool {
        !self.summary().has(Summary::HOLES | Summary::SECRETS)
    }

    /// Whether every hole has an identity, so that the value surely equals itself.
    pub fn is_identified(&self) -> bool {
        !self.summary().has(Summary::ANONYMOUS)
    }

    /// Levels of nesting; 0 for a scalar.
    pub fn depth(&self) -> usize {
        self.summary().depth.into()
    }

    /// Roughly the bytes of the value written out, where a shared part counts every time that it
    /// appears.
    pub fn weight(&self) -> usize {
        self.summary().weight as usize
    }

    /// Where a shared node lives. While both are alive, two values with one allocation are one
    /// value.
    pub fn allocation(&self) -> Option<usize> {
        match self {
            Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => None,
            Value::Array(node) => Some(Arc::as_ptr(node).addr()),
            Value::Object(node) => Some(Arc::as_ptr(node).addr()),
            Value::Set(node) => Some(Arc::as_ptr(node).addr()),
            Value::Secret(node) => Some(Arc::as_ptr(node).addr()),
            Value::Unknown(node) => Some(Arc::as_ptr(node).addr()),
        }
    }

    #[inline]
    fn summary(&self) -> Summary {
        match self {
            Value::Null | Value::Bool(_) | Value::Number(_) => Summary::leaf(0),
            Value::String(text) => Summary::leaf(text.len()),
            Value::Array(array) => array.summary,
            Value::Object(object) => object.summary,
            Value::Set(set) => set.summary,
            Value::Secret(secret) => secret.summary,
            Value::Unknown(unknown) => unknown.summary,
        }
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.shown_as_rego())
    }
}
