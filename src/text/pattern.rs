//! Patterns for addresses, rules and messages.

use std::fmt;

/// How a value that is unknown until apply is printed.
pub const HOLE: &str = "(known after apply)";

/// Text in which `*` stands for anything and `\*` for a star. Brackets, dots and quotes are only themselves, so an
/// address can be pasted as it is.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    written: String,
    /// What lies around the wildcards. There are none if `written` has no star.
    pieces: Vec<String>,
}

impl From<String> for Pattern {
    fn from(written: String) -> Self {
        let mut pieces: Vec<String> = Vec::new();
        let starred = written.contains('*').then(|| written.split('*'));
        for piece in starred.into_iter().flatten() {
            match pieces.last_mut() {
                Some(last) if last.ends_with('\\') => {
                    last.pop();
                    last.push('*');
                    last.push_str(piece);
                }
                _ => pieces.push(piece.to_owned()),
            }
        }
        Self { written, pieces }
    }
}

impl Pattern {
    /// A [`HOLE`] in `text` may become anything, so only a star matches it, or a pattern that spells it out. Otherwise
    /// `*app*` would match every text that has one.
    pub fn matches(&self, text: &str) -> bool {
        if self.pieces.is_empty() {
            return self.written == text;
        }
        let fits = |text: &str| fits(self.pieces.iter().map(String::as_str), text);
        let spells_it_out = || self.written.contains(HOLE.trim_matches(['(', ')']));
        fits(text) && (!text.contains(HOLE) || spells_it_out() || fits(&text.replace(HOLE, "\0")))
    }
}

/// Whether `text` is the pieces in order, with anything between them.
pub fn fits<'a>(mut pieces: impl Iterator<Item = &'a str>, text: &str) -> bool {
    let Some(mut rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else {
        return false;
    };
    let Some(mut piece) = pieces.next() else {
        return rest.is_empty();
    };
    for next in pieces {
        let Some((_, after)) = rest.split_once(piece) else {
            return false;
        };
        (rest, piece) = (after, next);
    }
    rest.ends_with(piece)
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_star_is_special() {
        for (pattern, text, expected) in [
            ("a.b[0]", "a.b[0]", true),
            ("a.b[0]", "a.b0", false),
            ("a.b", "a.b[0]", false),
            (r#"a.b["x.y"]"#, r#"a.b["x.y"]"#, true),
            ("a.b[*]", r#"a.b["k"]"#, true),
            ("module.*.a.b", "module.m.module.n.a.b", true),
            ("ab*ba", "aba", false),
            ("*", "", true),
            ("a*a", "a", false),
            ("a*b*c", "abbc", true),
            ("*b*c*", "cb", false),
            (r#"a.b["\*.x"]"#, r#"a.b["*.x"]"#, true),
            (r#"a.b["\*.x"]"#, r#"a.b["www.x"]"#, false),
        ] {
            assert_eq!(
                Pattern::from(pattern.to_owned()).matches(text),
                expected,
                "{pattern} on {text}"
            );
        }
    }
}
