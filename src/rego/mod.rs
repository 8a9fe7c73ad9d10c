//! Rego in three values: parsed, compiled once, and evaluated on input that may have holes.
//!
//! Other Rego engines have no unknown value, and running one on made-up values proves nothing, so
//! the project has its own. Text goes through `parse` to a syntax tree and through `compile` to a
//! [`Program`], which an [`Evaluator`] runs on one input. `builtins` holds OPA's functions on plain
//! values, and `partial` extends them to holes and sensitive marks. Nothing here knows what a plan
//! is.

pub mod ast;
pub mod builtins;
mod compile;
mod error;
mod eval;
mod ir;
pub mod parse;
mod partial;
mod program;
mod source;
#[cfg(test)]
mod tests;
pub mod visit;

pub use compile::{CompileOptions, HostFunction};
pub use error::{Diagnosed, Error, ErrorKind};
pub use eval::{Counting, Patience, SharedKeys};
pub use eval::{Evaluator, Host, Observer, Operand, Options, Row, Solution, StepId, StepResult};
pub use eval::{Ground, Read, Relation, Subjects, Test, Tracer};
pub use program::{Definition, DefinitionId, DefinitionKind, Program};
pub use source::{FileId, Sources, Span};

/// The stack that a thread needs to parse, compile and evaluate within the limits.
pub const STACK_BYTES: usize = if cfg!(debug_assertions) {
    256 << 20
} else {
    128 << 20
};
