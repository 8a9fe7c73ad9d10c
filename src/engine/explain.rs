//! Why one resource got its verdicts.

use std::path::Path;

use miette::Diagnostic;
use thiserror::Error;

use super::Engine;
use super::judge::Circumstances;
use super::load::LoadedPlan;
use crate::notice::Notice;
use crate::plan::{Plan, ResourceChange};
use crate::text::nearest_first;
use crate::verdict::explain::{Explanation, explain};
use crate::verdict::{Gate, Report};

#[derive(Debug, Error, Diagnostic)]
#[error("{plan} has no resource {address}")]
#[diagnostic(help("{nearest}"))]
pub(super) struct NoSuchResource {
    plan: String,
    address: String,
    nearest: String,
}

/// A strict run met notices that a rule may not have run, or may not have seen its input.
#[derive(Debug, Error, Diagnostic)]
#[error("a rule may not have run or seen its input: {}", .0.join("; "))]
#[diagnostic(help("mend that, or do not ask for a strict run"))]
pub(super) struct NotStrict(Vec<String>);

impl NotStrict {
    /// For a result that has no place to say that its run was inconclusive.
    pub fn refuse(report: &Report) -> Result<(), Self> {
        let notices = report.all_notices().map(|(_, notice)| notice);
        let refused = notices.filter(|notice| report.strict && notice.kind.may_hide_a_finding());
        let messages: Vec<_> = refused.map(|it: &Notice| it.message.clone()).collect();
        if messages.is_empty() {
            Ok(())
        } else {
            Err(Self(messages))
        }
    }
}

impl Engine {
    pub(crate) fn explain_file(&self, plan: &Path, address: &str) -> miette::Result<Explanation> {
        self.policy()?;
        self.explain_loaded(&self.load_plan(self.read(plan)?)?, address)
    }

    pub(super) fn explain_loaded(
        &self,
        loaded: &LoadedPlan,
        address: &str,
    ) -> miette::Result<Explanation> {
        let plan = self.sharpest(loaded)?;
        let subject = find(plan, address)?;
        // A finding that is left out for its severity would be explained as a pass.
        let gate = Gate {
            min_severity: None,
            ..self.gate()?
        };
        let circumstances = Circumstances {
            ask_about_passes: true,
            ..Circumstances::before(&gate)
        };
        let mut report = self.report(vec![self.judge(loaded, &circumstances)?], &gate)?;
        NotStrict::refuse(&report)?;
        if let Some((_, disagreement)) = report.refused_notices().next() {
            miette::bail!("{}", disagreement.message);
        }
        let judgement = report.judgements.pop().unwrap_or_default();
        let _watchdog = self.watchdog(plan.name(), self.limits(), 0)?;
        let options = self.verdict_options();
        explain(self.policy()?, plan, subject, &judgement, &options)
    }
}

fn find<'a>(plan: &'a Plan, address: &str) -> Result<&'a ResourceChange, NoSuchResource> {
    const SUGGESTED: usize = 5;
    // A shell removes the quotes from `a.b["k"]` unless they are protected.
    let unquoted = |change: &&ResourceChange| change.address.replace('"', "") == address;
    let found = plan.change(address);
    if let Some(change) = found.or_else(|| plan.changes().iter().find(unquoted)) {
        return Ok(change);
    }
    let addresses = plan.changes().iter().map(|it| it.address.as_str());
    let mut nearest = nearest_first(address, addresses);
    nearest.truncate(SUGGESTED);
    Err(NoSuchResource {
        plan: plan.name().to_owned(),
        address: address.to_owned(),
        nearest: match nearest.as_slice() {
            [] => "the plan has no resources".to_owned(),
            nearest => format!("the nearest are {}", nearest.join(", ")),
        },
    })
}
