//! Judging a plan: by its values, then with inference, then as if what is unset stayed so.
//!
//! A rule runs to its end once. It starts on the values alone, where a pass or a fail is final and rests on nothing, and
//! moves to the sharpened plan at its first result in doubt. It goes back only for the assumptions behind a verdict.
//! The last evaluation runs every rule, but only where a gate asks for it and the plan leaves something unset.

use std::sync::Arc;

use foldhash::HashSet;

use super::assumptions::{Inferred, failing_resources};
use super::evaluation::{Evaluation, Ran};
use super::evidence::Scene;
use super::hits::Hit;
use super::sharpened::Need;
use super::subject::{OfPlan, Resources, address_of};
use super::{Extent, Finding, Judgement, ListedPairs, Outcome, Sharpened, Verdict, merge, unset};
use crate::files::Limits;
use crate::notice::{Notice, NoticeKind};
use crate::plan::{Action, Mode, Plan, ResourceChange};
use crate::policy::{Policy, Rule, Target, Wrapping, google};
use crate::rego::{Counting, Patience};
use crate::text::fits;
use crate::threads::in_parallel;
use crate::value::{Causes, HOLE, HolesMet, Value};

/// How many steps in doubt a rule may take on the values alone: for any plan, and for each of its resources. More
/// than that is the sign of a join on unknown keys, which inference may shorten.
const DOUBTS_AT_FIRST: (usize, usize) = (2000, 16);
/// The same, where it runs there for its assumptions.
const DOUBTS_FOR_ASSUMPTIONS: (usize, usize) = (200_000, 32);
/// Fewer findings than this are described sooner than another core wakes.
const FINDINGS_WORTH_SHARING: usize = 100;

#[derive(Clone, Default)]
pub struct Options<'a> {
    pub limits: Limits,
    pub wrapping: Wrapping,
    pub placement: google::Placement,
    /// In place of the policy's own `data`.
    pub data: Option<Value>,
    /// Whether to work out [`Finding::fails_if_unset`] and [`Judgement::only_if_unset`].
    pub ask_about_unset: bool,
    /// Whether to work out [`Outcome::inferred`] for every rule, which takes another evaluation.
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
    let judge = Judge {
        policy,
        options,
        need: &Need::at_least(least, policy, plan),
        scene: None,
        watches_holes: false,
        focus: None,
    };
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
        let narrowed = Judge {
            focus,
            scene: scene.as_ref(),
            ..judge
        };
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

struct Judge<'a, 'o> {
    policy: &'a Policy,
    options: &'a Options<'o>,
    need: &'a Need<'a>,
    /// That of an earlier evaluation of the same plan.
    scene: Option<&'a Arc<Scene>>,
    /// Whether to fill [`Pass::met`].
    watches_holes: bool,
    /// With this, a rule's first iteration leaves out the resources that have other addresses.
    focus: Option<&'a HashSet<String>>,
}

/// One evaluation's outcome.
struct Pass {
    ran: Vec<Ran>,
    scene: Option<Arc<Scene>>,
    /// The holes that the rules found in their way.
    met: HolesMet,
    notices: Vec<Notice>,
    prints: Vec<String>,
}

impl<'o> Judge<'_, 'o> {
    /// The sharpened plan, if there is one, and what `rules` give on it.
    fn run_sharpened(&self, rules: &[&Rule]) -> miette::Result<Option<(Sharpened<'o>, Vec<Ran>)>> {
        let sharpen = |extent| self.options.sharpen.map_or(Ok(None), |it| it(extent));
        let Some(mut sharpened) = sharpen(self.need.extent())? else {
            return Ok(None);
        };
        let watching = Judge {
            watches_holes: sharpened.worked_out.is_some(),
            ..*self
        };
        let Pass { mut ran, met, .. } = watching.run(&sharpened.plan, rules, None)?;
        if sharpened.falls_short(&met, ran.iter().flat_map(|ran| &ran.hits))
            && let Some(whole) = sharpen(Extent::Whole)?
        {
            // The rules share their helpers' results, so nothing tells which of them a hole was in the way of.
            let mut again = self.run(&whole.plan, rules, None)?.ran;
            replace(&mut ran, &mut again, rules);
            sharpened = whole;
        }
        Ok(Some((sharpened, ran)))
    }

    /// What `rules` give if the attributes that were left out stay absent. A known default answers for a rule that reads
    /// the attribute's value, and not for one that wants it written. No bundled rule is of that kind.
    fn if_left_out(&self, plan: &Plan, sharp: &Plan, rules: &[&Rule]) -> miette::Result<Vec<Ran>> {
        let mut ran = self.run_on(unset::without_unset(sharp), rules)?;
        let mut own: Vec<_> = rules
            .iter()
            .copied()
            .filter(|it| !it.is_bundled())
            .collect();
        let without_defaults = (!own.is_empty()).then(|| unset::without_defaults(sharp));
        let mut more = self.run_on(without_defaults.flatten(), &own)?;
        own.retain(|rule| {
            let hits = &mut more[rule.index].hits;
            unset::keep_new_failures(hits, &ran[rule.index].hits);
            !hits.is_empty()
        });
        // Where the attribute is there and unknown, only a rule that reads its value can still fail.
        let by_values = self.run_on(Some(plan.clone()), &own)?;
        for rule in own {
            let mut hits = std::mem::take(&mut more[rule.index].hits);
            unset::drop_failures_of_value(&mut hits, &by_values[rule.index].hits, sharp);
            ran[rule.index].hits.append(&mut hits);
        }
        Ok(ran)
    }

    /// Without a plan, no rule gives anything.
    fn run_on(&self, plan: Option<Plan>, rules: &[&Rule]) -> miette::Result<Vec<Ran>> {
        Ok(match plan.filter(|_| !rules.is_empty()) {
            Some(plan) => self.run(&plan, rules, None)?.ran,
            None => nothing_yet(self.policy),
        })
    }

    fn run(
        &self,
        plan: &Plan,
        rules: &[&Rule],
        patience: Option<Patience>,
    ) -> miette::Result<Pass> {
        let policy = self.policy;
        let options = self.options;
        let resources = OfPlan::new(plan);
        let focus = self.focus;
        let is_in_focus = |member: &Value| {
            let both = focus.zip(address_of(member, &resources));
            both.is_none_or(|(focus, address)| focus.contains(address))
        };
        let (prepare, need) = (options.prepare_to_sharpen, self.need);
        let prepare = |doubt: &Causes| {
            if let Some((prepare, extent)) = prepare.zip(need.note_doubt(doubt)) {
                prepare(extent);
            }
        };
        let mut evaluation = Evaluation::new(policy, &resources, options.limits);
        evaluation.focus = focus.map(|_| &is_in_focus as _);
        evaluation.patience = patience;
        evaluation.holes_met = self.watches_holes.then(HolesMet::default);
        let is_first = patience.is_some_and(|it| it.stops_in_doubt);
        evaluation.on_giving_up = is_first.then_some(&prepare);
        evaluation.counting = options.counting;
        evaluation.listed_pairs = options.listed_pairs.clone();
        let mut ran = nothing_yet(policy);
        let mut scene = self.scene.cloned();
        if (rules.iter()).any(|rule| !matches!(rule.target, Target::Constraint { .. })) {
            let seen = scene.map_or_else(|| self.scene_of(plan, &mut evaluation.notices), Ok)?;
            evaluation.definitions(rules, seen.clone(), &mut ran)?;
            scene = Some(seen);
        }
        evaluation.constraints(rules, plan, &options.placement, &mut ran)?;
        Ok(Pass {
            ran,
            scene,
            met: evaluation.holes_met.unwrap_or_default(),
            notices: evaluation.notices,
            prints: evaluation.prints,
        })
    }

    fn scene_of(&self, plan: &Plan, notices: &mut Vec<Notice>) -> miette::Result<Arc<Scene>> {
        let input = self.options.wrapping.input(self.policy, plan)?;
        notices.extend(input.missing_keys.iter().map(|key| {
            let flags = "--input-extra or --input-key";
            let message = format!("the policy reads input.{key}, which is not there; see {flags}");
            Notice::new(NoticeKind::MissingInput, message)
        }));
        let data = self.options.data.as_ref().unwrap_or(&self.policy.data);
        Ok(Scene::new(input.value, data.clone()))
    }
}

fn nothing_yet(policy: &Policy) -> Vec<Ran> {
    policy.rules.iter().map(|_| Ran::default()).collect()
}

fn among<'a>(rules: &[&'a Rule], is_chosen: impl Fn(&Rule) -> bool) -> Vec<&'a Rule> {
    rules.iter().copied().filter(|it| is_chosen(it)).collect()
}

/// Puts what `rules` gave in a `later` evaluation in the place of what they gave before. Their times add up.
fn replace(ran: &mut [Ran], later: &mut [Ran], rules: &[&Rule]) {
    for at in rules.iter().map(|rule| rule.index) {
        later[at].time += ran[at].time;
        ran[at] = std::mem::take(&mut later[at]);
    }
}

fn conclude(
    evaluation: &Evaluation,
    ran: Vec<Ran>,
    inferred: Vec<Inferred>,
    if_unset: Vec<Ran>,
) -> Judgement {
    let count = ran.iter().map(|ran| ran.hits.len()).sum();
    let rules = evaluation.policy.rules.iter();
    let each: Vec<_> = rules.zip(ran).zip(inferred).zip(if_unset).collect();
    let describe = |(((rule, mut ran), mut inferred), if_unset): (((_, Ran), Inferred), Ran)| {
        let mut findings = evaluation.findings(rule, std::mem::take(&mut ran.hits));
        for (index, finding) in findings.iter_mut().enumerate() {
            finding.inferred = inferred.of_failures.remove(&index).unwrap_or_default();
        }
        let mut unforeseen = evaluation.mark_unset(rule, &mut findings, if_unset.hits);
        unforeseen.sort_by(merge::by_resource);
        findings.sort_by(merge::by_resource);
        (rule, ran, inferred, findings, unforeseen)
    };
    let described = if count < FINDINGS_WORTH_SHARING {
        each.into_iter().map(describe).collect()
    } else {
        in_parallel(each, describe)
    };
    let mut judgement = Judgement::default();
    judgement.findings.reserve(count);
    for (rule, ran, inferred, mut findings, mut unforeseen) in described {
        judgement.only_if_unset.append(&mut unforeseen);
        let verdict = findings
            .iter()
            .map(|finding: &Finding| finding.verdict)
            .max()
            .unwrap_or(Verdict::Pass);
        let inferred = inferred.of_passes.into_iter().collect();
        judgement.outcomes.push(Outcome {
            verdict,
            exceptions: ran.exceptions,
            inferred,
            time: ran.time,
        });
        judgement.findings.append(&mut findings);
        let notice = (ran.exceptions > 0)
            .then(|| format!("{} did not run: an `exception` names it", rule.path));
        let notice = notice.map(|message| Notice::new(NoticeKind::Exception, message));
        judgement
            .notices
            .extend(notice.filter(|notice| !judgement.notices.contains(notice)));
    }
    merge::same_results(&mut judgement.findings);
    merge::same_results(&mut judgement.only_if_unset);
    judgement
}

/// Whether filling the holes of the message `earlier` can give `later`.
pub fn may_become(earlier: &str, later: &str) -> bool {
    earlier == later || fits(earlier.split(HOLE), later)
}
