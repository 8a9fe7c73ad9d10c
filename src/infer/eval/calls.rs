//! Function calls.

use std::mem::{replace, take};

use super::{Evaluator, Outcome, Scope};
use crate::hcl::Expr;
use crate::infer::functions::{self, Answer};
use crate::infer::term::{Kind, Layout, Note, Term, Trail};

const MOST_COMBINATIONS: usize = 16;

struct Attempt {
    outcome: Outcome,
    /// Whether it may fail at apply, although it is not sure to.
    may_fail: bool,
    reasons: Trail,
}

impl Evaluator<'_> {
    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &[Expr],
        expands_last: bool,
        scope: &mut Scope,
    ) -> Outcome {
        let name = name.strip_prefix("core::").unwrap_or(name);
        match (name, arguments) {
            ("try" | "can", _) if expands_last => return self.eval(&Expr::Opaque, scope),
            ("try", _) => return self.first_success(arguments, scope),
            ("can", [expr]) => {
                let Attempt {
                    outcome,
                    may_fail,
                    reasons,
                } = self.attempt(expr, scope);
                let known = if outcome.is_err() {
                    Some(false)
                } else {
                    (!may_fail).then_some(true)
                };
                let trail = match &outcome {
                    Ok(term) if known.is_some() => term.trail_of_presence(),
                    _ => Term::trail_of(&outcome),
                };
                return Ok(Term::truth(known).after(&trail).after(&reasons));
            }
            _ => {}
        }
        let mut terms = self.eval_all(arguments, scope)?;
        if expands_last && let Some(last) = terms.pop() {
            let Some(list) = last.as_list().filter(|list| list.layout == Layout::Exact) else {
                return Ok(self.not_understood(
                    functions::result_types(name),
                    &Term::trail_of(terms.iter().chain([&last])),
                ));
            };
            terms.extend(list.items.iter().cloned());
            return self
                .apply(name, &terms, scope)
                .map(|result| result.after(&last.trail));
        }
        self.apply(name, &terms, scope)
    }

    fn apply(&mut self, name: &str, arguments: &[Term], scope: &Scope) -> Outcome {
        let arguments: Vec<_> = arguments
            .iter()
            .map(|argument| self.forced(argument))
            .collect();
        let combinations = combinations(&arguments);
        self.spend(
            combinations.len()
                * (arguments.iter().map(Term::weight).sum::<usize>()
                    + functions::overhead(name, &arguments)),
        );
        let mut outcomes = Vec::new();
        for arguments in combinations {
            if !scope.is_fact
                && !self.is_exhausted()
                && let Some(outcome) = self.call_on_file(name, &arguments)
            {
                outcomes.push(outcome);
                continue;
            }
            let answer = if self.is_exhausted() {
                None
            } else {
                functions::call(name, &arguments, scope.is_fact)
            };
            outcomes.push(match answer {
                Some(Answer::Sure(result)) => Ok(result),
                Some(Answer::IfItSucceeds(result)) => {
                    self.may_fail = true;
                    Ok(result)
                }
                Some(Answer::Fails) => Err(self.fails(&Term::trail_of(&arguments))),
                None => {
                    Ok(self
                        .not_understood(functions::result_types(name), &Term::trail_of(&arguments)))
                }
            });
        }
        let mut result = self.whichever(outcomes)?;
        if matches!(name, "format" | "formatlist") && arguments.iter().any(Term::may_be_null) {
            result = result.noting(Note::MayStayUnknown);
        }
        // Most of Terraform's functions give an unknown for an argument with any unknown in it, needed or not.
        Ok(
            if arguments.iter().any(Term::is_late) && !result.trail.is_late() {
                result.noting(Note::Late)
            } else {
                result
            },
        )
    }

    fn attempt(&mut self, expr: &Expr, scope: &mut Scope) -> Attempt {
        let outer_may_fail = take(&mut self.may_fail);
        let outer_is_trying = replace(&mut self.is_trying, true);
        let outer_reasons = take(&mut self.reasons);
        let outcome = self.eval(expr, scope);
        let attempt = Attempt {
            outcome,
            may_fail: self.may_fail,
            reasons: take(&mut self.reasons),
        };
        self.may_fail = outer_may_fail;
        self.is_trying = outer_is_trying;
        self.reasons = outer_reasons;
        attempt
    }

    fn first_success(&mut self, candidates: &[Expr], scope: &mut Scope) -> Outcome {
        let mut possible = Vec::new();
        let mut trail = Trail::default();
        let mut is_sure = false;
        for candidate in candidates {
            let Attempt {
                outcome,
                may_fail,
                reasons,
            } = self.attempt(candidate, scope);
            trail = trail.and(&reasons);
            is_sure = outcome.is_ok() && !may_fail;
            possible.extend(outcome);
            if is_sure {
                break;
            }
        }
        if possible.is_empty() {
            return Err(self.fails(&trail));
        }
        self.may_fail |= !is_sure;
        let result = Term::either(possible).after(&trail);
        Ok(if result.is_late() && !result.trail.is_late() {
            result.noting(Note::Late)
        } else {
            result
        })
    }
}

/// Every way to pick an alternative of each argument. Where there would be too many, an argument is widened instead.
fn combinations(arguments: &[Term]) -> Vec<Vec<Term>> {
    let mut all = vec![Vec::new()];
    for argument in arguments {
        let choices = match &argument.kind {
            Kind::Either(group) if all.len() * group.terms.len() > MOST_COMBINATIONS => {
                vec![argument.widened()]
            }
            _ => argument.alternatives(),
        };
        if let [only] = choices.as_slice() {
            all.iter_mut().for_each(|picked| picked.push(only.clone()));
            continue;
        }
        let extended =
            |picked: &Vec<Term>, choice: &Term| picked.iter().chain([choice]).cloned().collect();
        all = all
            .iter()
            .flat_map(|picked| choices.iter().map(move |choice| extended(picked, choice)))
            .collect();
    }
    all
}
