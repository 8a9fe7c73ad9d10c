//! Google's constraint libraries: templates of Rego in YAML, and the constraints that give them parameters.

pub mod assets;
mod constraint;
mod document;
mod library;
mod matching;
mod review;
mod template;

pub use assets::Placement;
pub use constraint::Constraint;
pub use library::{Library, is_library};
pub use review::Reviews;
