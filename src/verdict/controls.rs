//! How each control of a framework fares, going by the rules that are mapped to it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Finding, Judgement, Report, Verdict};
use crate::plan::Address;
use crate::policy::{Framework, Rule};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ControlStatus {
    /// No rule that ran is mapped to it.
    NotCovered,
    Pass,
    Indeterminate,
    Fail,
}

#[derive(Serialize)]
pub struct Control<'a> {
    pub id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<&'static str>,
    pub status: ControlStatus,
    /// By id, or by path where a rule has none.
    pub rules: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct ByControl<'a> {
    pub name: Framework,
    pub controls: Vec<Control<'a>>,
}

impl<'a> ByControl<'a> {
    /// There is none without `--framework`.
    pub fn of(report: &'a Report) -> Option<Self> {
        let framework = report.framework?;
        let uncovered = |id| Control {
            id,
            title: framework.must_hold(id),
            status: ControlStatus::NotCovered,
            rules: Vec::new(),
        };
        let known = framework.controls().into_iter();
        let mut controls: BTreeMap<&str, _> = known.map(|id| (id, uncovered(id))).collect();
        let is_incomplete = report.is_inconclusive() || report.unapplied > 0;
        let by_rule: Vec<_> = report.judgements.iter().map(findings_by_rule).collect();
        for rule in &report.rules {
            for id in rule.metadata.controls.of(framework) {
                let is_elsewhere =
                    |resource_type: &str| framework.is_of_other_service(id, resource_type);
                let status = match status_of(rule, report, &by_rule, is_elsewhere) {
                    ControlStatus::Pass if is_incomplete => ControlStatus::Indeterminate,
                    status => status,
                };
                let control = controls.entry(id).or_insert_with(|| uncovered(id));
                control.status = control.status.max(status);
                (control.rules).push(rule.metadata.id.as_deref().unwrap_or(&rule.path));
            }
        }
        let mut controls: Vec<_> = controls.into_values().collect();
        controls.sort_by_cached_key(|control| family_and_numbers(control.id));
        Some(Self {
            name: framework,
            controls,
        })
    }

    pub fn count(&self, status: ControlStatus) -> usize {
        let controls = self.controls.iter();
        controls.filter(|it| it.status == status).count()
    }
}

type FindingsByRule<'a> = BTreeMap<usize, Vec<&'a Finding>>;

fn findings_by_rule(judgement: &Judgement) -> FindingsByRule<'_> {
    let mut by_rule = FindingsByRule::new();
    for finding in &judgement.findings {
        let own = by_rule.entry(finding.rule.index).or_default();
        own.extend(finding.each_resource());
    }
    by_rule
}

/// `by_rule` has the findings of each judgement. A waiver, a baseline or `--min-severity` opens the gate, and
/// does not make a control hold.
fn status_of(
    rule: &Rule,
    report: &Report,
    by_rule: &[FindingsByRule],
    is_elsewhere: impl Fn(&str) -> bool,
) -> ControlStatus {
    let counts = |finding: &&Finding| {
        let address = finding
            .address
            .as_deref()
            .filter(|_| !finding.unsettled.address)
            .and_then(|it| it.parse::<Address>().ok());
        !address.is_some_and(|it| is_elsewhere(&it.resource_type))
    };
    let on_plan = |(judgement, by_rule): (&Judgement, &FindingsByRule)| {
        let outcome = judgement.outcomes.get(rule.index)?;
        let findings = by_rule.get(&rule.index).map_or(&[][..], Vec::as_slice);
        // Where the gate dropped the worst finding, nothing says which resource it was about.
        let has_worst = findings.iter().any(|it| it.verdict == outcome.verdict);
        let verdicts = findings.iter().copied().filter(counts).map(|it| it.verdict);
        Some(match verdicts.max().unwrap_or(Verdict::Pass) {
            _ if outcome.exceptions > 0 => outcome.verdict.max(Verdict::Indeterminate),
            verdict if has_worst => verdict,
            _ => outcome.verdict,
        })
    };
    match report
        .judgements
        .iter()
        .zip(by_rule)
        .filter_map(on_plan)
        .max()
    {
        Some(Verdict::Fail) => ControlStatus::Fail,
        Some(Verdict::Pass) if !report.judged_no_resource() => ControlStatus::Pass,
        _ => ControlStatus::Indeterminate,
    }
}

/// Puts `S3.2` before `S3.10`, and `AC-4` before `AC-17(2)`.
fn family_and_numbers(id: &str) -> (&str, Vec<u32>) {
    let (family, rest) = id.split_once(['.', '-']).unwrap_or((id, ""));
    let numbers = rest.split(['(', ')']).filter_map(|it| it.parse().ok());
    (family, numbers.collect())
}
