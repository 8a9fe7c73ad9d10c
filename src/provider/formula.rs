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
    /// `expr` is the field's value, or a member of that.
    pub(super) fn new(field: &Attribute, expr: &Expr) -> Self {
        Self {
            field: field.name.clone(),
            offset: field.position.offset,
            expr: expr.clone(),
            reads: OnceLock::new(),
        }
    }

    pub(super) fn of(field: &Attribute) -> Self {
        Self::new(field, &field.value)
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
