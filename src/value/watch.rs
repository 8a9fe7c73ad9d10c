//! Tells which holes some work has found in its way.
//!
//! Whatever a hole leaves in doubt is made from that hole's causes. Later steps may cut such a list short, put another in
//! its place, or drop the doubt with its solution. So the holes are noted where their causes are first asked for.

use std::cell::RefCell;

use foldhash::HashSet;

use super::{Causes, HoleId};

thread_local! {
    static MET: RefCell<Option<HashSet<HoleId>>> = const { RefCell::new(None) };
}

/// Does `work`, and gives the holes whose causes it asked for on this thread.
pub fn watching_holes<T>(work: impl FnOnce() -> T) -> (T, HashSet<HoleId>) {
    let outer = MET.replace(Some(HashSet::default()));
    let outcome = work();
    (outcome, MET.replace(outer).unwrap_or_default())
}

/// A hole has one cause. An unknown with several was made from those, which were noted then.
#[inline]
pub(super) fn note(causes: &Causes) {
    if let [only] = causes.as_slice() {
        MET.with_borrow_mut(|met| met.as_mut().map(|met| met.insert(only.hole)));
    }
}
