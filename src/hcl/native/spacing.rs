//! The white space that HCL takes out of a template: beside `~` markers, and the indentation of a `<<-` heredoc.

use super::template::Token;

#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    Quoted,
    /// A heredoc, a template file or a string of a JSON file. HCL reads these a line at a time, so a `~` reaches no
    /// further than the line beside it.
    Lines,
    IndentedLines,
}

pub fn trim(tokens: &mut [Token], spacing: Spacing) {
    if tokens.len() < 2 && spacing != Spacing::IndentedLines {
        return;
    }
    let mut pieces: Vec<_> = (0..tokens.len())
        .map(|at| stripped(tokens, at, spacing))
        .collect();
    if spacing == Spacing::IndentedLines {
        remove_indentation(&mut pieces);
    }
    let texts: Vec<_> = pieces
        .into_iter()
        .map(|lines| lines.map(|lines| lines.concat()))
        .collect();
    for (token, text) in tokens.iter_mut().zip(texts) {
        if let Some(text) = text {
            *token = Token::Text(text);
        }
    }
}

/// The lines of the token at `at`, if it is text, without what the tags beside it strip.
fn stripped(tokens: &[Token], at: usize, spacing: Spacing) -> Option<Vec<&str>> {
    let Token::Text(text) = tokens.get(at)? else {
        return None;
    };
    let mut lines: Vec<&str> = match spacing {
        Spacing::Quoted => vec![text],
        _ => text.split_inclusive('\n').flat_map(as_scanned).collect(),
    };
    let previous = at.checked_sub(1).and_then(|previous| tokens.get(previous));
    if let Some(Token::Tag {
        strips_after: true, ..
    }) = previous
        && let Some(first) = lines.first_mut()
    {
        *first = first.trim_start();
    }
    if let Some(Token::Tag {
        strips_before: true,
        ..
    }) = tokens.get(at + 1)
        && let Some(last) = lines.last_mut()
    {
        *last = last.trim_end();
    }
    Some(lines)
}

/// HCL's scanner takes one character along with a `$` or a `%` just before a line break, so no `~` can strip it.
fn as_scanned(line: &str) -> impl Iterator<Item = &str> {
    let end = match line.as_bytes() {
        [.., b'$' | b'%', _, b'\n'] => line.len() - 1,
        [.., b'$' | b'%', _, b'\r', b'\n'] => line.len() - 2,
        _ => line.len(),
    };
    let (text, line_break) = line.split_at(end);
    [text, line_break]
        .into_iter()
        .filter(|part| !part.is_empty())
}

fn remove_indentation(pieces: &mut [Option<Vec<&str>>]) {
    let mut least = usize::MAX;
    let mut indented = Vec::new();
    let mut starts_line = true;
    for piece in pieces {
        let Some(lines) = piece else {
            if starts_line {
                return;
            }
            continue;
        };
        for line in lines {
            let ends_line = line.ends_with('\n');
            if starts_line && !(ends_line && line.trim_start().is_empty()) {
                least = least.min(
                    line.chars()
                        .take_while(|character| character.is_whitespace())
                        .count(),
                );
                indented.push(line);
            }
            starts_line = ends_line;
        }
    }
    for line in indented {
        let mut rest = line.chars();
        rest.by_ref().take(least).for_each(drop);
        *line = rest.as_str();
    }
}
