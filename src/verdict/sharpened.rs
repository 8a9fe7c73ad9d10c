//! A plan as inference hands it to the judge, and how much of it must be inferred for that.
//!
//! Rules read few of a plan's holes, and nearly always by name. So inference may start with the attributes that the policy
//! spells out. Less inference is always sound, and where a result shows that more might tell more, the rest is inferred.

use super::hits::Hit;
use crate::plan::Plan;
use crate::policy::{Policy, Rule, Target};
use crate::value::{Causes, HoleId};

/// How many of a plan's holes are asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// At least those of the attributes whose names the policy spells out.
    SpeltOut,
    Whole,
}

/// A plan that inference has sharpened. Its holes keep their ids.
pub struct Sharpened<'a> {
    pub plan: Plan,
    pub assumptions: Box<dyn Fn(HoleId) -> Vec<String> + 'a>,
    /// Tells the holes that were worked out, unless all were.
    pub worked_out: Option<Box<dyn Fn(HoleId) -> bool + 'a>>,
}

impl Extent {
    /// A rule that prints or asks what is unknown, and a builtin's error, may show a hole that no result names. A
    /// constraint reads assets, whose names are not the plan's.
    pub(super) fn least_for(policy: &Policy) -> Self {
        let is_plain = |rule: &Rule| match rule.target {
            Target::Definition(id) => !policy.program.definition(id).is_observant,
            Target::Skipped => true,
            Target::Constraint { .. } => false,
        };
        if !policy.strict_builtin_errors && policy.rules.iter().all(|rule| is_plain(rule)) {
            Self::SpeltOut
        } else {
            Self::Whole
        }
    }
}

impl Sharpened<'_> {
    /// Whether the hit may hang on a hole that was passed over, in its verdict or in what it says.
    pub(super) fn falls_short_for(&self, hit: &Hit) -> bool {
        let Some(is_worked_out) = &self.worked_out else {
            return false;
        };
        let is_covered = |causes: &Causes| {
            let listed = causes.as_slice();
            let is_whole = !listed.is_empty() && !causes.is_truncated();
            is_whole && listed.iter().all(|cause| is_worked_out(cause.hole))
        };
        let of_result = hit.result.has_holes().then(|| hit.result.causes());
        !hit.doubt.iter().chain(&of_result).all(is_covered)
    }
}
