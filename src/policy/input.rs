//! Where in `input` a policy looks for the plan.

use std::collections::BTreeSet;
use std::path::Path;

use miette::miette;

use super::{Policy, data};
use crate::files::{self, Limits};
use crate::plan::{Plan, Producer, Sections};
use crate::value::Value;

/// A plan leaves out whichever of these would be empty, so a policy may read one that this plan lacks.
const TERRAFORM_KEYS: [&str; 17] = [
    "action_invocations",
    "applyable",
    "checks",
    "complete",
    "configuration",
    "deferred_changes",
    "errored",
    "format_version",
    "output_changes",
    "planned_values",
    "prior_state",
    "relevant_attributes",
    "resource_changes",
    "resource_drift",
    "terraform_version",
    "timestamp",
    "variables",
];
const DATABRICKS_KEYS: [&str; 6] = ["cli_version", "lineage", "not_selected", "plan", "plan_version", "serial"];
/// Where Scalr, HCP Terraform and env0, and Spacelift put the plan.
const USUAL_WRAPPERS: [&str; 3] = ["tfplan", "plan", "terraform"];

/// `--input-key` and `--input-extra`.
#[derive(Clone, Debug, Default)]
pub struct Wrapping {
    pub key: Option<String>,
    pub extra: Option<Value>,
}

/// A plan as one policy sees it.
pub struct Input {
    pub value: Value,
    /// Keys that the policy reads and that nothing supplies.
    pub missing_keys: Vec<String>,
}

impl Wrapping {
    pub fn read(key: Option<String>, extra: Option<&Path>, limits: &Limits) -> miette::Result<Self> {
        let read = |path: &Path| {
            let document = data::parse(path, &files::read_text(path, limits.plan_size())?, limits)?;
            document.filter(|document| document.as_object().is_some()).ok_or_else(|| {
                let help = "its keys go beside the plan, as in {\"tfrun\": {…}}";
                miette!(help = help, "--input-extra {} must hold an object", files::display_name(path))
            })
        };
        Ok(Self { key, extra: extra.map(read).transpose()? })
    }

    /// Parses only the sections that the policy can reach. A policy that would not find the plan is an error.
    pub fn input(&self, policy: &Policy, plan: &Plan) -> miette::Result<Input> {
        let keys_read: BTreeSet<&str> =
            policy.input_paths.iter().filter_map(|path| Some(path.first()?.as_str())).collect();
        let reads_all = policy.input_paths.iter().any(Vec::is_empty);
        let is_plan_key = |key: &str| is_key_of(plan, key);
        // A wrapped file also serves a policy that was written for a bare plan.
        let wrapper = plan
            .wrapper()
            .filter(|it| keys_read.contains(it.key.as_str()) || !keys_read.iter().any(|key| is_plan_key(key)));
        let key = self.key.as_deref().or(wrapper.map(|wrapper| wrapper.key.as_str()));

        let beside = [plan.wrapper().map(|wrapper| &wrapper.beside), self.extra.as_ref()];
        let beside = beside.into_iter().flatten().filter_map(Value::as_object).flat_map(|object| object.entries());
        let beside: Vec<_> = beside.map(|(key, value)| (key.clone(), plan.secrets().mark(value))).collect();
        let holds_plan = |read: &str| key.map_or_else(|| is_plan_key(read), |key| key == read);
        let is_supplied = |read: &str| holds_plan(read) || beside.iter().any(|(key, _)| key.as_str() == Some(read));
        let missing_keys: Vec<_> = keys_read.iter().copied().filter(|read| !is_supplied(read)).collect();
        if !missing_keys.is_empty() && !keys_read.iter().any(|read| holds_plan(read)) {
            let misses_plan = missing_keys.iter().any(|read| USUAL_WRAPPERS.contains(read) || is_plan_key(read));
            // Through a variable or `walk`, a policy that reads all of `input` may still find the plan.
            if misses_plan || !reads_all {
                return Err(plan_not_read(plan, key, &missing_keys));
            }
        }

        let below_key = policy.input_paths.iter().filter_map(|path| match (key, path.split_first()) {
            (Some(key), Some((first, rest))) => (first == key).then_some(rest),
            _ => Some(&path[..]),
        });
        let sections: Option<_> = below_key.map(|path| Some(path.first()?.to_string())).collect();
        let bare = plan.input(&sections.map_or(Sections::All, Sections::Only));
        let value = match key {
            Some(key) => Value::object(beside.iter().cloned().chain([(key.into(), bare)])),
            None if beside.is_empty() => bare,
            None => Value::object(beside.iter().chain(bare.as_object().map_or(&[][..], |it| it.entries())).cloned()),
        };
        Ok(Input { value, missing_keys: missing_keys.into_iter().map(str::to_owned).collect() })
    }
}

fn is_key_of(plan: &Plan, key: &str) -> bool {
    let usual = match plan.producer() {
        Producer::Terraform => &TERRAFORM_KEYS[..],
        Producer::Databricks => &DATABRICKS_KEYS[..],
    };
    usual.contains(&key) || plan.section_names().any(|name| name == key)
}

fn plan_not_read(plan: &Plan, key: Option<&str>, keys_read: &[&str]) -> miette::Report {
    let listed: Vec<_> = keys_read.iter().take(5).map(|key| format!("input.{}", key.escape_debug())).collect();
    let wrapper = keys_read.iter().find(|key| USUAL_WRAPPERS.contains(key));
    let misspelt =
        keys_read.iter().find_map(|read| TERRAFORM_KEYS.iter().find(|key| strsim::levenshtein(read, key) <= 2));
    let help = match (wrapper, key, misspelt) {
        (Some(wrapper), ..) => format!("pass `--input-key {wrapper}` to put the plan there"),
        (None, Some(key), _) => format!("the plan is at input.{key}; change or drop --input-key"),
        (None, None, Some(meant)) if !keys_read.contains(meant) => {
            format!("did you mean input.{meant}? If the policy expects the plan under a key, name it with --input-key")
        }
        _ => {
            "if the policy expects the plan under a key, name it with --input-key; --input-extra adds other keys".into()
        }
    };
    let (name, listed) = (plan.name(), listed.join(", "));
    miette!(help = help, "the policy reads only {listed}, which {name} does not have, so no rule could fail")
}
