//! The start of a run on one file, whose policy is compiled while the file is read, and for that file's plans alone.

use std::path::Path;
use std::sync::Arc;

use super::Engine;
use super::find::is_binary_plan;
use super::load::Plans;
use crate::policy::Draft;
use crate::policy::bundled::ResourceTypes;
use crate::threads::side_by_side;
use crate::value::Value;

const RESOURCE_CHANGES: &str = "resource_changes";

impl Engine {
    /// An engine that may judge nothing but the plans that come with it. The outer error is the source's or the
    /// policy's.
    pub(super) fn start_on(&self, file: &Path) -> miette::Result<(Engine, miette::Result<Plans>)> {
        let mut engine = self.with_options(self.options.clone());
        engine.compiled = Arc::default();
        let draft = engine.draft_policy()?;
        // A source that the user named is always held against its plan, so that need not wait for the policy.
        let infer = |plans: &miette::Result<Plans>| match plans.as_deref() {
            Ok([Ok(only)]) if only.source.is_named => engine.infer_ahead(only),
            _ => {}
        };
        let compile = |draft: Draft, types: Option<ResourceTypes>| {
            let (loaded, skipped) = draft.within(types.as_ref())?;
            engine.compile_beside(loaded, skipped).map(drop)
        };
        let is_at_hand = file.is_file() && !is_binary_plan(file);
        if !is_at_hand {
            // A mistake in the source or the policy must not wait for a pipe, nor for Terraform.
            self.named_source()?;
        }
        let mut plans = if draft.has_bundled_files() {
            let plans = self.load_beside_source(file)?;
            infer(&plans);
            let types = plans.as_ref().ok().and_then(|it| self.types_to_cover(it));
            compile(draft, types)?;
            plans
        } else if is_at_hand {
            let load = || self.load_beside_source(file).inspect(infer);
            let (plans, compiled) = side_by_side(load, || compile(draft, None));
            let plans = plans?;
            compiled.map(|()| plans)?
        } else {
            compile(draft, None)?;
            self.load_file(file)
        };
        for loaded in plans.iter_mut().flatten().flatten() {
            engine.hide_policy_secrets(loaded);
        }
        Ok((engine, plans))
    }

    /// The outer error is the source's.
    fn load_beside_source(&self, file: &Path) -> miette::Result<miette::Result<Plans>> {
        if self.options.source.is_none() || self.options.audits {
            self.named_source()?;
            return Ok(self.load_file(file));
        }
        let parse = || self.parse_plans(self.read(file)?);
        let (source, parsed) = side_by_side(|| self.named_source(), parse);
        source?;
        Ok(parsed.and_then(|parsed| self.with_their_sources(parsed)))
    }

    /// `None` where every rule has to be compiled: to be chosen by name, for a second engine, or for an input that has
    /// other resources than the plan's.
    fn types_to_cover(&self, plans: &Plans) -> Option<ResourceTypes> {
        let has_resources = |beside: &Value| beside.field(RESOURCE_CHANGES).is_some();
        if !self.options.selection.is_default()
            || self.options.cross_check
            || self.wrapping.key.is_some()
            || self.wrapping.extra.as_ref().is_some_and(has_resources)
        {
            return None;
        }
        let mut types = ResourceTypes::default();
        for plan in plans.iter().flatten().map(|loaded| &loaded.plan) {
            if plan.wrapper().is_some_and(|it| has_resources(&it.beside)) {
                return None;
            }
            if let Some(entries) = plan.section(RESOURCE_CHANGES) {
                types = types.with(&entries)?;
            }
        }
        Some(types)
    }
}
