//! Whether the source is the one that made the plan: a folder may have been edited, and a binary plan may be another
//! plan's. What disagrees with the plan is not used.

mod files;

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::place::Place;
use super::{is_ignored, member, position_of};
use crate::hcl::{Block, Body, Expr, Reference};
use crate::infer::eval::{Evaluator, Scope};
use crate::infer::term::{Exporter, Kind, Term};
use crate::infer::world::ModuleId;
use crate::plan::{self, Expression, Setting, Step};
use crate::value::{Causes, Str, Types, Value};

/// What is wrong with a declaration.
type Mismatch = String;

/// Each item of a list is compared with every planned element, so only the first few are.
const LONGEST_COMPARED: usize = 32;

const META_ARGUMENTS: [&str; 9] = [
    "count",
    "for_each",
    "depends_on",
    "provider",
    "providers",
    "lifecycle",
    "provisioner",
    "connection",
    "source",
];

#[derive(Default)]
pub struct Staleness {
    /// By the address of what is not used.
    pub mismatches: BTreeMap<String, Mismatch>,
    /// By the address in memory of the module's source, which each call has to itself, and the declaration's name.
    declarations: HashMap<(usize, Str), bool>,
    instances: HashMap<usize, bool>,
}

impl<'a> Evaluator<'a> {
    pub fn declared_resource(&mut self, module: ModuleId, name: &Str) -> Option<&'a Block> {
        let block = self.world.resource_block(module, name);
        self.verified(module, name.clone(), block, |this, body| {
            let planned = this.world.planned_resource(module, name)?;
            Some(this.repeated_mismatch(body, &planned.body, [&planned.count, &planned.for_each]))
        })
    }

    pub fn call_block(&mut self, module: ModuleId, name: &Str) -> Option<&'a Block> {
        let block = self.world.tree(module)?.module.calls.get(name);
        let declared = ["module.", name].concat().into();
        self.verified(module, declared, block, |this, body| {
            let planned = this.world.modules[module].planned?.calls.get(name)?;
            Some(this.repeated_mismatch(
                body,
                &planned.arguments,
                [&planned.count, &planned.for_each],
            ))
        })
    }

    pub fn declared_output(&mut self, module: ModuleId, name: &Str) -> Option<&'a Block> {
        let block = self.world.tree(module)?.module.outputs.get(name);
        let declared = ["output.", name].concat().into();
        self.verified(module, declared, block, |this, body| {
            let planned = this.world.modules[module].planned?.outputs.get(name)?;
            Some(
                (!this.is_expression_of(body.value("value")?, planned))
                    .then(|| "`value` differs".into()),
            )
        })
    }

    pub fn declared_variable(&mut self, module: ModuleId, name: &Str) -> Option<&'a Block> {
        let block = self.world.tree(module)?.module.variables.get(name);
        let declared = ["var.", name].concat().into();
        self.verified(module, declared, block, |this, body| {
            let planned = this.world.modules[module].planned?.variables.get(name)?;
            // A root variable's value is in the plan, whatever its default is now.
            let Some(default) = body.value("default").filter(|_| module != 0) else {
                return Some(None);
            };
            if *default == Expr::Null && planned.default.is_none() {
                return Some(None);
            }
            let default = this.value(default, &mut Scope::default());
            let default = this.constrained(&default, body);
            let differs = match &planned.default {
                Some(planned) => default.equals(&Term::of_value(planned, &|_| None)) == Some(false),
                None => !default.may_be_null(),
            };
            Some(differs.then(|| "`default` differs".into()))
        })
    }

    /// `block`, unless `compare` finds a mismatch or does not find the declaration in the plan.
    fn verified(
        &mut self,
        module: ModuleId,
        name: Str,
        block: Option<&'a Block>,
        compare: impl FnOnce(&mut Self, &Body) -> Option<Option<Mismatch>>,
    ) -> Option<&'a Block> {
        let tree = self.world.tree(module)?;
        let has_gaps = tree.module.has_gaps;
        let key = (std::ptr::from_ref(tree).addr(), name.clone());
        if let Some(is_fresh) = self.ledger.staleness.declarations.get(&key) {
            return block.filter(|_| *is_fresh);
        }
        let mismatch = match block {
            None if has_gaps || self.world.planned_resource(module, &name).is_none() => {
                return None;
            }
            None => Some("it is not in the source".into()),
            Some(block) => compare(self, &block.body)
                .unwrap_or_else(|| Some("it is not in the plan's `configuration`".into())),
        };
        self.ledger
            .staleness
            .declarations
            .insert(key, mismatch.is_none());
        let Some(mismatch) = mismatch else {
            return block;
        };
        self.ledger
            .staleness
            .mismatches
            .insert(self.world.modules[module].path.qualify(name), mismatch);
        None
    }

    fn repeated_mismatch(
        &mut self,
        body: &Body,
        planned: &plan::Body,
        repetition: [&Option<Expression>; 2],
    ) -> Option<Mismatch> {
        for (name, planned) in ["count", "for_each"].into_iter().zip(repetition) {
            let agrees = match (body.value(name), planned) {
                (Some(expr), Some(planned)) => self.is_expression_of(expr, planned),
                // An expression with neither a constant nor a reference may be left out of the plan.
                (Some(expr), None) => expr
                    .references()
                    .is_none_or(|references| references.is_empty()),
                (None, planned) => planned.is_none(),
            };
            if !agrees {
                return Some(format!("`{name}` differs"));
            }
        }
        self.differing_setting(body, planned)
            .map(|name| format!("`{name}` differs"))
    }

    fn differing_setting(&mut self, body: &Body, planned: &plan::Body) -> Option<Str> {
        let is_argument =
            |name: &Str| !META_ARGUMENTS.contains(&name.as_str()) && name != "version";
        let added = body
            .attributes
            .iter()
            .map(|attribute| &attribute.name)
            .find(|name| is_argument(name) && !planned.contains_key(*name));
        if let Some(name) = added.filter(|_| !body.is_json) {
            return Some(name.clone());
        }
        planned
            .iter()
            .find(|(name, setting)| !self.is_setting_of(body, name, setting))
            .map(|(name, _)| name.clone())
    }

    /// Whether a body has what the plan records for one setting, which is nothing for a dynamic block.
    pub(super) fn agrees_with_plan(
        &mut self,
        body: &Body,
        name: &str,
        planned: Option<&Setting>,
    ) -> bool {
        match planned {
            Some(planned) => self.is_setting_of(body, name, planned),
            None => body.attribute(name).is_none() && body.blocks_of(name).all(Block::is_dynamic),
        }
    }

    fn is_setting_of(&mut self, body: &Body, name: &str, planned: &Setting) -> bool {
        let written: Vec<_> = body
            .blocks_of(name)
            .filter(|block| !block.is_dynamic())
            .collect();
        let blocks = match (planned, body.value(name)) {
            (Setting::Expression(planned), Some(expr))
                if !(body.is_json && matches!(expr, Expr::Tuple(_) | Expr::Object(_))) =>
            {
                return self.is_expression_of(expr, planned);
            }
            (Setting::Blocks(blocks), None) => blocks.as_slice(),
            (Setting::Block(block), None) => std::slice::from_ref(block),
            // Blocks that the schema takes as an attribute are one expression in the plan, and JSON writes blocks as one.
            _ => return position_of(body, name).is_some(),
        };
        blocks.len() == written.len()
            && written
                .iter()
                .zip(blocks)
                .all(|(block, planned)| self.differing_setting(&block.body, planned).is_none())
    }

    fn is_expression_of(&mut self, expr: &Expr, planned: &Expression) -> bool {
        let Some(written) = expr.references() else {
            return true;
        };
        let whole: Vec<_> = planned
            .whole_references()
            .filter_map(parse_reference)
            .collect();
        let is_written =
            |reference: &Reference| written.iter().any(|longer| longer.starts_with(reference));
        // The plan lists the prefixes of each reference too, which are seldom needed.
        let is_recorded = |reference: &Reference| {
            let mut all = planned
                .references
                .iter()
                .filter_map(|it| parse_reference(it));
            whole.iter().any(|shorter| reference.starts_with(shorter))
                || all.any(|shorter| reference.starts_with(&shorter))
        };
        if !whole.iter().all(is_written) || !written.iter().all(is_recorded) {
            return false;
        }
        match &planned.constant {
            Some(constant) if written.is_empty() => {
                let value = Exporter::default()
                    .value(&self.value(expr, &mut Scope::default()), &Causes::default());
                !value.equals(constant).is_no()
            }
            Some(_) => true,
            None => !matches!(expr, Expr::Bool(_) | Expr::Number(_) | Expr::String(_)),
        }
    }

    /// Whether the source gives the values that the plan knows. This also notices some edits to locals.
    pub(super) fn known_values_agree(&mut self, instance: usize, body: &Body) -> bool {
        if let Some(agrees) = self.ledger.staleness.instances.get(&instance) {
            return *agrees;
        }
        let at = self.world.instances[instance].clone();
        let differing = self
            .world
            .attribute_names(instance)
            .unwrap_or_default()
            .into_iter()
            .find(|name| {
                let Some(planned) = at
                    .values
                    .field(name)
                    .filter(|_| position_of(body, name).is_some())
                else {
                    return false;
                };
                if may_be_old(&at.updated, name, planned)
                    || is_ignored(body, name)
                    || META_ARGUMENTS.contains(&name.as_str()) && name != "source"
                {
                    return false;
                }
                let given = self.argument(instance, body, name);
                let place = self.place_of(instance, name);
                self.contradicts(planned, &given, &place)
            });
        self.ledger
            .staleness
            .instances
            .insert(instance, differing.is_none());
        let Some(name) = differing else { return true };
        self.ledger.staleness.mismatches.insert(
            at.address.to_string(),
            format!("`{name}` has another value"),
        );
        false
    }

    /// Whether no provider would have planned `planned` from `given`.
    fn contradicts(&mut self, planned: &Value, given: &Term, place: &Place<'a>) -> bool {
        match (planned.unmarked(), &given.kind) {
            // A provider may take a string, a number or a boolean to mean its default, and then compute the attribute.
            (Value::Unknown(_), _) if !given.types().overlaps(Types::COLLECTION) => false,
            (Value::Object(object), Kind::Map(_)) => object.entries().iter().any(|(key, value)| {
                let name = Str::from(key.as_str().unwrap_or_default());
                let inner = self.member_place(place, &name);
                self.contradicts(value, &member(given, &name), &inner)
            }),
            (Value::Array(array), Kind::List(list)) => {
                self.spend(array.items().len() * list.items.len().min(LONGEST_COMPARED));
                let element = place.element(usize::MAX);
                let is_compared = !array.items().is_empty() && !self.is_exhausted();
                is_compared
                    && list.items.iter().take(LONGEST_COMPARED).any(|item| {
                        let item = item.clone().after(&given.trail);
                        array.items().iter().all(|value| match value.unmarked() {
                            // No provider computes one element of a list.
                            Value::Unknown(_) => !self.may_agree(value, &item, &element),
                            _ => self.contradicts(value, &item, &element),
                        })
                    })
            }
            _ => !self.may_agree(planned, given, place),
        }
    }
}

/// An update keeps an old value that the provider takes to mean the same, and may recompute a configured one.
fn may_be_old(updated: &Value, name: &str, planned: &Value) -> bool {
    !updated.is_null() && (planned.has_holes() || updated.field(name) == Some(planned))
}

fn parse_reference(text: &str) -> Option<Reference> {
    let steps = text.parse::<plan::Path>().ok()?.0.into_iter();
    let names = steps.map(|step| match step {
        Step::Key(name) => name,
        Step::Index(index) => index.to_string().into(),
    });
    Some(names.collect())
}
