//! Checks infrastructure plans against Rego policies, and answers pass, fail or indeterminate: unknown until apply.
//!
//! Make an [`Engine`] from [`Options`], [load](Engine::load) a plan, and then [check](Engine::check) it before apply,
//! [revalidate](Engine::revalidate) it after, or [explain](Engine::explain) one resource.
//!
//! ```
//! use planverdict::{Engine, FailOn, Options};
//!
//! let engine = Engine::new(
//!     Options::new()
//!         .policy("testdata/corpus/gcs-cmek/policy")
//!         .source("testdata/corpus/gcs-cmek/src")
//!         .fail_on(FailOn::Unset),
//! )?;
//! let report = engine.check(&engine.load("testdata/corpus/gcs-cmek/plan.json")?)?;
//!
//! for finding in report.findings() {
//!     println!("{}: {}", finding.verdict, finding.message.escape_debug());
//! }
//! assert!(report.blocked());
//! # Ok::<(), planverdict::Error>(())
//! ```
//!
//! An engine never prints and never exits the process. [`run`] is the whole command line as a function, and does both.

#![warn(missing_docs)]

mod cli;
mod diff;
mod engine;
mod files;
#[cfg(fuzzing)]
#[path = "../fuzz/door.rs"]
pub mod fuzzing;
mod hcl;
mod infer;
mod notice;
mod plan;
mod policy;
mod provider;
mod rego;
mod report;
mod text;
mod threads;
mod value;
mod verdict;

pub use cli::run;
pub use engine::{
    Awaited, Engine, Error, ErrorKind, ExplainedRule, Explanation, Finding, Location, Options,
    Plan, Report,
};
pub use notice::{Notice, NoticeKind};
pub use plan::Origin;
pub use policy::Severity;
pub use verdict::{FailOn, Verdict};
