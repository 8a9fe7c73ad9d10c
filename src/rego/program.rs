//! A compiled policy: its definitions, and the tree of documents that they make.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::ast::Annotation;
use super::builtins::Patterns;
use super::ir::{Branch, Query};
use super::{Sources, Span};
use crate::value::{Site, Str, Value};

/// Compiled once, and shared by the evaluators of all threads.
#[derive(Debug)]
pub struct Program {
    pub(super) sources: Sources,
    pub(super) tree: Tree,
    pub(super) definitions: Vec<Definition>,
    pub(super) query: Option<Query>,
    pub(super) sites: Vec<Span>,
    pub(super) prints: bool,
    pub(super) strings: HashSet<Str>,
    pub(super) patterns: Patterns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefinitionId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    /// `p := v`, `p[k] := v` or `p if …`.
    Value,
    /// `p contains v`.
    Contains,
    Function,
}

/// One rule as it stands in the source, with its `else` branches.
#[derive(Debug)]
pub struct Definition {
    pub id: DefinitionId,
    pub package: Vec<Str>,
    /// The first part of the head.
    pub name: Str,
    pub kind: DefinitionKind,
    pub is_default: bool,
    pub span: Span,
    pub head_span: Span,
    /// The METADATA that applies, nearest first: the rule's, its document's, its package's, then outer packages'.
    pub annotations: Vec<Annotation>,
    pub(super) node: NodeId,
    pub(super) branches: Vec<Branch>,
    /// The rules and functions that it may evaluate directly.
    pub(super) uses: BTreeSet<NodeId>,
    pub(super) input_paths: BTreeSet<Vec<Str>>,
    /// Where some of those two are only under a `with input as`, the others.
    pub(super) of_given_input: Option<Reads>,
    /// It, or a rule that it uses, names `after_unknown`.
    pub(super) asks_where_holes_are: bool,
    /// It, or a rule that it uses, prints or can tell an unknown from a known value. So it matters on which view of a
    /// plan it runs, and that no solution is skipped.
    pub is_observant: bool,
}

/// The rules and the parts of `input` that some literals read.
#[derive(Debug, Default)]
pub(super) struct Reads {
    pub uses: BTreeSet<NodeId>,
    pub input_paths: BTreeSet<Vec<Str>>,
}

impl Definition {
    pub(super) fn add_reads_of_another_input(&mut self, reads: Reads) {
        if reads.uses.is_empty() && reads.input_paths.is_empty() {
            return;
        }
        self.of_given_input = Some(Reads {
            uses: self.uses.clone(),
            input_paths: self.input_paths.clone(),
        });
        self.uses.extend(reads.uses);
        self.input_paths.extend(reads.input_paths);
    }
}

impl Program {
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// In the order of the modules, and of the rules in each.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    pub fn definition(&self, id: DefinitionId) -> &Definition {
        &self.definitions[id.0]
    }

    /// Whether any definition calls `print`.
    pub fn prints(&self) -> bool {
        self.prints
    }

    /// Whether any definition has this string, in quotes or as a key after a dot.
    pub fn spells_out(&self, text: &str) -> bool {
        self.strings.contains(text)
    }

    /// The expression that needed a hole.
    pub fn span(&self, site: Site) -> Span {
        self.sites[site.0.get() as usize - 1]
    }

    /// These definitions, and every one that they may evaluate.
    pub fn reachable(
        &self,
        roots: impl IntoIterator<Item = DefinitionId>,
    ) -> BTreeSet<DefinitionId> {
        self.reachable_by(roots, |definition| &definition.uses)
    }

    fn reachable_by(
        &self,
        roots: impl IntoIterator<Item = DefinitionId>,
        uses: impl Fn(&Definition) -> &BTreeSet<NodeId>,
    ) -> BTreeSet<DefinitionId> {
        let mut pending: Vec<DefinitionId> = roots.into_iter().collect();
        let mut reached = BTreeSet::new();
        let mut nodes = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                let fresh = uses(self.definition(id))
                    .iter()
                    .filter(|node| nodes.insert(**node));
                pending.extend(fresh.flat_map(|node| self.tree[*node].all_definitions()));
            }
        }
        reached
    }

    /// The constant start of each reference to `input` that these definitions can reach. The empty path stands for
    /// the whole input.
    pub fn input_paths(&self, roots: impl IntoIterator<Item = DefinitionId>) -> BTreeSet<Vec<Str>> {
        let reached = self.reachable(roots);
        reached
            .into_iter()
            .flat_map(|id| self.definition(id).input_paths.iter().cloned())
            .collect()
    }

    /// Those of [`Program::input_paths`] that are not only read under a `with input as`.
    pub fn paths_of_given_input(
        &self,
        roots: impl IntoIterator<Item = DefinitionId>,
    ) -> BTreeSet<Vec<Str>> {
        let reached = self.reachable_by(roots, |it| {
            (it.of_given_input.as_ref()).map_or(&it.uses, |reads| &reads.uses)
        });
        let paths = reached
            .into_iter()
            .map(|id| self.definition(id))
            .flat_map(|it| {
                (it.of_given_input.as_ref()).map_or(&it.input_paths, |reads| &reads.input_paths)
            });
        paths.cloned().collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeId(pub usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum NodeKind {
    /// A package, or a part of a rule's head that only leads to other rules.
    #[default]
    Branching,
    Complete,
    Set,
    /// Rules whose heads go on with a variable key.
    Object,
    Function(usize),
}

#[derive(Debug, Default)]
pub(super) struct Node {
    pub path: Vec<Value>,
    pub kind: NodeKind,
    pub children: BTreeMap<Value, NodeId>,
    pub definitions: Vec<DefinitionId>,
    pub default: Option<DefinitionId>,
    /// A rule's head starts here, so the package above knows it by this name.
    pub is_rule_name: bool,
    /// Every branch gives the same constant, so the first sure solution settles the rule.
    pub is_uniform: bool,
}

impl Node {
    pub fn all_definitions(&self) -> impl Iterator<Item = DefinitionId> {
        self.definitions.iter().copied().chain(self.default)
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, NodeKind::Function(_))
    }

    pub fn name(&self) -> String {
        let part = |key: &Value| {
            key.as_str()
                .map_or_else(|| format!("[{key:?}]"), |name| format!(".{name}"))
        };
        std::iter::once("data".to_owned())
            .chain(self.path.iter().map(part))
            .collect()
    }
}

#[derive(Debug)]
pub(super) struct Tree(Vec<Node>);

impl Tree {
    pub const ROOT: NodeId = NodeId(0);

    pub fn new() -> Tree {
        Tree(vec![Node::default()])
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.0.len()).map(NodeId)
    }

    pub fn insert(&mut self, path: impl IntoIterator<Item = Value>) -> NodeId {
        path.into_iter().fold(Tree::ROOT, |parent, key| {
            let next = NodeId(self.0.len());
            let child = *self[parent].children.entry(key.clone()).or_insert(next);
            if child == next {
                let path = self[parent].path.iter().cloned().chain([key]).collect();
                self.0.push(Node {
                    path,
                    ..Node::default()
                });
            }
            child
        })
    }

    pub fn find<'a>(&self, path: impl IntoIterator<Item = &'a Value>) -> Option<NodeId> {
        path.into_iter().try_fold(Tree::ROOT, |node, key| {
            self[node].children.get(key).copied()
        })
    }

    /// The nodes with rules that a reference below `node` may evaluate. A key of `None` may be any.
    pub fn rules_below(&self, node: NodeId, keys: &[Option<&Value>], found: &mut BTreeSet<NodeId>) {
        let own = &self[node];
        let keys = if own.kind == NodeKind::Branching {
            keys
        } else {
            &[]
        };
        if own.kind != NodeKind::Branching && !own.is_function() {
            found.insert(node);
        }
        let rest = keys.get(1..).unwrap_or_default();
        match keys.first() {
            Some(Some(key)) => own
                .children
                .get(key)
                .into_iter()
                .for_each(|child| self.rules_below(*child, rest, found)),
            _ => own
                .children
                .values()
                .for_each(|child| self.rules_below(*child, rest, found)),
        }
    }
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.0[id.0]
    }
}

impl std::ops::IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.0[id.0]
    }
}
