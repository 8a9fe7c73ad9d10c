//! Judging a plan: by its values, then with inference, then as if what is unset stayed so.
//!
//! A rule runs to its end once. It starts on the values alone, where a pass or a fail is final and rests on nothing, and
//! moves to the sharpened plan at its first result in doubt. It goes back only for the assumptions behind a verdict.
//! The last evaluation runs every rule, but only where a gate asks for it and the plan leaves something unset.

use super::assumptions::{Inferred, failing_resources};
use super::conclusion::conclude;
use super::evaluation::{Evaluation, Ran};
use super::evidence::Scene;
use super::hits::Hit;
use super::passes::{Judge, Pass, among, nothing_yet, replace};
use super::sharpened::Need;
use super::subject::{OfPlan, Resources};
use super::{Extent, Judgement, ListedPairs, Sharpened, unset};
use crate::files::Limits;
use crate::notice::Notice;
use crate::plan::{Action, Mode, Plan, ResourceChange};
use crate::policy::{Policy, Rule, Wrapping, google};
use crate::rego::{Counting, Patience};
use crate::text::fits;
use crate::value::{HOLE, Value};

/// How many steps in doubt a rule may take on the values alone: for any plan, and for each of its resources. More
/// than that is the sign of a join on unknown keys, which inference may shorten.
const DOUBTS_AT_FIRST: (usize, usize) = (2000, 16);
/// The same, where it runs there for its assumptions.
const DOUBTS_FOR_ASSUMPTIONS: (usize, usize) = (200_000, 32);

#[derive(Clone, Default)]
pub struct Options<'a> {
    pub limits: Limits,
    pub wrapping: Wrapping,
    pub placement: google::Placement,
    /// In place of the policy's own `data`.
    pub data: Option<Value>,
    /// Whether to work out [`super::Finding::fails_if_unset`] and [`Judgement::only_if_unset`].
    pub ask_about_unset: bool,
    /// Whether to work out [`super::Outcome::inferred`] for every rule, which takes another evaluation.
    pub ask_about_passes: bool,
    pub counting: Counting,
    pub listed_pairs: ListedPairs,
    /// Called, on any thread, as soon as it is certain that `sharpen` will be.
    pub prepare_to_sharpen: Option<&'a (dyn Fn(Extent) + Sync)>,
    /// Called only if the values alone leave something indeterminate, or to learn what is unset.
    pub sharpen: Option<&'a dyn Fn(Extent) -> miette::Result<Option<Sharpened<'a>>>>,
}

/// The findings of `policy` on `plan`. No gate is applied.
pub fn judge(policy: &Policy, plan: &Plan, options: &Options) -> miette::Result<Judgement> {
    // What is unset, and what passes rest on, can only be told from every hole.
    let least = if options.ask_about_unset || options.ask_about_passes {
        Extent::Whole
    } else {
        Extent::SpeltOut
    };
    let need = Need::at_least(least, policy, plan);
    let judge = Judge::new(policy, options, &need);
    let all_rules: Vec<_> = policy.rules.iter().map(|rule| &**rule).collect();
    let patience = |stops_in_doubt, (base, each): (usize, usize)| Patience {
        stops_in_doubt,
        doubts: base + each * plan.changes().len(),
    };
    let at_first = (options.sharpen).map(|_| patience(true, DOUBTS_AT_FIRST));
    let Pass {
        mut ran,
        scene,
        notices,
        prints,
        ..
    } = judge.run(plan, &all_rules, at_first)?;

    let mut inferred = Vec::from_iter(ran.iter().map(|_| Inferred::default()));
    let is_open = |ran: &Ran| ran.gave_up || !ran.hits.iter().all(Hit::is_sure);
    let open = among(&all_rules, |rule| is_open(&ran[rule.index]));
    let mut sharpened = None;
    if !open.is_empty() || options.ask_about_unset {
        sharpened = judge.run_sharpened(&open)?;
    }
    if let Some((sharpened, again)) = &mut sharpened {
        let needs_assumptions = |rule: &Rule| {
            options.ask_about_passes || again[rule.index].hits.iter().any(Hit::is_sure)
        };
        let traced = among(&open, needs_assumptions);
        let unfinished = among(&traced, |rule| ran[rule.index].gave_up);
        let patience = Some(patience(false, DOUBTS_FOR_ASSUMPTIONS));
        let hits = unfinished.iter().flat_map(|rule| &again[rule.index].hits);
        let failing = failing_resources(hits, &OfPlan::new(plan));
        let focus = failing.as_ref().filter(|_| !options.ask_about_passes);
        let narrowed = judge.again_on(scene.as_ref(), focus);
        let mut finished = narrowed.run(plan, &unfinished, patience)?.ran;
        replace(&mut ran, &mut finished, &unfinished);
        for at in traced.iter().map(|rule| rule.index) {
            inferred[at] = Inferred::between(&ran[at], &again[at].hits, &sharpened.assumptions);
        }
        replace(&mut ran, again, &open);
    } else {
        let unfinished = among(&open, |rule| ran[rule.index].gave_up);
        let mut finished = judge.run(plan, &unfinished, None)?.ran;
        replace(&mut ran, &mut finished, &unfinished);
    }
    let sharp = sharpened.as_ref().map(|(sharpened, _)| &sharpened.plan);
    let best = sharp.unwrap_or(plan);
    let if_unset = match sharp {
        _ if !options.ask_about_unset => nothing_yet(policy),
        None => judge.run_on(unset::without_unset(plan), &all_rules)?,
        Some(sharp) => judge.if_left_out(plan, sharp, &all_rules)?,
    };

    let resources = OfPlan::new(best);
    let evaluation = Evaluation::new(policy, &resources, options.limits);
    let mut judgement = conclude(&evaluation, ran, inferred, if_unset);
    let of_plan = plan.notices().into_iter().map(Notice::from);
    judgement.notices.splice(0..0, of_plan.chain(notices));
    Ok(Judgement {
        plan: plan.name().to_owned(),
        prints,
        has_no_resources: !plan.changes().iter().any(can_be_judged),
        ..judgement
    })
}

/// A data source is only read, and an entry that a plan leaves alone without giving its values has nothing to judge.
pub(super) fn can_be_judged(change: &ResourceChange) -> bool {
    let is_skipped = change.action == Action::NoOp && change.after.is_null();
    change.mode == Mode::Managed && !is_skipped
}

/// The findings on an input that is not one plan. `if_unset` is that input without its unset attributes, if it has any.
pub fn judge_input(
    policy: &Policy,
    (input, if_unset): (Value, Option<Value>),
    resources: &dyn Resources,
    options: &Options,
) -> miette::Result<Judgement> {
    let mut evaluation = Evaluation::new(policy, resources, options.limits);
    let data = options.data.as_ref().unwrap_or(&policy.data);
    let mut ran = nothing_yet(policy);
    let mut unset_ran = nothing_yet(policy);
    let all_rules: Vec<_> = policy.rules.iter().map(|rule| &**rule).collect();
    evaluation.definitions(&all_rules, Scene::new(input, data.clone()), &mut ran)?;
    let prints = std::mem::take(&mut evaluation.prints);
    if let Some(input) = if_unset {
        evaluation.definitions(&all_rules, Scene::new(input, data.clone()), &mut unset_ran)?;
    }
    let inferred = ran.iter().map(|_| Inferred::default()).collect();
    Ok(Judgement {
        prints,
        ..conclude(&evaluation, ran, inferred, unset_ran)
    })
}

/// Whether filling the holes of the message `earlier` can give `later`.
pub fn may_become(earlier: &str, later: &str) -> bool {
    earlier == later || fits(earlier.split(HOLE), later)
}
