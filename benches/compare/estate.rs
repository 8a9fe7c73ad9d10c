//! How the time grows on a plan of new resources that are joined by unknown ids.

use std::path::Path;

use crate::measure::measure;
use crate::tables::heading;
use crate::workloads::{Workloads, project};
use crate::{Options, Result};

/// Numbers of modules, each of ten resources.
const SIZES: [usize; 2] = [200, 2000];
const EXPLAINED: &str = r#"module.app["zq00100"].aws_s3_bucket.b"#;

pub fn growth(workloads: &Workloads, options: &Options) -> Result<()> {
    heading(&["policy", "source", "estate 200", "estate 2000", "ratio"]);
    let folder = project().join("benches/workloads/estate");
    let join = folder.join("join.rego");
    for policy in [Path::new("builtin:all"), &join] {
        for source in [Some(folder.join("src")), None] {
            let [small, large] = SIZES.map(|modules| {
                let mut check = options.check(&workloads.estate(modules)?, policy);
                if let Some(source) = &source {
                    check.arg("--source").arg(source);
                }
                measure(&mut check, &workloads.file("other"), options.runs)
            });
            let (small, large) = (small?, large?);
            println!(
                "| `{}` | {} | {small} | {large} | {:.1} |",
                policy.file_name().unwrap_or_default().display(),
                if source.is_some() { "with" } else { "without" },
                large.seconds / small.seconds
            );
        }
    }
    Ok(())
}

/// `explain` on one bucket beside `check`, without the source.
pub fn explain(workloads: &Workloads, options: &Options) -> Result<()> {
    heading(&["plan", "explain", "check", "ratio"]);
    let scratch = workloads.file("other");
    let policy = Path::new("builtin:all");
    for modules in SIZES {
        let plan = workloads.estate(modules)?;
        let check = measure(&mut options.check(&plan, policy), &scratch, options.runs)?;
        let mut explain = options.with_policy("explain", &plan, policy);
        let explain = measure(explain.arg(EXPLAINED), &scratch, options.runs)?;
        let ratio = explain.seconds / check.seconds;
        println!("| estate {modules} | {explain} | {check} | {ratio:.1} |");
    }
    Ok(())
}

/// `revalidate` with `--record` and without, and without the source.
pub fn record(workloads: &Workloads, options: &Options) -> Result<()> {
    heading(&["plan", "with a record", "without", "ratio"]);
    let scratch = workloads.file("other");
    for modules in SIZES {
        let plan = workloads.estate(modules)?;
        let mut revalidate = options.with_policy("revalidate", &plan, Path::new("builtin:all"));
        revalidate.arg(workloads.estate_state(modules)?);
        let without = measure(&mut revalidate, &scratch, options.runs)?;
        let record = workloads.file(&format!("record-{modules}.json"));
        let with = measure(
            revalidate.arg("--record").arg(record),
            &scratch,
            options.runs,
        )?;
        let ratio = with.seconds / without.seconds;
        println!("| estate {modules} | {with} | {without} | {ratio:.1} |");
    }
    Ok(())
}
