//! `for`, in expressions and in templates.

use std::collections::BTreeMap;

use super::{Evaluator, Fails, Outcome, Scope};
use crate::hcl::{For, Loop, Part};
use crate::infer::term::{Bounds, Flavor, Form, Kind, Layout, Term, Trail};
use crate::value::{Number, Str, Types};

/// The keys and values that iterating a collection surely yields.
pub struct Elements {
    pub pairs: Vec<(Term, Term)>,
    pub layout: Layout,
    pub trail: Trail,
}

impl Evaluator<'_> {
    /// The caller has split an `Either` into its alternatives, so `collection` is not one.
    pub(super) fn elements(&mut self, collection: &Term) -> Result<Elements, Fails> {
        let collection = self.forced(collection);
        let (pairs, layout) = match &collection.kind {
            Kind::List(list) => {
                let key = |at: usize, item: &Term| {
                    let index = match list.layout {
                        Layout::Exact => Number::from(at).into(),
                        _ => Term::from(Bounds {
                            at_least: Some(0),
                            ..Bounds::of(Types::NUMBER)
                        }),
                    };
                    match list.flavor {
                        Flavor::Tuple | Flavor::List => index,
                        Flavor::Set => item.clone(),
                        Flavor::Unsure => Term::either([index, item.clone()]),
                    }
                };
                (
                    list.items
                        .iter()
                        .enumerate()
                        .map(|(at, item)| (key(at, item), item.clone()))
                        .collect(),
                    list.layout,
                )
            }
            Kind::Map(map) => {
                let pairs = map
                    .entries
                    .iter()
                    .map(|(key, value)| (Term::string(key.clone()), value.clone()));
                (
                    pairs.collect(),
                    if map.is_open {
                        Layout::Open
                    } else {
                        Layout::Exact
                    },
                )
            }
            _ if !collection.types().overlaps(Types::COLLECTION) => return Err(Fails),
            _ if collection.is_not_empty() => {
                (vec![(Term::anything(), Term::anything())], Layout::Open)
            }
            _ => (Vec::new(), Layout::Open),
        };
        self.spend(pairs.len());
        self.may_fail |= layout == Layout::Open;
        let trail = if layout == Layout::Exact {
            collection.trail
        } else {
            collection.whole_trail()
        };
        Ok(Elements {
            pairs,
            layout,
            trail,
        })
    }

    fn with_element<T>(
        &mut self,
        over: &Loop,
        (key, value): (Term, Term),
        scope: &mut Scope,
        body: impl FnOnce(&mut Self, &mut Scope) -> T,
    ) -> T {
        let outer = scope.bindings.len();
        scope
            .bindings
            .extend(over.key.iter().map(|name| (name.clone(), key.clone())));
        scope.bindings.push((over.value.clone(), value));
        let result = body(self, scope);
        scope.bindings.truncate(outer);
        result
    }

    pub(super) fn comprehension(&mut self, each: &For, scope: &mut Scope) -> Outcome {
        let collection = self.eval(&each.over.collection, scope)?;
        let outcomes = collection
            .alternatives()
            .iter()
            .map(|one| self.comprehend(each, one, scope))
            .collect();
        self.whichever(outcomes)
    }

    fn comprehend(&mut self, each: &For, collection: &Term, scope: &mut Scope) -> Outcome {
        let Elements {
            pairs,
            mut layout,
            mut trail,
        } = self.elements(collection)?;
        // HCL checks a condition even where there is no element.
        self.may_fail |= pairs.is_empty() && each.condition.is_some();
        let mut results = Vec::new();
        for pair in pairs {
            let result = self.with_element(&each.over, pair, scope, |this, scope| {
                if let Some(condition) = &each.condition {
                    let (holds, reason) = this.condition(condition, scope)?;
                    trail = trail.and(&reason);
                    if holds.is_none() {
                        layout = Layout::Open;
                        this.may_fail = true;
                    }
                    if holds != Some(true) {
                        return Ok(None);
                    }
                }
                let key = each
                    .key
                    .as_ref()
                    .map(|key| this.eval(key, scope))
                    .transpose()?;
                Ok(Some((key, this.eval(&each.value, scope)?)))
            });
            results.extend(result?);
            if self.is_exhausted() {
                return Ok(self.not_understood(Types::JSON, &trail));
            }
        }
        let result = match each.key {
            None => Term::list(
                results.into_iter().map(|(_, value)| value).collect(),
                Flavor::Tuple,
                layout,
            ),
            Some(_) => self.keyed(results, each.groups, layout),
        };
        Ok(result.after(&trail))
    }

    /// Two results for one key are an error unless they are grouped, so no unknown key can replace a known one.
    fn keyed(
        &mut self,
        results: Vec<(Option<Term>, Term)>,
        groups: bool,
        mut layout: Layout,
    ) -> Term {
        let mut grouped: BTreeMap<Str, Vec<Term>> = BTreeMap::new();
        let mut trail = Trail::default();
        for (key, value) in results {
            trail = trail.and(&Term::trail_of(&key));
            match key.and_then(|key| key.as_key()) {
                Some(name) => grouped.entry(name).or_default().push(value),
                None => {
                    layout = Layout::Open;
                    trail = trail.and(&value.whole_trail());
                }
            }
        }
        self.may_fail |=
            layout == Layout::Open || !groups && grouped.values().any(|values| values.len() > 1);
        let gather = |values| {
            if groups {
                Term::list(values, Flavor::Tuple, layout)
            } else {
                Term::either(values)
            }
        };
        let entries = grouped
            .into_iter()
            .map(|(name, values)| (name, gather(values)))
            .collect();
        Term::map(entries, Form::Object, layout == Layout::Open).after(&trail)
    }

    pub(super) fn repeated_text(
        &mut self,
        over: &Loop,
        body: &[Part],
        scope: &mut Scope,
    ) -> Outcome {
        let collection = self.eval(&over.collection, scope)?;
        let elements = if let Kind::Either(_) = collection.kind {
            None
        } else {
            Some(self.elements(&collection)?)
        };
        let Some(elements) = elements.filter(|elements| elements.layout == Layout::Exact) else {
            return Ok(self.not_understood(Types::STRING, &collection.whole_trail()));
        };
        let mut texts = Vec::new();
        for pair in elements.pairs {
            texts.push(
                self.with_element(over, pair, scope, |this, scope| this.template(body, scope))?,
            );
            if self.is_exhausted() {
                return Ok(self.not_understood(Types::STRING, &elements.trail));
            }
        }
        Ok(Term::concatenation(texts).after(&elements.trail))
    }
}
