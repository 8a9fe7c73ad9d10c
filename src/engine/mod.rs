//! A run, from options to a result that is ready to render.
//!
//! A plan's way is the same for every command: options, load, infer, judge, gate. Each step is written once here, so
//! that no command can hide fewer secrets or check fewer things than another. Nothing here prints, exits or knows of
//! flags: `cli/` turns flags into [`Options`], makes one call, and hands the result to `report/`. The library's public
//! items, in [`api`], are a small frozen front on the same steps.

mod api;
mod assets;
mod audit;
mod changed_only;
mod check;
mod comments;
mod conftest;
mod cross_check;
mod eval;
mod evidence;
mod explain;
mod find;
mod inference;
mod judge;
mod load;
mod options;
mod policies;
mod pull;
mod revalidate;
mod roots;
mod show;
mod side_files;
mod single;
mod testing;
mod typos;
mod watchdog;

use std::sync::{Arc, Mutex, OnceLock};

pub use crate::threads::{free_in_background, on_large_stack};
pub use api::{
    Awaited, Error, ErrorKind, ExplainedRule, Explanation, Finding, Location, Plan, Report,
};
pub use check::{CheckRequest, Checked, NewBaseline};
pub use conftest::{ConftestFile, ConftestRequest};
pub use eval::EvalRequest;
pub use find::{is_binary_plan, own_json};
pub use options::Options;
pub use pull::PullRequest;
pub use roots::RootTable;
pub use show::ShowRequest;
pub use testing::TestRequest;
pub use watchdog::OnOverrun;

use crate::files::{FileReader, Limits};
use crate::infer::{Facts, Schema, Source};
use crate::policy::Wrapping;
use policies::{Compiled, Policies};

/// A policy with all that it is run with, ready to judge any number of plans.
///
/// An engine never prints and never exits the process. It may be shared between threads.
///
/// ```
/// use planverdict::{Engine, Options, Verdict};
///
/// let options = Options::new().policy("testdata/corpus/gcs-cmek/policy");
/// let engine = Engine::new(options)?;
/// let plan = engine.load("testdata/corpus/gcs-cmek/plan.json")?;
/// let report = engine.check(&plan)?;
///
/// assert_eq!(report.verdict(), Verdict::Fail);
/// assert!(report.blocked());
/// # Ok::<(), planverdict::Error>(())
/// ```
pub struct Engine {
    options: Options,
    reader: FileReader,
    on_overrun: Option<OnOverrun>,
    wrapping: Wrapping,
    schema: Option<Arc<Schema>>,
    /// What `--source` names, once it is read.
    source: Arc<Mutex<Option<Arc<Source>>>>,
    /// The user's files are read at once. The built-in table alone waits until a plan needs it.
    facts: Arc<OnceLock<Facts>>,
    /// Some commands run no rules, so the policy is compiled when it is first asked for.
    compiled: Arc<OnceLock<Compiled>>,
    /// Those of all the engines that were made from one for its roots.
    policies: Policies,
}

impl Engine {
    /// Reads all that the options name except the policy and the source, which can be read beside a plan. `reader`
    /// keeps the list of every file that the run reads.
    pub(crate) fn open(
        options: Options,
        reader: &FileReader,
        on_overrun: Option<OnOverrun>,
    ) -> miette::Result<Self> {
        let reader = reader.with_limits(options.limits);
        let facts = Arc::new(OnceLock::new());
        if !options.facts.is_empty() {
            let _ = facts.set(Facts::load(&options.facts, &reader)?);
        }
        let wrapping = Wrapping::read(
            options.input_key.clone(),
            options.input_extra.as_deref(),
            &reader,
        )?;
        let wrapping = load::with_secrets_hidden(wrapping);
        let schema = match options.schema.as_slice() {
            [] => None,
            paths => Some(Arc::new(Schema::load(paths, &reader)?)),
        };
        let policies = Policies::default();
        Ok(Self {
            compiled: policies.place_of(&options),
            policies,
            options,
            reader,
            on_overrun,
            wrapping,
            schema,
            source: Arc::default(),
            facts,
        })
    }

    /// An engine that shares all that this one has read. The options may differ only in what a root sets.
    fn with_options(&self, options: Options) -> Self {
        Self {
            compiled: self.policies.place_of(&options),
            policies: self.policies.clone(),
            options,
            reader: self.reader.clone(),
            on_overrun: self.on_overrun.clone(),
            wrapping: self.wrapping.clone(),
            schema: self.schema.clone(),
            source: self.source.clone(),
            facts: self.facts.clone(),
        }
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.options.limits
    }
}
