//! Tells which holes some work has found in its way.
//!
//! Whatever a hole leaves in doubt is made from that hole's causes. Later steps may put another list in their place, or
//! drop the doubt with its solution, so the holes are noted where their causes are first asked for. A search that has
//! doubts enough stops looking and says so, since from there on any hole may have mattered.

use std::cell::RefCell;

use foldhash::HashSet;

use super::{Causes, HoleId};

thread_local! {
    static MET: RefCell<Option<HolesMet>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub struct HolesMet {
    holes: HashSet<HoleId>,
    may_be_any: bool,
}

impl HolesMet {
    /// Does `work`, and gives the holes that it met on this thread.
    pub fn by<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let outer = MET.replace(Some(Self::default()));
        let outcome = work();
        (outcome, MET.replace(outer).unwrap_or_default())
    }

    pub fn add(&mut self, other: &Self) {
        self.holes.extend(&other.holes);
        self.may_be_any |= other.may_be_any;
    }

    /// Whether `holds` is surely true of each.
    pub fn all(&self, holds: impl Fn(HoleId) -> bool) -> bool {
        !self.may_be_any && self.holes.iter().copied().all(holds)
    }
}

/// A hole has one cause. An unknown with several was made from those, which were noted then.
#[inline]
pub(super) fn note(causes: &Causes) {
    if let [only] = causes.as_slice() {
        MET.with_borrow_mut(|met| met.as_mut().map(|met| met.holes.insert(only.hole)));
    }
}

pub(super) fn note_cut() {
    MET.with_borrow_mut(|met| met.iter_mut().for_each(|met| met.may_be_any = true));
}
