//! Converting terms to the values that rules read, and a plan's values to terms.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Flavor, Form, Kind, Layout, List, Map, Note, Term};
use crate::hcl::normalised;
use crate::value::{
    Causes, Collector, HoleId, Identity, Outline, Presence, Range, TextBuilder, Truth, Types,
    Unknown, Value,
};

/// Past this many items, those with holes are not compared to show that they are distinct.
const MOST_COMPARED: usize = 100;

#[derive(Default)]
pub struct Exporter {
    /// By allocation. Holding each term keeps its address from being used again.
    identities: HashMap<usize, (Identity, Kind)>,
    outlines: HashMap<HoleId, Arc<Outline>>,
}

impl Exporter {
    /// An exporter that gives each of these holes its type, wherever it turns up.
    pub fn with_outlines(outlines: HashMap<HoleId, Arc<Outline>>) -> Self {
        Self {
            outlines,
            ..Self::default()
        }
    }

    fn outline_of(&self, hole: HoleId) -> Option<&Arc<Outline>> {
        self.outlines.get(&hole)
    }

    /// `term` as a value, whose unknown parts hang on `causes`.
    pub fn value(&mut self, term: &Term, causes: &Causes) -> Value {
        let value = match &term.kind {
            Kind::Null(_) | Kind::Bool(_) | Kind::Number(_) | Kind::String(_) => {
                term.scalar().unwrap_or_default()
            }
            Kind::Text(group) => {
                let mut text = TextBuilder::default();
                group
                    .terms
                    .iter()
                    .for_each(|piece| text.push(&self.value(piece, causes)));
                text.finish()
            }
            Kind::Json(document) => {
                let text = Value::json_text(self.value(document, causes), causes.clone());
                self.identified(text, document, term)
            }
            Kind::Unknown(unknown) => {
                let mut value = Unknown::new(unknown.types, causes.clone()).holding(Types::JSON);
                if let Some(outline) = unknown.hole.and_then(|hole| self.outline_of(hole))
                    && unknown.types.within(outline.types())
                {
                    value = value.outlined(outline);
                }
                if unknown.not_empty {
                    value = value.not_empty();
                }
                value = value.generated(unknown.token);
                let value = match unknown.at_least.filter(|_| unknown.types == Types::NUMBER) {
                    Some(least) => Value::number_in(
                        Range {
                            min: Some(least.into()),
                            max: None,
                        },
                        causes.clone(),
                    ),
                    None => value.identified(unknown.hole.map(Identity::of_hole)).into(),
                };
                self.identified(value, unknown, term)
            }
            Kind::Either(group) => {
                let alternatives: Vec<_> = group
                    .terms
                    .iter()
                    .map(|term| self.value(term, causes))
                    .collect();
                self.identified(
                    Value::one_of(alternatives, causes).unwrap_or_default(),
                    group,
                    term,
                )
            }
            Kind::List(list) => {
                let array = self.array(list, causes);
                self.identified(array, list, term)
            }
            Kind::Map(map) => {
                let object = self.object(map, causes);
                self.identified(object, map, term)
            }
            Kind::Lazy(_) => Unknown::new(Types::OBJECT, causes.clone())
                .holding(Types::JSON)
                .into(),
        };
        value.secret_if(term.trail.is_secret())
    }

    fn identified<T>(&mut self, value: Value, allocation: &Rc<T>, term: &Term) -> Value {
        value.or_identified(|| {
            let next = self.identities.len();
            let entry = self.identities.entry(Rc::as_ptr(allocation).addr());
            Some(
                entry
                    .or_insert_with(|| (Identity::named(("inferred", next)), term.kind.clone()))
                    .0,
            )
        })
    }

    fn array(&mut self, list: &List, causes: &Causes) -> Value {
        let items: Vec<_> = list
            .items
            .iter()
            .map(|item| self.value(item, causes))
            .collect();
        if list.layout == Layout::Exact {
            Value::array(items)
        } else {
            in_any_order(items, list.layout == Layout::Open, causes)
        }
    }

    fn object(&mut self, map: &Map, causes: &Causes) -> Value {
        let mut entries = Collector::default();
        if map.is_open {
            entries.insert(
                any(Types::STRING, causes),
                any(Types::JSON, causes),
                Presence::Many(causes.clone()),
            );
        }
        for (name, term) in &map.entries {
            entries.insert(
                name.clone().into(),
                self.value(term, causes),
                Presence::Sure,
            );
        }
        entries
            .into_object()
            .unwrap_or_else(|_| any(Types::OBJECT, causes))
    }
}

/// An array of these items, of which equal ones may be one element. If it `is_open`, it may have any others.
pub fn in_any_order(mut items: Vec<Value>, is_open: bool, causes: &Causes) -> Value {
    // Of two items that may be one element, the better known is the one kept as sure.
    items.sort_by_key(Value::has_holes);
    let mut elements = Collector::default();
    for (at, item) in items.iter().enumerate() {
        let is_distinct = at <= MOST_COMPARED
            && items
                .iter()
                .take(at)
                .all(|earlier| earlier.equals(item).is_no());
        elements.push(
            item.clone(),
            Presence::unless((!is_distinct).then(|| causes.clone())),
        );
    }
    if is_open {
        elements.push(any(Types::JSON, causes), Presence::Many(causes.clone()));
    }
    elements.shuffle(causes);
    elements.into_array()
}

fn any(types: Types, causes: &Causes) -> Value {
    Unknown::new(types, causes.clone())
        .holding(Types::JSON)
        .into()
}

impl Term {
    /// A value of the plan. `inner` stands in for any part of it that is not to be taken as it is.
    pub fn of_value(value: &Value, inner: &impl Fn(&Value) -> Option<Term>) -> Term {
        let term = inner(value).unwrap_or_else(|| match value.unmarked() {
            Value::Null => Kind::Null(Types::JSON).into(),
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => number.clone().into(),
            Value::String(text) => Term::string(text.clone()),
            Value::Array(array) => {
                let layout = if array.is_ordered() {
                    Layout::Exact
                } else {
                    Layout::Shuffled
                };
                Term::list(
                    array
                        .items()
                        .iter()
                        .map(|item| Term::of_value(item, inner))
                        .collect(),
                    Flavor::Unsure,
                    layout,
                )
            }
            Value::Object(object) => {
                let entries = object.entries().iter();
                let entries = entries.filter_map(|(key, value)| {
                    Some((
                        normalised(key.as_str()?.into()),
                        Term::of_value(value, inner),
                    ))
                });
                let map = Term::map(entries.collect(), Form::Unsure, false);
                if object.keys().any(Value::is_secret) {
                    map.noting(Note::Secret)
                } else {
                    map
                }
            }
            Value::Set(_) | Value::Secret(_) | Value::Unknown(_) => Term::anything(),
        });
        if value.is_secret() {
            term.noting(Note::Secret)
        } else {
            term
        }
    }

    /// Terraform's `==`, where it is certain.
    pub fn equals(&self, other: &Term) -> Option<bool> {
        if let (Some(a), Some(b)) = (self.scalar(), other.scalar()) {
            return Some(a == b);
        }
        if self.is_null() && !other.may_be_null() || other.is_null() && !self.may_be_null() {
            return Some(false);
        }
        let mut exporter = Exporter::default();
        let causes = Causes::default();
        match exporter
            .value(self, &causes)
            .equals(&exporter.value(other, &causes))
        {
            Truth::No => Some(false),
            // Collections with the same members still differ if their types do, as `[]` and an empty list.
            Truth::Yes if !self.types().overlaps(Types::COLLECTION) => Some(true),
            _ => self.extends(other).then_some(false),
        }
    }

    /// Whether one text is the other with more after it, and so differs from it, as `ARN` and `ARN/*` are.
    fn extends(&self, other: &Term) -> bool {
        let a = self.pieces();
        let b = other.pieces();
        let shared = a.iter().zip(b).take_while(|(a, b)| a.is_same(b)).count();
        let rests = (
            a.get(shared..).unwrap_or_default(),
            b.get(shared..).unwrap_or_default(),
        );
        shared > 0
            && match rests {
                ([], rest) | (rest, []) => rest.iter().any(Term::is_not_empty),
                ([a], [b]) => a.as_str().zip(b.as_str()).is_some(),
                _ => false,
            }
    }
}
