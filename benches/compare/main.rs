//! Runs planverdict and its peers side by side, as whole processes, and prints Markdown tables.
//!
//! `cargo bench` runs everything. Words after `--` choose the workloads whose name has one of them, `--runs N` sets how
//! often each process runs, and `--binary PATH` measures another build. It needs python3; a peer that is not on PATH
//! gets an empty cell.

mod agreement;
mod estate;
mod field;
mod measure;
mod roots;
mod tables;
mod workloads;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use workloads::Workloads;

// The floor gets the allocator that planverdict has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Makes this program the floor: it parses one file with serde_json, and does nothing else.
const FLOOR_FLAG: &str = "--only-parse";

type Table = fn(&Workloads, &Options) -> Result<()>;

/// The workloads beside [`tables::CHECKS`].
const TABLES: [(&str, Table); 8] = [
    ("show", tables::show),
    ("inference", tables::inference),
    ("estate", estate::growth),
    ("explain", estate::explain),
    ("record", estate::record),
    ("roots", roots::growth),
    ("aws-samples", field::samples),
    ("scanners", field::scanners),
];

struct Options {
    binary: PathBuf,
    runs: usize,
    filters: Vec<String>,
}

impl Options {
    fn wants(&self, row: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| is_named(row, filter))
    }

    fn planverdict(&self, subcommand: &str, plan: &Path) -> Command {
        let mut command = Command::new(&self.binary);
        command.arg(subcommand).arg(plan);
        command
    }

    fn with_policy(&self, subcommand: &str, plan: &Path, policy: &Path) -> Command {
        let mut command = self.planverdict(subcommand, plan);
        command
            .args(["--no-config", "-o", "json", "-p"])
            .arg(policy);
        command
    }

    fn check(&self, plan: &Path, policy: &Path) -> Command {
        self.with_policy("check", plan, policy)
    }

    /// A misspelt name would otherwise measure nothing, and say nothing.
    fn refuse_unknown_names(&self) -> Result<()> {
        let checks = tables::CHECKS.iter().map(tables::name_of);
        let names: Vec<_> = checks.chain(TABLES.map(|(name, _)| name.into())).collect();
        let is_unknown = |filter: &&String| !names.iter().any(|name| is_named(name, filter));
        match self.filters.iter().find(is_unknown) {
            Some(filter) => Err(format!("{filter:?} is none of: {}", names.join(", ")).into()),
            None => Ok(()),
        }
    }
}

/// By the whole name, or by one word of it.
fn is_named(workload: &str, filter: &str) -> bool {
    workload == filter || workload.split(' ').any(|word| word == filter)
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<()> {
    let mut options = Options {
        binary: env!("CARGO_BIN_EXE_planverdict").into(),
        runs: 5,
        filters: Vec::new(),
    };
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            FLOOR_FLAG => {
                let bytes = std::fs::read(arguments.next().ok_or("name a file")?)?;
                let value: serde_json::Value = serde_json::from_slice(&bytes)?;
                println!("{}", value.is_object());
                std::mem::forget(value);
                return Ok(());
            }
            "--runs" => options.runs = arguments.next().ok_or("--runs needs a number")?.parse()?,
            "--binary" => options.binary = arguments.next().ok_or("--binary needs a path")?.into(),
            "--bench" => {}
            _ => options.filters.push(argument),
        }
    }
    options.refuse_unknown_names()?;
    let workloads = Workloads::new()?;
    let checks = tables::checks(&workloads, &options)?;
    for (_, table) in TABLES.iter().filter(|(name, _)| options.wants(name)) {
        table(&workloads, &options)?;
    }
    // Last, because a child's peak memory is never reported below its parent's, and reports are large.
    checks.iter().try_for_each(agreement::verify)
}
