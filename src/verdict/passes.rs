//! The passes of a judgement. Each evaluates some rules on the plan's values, or on a sharpened or a changed plan.

use std::sync::Arc;

use foldhash::HashSet;

use super::evaluation::{Evaluation, Ran};
use super::evidence::Scene;
use super::sharpened::Need;
use super::subject::{OfPlan, address_of};
use super::{Extent, Options, Sharpened, unset};
use crate::notice::{Notice, NoticeKind};
use crate::plan::Plan;
use crate::policy::{Policy, Rule, Target};
use crate::rego::Patience;
use crate::value::{Causes, HolesMet, Value};

/// Runs some of a policy's rules on one view of a plan.
#[derive(Clone, Copy)]
pub struct Judge<'a, 'o> {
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
pub struct Pass {
    pub ran: Vec<Ran>,
    pub scene: Option<Arc<Scene>>,
    /// The holes that the rules found in their way.
    met: HolesMet,
    pub notices: Vec<Notice>,
    pub prints: Vec<String>,
}

impl<'a, 'o> Judge<'a, 'o> {
    pub fn new(policy: &'a Policy, options: &'a Options<'o>, need: &'a Need<'a>) -> Self {
        Self {
            policy,
            options,
            need,
            scene: None,
            watches_holes: false,
            focus: None,
        }
    }

    /// For a return to the plan that `scene` was made of.
    pub fn again_on(
        self,
        scene: Option<&'a Arc<Scene>>,
        focus: Option<&'a HashSet<String>>,
    ) -> Self {
        Self {
            scene,
            focus,
            ..self
        }
    }

    /// The sharpened plan, if there is one, and what `rules` give on it.
    pub fn run_sharpened(
        &self,
        rules: &[&Rule],
    ) -> miette::Result<Option<(Sharpened<'o>, Vec<Ran>)>> {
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
    pub fn if_left_out(
        &self,
        plan: &Plan,
        sharp: &Plan,
        rules: &[&Rule],
    ) -> miette::Result<Vec<Ran>> {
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
    pub fn run_on(&self, plan: Option<Plan>, rules: &[&Rule]) -> miette::Result<Vec<Ran>> {
        Ok(match plan.filter(|_| !rules.is_empty()) {
            Some(plan) => self.run(&plan, rules, None)?.ran,
            None => nothing_yet(self.policy),
        })
    }

    pub fn run(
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

pub fn nothing_yet(policy: &Policy) -> Vec<Ran> {
    policy.rules.iter().map(|_| Ran::default()).collect()
}

pub fn among<'a>(rules: &[&'a Rule], is_chosen: impl Fn(&Rule) -> bool) -> Vec<&'a Rule> {
    rules.iter().copied().filter(|it| is_chosen(it)).collect()
}

/// Puts what `rules` gave in a `later` evaluation in the place of what they gave before. Their times add up.
pub fn replace(ran: &mut [Ran], later: &mut [Ran], rules: &[&Rule]) {
    for at in rules.iter().map(|rule| rule.index) {
        later[at].time += ran[at].time;
        ran[at] = std::mem::take(&mut later[at]);
    }
}
