//! What a parent's attribute holds, where separate resources may fill it.
//!
//! A child's work is absent from the parent after apply, and there after the next refresh. A fact must hold at both
//! times, so what a child adds is only a *possible* member. [`join`] finds each parent's children, and [`filling`] puts
//! the value together. Expressions that read the attribute are told none of this.

mod filling;
mod join;

use foldhash::HashMap;

use super::defaults::{is_nothing, rows_behind};
use super::{Basis, only_its_type};
use crate::infer::eval::{Evaluator, Scope};
use crate::infer::sharpen::Wanted;
use crate::infer::term::{Bounds, Form, Layout, Term, Trail};
use crate::provider::types::FieldKind;
use crate::provider::{Attachment, Child, Effect, Formula};
use crate::value::{HoleId, Str, Types, Value};
pub use filling::Filling;
use join::Children;

/// What one child does to its parent's attribute.
#[derive(Clone)]
enum Contribution {
    Members(Vec<Term>),
    Whole(Term),
    Undescribed,
}

/// A hole in an attribute that separate resources may fill.
struct Parent {
    instance: usize,
    hole: HoleId,
}

impl<'a> Evaluator<'a> {
    /// The holes of which the attachments say more, or less, than the ledger does. The wanted ones must be worked out.
    pub fn fillings(&mut self, is_wanted: Wanted) -> HashMap<HoleId, Filling> {
        let mut rows: Vec<&'static Attachment> = Vec::new();
        let type_names = self.world.type_names().into_iter();
        for row in type_names.flat_map(|it| Attachment::of_parent(it)) {
            if !rows.iter().any(|listed| std::ptr::eq(*listed, row)) {
                rows.push(row);
            }
        }
        let mut fillings = HashMap::default();
        for row in rows {
            let parents = self.instances_of(&row.types);
            for attribute in row.attributes.iter().filter(|name| is_wanted(name)) {
                let open: Vec<_> = parents
                    .iter()
                    .filter_map(|instance| self.open_parent(*instance, attribute))
                    .collect();
                if open.is_empty() {
                    continue;
                }
                let mut kinds = Vec::new();
                for kind in &row.children {
                    let mut acting = self.instances_of(&kind.types);
                    acting.retain(|child| self.may_act(kind, *child, attribute));
                    kinds.push(self.index_children(kind, &acting, &parents));
                }
                let mut contributions = HashMap::default();
                for parent in open {
                    let added =
                        self.added_to(parent.instance, row, attribute, &kinds, &mut contributions);
                    let filling = self.filling(&parent, row, attribute, added);
                    fillings.extend(filling.map(|it| (parent.hole, it)));
                }
            }
        }
        fillings
    }

    fn instances_of(&self, types: &[Str]) -> Vec<usize> {
        let of_types = types.iter().map(|it| self.world.positions_of_type(it));
        of_types.flatten().copied().collect()
    }

    fn open_parent(&self, instance: usize, attribute: &str) -> Option<Parent> {
        let hole = whole_hole(self.world.instances[instance].values.field(attribute)?)?;
        Some(Parent { instance, hole })
    }

    /// What each child that may join the parent does to it. `known` keeps that by child, since parents may share one.
    fn added_to(
        &mut self,
        parent: usize,
        row: &Attachment,
        attribute: &Str,
        kinds: &[Children],
        known: &mut HashMap<usize, Contribution>,
    ) -> Vec<Contribution> {
        let is_generated = self.has_generated_key(parent, row);
        let mut added = Vec::new();
        for (kind, children) in row.children.iter().zip(kinds) {
            let Some(joined) = children.of(parent, is_generated) else {
                return vec![Contribution::Undescribed];
            };
            for child in joined {
                let work_out = || self.contribution(kind, child, attribute);
                added.push(known.entry(child).or_insert_with(work_out).clone());
            }
        }
        added
    }

    fn filling(
        &mut self,
        parent: &Parent,
        row: &'static Attachment,
        attribute: &Str,
        added: Vec<Contribution>,
    ) -> Option<Filling> {
        let facts = self.ledger.holes.get(&parent.hole)?;
        let inferred = facts.inferred.clone();
        let inferred = inferred.filter(|_| !matches!(facts.rests_on, Basis::Schema));
        let is_default = inferred.is_none();
        let own = inferred.or_else(|| self.unfilled(parent, row, attribute))?;
        let (mut members, mut wholes) = (Vec::new(), Vec::new());
        for contribution in added {
            match contribution {
                Contribution::Members(more) if own.types() == Types::ARRAY => members.extend(more),
                Contribution::Whole(whole) => wholes.push(whole),
                // The ledger has no more than the type, which stands.
                _ if is_default => return None,
                _ => return Some(Filling::of(parent.hole, row, only_its_type(&own))),
            }
        }
        let member = self.place_of(parent.instance, attribute).element(0);
        let fields = match member.kind() {
            Some(FieldKind::Object(fields)) => Some(fields.keys().map(Str::from).collect()),
            _ => None,
        };
        Some(Filling {
            fields,
            is_default,
            members,
            wholes,
            ..Filling::of(parent.hole, row, own)
        })
    }

    /// The row's default, if the parent is new and surely leaves the attribute out. A row of facts on the attribute has
    /// the last word, so that a user can withdraw the default.
    fn unfilled(&mut self, parent: &Parent, row: &Attachment, attribute: &Str) -> Option<Term> {
        let rule = self.rule(&self.place_of(parent.instance, attribute));
        if !self.is_new(parent.instance) || rule.becomes.is_some() || rule.has_default {
            return None;
        }
        let mut left_out = self.left_out(parent.instance, attribute)?;
        if let Some(when) = &row.when {
            let holds = self.formula_value(when, parent.instance);
            if holds.as_bool() != Some(true) {
                return None;
            }
            left_out = left_out.and(&rows_behind(&holds));
        }
        let default = self.formula_value(row.default.as_ref()?, parent.instance);
        Some(default.after(&left_out)).filter(super::says_something)
    }

    /// The facts by which the attribute is a hole only because the configuration gives it nothing, if that is so.
    fn left_out(&mut self, instance: usize, attribute: &Str) -> Option<Trail> {
        let hole = self.open_parent(instance, attribute)?.hole;
        self.attribute(instance, attribute);
        match &self.ledger.holes.get(&hole)?.given {
            Some(given) => is_nothing(given).then(|| rows_behind(given)),
            None => {
                let place = self.place_of(instance, attribute);
                self.is_left_out_in_plan(hole, &place).then(Trail::default)
            }
        }
    }

    fn has_generated_key(&mut self, parent: usize, row: &Attachment) -> bool {
        let type_name = &self.world.instances[parent].type_name;
        let key = row
            .generated
            .as_ref()
            .filter(|_| !row.adopting.contains(type_name));
        // No configuration sets an id.
        key.is_some_and(|key| match key.as_str() {
            "id" => self.open_parent(parent, key).is_some(),
            _ => self.left_out(parent, key).is_some(),
        })
    }

    fn may_act(&mut self, kind: &Child, child: usize, attribute: &Str) -> bool {
        let when = kind.when.as_ref();
        when.is_none_or(|when| self.of_child(when, child, attribute).as_bool() != Some(false))
    }

    fn contribution(&mut self, kind: &Child, child: usize, attribute: &Str) -> Contribution {
        let Some(formula) = kind.effect.formula() else {
            return Contribution::Undescribed;
        };
        let value = self.of_child(formula, child, attribute);
        match (&kind.effect, value.as_list()) {
            (Effect::Sets(_), _) => Contribution::Whole(value),
            (_, Some(list)) if list.layout != Layout::Open => {
                let members = list.items.iter().map(|it| it.clone().after(&value.trail));
                Contribution::Members(members.collect())
            }
            _ => Contribution::Undescribed,
        }
    }

    fn of_child(&mut self, formula: &Formula, child: usize, attribute: &Str) -> Term {
        let fields = formula.attributes_of("self");
        let fields = fields.map(|name| (name.clone(), self.as_rules_see(child, name)));
        let this = Term::map(fields.collect(), Form::Object, false);
        let type_name = self.world.instances[child].type_name.clone();
        let mut scope = Scope {
            bindings: vec![
                ("self".into(), this),
                ("type".into(), Term::string(type_name)),
                ("attribute".into(), Term::string(attribute.clone())),
            ],
            is_fact: true,
            ..Scope::default()
        };
        self.value(&formula.expr, &mut scope)
    }

    /// An attribute as the plan shows it, with what is inferred in place of its holes. A row's evidence covers how the
    /// parent spells it, so no row has to say that the child keeps it.
    fn as_rules_see(&mut self, instance: usize, name: &Str) -> Term {
        let Some(planned) = self.world.instances[instance].values.field(name).cloned() else {
            return Term::anything();
        };
        if planned.has_holes() {
            self.attribute(instance, name);
        }
        Term::of_value(&planned, &|value| {
            let hole = whole_hole(value)?;
            let inferred = self.ledger.holes.get(&hole)?.inferred.clone();
            Some(inferred.unwrap_or_else(|| {
                Bounds {
                    hole: Some(hole),
                    ..Bounds::of(Types::JSON)
                }
                .into()
            }))
        })
    }
}

fn whole_hole(value: &Value) -> Option<HoleId> {
    let unknown = value.unmarked().as_unknown()?;
    Some(unknown.causes().as_slice().first()?.hole)
}
