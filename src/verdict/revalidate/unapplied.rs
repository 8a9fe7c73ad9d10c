//! What inference still tells after apply, of the changes that the state does not show.
//!
//! Those keep their planned values. If they lost what was inferred of them, a pass would seem to have become
//! indeterminate only because the apply stopped early.

use foldhash::HashMap;

use super::Revalidation;
use crate::infer::Inference;
use crate::plan::applied::Applied;
use crate::value::{Identity, Value};
use crate::verdict::Sharpened;

impl<'a> Revalidation<'a> {
    /// The applied plan, with the inferred values of all that the state did not settle.
    pub fn sharpened(&self) -> Option<Sharpened<'a>> {
        let inference = self.inference?;
        let applied = self.applied;
        let settled = settled_unknowns(applied, inference);
        let mut plan = applied.plan.clone();
        for (position, change) in inference.plan.changes().iter().enumerate() {
            if applied.changes[position].values.is_some()
                || !applied.planned.changes()[position].after.has_holes()
            {
                continue;
            }
            plan.set_after(position, substituted(&change.after, &settled));
            for (hole, origin, from) in inference.plan.traces_of(position) {
                plan.set_origin(hole, origin, from);
            }
        }
        for (position, output) in inference.plan.outputs().iter().enumerate() {
            if applied.outputs[position].is_none() {
                plan.set_output(position, substituted(&output.after, &settled));
            }
        }
        Some(Sharpened {
            plan,
            assumptions: Box::new(|hole| inference.assumptions(hole)),
            worked_out: None,
        })
    }
}

/// The applied value of each unknown that has one. A change that was not applied may have been inferred to hold the
/// same unknown, as when it names the id of a resource that now exists.
fn settled_unknowns<'a>(
    applied: &'a Applied,
    inference: &Inference,
) -> HashMap<Identity, &'a Value> {
    let inferred: HashMap<_, _> = inference.inferred().collect();
    let mut settled = HashMap::default();
    let mut copies = Vec::new();
    for (position, change) in applied.changes.iter().enumerate() {
        let Some(values) = &change.values else {
            continue;
        };
        for (hole, path) in applied.planned.holes_of(position) {
            let Some(value) = path.get(&values.filled).filter(|it| !it.has_holes()) else {
                continue;
            };
            settled.insert(Identity::of_hole(hole), value);
            let identity = inferred.get(&hole).and_then(|it| identity_of(it));
            copies.extend(identity.map(|identity| (identity, value)));
        }
    }
    // A hole's own value counts for more than that of another which was inferred to equal it.
    for (identity, value) in copies {
        settled.entry(identity).or_insert(value);
    }
    settled
}

fn identity_of(value: &Value) -> Option<Identity> {
    value.as_unknown()?.identity()
}

fn substituted(value: &Value, settled: &HashMap<Identity, &Value>) -> Value {
    if !value.has_holes() {
        return value.clone();
    }
    if let Some(known) = identity_of(value).and_then(|identity| settled.get(&identity)) {
        return (*known).clone().secret_if(value.has_secrets());
    }
    if value.as_unknown().is_some() {
        return value.clone();
    }
    let unmarked = value.unmarked();
    let parts = unmarked.map_children(|part| substituted(part, settled));
    // Such an array may be a set, whose order stays open even if all of its elements are known now.
    if matches!(unmarked, Value::Array(array) if !array.is_ordered() && array.items().len() > 1)
        && !parts.has_holes()
    {
        return value.clone();
    }
    parts.secret_if(value.is_secret())
}
