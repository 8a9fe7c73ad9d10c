//! What can be said of whole rules: that none needs itself, which give one constant, and which cannot raise an error.

use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::rego::ast::{Rule, TermKind};
use crate::rego::builtins::HOLES_KEY;
use crate::rego::ir::{Callee, Check, Container, Expr, ExprKind, Generator, Op, Operation, Step};
use crate::rego::program::{NodeId, NodeKind, Program};
use crate::rego::visit::Node;
use crate::rego::{Error, ErrorKind, HostFunction};
use crate::value::{Str, Value};

/// Every node, each after those that it uses.
pub fn dependency_order(program: &Program) -> Result<Vec<NodeId>, Error> {
    let uses = |node: NodeId| -> Vec<NodeId> {
        let definitions = program.tree[node]
            .all_definitions()
            .map(|id| program.definition(id));
        definitions
            .flat_map(|definition| definition.uses.iter().copied())
            .collect()
    };
    let mut order = Vec::new();
    let mut done = BTreeSet::new();
    let mut on_path = BTreeSet::new();
    let mut path: Vec<(NodeId, Vec<NodeId>)> = Vec::new();
    let mut roots = program.tree.ids();
    loop {
        let next = match path.last_mut() {
            Some((_, pending)) => pending.pop(),
            None => roots.next(),
        };
        match next {
            Some(node) if done.contains(&node) => {}
            Some(node) if on_path.insert(node) => path.push((node, uses(node))),
            Some(node) => {
                let cycle: Vec<NodeId> = path
                    .iter()
                    .map(|(own, _)| *own)
                    .skip_while(|own| *own != node)
                    .collect();
                return Err(recursion(program, &cycle));
            }
            None => {
                let Some((node, _)) = path.pop() else {
                    return Ok(order);
                };
                done.insert(node);
                order.push(node);
            }
        }
    }
}

fn recursion(program: &Program, cycle: &[NodeId]) -> Error {
    let names: Vec<String> = cycle
        .iter()
        .chain(&cycle[..1])
        .map(|node| program.tree[*node].name())
        .collect();
    let second = cycle.get(1).unwrap_or(&cycle[0]);
    let mut definitions = program.tree[cycle[0]]
        .all_definitions()
        .map(|id| program.definition(id));
    let span = definitions
        .find(|own| own.uses.contains(second))
        .map(|own| own.head_span)
        .unwrap_or_default();
    Error::new(
        ErrorKind::Recursion,
        span,
        format!("the rule {} is recursive: {}", names[0], names.join(" -> ")),
    )
    .with_help("Rego has no recursion. `walk` and `graph.reachable` do most of what it would.")
}

pub fn mark_uniform_rules(program: &mut Program) {
    for node in program.tree.ids() {
        let branches = program.tree[node]
            .definitions
            .iter()
            .flat_map(|id| &program.definition(*id).branches);
        let values: Vec<_> = branches.map(|branch| branch.constant.as_ref()).collect();
        program.tree[node].is_uniform = values
            .iter()
            .all(|value| value.is_some() && *value == values[0]);
    }
}

/// Adds the strings of a rule to `strings`, and tells whether the key that lists an input's holes is among them.
pub fn note_strings(rule: &Rule, strings: &mut HashSet<Str>) -> bool {
    let mut names_holes_key = false;
    rule.visit(&mut |node| {
        if let Node::Term(term) = node
            && let TermKind::Scalar(Value::String(text)) = &term.kind
        {
            names_holes_key |= text == HOLES_KEY;
            strings.insert(text.clone());
        }
    });
    names_holes_key
}

pub fn calls_host(rule: &Rule, host: &[HostFunction]) -> bool {
    let mut calls = false;
    rule.visit(&mut |node| {
        if let Node::Term(term) = node
            && let TermKind::Call(path, _) = &term.kind
        {
            let parts = || path.iter().map(|part| part.as_str());
            calls |= host.iter().any(|it| it.name.split('.').eq(parts()));
        }
    });
    calls
}

pub fn mark_rules_that_ask_where_holes_are(program: &mut Program, order: &[NodeId]) {
    let mut asking = BTreeSet::new();
    let mut observant = BTreeSet::new();
    for node in order {
        for id in program.tree[*node].all_definitions() {
            let definition = &mut program.definitions[id.0];
            definition.asks_where_holes_are |= !definition.uses.is_disjoint(&asking);
            if definition.asks_where_holes_are {
                asking.insert(*node);
            }
            definition.is_observant |= !definition.uses.is_disjoint(&observant);
            if definition.is_observant {
                observant.insert(*node);
            }
        }
    }
}

/// Knows what has no effect but its result, so that skipping it hides neither an error nor a `print`.
pub struct Quiet(BTreeSet<NodeId>);

impl Quiet {
    pub fn of(program: &Program, order: &[NodeId]) -> Quiet {
        let mut quiet = Quiet(BTreeSet::new());
        for id in order {
            let node = &program.tree[*id];
            let steps = || definitions_steps(program, *id);
            let has_one_value = match node.kind {
                NodeKind::Branching | NodeKind::Object => false,
                NodeKind::Set => true,
                _ => {
                    node.is_uniform
                        || node.definitions.len() == 1
                            && steps().all(|step| matches!(step.op, Op::Check(_)))
                }
            };
            if has_one_value && steps().all(|step| quiet.step(step)) {
                quiet.0.insert(*id);
            }
        }
        quiet
    }

    pub fn step(&self, step: &Step) -> bool {
        let body = |steps: &[Step]| steps.iter().all(|step| self.step(step));
        match &step.op {
            Op::Check(Check::Test(value) | Check::Match(_, value)) => self.expr(value),
            Op::Check(Check::Compare(_, left, right)) => self.expr(left) && self.expr(right),
            Op::Check(Check::Collect(inner, _)) => {
                inner.container != Container::Object && body(&inner.body)
            }
            Op::Check(Check::Not(steps)) => body(steps),
            Op::Check(Check::Every {
                domain,
                body: steps,
                ..
            }) => self.expr(domain) && body(steps),
            Op::Generate(Generator::Iterate(iteration)) => self.expr(&iteration.collection),
            Op::Generate(Generator::Walk { root, .. }) => self.expr(root),
            Op::Check(Check::Print(_))
            | Op::Generate(Generator::Data { .. } | Generator::With { .. }) => false,
        }
    }

    fn expr(&self, expr: &Expr) -> bool {
        expr.all(&mut |kind| match kind {
            ExprKind::Document(node)
            | ExprKind::Apply(Operation::Call(Callee::Function(node)), _) => self.0.contains(node),
            ExprKind::Apply(Operation::Call(Callee::Builtin(builtin, _)), _) => {
                builtin.pure && builtin.supported
            }
            ExprKind::Apply(Operation::Call(Callee::Host(_)) | Operation::Template, _) => false,
            _ => true,
        })
    }
}

fn definitions_steps(program: &Program, node: NodeId) -> impl Iterator<Item = &Step> {
    let definitions = program.tree[node]
        .all_definitions()
        .map(|id| program.definition(id));
    definitions
        .flat_map(|definition| &definition.branches)
        .flat_map(|branch| &branch.steps)
}
