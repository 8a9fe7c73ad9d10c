//! Explains the unknowns behind an indeterminate verdict: where each comes from, and which values would fail.

use std::collections::BTreeSet;

use super::Explainer;
use crate::plan::{Path, Plan};
use crate::policy::Target;
use crate::rego::ast::{Term, TermKind};
use crate::rego::visit::Node;
use crate::rego::{Program, Sources, parse};
use crate::value::{Class, Types, Value};
use crate::verdict::evaluation::{Evaluation, Ran};
use crate::verdict::evidence::Scene;
use crate::verdict::trace::Step;
use crate::verdict::{
    DescribedUnknown, Finding, OfPlan, Resources, Verdict, address_of, may_become,
};

const MAX_LINKS: usize = 40;
const MAX_UNKNOWNS_TRIED: usize = 3;
const MAX_CONSTANTS: usize = 16;

/// An unknown, and the unknowns that it comes from.
pub struct Link {
    pub unknown: DescribedUnknown,
    pub from: Vec<Link>,
}

/// The verdicts that the rule gave with values put in one unknown's place.
pub struct Trial {
    pub unknown: DescribedUnknown,
    pub results: Vec<(Value, Verdict)>,
}

impl Explainer<'_> {
    pub(super) fn chains<'u>(
        &self,
        unknowns: impl Iterator<Item = &'u DescribedUnknown>,
    ) -> Vec<Link> {
        let mut distinct: Vec<&DescribedUnknown> = Vec::new();
        for unknown in unknowns {
            if !distinct
                .iter()
                .any(|listed| listed.is_same_attribute(unknown))
            {
                distinct.push(unknown);
            }
        }
        distinct
            .into_iter()
            .map(|unknown| self.link(unknown.clone(), &mut BTreeSet::new()))
            .collect()
    }

    fn link(&self, unknown: DescribedUnknown, seen: &mut BTreeSet<String>) -> Link {
        let mut from = Vec::new();
        for attribute in &unknown.from {
            if seen.len() < MAX_LINKS && seen.insert(attribute.clone()) {
                from.extend(
                    self.unknown_at(attribute)
                        .map(|earlier| self.link(earlier, seen)),
                );
            }
        }
        Link { unknown, from }
    }

    /// The unknown that is, holds, or lies in `ADDRESS.PATH`.
    fn unknown_at(&self, attribute: &str) -> Option<DescribedUnknown> {
        let (position, Path(wanted)) = self.plan.locate(attribute).ok()?;
        let holes = self.plan.holes_of(position).into_iter();
        let (hole, _) = holes
            .into_iter()
            .find(|(_, Path(own))| own.starts_with(&wanted) || wanted.starts_with(own))?;
        Some(DescribedUnknown::new(
            self.plan.hole(hole)?,
            None,
            &self.resources,
        ))
    }

    /// Runs the rule with each constant that it compares an unknown with. So what is reported was seen, not deduced.
    pub(super) fn trials(
        &self,
        finding: &Finding,
        chains: &[Link],
        program: &Program,
        doubts: &[Step],
    ) -> miette::Result<Vec<Trial>> {
        let mut trials = Vec::new();
        // Among more unknowns than can be listed, another resource's is only one of a crowd, and each try costs a join.
        let is_telling = |link: &&Link| {
            !finding.unknowns_truncated || finding.address.as_ref() == Some(&link.unknown.address)
        };
        for Link { unknown, .. } in chains.iter().filter(is_telling).take(MAX_UNKNOWNS_TRIED) {
            let Ok((position, path)) = self
                .plan
                .locate(&format!("{}.{}", unknown.address, unknown.path))
            else {
                continue;
            };
            let planned = path.get(&self.plan.changes()[position].after);
            let failing = planned.map_or_else(Vec::new, |hole| finding.failing_classes(hole));
            let constants = self.constants(program.sources(), doubts, &failing);
            let try_each = |values: Vec<Value>| {
                let mut results = Vec::new();
                for value in values {
                    let mut plan = self.plan.clone();
                    if plan.set_at(position, &path, value.clone()).is_ok() {
                        results.push((value, self.verdict_on(&plan, finding)?));
                    }
                }
                Ok::<_, miette::Report>(results)
            };
            let decides = |results: &[(Value, Verdict)]| {
                results.windows(2).any(|pair| pair[0].1 != pair[1].1)
            };
            let mut results = try_each(constants.clone())?;
            // If no constant makes a difference, the rule may be looking for them in a list.
            if !decides(&results) {
                results = try_each(
                    constants
                        .iter()
                        .map(|constant| Value::array([constant.clone()]))
                        .collect(),
                )?;
            }
            if decides(&results) {
                trials.push(Trial {
                    unknown: unknown.clone(),
                    results,
                });
            }
        }
        Ok(trials)
    }

    /// The verdict of the finding's rule for the finding's resource.
    fn verdict_on(&self, plan: &Plan, finding: &Finding) -> miette::Result<Verdict> {
        let resources = OfPlan::new(plan);
        let rule = &*finding.rule;
        // Only the finding's own resources can give it again, so the others are left out.
        let bound = finding.basis.iter().flat_map(|basis| &basis.bound);
        let own: Vec<_> = bound.filter_map(|it| address_of(it, &resources)).collect();
        let is_own =
            |member: &Value| address_of(member, &resources).is_none_or(|it| own.contains(&it));
        let mut evaluation = Evaluation::new(self.policy, &resources, self.limits);
        if (finding.address.as_deref()).is_some_and(|address| own.contains(&address)) {
            evaluation.focus = Some(&is_own);
        }
        let mut ran: Vec<Ran> = self.policy.rules.iter().map(|_| Ran::default()).collect();
        match rule.target {
            Target::Definition(_) => {
                let input = self.wrapping.input(self.policy, plan)?.value;
                evaluation.definitions(
                    &[rule],
                    Scene::new(input, self.policy.data.clone()),
                    &mut ran,
                )?;
            }
            Target::Skipped => {}
            Target::Constraint { .. } => {
                evaluation.constraints(&[rule], plan, self.placement, &mut ran)?
            }
        }
        let own = ran.iter().flat_map(|ran| &ran.hits).filter(|hit| {
            hit.address == finding.address
                && (hit.address.is_some() || may_become(&finding.message, &hit.message))
        });
        Ok(own
            .map(|hit| {
                if hit.doubt.is_some() {
                    Verdict::Indeterminate
                } else {
                    Verdict::Fail
                }
            })
            .max()
            .unwrap_or(Verdict::Pass))
    }

    /// The known values that the steps in doubt compare with or that bound a `failing` class, their neighbours, and something else.
    fn constants(&self, sources: &Sources, doubts: &[Step], failing: &[Class]) -> Vec<Value> {
        let mut found: Vec<Value> = Vec::new();
        for step in doubts.iter().filter(|step| step.tests) {
            let operands = step
                .operands
                .iter()
                .filter_map(|operand| operand.value.clone());
            // A boolean among them is what a call gave, rather than something to compare with.
            let operands = operands.filter(|it| it.depth() < 2 && it.as_bool().is_none());
            for value in written_in(sources.text(step.literal))
                .into_iter()
                .chain(operands)
            {
                found.extend(
                    value
                        .members()
                        .values()
                        .map(|(member, _)| member.clone())
                        .filter(|_| value.as_object().is_none()),
                );
                found.push(value);
            }
        }
        let named = failing.iter().flat_map(Class::constants);
        found.extend(
            named
                .filter(|it| it.types().within(Types::STRING | Types::NUMBER))
                .cloned(),
        );
        let mut constants = Vec::new();
        for value in found
            .into_iter()
            .filter(|value| value.is_plain() && value.depth() == 0)
        {
            let near: Vec<Value> = match &value {
                Value::String(text) if self.resources.scrub(text.to_string()) != **text => {
                    Vec::new()
                }
                _ => Class::examples_around(&value),
            };
            for value in near {
                if constants.len() < MAX_CONSTANTS && !constants.contains(&value) {
                    constants.push(value);
                }
            }
        }
        let has = |is_kind: fn(&Value) -> bool| constants.iter().any(is_kind);
        let other: Vec<Value> = match (
            has(|it| it.as_str().is_some()),
            has(|it| it.as_number().is_some() || it.as_bool().is_some()),
        ) {
            (false, true)
                if has(|it| it.as_number().is_some()) && !constants.contains(&0i64.into()) =>
            {
                vec![0i64.into()]
            }
            (false, true) => Vec::new(),
            // A bare `not after.encrypted` names no constant.
            (false, false) if constants.is_empty() => vec![true.into(), false.into()],
            _ => vec![Class::other_string()],
        };
        [constants, other].concat()
    }
}

/// The scalars in an expression's text, without the keys of its references. The compiled policy no longer has them.
fn written_in(expression: &str) -> Vec<Value> {
    let mut sources = Sources::default();
    let file = sources.add("", expression);
    let literals = parse::query(&sources, file, parse::Version::Detect, 64).unwrap_or_default();
    let mut scalars = Vec::new();
    let mut keys = BTreeSet::new();
    let mut note = |node| match node {
        Node::Term(Term {
            kind: TermKind::Ref(_, own),
            ..
        }) => keys.extend(own.iter().map(|key| key.span)),
        Node::Term(Term {
            kind: TermKind::Scalar(value),
            span,
        }) if !keys.contains(span) => scalars.push(value.clone()),
        _ => {}
    };
    literals.iter().for_each(|literal| literal.visit(&mut note));
    scalars
}
