//! Finds the assumptions behind what inference decided.
//!
//! Where a result is in doubt on the values alone and is settled on the sharpened plan, they are the assumptions about
//! the holes that caused the doubt.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::evaluation::Ran;
use super::hits::Hit;
use super::{Resources, address_of, may_become};
use crate::value::{HOLE, HoleId};

/// In place of the list, where the values alone leave too much in doubt to go through.
const UNTRACED: &str =
    "what is inferred of the unknowns that the rule reads, which are too many to list";

/// Those of one rule.
#[derive(Default)]
pub struct Inferred {
    /// By the index of the hit.
    pub of_failures: HashMap<usize, Vec<String>>,
    pub of_passes: BTreeSet<String>,
}

impl Inferred {
    /// `before` is what the rule gave on the values alone.
    pub fn between(
        before: &Ran,
        after: &[Hit],
        assumptions: &dyn Fn(HoleId) -> Vec<String>,
    ) -> Self {
        let behind = |hit: &Hit| -> Vec<String> {
            // The causes of counted pairs are those of the first few, which may not be the pair that is settled now.
            if hit.pairs > 0 {
                return vec![UNTRACED.to_owned()];
            }
            let causes = hit.doubt.iter().flat_map(|causes| causes.as_slice());
            causes.flat_map(|cause| assumptions(cause.hole)).collect()
        };
        let lists_every_result = !before.gave_up && before.hits.iter().all(|it| it.pairs == 0);
        let earlier = ByAddress::of(&before.hits);
        let mut inferred = Self::default();
        for (index, hit) in after.iter().enumerate().filter(|(_, it)| it.is_sure()) {
            let same: Vec<_> = earlier.that_may_become(hit).collect();
            if same.iter().any(|old| old.is_sure()) {
                continue;
            }
            let mut list: BTreeSet<_> = same.iter().flat_map(|old| behind(old)).collect();
            if same.is_empty() && !lists_every_result {
                list.insert(UNTRACED.to_owned());
            }
            let list = list.into_iter().collect();
            inferred.of_failures.insert(index, list);
        }
        let later = ByAddress::of(after);
        for old in &before.hits {
            if !later.has_outcome_of(old) {
                inferred.of_passes.extend(behind(old));
            }
        }
        (inferred.of_passes).extend(before.gave_up.then(|| UNTRACED.to_owned()));
        inferred
    }
}

/// The resources that the sure ones of `hits` had bound, which are all that must be tried to meet those again. `None` if
/// one is about something that it had not bound.
pub fn failing_resources<'a>(
    hits: impl Iterator<Item = &'a Hit>,
    resources: &dyn Resources,
) -> Option<HashSet<String>> {
    let mut failing = HashSet::default();
    for hit in hits.filter(|hit| hit.is_sure()) {
        let bound = hit.basis.as_ref()?.bound.iter();
        let own: Vec<_> = bound.filter_map(|it| address_of(it, resources)).collect();
        if !own.contains(&hit.address.as_deref()?) {
            return None;
        }
        failing.extend(own.into_iter().map(str::to_owned));
    }
    Some(failing)
}

/// One rule's hits. Many may share an address, or have none, so those with a known message are found by that.
#[derive(Default)]
struct ByAddress<'a> {
    by_message: HashMap<(Option<&'a str>, &'a str), Vec<&'a Hit>>,
    with_holes: HashMap<Option<&'a str>, Vec<&'a Hit>>,
    all: HashMap<Option<&'a str>, Vec<&'a Hit>>,
}

impl<'a> ByAddress<'a> {
    fn of(hits: &'a [Hit]) -> Self {
        let mut index = Self::default();
        for hit in hits {
            let address = hit.address.as_deref();
            index.all.entry(address).or_default().push(hit);
            if hit.message.contains(HOLE) {
                index.with_holes.entry(address).or_default().push(hit);
            } else {
                let key = (address, hit.message.as_str());
                index.by_message.entry(key).or_default().push(hit);
            }
        }
        index
    }

    fn that_may_become(&self, later: &'a Hit) -> impl Iterator<Item = &'a Hit> {
        let address = later.address.as_deref();
        let same = self.by_message.get(&(address, later.message.as_str()));
        let open = self.with_holes.get(&address).into_iter().flatten();
        let open = open.filter(|old| may_become(&old.message, &later.message));
        same.into_iter().flatten().chain(open).copied()
    }

    fn has_outcome_of(&self, earlier: &'a Hit) -> bool {
        let address = earlier.address.as_deref();
        if !earlier.message.contains(HOLE) {
            return (self.by_message).contains_key(&(address, earlier.message.as_str()));
        }
        let mut all = self.all.get(&address).into_iter().flatten();
        all.any(|hit| may_become(&earlier.message, &hit.message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::{Causes, Condition};

    fn hit(message: &str, doubt: Option<Causes>, pairs: usize) -> Hit {
        Hit {
            result: message.into(),
            message: message.to_owned(),
            address: None,
            doubt,
            condition: Condition::YES,
            unsettled: Default::default(),
            basis: None,
            pairs,
        }
    }

    #[test]
    fn a_fail_that_was_among_counted_pairs_is_not_given_the_first_pairs_assumptions() {
        for (pairs, expected) in [(0, "of the first hole"), (40, UNTRACED)] {
            let in_doubt = hit(&format!("a has {HOLE}"), Some(Causes::of(HoleId(1))), pairs);
            let before = Ran {
                hits: vec![in_doubt],
                ..Ran::default()
            };
            let assumptions = |_| vec!["of the first hole".to_owned()];
            let inferred = Inferred::between(&before, &[hit("a has b", None, 0)], &assumptions);
            assert_eq!(inferred.of_failures[&0], [expected]);
        }
    }
}
