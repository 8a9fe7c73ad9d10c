//! `planverdict assets`

use std::io::Write;
use std::path::PathBuf;

use super::Status;
use crate::files::Limits;
use crate::policy::google::Placement;
use crate::policy::google::assets::{Defaults, convert};
use crate::report::text::terminal;
use crate::report::{assets, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The plan, or `-` for standard input
    plan: PathBuf,

    /// The project of a resource that sets none
    #[arg(long, value_name = "ID", env = "PLANVERDICT_PROJECT")]
    project: Option<String>,

    /// Where that project is, such as organizations/1/folders/2
    #[arg(long, value_name = "PATH", env = "PLANVERDICT_ANCESTRY")]
    ancestry: Option<String>,
}

pub fn run(args: Args) -> miette::Result<Status> {
    let plan = &crate::plan::read_plan(&args.plan, &Limits::default())?;
    let placement = Placement { project: args.project, ancestry: args.ancestry };
    let judged = convert(plan, &placement, Defaults::Certain)?;
    let shown = convert(plan, &placement, Defaults::Likely)?;
    for notice in plan.notices().iter().map(ToString::to_string).chain(judged.notices()) {
        let _ = writeln!(anstream::stderr(), "note: {}", terminal(&plan.secrets().scrub(&notice)));
    }
    output::to_stdout_unstyled(|out| assets::write(plan, &judged.assets, &shown.assets, out))?;
    Ok(Status::Open)
}
