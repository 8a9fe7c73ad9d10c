//! HCL's templates: quoted strings, heredocs, and templates that stand alone.

use std::vec::IntoIter;

use super::parser::{LineBreaks, Parsed, Parser};
use super::spacing::{self, Spacing};
use crate::hcl::{Expr, Loop, Part};

pub enum Token {
    Text(String),
    Tag {
        tag: Tag,
        strips_before: bool,
        strips_after: bool,
    },
}

/// What stands in `${…}` or `%{…}`.
pub enum Tag {
    Value(Expr),
    If(Expr),
    For(Loop),
    End(End),
}

/// What ends a run of parts.
#[derive(PartialEq)]
pub enum End {
    Else,
    If,
    For,
    Template,
}

impl<'t> Parser<'t> {
    fn plain_text(&mut self, spacing: Spacing) -> &'t str {
        self.take_while(|next| match next {
            b'$' | b'%' | b'\r' | b'\n' => false,
            b'"' | b'\\' => spacing != Spacing::Quoted,
            _ => true,
        })
    }

    /// What follows an opening quote.
    pub(super) fn quoted_template(&mut self) -> Parsed<Expr> {
        let plain = self.plain_text(Spacing::Quoted);
        if self.eat_adjacent("\"") {
            return Ok(Expr::string(plain));
        }
        let mut tokens = Vec::from_iter((!plain.is_empty()).then(|| Token::Text(plain.into())));
        while !self.eat_adjacent("\"") {
            if self.eat_adjacent("\\") {
                let character = self.escape()?;
                push_text(&mut tokens, character.encode_utf8(&mut [0; 4]));
            } else if !self.text_or_tag(Spacing::Quoted, &mut tokens)? {
                return Err(self.expected("the string's closing quote"));
            }
        }
        self.assembled(tokens, Spacing::Quoted)
    }

    /// What follows `<<`.
    pub(super) fn heredoc(&mut self) -> Parsed<Expr> {
        let spacing = if self.eat_adjacent("-") {
            Spacing::IndentedLines
        } else {
            Spacing::Lines
        };
        let marker = self.require_name()?;
        if !(self.eat_adjacent("\n") || self.eat_adjacent("\r\n")) {
            return Err(self.expected("a line break after the heredoc's marker"));
        }
        let mut tokens = Vec::new();
        loop {
            let line_end = self.rest.find('\n').unwrap_or(self.rest.len());
            let (line, after) = self.rest.split_at(line_end);
            if line.trim() == marker {
                self.rest = after;
                return self.assembled(tokens, spacing);
            }
            if self.rest.is_empty() {
                return Err(self.expected("the heredoc's closing marker"));
            }
            self.line(&mut tokens)?;
        }
    }

    pub(super) fn bare_template(&mut self) -> Parsed<Expr> {
        let mut tokens = Vec::new();
        while !self.rest.is_empty() {
            self.line(&mut tokens)?;
        }
        self.assembled(tokens, Spacing::Lines)
    }

    /// Reads through the next line break that is not inside a tag.
    fn line(&mut self, tokens: &mut Vec<Token>) -> Parsed<()> {
        while self.text_or_tag(Spacing::Lines, tokens)? {}
        match ["\n", "\r\n"]
            .into_iter()
            .find(|end| self.eat_adjacent(end))
        {
            Some(end) => push_text(tokens, end),
            None if self.rest.is_empty() => {}
            None => return Err(self.expected("a line feed after the carriage return")),
        }
        Ok(())
    }

    /// Reads a tag or some text. False at the end of a line, and in a quoted string at a quote or an escape.
    fn text_or_tag(&mut self, spacing: Spacing, tokens: &mut Vec<Token>) -> Parsed<bool> {
        let text = self.plain_text(spacing);
        if !text.is_empty() {
            push_text(tokens, text);
        } else if self.eat_adjacent("${") {
            tokens.push(self.tag(|this| this.expression().map(Tag::Value))?);
        } else if self.eat_adjacent("%{") {
            tokens.push(self.tag(Self::directive)?);
        } else {
            let signs = [("$${", "${"), ("%%{", "%{"), ("$", "$"), ("%", "%")];
            let Some((_, meant)) = signs.into_iter().find(|sign| self.eat_adjacent(sign.0)) else {
                return Ok(false);
            };
            push_text(tokens, meant);
        }
        Ok(true)
    }

    fn escape(&mut self) -> Parsed<char> {
        let mut characters = self.rest.chars();
        let letter = characters.next();
        self.rest = characters.as_str();
        let character = match letter {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('"' | '\\') => letter,
            Some('u') => self.code_point(4),
            Some('U') => self.code_point(8),
            _ => None,
        };
        character.ok_or_else(|| self.invalid("a string has an invalid escape"))
    }

    fn code_point(&mut self, length: usize) -> Option<char> {
        let (digits, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        char::from_u32(u32::from_str_radix(digits, 16).ok()?)
    }

    fn tag(&mut self, read: fn(&mut Self) -> Parsed<Tag>) -> Parsed<Token> {
        let strips_before = self.eat_adjacent("~");
        self.nested(LineBreaks::AreSpace, |this| {
            let tag = read(this)?;
            let strips_after = this.eat("~}");
            if !strips_after {
                this.require("}")?;
            }
            Ok(Token::Tag {
                tag,
                strips_before,
                strips_after,
            })
        })
    }

    fn directive(&mut self) -> Parsed<Tag> {
        Ok(match self.name() {
            Some("if") => Tag::If(self.expression()?),
            Some("for") => Tag::For(self.loop_head()?),
            Some("else") => Tag::End(End::Else),
            Some("endif") => Tag::End(End::If),
            Some("endfor") => Tag::End(End::For),
            _ => return Err(self.expected("`if`, `else`, `endif`, `for` or `endfor`")),
        })
    }

    fn assembled(&mut self, mut tokens: Vec<Token>, spacing: Spacing) -> Parsed<Expr> {
        spacing::trim(&mut tokens, spacing);
        let mut parts = self.parts_until(End::Template, &mut tokens.into_iter())?;
        if parts.len() > 1 {
            return Ok(Expr::Template(parts));
        }
        Ok(match parts.pop() {
            None => Expr::string(""),
            Some(Part::Text(text)) => Expr::string(&text),
            // An interpolation with nothing around it keeps its value's type.
            Some(Part::Value(value)) => value,
            Some(directive) => Expr::Template(vec![directive]),
        })
    }

    fn parts_until(&mut self, wanted: End, tokens: &mut IntoIter<Token>) -> Parsed<Vec<Part>> {
        match self.parts(tokens)? {
            (parts, end) if end == wanted => Ok(parts),
            _ => Err(self.invalid(UNBALANCED)),
        }
    }

    fn parts(&mut self, tokens: &mut IntoIter<Token>) -> Parsed<(Vec<Part>, End)> {
        let mut parts = Vec::new();
        while let Some(token) = tokens.next() {
            parts.push(match token {
                Token::Text(text) => Part::Text(text.into()),
                Token::Tag { tag, .. } => match tag {
                    Tag::Value(value) => Part::Value(value),
                    Tag::If(condition) => {
                        self.nested(LineBreaks::AreSpace, |this| this.choice(condition, tokens))?
                    }
                    Tag::For(over) => self.nested(LineBreaks::AreSpace, |this| {
                        Ok(Part::For(over, this.parts_until(End::For, tokens)?))
                    })?,
                    Tag::End(end) => return Ok((parts, end)),
                },
            });
        }
        Ok((parts, End::Template))
    }

    fn choice(&mut self, condition: Expr, tokens: &mut IntoIter<Token>) -> Parsed<Part> {
        let (yes, end) = self.parts(tokens)?;
        let no = match end {
            End::If => Vec::new(),
            End::Else => self.parts_until(End::If, tokens)?,
            End::For | End::Template => return Err(self.invalid(UNBALANCED)),
        };
        Ok(Part::If(condition, yes, no))
    }
}

const UNBALANCED: &str = "a template's directives do not pair up";

fn push_text(tokens: &mut Vec<Token>, text: &str) {
    match tokens.last_mut() {
        Some(Token::Text(earlier)) => earlier.push_str(text),
        _ => tokens.push(Token::Text(text.into())),
    }
}
