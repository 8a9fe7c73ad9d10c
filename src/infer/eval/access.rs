//! Attributes, indexes and splats.

use super::{Evaluator, Fails, Outcome, Scope};
use crate::hcl::Access;
use crate::infer::term::{Bounds, Flavor, Form, Kind, Layout, Lazy, List, Term};
use crate::value::Types;

/// What `collection[key]` gives where it succeeds, and whether it surely does. `Ok(None)` if nothing is known.
pub fn lookup(collection: &Term, key: &Term) -> Result<Option<(Term, bool)>, Fails> {
    let found = match &collection.kind {
        Kind::Map(map) => match key.as_key() {
            Some(name) if map.is_open => map.entries.get(&name).map(|value| (value.clone(), true)),
            Some(name) => Some((map.entries.get(&name).ok_or(Fails)?.clone(), true)),
            None if map.is_open => None,
            None => Some((Term::either(map.entries.values().cloned()), false)),
        },
        Kind::List(list) => element(list, key)?,
        _ if !collection.types().overlaps(Types::COLLECTION) => return Err(Fails),
        _ => None,
    };
    Ok(found.map(|(term, is_sure)| {
        (
            term.after(&collection.trail).after(&key.whole_trail()),
            is_sure,
        )
    }))
}

fn element(list: &List, key: &Term) -> Result<Option<(Term, bool)>, Fails> {
    // A set has no indexes.
    let is_indexed = matches!(list.flavor, Flavor::Tuple | Flavor::List);
    Ok(match (list.layout, key.as_integer()) {
        (Layout::Open, _) => None,
        (Layout::Exact, Some(index)) => {
            let item = usize::try_from(index)
                .ok()
                .and_then(|index| list.items.get(index))
                .ok_or(Fails)?;
            Some((item.clone(), is_indexed))
        }
        _ if list.items.is_empty() => return Err(Fails),
        (_, index) => Some((
            Term::either(list.items.iter().cloned()),
            is_indexed && index == Some(0),
        )),
    })
}

impl Evaluator<'_> {
    pub(super) fn follow(
        &mut self,
        mut term: Term,
        accesses: &[Access],
        scope: &mut Scope,
    ) -> Outcome {
        for access in accesses {
            term = match access {
                Access::Attribute(name) => self.index(&term, &Term::string(name.clone()))?,
                Access::Index(key) => self
                    .eval(key, scope)
                    .and_then(|key| self.index(&term, &key))?,
                Access::Splat(inner) => {
                    let outcomes = term
                        .alternatives()
                        .iter()
                        .map(|term| self.splat(term, inner, scope))
                        .collect();
                    self.whichever(outcomes)?
                }
            };
        }
        Ok(term)
    }

    fn index(&mut self, collection: &Term, key: &Term) -> Outcome {
        if matches!(collection.kind, Kind::Either(_)) || matches!(key.kind, Kind::Either(_)) {
            let collections = collection.alternatives();
            let keys = key.alternatives();
            let pairs = collections
                .iter()
                .flat_map(|collection| keys.iter().map(move |key| (collection, key)));
            let outcomes = pairs
                .map(|(collection, key)| self.index(collection, key))
                .collect();
            return self.whichever(outcomes);
        }
        let found = match (&collection.kind, key.as_key()) {
            (Kind::Lazy(lazy), Some(name)) => {
                let member = match lazy {
                    Lazy::Resource { instance, .. } => self.attribute(*instance, &name),
                    Lazy::Module(module) => self.output(*module, &name),
                };
                member.map(|member| (member.after(&collection.trail).after(&key.trail), true))
            }
            _ => lookup(collection, key)
                .map_err(|Fails| self.fails(&collection.trail.and(&key.trail)))?,
        };
        if found.as_ref().is_none_or(|(_, is_sure)| !is_sure) {
            self.spend(collection.weight());
            self.may_fail = true;
        }
        Ok(found.map_or_else(
            || Term::anything().after(&Term::trail_of([collection, key])),
            |(term, _)| term,
        ))
    }

    fn splat(&mut self, source: &Term, accesses: &[Access], scope: &mut Scope) -> Outcome {
        let (items, flavor, layout) = match &source.kind {
            Kind::Null(types) => {
                self.may_fail |= types.overlaps(Types::ARRAY);
                (&[][..], Flavor::Tuple, Layout::Exact)
            }
            Kind::List(list) => {
                let flavor = if list.flavor == Flavor::Set {
                    Flavor::List
                } else {
                    list.flavor
                };
                (&list.items[..], flavor, list.layout)
            }
            _ if source.types().overlaps(Types::NULL | Types::ARRAY) => {
                self.may_fail = true;
                let not_empty = source.is_filled();
                return Ok(Term::from(Bounds {
                    not_empty,
                    ..Bounds::of(Types::ARRAY)
                })
                .after(&source.whole_trail()));
            }
            _ => (std::slice::from_ref(source), Flavor::Tuple, Layout::Exact),
        };
        self.spend(items.len());
        // Even with no element, the accesses are checked against the elements' type.
        self.may_fail |= layout == Layout::Open || items.is_empty() && flavor != Flavor::Tuple;
        let results = items
            .iter()
            .map(|item| self.follow(item.clone(), accesses, scope));
        Ok(Term::list(results.collect::<Result<_, _>>()?, flavor, layout).after(&source.trail))
    }

    /// A resource or a module with every attribute worked out. Anything else is returned as it is.
    pub fn forced(&mut self, term: &Term) -> Term {
        term.each(|term| {
            let Kind::Lazy(lazy) = &term.kind else {
                return term.clone();
            };
            let names = match lazy {
                Lazy::Resource { instance, .. } => self.world.attribute_names(*instance),
                // A file that could not be read may declare more outputs.
                Lazy::Module(module) => self
                    .world
                    .tree(*module)
                    .filter(|tree| !tree.module.has_gaps)
                    .and_then(|_| self.world.output_names(*module)),
            };
            let Some(names) = names else {
                return term.widened();
            };
            let entries = names.into_iter().map(|name| {
                let member = self
                    .index(term, &Term::string(name.clone()))
                    .unwrap_or_else(|Fails| Term::anything());
                (name, member)
            });
            Term::map(entries.collect(), Form::Object, false).after(&term.trail)
        })
    }
}
