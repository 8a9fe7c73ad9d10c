//! What makes judging fast changes no verdict: counting pairs, leaving the values at the first doubt, inferring only
//! some holes, and sharing the rules among cores.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::generator::pick;
use super::{Trial, each_finding, plan_of, policy_of, seeds};
use crate::plan::Plan;
use crate::rego::Counting;
use crate::threads::in_parallel;
use crate::value::{HoleId, Value};
use crate::verdict::{
    Extent, FailOn, Finding, Gate, Judgement, Options, Report, Sharpened, Verdict, judge,
    may_become,
};

const LISTS: &str = r#"package main
left := [r | some r in input.resource_changes; r.type == "a"]
right := [r | some r in input.resource_changes; r.type == "b"]
is_partner(a, b) if a.change.after.key == b.change.after.key
"#;
const JOINS: &[&str] = &[
    "a.change.after.key == b.change.after.key",
    "is_partner(a, b)",
    r#"b.change.after.key in {a.change.after.key, "k0"}"#,
    "b.change.after.flag == a.change.after.flag",
    r#"a.change.after.key == b.change.after.key; some c in left; c.change.after.key == b.change.after.key"#,
];
const FILTERS: &[&str] = &[
    "true",
    "b.change.after.flag",
    "not b.change.after.flag",
    "a.change.after.flag != b.change.after.flag",
    "a.name != b.name",
    r#"b.name != "n3""#,
];
const RESULTS: &[&str] = &[
    r#""bad""#,
    r#"sprintf("%s is bad", [a.address])"#,
    r#"sprintf("%s is bad", [b.address])"#,
    r#"sprintf("%s has %s", [a.address, b.address])"#,
    r#"sprintf("%s is in %s", [b.address, a.address])"#,
    r#"{"msg": "bad", "address": b.address}"#,
    r#"{"msg": a.address, "id": b.name}"#,
];

/// Resources of the types `a` and `b`, most of whose keys are unknown.
fn two_lists(rng: &mut Rng) -> Plan {
    let mut changes = Vec::new();
    for (of_type, number) in ["a", "b"]
        .into_iter()
        .flat_map(|it| (0..7).map(move |n| (it, n)))
    {
        let (mut after, mut unknown) = (json!({}), json!({}));
        let key = Json::from(format!("k{}", rng.u8(..3)));
        for (name, value, odds) in [("key", key, 3), ("flag", rng.bool().into(), 1)] {
            if rng.u8(..4) < odds {
                unknown[name] = true.into();
            } else {
                after[name] = value;
            }
        }
        changes.push(json!({
            "address": format!("{of_type}.n{number}"), "mode": "managed", "type": of_type, "name": format!("n{number}"),
            "change": {"actions": ["create"], "before": null, "after": after, "after_unknown": unknown},
        }));
    }
    let plan = json!({"format_version": "1.2", "planned_values": {}, "resource_changes": changes});
    plan_of(plan.to_string())
}

fn verdicts(judgement: &Judgement) -> Vec<Verdict> {
    judgement.outcomes.iter().map(|it| it.verdict).collect()
}

fn told(finding: &Finding) -> (usize, Option<&str>, &str, Verdict) {
    let address = finding.address.as_deref();
    (
        finding.rule.index,
        address,
        &finding.message,
        finding.verdict,
    )
}

fn fails(judgement: &Judgement) -> Vec<(usize, Option<&str>, &str, Verdict)> {
    let failing = each_finding(judgement).filter(|it| it.verdict == Verdict::Fail);
    failing.map(told).collect()
}

fn worst_by_address(judgement: &Judgement) -> BTreeMap<Option<&str>, Verdict> {
    let mut worst = BTreeMap::new();
    for finding in each_finding(judgement).filter(|it| it.possible_pairs == 0) {
        let own = worst.entry(finding.address.as_deref());
        let own = own.or_insert(finding.verdict);
        *own = finding.verdict.max(*own);
    }
    worst
}

#[test]
fn counted_pairs_cover_the_listed_ones_and_change_no_verdict() {
    let mut counted_pairs = 0;
    for seed in seeds().step_by(3) {
        let rng = &mut Rng::with_seed(seed);
        let [result, join, filter] = [RESULTS, JOINS, FILTERS].map(|from| pick(rng, from));
        let text = format!(
            r#"{LISTS}deny contains {result} if {{ some a in left; some b in right; {join}; {filter} }}"#
        );
        let (policy, plan) = (policy_of(&text), two_lists(rng));
        let [listed, counted] = [usize::MAX, 0].map(|after| {
            let counting = Counting {
                after,
                smallest_crowd: 2,
            };
            let options = Options {
                counting,
                ..Options::default()
            };
            judge(&policy, &plan, &options).unwrap()
        });
        let context = format!("seed {seed}\n{text}");
        assert_eq!(verdicts(&listed), verdicts(&counted), "{context}");
        assert_eq!(fails(&listed), fails(&counted), "{context}");
        let of_resources = [&listed, &counted].map(worst_by_address);
        assert_eq!(of_resources[0], of_resources[1], "{context}");
        for pair in each_finding(&listed) {
            let covers = |it: &Finding| {
                may_become(&it.message, &pair.message)
                    && (it.address == pair.address || it.unsettled.address)
            };
            assert!(each_finding(&counted).any(covers), "{context}");
        }
        let mut gate = Gate::new(FailOn::Indeterminate);
        let address = pick(rng, &["a.*", "b.*", "*"]);
        let message = pick(rng, &["*", "*n0*", "*n1*", "a.*"]);
        let waiver =
            format!("rule = '*'\naddress = '{address}'\nmessage = '{message}'\nreason = 'r'");
        gate.waivers
            .push(std::sync::Arc::new(toml::from_str(&waiver).unwrap()));
        let blocks = |judgement: &Judgement| {
            Report::new(policy.rules.clone(), vec![judgement.clone()], &gate).blocked()
        };
        assert!(blocks(&counted) || !blocks(&listed), "{context}\n{waiver}");
        counted_pairs += usize::from(each_finding(&counted).any(|it| it.possible_pairs > 0));
    }
    assert!(counted_pairs > seeds().count() / 15, "only {counted_pairs}");
}

/// `plan` with some of its holes filled, as inference might.
fn sharpened(plan: &Plan, rng: &mut Rng) -> Plan {
    let mut sharp = plan.clone();
    for position in 0..plan.changes().len() {
        for (_, path) in plan.holes_of(position) {
            let value: Value = match path.to_string().as_str() {
                "word" => pick(rng, &["low", "high"]).into(),
                _ => rng.bool().into(),
            };
            if rng.u8(..4) > 0 {
                sharp.set_at(position, &path, value).unwrap();
            }
        }
    }
    sharp
}

#[test]
fn a_rule_has_the_verdict_of_the_values_or_else_that_of_the_sharpened_plan() {
    let mut inferred = 0;
    for mut trial in seeds().filter_map(Trial::new) {
        let plan = plan_of(trial.volumes.plan());
        let sharp = sharpened(&plan, &mut trial.rng);
        let Ok(on_sharp) = judge(&trial.policy, &sharp, &Options::default()) else {
            continue;
        };
        let sharpen = |_| {
            Ok(Some(Sharpened {
                plan: sharp.clone(),
                assumptions: Box::new(|_| vec!["a fact".to_owned()]),
                worked_out: None,
            }))
        };
        let options = Options {
            sharpen: Some(&sharpen),
            ..Options::default()
        };
        let actual = judge(&trial.policy, &plan, &options).unwrap();
        let on_values = verdicts(&trial.judgement).into_iter();
        let expected = on_values.zip(verdicts(&on_sharp)).map(|pair| match pair {
            (Verdict::Indeterminate, verdict) | (verdict, _) => verdict,
        });
        let expected: Vec<_> = expected.collect();
        assert_eq!(verdicts(&actual), expected, "{}", trial.described);
        let with_passes = Options {
            ask_about_passes: true,
            ..options
        };
        let explained = judge(&trial.policy, &plan, &with_passes).unwrap();
        let listed = |judgement: &Judgement| {
            let each = each_finding(judgement).map(|it| format!("{:?}", (told(it), &it.inferred)));
            each.collect::<Vec<_>>()
        };
        assert_eq!(listed(&actual), listed(&explained), "{}", trial.described);
        for (before, after) in trial.judgement.outcomes.iter().zip(&explained.outcomes) {
            let is_proved = before.verdict == Verdict::Pass;
            assert!(!is_proved || after.inferred.is_empty());
        }
        inferred += usize::from(each_finding(&actual).any(|it| !it.inferred.is_empty()));
    }
    assert!(inferred > seeds().count() / 10, "only {inferred}");
}

/// `plan` with only the holes that are `worked_out` as they are in `sharp`.
fn sharpened_in_part(plan: &Plan, sharp: &Plan, worked_out: &BTreeSet<HoleId>) -> Plan {
    let mut part = plan.clone();
    for (position, change) in sharp.changes().iter().enumerate() {
        for (hole, path) in plan.holes_of(position) {
            if worked_out.contains(&hole) {
                let value = path.get(&change.after).unwrap().clone();
                part.set_at(position, &path, value).unwrap();
            }
        }
    }
    part
}

#[test]
fn whichever_holes_are_inferred_first_the_findings_are_those_of_all() {
    let (mut sufficed, mut fell_short) = (0, 0);
    for mut trial in seeds().filter_map(Trial::new) {
        let plan = plan_of(trial.volumes.plan());
        let sharp = sharpened(&plan, &mut trial.rng);
        let holes = (0..plan.changes().len()).flat_map(|position| plan.holes_of(position));
        let first: BTreeSet<_> = holes.map(|it| it.0).filter(|_| trial.rng.bool()).collect();
        let last_extent = Cell::new(None);
        let findings = |starts_in_part: bool| {
            let sharpen = |extent| {
                last_extent.set(Some(extent));
                let is_part = starts_in_part && extent == Extent::SpeltOut;
                let part = is_part.then(|| sharpened_in_part(&plan, &sharp, &first));
                Ok(Some(Sharpened {
                    plan: part.unwrap_or_else(|| sharp.clone()),
                    assumptions: Box::new(|_| Vec::new()),
                    worked_out: is_part.then(|| Box::new(|hole| first.contains(&hole)) as _),
                }))
            };
            let options = Options {
                sharpen: Some(&sharpen),
                ..Options::default()
            };
            let judgement = judge(&trial.policy, &plan, &options).ok()?;
            let each = each_finding(&judgement).map(|it| (told(it), &it.unsettled));
            Some(format!("{:?}", each.collect::<Vec<_>>()))
        };
        let Some(of_all) = findings(false) else {
            continue;
        };
        assert_eq!(findings(true), Some(of_all), "{}", trial.described);
        sufficed += usize::from(last_extent.get() == Some(Extent::SpeltOut));
        fell_short += usize::from(last_extent.get() == Some(Extent::Whole));
    }
    let least = seeds().count() / 20;
    assert!(sufficed.min(fell_short) > least, "{sufficed}, {fell_short}");
}

#[test]
fn one_core_finds_what_several_do() {
    let trials: Vec<_> = seeds().filter_map(Trial::new).collect();
    // Work that is already shared among the cores is not shared again.
    in_parallel(trials, |trial| {
        let alone = super::judged(&trial.policy, &trial.volumes).unwrap();
        let [alone, shared] = [&alone, &trial.judgement].map(|judgement| {
            let each = each_finding(judgement).map(|it| (told(it), &it.unknowns));
            format!("{:?}", each.collect::<Vec<_>>())
        });
        assert_eq!(alone, shared, "{}", trial.described);
    });
}
