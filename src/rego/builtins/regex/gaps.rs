//! Matches a pattern against a text with gaps, for every filling of the gaps at once.
//!
//! The pattern's automaton reads the known pieces. A gap takes it to every state that some text
//! leads to. The answer is certain if all the states in which it may end agree.

use std::collections::BTreeSet;

use foldhash::HashMap;
use regex_automata::Input;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::value::Alphabet;

/// If a gap leads to more states than this, the answer stays unknown.
const MAX_STATES: usize = 512;
const MAX_COMPILED_BYTES: usize = 1 << 20;

pub enum Piece<'a> {
    Known(&'a str),
    Gap(Gap),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Gap {
    pub may_be_empty: bool,
    /// `None` where it may have any character.
    pub alphabet: Option<Alphabet>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum State {
    /// The pattern has matched, whatever follows.
    Matched,
    Reading(LazyStateID),
}

type States = BTreeSet<State>;

pub struct Automaton {
    dfa: DFA,
    cache: Cache,
    /// One character of each kind that the pattern tells apart.
    samples: Vec<char>,
    /// Where a gap leads, by where it starts. Many texts reach the same few states, so each gap is
    /// explored once.
    gaps: HashMap<(States, Gap), Option<States>>,
}

impl Automaton {
    pub fn new(source: &str) -> Option<Automaton> {
        let syntax = regex_syntax::parse(source).ok()?;
        let nfa = thompson::Compiler::new()
            .configure(thompson::Config::new().nfa_size_limit(Some(MAX_COMPILED_BYTES)))
            .build_from_hir(&syntax)
            .ok()?;
        // To clear a full cache would renumber the states, so the automaton gives up instead.
        let dfa = DFA::builder()
            .configure(DFA::config().minimum_cache_clear_count(Some(0)))
            .build_from_nfa(nfa)
            .ok()?;
        let mut ascii: Vec<u8> = (0..=127).collect();
        ascii.dedup_by_key(|byte| dfa.byte_classes().get(*byte));
        let ascii = ascii.into_iter().map(char::from);
        Some(Automaton {
            samples: ascii.chain(samples_beyond_ascii(&syntax)).collect(),
            cache: dfa.create_cache(),
            dfa,
            gaps: HashMap::default(),
        })
    }

    pub fn matches<'a>(&mut self, pieces: impl IntoIterator<Item = Piece<'a>>) -> Option<bool> {
        let start = self
            .dfa
            .start_state_forward(&mut self.cache, &Input::new(""))
            .ok()?;
        let mut states = States::from([State::Reading(start)]);
        for piece in pieces {
            states = match piece {
                Piece::Known(text) => states
                    .into_iter()
                    .map(|state| self.after_text(state, text))
                    .collect::<Option<_>>()?,
                Piece::Gap(gap) => self.after_gap(states, gap)?,
            };
        }
        let mut answers = states.into_iter().map(|state| match state {
            State::Matched => Some(true),
            State::Reading(id) => Some(
                self.dfa
                    .next_eoi_state(&mut self.cache, id)
                    .ok()?
                    .is_match(),
            ),
        });
        let first = answers.next()??;
        answers.all(|answer| answer == Some(first)).then_some(first)
    }

    fn after_text(&mut self, state: State, text: &str) -> Option<State> {
        text.bytes()
            .try_fold(state, |state, byte| self.after(state, byte))
    }

    fn after(&mut self, state: State, byte: u8) -> Option<State> {
        let State::Reading(id) = state else {
            return Some(state);
        };
        match self.dfa.next_state(&mut self.cache, id, byte).ok()? {
            next if next.is_quit() => None,
            next if next.is_match() => Some(State::Matched),
            next => Some(State::Reading(next)),
        }
    }

    fn after_gap(&mut self, states: States, gap: Gap) -> Option<States> {
        let key = (states, gap);
        if let Some(known) = self.gaps.get(&key) {
            return known.clone();
        }
        let reached = self.explore(&key.0, gap);
        if self.gaps.len() < MAX_STATES {
            self.gaps.insert(key, reached.clone());
        }
        reached
    }

    fn explore(&mut self, start: &States, gap: Gap) -> Option<States> {
        let mut reached = if gap.may_be_empty {
            start.clone()
        } else {
            States::new()
        };
        let mut fresh = start.clone();
        while !fresh.is_empty() {
            let next = match gap.alphabet {
                Some(alphabet) => self.after_one_of(&fresh, alphabet),
                None => self.after_any_character(&fresh),
            };
            fresh = &next? - &reached;
            reached.extend(&fresh);
            if reached.len() > MAX_STATES {
                return None;
            }
        }
        Some(reached)
    }

    /// An alphabet is ASCII, so each of its characters is one byte.
    fn after_one_of(&mut self, start: &States, alphabet: Alphabet) -> Option<States> {
        let bytes = || (0..=127).filter(|byte| alphabet.has(char::from(*byte)));
        let steps = start
            .iter()
            .flat_map(|state| bytes().map(|byte| (*state, byte)));
        steps.map(|(state, byte)| self.after(state, byte)).collect()
    }

    fn after_any_character(&mut self, start: &States) -> Option<States> {
        let mut reached = States::new();
        for at in 0..self.samples.len() {
            let mut buffer = [0; 4];
            let text = self.samples[at].encode_utf8(&mut buffer);
            for state in start {
                reached.insert(self.after_text(*state, text)?);
            }
        }
        Some(reached)
    }
}

/// Two characters that are in the same classes and literals of a pattern lead to the same states. Most patterns tell no
/// two beyond ASCII apart, and to try each form of UTF-8 would build several times as many states.
fn samples_beyond_ascii(pattern: &Hir) -> Vec<char> {
    let mut sets = BTreeSet::new();
    add_sets(pattern, &mut sets);
    let edges = sets.iter().flatten();
    let edges = edges.flat_map(|(first, last)| [Some(*first), (*last..=char::MAX).nth(1)]);
    let starts = edges
        .flatten()
        .filter(|it| !it.is_ascii())
        .chain(['\u{80}']);
    let is_in = |character: char, set: &Ranges| {
        let next = set.get(set.partition_point(|(_, last)| *last < character));
        next.is_some_and(|(first, _)| *first <= character)
    };
    let mut kinds = BTreeSet::new();
    let is_of_new_kind = |character: &char| {
        kinds.insert(Vec::from_iter(
            sets.iter().map(|set| is_in(*character, set)),
        ))
    };
    BTreeSet::from_iter(starts)
        .into_iter()
        .filter(is_of_new_kind)
        .collect()
}

/// The first and the last character of each range, in order.
type Ranges = Vec<(char, char)>;

/// A class of bytes is ASCII in a pattern that matches only valid UTF-8.
fn add_sets(pattern: &Hir, sets: &mut BTreeSet<Ranges>) {
    match pattern.kind() {
        HirKind::Literal(literal) => {
            let text = String::from_utf8_lossy(&literal.0);
            sets.extend(
                text.chars()
                    .filter(|it| !it.is_ascii())
                    .map(|it| vec![(it, it)]),
            );
        }
        HirKind::Class(Class::Unicode(class)) => {
            sets.insert(class.iter().map(|it| (it.start(), it.end())).collect());
        }
        other => other.subs().iter().for_each(|inner| add_sets(inner, sets)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_may_hold_any_character_beyond_ascii() {
        for (pattern, expected) in [
            ("^aé", None),
            ("^a[\u{1f600}-\u{1f602}]", None),
            (r"^a[\p{Greek}&&\p{Lu}]", None),
            ("^a[^\u{10ffff}]", None),
            ("^a[^\u{e000}]", None),
            ("^a[\0-\u{7f}]", None),
            ("^a[\0-\u{d7ff}]", None),
            ("^a(?:[^é]|é)", Some(true)),
            (r"^a(?:\pL|\PL)", Some(true)),
            ("^é", Some(false)),
        ] {
            let gap = Piece::Gap(Gap {
                may_be_empty: false,
                alphabet: None,
            });
            let mut automaton = Automaton::new(pattern).unwrap();
            assert_eq!(
                automaton.matches([Piece::Known("a"), gap]),
                expected,
                "{pattern}"
            );
        }
    }
}
