//! The tokens that addresses and attribute paths share: names, and keys in brackets.

use std::fmt::{self, Write};

use thiserror::Error;

use crate::value::is_printable;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("expected {expected} at character {column}")]
pub struct SyntaxError {
    expected: &'static str,
    column: usize,
}

/// What stands between brackets.
#[derive(Debug)]
pub(super) enum Bracketed {
    Index(u64),
    Key(String),
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn error(&self, expected: &'static str) -> SyntaxError {
        SyntaxError {
            expected,
            column: self.text.chars().count() - self.rest.chars().count() + 1,
        }
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.rest
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    pub fn require(&mut self, token: &str, expected: &'static str) -> Result<(), SyntaxError> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.error(expected))
        }
    }

    pub fn finish(&self) -> Result<(), SyntaxError> {
        if self.is_done() {
            Ok(())
        } else {
            Err(self.error("the end"))
        }
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self
            .rest
            .split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next()?;
        self.rest = characters.as_str();
        Some(next)
    }

    /// A name runs to the next punctuation, so it takes any letters that Terraform allows.
    pub fn name(&mut self) -> Result<&'a str, SyntaxError> {
        let is_sign = |c| matches!(c, '.' | '[' | ']' | '"' | '\'' | '=');
        let name = self.take_while(|c| !is_sign(c) && !c.is_whitespace());
        if name.is_empty() {
            Err(self.error("a name"))
        } else {
            Ok(name)
        }
    }

    /// `[0]`, Terraform's `["key"]` or Databricks' `['key']`, if one is next.
    pub fn bracketed(&mut self) -> Result<Option<Bracketed>, SyntaxError> {
        if !self.eat("[") {
            return Ok(None);
        }
        let inside = if self.eat("\"") {
            Bracketed::Key(self.double_quoted()?)
        } else if self.eat("'") {
            Bracketed::Key(self.single_quoted()?)
        } else {
            let start = *self;
            let digits = self.take_while(|c| c.is_ascii_digit());
            Bracketed::Index(
                digits
                    .parse()
                    .map_err(|_| start.error("a number or a quoted key"))?,
            )
        };
        self.require("]", "`]`")?;
        Ok(Some(inside))
    }

    /// Reads from after the opening quote.
    pub fn single_quoted(&mut self) -> Result<String, SyntaxError> {
        let mut key = String::new();
        loop {
            key.push_str(self.take_while(|c| c != '\''));
            self.require("'", "a closing quote")?;
            if !self.eat("'") {
                return Ok(key);
            }
            key.push('\'');
        }
    }

    fn double_quoted(&mut self) -> Result<String, SyntaxError> {
        let mut key = String::new();
        loop {
            if self.eat("$${") {
                key.push_str("${");
            } else if self.eat("%%{") {
                key.push_str("%{");
            } else {
                match self.next().ok_or_else(|| self.error("a closing quote"))? {
                    '"' => return Ok(key),
                    '\\' => key.push(self.escape().ok_or_else(|| self.error("a valid escape"))?),
                    character => key.push(character),
                }
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        let length = match self.next()? {
            'n' => return Some('\n'),
            'r' => return Some('\r'),
            't' => return Some('\t'),
            character @ ('"' | '\\') => return Some(character),
            'u' => 4,
            'U' => 8,
            _ => return None,
        };
        let (digits, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        char::from_u32(
            digits
                .chars()
                .try_fold(0, |code, digit| Some(code << 4 | digit.to_digit(16)?))?,
        )
    }
}

/// Writes `["key"]` with Terraform's escapes.
pub(super) fn write_key(f: &mut fmt::Formatter<'_>, key: &str) -> fmt::Result {
    f.write_str("[\"")?;
    let mut characters = key.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", character.escape_default())?,
            '$' | '%' if characters.peek() == Some(&'{') => write!(f, "{character}{character}")?,
            _ if is_printable(character) => f.write_char(character)?,
            '\0'..='\u{ffff}' => write!(f, "\\u{:04x}", character as u32)?,
            _ => write!(f, "\\U{:08x}", character as u32)?,
        }
    }
    f.write_str("\"]")
}
