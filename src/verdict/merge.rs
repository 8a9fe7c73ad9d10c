//! A rule's results are a set, so one result is one finding, however many definitions or resources reach it.

use foldhash::HashMap;

use super::{Finding, Verdict};
use crate::policy::Target;
use crate::value::Causes;

/// Folds findings that are the same result into the worst of them, keeping the order.
pub fn same_results(findings: &mut Vec<Finding>) {
    let mut first_of = HashMap::with_capacity_and_hasher(findings.len(), Default::default());
    let mut repeats: HashMap<usize, Vec<usize>> = HashMap::default();
    for (index, finding) in findings.iter().enumerate() {
        // A message with a hole may come out different for each resource, and a constraint judges each on its own.
        let is_own = finding.result.has_holes() || matches!(finding.rule.target, Target::Constraint { .. });
        let result = (!finding.result.has_holes()).then_some(&finding.result);
        let address = finding.address.as_deref().filter(|_| is_own);
        let key = (&finding.rule.path, finding.rule_id(), result.ok_or(&finding.message), address);
        let first = *first_of.entry(key).or_insert(index);
        if first != index {
            repeats.entry(first).or_insert_with(|| vec![first]).push(index);
        }
    }
    drop(first_of);
    if repeats.is_empty() {
        return;
    }
    let mut slots: Vec<_> = std::mem::take(findings).into_iter().map(Some).collect();
    for (first, indexes) in repeats {
        let same = indexes.into_iter().filter_map(|index| slots[index].take()).collect();
        slots[first] = Finding::folded(once_per_resource(same));
    }
    findings.extend(slots.into_iter().flatten());
    findings.sort_by_key(|finding| finding.rule.index);
}

fn once_per_resource(mut same: Vec<Finding>) -> Vec<Finding> {
    same.sort_by(|a, b| {
        (a.address.is_none(), &a.address, b.verdict).cmp(&(b.address.is_none(), &b.address, a.verdict))
    });
    same.dedup_by(|repeat, kept| {
        let is_repeat = repeat.address == kept.address;
        if is_repeat && kept.verdict == Verdict::Indeterminate {
            kept.fails_if_unset |= repeat.fails_if_unset;
            for unknown in repeat.unknowns.drain(..) {
                if !kept.unknowns.iter().any(|own| (&own.address, &own.path) == (&unknown.address, &unknown.path)) {
                    kept.unknowns.push(unknown);
                }
            }
            kept.unknowns_truncated |= repeat.unknowns_truncated || kept.unknowns.len() > Causes::LIMIT;
            kept.unknowns.truncate(Causes::LIMIT);
        }
        is_repeat
    });
    same
}
