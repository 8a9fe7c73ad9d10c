//! One module's declarations, gathered from its files.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use crate::hcl::{Attribute, Block, Body, Expr, Position};
use crate::value::Str;

#[derive(Debug)]
pub struct File {
    pub path: PathBuf,
    pub text: String,
    pub is_override: bool,
}

impl File {
    /// The line and the column of `offset`, both from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = self
            .text
            .get(..self.text.floor_char_boundary(offset))
            .unwrap_or_default();
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        (
            line,
            before
                .chars()
                .rev()
                .take_while(|character| *character != '\n')
                .count()
                + 1,
        )
    }
}

#[derive(Debug, Default)]
pub struct Module {
    pub files: Vec<File>,
    pub folder: PathBuf,
    /// False where Terraform would refuse the folder, as when something is declared twice. Then none of it is used.
    pub is_whole: bool,
    /// Whether a file could not be read. What the others declare holds, since nothing may be declared twice.
    pub has_gaps: bool,
    pub variables: BTreeMap<Str, Block>,
    pub locals: HashMap<Str, Attribute>,
    pub outputs: BTreeMap<Str, Block>,
    pub calls: BTreeMap<Str, Block>,
    /// By `TYPE.NAME` or `data.TYPE.NAME`.
    pub resources: BTreeMap<Str, Block>,
}

impl Module {
    pub fn forget_declarations(&mut self) {
        self.variables.clear();
        self.locals.clear();
        self.outputs.clear();
        self.calls.clear();
        self.resources.clear();
    }

    /// Adds a file's declarations, and returns where one of them repeats another.
    pub fn declare(&mut self, file: Body, is_override: bool) -> Option<Position> {
        let mut repeated = None;
        for block in file.blocks {
            let (declared, name) = match (block.kind.as_str(), block.labels.as_slice()) {
                ("locals", []) => {
                    for local in block.body.attributes {
                        let position = local.position;
                        if self.locals.insert(local.name.clone(), local).is_some() && !is_override {
                            repeated = Some(position);
                        }
                    }
                    continue;
                }
                ("variable", [name]) => (&mut self.variables, name.clone()),
                ("output", [name]) => (&mut self.outputs, name.clone()),
                ("module", [name]) => (&mut self.calls, name.clone()),
                ("resource", [kind, name]) => {
                    (&mut self.resources, format!("{kind}.{name}").into())
                }
                ("data", [kind, name]) => {
                    (&mut self.resources, format!("data.{kind}.{name}").into())
                }
                _ => continue,
            };
            match declared.entry(name) {
                Entry::Occupied(mut earlier) => {
                    if !is_override {
                        repeated = Some(block.position);
                    }
                    merge(&mut earlier.get_mut().body, block.body);
                }
                // An override is only a part of its block. The rest is in a file that could not be read.
                Entry::Vacant(_) if is_override => {}
                Entry::Vacant(vacant) => {
                    vacant.insert(block);
                }
            }
        }
        repeated
    }
}

/// An override replaces each attribute that it sets, and all the nested blocks of each type that it has.
fn merge(base: &mut Body, mut over: Body) {
    let is_replaced =
        |name: &str| over.attribute(name).is_some() || over.blocks_of(name).next().is_some();
    base.attributes
        .retain(|attribute| !is_replaced(&attribute.name));
    // `lifecycle` merges by argument. Keeping both can only make more attributes count as ignored.
    base.blocks
        .retain(|block| block.kind == "lifecycle" || !is_replaced(block.name()));
    base.attributes.append(&mut over.attributes);
    base.blocks.append(&mut over.blocks);
    base.is_json |= over.is_json;
}

/// The path that a call's `source` gives, if the module is local and not installed.
pub fn local_source(call: &Block) -> Option<&str> {
    let source = call.body.value("source").and_then(Expr::as_str)?;
    ["./", "../", ".\\", "..\\"]
        .iter()
        .any(|start| source.starts_with(start))
        .then_some(source)
}
