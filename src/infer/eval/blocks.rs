//! A body's arguments and nested blocks, dynamic ones expanded.

use std::collections::{BTreeMap, BTreeSet};

use super::loops::Elements;
use super::{Evaluator, Scope};
use crate::hcl::{Block, Body};
use crate::infer::term::{Flavor, Form, Layout, MOST_ALTERNATIVES, Note, Term, Trail};
use crate::value::Str;

impl Evaluator<'_> {
    /// What `body` gives for `name`: an argument's value, a list of blocks, or null if it has neither.
    pub fn setting(&mut self, body: &Body, name: &str, scope: &mut Scope) -> Term {
        if let Some(expr) = body.value(name) {
            return self.value(expr, scope);
        }
        let mut all: Option<Term> = None;
        for block in body.blocks_of(name) {
            let more = self.generated(block, scope);
            self.spend(all.as_ref().map_or(0, Term::weight) / 8);
            all = Some(match all {
                None => more,
                Some(all)
                    if all.alternatives().len() * more.alternatives().len() > MOST_ALTERNATIVES =>
                {
                    appended(&all.widened(), &more.widened())
                }
                Some(all) => all.each(|all| more.each(|more| appended(all, more))),
            });
        }
        all.unwrap_or_else(Term::null)
    }

    fn arguments(&mut self, body: &Body, scope: &mut Scope) -> Term {
        let blocks = body.blocks.iter().map(Block::name);
        let names: BTreeSet<&Str> = body
            .attributes
            .iter()
            .map(|attribute| &attribute.name)
            .chain(blocks)
            .collect();
        let entries: BTreeMap<_, _> = names
            .into_iter()
            .map(|name| (name.clone(), self.setting(body, name, scope)))
            .collect();
        Term::map(entries, Form::Block, false)
    }

    fn generated(&mut self, block: &Block, scope: &mut Scope) -> Term {
        // Blocks with labels make a map, not a list.
        if block.labels.len() > usize::from(block.is_dynamic())
            || block.is_dynamic() && block.body.value("labels").is_some()
        {
            return unknown_blocks(&Trail::default());
        }
        if !block.is_dynamic() {
            return Term::tuple(vec![self.arguments(&block.body, scope)]);
        }
        let (Some(for_each), Some(content), Some(iterator)) = (
            block.body.value("for_each"),
            block.content(),
            block.iterator(),
        ) else {
            return unknown_blocks(&Trail::default());
        };
        self.value(for_each, scope).each(|collection| {
            let Ok(Elements {
                pairs,
                layout,
                trail,
            }) = self.elements(collection)
            else {
                return unknown_blocks(&collection.whole_trail());
            };
            let mut blocks = Vec::new();
            for (key, value) in pairs {
                if self.is_exhausted() {
                    return unknown_blocks(&trail);
                }
                scope.bindings.push((
                    iterator.clone(),
                    Term::object([("key", key), ("value", value)]),
                ));
                let block = self.arguments(content, scope);
                // Where Terraform cannot tell the elements, it plans one block in which even a constant is unknown.
                blocks.push(if trail.is_late() {
                    block.noting(Note::Late)
                } else {
                    block
                });
                scope.bindings.pop();
            }
            Term::list(blocks, Flavor::Tuple, layout).after(&trail)
        })
    }
}

fn unknown_blocks(trail: &Trail) -> Term {
    Term::list(Vec::new(), Flavor::Tuple, Layout::Open).after(trail)
}

fn appended(first: &Term, second: &Term) -> Term {
    let lists = [first, second].map(Term::as_list);
    let layout = lists
        .iter()
        .map(|list| list.map_or(Layout::Open, |list| list.layout))
        .max()
        .unwrap_or(Layout::Open);
    let items = lists
        .iter()
        .flatten()
        .flat_map(|list| list.items.iter().cloned());
    Term::list(items.collect(), Flavor::Tuple, layout)
        .after(&first.trail)
        .after(&second.trail)
}
