use super::Status;

mod config;
mod flags;
mod watchdog;

pub use flags::{CheckFlags, OutputFlags, RuleFlags};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> miette::Result<Status> {
    Err(miette::miette!("`check` is not built yet"))
}
