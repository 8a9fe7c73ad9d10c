//! The library's public items.
//!
//! What is exported is frozen, so this is a thin front with types of its own. Those hold plain data that is already
//! free of secrets, which leaves the inner types free to change and makes a stray `{:?}` harmless.

mod error;
mod report;

use std::fmt;
use std::path::Path;

pub use error::{Error, ErrorKind};
pub use report::{Awaited, ExplainedRule, Explanation, Finding, Location, Report};

use super::explain::NotStrict;
use super::load::LoadedPlan;
use super::{Engine, Options, on_large_stack};
use crate::files::FileReader;

/// A plan that [`Engine::load`] has read, with its unknowns found and its secrets hidden.
pub struct Plan(LoadedPlan);

impl Plan {
    /// The name of its file, as reports give it.
    pub fn name(&self) -> &str {
        self.0.plan.name()
    }
}

impl Engine {
    /// Reads and compiles the policy, and reads the other files that the options name.
    ///
    /// # Errors
    ///
    /// Whatever the options name must be usable, and the policy must have a rule to run.
    ///
    /// ```
    /// use planverdict::{Engine, ErrorKind, Options};
    ///
    /// let error = Engine::new(Options::new().policy("no/such/folder")).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Policy);
    /// assert_eq!(error.to_string(), "the policy no/such/folder does not exist");
    /// ```
    pub fn new(options: Options) -> Result<Self, Error> {
        let engine = step(ErrorKind::Options, || {
            let engine = Self::open(options, &FileReader::default(), None)?;
            engine.named_source()?;
            engine.gate()?;
            Ok(engine)
        })?;
        step(ErrorKind::Policy, || engine.policy().map(drop))?;
        Ok(engine)
    }

    /// Reads the one plan in a file: Terraform's or OpenTofu's JSON, a Databricks bundle plan, or a binary plan, for
    /// which it runs `terraform show -json`.
    ///
    /// # Errors
    ///
    /// A file that is not one whole plan, such as a state or an errored plan, is an [`ErrorKind::Input`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Plan, Error> {
        let path = path.as_ref();
        step(ErrorKind::Input, || self.load_plan(self.read(path)?)).map(Plan)
    }

    /// Judges a plan before apply, and puts the findings through the gate.
    ///
    /// ```
    /// use planverdict::{Engine, Options, Verdict};
    ///
    /// let options = Options::new().policy("testdata/corpus/gcs-cmek/policy");
    /// let undecided = |options| -> Result<usize, planverdict::Error> {
    ///     let engine = Engine::new(options)?;
    ///     let report = engine.check(&engine.load("testdata/corpus/gcs-cmek/plan.json")?)?;
    ///     let findings = report.findings().iter();
    ///     Ok(findings.filter(|it| it.verdict == Verdict::Indeterminate).count())
    /// };
    ///
    /// // Four buckets take a key that the same plan creates. The source shows that they get one.
    /// assert_eq!(undecided(options.clone())?, 4);
    /// assert_eq!(undecided(options.source("testdata/corpus/gcs-cmek/src"))?, 0);
    /// # Ok::<(), planverdict::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A policy that cannot be evaluated, or that passes a limit, gives an error and never a report.
    pub fn check(&self, plan: &Plan) -> Result<Report, Error> {
        step(ErrorKind::Evaluation, || {
            let loaded = self.adopt(&plan.0)?;
            let mut report = self.report_on(&loaded, &self.gate()?)?;
            let findings = report.judgements.iter_mut().flat_map(|it| &mut it.findings);
            self.substantiate(&loaded, findings);
            NotStrict::refuse(&report)?;
            Ok(Report::of(&report))
        })
    }

    /// After apply, judges the real values in `state`: the output of `show -json`, a state file, or a later plan.
    ///
    /// ```
    /// use planverdict::{Engine, Options, Verdict};
    ///
    /// let engine = Engine::new(Options::new().policy("testdata/corpus/gcs-cmek/policy"))?;
    /// let plan = engine.load("testdata/corpus/gcs-cmek/plan.json")?;
    /// let report = engine.revalidate(&plan, "testdata/corpus/gcs-cmek/state.json")?;
    ///
    /// let settled = report.findings().iter().filter(|finding| {
    ///     finding.before == Some(Verdict::Indeterminate) && finding.verdict == Verdict::Pass
    /// });
    /// assert_eq!(settled.count(), 4);
    /// # Ok::<(), planverdict::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Engine::check`]. A state that shows none of the plan's changes is an [`ErrorKind::Input`].
    pub fn revalidate(&self, plan: &Plan, state: impl AsRef<Path>) -> Result<Report, Error> {
        let state = state.as_ref();
        let (loaded, applied) = step(ErrorKind::Input, || {
            self.load_applied(&self.adopt(&plan.0)?, self.read(state)?)
        })?;
        step(ErrorKind::Evaluation, move || {
            let report = self.settle(&loaded, &applied)?.after;
            NotStrict::refuse(&report)?;
            Ok(Report::of(&report))
        })
    }

    /// Says which rules looked at the resource at `address`, and what each made of it.
    ///
    /// ```
    /// use planverdict::{Engine, Options, Verdict};
    ///
    /// let engine = Engine::new(Options::new().policy("testdata/corpus/gcs-cmek/policy"))?;
    /// let plan = engine.load("testdata/corpus/gcs-cmek/plan.json")?;
    /// let explanation = engine.explain(&plan, "google_storage_bucket.direct")?;
    ///
    /// let worst = &explanation.rules[0];
    /// assert_eq!(worst.verdict, Verdict::Indeterminate);
    /// assert_eq!(worst.findings[0].unknowns[0].from, ["google_kms_crypto_key.root.id"]);
    /// # Ok::<(), planverdict::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Engine::check`], and [`ErrorKind::NoSuchResource`].
    pub fn explain(&self, plan: &Plan, address: &str) -> Result<Explanation, Error> {
        step(ErrorKind::Evaluation, || {
            let explanation = self.explain_loaded(&self.adopt(&plan.0)?, address)?;
            Ok(Explanation::of(&explanation))
        })
    }
}

/// Runs one step of the caller's on a stack that is large enough. Its errors are of `kind`, unless they say otherwise.
fn step<T: Send>(
    kind: ErrorKind,
    work: impl FnOnce() -> miette::Result<T> + Send,
) -> Result<T, Error> {
    let outcome = on_large_stack(work).map_err(|fault| Error::new(ErrorKind::Internal, &fault))?;
    outcome.map_err(|error| Error::new(kind, &error))
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.plan.fmt(f)
    }
}
