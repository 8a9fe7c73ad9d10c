//! An expression of a row, and what it reads.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::hcl::{Attribute, Expr, Reference};
use crate::value::Str;

/// A row's `becomes`, default or `when`, or what a separate resource attaches.
#[derive(Debug)]
pub struct Formula {
    /// The field of the row that holds it.
    pub field: Str,
    /// The key under which that field holds it, if the field holds several.
    pub key: Option<Str>,
    /// Where that field starts in its file.
    pub offset: usize,
    pub expr: Expr,
    /// Few of a file's formulas are ever used, so this waits until it is asked for.
    reads: OnceLock<Reads>,
}

#[derive(Debug)]
struct Reads {
    references: BTreeSet<Reference>,
    names: Vec<Str>,
}

impl Formula {
    pub(super) fn of(field: &Attribute) -> Self {
        Self::new(field, None, &field.value)
    }

    pub(super) fn of_member(field: &Attribute, key: &Str, expr: &Expr) -> Self {
        Self::new(field, Some(key.clone()), expr)
    }

    fn new(field: &Attribute, key: Option<Str>, expr: &Expr) -> Self {
        Self {
            field: field.name.clone(),
            key,
            offset: field.position.offset,
            expr: expr.clone(),
            reads: OnceLock::new(),
        }
    }

    /// The names that it reads, each once.
    pub fn names(&self) -> &[Str] {
        &self.reads().names
    }

    /// The attributes of `root` that it reads by name.
    pub fn attributes_of(&self, root: &str) -> impl Iterator<Item = &Str> {
        let references = self.reads().references.iter();
        references.filter_map(move |reference| match reference.as_slice() {
            [first, name, ..] if first == root => Some(name),
            _ => None,
        })
    }

    fn reads(&self) -> &Reads {
        self.reads.get_or_init(|| {
            let references = self.expr.all_that_it_reads();
            let firsts = references.iter().filter_map(|it| it.first());
            let mut names: Vec<_> = firsts.cloned().collect();
            names.dedup();
            Reads { references, names }
        })
    }
}
