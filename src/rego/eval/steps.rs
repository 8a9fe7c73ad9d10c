//! Solves bodies, step by step.

use std::cell::{Cell, RefCell};

use super::doubts::Doubts;
use super::pairs::{Counting, Pairs};
use super::{Evaluator, Result};
use crate::rego::ir::{Check, Comparison, Expr, Op, Pattern, Step};
use crate::value::{Causes, Condition, Members, Presence, Truth, Types, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Stop,
}

/// What to do with each solution.
pub type Next<'n, 'a> = &'n mut dyn FnMut(&mut Evaluator<'a>, &mut [Value]) -> Result<Flow>;

/// The state of solving one body.
pub struct Search {
    mark: usize,
    wants_only_sure: Cell<bool>,
    counts_repeats: bool,
    /// Why the solutions may come in another order, kept only where order matters.
    shuffled: Option<RefCell<Option<Causes>>>,
    pairs: Option<Box<Pairs>>,
    /// This is the body whose solutions were asked for, and it has not begun to iterate.
    awaits_first_iteration: Cell<bool>,
}

impl Search {
    pub fn from(evaluator: &Evaluator<'_>) -> Search {
        Search {
            mark: evaluator.doubts.mark(),
            wants_only_sure: Cell::new(false),
            counts_repeats: false,
            shuffled: None,
            pairs: None,
            awaits_first_iteration: Cell::new(false),
        }
    }

    pub fn outermost(self, counting: Option<Counting>) -> Search {
        Search {
            pairs: counting.map(|counting| Box::new(Pairs::new(counting))),
            awaits_first_iteration: Cell::new(true),
            ..self
        }
    }

    pub fn pairs(&self) -> Option<&Pairs> {
        self.pairs.as_deref()
    }

    /// True once, for the first iteration of the outermost body.
    pub fn begins_to_iterate(&self) -> bool {
        self.awaits_first_iteration.take()
    }

    pub fn counting_repeats(self) -> Search {
        Search {
            counts_repeats: true,
            ..self
        }
    }

    /// Assumes that the member at `at` is present, and pushes a doubt if it only may be.
    #[inline]
    pub fn assume_member(&self, members: &Members<'_>, at: usize, doubts: &mut Doubts) {
        if self.counts_repeats {
            doubts.assume_present(&members.counted_presence(at));
        } else {
            doubts.assume_present(members.presence(at));
        }
    }

    pub fn in_order(self) -> Search {
        Search {
            shuffled: Some(RefCell::default()),
            ..self
        }
    }

    pub fn presence(&self, evaluator: &Evaluator<'_>) -> Presence {
        evaluator.doubts.since(self.mark)
    }

    pub fn condition(&self, evaluator: &Evaluator<'_>) -> Condition {
        evaluator.doubts.condition_since(self.mark)
    }

    /// Whether the current solution stands for any number.
    pub fn is_many(&self, evaluator: &Evaluator<'_>) -> bool {
        evaluator.doubts.is_many_since(self.mark)
    }

    /// When the body holds, given when one of the solutions that were found does. A search for sure
    /// ones only may have skipped others.
    pub fn or_skipped(&self, found: Condition) -> Condition {
        if self.wants_only_sure() {
            found.or(Truth::Maybe(Causes::default()).into())
        } else {
            found
        }
    }

    /// Asks the search for sure solutions only, once more possible ones would tell nothing new.
    pub fn want_only_sure(&self) {
        self.wants_only_sure.set(true);
    }

    pub fn wants_only_sure(&self) -> bool {
        self.wants_only_sure.get()
    }

    pub fn note_order(&self, why_not: impl FnOnce() -> Option<Causes>) {
        if let Some(shuffled) = &self.shuffled
            && let Some(causes) = why_not()
        {
            shuffled.borrow_mut().get_or_insert_default().add(&causes);
        }
    }

    pub fn shuffled(self) -> Option<Causes> {
        self.shuffled?.into_inner()
    }

    #[inline]
    fn is_pointless(&self, evaluator: &Evaluator<'_>) -> bool {
        self.wants_only_sure.get() && evaluator.doubts.mark() > self.mark
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn solve(
        &mut self,
        steps: &'a [Step],
        frame: &mut [Value],
        search: &Search,
        done: Next<'_, 'a>,
    ) -> Result<Flow> {
        let mark = self.doubts.mark();
        if self.doubts.pushed > self.allowance.last_doubt {
            return Err(self.give_up(Causes::default()));
        }
        self.budget.descend()?;
        let flow = self.take_steps(steps, frame, search, done);
        self.budget.ascend();
        self.doubts.rewind(mark);
        flow
    }

    fn take_steps(
        &mut self,
        steps: &'a [Step],
        frame: &mut [Value],
        search: &Search,
        done: Next<'_, 'a>,
    ) -> Result<Flow> {
        self.budget.spend(1)?;
        for (at, step) in steps.iter().enumerate() {
            if search.is_pointless(self) {
                return Ok(Flow::Continue);
            }
            let mark = self.doubts.mark();
            let watch = self.observe_start(step);
            match &step.op {
                Op::Check(check) => {
                    let holds =
                        self.check(check, frame)? && !self.doubts.contradict(search.mark, mark);
                    self.doubts.attribute(mark, step.site);
                    self.observe_result(watch, step, holds.then_some(mark), frame);
                    if !holds {
                        return Ok(Flow::Continue);
                    }
                }
                Op::Generate(generator) => {
                    let mut has_solution = false;
                    let flow =
                        self.generate(generator, frame, search, &mut |evaluator, frame| {
                            if evaluator.doubts.contradict(search.mark, mark) {
                                return Ok(Flow::Continue);
                            }
                            has_solution = true;
                            evaluator.doubts.attribute(mark, step.site);
                            evaluator.observe_result(watch, step, Some(mark), frame);
                            evaluator.solve(&steps[at + 1..], frame, search, done)
                        })?;
                    if !has_solution {
                        self.observe_result(watch, step, None, frame);
                    }
                    return Ok(flow);
                }
            }
        }
        if search.is_pointless(self) {
            Ok(Flow::Continue)
        } else {
            done(self, frame)
        }
    }

    fn check(&mut self, check: &'a Check, frame: &mut [Value]) -> Result<bool> {
        let condition = match check {
            Check::Test(expr) => self
                .evaluate(expr, frame)?
                .map_or(Condition::NO, |value| value.when_truthy()),
            Check::Compare(comparison, left, right) => {
                let Some(left) = self.evaluate(left, frame)? else {
                    return Ok(false);
                };
                let Some(right) = self.evaluate(right, frame)? else {
                    return Ok(false);
                };
                self.budget.spend(left.weight().min(right.weight()) >> 10)?;
                let as_set = if *comparison == Comparison::In {
                    self.searchable(&right)
                } else {
                    None
                };
                comparison.holds(&left, as_set.as_ref().unwrap_or(&right))
            }
            Check::Match(pattern, expr) => {
                let Some(value) = self.owned(expr, frame)? else {
                    return Ok(false);
                };
                return self.matches(pattern, value, frame);
            }
            Check::Collect(comprehension, slot) => {
                frame[*slot] = self.collect(comprehension, frame)?;
                Condition::YES
            }
            Check::Not(body) => !self.holds(body, frame)?,
            Check::Every {
                domain,
                key,
                value,
                body,
            } => self.every(domain, [key, value], body, frame)?,
            Check::Print(operands) => self.print(operands, frame)?.into(),
        };
        Ok(self.doubts.assume(condition))
    }

    /// Whether a body has a solution.
    pub(super) fn holds(&mut self, body: &'a [Step], frame: &mut [Value]) -> Result<Condition> {
        let search = Search::from(self);
        let mut holds = Condition::NO;
        let mut possible = 0;
        self.solve(body, frame, &search, &mut |evaluator, _| {
            holds = std::mem::replace(&mut holds, Condition::NO).or(search.condition(evaluator));
            possible += 1;
            if let (Some(causes), Causes::LIMIT) = (holds.doubt_mut(), possible) {
                causes.truncate();
                search.want_only_sure();
            }
            Ok(if holds.is_yes() {
                Flow::Stop
            } else {
                Flow::Continue
            })
        })?;
        Ok(search.or_skipped(holds))
    }

    fn every(
        &mut self,
        domain: &'a Expr,
        [key, value]: [&'a Pattern; 2],
        body: &'a [Step],
        frame: &mut [Value],
    ) -> Result<Condition> {
        let Some(domain) = self.owned(domain, frame)? else {
            return Ok(Condition::NO);
        };
        let mut all = domain.when_of(Types::COLLECTION);
        let members = domain.members();
        for at in 0..members.len() {
            let mark = self.doubts.mark();
            let matched = self.matches_member(&members, at, key, value, frame)?;
            let is_relevant = members
                .presence(at)
                .truth()
                .and(self.doubts.since(mark).truth());
            self.doubts.rewind(mark);
            if matched {
                all = all.and(Condition::from(!is_relevant).or(self.holds(body, frame)?));
            }
            if all.is_no() {
                break;
            }
        }
        Ok(all)
    }

    fn print(&mut self, operands: &'a [Expr], frame: &[Value]) -> Result<Truth> {
        let mut lines = vec![String::new()];
        for (at, operand) in operands.iter().enumerate() {
            let values = self.owned(operand, frame)?.unwrap_or_default();
            let mut texts: Vec<String> = values
                .members()
                .values()
                .map(|(value, _)| value.shown())
                .collect();
            if texts.is_empty() {
                texts.push("<undefined>".to_owned());
            }
            self.budget
                .charge_member::<String>(lines.len().saturating_mul(texts.len()))?;
            let space = if at == 0 { "" } else { " " };
            lines = lines
                .iter()
                .flat_map(|line| texts.iter().map(move |text| format!("{line}{space}{text}")))
                .collect();
        }
        let span = operands
            .first()
            .map_or(self.budget.at, |operand| operand.span);
        for line in lines {
            self.budget.charge(line.len() + size_of::<String>() * 2)?;
            self.prints.push((span, line));
        }
        Ok(Truth::Yes)
    }
}
