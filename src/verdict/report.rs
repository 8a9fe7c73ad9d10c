//! The outcome of a whole run, which every output format renders.

use std::sync::Arc;

use super::cross_check::Tally;
use super::{FailOn, Finding, Gate, Judgement, Standing, Verdict};
use crate::notice::{Notice, NoticeKind};
use crate::policy::{Framework, Rule};

#[derive(Debug)]
pub struct Report {
    pub rules: Vec<Arc<Rule>>,
    pub judgements: Vec<Judgement>,
    /// Plans that could not be judged. With any, the run is never a pass.
    pub unjudged: Vec<Unjudged>,
    /// After apply, the planned changes that the state does not show. With any, the run is never a pass either.
    pub unapplied: usize,
    /// About the run; those about one plan are in its judgement.
    pub notices: Vec<Notice>,
    pub fail_on: FailOn,
    /// The configuration file that was used.
    pub config: Option<String>,
    /// The `--what-if` changes, which make the report hypothetical.
    pub what_if: Vec<String>,
    /// Whether a notice that a rule may not have run, or seen its input, makes the run inconclusive.
    pub strict: bool,
    /// What regorus made of the rules on all the plans, under `--cross-check`.
    pub cross_check: Option<Tally>,
    /// The one by whose controls the results are also summed up.
    pub framework: Option<Framework>,
}

#[derive(Debug)]
pub struct Unjudged {
    pub plan: String,
    pub error: String,
}

/// Each finding is in one of `fail`, `indeterminate`, `waived`, `baselined` and `unchanged`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub rules: usize,
    pub rules_passed: usize,
    pub fail: usize,
    pub indeterminate: usize,
    pub waived: usize,
    pub baselined: usize,
    pub unchanged: usize,
    pub blocking: usize,
}

impl Report {
    /// Applies the gate to every finding.
    pub fn new(rules: Vec<Arc<Rule>>, mut judgements: Vec<Judgement>, gate: &Gate) -> Self {
        let mut notices = gate.apply(&rules, &mut judgements);
        for judgement in &mut judgements {
            if let Some(own) = Tally::of([&*judgement]) {
                judgement.notices.extend(own.disagreements());
            }
        }
        let cross_check = Tally::of(&judgements);
        notices.extend(cross_check.as_ref().map(Tally::notice));
        Self {
            rules,
            judgements,
            unjudged: Vec::new(),
            unapplied: 0,
            notices,
            fail_on: gate.fail_on,
            config: None,
            what_if: Vec::new(),
            strict: false,
            cross_check,
            framework: None,
        }
    }

    /// Each finding, with the label of its plan.
    pub fn findings(&self) -> impl Iterator<Item = (&str, &Finding)> {
        self.judgements.iter().flat_map(|judged| {
            judged
                .findings
                .iter()
                .map(|finding| (judged.label(), finding))
        })
    }

    /// Each notice, with the name of its plan if it is about one.
    pub fn all_notices(&self) -> impl Iterator<Item = (Option<&str>, &Notice)> {
        let of_plans = self.judgements.iter().flat_map(|judged| {
            let plan = Some(judged.plan.as_str());
            judged.notices.iter().map(move |notice| (plan, notice))
        });
        of_plans.chain(self.notices.iter().map(|notice| (None, notice)))
    }

    pub fn has_roots(&self) -> bool {
        self.judgements.iter().any(|it| it.context.root.is_some())
    }

    pub fn has_several_plans(&self) -> bool {
        self.judgements.len() + self.unjudged.len() > 1
    }

    /// Whether this notice is an error in this run.
    pub fn refuses(&self, notice: &Notice) -> bool {
        notice.kind == NoticeKind::Disagreement || self.strict && notice.kind.may_hide_a_finding()
    }

    /// The notices that are errors in this run, each with the name of its plan if it is about one.
    pub fn refused_notices(&self) -> impl Iterator<Item = (Option<&str>, &Notice)> {
        self.all_notices()
            .filter(|(_, notice)| self.refuses(notice))
    }

    /// Whether findings may be missing: a plan was not judged, regorus disagrees, or a strict run has a notice that it
    /// refuses. Such a run blocks whatever its gate is, and is never a pass.
    pub fn is_inconclusive(&self) -> bool {
        !self.unjudged.is_empty() || self.refused_notices().next().is_some()
    }

    /// Whether no plan gave the rules a resource. That they found nothing then says nothing about them.
    pub fn judged_no_resource(&self) -> bool {
        self.judgements
            .iter()
            .all(|judgement| judgement.has_no_resources)
    }

    pub fn blocked(&self) -> bool {
        self.is_inconclusive()
            || self.blocks_on_unapplied()
            || self.findings().any(|(_, finding)| finding.blocks())
    }

    pub fn blocks_on_unapplied(&self) -> bool {
        self.unapplied > 0 && self.fail_on != FailOn::Never
    }

    /// The worst verdict that is not excused.
    pub fn verdict(&self) -> Verdict {
        let open = self
            .findings()
            .map(|(_, finding)| finding)
            .filter(|finding| !finding.standing.is_excused());
        let at_best = if !self.is_inconclusive() && self.unapplied == 0 {
            Verdict::Pass
        } else {
            Verdict::Indeterminate
        };
        open.map(|finding| finding.verdict)
            .fold(at_best, Verdict::max)
    }

    /// The rules that passed, in the sense of [`Self::passes`].
    pub fn passed_rules(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.rules.iter().filter(|rule| self.passes(rule))
    }

    /// Whether the rule ran on every plan and found nothing, and there was a resource for it to judge.
    pub fn passes(&self, rule: &Rule) -> bool {
        !self.judged_no_resource()
            && self
                .judgements
                .iter()
                .filter(|judgement| judgement.has_rule(rule))
                .all(|judgement| judgement.found_nothing(rule))
    }

    /// The assumptions that a rule's passes rest on, in any plan.
    pub fn inferred_for(&self, rule: &Rule) -> Vec<&str> {
        let outcomes = self
            .judgements
            .iter()
            .filter_map(|judgement| judgement.outcomes.get(rule.index));
        outcomes
            .flat_map(|outcome| outcome.inferred.iter().map(String::as_str))
            .collect()
    }

    pub fn summary(&self) -> Summary {
        let rules_passed = self.passed_rules().count();
        let mut summary = Summary {
            rules: self.rules.len(),
            rules_passed,
            ..Summary::default()
        };
        for (_, finding) in self.findings() {
            summary.blocking += usize::from(finding.blocks());
            match (&finding.standing, finding.verdict) {
                (Standing::Waived(_), _) => summary.waived += 1,
                (Standing::Baselined, _) => summary.baselined += 1,
                (Standing::Unchanged, _) => summary.unchanged += 1,
                (_, Verdict::Fail) => summary.fail += 1,
                (_, Verdict::Indeterminate) => summary.indeterminate += 1,
                (_, Verdict::Pass) => {}
            }
        }
        summary
    }
}

impl Judgement {
    /// Those count too that only a gate at `unset` takes up.
    pub fn has_findings(&self) -> bool {
        !self.findings.is_empty() || !self.only_if_unset.is_empty()
    }

    /// Whether the rule is in this plan's policy, and not only in another root's.
    fn has_rule(&self, rule: &Rule) -> bool {
        !self.context.foreign_rules.contains(&rule.index)
    }

    /// Whether the rule ran on this plan and gave no result.
    pub fn found_nothing(&self, rule: &Rule) -> bool {
        self.has_rule(rule)
            && self
                .outcomes
                .get(rule.index)
                .is_some_and(|outcome| outcome.verdict == Verdict::Pass && outcome.exceptions == 0)
    }
}
