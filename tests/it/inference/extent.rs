//! Without a source, inference starts with the attributes that the policy spells out. No finding may show that.

use serde_json::json;

use super::copy_of;
use crate::check::fixture::{check_json, findings, notices, plan, project, resource};
use crate::common::{corpus_cases, run};

#[test]
fn the_findings_are_those_of_a_verbose_run_which_infers_everything() {
    for case in corpus_cases() {
        let arguments = "check plan.json -p policy -p builtin:all -o json";
        let [plain, verbose] = ["", " --verbose"].map(|flag| {
            let arguments = format!("{arguments}{flag}");
            run(&case, &Vec::from_iter(arguments.split(' '))).json()["findings"].take()
        });
        assert!(plain.is_array(), "{}", case.display());
        assert_eq!(plain, verbose, "{}", case.display());
    }
}

#[test]
fn an_attribute_that_is_reached_without_its_name_is_inferred_too() {
    let sandbox = copy_of("evidence/aws-defaults");
    sandbox.write("data.json", r#"{"switch": "internal"}"#);
    for (result, condition, expected) in [
        (r#""open""#, "after[data.switch] == false", "open"),
        (
            r#""open""#,
            r#"after[concat("", ["in", "ternal"])] == false"#,
            "open",
        ),
        (
            r#""open""#,
            r#"some key, false in after; startswith(key, "intern")"#,
            "open",
        ),
        (
            r#""open""#,
            r#"walk(after, [[key], false]); startswith(key, "intern")"#,
            "open",
        ),
        // The first doubt is on a name that is spelt out, so the other shows only later.
        (
            r#""open""#,
            "after.tags_all != 1; after[data.switch] == false",
            "open",
        ),
        (
            r#"sprintf("%v", [after[data.switch]])"#,
            "not after.tags_all.Owner",
            "false",
        ),
    ] {
        let policy = format!(
            r#"package main
            deny contains {result} if {{
                some resource in input.resource_changes
                resource.address == "aws_lb.main"
                after := resource.change.after
                {condition}
            }}"#
        );
        sandbox.write("p.rego", policy);
        let found = findings(&check_json(&sandbox, &["-p", "p.rego", "-d", "data.json"]));
        assert_eq!(found, [format!("fail!: {expected}")], "{condition}");
    }
}

#[test]
fn a_hole_counts_though_no_result_names_it() {
    let sandbox = copy_of("evidence/aws-defaults");
    sandbox.write("data.json", r#"{"keys": ["protocol", "internal"]}"#);
    let judge = |rules: &str| {
        let policy = format!(
            "package main\nof(type) := [it.change.after | some it in input.resource_changes; it.type == type]\n{rules}"
        );
        sandbox.write("p.rego", policy);
        check_json(&sandbox, &["-p", "p.rego", "-d", "data.json"])
    };
    // A doubt about one of a few values names only what chooses among them.
    let among_few = judge(
        r#"needed(listener) := "HTTPS" if contains(listener.load_balancer_arn, "/app/") else := "TLS"
        deny contains "plain" if {
            some listener in of("aws_lb_listener")
            not needed(listener) in [listener[data.keys[0]]]
        }"#,
    );
    assert_eq!(findings(&among_few), ["fail!: plain"]);

    let excepted = judge(
        r#"exception contains ["tagged"] if of("aws_lb")[0][data.keys[1]] == false
        deny_tagged contains "tagged" if of("aws_lb")[0].tags_all.Owner"#,
    );
    assert_eq!(notices(&excepted), ["missing_section", "exception"]);
}

#[test]
fn a_hole_counts_behind_more_doubts_than_are_looked_at() {
    let others = (0..40).map(|at| resource(&format!("other.r{at}"), json!({"name": "?"})));
    let last = resource("thing.last", json!({"size": "unset"}));
    let sandbox = project(
        &plan(others.chain([last])),
        r#"values := {r.change.after[data.read[r.type]] | some r in input.resource_changes}
        deny contains "large" if 50 in values
        name_of(r) := r.name"#,
    );
    sandbox.write(
        "data.json",
        r#"{"read": {"other": "name", "thing": "size"}}"#,
    );
    let fact =
        "format_version = 1\nfact \"it is 50\" {\n types = \"thing\"\n defaults = { size = 50 }\n}";
    sandbox.write("facts.hcl", fact);
    let report = check_json(&sandbox, &["-d", "data.json", "--facts", "facts.hcl"]);
    assert_eq!(findings(&report), ["fail!: large"]);
}
