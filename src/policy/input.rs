//! Puts the plan where in `input` a policy looks for it.
//!
//! Hosted platforms hand a policy the plan under a key. A policy that looks in the wrong place sees nothing and passes,
//! so one that would not find the plan is an error.

use std::collections::BTreeSet;
use std::path::Path;

use miette::miette;

use super::{Policy, data};
use crate::files::{self, FileReader};
use crate::plan::{Plan, Sections, WRAPPER_KEYS};
use crate::text::did_you_mean;
use crate::value::{Str, Value};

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
    pub fn read(
        key: Option<String>,
        extra: Option<&Path>,
        reader: &FileReader,
    ) -> miette::Result<Self> {
        let read = |path: &Path| {
            let document = data::parse(
                path,
                &reader.text(path, reader.limits.plan_size())?,
                &reader.limits,
            )?;
            document
                .filter(|document| document.as_object().is_some())
                .ok_or_else(|| {
                    let help = "its keys go beside the plan, as in {\"tfrun\": {…}}";
                    miette!(
                        help = help,
                        "--input-extra {} must hold an object",
                        files::display_name(path)
                    )
                })
        };
        Ok(Self {
            key,
            extra: extra.map(read).transpose()?,
        })
    }

    /// Parses only the sections that the policy can reach. A policy that would not find the plan is an error.
    pub fn input(&self, policy: &Policy, plan: &Plan) -> miette::Result<Input> {
        self.input_with(policy, plan, |key| sections(policy, key))
    }

    /// With every section, for an engine that is not to rely on what this one thinks a policy can reach.
    pub fn whole_input(&self, policy: &Policy, plan: &Plan) -> miette::Result<Value> {
        Ok(self.input_with(policy, plan, |_| Sections::All)?.value)
    }

    /// `sections` is given the key that the plan is put under.
    fn input_with(
        &self,
        policy: &Policy,
        plan: &Plan,
        sections: impl Fn(Option<&str>) -> Sections,
    ) -> miette::Result<Input> {
        let keys_read = first_keys(&policy.input_paths);
        let reads_bare = keys_read.iter().any(|read| plan.may_have_section(read));
        // A wrapped file also serves a policy that was written for a bare plan.
        let wrapper = plan
            .wrapper()
            .map(|it| it.key.as_str())
            .filter(|key| keys_read.contains(key) || !reads_bare);
        let key = self.key.as_deref().or(wrapper);

        let beside = [
            plan.wrapper().map(|wrapper| &wrapper.beside),
            self.extra.as_ref(),
        ];
        let beside = beside
            .into_iter()
            .flatten()
            .filter_map(Value::as_object)
            .flat_map(|object| object.entries());
        let mut entries: Vec<_> = beside
            .map(|(key, value)| (key.clone(), plan.secrets().mark(value)))
            .collect();
        let is_extra = |read: &str| {
            entries
                .iter()
                .any(|(extra, _)| extra.as_str() == Some(read))
        };
        let missing_keys = missing_keys(policy, plan, key, &is_extra)?;

        let bare = plan.input(&sections(key));
        // One run may mix rules for a wrapped plan with rules for a bare one, such as the bundled rules.
        if key.is_none() || reads_bare {
            entries.extend(
                bare.as_object()
                    .into_iter()
                    .flat_map(|sections| sections.entries())
                    .cloned(),
            );
        }
        entries.extend(key.map(|key| (key.into(), bare)));
        Ok(Input {
            value: Value::object(entries),
            missing_keys,
        })
    }
}

/// The keys that the policy reads in vain. It is an error if it reads those and not the plan.
fn missing_keys(
    policy: &Policy,
    plan: &Plan,
    key: Option<&str>,
    is_extra: &dyn Fn(&str) -> bool,
) -> miette::Result<Vec<String>> {
    // The bundled rules must not vouch for the user's own, and `builtin:all` has rules for every kind of plan.
    let has_own_rules = !policy.own_input_paths.is_empty();
    let paths = if has_own_rules {
        &policy.own_input_paths
    } else {
        &policy.input_paths
    };
    let keys_read = first_keys(paths);
    let finds_plan = keys_read
        .iter()
        .any(|read| key.map_or_else(|| plan.may_have_section(read), |key| key == *read));
    let is_supplied = |read: &&str| {
        key == Some(read) || (finds_plan && plan.may_have_section(read)) || is_extra(read)
    };
    let missing: Vec<_> = keys_read
        .into_iter()
        .filter(|read| !is_supplied(read))
        .collect();
    // Through a variable or `walk`, a policy that reads all of `input` may still find the plan.
    let reads_all = paths.iter().any(Vec::is_empty);
    let expects_plan = missing
        .iter()
        .any(|read| WRAPPER_KEYS.contains(read) || plan.may_have_section(read));
    if !finds_plan && !missing.is_empty() && (expects_plan || !reads_all) {
        return Err(plan_not_read(plan, key, &missing));
    }
    // A policy that takes `input` whole may hand it on through `with input as`.
    let is_handed_on = policy.expected_paths.iter().any(Vec::is_empty);
    let expected = first_keys(if is_handed_on {
        &policy.own_input_paths
    } else {
        &policy.expected_paths
    });
    Ok(missing
        .into_iter()
        .filter(|key| expected.contains(key))
        .map(str::to_owned)
        .collect())
}

fn first_keys(paths: &BTreeSet<Vec<Str>>) -> BTreeSet<&str> {
    paths
        .iter()
        .filter_map(|path| Some(path.first()?.as_str()))
        .collect()
}

fn sections(policy: &Policy, key: Option<&str>) -> Sections {
    let in_plan = policy
        .input_paths
        .iter()
        .map(|path| match path.split_first() {
            Some((first, rest)) if Some(first.as_str()) == key => rest,
            _ => &path[..],
        });
    let names: Option<_> = in_plan
        .map(|path| Some(path.first()?.to_string()))
        .collect();
    names.map_or(Sections::All, Sections::Only)
}

fn plan_not_read(plan: &Plan, key: Option<&str>, keys_read: &[&str]) -> miette::Report {
    let listed: Vec<_> = keys_read
        .iter()
        .take(5)
        .map(|key| format!("input.{}", key.escape_debug()))
        .collect();
    let wrapper = keys_read.iter().find(|key| WRAPPER_KEYS.contains(key));
    let misspelt = keys_read
        .iter()
        .find_map(|read| did_you_mean(read, plan.usual_section_names().iter().copied()));
    let help = match (wrapper, key, misspelt) {
        (Some(wrapper), ..) => format!("pass `--input-key {wrapper}` to put the plan there"),
        (None, Some(key), _) => format!("the plan is at input.{key}; change or drop --input-key"),
        (None, None, Some(meant)) if !keys_read.contains(&meant) => {
            format!("did you mean input.{meant}? If the policy expects the plan under a key, name it with --input-key")
        }
        _ => {
            "if the policy expects the plan under a key, name it with --input-key; --input-extra adds other keys".into()
        }
    };
    let name = plan.name();
    let listed = listed.join(", ");
    miette!(
        help = help,
        "the policy reads only {listed}, which {name} does not have, so no rule could fail"
    )
}
