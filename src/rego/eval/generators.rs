//! Runs the steps that may have several solutions, such as an iteration or a `walk`.

use super::pairs::Pass;
use super::steps::{Flow, Next, Search};
use super::{Evaluator, Result};
use crate::rego::ir::{Generator, Iteration, Pattern, Probe, Slot};
use crate::rego::program::{NodeId, NodeKind};
use crate::value::{Collector, Members, Presence, Shape, Types, Unknown, Value};

impl<'a> Evaluator<'a> {
    pub(super) fn generate(
        &mut self,
        generator: &'a Generator,
        frame: &mut [Value],
        search: &Search,
        next: Next<'_, 'a>,
    ) -> Result<Flow> {
        match generator {
            Generator::Iterate(iteration) => self.iterate(iteration, frame, search, next),
            Generator::Walk {
                root,
                path,
                value,
                probes,
                destination,
            } => {
                let Some(root) = self.owned(root, frame)? else {
                    return Ok(Flow::Continue);
                };
                let probes = if self.may_skip_members() {
                    &probes[..]
                } else {
                    &[]
                };
                let mark = self.doubts.mark();
                let destination = match destination.as_ref().filter(|_| self.may_skip_members()) {
                    Some(wanted) => self.owned(wanted, frame)?.filter(|it| !it.has_holes()),
                    None => None,
                };
                self.doubts.rewind(mark);
                self.walk(
                    &root,
                    &mut Walk {
                        keys: Vec::new(),
                        path,
                        value,
                        probes,
                        destination: destination.as_ref().and_then(Value::as_array),
                        search,
                    },
                    frame,
                    next,
                )
            }
            Generator::Data { node, keys, value } => {
                self.descend_data(*node, keys, *value, frame, search, next)
            }
            Generator::With { replacements, body } => {
                let Some(mut other) = self.replaced_world(replacements, frame)? else {
                    return Ok(Flow::Continue);
                };
                std::mem::swap(&mut self.world, &mut other);
                let flow = self.solve(body, frame, search, &mut |evaluator, frame| {
                    std::mem::swap(&mut evaluator.world, &mut other);
                    let flow = next(evaluator, frame);
                    std::mem::swap(&mut evaluator.world, &mut other);
                    flow
                });
                self.world = other;
                flow
            }
        }
    }

    /// Tries one branch of a search, and forgets its doubts.
    #[inline]
    pub(super) fn attempt(
        &mut self,
        branch: impl FnOnce(&mut Self) -> Result<Flow>,
    ) -> Result<Flow> {
        let mark = self.doubts.mark();
        let flow = branch(self);
        self.doubts.rewind(mark);
        flow
    }

    fn iterate(
        &mut self,
        iteration: &'a Iteration,
        frame: &mut [Value],
        search: &Search,
        next: Next<'_, 'a>,
    ) -> Result<Flow> {
        let Some(collection) = self.owned(&iteration.collection, frame)? else {
            return Ok(Flow::Continue);
        };
        let members = collection.members();
        search.note_order(|| members.shuffled());
        let mut candidates = self.candidates(&collection, &members, iteration, frame)?;
        let pass = Pass {
            iteration,
            members: &members,
            search,
        };
        let is_first = search.begins_to_iterate();
        let pairs = search.pairs().filter(|pairs| pairs.are_counted_now());
        if let Some(pairs) = pairs {
            return self.join(&pass, (candidates, pairs), frame, next);
        }
        let focus = self.focus.filter(|_| is_first);
        let is_watched = self.observer.is_some() && !iteration.probes.is_empty();
        while let Some(at) = candidates.next(search.wants_only_sure()) {
            if focus.is_some_and(|accepts| !accepts(members.value(at)))
                || is_watched && self.is_beside_the_point(iteration, members.value(at), frame)?
            {
                continue;
            }
            if self.try_member(&pass, at, frame, next)? == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Continue)
    }

    #[inline]
    pub(super) fn try_member(
        &mut self,
        pass: &Pass<'a, '_>,
        at: usize,
        frame: &mut [Value],
        next: Next<'_, 'a>,
    ) -> Result<Flow> {
        let Iteration { key, value, .. } = pass.iteration;
        self.attempt(|evaluator| {
            (pass.search).assume_member(pass.members, at, &mut evaluator.doubts);
            if evaluator.matches_member(pass.members, at, key, value, frame)? {
                next(evaluator, frame)
            } else {
                evaluator.budget.spend(1).map(|()| Flow::Continue)
            }
        })
    }

    fn walk(
        &mut self,
        node: &Value,
        walk: &mut Walk<'a, '_>,
        frame: &mut [Value],
        next: Next<'_, 'a>,
    ) -> Result<Flow> {
        self.budget.spend(1)?;
        // The probes are asked first, since building a node's path costs more than ruling it out.
        // They can seldom rule out an unknown.
        if (walk.destination).is_none_or(|path| path.len() == walk.keys.len())
            && (node.as_unknown().is_some() || self.may_meet(walk.probes, node, frame)?)
            && self.visit(
                || Value::array(walk.keys.iter().cloned()),
                node,
                walk,
                frame,
                next,
            )? == Flow::Stop
        {
            return Ok(Flow::Stop);
        }
        // This is `Some(None)` at the destination, below which every path is too long.
        let next_key = walk.destination.map(|path| path.get(walk.keys.len()));
        if !node.types().overlaps(Types::COLLECTION) || next_key == Some(None) {
            return Ok(Flow::Continue);
        }
        if let (Some(unknown), Shape::Opaque) = (node.as_unknown(), node.shape())
            && unknown.outline().is_none()
        {
            return self.attempt(|evaluator| {
                evaluator
                    .doubts
                    .assume_present(&Presence::Many(unknown.causes().clone()));
                let below = Value::from(unknown.any_member()).secret_if(node.is_secret());
                evaluator.visit(|| open_path(&walk.keys, unknown), &below, walk, frame, next)
            });
        }
        let members = node.members();
        walk.search.note_order(|| members.shuffled());
        for at in 0..members.len() {
            if let Some(Some(key)) = next_key
                && members.key(at).equals(key).is_no()
            {
                continue;
            }
            let is_many = members.presence(at).is_many();
            let wants_path = !matches!(walk.path, Pattern::Ignore);
            walk.keys.push(if wants_path {
                members.key(at)
            } else {
                Value::Null
            });
            let flow = self.attempt(|evaluator| {
                walk.search
                    .assume_member(&members, at, &mut evaluator.doubts);
                let instance = is_many.then(|| members.value(at).instance());
                evaluator.walk(
                    instance.as_ref().unwrap_or(members.value(at)),
                    walk,
                    frame,
                    next,
                )
            })?;
            walk.keys.pop();
            if flow == Flow::Stop {
                return Ok(flow);
            }
        }
        Ok(Flow::Continue)
    }

    fn visit(
        &mut self,
        path: impl FnOnce() -> Value,
        node: &Value,
        walk: &Walk<'a, '_>,
        frame: &mut [Value],
        next: Next<'_, 'a>,
    ) -> Result<Flow> {
        self.attempt(|evaluator| {
            let path_matches = matches!(walk.path, Pattern::Ignore)
                || evaluator.matches(walk.path, path(), frame)?;
            let matched = path_matches && evaluator.matches(walk.value, node.clone(), frame)?;
            if matched {
                next(evaluator, frame)
            } else {
                Ok(Flow::Continue)
            }
        })
    }

    fn descend_data(
        &mut self,
        id: NodeId,
        keys: &'a [Pattern],
        result: Slot,
        frame: &mut [Value],
        search: &Search,
        next: Next<'_, 'a>,
    ) -> Result<Flow> {
        let node = &self.program.tree[id];
        let is_lazy = node.kind == NodeKind::Branching && !self.world.replaces(&node.path);
        let Some((key, rest)) = keys.split_first().filter(|_| is_lazy) else {
            let document = self.conditional_document(id)?;
            return match self.doubts.assume_defined(document) {
                Some(document) => self.descend_value(&document, keys, result, frame, search, next),
                None => Ok(Flow::Continue),
            };
        };
        let base = self
            .world
            .data_at(&node.path)
            .map(|found| found.value)
            .unwrap_or_default();
        let mut names: Vec<Value> = match key {
            Pattern::Equal(wanted) => self.owned(wanted, frame)?.into_iter().collect(),
            _ => Vec::new(),
        };
        if !matches!(key, Pattern::Equal(_)) || names.iter().any(Value::has_holes) {
            names = node
                .children
                .keys()
                .cloned()
                .chain(base.members().iter().map(|member| member.key))
                .collect();
            names.sort();
            names.dedup_by(|a, b| a.is_identical(b));
        }
        for name in names {
            let flow = self.attempt(|evaluator| match node.children.get(&name) {
                _ if !evaluator.matches(key, name.clone(), frame)? => Ok(Flow::Continue),
                Some(child) => evaluator.descend_data(*child, rest, result, frame, search, next),
                None => match evaluator.doubts.assume_defined(base.lookup(&name)) {
                    Some(value) => {
                        evaluator.descend_value(&value, rest, result, frame, search, next)
                    }
                    None => Ok(Flow::Continue),
                },
            })?;
            if flow == Flow::Stop {
                return Ok(flow);
            }
        }
        Ok(Flow::Continue)
    }

    fn descend_value(
        &mut self,
        value: &Value,
        keys: &'a [Pattern],
        result: Slot,
        frame: &mut [Value],
        search: &Search,
        next: Next<'_, 'a>,
    ) -> Result<Flow> {
        let Some((key, rest)) = keys.split_first() else {
            frame[result] = value.clone();
            return next(self, frame);
        };
        if let Pattern::Equal(wanted) = key {
            let found = self
                .owned(wanted, frame)?
                .and_then(|wanted| value.lookup(&wanted));
            return match self.doubts.assume_defined(found) {
                Some(inner) => self.descend_value(&inner, rest, result, frame, search, next),
                None => Ok(Flow::Continue),
            };
        }
        let members: Members<'_> = value.members();
        search.note_order(|| members.shuffled());
        for at in 0..members.len() {
            self.budget.spend(1)?;
            let flow = self.attempt(|evaluator| {
                search.assume_member(&members, at, &mut evaluator.doubts);
                if !evaluator.matches_member(&members, at, key, &Pattern::Ignore, frame)? {
                    return Ok(Flow::Continue);
                }
                let instance = members
                    .presence(at)
                    .is_many()
                    .then(|| members.value(at).instance());
                evaluator.descend_value(
                    instance.as_ref().unwrap_or(members.value(at)),
                    rest,
                    result,
                    frame,
                    search,
                    next,
                )
            })?;
            if flow == Flow::Stop {
                return Ok(flow);
            }
        }
        Ok(Flow::Continue)
    }
}

struct Walk<'a, 's> {
    keys: Vec<Value>,
    path: &'a Pattern,
    value: &'a Pattern,
    probes: &'a [Vec<Probe>],
    /// The one path that later steps accept, if that is known.
    destination: Option<&'s [Value]>,
    search: &'s Search,
}

/// The path of anything below an unknown: the known start, one more key, and perhaps others.
fn open_path(start: &[Value], unknown: &Unknown) -> Value {
    let mut path = Collector::default();
    start
        .iter()
        .for_each(|key| path.push(key.clone(), Presence::Sure));
    path.push(unknown.any_key().into(), Presence::Sure);
    let deeper = unknown.any_member().any_key();
    if deeper.types() != Types::NONE {
        path.push(deeper.into(), Presence::Many(unknown.causes().clone()));
    }
    path.into_array()
}
