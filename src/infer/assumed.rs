//! What an inferred value rests on, in words.

use foldhash::HashMap;

use super::eval::Evaluator;
use super::holes::Basis;
use super::source::Module;
use super::term::{Note, Term};
use crate::files::display_name;
use crate::hcl::Position;
use crate::value::Str;

/// The sentences that many holes share.
#[derive(Default)]
pub struct Assumed {
    /// By the address in memory of a module's source, and a file and an offset in that.
    settings: HashMap<(usize, usize, usize), Option<Str>>,
}

impl Assumed {
    fn setting(&mut self, module: &Module, position: Position) -> Option<Str> {
        let key = (
            std::ptr::from_ref(module).addr(),
            position.file,
            position.offset,
        );
        let say = || {
            let at = module.location(position)?;
            Some(arcstr::format!(
                "it is set as {}:{} says",
                display_name(&at.file),
                at.line
            ))
        };
        self.settings.entry(key).or_insert_with(say).clone()
    }

    pub fn behind(
        &mut self,
        evaluator: &Evaluator,
        term: &Term,
        basis: &Basis,
        is_outlined: bool,
    ) -> Vec<Str> {
        let first = match basis {
            Basis::Setting(module, position) => {
                let tree = evaluator.world.tree(*module);
                tree.and_then(|tree| self.setting(&tree.module, *position))
            }
            Basis::Schema | Basis::Table => None,
        };
        let trail = term.whole_trail();
        let rows = trail.notes().iter().filter_map(|note| {
            if let Note::Row(row) = note {
                evaluator.facts.says(*row)
            } else {
                None
            }
        });
        let is_only_typed = |note: &Note| {
            let Note::From(hole) = note else { return false };
            let read = evaluator.ledger.holes.get(hole);
            read.is_some_and(|read| {
                matches!(read.rests_on, Basis::Schema) && read.inferred.is_some()
            })
        };
        let is_typed = is_outlined
            || matches!(basis, Basis::Schema)
            || trail.notes().iter().any(is_only_typed);
        let typed =
            is_typed.then(|| arcstr::literal!("it has the type that the provider's schema gives"));
        let files = evaluator.files.assumptions(term);
        first
            .into_iter()
            .chain(typed)
            .chain(files.into_iter().map(Str::from))
            .chain(rows.cloned())
            .collect()
    }
}
