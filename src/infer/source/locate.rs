//! From an address to a place in the source.

use std::path::PathBuf;

use super::module::local_source;
use super::{Module, Source, Tree};
use crate::hcl::{Block, Position};
use crate::plan::{Address, ModulePath, Path, Plan, Step};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// Relative to the working folder, if the source's path was.
    pub file: PathBuf,
    pub line: usize,
    pub column: usize,
}

impl Source {
    /// Where a resource, a module or `output.NAME` is declared; with `path`, the nearest attribute or block that is
    /// written out. Whatever lies in an installed module is located at the call.
    pub fn locate(&self, plan: &Plan, address: &str, path: Option<&Path>) -> Option<Location> {
        let root = self.tree(plan);
        if let Some(output) = address
            .strip_prefix("output.")
            .and_then(|name| root.module.outputs.get(name))
        {
            return root.module.location(output.position);
        }
        let resource = address.parse::<Address>().ok();
        let modules = match &resource {
            Some(resource) => resource.module.clone(),
            None => address.parse::<ModulePath>().ok()?,
        };
        let (mut tree, mut last_call): (&Tree, _) = (root, None);
        for name in modules.names() {
            let Some(call) = tree.module.calls.get(name) else {
                return last_call;
            };
            last_call = tree.module.location(call.position);
            match tree
                .children
                .get(name)
                .filter(|_| local_source(call).is_some())
            {
                Some(child) => tree = child,
                None => return last_call,
            }
        }
        let name =
            resource.map(|at| format!("{}{}.{}", at.mode.prefix(), at.resource_type, at.name));
        let Some(block) = name.and_then(|name| tree.module.resources.get(name.as_str())) else {
            return last_call;
        };
        tree.module
            .location(nearest(block, path.map_or(&[], |path| &path.0)))
    }
}

impl Module {
    pub fn location(&self, position: Position) -> Option<Location> {
        let file = self.files.get(position.file)?;
        let (line, column) = file.line_and_column(position.offset);
        Some(Location {
            file: file.path.clone(),
            line,
            column,
        })
    }
}

fn nearest(block: &Block, steps: &[Step]) -> Position {
    let (Some(body), [Step::Key(name), rest @ ..]) = (block.content(), steps) else {
        return block.position;
    };
    if let Some(attribute) = body.attribute(name) {
        return attribute.position;
    }
    let rest = if let [Step::Index(_), rest @ ..] = rest {
        rest
    } else {
        rest
    };
    let mut nested = body.blocks_of(name);
    match (nested.next(), nested.next()) {
        (Some(only), None) => nearest(only, rest),
        // A plan lists the blocks of a set in its own order, so an index does not say which one is meant.
        (Some(first), Some(_)) => first.position,
        (None, _) => block.position,
    }
}
