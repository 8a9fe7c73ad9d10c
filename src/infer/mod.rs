//! Facts about unknowns, from the configuration's source, the providers' schemas and a table of what providers do.
//!
//! A plan says only that a value is unknown, which leaves every rule that reads it indeterminate. The source often says
//! much more: that it is a key's ARN, or the same id as another resource's. This folder finds that out before rules run.
//!
//! [`source`] reads the files, [`eval`] works out what is certain of an expression's value at apply, and [`holes`]
//! what is left of that once a provider has stored it. No fact may be false: whatever is not understood stays unknown.

mod applied;
mod assumed;
mod binary;
mod describe;
mod error;
mod eval;
mod facts;
mod functions;
mod holes;
mod origins;
mod schema;
mod sharpen;
mod source;
mod term;
#[cfg(test)]
mod tests;
mod trail;
mod twin;
mod typing;
mod world;

pub use applied::satisfies;
pub use binary::show_json;
pub use describe::describe;
pub use error::Error;
pub use facts::Facts;
pub use schema::Schema;
#[cfg(test)]
pub use sharpen::sharpen;
pub use sharpen::{Inference, Inputs, sharpen_once};
pub use source::{Comment, Placement, Source};
pub use trail::{Role, TrailStep, Trails, place_to_change};
pub use twin::is_twin;
pub use typing::{fits_built_in_types, prepare_for};
