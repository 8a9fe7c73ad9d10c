//! Runs inference over a plan, and gives back the plan with what was learnt in place of its holes.
//!
//! Rules then judge that plan like any other. The holes keep their numbers, so a verdict can still name its causes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use foldhash::HashMap;

use super::eval::Evaluator;
use super::holes::{Basis, Filling, Ledger, Staleness};
use super::origins::Clues;
use super::source::Module;
use super::term::{Exporter, Note, Term, in_any_order};
use super::world::World;
use super::{Facts, Schema, Source};
use crate::files::display_name;
use crate::hcl::Position;
use crate::plan::Plan;
use crate::value::{Causes, HoleId, Outliner, Str, Value};

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub source: Option<&'a Source>,
    pub schema: Option<&'a Schema>,
    pub facts: &'a Facts,
}

pub struct Inference {
    /// It has the same [`HoleId`]s. What is still unknown of a hole names that hole as its cause.
    pub plan: Plan,
    /// Where the source disagrees with the plan. What could not be read at all is in [`Source::notices`].
    pub notices: Vec<String>,
    inferred: BTreeMap<HoleId, Inferred>,
}

struct Inferred {
    value: Value,
    assumptions: Vec<Str>,
}

impl Inference {
    /// What the inferred value of a hole rests on, in words.
    pub fn assumptions(&self, hole: HoleId) -> Vec<String> {
        self.inferred
            .get(&hole)
            .map(|inferred| inferred.assumptions.iter().map(Str::to_string).collect())
            .unwrap_or_default()
    }

    /// Each hole of which something is known, and what it is now.
    pub fn inferred(&self) -> impl Iterator<Item = (HoleId, &Value)> {
        self.inferred
            .iter()
            .map(|(hole, inferred)| (*hole, &inferred.value))
    }

    /// `value` with what was inferred in place of its holes, if that changes it.
    fn filled(&self, value: &Value, ledger: &Ledger) -> Option<Value> {
        let unmarked = Some(value.unmarked()).filter(|value| value.has_holes())?;
        if let Value::Unknown(unknown) = unmarked {
            return Some(
                self.inferred
                    .get(&unknown.causes().as_slice().first()?.hole)?
                    .value
                    .clone(),
            );
        }
        let mut has_changed = false;
        let mut filled = unmarked.map_children(|child| {
            let filled = self.filled(child, ledger);
            has_changed |= filled.is_some();
            filled.unwrap_or_else(|| child.clone())
        });
        if matches!(unmarked, Value::Array(array) if !array.is_ordered()) {
            let items = filled.as_array()?.iter().cloned();
            if unmarked
                .allocation()
                .is_some_and(|array| ledger.in_order.contains(&array))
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
}

pub fn sharpen(plan: &Plan, inputs: &Inputs) -> Inference {
    let mut inference = Inference {
        plan: plan.clone(),
        notices: Vec::new(),
        inferred: BTreeMap::new(),
    };
    if !plan.takes_source() {
        return inference;
    }
    let mut evaluator = evaluated(plan, inputs, BTreeSet::new());
    let changed = evaluator.changed_files();
    if !changed.is_empty() {
        evaluator = evaluated(plan, inputs, changed);
    }

    let fillings = evaluator.fillings();
    let each = evaluator.ledger.holes.iter();
    let clues: BTreeMap<_, _> = each.map(|(hole, it)| (*hole, Clues::of(it))).collect();
    let as_planned = plan.clone();
    (inference.plan).revise_origins(move |id, hole| clues.get(&id)?.origin(&as_planned, hole));
    let mut assumed = Assumed::default();
    let mut exporter = Exporter::with_outlines(evaluator.world.outlines());
    for (hole, entry) in &evaluator.ledger.holes {
        let filling = fillings.get(hole);
        if let Some(term) = filling.map(|it| &it.own).or(entry.inferred.as_ref()) {
            let mut value = match filling {
                Some(filling) => filling.value(&mut exporter),
                None => exporter.value(term, &Causes::of(*hole)),
            };
            let mut outliner = Outliner::default();
            if let Some(outline) = exporter.outline_of(*hole) {
                value = outliner.apply(outline, &value);
            }
            let value = plan.secrets().mark(&value).secret_if(entry.is_secret);
            let whole = filling.map(Filling::all_terms);
            let basis = match filling {
                Some(filling) if filling.is_default => &Basis::Table,
                _ => &entry.rests_on,
            };
            let term = whole.as_ref().unwrap_or(term);
            let mut assumptions = assumed.behind(&evaluator, term, basis, outliner.has_narrowed);
            assumptions.extend(filling.map(|it| it.row.says.clone()));
            inference
                .inferred
                .insert(*hole, Inferred { value, assumptions });
        }
    }
    for (index, change) in plan.changes().iter().enumerate() {
        if let Some(after) = inference.filled(&change.after, &evaluator.ledger) {
            inference.plan.set_after(index, after);
        }
    }
    for (index, output) in plan.outputs().iter().enumerate() {
        if let Some(after) = inference.filled(&output.after, &evaluator.ledger) {
            inference.plan.set_output(index, after);
        }
    }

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
    inference
}

fn evaluated<'a>(
    plan: &'a Plan,
    inputs: &Inputs<'a>,
    changed_files: BTreeSet<PathBuf>,
) -> Evaluator<'a> {
    let mut evaluator =
        Evaluator::new(World::new(plan, inputs.source, inputs.schema), inputs.facts);
    evaluator.files.source = inputs.source.and_then(Source::files);
    evaluator.files.changed = changed_files;
    visit_holes(&mut evaluator);
    evaluator
}

fn visit_holes(evaluator: &mut Evaluator) {
    for instance in 0..evaluator.world.instances.len() {
        let values = evaluator.world.instances[instance].values.clone();
        for (name, _) in values
            .as_object()
            .iter()
            .flat_map(|object| object.entries())
            .filter(|(_, value)| value.has_holes())
        {
            evaluator.attribute(instance, &name.as_str().unwrap_or_default().into());
        }
    }
    for output in evaluator
        .world
        .plan
        .outputs()
        .iter()
        .filter(|output| output.after.has_holes())
    {
        evaluator.refine_output(&output.name, &output.after);
    }
}

/// The sentences that many holes share.
#[derive(Default)]
struct Assumed {
    /// By the address in memory of a module's source, and a file and an offset in that.
    settings: HashMap<(usize, usize, usize), Option<Str>>,
}

impl Assumed {
    fn setting(&mut self, module: &Module, position: Position) -> Option<Str> {
        let key = (
            std::ptr::from_ref(module).addr(),
            position.file,
            position.offset,
        );
        let say = || {
            let at = module.location(position)?;
            Some(arcstr::format!(
                "it is set as {}:{} says",
                display_name(&at.file),
                at.line
            ))
        };
        self.settings.entry(key).or_insert_with(say).clone()
    }

    fn behind(
        &mut self,
        evaluator: &Evaluator,
        term: &Term,
        basis: &Basis,
        is_outlined: bool,
    ) -> Vec<Str> {
        let first = match basis {
            Basis::Setting(module, position) => {
                let tree = evaluator.world.tree(*module);
                tree.and_then(|tree| self.setting(&tree.module, *position))
            }
            Basis::Schema | Basis::Table => None,
        };
        let trail = term.whole_trail();
        let rows = trail.notes().iter().filter_map(|note| {
            if let Note::Row(row) = note {
                evaluator.facts.says(*row)
            } else {
                None
            }
        });
        let is_only_typed = |note: &Note| {
            let Note::From(hole) = note else { return false };
            let read = evaluator.ledger.holes.get(hole);
            read.is_some_and(|read| {
                matches!(read.rests_on, Basis::Schema) && read.inferred.is_some()
            })
        };
        let is_typed = is_outlined
            || matches!(basis, Basis::Schema)
            || trail.notes().iter().any(is_only_typed);
        let typed =
            is_typed.then(|| arcstr::literal!("it has the type that the provider's schema gives"));
        let files = evaluator.files.assumptions(term);
        first
            .into_iter()
            .chain(typed)
            .chain(files.into_iter().map(Str::from))
            .chain(rows.cloned())
            .collect()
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
