//! Strings with unknown pieces, and the JSON documents that some of them spell.

use std::rc::Rc;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, is_nfc_quick};

use super::{Bounds, DEEPEST, Flavor, Form, Group, Kind, Layout, Term, Trail, Type};
use crate::hcl::normalised;
use crate::value::{Alphabet, Str, Token, Types, Value, json, yaml};

/// Private-use characters that stand for unknown pieces while text is parsed as JSON.
const PIECE_START: char = '\u{E000}';
const PIECE_END: char = '\u{E001}';
const WHOLE_VALUE: char = '\u{E002}';

impl Term {
    pub fn string(text: impl Into<Str>) -> Self {
        Self::from(Kind::String(normalised(text.into()))).bounded()
    }

    pub fn some_text() -> Self {
        Bounds {
            not_empty: true,
            ..Bounds::of(Types::STRING)
        }
        .into()
    }

    pub fn some_token() -> Self {
        Bounds {
            not_empty: true,
            is_token: true,
            ..Bounds::of(Types::STRING)
        }
        .into()
    }

    /// Generated text that is not empty.
    pub fn generated(token: Token) -> Self {
        let is_safe = |it: Alphabet| Self::string(String::from_iter(it.characters())).is_token();
        Bounds {
            not_empty: true,
            is_token: token.alphabet.is_some_and(is_safe),
            token,
            ..Bounds::of(Types::STRING)
        }
        .into()
    }

    pub fn token(&self) -> Token {
        match &self.kind {
            Kind::Unknown(unknown) => unknown.token,
            _ => Token::default(),
        }
    }

    pub fn json(document: Term) -> Self {
        Self::from(Kind::Json(Rc::new(document))).bounded()
    }

    /// The parts one after another, each as a string. A part that is null would stop the apply.
    pub fn concatenation(parts: impl IntoIterator<Item = Term>) -> Self {
        let mut pieces = Vec::new();
        let mut known = String::new();
        let mut trail = Trail::default();
        for part in parts.into_iter().map(|part| part.as_piece()) {
            trail = trail.and(&part.trail);
            for piece in part.pieces() {
                if let Some(text) = piece.as_str() {
                    known.push_str(text);
                    continue;
                }
                if !known.is_empty() {
                    pieces.push(Self::string(std::mem::take(&mut known)));
                }
                pieces.push(piece.clone());
            }
        }
        if !known.is_empty() || pieces.is_empty() {
            pieces.push(Self::string(known));
        }
        let text = match <[Term; 1]>::try_from(pieces) {
            Ok([only]) => only,
            Err(pieces) if pieces.iter().skip(1).any(may_join_what_precedes) => {
                Self::some_text().after(&Self::trail_of(&pieces))
            }
            Err(pieces) => Self::from(Kind::Text(Group::new(pieces))).bounded(),
        };
        text.after(&trail)
    }

    fn as_piece(&self) -> Term {
        let text = Type::String.convert(self);
        if text.types() == Types::STRING && !matches!(text.kind, Kind::Either(_)) {
            return text;
        }
        let unknown = Bounds {
            not_empty: text.is_not_empty(),
            is_token: text.is_token(),
            ..Bounds::of(Types::STRING)
        };
        Self::from(unknown).after(&text.whole_trail())
    }

    pub fn pieces(&self) -> &[Term] {
        if let Kind::Text(group) = &self.kind {
            &group.terms
        } else {
            std::slice::from_ref(self)
        }
    }

    /// See [`Bounds::is_token`].
    pub fn is_token(&self) -> bool {
        match &self.kind {
            Kind::String(text) => !text.contains(|c: char| c.is_control() || "\"\\&{}".contains(c)),
            Kind::Text(group) | Kind::Either(group) => group.terms.iter().all(Term::is_token),
            Kind::Unknown(unknown) => unknown.is_token,
            _ => false,
        }
    }

    /// What it surely starts with, if it is a string.
    pub fn prefix(&self) -> &str {
        self.pieces()
            .first()
            .and_then(Term::as_str)
            .map_or("", Str::as_str)
    }

    pub fn suffix(&self) -> &str {
        self.pieces()
            .last()
            .and_then(Term::as_str)
            .map_or("", Str::as_str)
    }

    /// Whether it is, or starts like, the JSON text of an object or an array.
    pub fn looks_like_json(&self) -> bool {
        self.prefix().trim_start().starts_with(['{', '['])
            || self
                .pieces()
                .iter()
                .any(|p| matches!(p.kind, Kind::Json(_)))
    }

    /// The same value after a trip through JSON, which has only tuples, objects and nulls of no type.
    pub fn retyped_as_json(&self) -> Term {
        self.each(|term| {
            let retyped = match &term.kind {
                Kind::Null(_) => Term::null(),
                Kind::List(list) => Term::list(
                    list.items.iter().map(Term::retyped_as_json).collect(),
                    Flavor::Tuple,
                    list.layout,
                ),
                Kind::Map(map) => {
                    let entries = map
                        .entries
                        .iter()
                        .map(|(key, value)| (key.clone(), value.retyped_as_json()));
                    Term::map(entries.collect(), Form::Object, map.is_open)
                }
                Kind::Lazy(_) => term.widened(),
                _ => term.clone(),
            };
            retyped.after(&term.trail)
        })
    }

    /// The document that it surely spells.
    pub fn decoded(&self) -> Option<Term> {
        if let Kind::Json(document) = &self.kind {
            return Some((**document).clone().after(&self.trail));
        }
        let mut text = String::new();
        for (at, piece) in self.pieces().iter().enumerate() {
            match &piece.kind {
                Kind::String(known) if !has_placeholder(known) => text.push_str(known),
                Kind::Json(_) => text.push_str(&format!("\"{WHOLE_VALUE}{at}\"")),
                Kind::Unknown(_) if piece.is_token() => {
                    text.push_str(&format!("{PIECE_START}{at}{PIECE_END}"))
                }
                _ => return None,
            }
        }
        Some(restored(&json::parse(&text, DEEPEST).ok()?, self.pieces())?.after(&self.trail))
    }

    /// What `yamldecode` gives for it. Only between double quotes is a token sure to stay one piece of one string.
    pub fn decoded_as_yaml(&self) -> Option<Term> {
        if let Some(known) = self.as_str() {
            let document = yaml::parse_as_terraform(known, DEEPEST)?;
            return Some(Term::of_value(&document, &|_| None));
        }
        let mut text = String::new();
        let pieces = self.pieces();
        for (at, piece) in pieces.iter().enumerate() {
            // Where a string is folded, the spaces that a token may have at its ends are dropped.
            let after = pieces.get(at + 1).map_or("", Term::prefix);
            let is_at_fold = text.trim_end_matches([' ', '\t']).ends_with(['\n', '\r'])
                || after
                    .trim_start_matches([' ', '\t'])
                    .starts_with(['\n', '\r']);
            match &piece.kind {
                Kind::String(known) if !has_placeholder(known) => text.push_str(known),
                // Anywhere but between double quotes these escapes stay as they are, which gives them away.
                Kind::Unknown(_) if piece.is_token() && !is_at_fold => {
                    text.push_str(&format!("\\uE000{at}\\uE001"));
                }
                _ => return None,
            }
        }
        Some(restored(&yaml::parse_as_terraform(&text, DEEPEST)?, pieces)?.after(&self.trail))
    }
}

/// Whether it starts with a character, such as an accent, that normal form may merge with the text before it.
fn may_join_what_precedes(piece: &Term) -> bool {
    piece.prefix().chars().next().is_some_and(|first| {
        canonical_combining_class(first) != 0
            || is_nfc_quick([first].into_iter()) != IsNormalized::Yes
    })
}

/// Whether a term can hold `text` as it is. An escape in a document may spell text that is not in normal form.
fn is_normal(text: &str) -> bool {
    normalised(text.into()) == text
}

fn has_placeholder(text: &str) -> bool {
    text.contains([PIECE_START, PIECE_END, WHOLE_VALUE])
        || text.contains("\\ue0")
        || text.contains("\\uE0")
}

fn restored(value: &Value, pieces: &[Term]) -> Option<Term> {
    let piece = |number: &str| pieces.get(number.parse::<usize>().ok()?);
    Some(match value {
        Value::Null => Term::null(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.clone().into(),
        Value::String(text) if !is_normal(text) || text.contains("\\uE0") => return None,
        Value::String(text) if text.contains(WHOLE_VALUE) => {
            piece(text.strip_prefix(WHOLE_VALUE)?)?.decoded()?
        }
        Value::String(text) => {
            let parts = text.split([PIECE_START, PIECE_END]).enumerate();
            let parts = parts.map(|(at, part)| {
                if at % 2 == 0 {
                    Some(Term::string(part))
                } else {
                    piece(part).cloned()
                }
            });
            Term::concatenation(parts.collect::<Option<Vec<_>>>()?)
        }
        Value::Array(array) => {
            let items = array.items().iter().map(|item| restored(item, pieces));
            Term::list(items.collect::<Option<_>>()?, Flavor::Tuple, Layout::Exact)
        }
        Value::Object(object) => {
            let entries = object.entries().iter().map(|(key, value)| {
                Some((
                    key.as_str()
                        .filter(|key| !has_placeholder(key) && is_normal(key))?
                        .into(),
                    restored(value, pieces)?,
                ))
            });
            Term::map(entries.collect::<Option<_>>()?, Form::Object, false)
        }
        Value::Set(_) | Value::Secret(_) | Value::Unknown(_) => return None,
    })
}
