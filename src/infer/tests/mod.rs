//! Tests that no inferred fact is false: on single expressions, on real applies, and on generated configurations.

mod applied;
mod attachments;
mod evidence;
mod expressions;
mod generated;
mod wanted;
