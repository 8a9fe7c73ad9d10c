//! Which finding after apply is which finding on the plan.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::value::{HOLE, SENSITIVE};
use crate::verdict::pattern::fits;
use crate::verdict::{Finding, Unknown, Verdict};

/// Past this many comparisons among one rule's findings, only equal messages are paired by their text.
const MAX_COMPARISONS: usize = 1_000_000;

/// The findings of one rule about one resource, before and after.
#[derive(Default)]
struct Sides<'a> {
    before: Vec<&'a Finding>,
    after: Vec<&'a Finding>,
}

/// One finding for each resource, each with its verdict before. What is no longer found is a pass.
pub fn paired(before: &[Finding], after: &[Finding]) -> Vec<Finding> {
    let mut by_rule: BTreeMap<usize, BTreeMap<Option<&str>, Sides>> = BTreeMap::new();
    for (findings, is_after) in [(before, false), (after, true)] {
        for finding in findings.iter().flat_map(Finding::each_resource) {
            let sides = by_rule.entry(finding.rule.index).or_default().entry(finding.address.as_deref()).or_default();
            if is_after { &mut sides.after } else { &mut sides.before }.push(finding);
        }
    }
    let mut settled = Vec::new();
    for mut by_address in by_rule.into_values() {
        adopt_unaddressed(&mut by_address);
        by_address.into_values().for_each(|sides| sides.settle(&mut settled));
    }
    settled
}

/// A result whose resource was itself unknown has no address on the plan, and may have one after apply.
fn adopt_unaddressed<'a>(by_address: &mut BTreeMap<Option<&'a str>, Sides<'a>>) {
    let Some(mut unaddressed) = by_address.remove(&None) else { return };
    let mut adopted = vec![false; unaddressed.before.len()];
    if unaddressed.before.len() * by_address.len() <= MAX_COMPARISONS {
        for sides in by_address.values_mut().filter(|sides| sides.before.is_empty()) {
            for (old, adopted) in unaddressed.before.iter().zip(&mut adopted) {
                if sides.after.iter().any(|new| foretells(old, new)) {
                    sides.before.push(old);
                    *adopted = true;
                }
            }
        }
    }
    let mut adopted = adopted.into_iter();
    unaddressed
        .before
        .retain(|old| !adopted.next().unwrap_or(false) || unaddressed.after.iter().any(|new| foretells(old, new)));
    by_address.insert(None, unaddressed);
}

/// Whether the new message is the old one with its holes filled.
fn foretells(old: &Finding, new: &Finding) -> bool {
    fits(old.message.split(HOLE).flat_map(|piece| piece.split(SENSITIVE)), &new.message)
}

impl Sides<'_> {
    fn settle(self, settled: &mut Vec<Finding>) {
        let Self { before, after } = self;
        let by_message: HashMap<&str, usize> =
            before.iter().enumerate().map(|(at, old)| (old.message.as_str(), at)).collect();
        let is_small = before.len() * after.len() <= MAX_COMPARISONS;
        let mut is_taken = vec![false; before.len()];
        let by_text = |new: &&Finding| {
            let foretold = || (0..before.len()).take_while(|_| is_small).find(|&at| foretells(before[at], new));
            by_message.get(new.message.as_str()).copied().or_else(foretold).inspect(|&at| is_taken[at] = true)
        };
        let partners: Vec<Option<usize>> = after.iter().map(by_text).collect();
        // A message that changed in some other way is still this rule's finding on this resource.
        let fallback = (0..before.len()).max_by_key(|&at| (!is_taken[at], before[at].verdict));
        for (new, partner) in after.iter().zip(partners) {
            let old = partner.or(fallback).inspect(|&at| is_taken[at] = true).map(|at| before[at]);
            settled.push(continued(old, new));
        }
        let still_fails = after.iter().any(|new| new.verdict == Verdict::Fail);
        let gone = before
            .iter()
            .zip(is_taken)
            .filter(|(old, is_taken)| !(*is_taken || (still_fails && old.verdict == Verdict::Fail)));
        settled.extend(gone.map(|(old, _)| Finding {
            verdict: Verdict::Pass,
            before: Some(old.verdict),
            fails_if_unset: false,
            ..alone(old)
        }));
    }
}

fn alone(finding: &Finding) -> Finding {
    Finding { others: Vec::new(), ..finding.clone() }
}

/// `new`, with the unknowns that it hung on before.
fn continued(old: Option<&Finding>, new: &Finding) -> Finding {
    let mut finding = Finding { before: Some(old.map_or(Verdict::Pass, |old| old.verdict)), ..alone(new) };
    if let Some(old) = old {
        let is_listed = |unknown: &&Unknown| {
            new.unknowns.iter().any(|own| (&own.address, &own.path) == (&unknown.address, &unknown.path))
        };
        finding.unknowns.extend(old.unknowns.iter().filter(|unknown| !is_listed(unknown)).cloned());
        finding.unknowns_truncated |= old.unknowns_truncated;
        finding.inferred.clone_from(&old.inferred);
        finding.location = old.location.clone().or(finding.location);
    }
    finding
}

/// One finding again for a result that several resources share, and that fared alike for them.
pub fn refolded(findings: Vec<Finding>) -> Vec<Finding> {
    let (mut positions, mut same) = (HashMap::default(), Vec::<Vec<Finding>>::new());
    for finding in findings {
        let key =
            (finding.rule.index, finding.verdict, finding.before, finding.message.clone(), finding.result.clone());
        let position = *positions.entry(key).or_insert(same.len());
        match same.get_mut(position) {
            Some(same) => same.push(finding),
            None => same.push(vec![finding]),
        }
    }
    same.into_iter().filter_map(Finding::folded).collect()
}
