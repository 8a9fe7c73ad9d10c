//! The comments in a source, each with the block that it is about.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::module::{File, local_source};
use super::{Module, Source, Tree};
use crate::hcl::{Block, Body, Expr, Layout, parse_with_layout};
use crate::plan::Plan;

/// One line of a comment. A module that is called twice gives it twice.
#[derive(Clone, Debug)]
pub struct Comment {
    /// Without the marks that make it a comment.
    pub text: String,
    pub file: PathBuf,
    pub line: usize,
    /// The resource, data source or module call, by its address with no instance keys.
    pub block: Option<(String, Placement)>,
    /// The `source` of each call on the way here that is not a local path. It may hold a credential.
    pub downloads: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Only other comments stand between it and the block, and no empty line.
    Above,
    Inside,
    /// Inside, at one of several nested blocks of a type, or at one argument of a module call.
    OnPart,
}

impl Source {
    /// The lines of comments that `is_wanted` accepts. It is first asked of each file's whole text.
    pub fn comments(&self, plan: &Plan, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Comment> {
        let mut search = Search {
            is_wanted,
            by_module: HashMap::new(),
            downloads: Vec::new(),
            found: Vec::new(),
        };
        search.visit(self.tree(plan), "");
        search.found
    }
}

struct Search<'a> {
    is_wanted: &'a dyn Fn(&str) -> bool,
    by_module: HashMap<*const Module, Vec<Comment>>,
    downloads: Vec<String>,
    found: Vec<Comment>,
}

impl Search<'_> {
    fn visit(&mut self, tree: &Tree, prefix: &str) {
        let is_wanted = self.is_wanted;
        let read = || {
            let files = tree.module.files.iter();
            files.flat_map(|file| in_file(file, is_wanted)).collect()
        };
        let own = self.by_module.entry(Arc::as_ptr(&tree.module));
        for mut comment in own.or_insert_with(read).iter().cloned() {
            if let Some((address, _)) = &mut comment.block {
                address.insert_str(0, prefix);
            }
            comment.downloads.clone_from(&self.downloads);
            self.found.push(comment);
        }
        for (name, call) in &tree.module.calls {
            let Some(child) = tree.children.get(name) else {
                continue;
            };
            let outer = self.downloads.len();
            if local_source(call).is_none() {
                let source = call.body.value("source").and_then(Expr::as_str);
                self.downloads
                    .push(source.map(|it| it.to_string()).unwrap_or_default());
            }
            self.visit(child, &format!("{prefix}module.{name}."));
            self.downloads.truncate(outer);
        }
    }
}

/// The parser says what is a comment, so that the same words in a string or a heredoc are not taken for one.
fn in_file(file: &File, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Comment> {
    let parsed = is_wanted(&file.text).then(|| parse_with_layout(&file.text));
    let Some(Ok((body, layout))) = parsed else {
        return Vec::new();
    };
    let page = Page {
        text: &file.text,
        body,
        layout,
    };
    let line_breaks: Vec<_> = memchr::memchr_iter(b'\n', file.text.as_bytes()).collect();
    let mut found = Vec::new();
    for (&start, &end) in &page.layout.comments {
        let first_line = line_breaks.partition_point(|at| *at < start) + 1;
        let lines = page.slice(start..end).lines().zip(first_line..);
        for (text, line) in lines.filter(|(text, _)| is_wanted(text)) {
            let text = text.trim();
            let text = text.strip_suffix("*/").unwrap_or(text);
            found.push(Comment {
                text: text.trim_start_matches(['#', '/', '*']).trim().to_owned(),
                file: file.path.clone(),
                line,
                block: (page.subject_of(start..end)).filter(|(_, placement)| {
                    *placement != Placement::Above || !page.has_dead_block(start)
                }),
                downloads: Vec::new(),
            });
        }
    }
    found
}

struct Page<'a> {
    text: &'a str,
    body: Body,
    layout: Layout,
}

impl Page<'_> {
    fn slice(&self, range: Range<usize>) -> &str {
        self.text.get(range).unwrap_or_default()
    }

    fn subject_of(&self, comment: Range<usize>) -> Option<(String, Placement)> {
        let (block, is_above) = self.block_at(&self.body, &comment)?;
        let address = match (block.kind.as_str(), block.labels.as_slice()) {
            ("resource", [kind, name]) => format!("{kind}.{name}"),
            ("data", [kind, name]) => format!("data.{kind}.{name}"),
            ("module", [name]) => format!("module.{name}"),
            _ => return None,
        };
        let is_on_first_line = || {
            !self
                .slice(block.position.offset..comment.start)
                .contains('\n')
        };
        let placement = if is_above {
            Placement::Above
        } else if self.is_on_one_of_several(&block.body, &comment)
            || (block.kind == "module" && !is_on_first_line())
        {
            Placement::OnPart
        } else {
            Placement::Inside
        };
        Some((address, placement))
    }

    /// Whether a block that was commented out lies between here and the next real one. The comment was that block's.
    fn has_dead_block(&self, start: usize) -> bool {
        let next = (self.body.blocks).partition_point(|block| block.position.offset < start);
        let end = self
            .body
            .blocks
            .get(next)
            .map_or(start, |it| it.position.offset);
        self.slice(start..end).lines().any(|line| {
            let line = line.trim_start_matches(['#', '/', '*', ' ', '\t']);
            let (kind, labels) = line.split_once(char::is_whitespace).unwrap_or_default();
            ["resource", "data", "module"].contains(&kind)
                && labels.trim_start().starts_with('"')
                && labels.contains('{')
        })
    }

    /// The block of `body` that a comment is in or ends the last line of, else the one that it is above, with `true`.
    fn block_at<'b>(&self, body: &'b Body, comment: &Range<usize>) -> Option<(&'b Block, bool)> {
        let next = (body.blocks).partition_point(|block| block.position.offset < comment.start);
        if let Some(block) = next.checked_sub(1).and_then(|at| body.blocks.get(at)) {
            let end = *self.layout.block_ends.get(&block.position.offset)?;
            if comment.start < end || !self.slice(end..comment.start).contains('\n') {
                return Some((block, false));
            }
        }
        let block = body.blocks.get(next)?;
        let mut gap_start = comment.end;
        let later = self
            .layout
            .comments
            .range(comment.end..block.position.offset);
        let stops = later.map(|(start, end)| (*start, *end));
        for (start, end) in stops.chain([(block.position.offset, 0)]) {
            let gap = self.slice(gap_start..start);
            if !gap.trim().is_empty() || gap.matches('\n').count() > 1 {
                return None;
            }
            gap_start = end;
        }
        Some((block, true))
    }

    fn is_on_one_of_several(&self, body: &Body, comment: &Range<usize>) -> bool {
        self.block_at(body, comment).is_some_and(|(nested, _)| {
            nested.is_dynamic()
                || body.blocks_of(nested.name()).count() > 1
                || self.is_on_one_of_several(&nested.body, comment)
        })
    }
}
