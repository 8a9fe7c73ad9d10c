//! Runs inference over a plan, and gives back the plan with what was learnt in place of its holes.
//!
//! Rules then judge that plan like any other. The holes keep their numbers, so a verdict can still name its causes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::assumed::Assumed;
use super::eval::Evaluator;
use super::holes::{Basis, Filling, Staleness};
use super::origins::Clues;
use super::term::{Exporter, in_any_order};
use super::world::World;
use super::{Facts, Schema, Source};
use crate::plan::Plan;
use crate::value::{Causes, HoleId, Outliner, Str, Value};

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub source: Option<&'a Source>,
    pub schema: Option<&'a Schema>,
    pub facts: &'a Facts,
}

/// Tells by its name whether an attribute of a resource is worked out.
pub type Wanted<'a> = &'a dyn Fn(&str) -> bool;

pub struct Inference {
    /// It has the same [`HoleId`]s. What is still unknown of a hole names that hole as its cause.
    pub plan: Plan,
    /// Where the source disagrees with the plan. What could not be read at all is in [`Source::notices`].
    pub notices: Vec<String>,
    /// Each hole that was worked out, with `None` where nothing came of that.
    holes: BTreeMap<HoleId, Option<Inferred>>,
}

struct Inferred {
    value: Value,
    assumptions: Vec<Str>,
}

impl Inference {
    /// What the inferred value of a hole rests on, in words.
    pub fn assumptions(&self, hole: HoleId) -> Vec<String> {
        let inferred = self.holes.get(&hole).into_iter().flatten();
        let assumptions = inferred.flat_map(|it| &it.assumptions);
        assumptions.map(Str::to_string).collect()
    }

    /// Each hole of which something is known, and what it is now.
    pub fn inferred(&self) -> impl Iterator<Item = (HoleId, &Value)> {
        let holes = self.holes.iter();
        holes.filter_map(|(hole, inferred)| Some((*hole, &inferred.as_ref()?.value)))
    }

    /// Whether all that can be inferred of the hole is.
    pub fn has_worked_out(&self, hole: HoleId) -> bool {
        self.holes.contains_key(&hole)
    }
}

#[cfg(test)]
pub fn sharpen(plan: &Plan, inputs: &Inputs) -> Inference {
    sharpened(plan, inputs, &|_| true).0
}

/// What `place` holds, worked out now if it is empty. The wanted attributes come out the same whichever others are, and
/// the rest as they are planned.
pub fn sharpen_once<'p>(
    place: &'p OnceLock<Inference>,
    plan: &Plan,
    inputs: &Inputs,
    is_wanted: Wanted,
) -> &'p Inference {
    // Other threads may be waiting for the result, so the evaluator is freed only once they have it.
    let mut spent = None;
    place.get_or_init(|| {
        let inference;
        (inference, spent) = sharpened(plan, inputs, is_wanted);
        inference
    })
}

fn sharpened<'a>(
    plan: &'a Plan,
    inputs: &Inputs<'a>,
    is_wanted: Wanted,
) -> (Inference, Option<Evaluator<'a>>) {
    let mut inference = Inference {
        plan: plan.clone(),
        notices: Vec::new(),
        holes: BTreeMap::new(),
    };
    if !plan.takes_source() {
        return (inference, None);
    }
    let mut evaluator = evaluated(plan, inputs, is_wanted, BTreeSet::new());
    let changed = evaluator.changed_files();
    if !changed.is_empty() {
        evaluator = evaluated(plan, inputs, is_wanted, changed);
    }
    let fillings = evaluator.fillings(is_wanted);

    let each = evaluator.ledger.holes.iter();
    let clues: HashMap<_, _> = each.map(|(hole, it)| (*hole, Clues::of(it))).collect();
    let as_planned = plan.clone();
    (inference.plan).revise_origins(move |id, hole| clues.get(&id)?.origin(&as_planned, hole));

    let mut filler = Filler::new(&evaluator, fillings);
    for (index, change) in plan.changes().iter().enumerate() {
        if let Some(after) = filler.resource(&change.after, is_wanted) {
            inference.plan.set_after(index, after);
        }
    }
    for (index, output) in plan.outputs().iter().enumerate() {
        if let Some(after) = filler.filled(&output.after) {
            inference.plan.set_output(index, after);
        }
    }
    inference.holes = filler.holes.into_iter().collect();

    if !inputs.source.is_some_and(Source::is_own_copy) {
        let notice = stale_notice(&evaluator.ledger.staleness);
        inference.notices.extend(notice);
    }
    inference.notices.extend(evaluator.file_notices());
    if evaluator.is_exhausted() {
        inference.notices.push(
            "the source takes too long to evaluate, so some unknowns were left as they are".into(),
        );
    }
    (inference, Some(evaluator))
}

fn evaluated<'a>(
    plan: &'a Plan,
    inputs: &Inputs<'a>,
    is_wanted: Wanted,
    changed_files: BTreeSet<PathBuf>,
) -> Evaluator<'a> {
    let mut evaluator =
        Evaluator::new(World::new(plan, inputs.source, inputs.schema), inputs.facts);
    evaluator.files.source = inputs.source.and_then(Source::files);
    evaluator.files.changed = changed_files;
    for instance in 0..evaluator.world.instances.len() {
        let values = evaluator.world.instances[instance].values.clone();
        let object = values.as_object().filter(|_| values.has_holes());
        for (name, value) in object.iter().flat_map(|object| object.entries()) {
            if let Some(name) = name
                .as_str()
                .filter(|it| value.has_holes() && is_wanted(it))
            {
                evaluator.attribute(instance, &name.into());
            }
        }
    }
    for output in plan.outputs().iter().filter(|it| it.after.has_holes()) {
        evaluator.refine_output(&output.name, &output.after);
    }
    evaluator
}

/// Puts what an evaluator found in the place of each hole.
struct Filler<'e, 'a> {
    evaluator: &'e Evaluator<'a>,
    fillings: HashMap<HoleId, Filling>,
    exporter: Exporter,
    assumed: Assumed,
    holes: Vec<(HoleId, Option<Inferred>)>,
}

impl<'e, 'a> Filler<'e, 'a> {
    fn new(evaluator: &'e Evaluator<'a>, fillings: HashMap<HoleId, Filling>) -> Self {
        let holes = evaluator.ledger.holes.iter();
        let outlines = holes.filter_map(|(hole, it)| Some((*hole, Arc::clone(it.outline?))));
        Self {
            evaluator,
            fillings,
            exporter: Exporter::with_outlines(outlines.collect()),
            assumed: Assumed::default(),
            holes: Vec::new(),
        }
    }

    /// The evaluator may have met other attributes than the wanted ones. Those lack what separate resources attach to
    /// them, and so must stay as they are planned.
    fn resource(&mut self, planned: &Value, is_wanted: Wanted) -> Option<Value> {
        let entries = planned
            .as_object()
            .filter(|_| planned.has_holes())?
            .entries();
        let mut filled = None;
        for (at, (name, value)) in entries.iter().enumerate() {
            if value.has_holes()
                && name.as_str().is_some_and(is_wanted)
                && let Some(value) = self.filled(value)
            {
                filled.get_or_insert_with(|| entries.to_vec())[at].1 = value;
            }
        }
        Some(Value::object(filled?).secret_if(planned.is_secret()))
    }

    /// `value` with what was inferred in place of its holes, if that changes it.
    fn filled(&mut self, value: &Value) -> Option<Value> {
        let unmarked = Some(value.unmarked()).filter(|value| value.has_holes())?;
        if let Value::Unknown(unknown) = unmarked {
            let hole = unknown.causes().as_slice().first()?.hole;
            let inferred = self.inferred(hole);
            let value = inferred.as_ref().map(|it| it.value.clone());
            self.holes.push((hole, inferred));
            return value;
        }
        let mut has_changed = false;
        let mut filled = unmarked.map_children(|child| {
            let filled = self.filled(child);
            has_changed |= filled.is_some();
            filled.unwrap_or_else(|| child.clone())
        });
        if matches!(unmarked, Value::Array(array) if !array.is_ordered()) {
            let items = filled.as_array()?.iter().cloned();
            if unmarked
                .allocation()
                .is_some_and(|array| self.evaluator.ledger.in_order.contains(&array))
            {
                filled = Value::array(items);
                has_changed = true;
            } else if !filled.has_holes() {
                // It may be a set, which apply reorders even if every element is known now.
                filled = in_any_order(items.collect(), false, &value.causes());
            }
        }
        has_changed.then(|| filled.secret_if(value.is_secret()))
    }

    fn inferred(&mut self, hole: HoleId) -> Option<Inferred> {
        let evaluator = self.evaluator;
        let entry = evaluator.ledger.holes.get(&hole)?;
        let filling = self.fillings.get(&hole);
        let term = filling.map(|it| &it.own).or(entry.inferred.as_ref())?;
        let mut value = match filling {
            Some(filling) => filling.value(&mut self.exporter),
            None => self.exporter.value(term, &Causes::of(hole)),
        };
        let mut outliner = Outliner::default();
        if let Some(outline) = entry.outline {
            value = outliner.apply(outline, &value);
        }
        let secrets = evaluator.world.plan.secrets();
        let value = secrets.mark(&value).secret_if(entry.is_secret);
        let whole = filling.map(Filling::all_terms);
        let basis = match filling {
            Some(filling) if filling.is_default => &Basis::Table,
            _ => &entry.rests_on,
        };
        let term = whole.as_ref().unwrap_or(term);
        let mut assumptions = (self.assumed).behind(evaluator, term, basis, outliner.has_narrowed);
        assumptions.extend(filling.map(|it| it.row.says.clone()));
        Some(Inferred { value, assumptions })
    }
}

fn stale_notice(staleness: &Staleness) -> Option<String> {
    const MOST_LISTED: usize = 5;
    let mismatches = &staleness.mismatches;
    let mut listed: Vec<_> = mismatches
        .iter()
        .take(MOST_LISTED)
        .map(|(address, why)| format!("{address} ({why})"))
        .collect();
    if mismatches.len() > MOST_LISTED {
        listed.push(format!("and {} more", mismatches.len() - MOST_LISTED));
    }
    let advice = "plan again, or name this plan's own binary file as the source";
    (!listed.is_empty()).then(|| {
        format!(
            "the source disagrees with the plan, and is not used for {}; {advice}",
            listed.join(", ")
        )
    })
}
