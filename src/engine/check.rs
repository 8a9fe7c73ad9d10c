//! The gate, on any number of plans or states. One that cannot be judged does not hide the others' findings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::miette;

use super::Engine;
use super::judge::{Circumstances, changed};
use super::load::{LoadedPlan, Plans};
use super::roots::{Membership, Target};
use crate::diff::{self, Change};
use crate::files::{self, real_path};
use crate::notice::{Notice, NoticeKind};
use crate::plan::Plan;
use crate::policy::Rule;
use crate::threads::in_parallel;
use crate::verdict::{
    Baseline, Judgement, Report, Unjudged, WhatIf, with_found_secrets_marked, with_shared_rules,
};

/// A plan in memory is about this many times its file.
const MEMORY_PER_BYTE: u64 = 8;

pub struct CheckRequest<'a> {
    /// Files, folders, globs or `-`. With none, every root is judged.
    pub plans: &'a [PathBuf],
    pub what_ifs: &'a [String],
    /// Where the caller will store a baseline of this run's findings. They are then let through.
    pub new_baseline: Option<NewBaseline<'a>>,
    /// Whether [`Checked::change`] will be asked for. Otherwise each of several plans is freed once it is judged.
    pub keep_plans: bool,
    /// For each of the report's findings, whether it will be shown with its evidence. Without this, all will.
    pub shown: Option<fn(&Report) -> Vec<bool>>,
    /// Called with the number of files newly finished, which is 0 at the start, and the number of all files.
    pub on_progress: &'a (dyn Fn(usize, usize) + Sync),
}

pub struct NewBaseline<'a> {
    pub path: &'a Path,
    /// The one that it replaces.
    pub older: Option<Baseline>,
}

pub struct Checked {
    /// There is none if no plan could be judged.
    pub report: Option<Report>,
    /// Why plans could not be judged: each error once, however many plans it stopped.
    pub errors: Vec<miette::Report>,
    /// What to store at [`CheckRequest::new_baseline`].
    pub baseline: Option<Arc<Baseline>>,
    /// Whether a source could have decided more of some plan.
    pub lacks_source: bool,
    /// One for each of the report's judgements.
    plans: Vec<Option<KeptPlan>>,
}

/// A file, with the engine and the baseline of its root.
struct Job {
    file: PathBuf,
    engine: Arc<Engine>,
    baseline: Option<Arc<Baseline>>,
    /// Those of a run's only file are read while its policy is.
    plans: Option<miette::Result<Plans>>,
}

struct KeptPlan {
    engine: Arc<Engine>,
    loaded: LoadedPlan,
    /// The plan as the rules saw it, where `--what-if` changed it.
    hypothetical: Option<Plan>,
}

struct Judged {
    judgement: Judgement,
    rules: Vec<Arc<Rule>>,
    plan: Option<KeptPlan>,
    what_ifs: Vec<String>,
    lacks_source: bool,
}

struct Failure {
    plan: String,
    error: miette::Report,
}

/// What a run has to do, and what it knows before it reads a plan.
#[derive(Default)]
struct Work {
    jobs: Vec<Job>,
    failures: Vec<Failure>,
    notices: Vec<Notice>,
}

impl Engine {
    pub(crate) fn check_all(&self, request: &CheckRequest) -> miette::Result<Checked> {
        let Work {
            jobs,
            mut failures,
            notices,
        } = self.prepare(request)?;
        let mut judged = Vec::new();
        for outcome in self.judge_jobs(jobs, request)? {
            match outcome {
                Ok(one) => judged.push(one),
                Err(failure) => failures.push(failure),
            }
        }
        let unjudged: Vec<_> = failures.iter().map(Failure::for_report).collect();
        let mut told = BTreeSet::new();
        let errors = failures.into_iter().map(|failure| failure.error);
        let mut checked = Checked {
            report: None,
            errors: errors.filter(|it| told.insert(it.to_string())).collect(),
            baseline: None,
            lacks_source: judged.iter().any(|one| one.lacks_source),
            plans: judged.iter_mut().map(|one| one.plan.take()).collect(),
        };
        let Some(what_if) = judged.first().map(|first| first.what_ifs.clone()) else {
            return Ok(checked);
        };
        let (rules, mut judgements) =
            with_shared_rules(judged.into_iter().map(|one| (one.rules, one.judgement)));
        let mut gate = self.gate_without_baseline();
        gate.has_every_root = request.plans.is_empty()
            && unjudged.is_empty()
            && !notices
                .iter()
                .any(|it| it.kind == NoticeKind::UnplannedRoot);
        let report_of = |judgements| self.report_of(rules.clone(), &notices, judgements, &gate);

        let mut written = None;
        // A baseline of some plans only would drop the entries of the others.
        if let Some(new) = request
            .new_baseline
            .as_ref()
            .filter(|_| unjudged.is_empty())
        {
            let unexcused = report_of(judgements.clone());
            if !unexcused.is_inconclusive() {
                let (baseline, notice) = new.of(&unexcused.judgements);
                for judgement in &mut judgements {
                    judgement.context.baseline = Some(baseline.clone());
                }
                checked.baseline = Some(baseline);
                written = Some(notice);
            }
        }
        let mut report = report_of(judgements);
        report.notices.extend(written);
        checked.substantiate(&mut report, request.shown);
        checked.report = Some(Report {
            unjudged,
            what_if,
            ..report
        });
        Ok(checked)
    }

    /// Finds the files, and reads each policy and baseline once. A root's own that cannot be used costs only that root.
    fn prepare(&self, request: &CheckRequest) -> miette::Result<Work> {
        if request.plans.is_empty() && self.options.roots.is_empty() {
            return Err(miette!(
                help = "name a file, or describe the roots with [[root]] in planverdict.toml",
                "nothing to judge is named"
            ));
        }
        let membership = if self.options.audits {
            Membership::Folder
        } else {
            Membership::Plan
        };
        let targets = self.targets(request.plans, membership);
        let is_single = targets.as_ref().is_ok_and(|it| it.found.len() == 1);
        // An error in the source belongs to the run, and not to one of its roots.
        if !is_single || !self.options.roots.is_empty() {
            self.named_source()?;
        }
        if self.options.roots.is_empty() && !is_single {
            self.policy()?;
        }
        let targets = targets?;
        let mut work = Work {
            notices: targets.notices,
            ..Work::default()
        };
        for (argument, error) in targets.missing {
            work.failures.push(Failure::of_file(&argument, error));
        }
        let mut baselines = BTreeMap::new();
        let mut policy_notices = Vec::new();
        for target in targets.found {
            match self.job_for(
                &target,
                is_single,
                request,
                &mut baselines,
                &mut policy_notices,
            ) {
                Ok(job) => work.jobs.push(job),
                Err(error) if self.options.roots.is_empty() => return Err(error),
                Err(error) => work.failures.push(Failure::of_file(&target.file, error)),
            }
        }
        work.notices.splice(0..0, policy_notices);
        Ok(work)
    }

    fn job_for(
        &self,
        target: &Target,
        is_single: bool,
        request: &CheckRequest,
        baselines: &mut BTreeMap<PathBuf, Arc<Baseline>>,
        policy_notices: &mut Vec<Notice>,
    ) -> miette::Result<Job> {
        let mut engine = self.for_target(target);
        let mut plans = None;
        if is_single {
            let (started, read) = engine.start_on(&target.file)?;
            (engine, plans) = (started, Some(read));
        }
        for notice in &engine.policy()?.notices {
            // Roots may name different sets, and one word of the newer edition is enough.
            let is_told = |told: &Notice| {
                told == notice || [told.kind, notice.kind] == [NoticeKind::NewerEdition; 2]
            };
            if !policy_notices.iter().any(is_told) {
                policy_notices.push(notice.clone());
            }
        }
        let mut baseline = None;
        // A baseline that is about to be written need not exist yet.
        if let (Some(path), None) = (&engine.options.baseline, &request.new_baseline) {
            let place = real_path(path);
            if !baselines.contains_key(&place) {
                baselines.insert(place.clone(), Arc::new(Baseline::read(path, &self.reader)?));
            }
            baseline = baselines.get(&place).cloned();
        }
        Ok(Job {
            file: target.file.clone(),
            engine: Arc::new(engine),
            baseline,
            plans,
        })
    }

    fn judge_jobs(
        &self,
        jobs: Vec<Job>,
        request: &CheckRequest,
    ) -> miette::Result<Vec<Result<Judged, Failure>>> {
        let what_ifs = request.what_ifs.iter();
        let what_ifs = what_ifs.map(|text| WhatIf::parse(text, self.limits()));
        let what_ifs = what_ifs.collect::<miette::Result<Vec<_>>>()?;
        let total = jobs.len();
        let circumstances = Circumstances {
            what_ifs: &what_ifs,
            is_for_baseline: request.new_baseline.is_some(),
            memory_slack: memory_for(&jobs),
            ..Circumstances::default()
        };
        // To free the only plan before its report is written would be time lost.
        let keep_plans = request.keep_plans || total == 1;
        (request.on_progress)(0, total);
        let outcomes = in_parallel(jobs, |job| {
            let outcomes = job.judge(&circumstances, keep_plans);
            (request.on_progress)(1, total);
            outcomes
        });
        Ok(outcomes.into_iter().flatten().collect())
    }
}

impl Job {
    fn judge(
        mut self,
        circumstances: &Circumstances,
        keep_plans: bool,
    ) -> Vec<Result<Judged, Failure>> {
        let plans = self.plans.take();
        let plans = match plans.unwrap_or_else(|| self.engine.load_file(&self.file)) {
            Ok(plans) => plans,
            Err(error) => return vec![Err(Failure::of_file(&self.file, error))],
        };
        in_parallel(plans, |loaded| {
            let loaded = loaded.map_err(|error| Failure {
                plan: error.name.clone(),
                error: error.into(),
            })?;
            let plan = loaded.plan.name().to_owned();
            self.judge_loaded(loaded, circumstances, keep_plans)
                .map_err(|error| Failure { plan, error })
        })
    }

    fn judge_loaded(
        &self,
        loaded: LoadedPlan,
        circumstances: &Circumstances,
        keep_plan: bool,
    ) -> miette::Result<Judged> {
        let engine = &self.engine;
        let (as_judged, what_ifs) = changed(&loaded.plan, circumstances.what_ifs)?;
        let circumstances = Circumstances {
            baseline: self.baseline.clone(),
            ..circumstances.clone()
        };
        let mut judgement = engine.judge(&loaded, &circumstances)?;
        judgement.context.baseline = self.baseline.clone();
        if engine.options.audits {
            engine.mark_drift(&loaded, &mut judgement)?;
        }
        if !keep_plan {
            // The gate comes after the last plan, when this one is gone.
            let findings = judgement.findings.iter_mut();
            engine.substantiate(&loaded, findings.chain(&mut judgement.only_if_unset));
        }
        let lacks_source =
            !engine.options.values_only && loaded.plan.takes_source() && loaded.source().is_none();
        let kept = KeptPlan {
            engine: engine.clone(),
            loaded,
            hypothetical: (!what_ifs.is_empty()).then_some(as_judged),
        };
        Ok(Judged {
            judgement,
            rules: engine.policy()?.rules.clone(),
            plan: keep_plan.then_some(kept),
            what_ifs,
            lacks_source,
        })
    }
}

impl NewBaseline<'_> {
    /// The baseline of these judgements, and the notice that it was written.
    fn of(&self, judgements: &[Judgement]) -> (Arc<Baseline>, Notice) {
        let mut baseline = Baseline::of(judgements);
        let count = baseline.entry_count();
        if let Some(older) = &self.older {
            baseline.keep_other_roots(older, judgements);
        }
        let message = format!(
            "recorded {count} finding{} in {}; pass it to --baseline",
            if count == 1 { "" } else { "s" },
            files::display_name(self.path)
        );
        (
            Arc::new(baseline),
            Notice::new(NoticeKind::BaselineWritten, message),
        )
    }
}

impl Checked {
    fn substantiate(&self, report: &mut Report, shown: Option<fn(&Report) -> Vec<bool>>) {
        let mut shown = shown.map(|shown| shown(report)).into_iter().flatten();
        for (judgement, kept) in report.judgements.iter_mut().zip(&self.plans) {
            let findings = judgement.findings.iter_mut();
            let findings: Vec<_> = findings.filter(|_| shown.next() != Some(false)).collect();
            if let Some(kept) = kept {
                kept.engine.substantiate(&kept.loaded, findings);
            }
        }
    }

    /// The concise change of the plan that the judgement with this index is of, if the plan was kept.
    pub fn change(&self, index: usize) -> Option<Change> {
        let kept = self.plans.get(index)?.as_ref()?;
        let (plan, inference) = match &kept.hypothetical {
            Some(plan) => (plan, None),
            None => (
                &kept.loaded.plan,
                kept.engine.inference(&kept.loaded).ok().flatten(),
            ),
        };
        let findings = &self.report.as_ref()?.judgements.get(index)?.findings;
        let options = diff::Options {
            inference,
            ..Default::default()
        };
        Some(Change::of(
            &with_found_secrets_marked(plan, findings),
            options,
        ))
    }
}

impl Failure {
    fn of_file(path: &Path, error: miette::Report) -> Self {
        Self {
            plan: files::display_name(path),
            error,
        }
    }

    fn for_report(&self) -> Unjudged {
        let message = self.error.to_string();
        Unjudged {
            error: if message.contains(&self.plan) {
                message
            } else {
                format!("{}: {message}", self.plan)
            },
            plan: self.plan.clone(),
        }
    }
}

fn memory_for(jobs: &[Job]) -> u64 {
    let sizes = jobs.iter().filter_map(|job| job.file.metadata().ok());
    let bytes: u64 = sizes.map(|metadata| metadata.len()).sum();
    bytes.saturating_mul(MEMORY_PER_BYTE)
}
