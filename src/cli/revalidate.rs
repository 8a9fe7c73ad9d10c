//! `planverdict revalidate`: what each verdict and each unknown became at apply.

use std::path::PathBuf;

use super::config::Config;
use super::flags::{OutputFlags, RuleFlags};
use super::setup::{Files, Setup};
use super::{Status, messages, pipeline};
use crate::files::FileReader;
use crate::report::revalidation::{self, Inputs, Record};
use crate::report::signature::Written;
use crate::report::{self, Format};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exit status: 0 the gate is open, 1 the gate blocks or the apply was partial, \
    2 the apply could not be judged."
)]
pub struct Args {
    /// The plan that was applied, or -
    plan: PathBuf,

    /// What the apply left: `terraform show -json`, the state file, a later plan, or a bundle's resources.json
    applied: PathBuf,

    /// Write an audit record, which `planverdict show FILE` prints again
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    record: Option<PathBuf>,

    #[command(flatten)]
    rules: RuleFlags,

    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: &Args, reader: &FileReader) -> miette::Result<Status> {
    let config = Config::find(&args.rules, reader);
    let files = Files {
        inputs: vec![&args.plan, &args.applied],
        reports: args.output.destinations(&config),
        stored: args.record.clone(),
    };
    let (configuration, waiver_files) = match &config {
        Ok(config) => (config.digest.clone(), config.waiver_files.clone()),
        Err(_) => Default::default(),
    };
    let setup = Setup {
        sarif_suppressed: args.output.keeps_suppressed(&config),
        ..Setup::with_config(&args.rules, config, files, reader)?
    };
    let engine = setup.engine.for_plan(&args.plan);
    let with_evidence = args.record.is_some() || setup.outputs.has(Format::Html);
    let (settlement, evidence) =
        engine.revalidate_files(&args.plan, &args.applied, with_evidence)?;
    let report = &settlement.after;

    messages::prints(report);
    // The web page shows the same change that a record keeps.
    let record = evidence.map(|evidence| {
        let inputs = Inputs {
            plan: evidence.plan,
            state: evidence.state,
            policies: evidence.policies,
            configuration,
            waiver_files,
        };
        let provenance = pipeline::provenance();
        Record::new(
            &settlement.before,
            report,
            inputs,
            provenance,
            evidence.change,
        )
    });
    let recorded = match (&record, &args.record) {
        (Some(record), Some(_)) => setup.outputs.store(Written::Record, record),
        _ => Ok(()),
    };
    let page = std::cell::LazyCell::new(|| revalidation::page(report, setup.verbose));
    let reported = setup.outputs.write_each(|to| match (to.format, &record) {
        (Format::Human | Format::Markdown, _) => to.write_page(&page),
        (Format::Html, Some(record)) => {
            to.write(|out| report::html::write_change(record.change(), Some(report), &[], out))
        }
        (format, _) => to.write(|out| report::render(format, report, &setup.view(), out)),
    });
    // A record that cannot be written does not cost the reports.
    recorded.and(reported)?;
    Ok(Status::of(report))
}
