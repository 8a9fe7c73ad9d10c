//! From what the rules gave in their last passes to a judgement's findings and outcomes.

use std::sync::Arc;

use super::assumptions::Inferred;
use super::evaluation::{Evaluation, Ran};
use super::{Finding, Judgement, Outcome, Verdict, merge};
use crate::notice::{Notice, NoticeKind};
use crate::policy::Rule;
use crate::threads::in_parallel;

/// Fewer findings than this are described sooner than another core wakes.
const FINDINGS_WORTH_SHARING: usize = 100;

/// What is known of one rule when its passes are over.
struct Tried<'a> {
    rule: &'a Arc<Rule>,
    ran: Ran,
    inferred: Inferred,
    if_unset: Ran,
}

struct Concluded {
    outcome: Outcome,
    findings: Vec<Finding>,
    only_if_unset: Vec<Finding>,
}

/// Each of the lists has an item for each of the policy's rules.
pub fn conclude(
    evaluation: &Evaluation,
    ran: Vec<Ran>,
    inferred: Vec<Inferred>,
    if_unset: Vec<Ran>,
) -> Judgement {
    let count = ran.iter().map(|ran| ran.hits.len()).sum();
    let rules = &evaluation.policy.rules;
    let each = rules.iter().zip(ran).zip(inferred).zip(if_unset);
    let each = each.map(|(((rule, ran), inferred), if_unset)| Tried {
        rule,
        ran,
        inferred,
        if_unset,
    });
    let concluded = if count < FINDINGS_WORTH_SHARING {
        each.map(|it| it.conclude(evaluation)).collect()
    } else {
        in_parallel(each.collect(), |it| it.conclude(evaluation))
    };
    let mut judgement = Judgement::default();
    judgement.findings.reserve(count);
    for (rule, mut own) in rules.iter().zip(concluded) {
        let notice = (own.outcome.exceptions > 0)
            .then(|| format!("{} did not run: an `exception` names it", rule.path));
        let notice = notice.map(|message| Notice::new(NoticeKind::Exception, message));
        let notice = notice.filter(|notice| !judgement.notices.contains(notice));
        judgement.notices.extend(notice);
        judgement.outcomes.push(own.outcome);
        judgement.findings.append(&mut own.findings);
        judgement.only_if_unset.append(&mut own.only_if_unset);
    }
    merge::same_results(&mut judgement.findings);
    merge::same_results(&mut judgement.only_if_unset);
    judgement
}

impl Tried<'_> {
    fn conclude(mut self, evaluation: &Evaluation) -> Concluded {
        let mut findings = evaluation.findings(self.rule, self.ran.hits);
        for (index, finding) in findings.iter_mut().enumerate() {
            finding.inferred = self.inferred.of_failures.remove(&index).unwrap_or_default();
        }
        let mut only_if_unset = evaluation.mark_unset(self.rule, &mut findings, self.if_unset.hits);
        only_if_unset.sort_by(merge::by_resource);
        findings.sort_by(merge::by_resource);
        let verdicts = findings.iter().map(|finding| finding.verdict);
        let outcome = Outcome {
            verdict: verdicts.max().unwrap_or(Verdict::Pass),
            exceptions: self.ran.exceptions,
            inferred: self.inferred.of_passes.into_iter().collect(),
            time: self.ran.time,
        };
        Concluded {
            outcome,
            findings,
            only_if_unset,
        }
    }
}
