//! Turns what rules give into findings, and decides which findings block.
//!
//! `judge` runs a policy on a plan and ties each result to a resource. The `Gate` then applies waivers, the baseline and
//! `--fail-on`, and a `Report` holds the outcome of the whole run. Judging and gating are apart because a verdict is a
//! fact about the plan, while what blocks is a team's choice. Nothing here prints.

mod assumptions;
mod baseline;
mod conclusion;
pub mod conftest;
mod constraints;
mod context;
mod controls;
pub mod coverage;
pub mod cross_check;
mod described;
mod evaluation;
mod evidence;
pub mod explain;
mod finding;
mod gate;
mod hits;
mod judge;
mod listed_pairs;
mod merge;
mod passes;
pub mod record;
mod report;
mod results;
pub mod revalidate;
mod shared_rules;
mod sharpened;
mod subject;
pub mod testing;
#[cfg(test)]
mod tests;
pub mod trace;
mod unset;
mod unsettled;
mod waiver;
mod what_if;

pub use crate::infer::{Role, TrailStep};
pub use baseline::Baseline;
pub use context::{PlanContext, Violation};
pub use controls::{ByControl, Control, ControlStatus};
pub use described::{DescribedUnknown, described_sources};
pub use evidence::{
    Bearing, Condition, Evidence, Redacted, Relation, Seen, add_evidence, with_found_secrets_marked,
};
pub use finding::{Finding, Judgement, Location, Outcome, Standing, Verdict};
pub use gate::{FailOn, Gate, RuleGate};
pub use judge::{Options, judge, judge_input, may_become};
pub use listed_pairs::{ListedPairs, PairExcuses};
pub use report::{Report, Summary, Unjudged};
pub use shared_rules::with_shared_rules;
pub use sharpened::{Extent, Sharpened};
pub use subject::{OfPlan, Resources, address_of};
pub use waiver::{InlineTerms, InlineWaivers, Waiver, WaiverOrigin};
pub use what_if::WhatIf;
