//! Rego in three values: parsed, compiled once, and evaluated on input that may have holes.

pub mod ast;
pub mod builtins;
mod error;
pub mod parse;
mod source;

pub use error::{Error, ErrorKind};
pub use source::{FileId, Sources, Span};

/// The stack that a thread needs to parse, compile and evaluate within the limits.
pub const STACK_BYTES: usize = 256 << 20;
