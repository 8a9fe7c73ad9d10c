//! `planverdict rules`: the list of the bundled rules.

use super::Status;
use super::destination;
use crate::policy::bundled::{self, BundledRule, Set};
use crate::report::rules;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A set, such as aws@2, or a rule's id or alias
    #[arg(value_name = "SET|ID", default_value = "all")]
    name: String,

    /// How to print the list
    #[arg(short, long, value_name = "FORMAT", default_value = "human")]
    output: Format,

    /// Give each rule's remedy and link
    #[arg(short, long)]
    verbose: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

pub fn run(args: &Args) -> miette::Result<Status> {
    let name = args.name.trim_start_matches("builtin:");
    let (entries, has_newer_edition) = match name.parse::<Set>() {
        Ok(set) => (bundled::catalogue(set)?, set.has_newer_edition()),
        Err(no_set) => (named(name)?.ok_or(no_set)?, false),
    };
    let verbose = args.verbose || entries.len() == 1;
    destination::to_stdout(|out| match args.output {
        Format::Human => rules::human(&entries, verbose, has_newer_edition, out),
        Format::Json => rules::json(&entries, out),
    })?;
    Ok(Status::Open)
}

/// The rules of any edition that have this id or alias.
fn named(name: &str) -> miette::Result<Option<Vec<BundledRule>>> {
    let mut entries = bundled::catalogue(Set::EVERYTHING)?;
    entries.retain(|it| it.metadata.id.as_deref() == Some(name) || it.metadata.has_alias(name));
    Ok(Some(entries).filter(|it| !it.is_empty()))
}
