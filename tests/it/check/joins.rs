//! A join on unknown keys, where every pair is possible.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::fixture::{check, check_json, findings, plan, project, resource};
use crate::common::Sandbox;

const EACH: usize = 80;
const JOIN: &str = r#"roles := [r | some r in input.resource_changes; r.type == "role"]
grants := [r | some r in input.resource_changes; r.type == "grant"]
deny contains sprintf("%s is given to %s", [grant.address, role.address]) if {
    some role in roles
    some grant in grants
    grant.change.after.role == role.change.after.name
}"#;

/// A rule with the result `head` for each role and grant whose keys are equal, unless the grant spares that role.
fn join_giving(head: &str) -> String {
    format!(
        r#"deny contains {head} if {{
            some role in input.resource_changes
            role.type == "role"
            some grant in input.resource_changes
            grant.type == "grant"
            grant.change.after.role == role.change.after.name
            not grant.change.after.spared == role.name
        }}"#
    )
}

/// Forty roles and forty grants with unknown keys. The first grant's label is unknown too.
fn labelled_crowd(spared_by_g30: &str) -> impl Iterator<Item = (String, Json)> {
    (0..40).flat_map(move |at| {
        let grant = json!({
            "role": "?",
            "label": if at == 0 { "?".to_owned() } else { format!("L{at}") },
            "kind": format!("IAM-{}", at % 2),
            "spared": if at == 30 { spared_by_g30 } else { "" },
        });
        [
            resource(&format!("role.r{at}"), json!({"name": "?"})),
            resource(&format!("grant.g{at}"), grant),
        ]
    })
}

/// [`labelled_crowd`] under [`JOIN`] and a `warn` rule.
fn crowd() -> Sandbox {
    let rules = format!("{JOIN}\nwarn contains \"other\"");
    project(&plan(labelled_crowd("")), &rules)
}

#[test]
fn many_possible_pairs_are_counted_and_the_sure_one_is_listed() {
    let key = |at| if at == EACH - 1 { "last" } else { "?" };
    let resources = (0..EACH).flat_map(|at| {
        [
            resource(&format!("role.r[{at}]"), json!({"name": key(at)})),
            resource(&format!("grant.g[{at}]"), json!({"role": key(at)})),
        ]
    });
    let sandbox = project(&plan(resources), JOIN);
    let report = check_json(&sandbox, &[]).json();
    let findings = report["findings"].as_array().unwrap();
    let fails = findings.iter().filter(|it| it["verdict"] == "fail");
    let fails: Vec<_> = fails.map(|it| &it["message"]).collect();
    assert_eq!(fails, ["grant.g[79] is given to role.r[79]"]);

    assert!(findings.len() < EACH * EACH / 4, "{}", findings.len());
    let pairs = findings.iter().map(|it| it["possible_pairs"].as_u64());
    let pairs: u64 = pairs.map(|count| count.unwrap_or(1)).sum();
    assert_eq!(pairs as usize, EACH * EACH);
    let addresses = findings.iter().filter_map(|it| it["address"].as_str());
    let grants: BTreeSet<_> = addresses.filter(|it| it.starts_with("grant")).collect();
    assert_eq!(grants.len(), EACH);

    let text = check(&sandbox, &["--verbose"]).exits(1).stdout;
    assert!(text.contains("more pairs whose unknown keys may be equal"));
}

#[test]
fn a_baseline_excuses_the_pairs_that_it_saw_and_no_others() {
    const EACH: usize = 40;
    let plan_of = |first_role: usize, spared: &str| {
        let roles =
            (first_role..EACH).map(|at| resource(&format!("role.r{at}"), json!({"name": "?"})));
        let grants = (0..EACH).map(|at| {
            let spared = if at == 30 { spared } else { "" };
            let after = json!({"role": "?", "spared": spared});
            resource(&format!("grant.g{at}"), after)
        });
        plan(roles.chain(grants))
    };
    let rule = join_giving(r#"sprintf("%s has %s", [role.address, grant.address])"#);
    let sandbox = project(&plan_of(0, "r35"), &rule);
    check(&sandbox, &["--write-baseline", "known.json"]).exits(0);
    let gated = ["--baseline", "known.json", "--fail-on", "indeterminate"];

    sandbox.write("plan.json", plan_of(1, "r35"));
    check(&sandbox, &gated).exits(0);

    sandbox.write("plan.json", plan_of(0, ""));
    let mut blocking = findings(&check_json(&sandbox, &gated).exits(1));
    blocking.retain(|it| it.contains('!'));
    assert_eq!(blocking, ["indeterminate!: role.r35 has grant.g30"]);
}

#[test]
fn pairs_that_are_each_waived_or_minor_do_not_block() {
    let resources = (0..40).flat_map(|at| {
        let level = ["low", "info"][at % 2];
        let grant = json!({"role": "?", "level": level});
        [
            resource(&format!("role.r{at}"), json!({"name": "?"})),
            resource(&format!("grant.g{at}"), grant),
        ]
    });
    let rule = JOIN.replace(
        r#"sprintf("%s is given to %s", [grant.address, role.address])"#,
        r#"{"msg": concat(" in ", [grant.address, role.address]), "severity": grant.change.after.level}"#,
    );
    let sandbox = project(&plan(resources), &rule);
    let strictly = ["--fail-on", "indeterminate"];
    check(&sandbox, &strictly).exits(1);
    let without_minor = ["--fail-on", "indeterminate", "--min-severity", "high"];
    check(&sandbox, &without_minor).exits(0);
    let waiver = "[[waiver]]\nrule = '*'\naddress = 'grant.*'\nreason = 'reviewed'\n";
    sandbox.write("planverdict.toml", waiver);
    check(&sandbox, &strictly).exits(0);
}

#[test]
fn a_waiver_or_a_baseline_of_another_rule_leaves_the_pairs_counted() {
    let sandbox = crowd();
    let is_counted = |flags: &[&str]| {
        let flags = [&["--fail-on", "indeterminate"], flags].concat();
        let report = check_json(&sandbox, &flags).exits(1).json();
        let mut findings = report["findings"].as_array().unwrap().iter();
        findings.any(|it| it["possible_pairs"].is_number())
    };
    assert!(is_counted(&["--min-severity", "high"]));
    for (rule, expected) in [("main.warn", true), ("main.deny", false)] {
        let entry = json!({"rule": rule, "address": null, "message": "other", "verdict": "fail"});
        let baseline = json!({"format_version": 1, "entries": [entry]});
        sandbox.write("known.json", baseline.to_string());
        assert_eq!(
            is_counted(&["--baseline", "known.json"]),
            expected,
            "{rule}"
        );

        let waiver = format!("[[waiver]]\nrule = '{rule}'\naddress = 'grant.g1'\nreason = 'r'\n");
        sandbox.write("waived.toml", waiver);
        assert_eq!(is_counted(&["--config", "waived.toml"]), expected, "{rule}");
    }
}

#[test]
fn explain_says_how_many_pairs_a_finding_stands_for() {
    let sandbox = crowd();
    let by_role = JOIN.replace("grant.address, role.address", "role.address, grant.address");
    sandbox.write("policy/main.rego", format!("package main\n{by_role}"));
    let text = sandbox.run(&["explain", "plan.json", "role.r39"]).stdout;
    assert!(text.contains("stands for up to 38 more pairs"), "{text}");
}

#[test]
fn pairs_are_excused_by_an_id_that_their_results_give_and_by_comments() {
    let sandbox = crowd();
    let strictly =
        |flags: &[&str]| check(&sandbox, &[&["--fail-on", "indeterminate"], flags].concat());
    let rule = JOIN.replace(
        r#"sprintf("%s is given to %s", [grant.address, role.address])"#,
        r#"object.union(data.labels, {"msg": concat(" has ", [role.address, grant.address])})"#,
    );
    sandbox.write("policy/main.rego", format!("package main\n{rule}"));
    sandbox.write("policy/data.json", r#"{"labels": {"id": "IAM-2"}}"#);
    let data = ["-d", "policy/data.json"];
    strictly(&data).exits(1);
    strictly(&[&data[..], &["--write-baseline", "known.json"]].concat()).exits(0);
    strictly(&[&data[..], &["--baseline", "known.json"]].concat()).exits(0);

    sandbox.write("policy/main.rego", format!("package main\n{JOIN}"));
    let waived = |at| {
        format!(
            "# planverdict:ignore main.deny reason=\"reviewed\"\nresource \"grant\" \"g{at}\" {{}}\n"
        )
    };
    sandbox.write("main.tf", String::from_iter((0..40).map(waived)));
    sandbox.write("planverdict.toml", "[inline-waivers]\nrules = ['*']\n");
    strictly(&[]).exits(0);
}

#[test]
fn the_pairs_of_two_definitions_with_the_same_results_are_excused_alike() {
    let sandbox = crowd();
    let rule = JOIN.replace("grant.address, role.address", "role.address, grant.address");
    let again = &rule[rule.find("deny").unwrap()..];
    sandbox.write("policy/main.rego", format!("package main\n{rule}\n{again}"));
    check(&sandbox, &["--write-baseline", "known.json"]).exits(0);
    check(
        &sandbox,
        &["--baseline", "known.json", "--fail-on", "indeterminate"],
    )
    .exits(0);
}

#[test]
fn pairs_of_unchanged_resources_do_not_block_a_change() {
    let sandbox = crowd();
    let mut plan: Json = serde_json::from_str(&sandbox.read("plan.json")).unwrap();
    for entry in plan["resource_changes"].as_array_mut().unwrap() {
        if entry["type"] == "grant" {
            let values = json!({"role": "old"});
            entry["change"] = json!({"actions": ["no-op"], "before": values, "after": values});
        }
    }
    sandbox.write("plan.json", plan.to_string());
    check(&sandbox, &["--fail-on", "indeterminate"]).exits(1);
    check(&sandbox, &["--fail-on", "indeterminate", "--changed-only"]).exits(0);
}

#[test]
fn a_result_that_reads_like_the_counted_one_does_not_excuse_a_new_pair() {
    let by_label = join_giving(r#"sprintf("%s has %v", [role.address, grant.change.after.label])"#);
    let beside = |condition: &str| {
        let join = join_giving(r#"sprintf("%s has %v", [role.address, grant.address])"#);
        format!(
            r#"deny contains sprintf("%s has %v", [role.address, role.change.after.name]) if {{
                some role in input.resource_changes
                role.type == "role"
                {condition}
            }}
            {join}"#
        )
    };
    let in_doubt = beside(r#"role.change.after.name == "admin""#);
    let with_baseline = ["--baseline", "known.json", "--fail-on", "indeterminate"];
    for rules in [by_label, in_doubt, beside("")] {
        let sandbox = project(&plan(labelled_crowd("r35")), &rules);
        check(&sandbox, &["--write-baseline", "known.json"]).exits(0);
        check(&sandbox, &with_baseline).exits(0);

        sandbox.write("plan.json", plan(labelled_crowd("")));
        let report = check_json(&sandbox, &with_baseline).exits(1);
        let mut blocking = findings(&report);
        blocking.retain(|it| it.contains('!'));
        assert_eq!(blocking.len(), 1, "{rules}");
        assert!(blocking[0].contains("role.r35 has") && blocking[0].ends_with("30"));
    }
}

#[test]
fn pairs_whose_ids_each_have_an_open_gate_do_not_block() {
    let rule = join_giving(
        r#"{"id": grant.change.after.kind, "msg": concat(" has ", [role.address, grant.address])}"#,
    );
    let sandbox = project(&plan(labelled_crowd("")), &rule);
    for (ids, status) in [("IAM-*", 0), ("IAM-0", 1)] {
        let gate = format!("[[gate]]\nrule = '{ids}'\nfail-on = 'never'\n");
        sandbox.write("planverdict.toml", gate);
        check(&sandbox, &["--fail-on", "indeterminate"]).exits(status);
    }
}

#[test]
fn pairs_that_an_unchanged_resource_is_in_already_do_not_block_a_change() {
    let rule = join_giving(r#"concat(" has ", [role.address, grant.address])"#);
    let sandbox = project(&plan(labelled_crowd("")), &rule);
    let mut plan: Json = serde_json::from_str(&sandbox.read("plan.json")).unwrap();
    let mut existing = Vec::new();
    for entry in plan["resource_changes"].as_array_mut().unwrap() {
        let values = json!({"name": "old", "role": "old"});
        if entry["type"] == "role" {
            entry["change"] = json!({"actions": ["no-op"], "before": values, "after": values});
        } else {
            entry["change"]["actions"] = json!(["update"]);
            entry["change"]["before"] = values.clone();
        }
        let mut resource = entry.clone();
        resource["values"] = values;
        existing.push(resource);
    }
    let values = json!({"root_module": {"resources": existing}});
    plan["prior_state"] = json!({"format_version": "1.0", "values": values});
    sandbox.write("plan.json", plan.to_string());
    check(&sandbox, &["--fail-on", "indeterminate"]).exits(1);
    check(&sandbox, &["--fail-on", "indeterminate", "--changed-only"]).exits(0);
}
