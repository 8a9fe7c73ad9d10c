//! A trace as indented lines: each expression, whether it held, its values, and the bodies behind it.

use std::io::{self, Write};

use super::style::{BOLD, DIM};
use super::text::{shortened, terminal};
use crate::verdict::trace::{Expression, Outcome};

const MAX_EXPRESSION_CHARS: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Only the expressions that failed or are in doubt.
    Decisive,
    /// Every expression of the body, with what lies behind those that settled it.
    Body,
    Everything,
}

pub fn write(expressions: &[Expression], detail: Detail, indent: usize, out: &mut dyn Write) -> io::Result<()> {
    let margin = " ".repeat(indent);
    let settling = settling(expressions);
    for (at, expression) in expressions.iter().enumerate() {
        let settles = settling.contains(&at);
        if detail == Detail::Decisive && !settles {
            continue;
        }
        let word = match expression.outcome {
            Outcome::True => "true",
            Outcome::False => "false",
            Outcome::Unknown => "unknown",
        };
        let style = if settles { BOLD } else { anstyle::Style::new() };
        let (text, file) = (shortened(&expression.text, MAX_EXPRESSION_CHARS), terminal(&expression.file));
        writeln!(out, "{margin}{style}{word:<7} {}{style:#}  {DIM}{file}:{}{DIM:#}", terminal(&text), expression.line)?;
        if !settles && detail != Detail::Everything {
            continue;
        }
        for reading in &expression.values {
            let of = shortened(&reading.of, MAX_EXPRESSION_CHARS / 2);
            writeln!(
                out,
                "{margin}        {} is {}",
                terminal(&of),
                terminal(reading.value.as_deref().unwrap_or("undefined"))
            )?;
        }
        let below = if detail == Detail::Everything { detail } else { Detail::Decisive };
        for body in &expression.because {
            if let Some(rule) = &body.rule {
                writeln!(out, "{margin}        {DIM}in {}:{DIM:#}", terminal(rule))?;
            }
            write(&body.expressions, below, indent + if body.rule.is_some() { 10 } else { 8 }, out)?;
        }
    }
    Ok(())
}

/// The expression that failed, else those in doubt, else the last condition.
pub fn settling(expressions: &[Expression]) -> Vec<usize> {
    let having = |outcome| (0..).zip(expressions).filter(move |(_, it)| it.outcome == outcome).map(|(at, _)| at);
    let open: Vec<usize> =
        having(Outcome::False).next().map_or_else(|| having(Outcome::Unknown).collect(), |at| vec![at]);
    if !open.is_empty() {
        return open;
    }
    Vec::from_iter(expressions.iter().rposition(|it| it.is_condition).or(expressions.len().checked_sub(1)))
}
