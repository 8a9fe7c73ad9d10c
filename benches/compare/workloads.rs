//! The plans and policies, made by the scripts in `benches/workloads/` when first needed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::Result;

pub struct Workloads(TempDir);

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

impl Workloads {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn plan(&self, resources: usize) -> Result<PathBuf> {
        self.generate(
            "make_plan.py",
            &resources.to_string(),
            &format!("plan-{resources}.json"),
        )
    }

    pub fn fleet(&self, machines: usize) -> Result<PathBuf> {
        self.generate(
            "make_fleet.py",
            &machines.to_string(),
            &format!("fleet-{machines}.json"),
        )
    }

    pub fn estate(&self, modules: usize) -> Result<PathBuf> {
        let name = format!("estate-{modules}.json");
        self.generate("make_estate.py", &modules.to_string(), &name)
    }

    pub fn estate_state(&self, modules: usize) -> Result<PathBuf> {
        let plan = self.estate(modules)?.display().to_string();
        let name = format!("estate-{modules}-state.json");
        self.generate("make_estate_state.py", &plan, &name)
    }

    pub fn policy(&self, name: &str) -> Result<PathBuf> {
        let written = project().join(format!("benches/workloads/{name}.rego"));
        if written.exists() {
            Ok(written)
        } else {
            self.generate("make_policy.py", name, &format!("{name}.rego"))
        }
    }

    /// The folder of each corpus case.
    pub fn corpus(&self) -> Result<Vec<PathBuf>> {
        let entries = fs::read_dir(project().join("testdata/corpus"))?;
        let mut cases: Vec<_> = entries
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.is_dir())
            .collect();
        cases.sort();
        Ok(cases)
    }

    fn generate(&self, script: &str, argument: &str, name: &str) -> Result<PathBuf> {
        let path = self.file(name);
        if !path.exists() {
            let mut python = Command::new("python3");
            python
                .arg(project().join("benches/workloads").join(script))
                .arg(argument)
                .stdout(File::create(&path)?);
            if !python
                .status()
                .map_err(|error| format!("cannot run python3: {error}"))?
                .success()
            {
                return Err(format!("{script} failed").into());
            }
        }
        Ok(path)
    }
}
