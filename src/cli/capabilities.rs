use super::Status;

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> miette::Result<Status> {
    Err(miette::miette!("`capabilities` is not built yet"))
}
