//! Finding and loading policies, and the conventions that say which of their rules to run.

pub mod bundled;
pub mod extensions;
pub mod google;
pub mod lint;
mod metadata;
mod rule;
pub mod search;

pub use metadata::{Metadata, Severity};
pub use rule::{Level, Rule, Target};
