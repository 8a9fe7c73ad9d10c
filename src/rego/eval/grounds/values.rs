//! The origins of expressions: references, builtins, functions and rules.

use std::rc::Rc;

use super::Tracer;
use super::origin::{Ground, Likeness, Origin, Place, add, forget_open_tests};
use crate::rego::ir::{Callee, Container, Expr, ExprKind, Operation};
use crate::rego::program::{NodeId, NodeKind};
use crate::value::Value;

/// The builtins whose result a reader takes for the argument itself.
const SAME_VALUE: [&str; 5] = [
    "json.unmarshal",
    "lower",
    "to_number",
    "trim_space",
    "upper",
];

impl<'a> Tracer<'a> {
    /// `wanted` is the truth that the solution needs of the expression, where it is a condition.
    pub(super) fn trace(
        &mut self,
        expr: &'a Expr,
        frame: &[Value],
        origins: &[Origin<'a>],
        wanted: Option<bool>,
    ) -> Origin<'a> {
        let (operation, operands) = match &expr.kind {
            ExprKind::Constant(_) | ExprKind::Input | ExprKind::BaseData => {
                return Origin::default();
            }
            ExprKind::Slot(slot) => return origins[*slot].clone(),
            ExprKind::Document(node) => return self.document(*node, wanted),
            ExprKind::Apply(operation, operands) => (operation, &operands[..]),
        };
        match (operation, operands) {
            (Operation::Path, [root, keys @ ..]) => self.path(root, keys, frame, origins),
            (Operation::Call(Callee::Function(node)), _) => {
                self.call(*node, operands, frame, origins, wanted)
            }
            (Operation::Call(Callee::Builtin(builtin, _)), [object, key, _])
                if builtin.name == "object.get" =>
            {
                let origin = self.trace(object, frame, origins, None);
                let start = self.start_of(&origin, object, frame);
                let key = self.value(key, frame).unwrap_or_default();
                let keys = key.as_array().unwrap_or(std::slice::from_ref(&key));
                self.below(origin, start, keys.iter().cloned())
            }
            (Operation::Call(Callee::Builtin(builtin, _)), [only])
                if SAME_VALUE.contains(&builtin.name) =>
            {
                self.trace(only, frame, origins, None)
            }
            _ => {
                let parts = operands.iter();
                let parts = parts.map(|part| self.trace(part, frame, origins, None));
                let parts: Vec<_> = parts.collect();
                let members = self.by_key(operation, operands, &parts, frame);
                Origin {
                    parts: members,
                    ..self.computed(parts)
                }
            }
        }
    }

    /// The members of an array or an object that is being built, so that each is still known when it is taken out.
    fn by_key(
        &mut self,
        operation: &Operation,
        operands: &'a [Expr],
        parts: &[Origin<'a>],
        frame: &[Value],
    ) -> Option<Rc<[(Value, Origin<'a>)]>> {
        let numbered = parts.iter().enumerate();
        match operation {
            _ if !parts.iter().any(Origin::has_content) => None,
            Operation::Build(Container::Array) => {
                Some(numbered.map(|(at, it)| (at.into(), it.clone())).collect())
            }
            Operation::Build(Container::Object) => (numbered.skip(1).step_by(2))
                .map(|(at, it)| Some((self.value(&operands[at - 1], frame)?, it.clone())))
                .collect(),
            _ => None,
        }
    }

    fn computed(&mut self, parts: Vec<Origin<'a>>) -> Origin<'a> {
        let mut origin = Origin::default();
        for mut part in parts {
            origin.is_label |= part.is_label;
            // A whole thing in a message or a tuple is no reason for anything.
            part.place.take_if(|place| place.keys.is_empty());
            let from = self.flatten(part).into_iter();
            add(
                &mut origin.from,
                from.filter(|it| !matches!(it, Ground::Sought(_))),
            );
        }
        origin
    }

    fn path(
        &mut self,
        root: &'a Expr,
        keys: &'a [Expr],
        frame: &[Value],
        origins: &[Origin<'a>],
    ) -> Origin<'a> {
        let origin = self.trace(root, frame, origins, None);
        let start = self.start_of(&origin, root, frame);
        let known: Vec<_> = keys.iter().map_while(|it| self.value(it, frame)).collect();
        let mut origin = self.below(origin, start, known.into_iter());
        for key in keys.iter().filter(|key| key.constant().is_none()) {
            let of_key = self.trace(key, frame, origins, None);
            origin.is_label |= of_key.is_label;
            add(&mut origin.from, self.flatten(of_key));
        }
        origin
    }

    /// The value to look for things in. One that is a place already needs none.
    fn start_of(&mut self, origin: &Origin, expr: &'a Expr, frame: &[Value]) -> Option<Value> {
        match origin.place {
            Some(_) => None,
            None => self.value(expr, frame),
        }
    }

    /// The origin of what lies at `keys` in a value.
    pub(super) fn below(
        &mut self,
        mut origin: Origin<'a>,
        mut value: Option<Value>,
        keys: impl Iterator<Item = Value>,
    ) -> Origin<'a> {
        if let Some(value) = &value {
            origin = self.identified(origin, value);
        }
        for key in keys {
            let outer = value.filter(|_| origin.place.is_none());
            value = outer.and_then(|outer| Some(outer.lookup(&key)?.value));
            origin = self.member(origin, Some(&key), value.as_ref());
        }
        origin
    }

    /// The origin of a container's member, of which the key, the value or both may be known.
    pub(super) fn member(
        &mut self,
        mut origin: Origin<'a>,
        key: Option<&Value>,
        value: Option<&Value>,
    ) -> Origin<'a> {
        origin.path_in = None;
        let part = origin.parts.take().zip(key).and_then(|(parts, key)| {
            let (_, part) = parts.iter().find(|(own, _)| own == key)?;
            Some(part.clone())
        });
        if let Some(part) = part {
            let mut grounds = origin.grounds;
            add(&mut grounds, part.grounds);
            origin = Origin { grounds, ..part };
        } else if let Some(mut place) = origin.place.take() {
            match key {
                Some(key) if place.keys.is_empty() && self.subjects.is_label(&place.root, key) => {
                    origin.is_label = true;
                }
                Some(key) => {
                    Rc::make_mut(&mut place).keys.push(key.clone());
                    origin.place = Some(place);
                }
                None => origin.from.push(Ground::of(place)),
            }
        } else if let Some(collection) = origin.members.clone().filter(|_| value.is_some()) {
            let member = self.collected(&collection, key, value);
            let mut grounds = origin.grounds;
            add(&mut grounds, member.grounds);
            origin = Origin { grounds, ..member };
        }
        match value {
            Some(value) => self.identified(origin, value),
            None => origin,
        }
    }

    /// `origin`, with a place if `value` is a thing.
    pub(super) fn identified(&self, mut origin: Origin<'a>, value: &Value) -> Origin<'a> {
        let whole_input = self.evaluator.world.input.as_ref();
        if origin.place.is_none()
            && value.as_object().is_some()
            && value.allocation() != whole_input.and_then(Value::allocation)
            && let Some(owner) = self.subjects.owner(value, self.subject.as_ref())
        {
            origin = Origin {
                place: Some(Rc::new(Place {
                    owner,
                    root: value.clone(),
                    keys: Vec::new(),
                })),
                grounds: origin.grounds,
                ..Origin::default()
            };
        }
        origin
    }

    /// All that a value rests on.
    pub(super) fn flatten(&mut self, origin: Origin<'a>) -> Vec<Ground> {
        let mut grounds = origin.grounds;
        add(&mut grounds, origin.from);
        if let Some(collection) = &origin.members {
            self.add_whole(collection, &mut grounds);
        }
        grounds.extend(origin.place.map(Ground::of));
        grounds
    }

    fn document(&mut self, id: NodeId, wanted: Option<bool>) -> Origin<'a> {
        let program = self.evaluator.program;
        let node = &program.tree[id];
        let key = (std::ptr::from_ref(node).addr(), wanted, Vec::new());
        match node.kind {
            NodeKind::Complete => self.once(key, false, |it| it.apply(id, &[], &[], wanted)),
            NodeKind::Set | NodeKind::Object => self.once(key, false, |it| it.partial_rule(id)),
            NodeKind::Branching | NodeKind::Function(_) => Origin::default(),
        }
    }

    /// An origin that is the same wherever it is asked for. Unless it `is_tied` to the subject by an argument, what it
    /// says of other things is no ground for this subject's finding.
    pub(super) fn once(
        &mut self,
        key: super::SharedKey,
        is_tied: bool,
        work: impl FnOnce(&mut Self) -> Origin<'a>,
    ) -> Origin<'a> {
        let mut origin = match self.shared.get(&key) {
            Some(known) => known.clone(),
            None => {
                let origin = if is_tied {
                    work(self)
                } else {
                    self.for_every_subject(work)
                };
                self.shared.insert(key, origin.clone());
                origin
            }
        };
        if let Some(subject) = self.subject.as_ref().filter(|_| !is_tied) {
            let is_own = |it: &Ground| it.owner().is_none_or(|owner| owner == subject);
            origin.parts = None;
            origin.grounds.retain(is_own);
            origin.from.retain(is_own);
        }
        origin
    }

    fn call(
        &mut self,
        node: NodeId,
        operands: &'a [Expr],
        frame: &[Value],
        origins: &[Origin<'a>],
        wanted: Option<bool>,
    ) -> Origin<'a> {
        let mut values = Vec::with_capacity(operands.len());
        let mut arguments = Vec::with_capacity(operands.len());
        for operand in operands {
            let origin = self.trace(operand, frame, origins, None);
            let Some(value) = self.value(operand, frame) else {
                return self.computed(vec![origin]);
            };
            arguments.push(self.identified(origin, &value));
            values.push(value);
        }
        if arguments.iter().any(Origin::has_content) {
            return self.apply(node, &values, &arguments, wanted);
        }
        let is_tied = arguments.iter().any(|origin| origin.is_label);
        for argument in &mut arguments {
            argument.grounds.clear();
        }
        let function = std::ptr::from_ref(&self.evaluator.program.tree[node]).addr();
        let likenesses = values.iter().cloned().map(Likeness).collect();
        self.once((function, wanted, likenesses), is_tied, |tracer| {
            tracer.apply(node, &values, &arguments, wanted)
        })
    }

    /// The origin of a function's or a complete rule's value, or the grounds on which it has none.
    pub(super) fn apply(
        &mut self,
        node: NodeId,
        values: &[Value],
        arguments: &[Origin<'a>],
        wanted: Option<bool>,
    ) -> Origin<'a> {
        let program = self.evaluator.program;
        let mut result = Origin::default();
        let mut grounds = Vec::new();
        // The branches without a solution wait, since a later one that is surely true makes them irrelevant.
        let mut unsolved = Vec::new();
        'definitions: for id in &program.tree[node].definitions {
            let of_earlier_definitions = unsolved.len();
            for branch in &program.definition(*id).branches {
                let mut frame = values.to_vec();
                frame.resize(branch.slots, Value::Null);
                let mut origins = arguments.to_vec();
                origins.resize(branch.slots, Origin::default());
                let is_false = |frame: &[Value]| frame[branch.value].truthy().is_no();
                let solved = self.best_solution(&branch.steps, &mut frame);
                let solved = solved.filter(|it| it.is_sure || wanted != Some(is_false(&it.frame)));
                let Some(mut solved) = solved else {
                    unsolved.push((branch, frame, origins));
                    continue;
                };
                let own = self.justify(&branch.steps, &mut solved.frame, &mut origins);
                add(&mut grounds, own);
                if solved.is_sure || result.is_constant() {
                    result = std::mem::take(&mut origins[branch.value]);
                }
                if solved.is_sure {
                    match solved.frame[branch.value].as_bool() {
                        Some(true) if wanted != Some(false) => unsolved.clear(),
                        Some(_) => {}
                        None => drop(unsolved.drain(..of_earlier_definitions)),
                    }
                    break 'definitions;
                }
            }
        }
        for (branch, mut frame, mut origins) in unsolved {
            let own = self.refute(&branch.steps, &mut frame, &mut origins);
            add(&mut grounds, own);
        }
        if wanted.is_none() {
            forget_open_tests(&mut grounds);
        }
        add(&mut grounds, std::mem::take(&mut result.grounds));
        Origin { grounds, ..result }
    }
}
