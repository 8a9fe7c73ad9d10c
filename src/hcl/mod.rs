//! Terraform's syntax, in which native and JSON files look alike. Files of provider facts are written in it too.
//!
//! A module may mix `.tf` and `.tf.json` files. Both are parsed into the small tree here, so that evaluation is written
//! once. Syntax that the tree does not model is kept as an expression of unknown value.

mod json;
mod native;
mod references;

use std::collections::BTreeMap;

use unicode_normalization::{UnicodeNormalization, is_nfc_stream_safe};

use crate::value::Str;

pub use json::parse as parse_json;
pub use native::{
    leading_expression, parse as parse_native, parse_with_layout, template as parse_template,
};
pub use references::Reference;

/// A byte offset in one of a module's files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    pub file: usize,
    pub offset: usize,
}

/// What a native file's tree leaves out. Each map leads from the offset of a start to that of its end.
#[derive(Debug, Default)]
pub struct Layout {
    pub comments: BTreeMap<usize, usize>,
    pub block_ends: BTreeMap<usize, usize>,
}

#[derive(Debug)]
pub enum SyntaxError {
    Invalid { offset: usize, cause: String },
    TooDeep,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
    /// JSON writes a nested block as it writes an object, so any attribute may be a block.
    pub is_json: bool,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Str,
    pub value: Expr,
    pub position: Position,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Str,
    pub labels: Vec<Str>,
    pub body: Body,
    pub position: Position,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// Valid syntax whose meaning is not modelled.
    Opaque,
    Null,
    Bool(bool),
    /// As written, so that no digit is lost.
    Number(Str),
    String(Str),
    Template(Vec<Part>),
    Tuple(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    Name(Str),
    Traversal(Box<Expr>, Vec<Access>),
    Call {
        name: Str,
        arguments: Vec<Expr>,
        expands_last: bool,
    },
    Not(Box<Expr>),
    Binary(BinaryOperator, Box<(Expr, Expr)>),
    Conditional(Box<(Expr, Expr, Expr)>),
    For(Box<For>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BinaryOperator {
    Or,
    And,
    Eq,
    NotEq,
    Less,
    LessEq,
    Greater,
    GreaterEq,
    Plus,
    Minus,
    Mul,
    Div,
    Mod,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Access {
    Attribute(Str),
    Index(Expr),
    /// Applies its accesses to each element.
    Splat(Vec<Access>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(Str),
    Value(Expr),
    If(Expr, Vec<Part>, Vec<Part>),
    For(Loop, Vec<Part>),
}

/// `for key, value in collection`
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub key: Option<Str>,
    pub value: Str,
    pub collection: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct For {
    pub over: Loop,
    /// Present when the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    pub groups: bool,
    pub condition: Option<Expr>,
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name == name)
    }

    pub fn value(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    /// The blocks that make up `name`, dynamic ones included.
    pub fn blocks_of<'b>(&'b self, name: &str) -> impl Iterator<Item = &'b Block> {
        self.blocks.iter().filter(move |block| block.name() == name)
    }
}

impl Block {
    pub fn is_dynamic(&self) -> bool {
        self.kind == "dynamic"
    }

    /// The name under which a plan holds this nested block.
    pub fn name(&self) -> &Str {
        self.labels
            .first()
            .filter(|_| self.is_dynamic())
            .unwrap_or(&self.kind)
    }

    /// What each generated block holds, or the block's own body where it is not dynamic.
    pub fn content(&self) -> Option<&Body> {
        if self.is_dynamic() {
            self.body
                .blocks_of("content")
                .next()
                .map(|block| &block.body)
        } else {
            Some(&self.body)
        }
    }

    /// The name by which a dynamic block's content reads the current element.
    pub fn iterator(&self) -> Option<&Str> {
        match self.body.value("iterator") {
            None => Some(self.name()),
            Some(Expr::Name(name) | Expr::String(name)) => Some(name),
            Some(_) => None,
        }
    }
}

/// `text` in Unicode normal form C, in which Terraform keeps every string and every key.
pub fn normalised(text: Str) -> Str {
    if text.is_ascii() || is_nfc_stream_safe(&text) {
        return text;
    }
    text.chars().stream_safe().nfc().collect::<String>().into()
}

impl Expr {
    fn string(text: &str) -> Self {
        Self::String(normalised(text.into()))
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = self {
            Some(*flag)
        } else {
            None
        }
    }

    /// One string, or each of a list of them.
    pub fn as_strings(&self) -> Option<Vec<Str>> {
        match self {
            Self::Tuple(items) => items.iter().map(|it| it.as_str().cloned()).collect(),
            only => Some(vec![only.as_str()?.clone()]),
        }
    }

    /// The members of an object whose keys are all written out.
    pub fn as_members(&self) -> Option<Vec<(&Str, &Self)>> {
        let Self::Object(members) = self else {
            return None;
        };
        let members = members.iter();
        members
            .map(|(key, value)| Some((key.as_str()?, value)))
            .collect()
    }

    pub fn as_str(&self) -> Option<&Str> {
        if let Self::String(text) = self {
            Some(text)
        } else {
            None
        }
    }
}

#[cfg(test)]
pub fn parse_expression(text: &str) -> Expr {
    let body = parse_native(&format!("value = {text}\n"), 0, 256)
        .unwrap_or_else(|error| panic!("{text}: {error:?}"));
    body.value("value").unwrap().clone()
}
