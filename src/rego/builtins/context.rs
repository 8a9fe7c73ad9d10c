//! What builtins keep between calls.

use super::Failure;
use crate::value::Value;

pub struct Context {
    max_bytes: usize,
    pub(super) max_depth: usize,
}

impl Context {
    /// No builtin builds a result of more than `max_bytes`.
    pub fn new(max_bytes: usize) -> Context {
        Context { max_bytes, max_depth: 256 }
    }

    /// How deeply the JSON and YAML that builtins read may nest.
    pub fn with_max_depth(self, max_depth: usize) -> Context {
        Context { max_depth, ..self }
    }

    pub fn check_bytes(&self, bytes: usize) -> Result<(), Failure> {
        if bytes <= self.max_bytes { Ok(()) } else { Err(Failure::TooLarge) }
    }

    pub(super) fn check_items(&self, count: usize) -> Result<(), Failure> {
        self.check_bytes(count.saturating_mul(size_of::<Value>()))
    }

    /// Checks room for `count` short strings, each of which is an allocation of its own.
    pub(super) fn check_strings(&self, count: usize) -> Result<(), Failure> {
        self.check_items(count.saturating_mul(3))
    }
}
