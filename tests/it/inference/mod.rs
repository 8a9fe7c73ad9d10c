//! What the source, the schema and the table of facts add to `check`.

mod attachments;
mod binary_plans;
mod defaults;
mod extent;
mod providers;
mod seams;
mod sources;
mod types;

use std::fs;
use std::path::Path;

use serde_json::Value as Json;

use crate::common::{Sandbox, corpus_cases, testdata};
use crate::corpus::{expected, found, rows};

/// How many indeterminate rows the source decides. None may contradict the apply, and no definite row may change.
fn decided_rows(flags: &[&str]) -> usize {
    let mut decided = 0;
    for case in corpus_cases() {
        let verdicts = found(&case, "plan.json", &[&["--source", "src"], flags].concat());
        for row in rows(&case) {
            let [rule, address] =
                ["rule", "address"].map(|name| row[name].as_str().unwrap().to_owned());
            let verdict = verdicts
                .get(&(rule, address))
                .map_or("pass", String::as_str);
            if row["before"] != "indeterminate" {
                assert_eq!(row["before"], verdict, "{row}");
            } else if verdict != "indeterminate" {
                // That rule judges the change, and the second plan has none.
                assert!(
                    row["after"] == verdict || row["rule"] == "new-kms",
                    "{verdict}: {row}"
                );
                decided += 1;
            }
        }
    }
    decided
}

#[test]
fn the_source_decides_most_of_the_corpus() {
    assert_eq!(decided_rows(&[]), 101);
}

#[test]
fn much_of_that_needs_no_fact_about_terraform_data() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "facts.hcl",
        fact("terraform_data", "output", "becomes = anything()"),
    );
    assert_eq!(
        decided_rows(&[
            "--facts",
            sandbox.path().join("facts.hcl").to_str().unwrap()
        ]),
        62
    );
}

#[test]
fn a_key_made_in_the_same_plan_counts_before_apply() {
    let case = testdata("corpus/gcs-cmek");
    let case = Path::new(&case);
    assert_eq!(
        found(case, "plan.json", &["--source", "src"]),
        expected(case, "after")
    );
    assert_eq!(
        found(case, "plan.json", &["--source", "src", "--values-only"]),
        expected(case, "before")
    );
}

fn fact(types: &str, attributes: &str, says: &str) -> String {
    format!(
        "format_version = 1\nfact \"my fact\" {{\n  types = \"{types}\"\n  attributes = \"{attributes}\"\n  {says}\n}}\n"
    )
}

/// A copy of a case under `testdata`, to be edited.
fn copy_of(case: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let root = testdata(case);
    let mut folders = vec![Path::new(&root).to_owned()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                folders.push(path);
            } else {
                sandbox.write(
                    path.strip_prefix(&root).unwrap().to_str().unwrap(),
                    fs::read(&path).unwrap(),
                );
            }
        }
    }
    sandbox
}

fn report(sandbox: &Sandbox, flags: &[&str]) -> Json {
    sandbox
        .run(&[&["check", "plan.json", "-o", "json"], flags].concat())
        .json()
}

/// The first finding whose message starts so, or null.
fn finding<'r>(report: &'r Json, start: &str) -> &'r Json {
    let mut findings = report["findings"].as_array().unwrap().iter();
    findings
        .find(|finding| finding["message"].as_str().unwrap().starts_with(start))
        .unwrap_or(&Json::Null)
}

fn notices(report: &Json) -> String {
    report["notices"]
        .as_array()
        .unwrap()
        .iter()
        .map(|notice| notice["message"].as_str().unwrap())
        .collect()
}

#[test]
fn a_verdict_lists_what_it_assumes() {
    let report = report(&copy_of("corpus/opentofu-buckets"), &["--source", "src"]);
    let late = finding(&report, "location: google_storage_bucket.late_location");
    assert_eq!(
        late["message"],
        "location: google_storage_bucket.late_location is in US-CENTRAL1"
    );
    let assumed = late["inferred"].to_string();
    for phrase in [
        "main.tf:",
        "terraform_data's output is its input",
        "location in upper case",
    ] {
        assert!(assumed.contains(phrase), "{assumed}");
    }
}

#[test]
fn from_names_the_cause_behind_a_local() {
    let report = report(&copy_of("corpus/conditional-null"), &["--source", "src"]);
    let unknown = &finding(&report, "blank: aws_sns_topic.through_local")["unknowns"][0];
    assert_eq!(unknown["origin"], "reference");
    assert_eq!(
        unknown["from"],
        serde_json::json!(["terraform_data.flags.output"])
    );
}

#[test]
fn an_argument_that_is_null_is_unset() {
    let sandbox = copy_of("inference/aws");
    let rule = r#"deny contains "m" if { some r in input.resource_changes; r.name == "null_key"; object.get(r.change.after, "kms_key_id", "") == "" }"#;
    sandbox.write("policy/main.rego", format!("package main\n{rule}"));
    assert_eq!(
        finding(&report(&sandbox, &["--source", "src"]), "m")["unknowns"][0]["origin"],
        "unset"
    );
    sandbox
        .run(&[
            "check",
            "plan.json",
            "--source",
            "src",
            "--fail-on",
            "unset",
        ])
        .exits(1);
}

#[test]
fn a_secret_stays_hidden_behind_an_unmarked_copy() {
    let sandbox = copy_of("inference/language");
    let rule = r#"deny contains sprintf("%v %v", [v, base64.encode(v[1])]) if {
        some r in input.resource_changes; r.index == "secret"; v := r.change.after.output }"#;
    sandbox.write("policy/main.rego", format!("package main\n{rule}"));
    let report = report(&sandbox, &["--source", "src", "-v"]);
    assert_eq!(
        report["findings"][0]["message"],
        r#"["shown", (sensitive)] (sensitive)"#
    );
    assert!(!report.to_string().contains("CANARY"));
}

#[test]
fn a_user_may_add_facts() {
    let sandbox = copy_of("corpus/optional-computed");
    sandbox.write(
        "facts.hcl",
        fact("aws_ebs_volume", "encrypted", "becomes = self.size > 5"),
    );
    let unset = "not-encrypted: aws_ebs_volume.unset";
    assert_eq!(
        finding(&report(&sandbox, &["--source", "src"]), unset)["verdict"],
        "indeterminate"
    );
    assert!(
        finding(
            &report(&sandbox, &["--source", "src", "--facts", "facts.hcl"]),
            unset
        )
        .is_null()
    );
}

#[test]
fn a_mistake_in_a_file_of_facts_is_an_error() {
    let sandbox = copy_of("corpus/optional-computed");
    for (text, phrases) in [
        (
            fact("t", "a", r#"keeps = "all""#),
            ["facts.hcl:5", r#"one of "everything""#],
        ),
        (
            fact("t", "a", "become = 1"),
            ["facts.hcl:5", "a fact has no `become`"],
        ),
        (
            fact("t", "a", "becomes = var.x"),
            ["facts.hcl:5", "but not var"],
        ),
        (
            fact("t", "a", ""),
            ["facts.hcl:2", "a fact needs `becomes`"],
        ),
        (
            "format_version = 1\nfact \"f\" {\n types = \"t\"\n defaults = { a = 1, a = 2 }\n}"
                .into(),
            ["facts.hcl:4", "`defaults` has the key `a` twice"],
        ),
        (
            "format_version = 1\nfact \"f\" {\n types = \"t\"\n defaults = { a = 1, b = var.x }\n}"
                .into(),
            ["facts.hcl:4", "`b` in `defaults` can read"],
        ),
        (fact("t", "a", "keeps = "), ["facts.hcl:5", "expression"]),
        (
            "format_version = 2".into(),
            ["facts.hcl:1", "format_version = 1"],
        ),
    ] {
        sandbox
            .write("facts.hcl", text)
            .run(&[
                "check",
                "plan.json",
                "--source",
                "src",
                "--facts",
                "facts.hcl",
            ])
            .refuses(&phrases);
    }
}

#[test]
fn a_schema_gives_types_and_what_only_the_provider_sets() {
    let sandbox = copy_of("corpus/optional-computed");
    sandbox.write(
        "policy/defaults.rego",
        r#"package main
        volume := r.change.after if { some r in input.resource_changes; r.address == "aws_ebs_volume.unset" }
        deny contains "type" if is_string(volume.encrypted)
        deny contains "origin" if volume.create_time == "now""#,
    );
    assert_eq!(
        finding(&report(&sandbox, &["--values-only"]), "type")["verdict"],
        "indeterminate"
    );
    let report = report(&sandbox, &["--schema", &testdata("inference/schema.json")]);
    assert!(finding(&report, "type").is_null());
    assert_eq!(
        finding(&report, "origin")["unknowns"][0]["origin"],
        "computed"
    );
    sandbox
        .run(&["check", "plan.json", "--schema", "state.json"])
        .refuses(&["state.json is not a provider schema"]);
}

#[test]
fn a_schema_shows_a_typo_in_a_rule() {
    let rule = "package main\ndeny if {\n\tsome r in input.resource_changes\n\tr.type == \"aws_ebs_volum\"\n}\n";
    let sandbox = copy_of("corpus/optional-computed");
    let report = report(
        sandbox.write("policy/defaults.rego", rule),
        &["--schema", &testdata("inference/schema.json")],
    );
    assert!(
        notices(&report)
            .contains(r#"defaults.rego:4: the provider has no resource type "aws_ebs_volum""#),
        "{report}"
    );
}
