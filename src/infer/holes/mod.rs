//! Working out each hole of a resource or an output, from its setting in the source and from the table of facts.
//!
//! What an expression gives is not always what the resource has after apply, since a provider may rewrite it. This folder
//! bridges the two. [`stale`] checks that the source is the plan's, [`align`] pairs its blocks with the planned ones,
//! [`place`] finds the attribute's type, [`rows`] asks the table, and [`stored`] keeps only as much of the value as the
//! provider is known to. [`planned`] does the same for a value that the plan knows. [`defaults`] fills in what is
//! left out, and [`bindings`] gives a row's formulas what they read, from [`surroundings`] and [`tags`].

mod align;
mod attachments;
mod bindings;
mod defaults;
mod ignored_tags;
mod place;
mod planned;
mod rows;
mod stale;
mod stored;
mod surroundings;
mod tags;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::eval::{Evaluator, Repeated, Scope, Slot, lookup};
use super::term::{Bounds, Flavor, Kind, Layout, Note, Term};
use super::world::ModuleId;
use crate::hcl::{Body, Expr, Position};
use crate::plan::Action;
use crate::provider::Keeps;
use crate::provider::types::Field;
use crate::value::{HoleId, Outline, Str, Types, Value};
use ignored_tags::IgnoredTagsByProvider;
use place::{Evidence, Place};
use planned::{only_its_type, secret_if};
use rows::Answers;
use surroundings::Directory;
use tags::DefaultTagsByProvider;

pub use attachments::Filling;
pub use stale::Staleness;

/// What is known of each hole so far, and the answers of the table and the plan that were needed for it.
#[derive(Default)]
pub struct Ledger<'a> {
    pub holes: HashMap<HoleId, HoleFacts<'a>>,
    /// The allocations of the plan's arrays that are known to keep their order.
    pub in_order: HashSet<usize>,
    pub staleness: Staleness,
    answers: Answers,
    ignored_tags: IgnoredTagsByProvider,
    default_tags: DefaultTagsByProvider,
    directory: Directory,
    evidence: HashMap<(Str, Str), Evidence>,
}

/// What inference found out about one hole of the plan.
pub struct HoleFacts<'a> {
    /// What the hole is, if more is known than that it is a hole.
    pub inferred: Option<Term>,
    pub rests_on: Basis,
    /// Its type to any depth, where the schema narrows it.
    pub outline: Option<&'a Arc<Outline>>,
    /// What the source gives for it, which is null where it is left out. `None` where the source cannot be used.
    pub given: Option<Term>,
    /// Whether the schema lets a configuration set it.
    pub is_settable: Option<bool>,
    /// Whether the plan marks the hole as sensitive.
    pub is_secret: bool,
}

/// Where an inferred value came from.
pub enum Basis {
    Setting(ModuleId, Position),
    Table,
    Schema,
}

impl<'a> Evaluator<'a> {
    /// An attribute of a resource as it will be after apply. `None` if the resource has no such attribute.
    pub fn attribute(&mut self, instance: usize, name: &Str) -> Option<Term> {
        let planned = self.world.instances[instance].values.field(name)?.clone();
        Some(
            self.memoised(0, Slot::Attribute(instance, name.clone()), |this| {
                let mut place = this.place_of(instance, name);
                let body = planned
                    .has_holes()
                    .then(|| this.usable_body(instance, name))
                    .flatten();
                place.position = body.and_then(|body| position_of(body, name));
                let given = body.map(|body| this.argument(instance, body, name));
                this.refine(&planned, given, &place)
            }),
        )
    }

    pub fn refine_output(&mut self, name: &Str, planned: &Value) {
        let position = self
            .declared_output(0, name)
            .and_then(|block| position_of(&block.body, "value"));
        let given = position.and_then(|_| self.output(0, name));
        let given =
            given.filter(|given| !given.whole_trail().notes().contains(&Note::MayStayUnknown));
        self.refine(planned, given, &Place::of_output(position));
    }

    fn argument(&mut self, instance: usize, body: &Body, name: &Str) -> Term {
        if position_of(body, name).is_none() {
            return Term::null();
        }
        self.memoised(0, Slot::Argument(instance, name.clone()), |this| {
            let at = &this.world.instances[instance];
            let repetition = at
                .key
                .clone()
                .map(|key| (Repeated::Resource(at.name.clone()), key));
            this.setting(
                body,
                name,
                &mut Scope {
                    module: at.module,
                    repetition,
                    ..Scope::default()
                },
            )
        })
    }

    /// The resource's body, unless it is stale or does not decide the attribute `name`.
    fn usable_body(&mut self, instance: usize, name: &str) -> Option<&'a Body> {
        let at = self.world.instances[instance].clone();
        let body = &self.declared_resource(at.module, &at.name)?.body;
        if position_of(body, name).is_none() {
            return Some(body);
        }
        let is_new = at
            .change
            .is_some_and(|(_, action)| action == Action::Create);
        ((is_new || !is_ignored(body, name)) && self.known_values_agree(instance, body))
            .then_some(body)
    }

    fn refine(&mut self, planned: &Value, given: Option<Term>, place: &Place<'a>) -> Term {
        if !planned.has_holes() {
            return self.known(planned, place);
        }
        let term = match planned.unmarked() {
            Value::Array(array) => {
                let (givens, is_in_order) = self.align(array.items(), given.as_ref(), place);
                self.ledger
                    .in_order
                    .extend(planned.unmarked().allocation().filter(|_| is_in_order));
                let pairs = array.items().iter().zip(givens).enumerate();
                let items = pairs
                    .map(|(at, (item, given))| self.refine(item, given, &place.element(at)))
                    .collect();
                Term::list(
                    items,
                    Flavor::Unsure,
                    if is_in_order {
                        Layout::Exact
                    } else {
                        Layout::Shuffled
                    },
                )
            }
            Value::Object(object) => {
                let mut entries = BTreeMap::new();
                for (key, value) in object.entries() {
                    let name = Str::from(key.as_str().unwrap_or_default());
                    let is_ignored = self.may_ignore_tag(place, &name);
                    let given = given.as_ref().map(|given| member(given, &name));
                    let given = given.map(|it| if is_ignored { only_its_type(&it) } else { it });
                    let place = self.member_place(place, &name);
                    entries.insert(name, self.refine(value, given, &place));
                }
                let map = self.kept_object(entries, place);
                secret_if(map, object.keys().any(Value::is_secret))
            }
            _ => match planned.causes().as_slice().first() {
                Some(cause) => self.hole(cause.hole, planned.is_secret(), given, place),
                None => Term::anything(),
            },
        };
        // The holes of a collection are worked out, but without a row nothing says that it keeps its members.
        let is_collection = matches!(planned.unmarked(), Value::Array(_) | Value::Object(_));
        let may_change = is_collection && self.keeps(place).0 == Keeps::Nothing;
        let term = if may_change {
            only_its_type(&term)
        } else {
            term
        };
        secret_if(term, planned.is_secret())
    }

    fn hole(
        &mut self,
        hole: HoleId,
        is_secret: bool,
        given: Option<Term>,
        place: &Place<'a>,
    ) -> Term {
        // If Terraform had known the setting and used it, the plan would show its value. So a hole can come from the
        // setting only where the setting itself was unknown at plan time.
        let from_setting = given
            .as_ref()
            .filter(|given| given.is_late())
            .and_then(|given| self.stored(given, place));
        let module = place
            .instance
            .map_or(0, |instance| self.world.instances[instance].module);
        let (inferred, rests_on) = match from_setting.filter(says_something).zip(place.position) {
            Some((term, position)) => (Some(term), Basis::Setting(module, position)),
            None => match self
                .computed(place)
                .or_else(|| self.default_of(hole, given.as_ref(), place))
                .filter(says_something)
            {
                Some(term) => (Some(term), Basis::Table),
                None => (
                    place.types().map(|types| {
                        Bounds {
                            hole: Some(hole),
                            ..Bounds::of(types)
                        }
                        .into()
                    }),
                    Basis::Schema,
                ),
            },
        };
        let term = inferred.as_ref().map_or_else(
            || {
                Bounds {
                    hole: Some(hole),
                    ..Bounds::of(Types::JSON)
                }
                .into()
            },
            Term::clone,
        );
        let is_settable = place
            .field
            .map(|field| field.is_settable && place.is_settable);
        self.ledger.holes.insert(
            hole,
            HoleFacts {
                inferred,
                rests_on,
                outline: place.types().and(place.field).map(Field::outline),
                given,
                is_settable,
                is_secret,
            },
        );
        // An expression that reads this attribute names this hole as its cause, and not the holes behind it.
        term.without_causes().noting(Note::From(hole))
    }
}

fn position_of(body: &Body, name: &str) -> Option<Position> {
    let attribute = body.attribute(name).map(|attribute| attribute.position);
    attribute.or_else(|| body.blocks_of(name).next().map(|block| block.position))
}

fn says_something(term: &Term) -> bool {
    !matches!(&term.kind, Kind::Unknown(unknown) if unknown.types == Types::JSON && unknown.hole.is_none())
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.is_empty().is_yes()
}

/// What a setting gives for one of its members: null where it surely leaves it out.
fn member(given: &Term, name: &Str) -> Term {
    given.each(|given| {
        match (
            given
                .as_list()
                .map(|list| (list.items.as_slice(), list.layout)),
            &given.kind,
        ) {
            // One nested block may be planned as an object.
            (Some(([block], Layout::Exact)), _) => member(block, name).after(&given.trail),
            (_, Kind::Null(_)) => given.clone(),
            (_, Kind::Map(_)) => match lookup(given, &Term::string(name.clone())) {
                Ok(Some((value, _))) => value,
                Ok(None) => Term::anything().after(&given.whole_trail()),
                Err(_) => Term::null(),
            },
            _ => Term::anything().after(&given.whole_trail()),
        }
    })
}

/// Whether `ignore_changes` covers any part of the attribute.
fn is_ignored(body: &Body, name: &str) -> bool {
    let names_another = |item: &Expr| match item {
        Expr::Traversal(head, _) => matches!(&**head, Expr::Name(ignored) if ignored != name),
        Expr::Name(ignored) => ignored != name,
        _ => false,
    };
    let mut lists = body
        .blocks_of("lifecycle")
        .filter_map(|block| block.body.value("ignore_changes"));
    lists.any(|list| !matches!(list, Expr::Tuple(items) if items.iter().all(names_another)))
}
