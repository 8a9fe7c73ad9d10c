//! Reading plans, and judging each with all that is known of it: its source, the schema and the providers' facts.

use std::path::{Path, PathBuf};

use miette::miette;

use super::Settings;
use crate::files;
use crate::plan::{self, Plan};
use crate::policy::Policy;
use crate::policy::search::{expand, files_below, has_extension};
use crate::verdict::{self, Judgement, WhatIf};

/// A plan, and where it came from.
pub struct PlanInput {
    pub plan: Plan,
    path: PathBuf,
}

/// The plan files that an argument stands for. `is_output` accepts the files that this run writes.
pub(super) fn files_of(given: &Path, is_output: &dyn Fn(&Path) -> bool) -> miette::Result<Vec<PathBuf>> {
    if files::is_stdin(given) {
        return Ok(vec![given.to_owned()]);
    }
    let mut found = Vec::new();
    for path in expand(given)? {
        if !path.is_dir() {
            found.extend((path == given || !is_output(&path)).then_some(path));
            continue;
        }
        let with_extension = |extension| {
            files_below(&path, &|file, is_folder| {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                let is_source = [".tf.json", ".tofu.json", ".tfvars.json"].iter().any(|end| name.ends_with(end));
                !name.starts_with('.')
                    && (is_folder || (has_extension(file, &[extension]) && !is_source && !is_output(file)))
            })
        };
        // A binary plan usually lies beside its own JSON.
        let mut plans = with_extension("json")?;
        let unconverted = |binary: &PathBuf| !plans.iter().any(|json| json.parent() == binary.parent());
        plans.extend(with_extension("tfplan")?.into_iter().filter(unconverted).collect::<Vec<_>>());
        found.append(&mut plans);
    }
    if found.is_empty() {
        let help = "make one with `terraform show -json plan.tfplan > plan.json`";
        return Err(miette!(help = help, "{} holds no plan: no .json or .tfplan file", files::display_name(given)));
    }
    Ok(found)
}

impl Settings {
    /// Exactly one plan.
    pub fn read_plan(&self, path: &Path) -> miette::Result<PlanInput> {
        self.parse_plan(path, files::read_bytes(path, self.limits.plan_size())?)
    }

    /// Exactly one plan, from the contents of `path`.
    pub fn parse_plan(&self, path: &Path, bytes: Vec<u8>) -> miette::Result<PlanInput> {
        match <[_; 1]>::try_from(self.parse_plans(path, bytes)?) {
            Ok([only]) => Ok(only?),
            Err(several) => {
                let (name, count) = (files::display_name(path), several.len());
                Err(miette!(help = "save each line as a file of its own", "{name} holds {count} plans; this takes one"))
            }
        }
    }

    /// Every plan in the contents of `path`, which has several if it is terragrunt's output.
    pub(super) fn parse_plans(
        &self,
        path: &Path,
        bytes: Vec<u8>,
    ) -> miette::Result<Vec<Result<PlanInput, plan::PlanError>>> {
        let plans = plan::parse_plans(&files::display_name(path), bytes, &self.limits).into_iter();
        let input = |plan| PlanInput { plan, path: path.to_owned() };
        Ok(plans.map(|plan| plan.map(input)).collect())
    }

    /// Judges a plan with inference, and gives each finding its place in the source.
    pub fn judge(&self, policy: &Policy, input: &PlanInput) -> miette::Result<Judgement> {
        self.judge_as_if(policy, input, &input.plan, &[])
    }

    /// Judges `plan`, a changed copy of the input's, by its values alone.
    pub fn judge_values(&self, policy: &Policy, input: &PlanInput, plan: &Plan) -> miette::Result<Judgement> {
        self.judge_and_locate(policy, input, plan, &self.options())
    }

    /// `plan` is the input's with `what_ifs` applied. Inference starts from the real plan, or it would undo them.
    pub(super) fn judge_as_if(
        &self,
        policy: &Policy,
        input: &PlanInput,
        plan: &Plan,
        what_ifs: &[WhatIf],
    ) -> miette::Result<Judgement> {
        self.judge_and_locate(policy, input, plan, &self.options())
    }

    fn judge_and_locate(
        &self,
        policy: &Policy,
        input: &PlanInput,
        plan: &Plan,
        options: &verdict::Options,
    ) -> miette::Result<Judgement> {
        let _watchdog = self.watchdog(plan.name())?;
        verdict::judge(policy, plan, options)
    }
}
