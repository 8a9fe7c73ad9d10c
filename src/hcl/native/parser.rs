//! The parser's place in the text, and the steps that every construct shares: space, comments, names and limits.

use std::mem::replace;

use crate::hcl::{Layout, SyntaxError};

pub type Parsed<T> = Result<T, SyntaxError>;

/// Each operator in a chain is a level of the tree, and of recursion in whatever walks it.
const MOST_OPERATORS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum LineBreaks {
    /// In a body and in an object.
    EndItems,
    /// In any other brackets, and in a `for` that makes an object.
    AreSpace,
}

pub struct Parser<'t> {
    /// The text that has not been read.
    pub rest: &'t str,
    pub line_breaks: LineBreaks,
    length: usize,
    /// How many more brackets may open.
    depth_left: usize,
    /// The operators that wait for the operand being read.
    pub operators_above: usize,
    /// The longest chain of binary operators in what was just read.
    pub operators_below: usize,
    /// Filled in only where it is asked for.
    pub layout: Option<Layout>,
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t str, max_depth: usize) -> Self {
        Self {
            rest: text,
            line_breaks: LineBreaks::EndItems,
            length: text.len(),
            depth_left: max_depth,
            operators_above: 0,
            operators_below: 0,
            layout: None,
        }
    }

    pub fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    pub fn invalid(&self, cause: impl Into<String>) -> SyntaxError {
        SyntaxError::Invalid {
            offset: self.offset(),
            cause: cause.into(),
        }
    }

    pub fn expected(&self, what: &str) -> SyntaxError {
        self.invalid(format!("expected {what}"))
    }

    /// Reads what lies inside a pair of brackets.
    pub fn nested<T>(
        &mut self,
        line_breaks: LineBreaks,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.depth_left = self.depth_left.checked_sub(1).ok_or(SyntaxError::TooDeep)?;
        let outer = replace(&mut self.line_breaks, line_breaks);
        let inside = read(self);
        self.line_breaks = outer;
        self.depth_left += 1;
        inside
    }

    pub fn check_operators(&self) -> Parsed<()> {
        if self.operators_above + self.operators_below > MOST_OPERATORS {
            return Err(self.invalid(format!(
                "an expression chains over {MOST_OPERATORS} operators"
            )));
        }
        Ok(())
    }

    /// Passes over spaces and comments. A comment that runs to the end of its line leaves the line break.
    #[inline]
    pub fn skip_space(&mut self) {
        if let [b' ' | b'\t' | b'\r' | b'\n' | b'#' | b'/', ..] = self.rest.as_bytes() {
            self.skip_some_space();
        }
    }

    fn skip_some_space(&mut self) {
        loop {
            let start = self.offset();
            let is_comment = matches!(self.rest.as_bytes(), [b'#' | b'/', ..]);
            self.rest = match self.rest.as_bytes() {
                [b' ' | b'\t' | b'\r', ..] => {
                    self.take_while(|next| matches!(next, b' ' | b'\t' | b'\r'));
                    continue;
                }
                [b'\n', ..] if self.line_breaks == LineBreaks::AreSpace => &self.rest[1..],
                [b'#', ..] | [b'/', b'/', ..] => {
                    &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..]
                }
                // A comment that never ends takes the rest of the text, all but its `*`, which then is an error.
                [b'/', b'*', ..] => match self.rest[2..].split_once("*/") {
                    Some((_, after)) => after,
                    None => "*",
                },
                _ => return,
            };
            if let Some(layout) = self.layout.as_mut().filter(|_| is_comment) {
                layout.comments.insert(start, self.length - self.rest.len());
            }
        }
    }

    /// Takes `text` if it comes next, with no space before it.
    #[inline]
    pub fn eat_adjacent(&mut self, text: &str) -> bool {
        let after = self.rest.strip_prefix(text);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// `is_wanted` must give one answer for all bytes that are not ASCII, so that no character is cut.
    #[inline]
    pub fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'t str {
        let end = self.rest.bytes().position(|next| !is_wanted(next));
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    #[inline]
    pub fn sees(&mut self, symbol: &str) -> bool {
        self.skip_space();
        self.rest.starts_with(symbol)
    }

    #[inline]
    pub fn eat(&mut self, symbol: &str) -> bool {
        self.skip_space();
        self.eat_adjacent(symbol)
    }

    pub fn eat_line_break(&mut self) -> bool {
        self.eat("\n")
    }

    pub fn require(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{symbol}`")))
        }
    }

    pub fn finish(&mut self, expected: &str) -> Parsed<()> {
        self.skip_space();
        if self.rest.is_empty() {
            Ok(())
        } else {
            Err(self.expected(expected))
        }
    }

    pub fn sees_name(&mut self) -> bool {
        self.skip_space();
        self.rest
            .starts_with(|first: char| first.is_alphabetic() || first == '_')
    }

    pub fn name(&mut self) -> Option<&'t str> {
        let start = self.sees_name().then_some(self.rest)?;
        loop {
            self.take_while(|next| next.is_ascii_alphanumeric() || matches!(next, b'_' | b'-'));
            let is_foreign_letter = |next: char| !next.is_ascii() && !next.is_whitespace();
            match self.rest.strip_prefix(is_foreign_letter) {
                Some(rest) => self.rest = rest,
                None => return Some(&start[..start.len() - self.rest.len()]),
            }
        }
    }

    pub fn require_name(&mut self) -> Parsed<&'t str> {
        self.name().ok_or_else(|| self.expected("a name"))
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let before = self.rest;
        let is_next = self.name() == Some(keyword);
        if !is_next {
            self.rest = before;
        }
        is_next
    }
}
