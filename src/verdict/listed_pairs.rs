//! The rules whose joins list every possible pair, because the gate tells those pairs apart.
//!
//! Other rules count their pairs. A counted finding is excused less readily than its pairs would be, so a rule that is
//! missed here can only close a gate.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::gate::names_rule;
use super::{Baseline, Waiver};
use crate::policy::{Policy, Rule};
use crate::text::Pattern;

#[derive(Clone, Default)]
pub struct ListedPairs {
    /// By their indexes.
    rules: BTreeSet<usize>,
}

impl ListedPairs {
    pub fn of_every_rule(policy: &Policy) -> Self {
        let rules = policy.rules.iter().map(|rule| rule.index).collect();
        Self { rules }
    }

    pub fn add_baseline(&mut self, baseline: &Baseline, policy: &Policy) {
        for name in baseline.rules() {
            self.add(policy, |rule| {
                rule.metadata.id.as_ref().unwrap_or(&rule.path) == name
            });
        }
    }

    pub fn add_waivers(&mut self, waivers: &[Arc<Waiver>], policy: &Policy) {
        let mut seen = BTreeSet::new();
        let is_new = |pattern: &&Pattern| seen.insert(pattern.to_string());
        for pattern in waivers.iter().map(|it| &it.rule).filter(is_new) {
            self.add(policy, |rule| names_rule(pattern, rule, &rule.metadata));
        }
    }

    /// For `--min-severity`, which tells pairs apart only where a result gives its own severity.
    pub fn add_own_severities(&mut self, policy: &Policy) {
        if policy.program.spells_out("severity") {
            self.add(policy, |rule| !rule.is_bundled());
        }
    }

    pub(super) fn has(&self, rule: &Rule) -> bool {
        self.rules.contains(&rule.index)
    }

    /// Where no rule is named, the name may be an id that a result gives itself. No bundled rule's result does.
    fn add(&mut self, policy: &Policy, is_named: impl Fn(&Rule) -> bool) {
        let rules = || policy.rules.iter().map(|rule| &**rule);
        let is_any_named = rules().chain(&*policy.left_out).any(&is_named);
        let may_give_id = !is_any_named && policy.program.spells_out("id");
        let chosen = rules().filter(|rule| is_named(rule) || may_give_id && !rule.is_bundled());
        self.rules.extend(chosen.map(|rule| rule.index));
    }
}
