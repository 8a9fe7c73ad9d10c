//! Judging one plan with all that is known of it, and putting judgements through the gate.

use std::path::Path;
use std::sync::Arc;

use super::Engine;
use super::load::LoadedPlan;
use crate::files;
use crate::infer::Source;
use crate::notice::Notice;
use crate::plan::Plan;
use crate::policy::Rule;
use crate::value::Value;
use crate::verdict::{
    self, Baseline, FailOn, Finding, Gate, Judgement, ListedPairs, Location, PairExcuses,
    PlanContext, Report, WhatIf,
};

/// How one judgement differs from the usual.
#[derive(Clone, Default)]
pub(super) struct Circumstances<'a> {
    /// Changes to make to the plan before the rules see it.
    pub what_ifs: &'a [WhatIf],
    /// In place of the policy's own `data`.
    pub data: Option<Value>,
    /// Whether a baseline is made of the findings. It lists every pair of a join, and says what fails if unset
    /// attributes stay absent, even where no gate needs to know.
    pub is_for_baseline: bool,
    /// The baseline that the findings will be held against.
    pub baseline: Option<Arc<Baseline>>,
    /// Whether to find the assumptions behind passes, even where no report lists them.
    pub ask_about_passes: bool,
    /// Memory that the process may gain meanwhile for other reasons than the policy, such as reading other plans.
    pub memory_slack: u64,
}

impl Circumstances<'_> {
    /// For a judgement that will be put through `gate`.
    pub fn before(gate: &Gate) -> Self {
        Self {
            baseline: gate.baseline.clone(),
            ..Self::default()
        }
    }
}

impl Engine {
    /// Judges a plan with inference, and gives each finding its place in the source.
    pub(super) fn judge(
        &self,
        loaded: &LoadedPlan,
        circumstances: &Circumstances,
    ) -> miette::Result<Judgement> {
        let what_ifs = circumstances.what_ifs;
        let sharpen = |extent| self.sharpened(loaded, extent, what_ifs);
        let usual = self.verdict_options();
        let prepare = |extent| drop(sharpen(extent));
        let options = verdict::Options {
            prepare_to_sharpen: Some(&prepare),
            sharpen: (!self.options.values_only).then_some(&sharpen),
            ask_about_passes: usual.ask_about_passes || circumstances.ask_about_passes,
            data: circumstances.data.clone(),
            ask_about_unset: usual.ask_about_unset || circumstances.is_for_baseline,
            ..usual
        };
        let (plan, _) = changed(&loaded.plan, circumstances.what_ifs)?;
        let mut judgement = self.judge_and_locate(loaded, &plan, options, circumstances)?;
        judgement.notices.extend(self.typo_notices(&loaded.plan));
        for notice in self.source_notices(loaded)? {
            if !judgement.notices.contains(&notice) {
                judgement.notices.push(notice);
            }
        }
        if self.options.cross_check {
            let (sharpest, _) = changed(self.sharpest(loaded)?, circumstances.what_ifs)?;
            judgement.cross_check =
                self.second_opinions(&plan, &sharpest, &judgement, circumstances)?;
        }
        Ok(judgement)
    }

    /// Judges `plan`, a changed copy of the loaded one, by its values alone.
    pub(super) fn judge_values(
        &self,
        loaded: &LoadedPlan,
        plan: &Plan,
    ) -> miette::Result<Judgement> {
        self.judge_and_locate(
            loaded,
            plan,
            self.verdict_options(),
            &Circumstances::default(),
        )
    }

    pub(super) fn judge_and_locate(
        &self,
        loaded: &LoadedPlan,
        plan: &Plan,
        options: verdict::Options,
        circumstances: &Circumstances,
    ) -> miette::Result<Judgement> {
        let mut judgement = self.judge_for_gate(loaded, plan, options, circumstances)?;
        let memory_slack = circumstances.memory_slack;
        judgement.context.brought = self.brought_by(&loaded.plan, &judgement, memory_slack)?;
        if !judgement.has_findings() {
            return Ok(judgement);
        }
        let beside = || {
            let read = || Source::beside(&loaded.path, &self.reader);
            loaded.beside.get_or_init(read).as_ref()
        };
        if let Some(source) = loaded.source().or_else(beside) {
            for finding in judgement
                .findings
                .iter_mut()
                .chain(&mut judgement.only_if_unset)
            {
                self.locate(finding, source, loaded);
            }
        }
        Ok(judgement)
    }

    /// A judgement with its context, whose joins list their pairs where the gate has to tell them apart.
    fn judge_for_gate(
        &self,
        loaded: &LoadedPlan,
        plan: &Plan,
        mut options: verdict::Options,
        circumstances: &Circumstances,
    ) -> miette::Result<Judgement> {
        let policy = self.policy()?;
        let judge = |options: &verdict::Options| {
            let watchdog = self.watchdog(plan.name(), self.limits(), circumstances.memory_slack)?;
            let mut judgement = verdict::judge(policy, plan, options)?;
            drop(watchdog);
            judgement.context = self.context_of(loaded);
            judgement.context.inline_waivers =
                self.inline_waivers(loaded, judgement.has_findings());
            Ok(judgement)
        };
        if circumstances.is_for_baseline {
            options.listed_pairs = ListedPairs::of_every_rule(policy);
        }
        let judgement = judge(&options)?;
        let excuses = PairExcuses {
            baseline: circumstances.baseline.as_deref(),
            waivers: &self.options.waivers,
            is_of_changes_only: self.options.changed_only,
            has_least_severity: self.options.min_severity.is_some(),
            has_rule_gates: !self.options.gates.is_empty(),
            fail_on: (self.options.gates.iter().map(|it| it.fail_on))
                .fold(self.options.fail_on, Ord::max),
        };
        match ListedPairs::needed_for(&judgement, &excuses) {
            Some(listed_pairs) => judge(&verdict::Options {
                listed_pairs,
                ..options
            }),
            None => Ok(judgement),
        }
    }

    /// Points at the attribute that the result names in `path`, else at one that it hangs on, else at the block.
    fn locate(&self, finding: &mut Finding, source: &Source, loaded: &LoadedPlan) {
        for other in &mut finding.others {
            self.locate(other, source, loaded);
        }
        let Some(address) = &finding.address else {
            return;
        };
        let named = finding.result.field("path").and_then(|path| path.as_str());
        let unknown = finding
            .unknowns
            .iter()
            .find(|unknown| unknown.address == *address);
        let path = named
            .or(unknown.map(|unknown| unknown.path.as_str()))
            .and_then(|path| path.parse().ok());
        let location = source.locate(&loaded.plan, address, path.as_ref());
        finding.location = location.map(|at| {
            let (file, line) = loaded.real_place(at.file, at.line, &self.reader);
            Location {
                file: files::display_name(&file),
                line,
            }
        });
    }

    fn context_of(&self, loaded: &LoadedPlan) -> PlanContext {
        // The second of several plans in one file has `#2` after its name.
        let file = files::display_name(&loaded.path);
        let number = loaded.plan.name().strip_prefix(&file).unwrap_or_default();
        PlanContext {
            root: self
                .options
                .root
                .as_ref()
                .map(|root| format!("{root}{number}")),
            path: files::name_from(Path::new("."), &loaded.path) + number,
            fail_on: Some(self.options.fail_on),
            left_out: (self.policy().map(|it| it.left_out.clone())).unwrap_or_default(),
            ..PlanContext::of(&loaded.plan, self.options.changed_only)
        }
    }

    /// How to judge, without inference.
    pub(super) fn verdict_options<'a>(&self) -> verdict::Options<'a> {
        let options = &self.options;
        verdict::Options {
            limits: options.limits,
            wrapping: self.wrapping.clone(),
            placement: options.placement.clone(),
            ask_about_unset: self.gates_at(FailOn::Unset),
            ask_about_passes: options.lists_passes,
            ..Default::default()
        }
    }

    /// Whether `level` is the run's, or that of some rule.
    fn gates_at(&self, level: FailOn) -> bool {
        let options = &self.options;
        options.fail_on == level || options.gates.iter().any(|gate| gate.fail_on == level)
    }

    /// The gate that the options describe.
    pub(super) fn gate(&self) -> miette::Result<Gate> {
        let baseline = self.options.baseline.as_deref();
        Ok(Gate {
            baseline: baseline
                .map(|path| Baseline::read(path, &self.reader).map(Arc::new))
                .transpose()?,
            ..self.gate_without_baseline()
        })
    }

    pub(super) fn gate_without_baseline(&self) -> Gate {
        Gate {
            rules: self.options.gates.clone(),
            min_severity: self.options.min_severity,
            waivers: self.options.waivers.clone(),
            inline_terms: self.options.inline_terms.clone(),
            ..Gate::new(self.options.fail_on)
        }
    }

    /// Applies the gate, and adds what there is to say of the whole run.
    pub(super) fn report(&self, judgements: Vec<Judgement>, gate: &Gate) -> miette::Result<Report> {
        let policy = self.policy()?;
        Ok(self.report_of(policy.rules.clone(), &policy.notices, judgements, gate))
    }

    pub(super) fn report_of(
        &self,
        rules: Vec<Arc<Rule>>,
        notices: &[Notice],
        judgements: Vec<Judgement>,
        gate: &Gate,
    ) -> Report {
        let mut report = Report::new(rules, judgements, gate);
        report.config = self.options.config.as_deref().map(files::display_name);
        report.strict = self.options.strict;
        report.framework = self.options.selection.framework;
        for disabled in &self.options.selection.disabled {
            let left_out = report
                .judgements
                .iter()
                .flat_map(|it| &*it.context.left_out);
            report.notices.extend(disabled.if_unused(left_out));
        }
        report.notices.splice(0..0, notices.iter().cloned());
        report
    }

    /// One plan, judged and put through the gate.
    pub(super) fn report_on(&self, loaded: &LoadedPlan, gate: &Gate) -> miette::Result<Report> {
        self.report(
            vec![self.judge(loaded, &Circumstances::before(gate))?],
            gate,
        )
    }
}

/// `plan` with the changes made, and each change in words.
pub(super) fn changed(plan: &Plan, what_ifs: &[WhatIf]) -> miette::Result<(Plan, Vec<String>)> {
    let mut plan = plan.clone();
    let mut descriptions = Vec::new();
    for what_if in what_ifs {
        descriptions.push(what_if.apply(&mut plan)?);
    }
    Ok((plan, descriptions))
}
