//! A rule's results are a set, so one result is one finding, however many definitions or resources reach it.

use std::cmp::Ordering;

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
        let is_own =
            finding.result.has_holes() || matches!(finding.rule.target, Target::Constraint { .. });
        let result = (!finding.result.has_holes()).then_some(&finding.result);
        let address = finding.address.as_deref().filter(|_| is_own);
        let key = (
            &finding.rule.path,
            finding.rule_id(),
            // Where these differ, the gate may let one finding through and not the other.
            finding.metadata().severity,
            &finding.unsettled,
            finding.result.has_holes() && finding.possible_pairs > 0,
            result.ok_or(&finding.message),
            address,
        );
        let first = *first_of.entry(key).or_insert(index);
        if first != index {
            repeats
                .entry(first)
                .or_insert_with(|| vec![first])
                .push(index);
        }
    }
    drop(first_of);
    if repeats.is_empty() {
        return;
    }
    let mut slots: Vec<_> = std::mem::take(findings).into_iter().map(Some).collect();
    for (first, indexes) in repeats {
        let same = indexes
            .into_iter()
            .filter_map(|index| slots[index].take())
            .collect();
        slots[first] = Finding::folded(once_per_resource(same));
    }
    findings.extend(slots.into_iter().flatten());
    findings.sort_by_key(|finding| finding.rule.index);
}

fn once_per_resource(mut same: Vec<Finding>) -> Vec<Finding> {
    same.sort_by(|a, b| by_resource(a, b).then(b.verdict.cmp(&a.verdict)));
    same.dedup_by(|repeat, kept| {
        let is_repeat = repeat.address == kept.address;
        if is_repeat && kept.verdict == Verdict::Indeterminate {
            kept.fails_if_unset |= repeat.fails_if_unset;
            if kept.possible_pairs > 0 {
                kept.possible_pairs = kept.possible_pairs.saturating_add(repeat.possible_pairs);
            }
            for unknown in repeat.unknowns.drain(..) {
                if !kept
                    .unknowns
                    .iter()
                    .any(|own| own.is_same_attribute(&unknown))
                {
                    kept.unknowns.push(unknown);
                }
            }
            kept.unknowns_truncated |=
                repeat.unknowns_truncated || kept.unknowns.len() > Causes::LIMIT;
            kept.unknowns.truncate(Causes::LIMIT);
        }
        is_repeat
    });
    same
}

/// By address and then by message. What is about no resource comes last.
pub fn by_resource(a: &Finding, b: &Finding) -> Ordering {
    let addresses = match (&a.address, &b.address) {
        (Some(a), Some(b)) => naturally(a, b),
        (a, b) => b.is_some().cmp(&a.is_some()),
    };
    addresses.then_with(|| naturally(&a.message, &b.message))
}

/// Like text, but with `[2]` before `[10]`: of two runs of digits, the shorter comes first.
fn naturally(a: &str, b: &str) -> Ordering {
    let words = a
        .as_bytes()
        .as_chunks::<8>()
        .0
        .iter()
        .zip(b.as_bytes().as_chunks::<8>().0);
    let skipped = 8 * words.take_while(|(a, b)| a == b).count();
    let bytes = a.as_bytes()[skipped..].iter().zip(&b.as_bytes()[skipped..]);
    let shared = skipped + bytes.take_while(|(a, b)| a == b).count();
    let rest_of_a = &a.as_bytes()[shared..];
    let rest_of_b = &b.as_bytes()[shared..];
    let digits = |rest: &[u8]| rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let in_a = digits(rest_of_a);
    let in_b = digits(rest_of_b);
    let are_numbers = (in_a > 0 && in_b > 0)
        || a.as_bytes()[..shared]
            .last()
            .is_some_and(u8::is_ascii_digit);
    let lengths = if are_numbers {
        in_a.cmp(&in_b)
    } else {
        Ordering::Equal
    };
    lengths.then_with(|| rest_of_a.cmp(rest_of_b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_addresses_are_in_order() {
        let sorted = [
            "a", "a.b", "a1", "a1.b", "a1b", "a2", "a01", "a10", "a[1]", "a[2]", "a[10]", "a[19]",
            "a[100]", "b",
        ];
        for (i, a) in sorted.iter().enumerate() {
            for (j, b) in sorted.iter().enumerate() {
                assert_eq!(naturally(a, b), i.cmp(&j), "{a} and {b}");
                assert_eq!(
                    naturally(&format!("module.m.type.{a}"), &format!("module.m.type.{b}")),
                    i.cmp(&j)
                );
            }
        }
    }
}
