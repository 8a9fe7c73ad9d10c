//! Reading and compiling the run's policy and its data.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use miette::bail;

use super::load::LoadedPlan;
use super::typos::Typos;
use super::{Engine, Options};
use crate::notice::Notice;
use crate::plan::{Plan, Secrets};
use crate::policy::bundled::Skipped;
use crate::policy::{self, Draft, Loaded, Policy};

pub(super) struct Compiled {
    policy: Policy,
    /// Those of the plans and states in `data`. A plan that is judged may hold unmarked copies of them.
    pub data_secrets: Secrets,
    typos: Typos,
}

/// A place for each pair of policy and data that a run's roots name.
#[derive(Clone, Default)]
pub(super) struct Policies(Arc<Mutex<HashMap<PolicyAndData, Arc<OnceLock<Compiled>>>>>);

type PolicyAndData = [Vec<PathBuf>; 2];

impl Policies {
    pub fn place_of(&self, options: &Options) -> Arc<OnceLock<Compiled>> {
        let mut places = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = [options.policy.clone(), options.data.clone()];
        places.entry(key).or_default().clone()
    }
}

impl Engine {
    /// The policy that the options name, compiled once.
    pub(super) fn policy(&self) -> miette::Result<&Policy> {
        match self.compiled.get() {
            Some(compiled) => Ok(&compiled.policy),
            None => self.compile(self.read_policy()?),
        }
    }

    pub(super) fn read_policy(&self) -> miette::Result<Loaded> {
        self.draft_policy()?.whole()
    }

    pub(super) fn draft_policy(&self) -> miette::Result<Draft> {
        if self.options.policy.is_empty() {
            // Whichever of these appears later becomes the policy.
            self.reader.note_file(Path::new("policy"));
            self.reader.note_file(Path::new("policies"));
        }
        policy::draft(
            &self.options.policy,
            &self.options.data,
            &self.loader_options(),
        )
    }

    pub(super) fn loader_options(&self) -> policy::Options<'static> {
        policy::Options {
            version: self.options.rego_version,
            reader: self.reader.clone(),
            store: self.store(),
            ignore: None,
        }
    }

    /// Makes `loaded` the run's policy.
    pub(super) fn compile(&self, loaded: Loaded) -> miette::Result<&Policy> {
        self.compile_beside(loaded, Vec::new())
    }

    /// `skipped` are the bundled rules that were left out of `loaded`.
    pub(super) fn compile_beside(
        &self,
        mut loaded: Loaded,
        mut skipped: Vec<Skipped>,
    ) -> miette::Result<&Policy> {
        if self.options.audits {
            // These judge a change, and would only be counted as passed.
            loaded
                .modules
                .retain(|module| module.package != ["builtin", "change"]);
            skipped.retain(|rule| rule.package != "builtin.change");
            let has_only_helpers = loaded
                .modules
                .iter()
                .all(|it| it.package == ["builtin", "lib"]);
            if has_only_helpers && skipped.is_empty() && loaded.libraries.is_empty() {
                bail!(
                    help = "add rules about what exists, such as -p builtin:aws@2",
                    "the policy has no rules to run in an audit, where those of builtin:change do not"
                );
            }
        }
        let data_secrets = self.hide_secrets_in(&mut loaded.data);
        let _watchdog = self.watchdog("the policy's constants", self.limits(), 0)?;
        let mut typos = self.typos_in(&loaded);
        let mut policy = Policy::beside_skipped(loaded, skipped, &self.options.selection)?;
        policy
            .notices
            .extend(typos.certain.drain(..).map(|typo| typo.notice));
        policy.strict_builtin_errors = self.options.strict_builtin_errors;
        let compiled = self.compiled.get_or_init(|| Compiled {
            policy,
            data_secrets,
            typos,
        });
        Ok(&compiled.policy)
    }

    /// For a plan that was loaded before the policy's data was.
    pub(super) fn hide_policy_secrets(&self, loaded: &mut LoadedPlan) {
        let compiled = self.compiled.get();
        if let Some(compiled) = compiled.filter(|it| !it.data_secrets.is_empty()) {
            loaded.plan.add_secrets(&compiled.data_secrets);
            loaded.inference = Arc::default();
            loaded.brief_inference.take();
        }
    }

    /// What `plan` shows the compiled policy to have misspelt.
    pub(super) fn typo_notices(&self, plan: &Plan) -> Vec<Notice> {
        let compiled = self.compiled.get();
        compiled.map_or_else(Vec::new, |compiled| compiled.typos.shown_by(plan))
    }
}
