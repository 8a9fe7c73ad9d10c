//! Evaluates definitions, and combines them into the one value of a complete rule or a function.

use super::doubts::Conditional;
use super::steps::{Flow, Search};
use super::{Evaluator, Result};
use crate::rego::ir::Branch;
use crate::rego::program::{Definition, NodeId};
use crate::rego::{DefinitionKind, Error, ErrorKind};
use crate::value::{Causes, Condition, Presence, Truth, Types, Unknown, Value};

/// After this many possible values, a rule may have any.
const MAX_POSSIBLE_VALUES: usize = 32;

pub struct Solved<'s> {
    pub branch: &'s Branch,
    pub frame: &'s [Value],
    /// When the solution holds, which includes that its `else` branch is reached at all.
    pub condition: Condition,
    is_many: bool,
    pub pairs: usize,
}

impl Solved<'_> {
    pub fn value(&self) -> &Value {
        &self.frame[self.branch.value]
    }

    pub fn presence(&self) -> Presence {
        match self.condition.doubt() {
            Some(causes) if self.is_many => Presence::Many(causes.clone()),
            doubt => Presence::unless(doubt.cloned()),
        }
    }
}

/// Which further solutions of a branch are of use.
pub enum Want {
    More,
    OnlySure,
    GiveUp(Causes),
}

impl<'a> Evaluator<'a> {
    /// Solves each branch that may be reached, and tells whether one of them holds. With
    /// `needs_only_value`, a branch whose value is constant stops at its first sure solution.
    pub(super) fn each_solution(
        &mut self,
        definition: &'a Definition,
        arguments: &[Value],
        mut reached: Condition,
        needs_only_value: bool,
        each: &mut dyn FnMut(Solved<'_>) -> Result<Want>,
    ) -> Result<Condition> {
        let is_outermost = std::mem::take(&mut self.is_outermost);
        let outer = std::mem::replace(&mut self.budget.at, definition.head_span);
        let outer_has_paths = std::mem::replace(
            &mut self.context.has_paths_of_holes,
            definition.asks_where_holes_are,
        );
        if let Some(observer) = &mut self.observer {
            observer.enter(definition.id, arguments);
        }
        let mut any_holds = Condition::NO;
        for branch in &definition.branches {
            if reached.is_no() {
                break;
            }
            let mut frame = self.spare_frames.pop().unwrap_or_default();
            frame.extend_from_slice(arguments);
            frame.resize(branch.slots, Value::Null);
            let mut search = Search::from(self);
            if is_outermost {
                let counting = self.counting.filter(|_| !definition.is_observant);
                search = search.outermost(counting);
            }
            let mut holds = Condition::NO;
            let mut count = 0;
            self.solve(
                &branch.steps,
                &mut frame,
                &search,
                &mut |evaluator, frame| {
                    let mut own = search.condition(evaluator);
                    // Nothing hangs on the cases in which a set has some member or other.
                    let is_member = definition.kind == DefinitionKind::Contains;
                    let case = if is_member {
                        own.truth().clone().into()
                    } else {
                        own.clone()
                    };
                    holds = std::mem::replace(&mut holds, Condition::NO).or(case);
                    count += 1;
                    let is_settled = needs_only_value && branch.constant.is_some();
                    if let Some(causes) = holds.doubt_mut()
                        && is_settled
                        && count == Causes::LIMIT
                    {
                        causes.truncate();
                        search.want_only_sure();
                        // This solution now stands for those that will be skipped, too.
                        own = own.into_truth().into();
                    }
                    let pairs = search.pairs().map(|it| it.note_solution(own.is_yes()));
                    let solved = Solved {
                        pairs: pairs.unwrap_or_default(),
                        branch,
                        frame,
                        condition: own.and(reached.clone()),
                        is_many: search.is_many(evaluator),
                    };
                    if !solved.condition.is_no() {
                        if let Some(observer) = &mut evaluator.observer {
                            observer.solved(
                                definition.id,
                                branch.span,
                                solved.value(),
                                &solved.presence(),
                            );
                        }
                        evaluator.budget.charge_member::<crate::value::Member>(
                            if needs_only_value { 0 } else { count },
                        )?;
                        match each(solved)? {
                            Want::More => {}
                            Want::OnlySure => search.want_only_sure(),
                            Want::GiveUp(causes) => return Err(evaluator.give_up(causes)),
                        }
                    }
                    Ok(if is_settled && holds.is_yes() {
                        Flow::Stop
                    } else {
                        Flow::Continue
                    })
                },
            )?;
            self.recycle(frame);
            let holds = search.or_skipped(holds);
            reached = reached.and(!holds.clone());
            any_holds = any_holds.or(holds);
        }
        if let Some(observer) = &mut self.observer {
            observer.leave(definition.id);
        }
        self.budget.at = outer;
        self.context.has_paths_of_holes = outer_has_paths;
        Ok(any_holds)
    }

    /// The value of a complete rule or a function, with its default.
    pub(super) fn single_value(
        &mut self,
        id: NodeId,
        arguments: &[Value],
    ) -> Result<Option<Conditional>> {
        let found = self.rules_value(id, arguments)?;
        let defined = found
            .as_ref()
            .map_or(Condition::NO, |own| own.defined.clone());
        let Some(default) = self.program.tree[id].default.filter(|_| !defined.is_yes()) else {
            return Ok(found);
        };
        let mut fallback = None;
        let applies = self.each_solution(
            self.program.definition(default),
            arguments,
            Condition::YES,
            true,
            &mut |solved| {
                fallback = Some(solved.value().clone());
                Ok(Want::More)
            },
        )?;
        let own = found.map(|found| (found.defined, found.value));
        let fallback = fallback.map(|value| (!defined.clone(), value));
        let choice = defined.doubt().cloned().unwrap_or_default();
        let value = match (own, fallback) {
            (Some(own), Some(fallback)) => Value::by_cases(vec![own, fallback], &choice),
            (own, fallback) => own.or(fallback).map(|(_, value)| value),
        };
        Ok(value.and_then(|value| Conditional::when(defined.or(applies), value)))
    }

    /// The value that the bodies of a complete rule or a function give it, without its default.
    pub(super) fn rules_value(
        &mut self,
        id: NodeId,
        arguments: &[Value],
    ) -> Result<Option<Conditional>> {
        let node = &self.program.tree[id];
        let mut values = Values::default();
        let mut defined = Condition::NO;
        for definition in node
            .definitions
            .iter()
            .map(|id| self.program.definition(*id))
        {
            let holds =
                self.each_solution(definition, arguments, Condition::YES, true, &mut |solved| {
                    values
                        .add(solved.value(), &solved.condition)
                        .ok_or_else(|| conflict(definition, &node.name()))
                })?;
            defined = defined.or(holds);
            if node.is_uniform && defined.is_yes() {
                break;
            }
        }
        Ok(values
            .into_value()
            .and_then(|value| Conditional::when(defined, value)))
    }
}

/// The values that the solutions of one rule give it.
#[derive(Default)]
struct Values {
    sure: Option<Value>,
    others: Vec<(Condition, Value)>,
    choice: Causes,
}

impl Values {
    /// `None` if two sure values surely differ.
    fn add(&mut self, value: &Value, condition: &Condition) -> Option<Want> {
        match (condition.doubt(), &self.sure) {
            (Some(doubt), _) => self.choice.add(doubt),
            (None, Some(sure)) if sure.equals(value).is_no() => return None,
            (None, Some(sure)) if !sure.is_identical(value) => {}
            (None, sure) => {
                if sure.is_none() || value.has_secrets() {
                    self.sure = Some(value.clone());
                }
                return Some(Want::More);
            }
        }
        if self.others.len() < MAX_POSSIBLE_VALUES {
            match self.others.last_mut() {
                Some((when, last)) if last.is_identical(value) && !value.has_secrets() => {
                    *when = std::mem::replace(when, Condition::NO).or(condition.clone());
                }
                _ => self.others.push((condition.clone(), value.clone())),
            }
            return Some(Want::More);
        }
        self.choice.truncate();
        self.others[0] = (
            Truth::Maybe(self.choice.clone()).into(),
            Unknown::new(Types::ANY, self.choice.clone()).into(),
        );
        Some(Want::OnlySure)
    }

    fn into_value(self) -> Option<Value> {
        if self.others.is_empty() {
            return self.sure;
        }
        let sure = self.sure.map(|value| (Condition::YES, value));
        let cases: Vec<_> = sure.into_iter().chain(self.others).collect();
        Value::by_cases(without_conflicts(&cases), &self.choice)
    }
}

/// Where two bodies may both hold and give different values, the rule may have either. So no verdict
/// is decided by the cases in which the policy is an error.
fn without_conflicts(cases: &[(Condition, Value)]) -> Vec<(Condition, Value)> {
    let alone = |(at, (own, value)): (usize, &(Condition, Value))| {
        let rivals = cases
            .iter()
            .enumerate()
            .filter(|(other_at, (other, its_value))| {
                *other_at != at
                    && !its_value.is_identical(value)
                    && !own.clone().and(other.clone()).is_no()
            });
        let is_rivalled = Condition::any(rivals.map(|(_, (other, _))| other.clone()));
        let wins = (!is_rivalled).or(Truth::Maybe(Causes::default()).into());
        (own.clone().and(wins), value.clone())
    };
    cases.iter().enumerate().map(alone).collect()
}

fn conflict(definition: &Definition, name: &str) -> Error {
    let rule = match definition.kind {
        DefinitionKind::Function => "functions must not produce multiple outputs for same inputs",
        _ => "complete rules must not produce multiple outputs",
    };
    Error::new(ErrorKind::Conflict, definition.head_span, format!("{name} has two different values: {rule}"))
        .with_help("Make its bodies exclude each other, chain them with `else`, or collect the values with `contains`.")
}
