//! `planverdict check`: the gate before apply.

use std::path::{Path, PathBuf};

use miette::bail;

use super::config::Config;
use super::flags::{CheckFlags, Layered, OutputFlags, RuleFlags};
use super::setup::{Files, Setup};
use super::{Status, messages, progress, watch};
use crate::engine::{CheckRequest, Checked, NewBaseline, free_in_background};
use crate::files::{self, FileReader};
use crate::report::signature::Written;
use crate::report::{self, Format, View};
use crate::verdict::{Baseline, Report};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Each flag is also a variable, such as PLANVERDICT_FAIL_ON, and a key of planverdict.toml.\n\
        Exit status: 0 the gate is open, 1 the gate blocks, 2 a plan could not be judged."
)]
pub struct Args {
    /// What `terraform show -json` or `databricks bundle plan -o json` wrote, a binary plan, a folder or glob of plans, or - [default: every [[root]]]
    #[arg(value_name = "PLAN")]
    pub plans: Vec<PathBuf>,

    #[command(flatten)]
    pub rules: RuleFlags,

    #[command(flatten)]
    pub output: OutputFlags,

    #[command(flatten)]
    pub check: CheckFlags,
}

/// What the files stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Changes,
    WhatExists,
}

pub fn run(args: &Args, reader: &FileReader) -> miette::Result<Status> {
    let config = Config::find(&args.rules, reader);
    let configured = config.as_ref().ok().and_then(|config| config.check.watch);
    if args.check.watch.over(configured) != Some(true) {
        return judge(args, Subject::Changes, config, reader);
    }
    if args.plans.iter().any(|plan| files::is_stdin(plan)) {
        bail!(
            help = "save the plan to a file, and name that",
            "--watch cannot read standard input twice"
        );
    }
    watch::repeat(|reader| {
        judge(
            args,
            Subject::Changes,
            Config::find(&args.rules, reader),
            reader,
        )
    })
}

/// The steps that `audit` shares.
pub fn judge(
    args: &Args,
    subject: Subject,
    config: miette::Result<Config>,
    reader: &FileReader,
) -> miette::Result<Status> {
    let configured = config.as_ref().map(|config| config.check.clone());
    let flags = args.check.clone().over(configured.unwrap_or_default());
    let mut rules = args.rules.clone();
    let mut config = config;
    if let Some(written) = flags.write_baseline.as_deref().map(files::real_path) {
        // The baseline that is being written anew is not read, so it is no input that the guard must keep.
        let is_rewritten = |path: &mut PathBuf| files::real_path(path) == written;
        rules.baseline.take_if(is_rewritten);
        if let Ok(config) = &mut config {
            config.rules.baseline.take_if(is_rewritten);
            for root in &mut config.roots {
                root.baseline_mut().take_if(is_rewritten);
            }
        }
    }
    let files = Files {
        inputs: args.plans.iter().map(PathBuf::as_path).collect(),
        reports: args.output.destinations(&config),
        stored: flags.write_baseline.clone(),
    };
    let mut setup = Setup {
        sarif_suppressed: args.output.keeps_suppressed(&config),
        ..Setup::with_source_unread(&rules, config, files, reader)?
    };
    if subject == Subject::WhatExists {
        setup.engine = setup.engine.for_audit();
    }
    let mut new_baseline = None;
    if let Some(path) = &flags.write_baseline {
        let older = baseline_to_replace(path, reader)?;
        new_baseline = Some(NewBaseline { path, older });
    }

    let plans = setup.outputs.without_earlier_outputs(&args.plans)?;
    let bar = progress::bar();
    let checked = setup.engine.check_all(&CheckRequest {
        plans: &plans,
        what_ifs: &flags.what_if,
        new_baseline,
        keep_plans: subject == Subject::Changes
            && (setup.outputs.has(Format::Markdown) || setup.outputs.has(Format::Html)),
        shown: (!setup.verbose && setup.outputs.has_only(Format::Human))
            .then_some(report::shown_findings as fn(&Report) -> _),
        on_progress: &|finished, total| {
            bar.set_length(total as u64);
            bar.inc(finished as u64);
        },
    })?;
    drop(bar);

    checked.report.iter().for_each(messages::prints);
    checked.errors.iter().for_each(messages::error);
    let Some(report) = &checked.report else {
        return Ok(Status::CouldNotJudge);
    };
    write(&setup, &checked, report, subject)?;
    if flags.profile == Some(true) {
        let _ = report::profile::write(report, &mut anstream::stderr());
    }
    let status = Status::of(report);
    free_in_background((checked, setup.engine));
    Ok(status)
}

fn write(
    setup: &Setup,
    checked: &Checked,
    report: &Report,
    subject: Subject,
) -> miette::Result<()> {
    if let Some(baseline) = &checked.baseline {
        setup.outputs.store(Written::Baseline, &**baseline)?;
    }
    let change = |index| checked.change(index);
    let view = View {
        suggest_source: checked.lacks_source,
        change: (subject == Subject::Changes).then_some(&change),
        ..setup.view()
    };
    let render = |format, out: &mut dyn std::io::Write| report::render(format, report, &view, out);
    setup.outputs.render_each(render)
}

/// In `--write-baseline a.json b.json` the first name is easily meant as a plan, which would then be lost.
fn baseline_to_replace(path: &Path, reader: &FileReader) -> miette::Result<Option<Baseline>> {
    let has_contents = path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    if !has_contents || files::is_descriptor(path) {
        return Ok(None);
    }
    // The file is about to be replaced, so it must not count among the inputs that the guard keeps.
    let apart = FileReader::default().with_limits(reader.limits);
    match Baseline::read(path, &apart) {
        Ok(older) => Ok(Some(older)),
        Err(_) => bail!(
            help =
                "--write-baseline takes the file to write; name another, or remove this one first",
            "{} is not a baseline that this planverdict reads, so it is not replaced",
            files::display_name(path)
        ),
    }
}
