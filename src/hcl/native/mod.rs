//! From HCL text to [`Body`], by the grammar that Terraform's own parser follows.
//!
//! The parser is the project's own because a value's every character matters here. Where a line break ends an
//! expression, which keys may repeat and how far `~` reaches must all be as in Terraform. It may accept text that
//! Terraform refuses, since no plan comes from such text. An error never quotes the text, which may hold a secret.

mod expression;
mod parser;
mod spacing;
mod template;

use foldhash::HashSet;

use super::{Attribute, Block, Body, Expr, Layout, Position, SyntaxError};
use parser::{LineBreaks, Parsed, Parser};

/// How deep a template or an expression may nest where it comes from a string.
const DEEPEST_IN_STRING: usize = 64;

pub fn parse(text: &str, file: usize, max_depth: usize) -> Result<Body, SyntaxError> {
    let mut parser = Parser::new(text, max_depth);
    let mut body = parser.body(file)?;
    parser.finish("an argument or a block")?;
    hoist_scoped_data(&mut body);
    Ok(body)
}

/// A data source inside a `check` block has the same address in a plan as one beside it.
fn hoist_scoped_data(body: &mut Body) {
    let mut scoped = Vec::new();
    for check in body.blocks.iter_mut().filter(|it| it.kind == "check") {
        scoped.extend(check.body.blocks.extract_if(.., |it| it.kind == "data"));
    }
    body.blocks.append(&mut scoped);
}

/// Reads a file again, with its comments. It was held to the limit on depth the first time.
pub fn parse_with_layout(text: &str) -> Result<(Body, Layout), SyntaxError> {
    let mut parser = Parser::new(text, usize::MAX);
    parser.layout = Some(Layout::default());
    let body = parser.body(0)?;
    parser.finish("an argument or a block")?;
    Ok((body, parser.layout.unwrap_or_default()))
}

/// A template that stands alone: a template file, or a string of a JSON file.
pub fn template(text: &str) -> Result<Expr, SyntaxError> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    Parser::new(text, DEEPEST_IN_STRING).bare_template()
}

/// A string of a JSON file that holds a bare expression, such as a type.
pub(super) fn expression(text: &str) -> Result<Expr, SyntaxError> {
    let mut parser = Parser::new(text, DEEPEST_IN_STRING);
    parser.nested(LineBreaks::AreSpace, |parser| {
        let expression = parser.expression()?;
        parser.finish("the end of the expression")?;
        Ok(expression)
    })
}

/// The expression with which `text` starts, after any blank lines and comments, and where it lies.
pub fn leading_expression(text: &str) -> Option<(Expr, std::ops::Range<usize>)> {
    let mut parser = Parser::new(text, DEEPEST_IN_STRING);
    while parser.eat_line_break() {}
    let start = parser.offset();
    let expression = parser.expression().ok()?;
    Some((expression, start..parser.offset()))
}

impl Parser<'_> {
    fn body(&mut self, file: usize) -> Parsed<Body> {
        let mut body = Body::default();
        let mut names = HashSet::default();
        loop {
            while self.eat_line_break() {}
            let position = Position {
                file,
                offset: self.offset(),
            };
            let Some(name) = self.name() else {
                return Ok(body);
            };
            if self.eat("=") {
                if !names.insert(name) {
                    return Err(self.invalid("an argument is set twice"));
                }
                body.attributes.push(Attribute {
                    name: name.into(),
                    value: self.expression()?,
                    position,
                });
            } else {
                body.blocks.push(self.block(name, position)?);
            }
            if !(self.eat_line_break() || self.sees("}") || self.rest.is_empty()) {
                return Err(self.expected("a line break"));
            }
        }
    }

    fn block(&mut self, kind: &str, position: Position) -> Parsed<Block> {
        let mut labels = Vec::new();
        while !self.eat("{") {
            let label = if self.eat("\"") {
                self.quoted_template()?.as_str().cloned()
            } else {
                self.name().map(Into::into)
            };
            labels.push(label.ok_or_else(|| self.expected("`=`, a label or `{`"))?);
        }
        let body = self.nested(LineBreaks::EndItems, |this| this.body(position.file))?;
        self.require("}")?;
        let end = self.offset();
        if let Some(layout) = &mut self.layout {
            layout.block_ends.insert(position.offset, end);
        }
        Ok(Block {
            kind: kind.into(),
            labels,
            body,
            position,
        })
    }
}
