//! What an expression refers to, as far as the plan's `configuration` records it.

use std::collections::BTreeSet;

use super::{Access, Expr, Loop, Part};
use crate::value::Str;

/// The names and literal keys that start a reference: `aws_vpc.main[0].id` is `aws_vpc`, `main`, `0`, `id`.
pub type Reference = Vec<Str>;

impl Expr {
    /// `None` if a part of the expression is not modelled, and so may refer to anything.
    pub fn references(&self) -> Option<BTreeSet<Reference>> {
        let mut search = Search::default();
        search.expr(self);
        (!search.met_opaque).then_some(search.found)
    }

    /// The references that are modelled, and as references of one part the names that stand alone.
    pub fn all_that_it_reads(&self) -> BTreeSet<Reference> {
        let mut search = Search {
            records_lone_names: true,
            ..Search::default()
        };
        search.expr(self);
        search.found
    }
}

#[derive(Default)]
struct Search {
    found: BTreeSet<Reference>,
    bound: Vec<Str>,
    met_opaque: bool,
    records_lone_names: bool,
}

impl Search {
    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Opaque => self.met_opaque = true,
            Expr::Name(name) if self.records_lone_names && !self.bound.contains(name) => {
                self.record(name, &[]);
            }
            Expr::Null | Expr::Bool(_) | Expr::Number(_) | Expr::String(_) | Expr::Name(_) => {}
            Expr::Template(parts) => self.parts(parts),
            Expr::Tuple(items)
            | Expr::Call {
                arguments: items, ..
            } => items.iter().for_each(|item| self.expr(item)),
            Expr::Object(members) => members
                .iter()
                .flat_map(|(key, value)| [key, value])
                .for_each(|e| self.expr(e)),
            Expr::Traversal(head, accesses) => {
                match &**head {
                    Expr::Name(name) if !self.bound.contains(name) => self.record(name, accesses),
                    head => self.expr(head),
                }
                self.accesses(accesses);
            }
            Expr::Not(operand) => self.expr(operand),
            Expr::Binary(_, operands) => [&operands.0, &operands.1]
                .into_iter()
                .for_each(|side| self.expr(side)),
            Expr::Conditional(parts) => [&parts.0, &parts.1, &parts.2]
                .into_iter()
                .for_each(|part| self.expr(part)),
            Expr::For(each) => self.within(&each.over, |this| {
                each.key
                    .iter()
                    .chain([&each.value])
                    .chain(&each.condition)
                    .for_each(|part| this.expr(part));
            }),
        }
    }

    fn record(&mut self, root: &Str, accesses: &[Access]) {
        let mut names = vec![root.clone()];
        for access in accesses {
            match access {
                Access::Attribute(name)
                | Access::Index(Expr::String(name) | Expr::Number(name)) => {
                    names.push(name.clone());
                }
                Access::Index(Expr::Bool(flag)) => names.push(flag.to_string().into()),
                Access::Index(_) | Access::Splat(_) => break,
            }
        }
        self.found.insert(names);
    }

    fn accesses(&mut self, accesses: &[Access]) {
        for access in accesses {
            match access {
                Access::Attribute(_) => {}
                Access::Index(key) => self.expr(key),
                Access::Splat(inner) => self.accesses(inner),
            }
        }
    }

    fn parts(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Text(_) => {}
                Part::Value(value) => self.expr(value),
                Part::If(condition, yes, no) => {
                    self.expr(condition);
                    self.parts(yes);
                    self.parts(no);
                }
                Part::For(over, body) => self.within(over, |this| this.parts(body)),
            }
        }
    }

    fn within(&mut self, over: &Loop, search: impl FnOnce(&mut Self)) {
        self.expr(&over.collection);
        let outer = self.bound.len();
        self.bound
            .extend(over.key.iter().chain([&over.value]).cloned());
        search(self);
        self.bound.truncate(outer);
    }
}
