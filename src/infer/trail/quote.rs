//! The line on which something is written, and its text.
//!
//! The syntax tree has positions only for blocks and attributes. A member of a literal is found by reading that
//! attribute again, which is only done for the few lines that are shown.

use std::ops::Range;

use super::lead::{Anchor, Site};
use super::redact::Redactor;
use crate::hcl::{Block, Expr, leading_expression};

/// In a larger literal, a member is located at the literal.
const MOST_CANDIDATES: usize = 2000;
const MOST_CHARS: usize = 200;

#[derive(Default)]
pub struct Quote {
    pub file: String,
    pub line: usize,
    /// A block's first line, which holds only names.
    heading: Option<String>,
    /// The name and the `=`, as they are in the file.
    start: String,
    /// The first line of the value, as it is in the file.
    value: String,
}

impl Quote {
    pub fn of(site: &Site) -> Self {
        let Some(file) = site.file else {
            return Self::default();
        };
        let at = |offset| Self {
            file: file.path.to_string_lossy().into_owned(),
            line: file.line_and_column(offset).0,
            ..Self::default()
        };
        let attribute = match site.anchor {
            Anchor::Attribute(attribute) => attribute,
            Anchor::Block(block) => {
                return Self {
                    heading: Some(heading(block)),
                    ..at(block.position.offset)
                };
            }
        };
        let text = file.text.as_str();
        let mut start = attribute.position.offset;
        // One line of JSON may be the whole file.
        let is_json = file.path.extension().is_some_and(|it| it == "json");
        let value = value_after(text, start + attribute.name.len()).filter(|_| !is_json);
        let Some((_, mut value)) = value else {
            return at(start);
        };
        for (key, member) in &site.members {
            match find_member(text, value.clone(), key.map(|it| it.as_str()), member) {
                Some(found) => (start, value) = found,
                None => break,
            }
        }
        let first_line = text[value.clone()].lines().next().unwrap_or_default();
        let name = text[start..value.start]
            .trim_end()
            .trim_end_matches(['=', ':']);
        Self {
            start: match name.trim_end() {
                "" => String::new(),
                name => format!("{name} = "),
            },
            value: first_line.to_owned(),
            ..at(start)
        }
    }

    /// The text, and where its value starts.
    pub fn redacted(&self, redactor: &Redactor) -> (String, usize) {
        if let Some(heading) = &self.heading {
            return (heading.clone(), 0);
        }
        let mut text = redactor.secrets.scrub(&self.start).into_owned();
        let value_start = text.len();
        let value = redactor.code(&self.value);
        let mut chars = value.chars();
        text.extend(chars.by_ref().take(MOST_CHARS));
        text.extend(chars.next().map(|_| '…'));
        (text, value_start)
    }
}

fn heading(block: &Block) -> String {
    let labels: String = block.labels.iter().map(|it| format!(" \"{it}\"")).collect();
    format!("{}{labels} {{", block.kind)
}

/// The expression after the `=` or `:` that follows a name which ends at `end_of_name`.
fn value_after(text: &str, end_of_name: usize) -> Option<(Expr, Range<usize>)> {
    let rest = text.get(end_of_name..)?.trim_start_matches([' ', '\t']);
    expression_at(text, text.len() - rest.strip_prefix(['=', ':'])?.len())
}

fn expression_at(text: &str, offset: usize) -> Option<(Expr, Range<usize>)> {
    let (expr, range) = leading_expression(text.get(offset..)?)?;
    Some((expr, offset + range.start..offset + range.end))
}

/// Where the first member with this key and this value starts, and where its value is.
fn find_member(
    text: &str,
    within: Range<usize>,
    key: Option<&str>,
    member: &Expr,
) -> Option<(usize, Range<usize>)> {
    let inside = text.get(within.clone())?;
    let is_commented = |at: usize| {
        let line = text[..at]
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .trim_start();
        line.starts_with('#') || line.starts_with("//")
    };
    let Some(key) = key else {
        let mut starts = inside.match_indices(['[', ',']).take(MOST_CANDIDATES);
        return starts.find_map(|(at, _)| {
            let at = within.start + at + 1;
            let (expr, value) = expression_at(text, at).filter(|_| !is_commented(at))?;
            (expr == *member).then_some((value.start, value))
        });
    };
    let mut starts = inside.match_indices(key).take(MOST_CANDIDATES);
    starts.find_map(|(at, _)| {
        let at = within.start + at;
        let quotes = usize::from(text[..at].ends_with('"'));
        let is_whole = !text[..at].ends_with(|c: char| c.is_alphanumeric() || "_-.".contains(c));
        let (expr, value) = value_after(text, at + key.len() + quotes)?;
        (is_whole && expr == *member && !is_commented(at)).then_some((at - quotes, value))
    })
}
