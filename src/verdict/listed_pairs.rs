//! The rules whose joins list every possible pair, because the gate tells those pairs apart.
//!
//! A counted finding would block though each of its pairs is in the baseline, waived, minor, unchanged or under a
//! gate of its own. What could excuse a pair goes by the finding's own id and severity, so a plan is first judged with its
//! pairs counted.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::gate::may_name;
use super::waiver::{Tool, names_alias};
use super::{Baseline, FailOn, Finding, Judgement, Waiver};
use crate::policy::{Policy, Rule};

#[derive(Clone, Default)]
pub struct ListedPairs {
    /// By their paths. The definitions of one rule may give the same results, of which only the first one's are kept.
    rules: BTreeSet<String>,
}

/// What may let some of a join's pairs through a gate, beside the comments in the source.
pub struct PairExcuses<'a> {
    pub baseline: Option<&'a Baseline>,
    pub waivers: &'a [Arc<Waiver>],
    pub has_least_severity: bool,
    pub has_rule_gates: bool,
    pub is_of_changes_only: bool,
    /// The strictest that the gate is for any rule.
    pub fail_on: FailOn,
}

impl ListedPairs {
    pub fn of_every_rule(policy: &Policy) -> Self {
        let rules = policy.rules.iter().map(|rule| rule.path.clone()).collect();
        Self { rules }
    }

    /// The rules of `judgement` with counted pairs that may be excused, if there are any.
    pub fn needed_for(judgement: &Judgement, excuses: &PairExcuses) -> Option<Self> {
        let findings = judgement.findings.iter().chain(&judgement.only_if_unset);
        let each = findings.flat_map(Finding::each_resource);
        let mut counted = each.filter(|it| it.possible_pairs > 0).peekable();
        counted.peek()?;
        let in_baseline = excuses.baseline.map(Baseline::rules).unwrap_or_default();
        let configured = excuses.waivers.iter();
        let mut waivers: Vec<_> = configured
            .chain(judgement.context.inline_waivers.all())
            .collect();
        // Many waivers name one rule.
        let mut names = BTreeSet::new();
        waivers.retain(|it| it.tool() != Tool::Planverdict || names.insert(it.rule.to_string()));
        let is_told_apart = |finding: &&Finding| {
            let may_be_in_baseline = match finding.unsettled.ids {
                Some(_) => !in_baseline.is_empty(),
                None => in_baseline.contains(finding.rule_id()),
            };
            let may_be_minor = excuses.has_least_severity && finding.unsettled.severities.is_some();
            let may_be_gated_apart = excuses.has_rule_gates && finding.unsettled.ids.is_some();
            // On an unchanged resource, a pair is excused if what exists has a finding with that pair's own message.
            let may_be_unchanged = excuses.is_of_changes_only
                && (finding.unsettled.address || judgement.context.leaves_unchanged(finding));
            let may_be_waived = || waivers.iter().any(|it| may_be_about(it, finding));
            may_be_in_baseline
                || excuses.fail_on.blocks(finding)
                    && (may_be_minor || may_be_gated_apart || may_be_unchanged || may_be_waived())
        };
        let rules =
            BTreeSet::from_iter(counted.filter(is_told_apart).map(|it| it.rule.path.clone()));
        (!rules.is_empty()).then_some(Self { rules })
    }

    pub(super) fn has(&self, rule: &Rule) -> bool {
        self.rules.contains(&rule.path)
    }
}

fn may_be_about(waiver: &Waiver, finding: &Finding) -> bool {
    match waiver.tool() {
        Tool::Planverdict => may_name(&waiver.rule, finding),
        Tool::Checkov | Tool::Trivy => names_alias(waiver, &finding.rule),
    }
}
