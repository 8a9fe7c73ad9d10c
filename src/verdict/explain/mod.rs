//! Works out why one resource got its verdicts.
//!
//! The verdicts are taken from the judgement, so they are always those of `check`. Each rule is then run once more under
//! a recorder, for the expressions behind its verdict. Recording is slow, which is why `check` does not do it.

mod unknowns;

use std::sync::Arc;

pub use unknowns::{Link, Trial};

use super::trace::{About, Attempt, Attempts, Expression, Narrator, Outcome, Recorder, Step};
use super::{Finding, Judgement, OfPlan, Options, Resources, Verdict, address_of};
use crate::files::Limits;
use crate::plan::{Plan, ResourceChange};
use crate::policy::extensions::Host;
use crate::policy::google::Placement;
use crate::policy::{Policy, Rule, Target, Wrapping};
use crate::rego::{self, DefinitionId, Evaluator, Program};
use crate::threads::in_parallel;
use crate::value::{Value, quote};

pub struct Explanation {
    pub plan: String,
    pub address: String,
    /// The rules that looked at the resource, the worst verdict first.
    pub rules: Vec<Explained>,
    /// How many did not.
    pub other_rules: usize,
}

pub struct Explained {
    pub rule: Arc<Rule>,
    pub verdict: Verdict,
    pub findings: Vec<Finding>,
    pub remark: Option<Remark>,
    pub expressions: Vec<Expression>,
    /// The helper rule that `expressions` are in, if the resource got no further than that.
    pub helper: Option<String>,
    pub chains: Vec<Link>,
    pub trials: Vec<Trial>,
    /// The assumptions behind the rule's passes.
    pub inferred: Vec<String>,
}

/// What a pass is, where it is not simply a condition that the resource did not meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Remark {
    OtherType,
    Excepted,
    AboutAnother,
}

/// Explains `subject`. `plan` is the plan after any inference, and `judgement` is what the policy found in it.
pub fn explain(
    policy: &Policy,
    plan: &Plan,
    subject: &ResourceChange,
    judgement: &Judgement,
    options: &Options,
) -> miette::Result<Explanation> {
    let reads_input = policy
        .rules
        .iter()
        .any(|rule| matches!(rule.target, Target::Definition(_)));
    let input = reads_input
        .then(|| options.wrapping.input(policy, plan))
        .transpose()?;
    let explainer = Explainer {
        policy,
        plan,
        subject,
        limits: options.limits,
        wrapping: &options.wrapping,
        placement: &options.placement,
        resources: OfPlan::new(plan),
        input: input.map(|it| it.value),
    };
    let mut findings = vec![Vec::new(); policy.rules.len()];
    for finding in judgement.findings.iter().flat_map(Finding::each_resource) {
        findings[finding.rule.index].push(finding);
    }
    let each = policy.rules.iter().zip(findings).collect();
    let mut rules = Vec::new();
    for explained in in_parallel(each, |(rule, own)| explainer.rule(rule, own, judgement)) {
        rules.extend(explained?);
    }
    rules.sort_by_key(|it| {
        (
            std::cmp::Reverse(it.verdict),
            it.remark == Some(Remark::OtherType),
        )
    });
    let address = subject.address.to_string();
    let other_rules = policy.rules.len() - rules.len();
    Ok(Explanation {
        plan: plan.name().to_owned(),
        address,
        rules,
        other_rules,
    })
}

struct Explainer<'a> {
    policy: &'a Policy,
    plan: &'a Plan,
    subject: &'a ResourceChange,
    limits: Limits,
    wrapping: &'a Wrapping,
    placement: &'a Placement,
    resources: OfPlan<'a>,
    input: Option<Value>,
}

/// What watching one rule showed.
struct Watched<'a> {
    program: &'a Program,
    attempts: Attempts,
    results: Vec<Value>,
    doubts: Vec<Step>,
}

impl<'a> Explainer<'a> {
    fn rule(
        &self,
        rule: &Arc<Rule>,
        of_rule: Vec<&Finding>,
        judgement: &Judgement,
    ) -> miette::Result<Option<Explained>> {
        let Some(Watched {
            program,
            attempts,
            results,
            doubts,
        }) = self.watch(rule)?
        else {
            return Ok(None);
        };
        let address = self.subject.address.as_str();
        // A result about no one resource, such as a total, is about each that went into it.
        let takes_part = |finding: &Finding| {
            let is_it = |result: &Value| result.shown_as_rego() == finding.result.shown_as_rego();
            rule.is_required
                || results.iter().any(|result| {
                    is_it(result) || result.members().iter().any(|it| is_it(&it.value))
                })
        };
        let findings = of_rule.into_iter().filter(|it| {
            it.address
                .as_ref()
                .map_or_else(|| takes_part(it), |own| own == address)
        });
        let findings: Vec<Finding> = findings
            .map(|it| Finding {
                others: Vec::new(),
                ..it.clone()
            })
            .collect();
        let verdict = findings
            .iter()
            .map(|finding| finding.verdict)
            .max()
            .unwrap_or(Verdict::Pass);

        let is_whole_input = matches!(rule.target, Target::Constraint { .. });
        // A required rule fails where its body stops, and passes where it holds.
        let of_body = match verdict {
            Verdict::Fail if rule.is_required => Verdict::Pass,
            Verdict::Pass if rule.is_required => Verdict::Fail,
            verdict => verdict,
        };
        let attempt = chosen(attempts, of_body)
            .filter(|it| it.interest.reach > 0 || is_whole_input || !findings.is_empty());
        if attempt.is_none() && findings.is_empty() {
            return Ok(None);
        }
        let left_out = attempt
            .as_ref()
            .filter(|_| findings.is_empty() && !rule.is_required)
            .and_then(Attempt::where_subject_stopped);
        let shown = left_out.map(|(_, attempt)| attempt).or(attempt.as_ref());
        let name_of = |value: &Value| {
            Some(format!(
                "the resource {}",
                address_of(value, &self.resources)?
            ))
        };
        let narrator = Narrator {
            program,
            scrub: &|text| self.resources.scrub(text),
            name_of: &name_of,
            max_value_chars: 200,
        };
        let expressions = shown
            .map(|attempt| narrator.expressions(attempt))
            .unwrap_or_default();

        let outcome = judgement.outcomes.get(rule.index);
        let remark = match shown.filter(|_| verdict == Verdict::Pass) {
            Some(_) if outcome.is_some_and(|outcome| outcome.exceptions > 0) => {
                Some(Remark::Excepted)
            }
            Some(_) if rule.is_required => None,
            Some(_) if self.stops_at_type(&expressions) => Some(Remark::OtherType),
            Some(attempt) if !attempt.truth().is_no() => Some(Remark::AboutAnother),
            _ => None,
        };
        let open = findings
            .iter()
            .filter(|finding| finding.verdict == Verdict::Indeterminate);
        let chains = self.chains(open.clone().flat_map(|finding| &finding.unknowns));
        Ok(Some(Explained {
            rule: Arc::clone(rule),
            verdict,
            remark,
            expressions,
            helper: left_out
                .and_then(|(helper, _)| Some(program.definition(helper?).name.to_string())),
            trials: open
                .clone()
                .next()
                .map(|it| self.trials(it, &chains, program, &doubts))
                .transpose()?
                .unwrap_or_default(),
            chains,
            inferred: outcome
                .filter(|_| verdict == Verdict::Pass && remark.is_none())
                .map(|it| it.inferred.clone())
                .unwrap_or_default(),
            findings,
        }))
    }

    /// `None` for a constraint that does not match the resource.
    fn watch(&self, rule: &Rule) -> miette::Result<Option<Watched<'a>>> {
        let policy = self.policy;
        let watched = match rule.target {
            Target::Skipped => Ok(None),
            Target::Definition(id) => self
                .record(&policy.program, id, self.input.clone(), policy.data.clone())
                .map(Some),
            Target::Constraint {
                library,
                constraint,
            } => {
                let library = &policy.libraries[library];
                let constraint = &library.constraints[constraint];
                let reviews = library.reviews(self.plan, self.placement)?;
                let is_subject = |address: &str| address == self.subject.address;
                let mut own = reviews.of(constraint).into_iter();
                let Some(review) = own.find(|it| {
                    is_subject(it.address) || it.parts().any(|(part, _)| is_subject(part))
                }) else {
                    return Ok(None);
                };
                let template = &constraint.template;
                let each = template.definitions.iter();
                let each = each.map(|id| {
                    self.record(
                        &template.program,
                        *id,
                        Some(review.input.clone()),
                        Value::object([]),
                    )
                });
                let rank =
                    |it: &Watched| (it.attempts.held.is_some(), it.attempts.doubted.is_some());
                each.collect::<Result<Vec<_>, _>>()
                    .map(|all| all.into_iter().rev().max_by_key(rank))
            }
        };
        watched.map_err(|error| error.diagnose(&rule.sources))
    }

    fn record(
        &self,
        program: &'a Program,
        id: DefinitionId,
        input: Option<Value>,
        data: Value,
    ) -> Result<Watched<'a>, rego::Error> {
        let about = |value: &Value| self.about(value);
        let mut recorder = Recorder::new(program, &about);
        let host = Host::new(Some(self.plan));
        let options = rego::Options {
            limits: self.limits,
            host: Some(&host),
            observer: Some(&mut recorder),
            ..Default::default()
        };
        let mut evaluator = Evaluator::new(program, input, data, options);
        evaluator.count_pairs(Some(Default::default()));
        evaluator.solutions(id, &mut |_| {})?;
        Ok(Watched {
            program,
            attempts: recorder.attempts,
            results: recorder.results,
            doubts: recorder.doubts,
        })
    }

    fn about(&self, value: &Value) -> About {
        let named = value.as_str().filter(|text| *text == self.subject.address);
        match address_of(value, &self.resources)
            .or_else(|| self.resources.owner_of(value))
            .or(named)
        {
            Some(address) if address == self.subject.address => About::Subject,
            Some(_) => About::Another,
            None => About::Nothing,
        }
    }

    /// Whether all that the rule found out is that the resource is of another type.
    fn stops_at_type(&self, expressions: &[Expression]) -> bool {
        let Some(last) = expressions
            .last()
            .filter(|last| last.outcome == Outcome::False)
        else {
            return false;
        };
        let own_type = Some(quote(&self.subject.resource_type));
        let mut failed = last
            .because
            .iter()
            .filter(|body| body.has_failed())
            .peekable();
        match failed.peek() {
            Some(_) => failed.all(|body| self.stops_at_type(&body.expressions)),
            None => last.values.iter().any(|reading| reading.value == own_type),
        }
    }
}

/// The attempt that shows the verdict. For a pass, that is the one in which the resource got furthest.
fn chosen(attempts: Attempts, verdict: Verdict) -> Option<Attempt> {
    let Attempts {
        held,
        doubted,
        stopped,
    } = attempts;
    match verdict {
        Verdict::Fail => held.or(doubted),
        Verdict::Indeterminate => [held, doubted]
            .into_iter()
            .flatten()
            .max_by_key(|it| it.interest.leads_with_subject),
        Verdict::Pass => [doubted, held, stopped]
            .into_iter()
            .flatten()
            .max_by_key(|it| it.interest.reach),
    }
}
