//! A plan as inference hands it to the judge, and how much of it must be inferred for that.
//!
//! Rules read few of a plan's holes, and nearly always by name. So inference may start with the attributes that the policy
//! spells out. Less inference is always sound, and if a rule then meets another hole, the rest is inferred.

use std::sync::atomic::{AtomicBool, Ordering};

use super::hits::Hit;
use crate::plan::{Plan, Step};
use crate::policy::{Policy, Rule, Target};
use crate::value::{Causes, HoleId, HolesMet};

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

/// The extent that a judgement is known to need so far. The cores that share its rules add to it.
pub(super) struct Need<'a> {
    policy: &'a Policy,
    plan: &'a Plan,
    is_whole: AtomicBool,
    is_announced: AtomicBool,
}

impl<'a> Need<'a> {
    /// A rule that prints or asks what is unknown, and a builtin's error, may show a hole that no result names. A
    /// constraint reads assets, whose names are not the plan's.
    pub fn at_least(extent: Extent, policy: &'a Policy, plan: &'a Plan) -> Self {
        let sees_more = |rule: &Rule| match rule.target {
            Target::Definition(id) => policy.program.definition(id).is_observant,
            Target::Skipped => false,
            Target::Constraint { .. } => true,
        };
        let is_whole = extent == Extent::Whole
            || policy.strict_builtin_errors
            || policy.rules.iter().any(|rule| sees_more(rule));
        Self {
            policy,
            plan,
            is_whole: is_whole.into(),
            is_announced: false.into(),
        }
    }

    pub fn extent(&self) -> Extent {
        if self.is_whole.load(Ordering::Relaxed) {
            Extent::Whole
        } else {
            Extent::SpeltOut
        }
    }

    /// Takes in what a rule was given up on, and gives the extent if that is news. This only saves a vain run on too
    /// little: a rule with too many doubts to list, as from a `walk` or a join, would be found to need every hole.
    pub fn note_doubt(&self, doubt: &Causes) -> Option<Extent> {
        let is_spelt_out = |hole| {
            let name = self
                .plan
                .hole(hole)
                .and_then(|it| it.path.0.into_iter().next());
            matches!(name, Some(Step::Key(name)) if self.policy.program.spells_out(&name))
        };
        let causes = doubt.as_slice();
        let are_listed = !causes.is_empty() && !doubt.is_truncated();
        let has_grown = self.extent() == Extent::SpeltOut
            && !(are_listed && causes.iter().all(|it| is_spelt_out(it.hole)))
            && !self.is_whole.swap(true, Ordering::Relaxed);
        let is_first = !self.is_announced.swap(true, Ordering::Relaxed);
        (has_grown || is_first).then(|| self.extent())
    }
}

impl Sharpened<'_> {
    /// Whether a hole that was passed over is among those that the rules `met`, or may show in one of their results.
    pub(super) fn falls_short<'h>(
        &self,
        met: &HolesMet,
        hits: impl Iterator<Item = &'h Hit>,
    ) -> bool {
        let Some(is_worked_out) = &self.worked_out else {
            return false;
        };
        let ((), shown) = HolesMet::by(|| hits.for_each(|hit| drop(hit.result.causes())));
        !(met.all(is_worked_out) && shown.all(is_worked_out))
    }
}
