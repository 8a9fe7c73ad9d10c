//! `regex.globs_match`: whether one string can match two patterns made of characters, `.`, `[a-z]`, `*` and `+`.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::rego::builtins::arguments::Arguments;
use crate::rego::builtins::scanner::Scanner;
use crate::rego::builtins::{Context, Failure, Outcome};
use crate::value::Value;

#[derive(Clone)]
struct Step {
    characters: Vec<RangeInclusive<char>>,
    /// Any number of times, rather than once.
    repeats: bool,
}

pub fn globs_match(args: &[Value], context: &mut Context) -> Outcome {
    let parsed = |at| steps(Scanner(args.string(at)?)).ok_or(Failure::Invalid("a pattern is not valid"));
    let (left, right) = (parsed(0)?, parsed(1)?);
    let mut seen = HashSet::new();
    let mut pending = vec![(0, 0)];
    while let Some((l, r)) = pending.pop() {
        if !seen.insert((l, r)) {
            continue;
        }
        context.check_items(seen.len())?;
        let (a, b) = (left.get(l), right.get(r));
        pending.extend(a.filter(|step| step.repeats).map(|_| (l + 1, r)));
        pending.extend(b.filter(|step| step.repeats).map(|_| (l, r + 1)));
        if let Some((a, b)) = a.zip(b).filter(|(a, b)| a.overlaps(b)) {
            pending.push((l + usize::from(!a.repeats), r + usize::from(!b.repeats)));
        }
    }
    Ok(seen.contains(&(left.len(), right.len())).into())
}

impl Step {
    fn overlaps(&self, other: &Step) -> bool {
        self.characters.iter().any(|a| other.characters.iter().any(|b| a.start() <= b.end() && b.start() <= a.end()))
    }
}

fn steps(mut text: Scanner) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    while !text.is_empty() {
        let characters = match text.peek()? {
            ']' | '*' | '+' => return None,
            _ if text.eat(".") => vec![char::MIN..=char::MAX],
            _ if text.eat("[") => class(&mut text)?,
            _ => text.next_unescaped().map(|only| vec![only..=only])?,
        };
        if text.eat("+") {
            steps.extend([false, true].map(|repeats| Step { characters: characters.clone(), repeats }));
        } else {
            steps.push(Step { characters, repeats: text.eat("*") });
        }
    }
    Some(steps)
}

fn class(text: &mut Scanner) -> Option<Vec<RangeInclusive<char>>> {
    let mut ranges = Vec::new();
    while !text.eat("]") {
        let first = text.next_unescaped()?;
        let last = if text.eat("-") { text.next_unescaped()? } else { first };
        ranges.push(Some(first..=last).filter(|range| !range.is_empty())?);
    }
    Some(ranges)
}
