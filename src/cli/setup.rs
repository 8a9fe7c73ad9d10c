//! From a command's flags, the environment and the configuration file to an engine and its outputs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::Config;
use super::destination::Destination;
use super::flags::{Layered, RuleFlags};
use super::outputs::Outputs;
use super::{Status, messages};
use crate::engine::{Engine, OnOverrun, Options};
use crate::files::FileReader;
use crate::policy::Selection;
use crate::policy::google::Placement;
use crate::policy::remote::Store;
use crate::report::View;
use crate::verdict::FailOn;

/// What a command works with.
pub struct Setup {
    pub engine: Engine,
    pub outputs: Arc<Outputs>,
    pub verbose: bool,
    pub sarif_suppressed: bool,
}

/// The files that a command names besides those in its [`RuleFlags`].
#[derive(Default)]
pub struct Files<'a> {
    pub inputs: Vec<&'a Path>,
    pub reports: Vec<Destination>,
    /// A baseline or an audit record to write.
    pub stored: Option<PathBuf>,
}

impl Setup {
    /// For a command that takes no outputs from the configuration file.
    pub fn new(flags: &RuleFlags, files: Files, reader: &FileReader) -> miette::Result<Self> {
        Self::with_config(flags, Config::find(flags, reader), files, reader)
    }

    /// `config` may be an error. That is returned once the outputs are claimed, so that it leaves no earlier report.
    pub fn with_config(
        typed: &RuleFlags,
        config: miette::Result<Config>,
        files: Files,
        reader: &FileReader,
    ) -> miette::Result<Self> {
        let setup = Self::with_source_unread(typed, config, files, reader)?;
        setup.engine.named_source()?;
        Ok(setup)
    }

    /// For [`Engine::check_all`], which reads the source beside the plan.
    pub fn with_source_unread(
        typed: &RuleFlags,
        config: miette::Result<Config>,
        files: Files,
        reader: &FileReader,
    ) -> miette::Result<Self> {
        let configured = config.as_ref().map(|config| config.rules.clone());
        let mut flags = typed.clone().over(configured.unwrap_or_default());
        flags.paths_mut().for_each(|path| reader.note_file(path));
        let outputs = claim(files, reader);
        let mut config = config?;
        let beside_config = config.path.as_deref().and_then(Path::parent);
        let plans_start_at = flags
            .roots_from
            .as_deref()
            .or(beside_config)
            .unwrap_or(Path::new(""));
        let mut roots = Vec::new();
        for root in std::mem::take(&mut config.roots) {
            root.as_flags()
                .paths_mut()
                .for_each(|path| reader.note_file(path));
            roots.push(Arc::new(root.below(typed, plans_start_at)));
        }
        // These two say the same thing in two ways, so the one that was typed wins over the other in the file.
        if typed.source_beside == Some(true) {
            if typed.source.is_some() {
                miette::bail!(
                    help = "leave one of them out",
                    "--source and --source-beside both name the source"
                );
            }
            flags.source = None;
        }
        let verbose = flags.verbose == Some(true);
        let mut options = Options {
            roots,
            lists_passes: verbose,
            ..options(flags, config)?
        };
        // Whoever types this means it for every rule.
        if typed.fail_on == Some(FailOn::Never) {
            options.gates.clear();
        }
        Ok(Self {
            verbose,
            ..Self::of_options(options, outputs, reader)?
        })
    }

    pub fn of_options(
        options: Options,
        outputs: Arc<Outputs>,
        reader: &FileReader,
    ) -> miette::Result<Self> {
        outputs.check()?;
        // No configuration file names these, since one that was merely found must not choose where a pull writes.
        let variable = |name| {
            std::env::var_os(name)
                .filter(|it| !it.is_empty())
                .map(PathBuf::from)
        };
        let store = Store {
            lock: variable("PLANVERDICT_LOCK"),
            cache: variable("PLANVERDICT_CACHE"),
        };
        let options = Options { store, ..options };
        Ok(Self {
            engine: Engine::open(options, reader, Some(exit_on_overrun(&outputs)))?,
            outputs,
            verbose: false,
            sarif_suppressed: false,
        })
    }

    pub fn view(&self) -> View<'static> {
        let checkouts = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"].map(std::env::var_os);
        let mut checkouts = checkouts.into_iter().flatten();
        View {
            verbose: self.verbose,
            sarif_suppressed: self.sarif_suppressed,
            repository: checkouts.find(|root| !root.is_empty()).map(PathBuf::from),
            ..View::default()
        }
    }
}

/// Puts a command's own inputs out of its outputs' reach, before anything can fail.
pub fn claim(files: Files, reader: &FileReader) -> Arc<Outputs> {
    let outputs = Outputs::new(files.reports, files.stored, reader);
    // A shell's `*.json` takes in the last run's report, which is no input unless the command goes on to read it.
    for input in files.inputs {
        if !reader.is_earlier_report(input) {
            reader.note_file(input);
        }
    }
    Arc::new(outputs)
}

/// An engine for a command that reads no configuration file and writes only to standard output.
pub fn plain_engine(options: Options, reader: &FileReader) -> miette::Result<Engine> {
    let engine = Setup::of_options(options, claim(Files::default(), reader), reader)?.engine;
    engine.named_source()?;
    Ok(engine)
}

/// `flags` already has the configuration file's values below its own.
fn options(flags: RuleFlags, config: Config) -> miette::Result<Options> {
    Ok(Options {
        limits: flags.limits.limits()?,
        policy: flags.policy,
        data: flags.data,
        selection: Selection {
            namespaces: flags.namespace,
            rules: flags.rule,
            required: flags.require,
            framework: flags.framework,
            disabled: flags.disable,
        },
        input_key: flags.input_key,
        input_extra: flags.input_extra,
        placement: Placement {
            project: flags.project,
            ancestry: flags.ancestry,
        },
        source: flags.source,
        schema: flags.schema,
        facts: flags.facts,
        values_only: flags.values_only == Some(true),
        terraform: flags.terraform,
        fail_on: flags.fail_on.unwrap_or_default(),
        min_severity: flags.min_severity,
        strict: flags.strict == Some(true),
        cross_check: flags.cross_check == Some(true),
        changed_only: flags.changed_only == Some(true),
        source_beside: flags.source_beside == Some(true),
        roots_from: flags.roots_from,
        baseline: flags.baseline,
        gates: config.gates,
        waivers: config.waivers.into_iter().map(Arc::new).collect(),
        inline_terms: config.inline_terms.map(Arc::new),
        config: config.path,
        ..Options::default()
    })
}

/// The evaluation cannot be stopped, so the process ends, and does first what an ordinary failure would.
fn exit_on_overrun(outputs: &Arc<Outputs>) -> OnOverrun {
    let outputs = Arc::downgrade(outputs);
    Arc::new(move |error| {
        messages::error(&error);
        if let Some(outputs) = outputs.upgrade() {
            outputs.remove_earlier_reports();
        }
        std::process::exit(Status::CouldNotJudge as i32)
    })
}
