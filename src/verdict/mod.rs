//! Findings, and what the gate makes of them.

mod baseline;
pub mod conftest;
pub mod coverage;
pub mod explain;
mod finding;
mod gate;
mod pattern;
pub mod record;
mod report;
pub mod revalidate;
pub mod testing;
mod waiver;

pub use baseline::Baseline;
pub use finding::{Finding, Judgement, Location, Notice, Origin, Outcome, Standing, Unknown, Verdict};
pub use gate::{FailOn, Gate, RuleGate};
pub use pattern::Pattern;
pub use report::{Report, Summary, Unjudged};
pub use waiver::Waiver;
