//! Inference for a loaded plan, as far as it is asked for, and only once.

use super::Engine;
use super::judge::changed;
use super::load::LoadedPlan;
use crate::infer::{self, Facts, Inference, Source};
use crate::notice::{Notice, NoticeKind};
use crate::plan::Plan;
use crate::threads::ahead_of_need;
use crate::verdict::{Extent, Sharpened, WhatIf};

impl Engine {
    /// What inference makes of the plan, worked out once. There is none under `--values-only`.
    pub(super) fn inference<'a>(
        &self,
        loaded: &'a LoadedPlan,
    ) -> miette::Result<Option<&'a Inference>> {
        if self.options.values_only {
            return Ok(None);
        }
        let inputs = self.inputs_for(loaded)?;
        let whole = infer::sharpen_once(&loaded.inference, &loaded.plan, &inputs, &|_| true);
        Ok(Some(whole))
    }

    /// The plan for the rules to judge. Inference starts from the real plan, or it would undo the changes.
    pub(super) fn sharpened<'a>(
        &self,
        loaded: &'a LoadedPlan,
        extent: Extent,
        what_ifs: &[WhatIf],
    ) -> miette::Result<Option<Sharpened<'a>>> {
        // A source is held against the whole plan, and a second engine is given all of it.
        let is_brief = extent == Extent::SpeltOut
            && loaded.inference.get().is_none()
            && loaded.source().is_none()
            && loaded.plan.takes_source()
            && what_ifs.is_empty()
            && !self.options.cross_check
            && !self.options.values_only;
        let inference = if is_brief {
            self.brief_inference(loaded)?
        } else if let Some(whole) = self.inference(loaded)? {
            whole
        } else {
            return Ok(None);
        };
        Ok(Some(Sharpened {
            plan: changed(&inference.plan, what_ifs)?.0,
            assumptions: Box::new(|hole| inference.assumptions(hole)),
            worked_out: is_brief.then(|| Box::new(|hole| inference.has_worked_out(hole)) as _),
        }))
    }

    fn brief_inference<'a>(&self, loaded: &'a LoadedPlan) -> miette::Result<&'a Inference> {
        let (inputs, program) = (self.inputs_for(loaded)?, &self.policy()?.program);
        let is_wanted = |name: &str| program.spells_out(name);
        Ok(infer::sharpen_once(
            &loaded.brief_inference,
            &loaded.plan,
            &inputs,
            &is_wanted,
        ))
    }

    fn inputs_for<'a>(&'a self, loaded: &'a LoadedPlan) -> miette::Result<infer::Inputs<'a>> {
        Ok(infer::Inputs {
            source: loaded.source(),
            schema: self.schema.as_deref(),
            facts: self.facts()?,
        })
    }

    /// Starts the inference on another core, and meanwhile decodes the tables that it will ask for.
    pub(super) fn infer_ahead(&self, loaded: &LoadedPlan) {
        if self.options.values_only {
            return;
        }
        let engine = self.with_options(self.options.clone());
        let shared = loaded.sharing_its_inference();
        ahead_of_need(move || drop(engine.inference(&shared)));
        infer::prepare_for(&loaded.plan);
    }

    /// The plan with all that can be inferred of it.
    pub(super) fn sharpest<'a>(&self, loaded: &'a LoadedPlan) -> miette::Result<&'a Plan> {
        let inference = self.inference(loaded)?;
        Ok(inference.map_or(&loaded.plan, |inference| &inference.plan))
    }

    fn facts(&self) -> miette::Result<&Facts> {
        if let Some(facts) = self.facts.get() {
            return Ok(facts);
        }
        let built_in = Facts::load(&[], &self.reader)?;
        Ok(self.facts.get_or_init(|| built_in))
    }

    /// What could not be read of the source, and where it does not fit the plan.
    pub(super) fn source_notices(&self, loaded: &LoadedPlan) -> miette::Result<Vec<Notice>> {
        // That a named source is stale is worth knowing even where the values decided everything.
        let inference = if loaded.source.is_named {
            self.inference(loaded)?
        } else {
            loaded.inference.get()
        };
        let unreadable = loaded.source().into_iter().flat_map(Source::notices);
        let unfitting = inference.into_iter().flat_map(|it| &it.notices);
        let secrets = loaded.plan.secrets();
        Ok(unreadable
            .chain(unfitting)
            .map(|message| Notice::new(NoticeKind::Source, secrets.scrub(message)))
            .chain(loaded.source.refusal.clone())
            .collect())
    }
}
