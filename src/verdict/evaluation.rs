//! One evaluation of a policy's rules on one input.

use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::evidence::Scene;
use super::hits::{Hit, Hits};
use super::results::{self, Binding, Exceptions};
use super::subject::Resources;
use super::unsettled::Unsettled;
use super::{DescribedUnknown, Finding, ListedPairs, Standing, Verdict};
use crate::files::Limits;
use crate::notice::Notice;
use crate::policy::{Level, Metadata, Policy, Rule, Target, extensions};
use crate::rego::{self, Counting, DefinitionId, ErrorKind, Evaluator, Patience, Program};
use crate::threads::on_each_core;
use crate::value::{Causes, Condition, HolesMet, Str, Truth, Types, Value};

/// Below this product of the input's bytes and the number of rules, a second evaluator costs more than it saves.
/// Tests share everything, so that small inputs exercise it.
const WORTH_SHARING: usize = if cfg!(test) { 1 } else { 2 << 20 };

/// What one rule gave.
#[derive(Default)]
pub struct Ran {
    pub hits: Vec<Hit>,
    pub exceptions: usize,
    pub time: Duration,
    /// The evaluation's patience ran out, so the hits are not all.
    pub gave_up: bool,
}

/// A rule's index, and how it ended.
type Taken = (usize, Result<Ran, rego::Error>);

/// The rules of one evaluation, and what the threads that take them share.
struct Queue<'a> {
    rules: Vec<(&'a Rule, DefinitionId)>,
    next: AtomicUsize,
    /// The bytes that are left for findings.
    room: AtomicU64,
    scene: Arc<Scene>,
}

/// What an evaluation needs, and what it says beside its results.
pub struct Evaluation<'a> {
    pub policy: &'a Policy,
    pub resources: &'a dyn Resources,
    pub limits: Limits,
    pub counting: Counting,
    pub listed_pairs: ListedPairs,
    /// Without this, every rule runs to its end.
    pub patience: Option<Patience>,
    /// Called with what each rule is given up on, while other cores go on with the rest.
    pub on_giving_up: Option<&'a (dyn Fn(&Causes) + Sync)>,
    /// The members to try in a rule's first iteration, where only some resources are of interest.
    pub focus: Option<&'a (dyn Fn(&Value) -> bool + Sync)>,
    /// With this, it gains the holes that the rules found in their way, whether or not a result names them.
    pub holes_met: Option<HolesMet>,
    pub prints: Vec<String>,
    pub notices: Vec<Notice>,
}

impl<'a> Evaluation<'a> {
    pub fn new(policy: &'a Policy, resources: &'a dyn Resources, limits: Limits) -> Self {
        Self {
            policy,
            resources,
            limits,
            counting: Counting::default(),
            listed_pairs: ListedPairs::default(),
            patience: None,
            on_giving_up: None,
            focus: None,
            holes_met: None,
            prints: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// Runs the Rego rules among `rules`, into their places in `ran`.
    ///
    /// Each core has an evaluator of its own, and takes the next rule whenever it is free.
    pub fn definitions(
        &mut self,
        rules: &[&Rule],
        scene: Arc<Scene>,
        ran: &mut [Ran],
    ) -> miette::Result<()> {
        let program = &*self.policy.program;
        let definitions = rules.iter().filter_map(|rule| match rule.target {
            Target::Definition(id) => Some((*rule, id)),
            _ => None,
        });
        let queue = Queue {
            rules: definitions.collect(),
            next: AtomicUsize::new(0),
            room: AtomicU64::new(self.limits.max_memory.0),
            scene,
        };
        let count = queue.rules.len();
        // A helper that prints would do so once for each evaluator.
        let is_shared =
            count.saturating_mul(queue.scene.input.weight()) >= WORTH_SHARING && !program.prints();
        let shares = on_each_core(if is_shared { count } else { 1 }, || match self.holes_met {
            Some(_) => HolesMet::by(|| self.work_on(&queue)),
            None => (self.work_on(&queue), HolesMet::default()),
        });
        let mut outcomes = Vec::new();
        for ((own, prints), met) in shares {
            outcomes.extend(own);
            self.prints.extend(prints);
            self.holes_met.iter_mut().for_each(|all| all.add(&met));
        }
        // Rules are begun in order, so the first error is the one that a single core would have met.
        outcomes.sort_by_key(|(index, _)| *index);
        for (index, outcome) in outcomes {
            ran[index] = outcome.map_err(|error| error.diagnose(program.sources()))?;
        }
        Ok(())
    }

    /// What the rules gave that this thread took, and what they printed.
    fn work_on(&self, queue: &Queue) -> (Vec<Taken>, Vec<String>) {
        let program = &*self.policy.program;
        let host = extensions::Host::describing(|id| self.resources.hole(id));
        let Scene { input, data, keys } = &*queue.scene;
        let options = rego::Options {
            host: Some(&host),
            keys: Some(keys),
            focus: self.focus.map(|focus| focus as _),
            ..self.options()
        };
        let mut evaluator = Evaluator::new(program, Some(input.clone()), data.clone(), options);
        let mut exceptions = HashMap::default();
        let mut outcomes = Vec::new();
        while let Some((rule, id)) = queue.rules.get(queue.next.fetch_add(1, Ordering::Relaxed)) {
            let outcome = self.definition((rule, *id), &mut evaluator, &mut exceptions, queue);
            if outcome.is_err() {
                queue.next.store(queue.rules.len(), Ordering::Relaxed);
            }
            outcomes.push((rule.index, outcome));
        }
        let prints = evaluator.take_prints().into_iter().map(|(span, text)| {
            let file = &program.sources().file(span.file).name;
            let line = program.sources().line(span);
            format!("{file}:{line}: {}", self.resources.scrub(text))
        });
        (outcomes, prints.collect())
    }

    fn definition(
        &self,
        (rule, id): (&Rule, DefinitionId),
        evaluator: &mut Evaluator,
        exceptions: &mut HashMap<&'a [Str], Exceptions>,
        queue: &Queue,
    ) -> Result<Ran, rego::Error> {
        let started = Instant::now();
        let program = &*self.policy.program;
        let package = &program.definition(id).package;
        let exceptions = match exceptions.entry(package) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Exceptions::of_package(package, evaluator)?),
        };
        let suffix = Level::of(&rule.name).map_or(rule.name.as_str(), |(_, suffix)| suffix);
        let (exceptions, may_be_excepted) = exceptions.naming(suffix);
        let mut hits = Hits::new(rule, self.resources);
        hits.scene = Some(queue.scene.clone());
        let applies = Condition::from(Truth::unless(may_be_excepted));
        let mut sink = |result: &Value, holds: Condition, binding: Binding| {
            hits.add_within(&queue.room, result, holds.and(applies.clone()), binding);
        };
        evaluator.count_pairs((!self.listed_pairs.has(rule)).then_some(self.counting));
        let mut given_up_on = None;
        if exceptions == 0 {
            given_up_on = evaluator.patiently(id, self.patience, |evaluator| {
                if rule.is_required {
                    results::of_requirement(rule, package, evaluator, &mut sink)
                } else {
                    results::of_definition(program, evaluator, id, &mut sink)
                }
            })?;
        }
        if hits.has_overflowed {
            let limit = self.limits.max_memory;
            let message = format!("the findings pass the memory limit of {limit}");
            let head = program.definition(id).head_span;
            return Err(rego::Error::new(ErrorKind::Limit, head, message)
                .with_help("Make this rule report less, or raise --max-memory."));
        }
        let time = started.elapsed();
        if let Some((tell, causes)) = self.on_giving_up.zip(given_up_on.as_ref()) {
            tell(causes);
        }
        Ok(Ran {
            hits: hits.list,
            exceptions,
            time,
            gave_up: given_up_on.is_some(),
        })
    }

    pub fn options<'o>(&self) -> rego::Options<'o> {
        rego::Options {
            limits: self.limits,
            strict_builtin_errors: self.policy.strict_builtin_errors,
            ..Default::default()
        }
    }

    /// The findings of one rule, by address and message.
    pub fn findings(&self, rule: &Arc<Rule>, hits: Vec<Hit>) -> Vec<Finding> {
        let program = match rule.target {
            Target::Definition(_) | Target::Skipped => &self.policy.program,
            Target::Constraint {
                library,
                constraint,
            } => {
                &self.policy.libraries[library].constraints[constraint]
                    .template
                    .program
            }
        };
        let finding = |Hit {
                           result,
                           message,
                           address,
                           doubt,
                           condition,
                           unsettled,
                           basis,
                           pairs,
                       }| Finding {
            verdict: if doubt.is_some() {
                Verdict::Indeterminate
            } else {
                Verdict::Fail
            },
            before: None,
            reasons: Vec::new(),
            from_drift: false,
            rule: Arc::clone(rule),
            own_metadata: self.own_metadata(&result, &unsettled, rule),
            unsettled,
            message,
            result,
            address,
            location: None,
            evidence: Vec::new(),
            trail: Vec::new(),
            basis,
            unknowns: doubt
                .as_ref()
                .map_or_else(Vec::new, |causes| self.unknowns(causes, program)),
            unknowns_truncated: doubt.is_some_and(|causes| causes.is_truncated()),
            possible_pairs: pairs,
            condition,
            fails_if_unset: false,
            inferred: Vec::new(),
            standing: Standing::Allowed,
            others: Vec::new(),
        };
        hits.into_iter().map(finding).collect()
    }

    fn own_metadata(
        &self,
        result: &Value,
        unsettled: &Unsettled,
        rule: &Rule,
    ) -> Option<Box<Metadata>> {
        if !result.types().overlaps(Types::OBJECT) {
            return None;
        }
        let text_of = |name: &str| {
            Some(
                self.resources
                    .scrub(Metadata::text(&results::field(result, name)?)?),
            )
        };
        let own = Metadata::from_fields(text_of);
        let says_nothing = own == Metadata::default() && *unsettled == Unsettled::default();
        (!says_nothing)
            .then(|| Box::new(unsettled.at_worst(own.or(&rule.metadata), &rule.metadata)))
    }

    pub(super) fn unknowns(&self, causes: &Causes, program: &Program) -> Vec<DescribedUnknown> {
        let described = causes.as_slice().iter().filter_map(|cause| {
            let hole = self.resources.hole(cause.hole)?;
            let needed_at = cause.site.map(|site| program.span(site));
            Some(DescribedUnknown::new(hole, needed_at, self.resources))
        });
        described.collect()
    }
}
