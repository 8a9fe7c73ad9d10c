//! The one evaluator, for input with and without holes.
//!
//! A body is solved depth first. Each step that only possibly holds pushes a doubt, and
//! backtracking pops it, so a solution is sure when no doubt has been pushed since its body began.
//! A doubt remembers its test, so a step that contradicts an earlier one has no solution, and
//! solutions that cover every case between them are sure.
//! Input without holes pushes no doubt, and so gets OPA's results from the same code.

mod budget;
mod calls;
mod comprehension;
mod documents;
mod doubts;
mod expressions;
mod generators;
mod grounds;
mod index;
mod keys;
mod memo;
mod objects;
mod observe;
mod pairs;
mod patience;
mod patterns;
mod rules;
mod steps;
mod world;

use super::builtins::{Context, ListedHoles};
use super::program::{DefinitionId, NodeKind, Program, Tree};
use super::{Error, Span};
use crate::files::Limits;
use crate::value::{Causes, Condition, Found, Str, Value};
use budget::Budget;
use doubts::Doubts;
pub use grounds::{Ground, Read, Relation, Subjects, Test, Tracer};
use index::Indexes;
pub use keys::SharedKeys;
pub use observe::{Observer, Operand, StepId, StepResult};
pub use pairs::Counting;
pub use patience::Patience;
use steps::{Flow, Search};
use world::World;

type Result<T> = std::result::Result<T, Error>;

/// Answers the functions that were declared in [`super::CompileOptions::host`].
pub trait Host {
    /// The arguments come as they are, with their holes and marks. `None` is undefined.
    fn call(&self, name: &str, arguments: &[Value], at: Span) -> Result<Option<Found>>;
}

#[derive(Default)]
pub struct Options<'a> {
    pub limits: Limits,
    /// A builtin that fails is an error, where it would be undefined.
    pub strict_builtin_errors: bool,
    /// Uses no index and no memo. The results are the same; tests hold them to that.
    pub unoptimized: bool,
    /// In place of the builtins' default context.
    pub context: Option<Context>,
    pub host: Option<&'a dyn Host>,
    pub observer: Option<&'a mut dyn Observer>,
    /// With this, [`Evaluator::solutions`] tries only the members that it accepts in a body's first iteration.
    pub focus: Option<&'a dyn Fn(&Value) -> bool>,
    /// What other evaluators of the same program and input have read for their indexes.
    pub keys: Option<&'a SharedKeys>,
}

/// One way in which a definition holds.
pub struct Solution<'a> {
    /// The keys of the head after the rule's name, as in `p[key] := value`.
    pub keys: &'a [Value],
    /// The rule's value, or the member that it contains.
    pub value: &'a Value,
    /// `None` if it holds in every completion.
    pub doubt: Option<Causes>,
    /// In which completions it holds.
    pub condition: &'a Condition,
    /// What the body itself had bound, named or not, in order.
    pub bound: &'a [Value],
    /// How many possible pairs of a join it stands for at most, or 0 if it is an ordinary solution.
    pub pairs: usize,
}

/// One solution of a query.
#[derive(Debug)]
pub struct Row {
    pub expressions: Vec<(Span, Value)>,
    pub bindings: Vec<(Str, Value)>,
    pub doubt: Option<Causes>,
}

/// Evaluates one input. It is cheap to make, and keeps what it has computed from one call to the
/// next.
pub struct Evaluator<'a> {
    program: &'a Program,
    world: World,
    doubts: Doubts,
    budget: Budget,
    indexes: Indexes<'a>,
    context: Context,
    spare_frames: Vec<Vec<Value>>,
    prints: Vec<(Span, String)>,
    is_strict: bool,
    is_optimized: bool,
    host: Option<&'a dyn Host>,
    observer: Option<&'a mut dyn Observer>,
    /// What the current step has read, while there is an observer.
    operands: Vec<Operand>,
    counting: Option<Counting>,
    focus: Option<&'a dyn Fn(&Value) -> bool>,
    /// The definition that is solved next is the one whose solutions were asked for.
    is_outermost: bool,
    allowance: patience::Allowance,
}

impl<'a> Evaluator<'a> {
    /// The time limit runs from here.
    pub fn new(
        program: &'a Program,
        input: Option<Value>,
        data: Value,
        options: Options<'a>,
    ) -> Evaluator<'a> {
        let budget = Budget::new(options.limits);
        // One result of a builtin gets a quarter of the memory, since it is built and then copied
        // while its operands are still alive.
        let context =
            || Context::new(budget.max_bytes() / 4).with_max_depth(options.limits.max_depth);
        let mut context = options
            .context
            .unwrap_or_else(context)
            .sharing(&program.patterns);
        context.listed_holes = ListedHoles::of(input.as_ref());
        Evaluator {
            program,
            world: World::new(input, data),
            doubts: Doubts::default(),
            indexes: Indexes::sharing(options.keys),
            context,
            budget,
            spare_frames: Vec::new(),
            prints: Vec::new(),
            is_strict: options.strict_builtin_errors,
            is_optimized: !options.unoptimized,
            host: options.host,
            observer: options.observer,
            operands: Vec::new(),
            counting: None,
            focus: options.focus,
            is_outermost: false,
            allowance: Default::default(),
        }
    }

    /// Starts afresh on another input, with the time that is left and the builtins' caches.
    pub fn set_input(&mut self, input: Option<Value>) {
        self.context.listed_holes = ListedHoles::of(input.as_ref());
        self.world = self.world.with_input(input);
    }

    /// With `counting`, [`Evaluator::solutions`] may from now on give one solution for many possible pairs of a join.
    pub fn count_pairs(&mut self, counting: Option<Counting>) {
        self.counting = counting;
    }

    /// Every solution of one definition, in no promised order and perhaps with repeats. A function
    /// has none.
    pub fn solutions(
        &mut self,
        id: DefinitionId,
        each: &mut dyn FnMut(Solution<'_>),
    ) -> Result<()> {
        let definition = self.program.definition(id);
        let node = &self.program.tree[definition.node];
        let mut reached = Condition::YES;
        match node.kind {
            NodeKind::Function(_) => return Ok(()),
            NodeKind::Complete if definition.is_default => {
                reached = !self
                    .rules_value(definition.node, &[])?
                    .map_or(Condition::NO, |found| found.defined);
            }
            // A conflict between this definition and another shows only when the whole document is
            // built. It is built here for its error alone, out of the observer's sight.
            NodeKind::Complete | NodeKind::Object if !node.is_uniform => {
                let observer = self.observer.take();
                let whole = self.document(definition.node);
                self.observer = observer;
                whole?;
            }
            _ => {}
        }
        // A rule that has one value stops at it, and has no pairs to list.
        self.is_outermost = node.kind != NodeKind::Complete;
        let stops_in_doubt = self.allowance.stops_in_doubt;
        self.each_solution(definition, &[], reached, false, &mut |solved| {
            if let Some(causes) = solved.condition.doubt().filter(|_| stops_in_doubt) {
                return Ok(rules::Want::GiveUp(causes.clone()));
            }
            let read = |slots: &[usize]| {
                slots
                    .iter()
                    .map(|slot| solved.frame[*slot].clone())
                    .collect::<Vec<Value>>()
            };
            let keys = read(&solved.branch.keys);
            let bound = read(&solved.branch.bound);
            each(Solution {
                keys: &keys,
                value: solved.value(),
                doubt: solved.condition.doubt().cloned(),
                condition: &solved.condition,
                bound: &bound,
                pairs: solved.pairs,
            });
            Ok(rules::Want::More)
        })
        .map(drop)
    }

    /// The value of `data` at a path, or `None` where it is undefined.
    pub fn lookup(&mut self, path: &[Value]) -> Result<Option<Found>> {
        let mut node = Tree::ROOT;
        let mut rest = path;
        while self.program.tree[node].kind == NodeKind::Branching
            && let Some((key, after)) = rest.split_first()
        {
            match self.program.tree[node].children.get(key) {
                Some(child) => {
                    node = *child;
                    rest = after;
                }
                None => return Ok(self.world.data_at(path)),
            }
        }
        Ok(self
            .document(node)?
            .and_then(|document| document.descend(rest)))
    }

    /// The solutions of the query that the program was compiled with.
    pub fn query(&mut self) -> Result<Vec<Row>> {
        let Some(query) = &self.program.query else {
            return Ok(Vec::new());
        };
        let mut rows = Vec::new();
        let search = Search::from(self);
        self.solve(
            &query.steps,
            &mut vec![Value::Null; query.slots],
            &search,
            &mut |evaluator, frame| {
                evaluator
                    .budget
                    .charge(size_of::<Row>() + size_of_val(frame) * 2)?;
                let value = |slot: &Option<usize>| {
                    slot.map_or(Value::Bool(true), |slot| frame[slot].clone())
                };
                rows.push(Row {
                    expressions: query
                        .expressions
                        .iter()
                        .map(|(span, slot)| (*span, value(slot)))
                        .collect(),
                    bindings: query
                        .variables
                        .iter()
                        .map(|(name, slot)| (name.clone(), frame[*slot].clone()))
                        .collect(),
                    doubt: search.presence(evaluator).doubt().cloned(),
                });
                Ok(Flow::Continue)
            },
        )?;
        Ok(rows)
    }

    /// The lines that `print` has made since the last call, with secrets hidden.
    pub fn take_prints(&mut self) -> Vec<(Span, String)> {
        std::mem::take(&mut self.prints)
    }
}
