//! The findings that a team already had, so that only new ones block.
//!
//! An entry has to outlive everyday changes: the first apply, a `moved` block, an upgrade that rewords a bundled rule.
//! It must still excuse only the one finding that it stands for, and nothing worse.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use miette::miette;
use serde::{Deserialize, Serialize};

use super::{Finding, Judgement, PlanContext, Standing, Verdict};
use crate::files::{self, FileReader};
use crate::notice::{Notice, NoticeKind};
use crate::text::fits;
use crate::value::{HOLE, SENSITIVE};

const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Baseline {
    format_version: u64,
    /// Not `findings`, so that a JSON report is never taken for a baseline.
    entries: Vec<Accepted>,
}

/// It names no file or line of the policy, so it outlives edits that move a rule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Accepted {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    root: Option<String>,
    /// Only for one of several plans that have no root. One plan's name often changes between runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plan: Option<String>,
    rule: String,
    address: Option<String>,
    message: String,
    verdict: Verdict,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    fails_if_unset: bool,
}

impl Baseline {
    /// Every finding but the waived ones, which must block again when their waiver expires.
    pub fn of(judgements: &[Judgement]) -> Self {
        let mut entries = Vec::new();
        for judgement in judgements {
            let PlanContext { root, path, .. } = &judgement.context;
            let findings = judgement.findings.iter().flat_map(Finding::each_resource);
            let unwaived = findings.filter(|it| !matches!(it.standing, Standing::Waived(_)));
            entries.extend(unwaived.map(|finding| Accepted {
                root: root.clone(),
                plan: (root.is_none() && judgements.len() > 1).then(|| path.clone()),
                rule: finding.rule_id().to_owned(),
                address: finding.address.clone(),
                message: finding.message.clone(),
                verdict: finding.verdict,
                fails_if_unset: finding.fails_if_unset,
            }));
        }
        entries.sort();
        Self {
            format_version: FORMAT_VERSION,
            entries,
        }
    }

    /// Takes over what `older` holds for roots and rules that this run did not judge, which would otherwise be lost.
    pub fn keep_other_roots(&mut self, older: &Baseline, judgements: &[Judgement]) {
        let judged = Judged::of(judgements);
        let kept = older.entries.iter().filter(|entry| !judged.covers(entry));
        // Two definitions with no id have one name, and only one of them may have run.
        let kept = kept.filter(|entry| self.entries.binary_search(entry).is_err());
        self.entries.extend(Vec::from_iter(kept.cloned()));
        self.entries.sort();
    }

    pub fn read(path: &Path, reader: &FileReader) -> miette::Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format_version: u64,
        }
        let name = files::display_name(path);
        let text = reader.text(path, reader.limits.plan_size())?;
        // serde's own message may quote the file, which could be a plan given by mistake.
        let unreadable = |error: serde_json::Error| {
            let cause = if error.is_data() {
                "a field is missing or wrong"
            } else {
                "it is not valid JSON"
            };
            miette!(
                help = "make one with `planverdict check --write-baseline FILE`",
                "{name} is not a baseline: {cause} at line {}",
                error.line()
            )
        };
        let Header { format_version } = serde_json::from_str(&text).map_err(unreadable)?;
        if format_version != FORMAT_VERSION {
            return Err(miette!(
                help = "upgrade planverdict, or write the baseline again",
                "{name} has format version {format_version}, and this planverdict reads version {FORMAT_VERSION}"
            ));
        }
        let mut baseline: Self = serde_json::from_str(&text).map_err(unreadable)?;
        // Release 0.1 stored a plan's path as it was typed.
        for plan in baseline
            .entries
            .iter_mut()
            .filter_map(|it| it.plan.as_mut())
        {
            *plan = files::name_from(Path::new("."), Path::new(plan));
        }
        Ok(baseline)
    }

    /// The rules that its entries name.
    pub(super) fn rules(&self) -> BTreeSet<&str> {
        self.entries.iter().map(|it| it.rule.as_str()).collect()
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// `is_shared` says that several roots draw on it.
    pub(super) fn allowance(&self, is_shared: bool) -> Allowance<'_> {
        let mut allowance = Allowance::default();
        for entry in &self.entries {
            let address = entry.address.as_deref().unwrap_or_default();
            if is_shared && entry.root.is_none() && entry.plan.is_none() {
                allowance.ownerless += 1;
            } else if address.contains(SENSITIVE) {
                allowance.partly_hidden.push(entry);
            } else {
                let of_root = allowance
                    .by_root
                    .entry(entry.root.as_deref().unwrap_or_default());
                of_root.or_default().entry(address).or_default().push(entry);
            }
        }
        allowance
    }
}

/// The roots and the plans that a run judged.
struct Judged<'a> {
    roots: HashSet<&'a str>,
    plans: HashSet<&'a str>,
    /// The rules that did not run, as entries name them.
    left_out: HashSet<&'a String>,
}

impl<'a> Judged<'a> {
    fn of(judgements: &'a [Judgement]) -> Self {
        let contexts = || judgements.iter().map(|it| &it.context);
        Self {
            roots: contexts().filter_map(|it| it.root.as_deref()).collect(),
            plans: contexts().map(|it| it.path.as_str()).collect(),
            left_out: (contexts().flat_map(|it| &*it.left_out))
                .map(|rule| rule.metadata.id.as_ref().unwrap_or(&rule.path))
                .collect(),
        }
    }

    /// Whether the run could have met the entry's finding. One written before there were roots goes by its plan.
    fn covers(&self, entry: &Accepted) -> bool {
        match (entry.root.as_deref(), entry.plan.as_deref()) {
            _ if self.left_out.contains(&entry.rule) => false,
            (Some(root), _) => self.roots.contains(root),
            (None, Some(plan)) => self.roots.is_empty() || self.plans.contains(plan),
            (None, None) => true,
        }
    }
}

/// A finding, under its own address or the one that it has moved from.
struct Candidate<'a> {
    finding: &'a Finding,
    context: &'a PlanContext,
    address: &'a str,
    message: &'a str,
}

impl Accepted {
    /// All but the message must agree. An entry excuses nothing worse than itself, except that one which would fail
    /// if it stayed unset excuses the fail that it becomes at apply.
    fn may_excuse(&self, candidate: &Candidate) -> bool {
        let Candidate {
            finding, context, ..
        } = candidate;
        let is_as_bad = self.verdict == Verdict::Fail
            || self.fails_if_unset
            || (finding.verdict <= self.verdict && !finding.fails_if_unset);
        is_as_bad
            && self.rule == finding.rule_id()
            && (self.root.is_none() || self.root == context.root)
            && self.plan.as_ref().is_none_or(|plan| *plan == context.path)
            && was_written_as(
                candidate.address,
                self.address.as_deref().unwrap_or_default(),
            )
    }
}

/// Whether `stored` is `text` as an earlier run wrote it, when less was known or more was hidden.
fn was_written_as(text: &str, stored: &str) -> bool {
    let pieces = stored.split(HOLE).flat_map(|piece| piece.split(SENSITIVE));
    text == stored || fits(pieces, text)
}

/// The entries that one run has not used yet. Each excuses one finding.
#[derive(Default)]
pub(super) struct Allowance<'a> {
    /// By root, which is empty for an entry that has none, and then by address.
    by_root: HashMap<&'a str, HashMap<&'a str, Vec<&'a Accepted>>>,
    /// Those with a part of their address hidden, as release 0.1 could write them.
    partly_hidden: Vec<&'a Accepted>,
    /// How many entries name neither a root nor a plan, where they could belong to any of several roots.
    ownerless: usize,
    followed_moves: usize,
    /// The address and the message of each finding of the plan at hand. An entry that has the same is kept for it.
    spoken_for: HashSet<(String, String)>,
}

impl Allowance<'_> {
    /// The findings that follow are this judgement's.
    pub fn turn_to(&mut self, judgement: &Judgement) {
        self.spoken_for.clear();
        for finding in judgement.findings.iter().flat_map(Finding::each_resource) {
            let address = finding.address.clone().unwrap_or_default();
            if let Some(previous) = judgement.context.moved_from.get(&address) {
                let message = finding.message.replace(&address, previous);
                self.spoken_for.insert((previous.clone(), message));
            }
            self.spoken_for.insert((address, finding.message.clone()));
        }
    }

    /// Uses up the entry that excuses `finding`, if there is one. None excuses counted pairs, which may be new ones.
    pub fn take(&mut self, finding: &Finding, context: &PlanContext) -> bool {
        if finding.possible_pairs > 0 {
            return false;
        }
        let address = finding.address.as_deref().unwrap_or_default();
        let as_it_is = Candidate {
            finding,
            context,
            address,
            message: &finding.message,
        };
        // The move comes first: in a swap of two names, this address's entry belongs to the other resource.
        if let Some(previous) = context.moved_from.get(address) {
            let before_the_move = Candidate {
                address: previous,
                message: &finding.message.replace(address, previous),
                ..as_it_is
            };
            if self.take_for(&before_the_move) {
                self.followed_moves += 1;
                return true;
            }
        }
        self.take_for(&as_it_is)
    }

    fn take_for(&mut self, candidate: &Candidate) -> bool {
        let root = candidate.context.root.as_deref();
        // An entry with no root was written from a plan alone, or by release 0.1.
        for root in root.into_iter().chain([""]) {
            let of_root = self.by_root.get_mut(root);
            let entries = of_root.and_then(|it| it.get_mut(candidate.address));
            if entries.is_some_and(|entries| take_from(entries, candidate, &self.spoken_for)) {
                return true;
            }
        }
        take_from(&mut self.partly_hidden, candidate, &self.spoken_for)
    }

    /// `judgements` are all those of the run, since an entry of another root is not unused.
    pub fn notices(&self, judgements: &[Judgement]) -> Vec<Notice> {
        let left = self
            .by_root
            .values()
            .flat_map(HashMap::values)
            .flatten()
            .chain(&self.partly_hidden);
        let judged = Judged::of(judgements);
        let unused = left.filter(|entry| judged.covers(entry)).count();
        let mut notices = Vec::new();
        if self.ownerless > 0 {
            let message = format!(
                "baseline entries that name no root, and so excuse nothing among several: {}; write the baseline \
                 again, or make it one root's `baseline`",
                self.ownerless
            );
            notices.push(Notice::new(NoticeKind::UnusedBaseline, message));
        }
        if unused > 0 {
            let message = format!(
                "baseline entries that match no finding: {unused}; --write-baseline drops them"
            );
            notices.push(Notice::new(NoticeKind::UnusedBaseline, message));
        }
        if self.followed_moves > 0 {
            let message = format!(
                "baseline entries that followed a moved resource: {}; write the baseline again with this plan, \
                 since later plans will not show the move",
                self.followed_moves
            );
            notices.push(Notice::new(NoticeKind::MovedBaseline, message));
        }
        notices
    }
}

/// A bundled rule's id says what is wrong, and an upgrade may reword its message. Other rules may share one name.
fn take_from(
    entries: &mut Vec<&Accepted>,
    candidate: &Candidate,
    spoken_for: &HashSet<(String, String)>,
) -> bool {
    let position = |accepts: &dyn Fn(&str) -> bool| {
        let fits = |entry: &&Accepted| entry.may_excuse(candidate) && accepts(&entry.message);
        entries.iter().position(fits)
    };
    // Otherwise a new finding could take an old one's entry, and the old one would be blamed.
    let is_free = |stored: &str| !spoken_for.contains(&(candidate.address.into(), stored.into()));
    let found = position(&|stored| stored == candidate.message)
        .or_else(|| {
            position(&|stored| was_written_as(candidate.message, stored) && is_free(stored))
        })
        .or_else(|| position(&|stored| candidate.finding.rule.is_bundled() && is_free(stored)));
    found.map(|index| entries.remove(index)).is_some()
}
