//! Decides which findings block, by `--fail-on`, waivers, the baseline and severity.

use std::sync::Arc;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::baseline::Allowance;
use super::merge::by_resource;
use super::unsettled::Choices;
use super::waiver::{InlineTerms, Waivers};
use super::{Baseline, Finding, Judgement, PlanContext, Standing, Verdict, Waiver};
use crate::notice::{Notice, NoticeKind};
use crate::policy::{Level, Metadata, Rule, Severity};
use crate::text::Pattern;

/// Ordered from the loosest gate to the strictest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    /// Report, and never block.
    Never,
    /// Block on a certain violation.
    #[default]
    Fail,
    /// Also block on what would fail if the attributes that the configuration leaves out stayed absent.
    Unset,
    /// Block on anything that is not a pass.
    Indeterminate,
}

impl FailOn {
    pub(super) fn blocks(self, finding: &Finding) -> bool {
        match finding.verdict {
            Verdict::Pass => false,
            Verdict::Fail => self >= Self::Fail,
            Verdict::Indeterminate => {
                self == Self::Indeterminate || (self == Self::Unset && finding.fails_if_unset)
            }
        }
    }
}

/// A gate of their own for some rules.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct RuleGate {
    pub rule: Pattern,
    pub fail_on: FailOn,
}

/// Whether `pattern` is the rule's id or its `package.name`.
pub(super) fn names_rule(pattern: &Pattern, rule: &Rule, metadata: &Metadata) -> bool {
    is_named(pattern, rule, metadata.id.as_deref())
}

fn is_named(pattern: &Pattern, rule: &Rule, id: Option<&str>) -> bool {
    pattern.matches(&rule.path) || id.is_some_and(|id| pattern.matches(id))
}

/// Whether `pattern` names the finding's rule, or may once the finding's id is known.
pub(super) fn may_name(pattern: &Pattern, finding: &Finding) -> bool {
    match &finding.unsettled.ids {
        None => names_rule(pattern, &finding.rule, finding.metadata()),
        Some(Choices::OneOf(ids)) => ids
            .iter()
            .any(|id| is_named(pattern, &finding.rule, id.as_deref())),
        Some(Choices::Any) => true,
    }
}

#[derive(Clone, Debug)]
pub struct Gate {
    pub fail_on: FailOn,
    /// The last one that names a rule applies to it.
    pub rules: Vec<RuleGate>,
    pub min_severity: Option<Severity>,
    pub waivers: Vec<Arc<Waiver>>,
    /// Without them, comments waive nothing.
    pub inline_terms: Option<Arc<InlineTerms>>,
    pub baseline: Option<Arc<Baseline>>,
    /// The date, in UTC, against which waivers expire.
    pub today: NaiveDate,
    /// Whether the run judged every root. Only then is a waiver that names none of them of no use.
    pub has_every_root: bool,
}

impl Gate {
    pub fn new(fail_on: FailOn) -> Self {
        let today = chrono::Utc::now().date_naive();
        Self {
            fail_on,
            rules: Vec::new(),
            min_severity: None,
            waivers: Vec::new(),
            inline_terms: None,
            baseline: None,
            today,
            has_every_root: false,
        }
    }

    /// Gives each finding its standing, drops those below the least severity, and says what else there is to know.
    pub(super) fn apply(&self, rules: &[Arc<Rule>], judgements: &mut [Judgement]) -> Vec<Notice> {
        let mut notices = Vec::from_iter(self.gates_without_a_rule(rules, judgements));
        let mut baselines: Vec<Arc<Baseline>> = Vec::new();
        for baseline in judgements
            .iter()
            .filter_map(|it| self.baseline_for(&it.context))
        {
            if !baselines.iter().any(|known| Arc::ptr_eq(known, baseline)) {
                baselines.push(baseline.clone());
            }
        }
        let is_shared = |baseline| {
            let contexts = judgements.iter().map(|it| &it.context);
            let mut users = contexts.filter(|context| {
                let own = self.baseline_for(context);
                context.root.is_some() && own.is_some_and(|own| Arc::ptr_eq(own, baseline))
            });
            users.nth(1).is_some()
        };
        let allowances = baselines.iter().map(|it| (it, it.allowance(is_shared(it))));
        let mut excuses = Excuses {
            waivers: Waivers::new(self),
            allowances: allowances.collect(),
        };
        for judgement in judgements.iter_mut() {
            self.admit_unset_findings(judgement);
            excuses.waivers.turn_to(&judgement.context);
            if let Some(allowance) = excuses.allowance_of(self.baseline_for(&judgement.context)) {
                allowance.turn_to(judgement);
            }
            let mut split_off = Vec::new();
            for finding in &mut judgement.findings {
                self.settle(finding, &judgement.plan, &judgement.context, &mut excuses);
                if !finding.others.is_empty() {
                    split_off.extend(self.settle_others(
                        finding,
                        &judgement.plan,
                        &judgement.context,
                        &mut excuses,
                    ));
                }
            }
            if !split_off.is_empty() {
                judgement.findings.append(&mut split_off);
                judgement.findings.sort_by_key(|finding| finding.rule.index);
            }
        }
        notices.extend(self.drop_minor_findings(judgements));
        notices.extend(excuses.waivers.notices(rules));
        for (_, allowance) in &excuses.allowances {
            notices.extend(allowance.notices(judgements));
        }
        notices
    }

    fn baseline_for<'a>(&'a self, context: &'a PlanContext) -> Option<&'a Arc<Baseline>> {
        context.baseline.as_ref().or(self.baseline.as_ref())
    }

    fn admit_unset_findings(&self, judgement: &mut Judgement) {
        let mut admitted = std::mem::take(&mut judgement.only_if_unset);
        admitted.retain(|finding| {
            self.levels_for(finding, &judgement.context)
                .contains(&FailOn::Unset)
        });
        if admitted.is_empty() {
            return;
        }
        for finding in &admitted {
            if let Some(outcome) = judgement.outcomes.get_mut(finding.rule.index) {
                outcome.verdict = outcome.verdict.max(finding.verdict);
            }
        }
        judgement.findings.append(&mut admitted);
        let by_rule = |a: &Finding, b: &Finding| a.rule.index.cmp(&b.rule.index);
        judgement
            .findings
            .sort_by(|a, b| by_rule(a, b).then_with(|| by_resource(a, b)));
    }

    fn settle(
        &self,
        finding: &mut Finding,
        plan: &str,
        context: &PlanContext,
        excuses: &mut Excuses,
    ) {
        finding.standing = if finding.verdict == Verdict::Pass {
            Standing::Allowed
        } else if let Some(waiver) = excuses.waivers.find(&finding.settled_part(), plan) {
            Standing::Waived(waiver)
        } else if excuses
            .allowance_of(self.baseline_for(context))
            .is_some_and(|allowance| allowance.take(finding, context))
        {
            Standing::Baselined
        } else if context.leaves_unchanged(finding) {
            Standing::Unchanged
        } else if finding.rule.level != Level::Warn
            && self.level_for(finding, context).blocks(finding)
        {
            Standing::Blocks
        } else {
            Standing::Allowed
        };
    }

    /// Where only some of a result's resources are excused, those become a finding of their own, which is returned.
    fn settle_others(
        &self,
        finding: &mut Finding,
        plan: &str,
        context: &PlanContext,
        excuses: &mut Excuses,
    ) -> Option<Finding> {
        let mut all = std::mem::take(&mut finding.others);
        all.iter_mut()
            .for_each(|other| self.settle(other, plan, context, excuses));
        all.insert(0, finding.clone());
        let (excused, open) = all
            .into_iter()
            .partition(|finding| finding.standing.is_excused());
        let mut folded = [open, excused].into_iter().filter_map(Finding::folded);
        *finding = folded.next()?;
        folded.next()
    }

    fn level_for(&self, finding: &Finding, context: &PlanContext) -> FailOn {
        let levels = self.levels_for(finding, context).into_iter();
        levels.max().unwrap_or(self.fail_on)
    }

    /// The level that applies to a finding, or each that may if its id is unknown.
    fn levels_for(&self, finding: &Finding, context: &PlanContext) -> Vec<FailOn> {
        let rule = &finding.rule;
        let level_of = |id: Option<&str>| {
            let own = self
                .rules
                .iter()
                .rfind(|gate| is_named(&gate.rule, rule, id));
            own.map_or(context.fail_on.unwrap_or(self.fail_on), |gate| gate.fail_on)
        };
        match &finding.unsettled.ids {
            None => vec![level_of(finding.metadata().id.as_deref())],
            Some(Choices::OneOf(ids)) => ids
                .iter()
                .map(|id| level_of(id.as_deref().or(rule.metadata.id.as_deref())))
                .collect(),
            Some(Choices::Any) => {
                let latest_first = self.rules.iter().rev();
                let by_id = latest_first.take_while(|gate| !gate.rule.matches(&rule.path));
                by_id
                    .map(|gate| gate.fail_on)
                    .chain([level_of(None)])
                    .collect()
            }
        }
    }

    /// A misspelt name would leave its rule with a looser gate than was meant.
    fn gates_without_a_rule(
        &self,
        rules: &[Arc<Rule>],
        judgements: &[Judgement],
    ) -> impl Iterator<Item = Notice> {
        let is_used = move |gate: &&RuleGate| {
            let mut findings = judgements.iter().flat_map(|judgement| &judgement.findings);
            let left_out = judgements.iter().flat_map(|it| &*it.context.left_out);
            (rules.iter().map(|rule| &**rule).chain(left_out))
                .any(|rule| names_rule(&gate.rule, rule, &rule.metadata))
                || findings.any(|finding| may_name(&gate.rule, finding))
        };
        let unused = self.rules.iter().filter(move |gate| !is_used(gate));
        unused.map(|gate| {
            Notice::new(
                NoticeKind::UnusedGate,
                format!("the gate for `{}` names no rule that ran", gate.rule),
            )
        })
    }

    /// A finding with no severity is kept: nothing says that it is minor.
    fn drop_minor_findings(&self, judgements: &mut [Judgement]) -> Option<Notice> {
        let least = self.min_severity?;
        let mut dropped = 0;
        for judgement in judgements {
            let before = judgement.findings.len();
            let matters = |one: &Finding| one.metadata().severity.is_none_or(|own| own >= least);
            judgement
                .findings
                .retain(|finding| finding.each_resource().any(matters));
            dropped += before - judgement.findings.len();
        }
        let message =
            format!("findings left out because their severity is below {least}: {dropped}");
        (dropped > 0).then(|| Notice::new(NoticeKind::BelowMinSeverity, message))
    }
}

struct Excuses<'a> {
    waivers: Waivers<'a>,
    /// Roots that share a baseline share what is left of it.
    allowances: Vec<(&'a Arc<Baseline>, Allowance<'a>)>,
}

impl<'a> Excuses<'a> {
    fn allowance_of(&mut self, baseline: Option<&Arc<Baseline>>) -> Option<&mut Allowance<'a>> {
        let baseline = baseline?;
        let mut all = self.allowances.iter_mut();
        let (_, allowance) = all.find(|(it, _)| Arc::ptr_eq(it, baseline))?;
        Some(allowance)
    }
}
