//! Finding policies and data, choosing rules, and putting the plan where they look for it.

mod misnamed;
mod missing_data;

use serde_json::json;

use super::fixture::{ENCRYPTED, check, check_json, findings, notices, project, volumes};
use crate::common::{Output, Sandbox};

/// What the report's notices of one kind say.
fn messages(output: &Output, kind: &str) -> Vec<String> {
    let report = output.json();
    let notices = report["notices"].as_array().unwrap().iter();
    notices
        .filter(|notice| notice["kind"] == kind)
        .map(|notice| notice["message"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_policy_is_a_file_a_folder_or_a_glob() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", volumes());
    sandbox.write("policies/a.rego", "package a\ndeny contains \"a\"");
    sandbox.write("policies/deep/b.rego", "package b.c\ndeny[\"b\"] { true }");
    let a = &["fail!: a"][..];
    let both = &["fail!: a", "fail!: b"][..];
    for (flags, expected) in [
        (&[][..], both),
        (&["-p", "policies/a.rego"], a),
        (&["-p", "policies/*.rego"], a),
        (&["-p", "policies/**/*.rego"], both),
        (&["-p", "policies", "-p", "./policies/a.rego"], both),
        (&["-p", "policies/a.rego,policies/deep"], both),
        (&["-n", "a"], a),
        (&["-n", "data.a", "-n", "b.*"], both),
    ] {
        let output = check_json(&sandbox, flags);
        assert_eq!(findings(&output), expected, "{flags:?}");
        assert_eq!(output.json()["summary"]["rules"], expected.len());
    }
}

#[test]
fn a_policy_that_cannot_run_is_refused() {
    for (rules, phrases) in [
        (
            "allow := true",
            &["no rules to run", "--require main.allow"][..],
        ),
        (
            "problems contains 1 if true",
            &["no rules to run", "--rule main.problems"],
        ),
        (
            "tagged := true",
            &["no rules to run", "--require PACKAGE.RULE"],
        ),
        ("default deny := false", &["no rules to run"]),
        ("deny contains 1 if {", &["policy/main.rego:"]),
        (
            "deny contains 1 if nosuch(1)",
            &["policy/main.rego:3", "nosuch"],
        ),
        (
            "deny contains 1 if a\na if b\nb if a",
            &["policy/main.rego:", "data.main.a"],
        ),
        ("deny contains 1 if http.send({})", &["http.send"]),
        ("x := 1\nx := 2\ndeny contains x", &["policy/main.rego:"]),
        ("deny := true\ndeny := false", &["policy/main.rego:"]),
    ] {
        assert_eq!(
            check(&project(&volumes(), rules), &["--fail-on", "never"])
                .refuses(phrases)
                .stdout,
            "",
            "{rules}"
        );
    }
}

#[test]
fn a_missing_policy_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .write("plan.json", volumes())
        .write("empty/notes.txt", "")
        .write("p/a.rego", "package main\ndeny contains 1");
    check(&sandbox, &[]).refuses(&["no folder `policy`", "builtin:", "planverdict init"]);
    check(&sandbox, &["-p", "p", "-p", "gone"]).refuses(&["gone does not exist"]);
    check(&sandbox, &["-p", "p", "-p", "empty"]).refuses(&["empty has no .rego files"]);
    check(&sandbox, &["-p", "p", "-n", "main", "-n", "mian"])
        .refuses(&["`mian` has no rules", "are: main"]);
    check(&sandbox, &["-p", "p", "--rule", "main.dny"])
        .refuses(&["no rule `main.dny`", "main.deny"]);
    check(&sandbox, &["-p", "p", "-d", "gone"]).refuses(&["gone does not exist"]);
    check(&sandbox, &["-p", "builtin:nothing"]).refuses(&["builtin:aws"]);
}

#[test]
fn each_part_of_a_list_must_be_usable() {
    let sandbox = project(&volumes(), "deny if false");
    sandbox.write("empty/notes.txt", "").write("d.json", "{}");
    for (flags, phrase) in [
        (["-p", "policy,gone"], "the policy gone does not exist"),
        (["-p", "policy,empty"], "the policy empty has no .rego"),
        (["-p", "policy,"], "has an empty part"),
        (["-d", "d.json,gone"], "gone does not exist"),
        (["-d", "key:d.json,gone"], "gone does not exist"),
        (["-d", "d.json,empty"], "empty has no data"),
    ] {
        let output = check(&sandbox, &flags).refuses(&[phrase]);
        assert!(!output.stderr.contains(",gone"), "{output:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_is_refused() {
    for (link, flags) in [
        ("policies/more.rego", &["-p", "policies"][..]),
        ("policies/more", &["-p", "policies/**/*.rego"]),
        ("policy", &[]),
        ("data/more.yaml", &["-d", "data"]),
        ("data/more.yaml", &["-d", "key:data/*.yaml"]),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("plan.json", volumes())
            .write("policies/a.rego", "package a\ndeny if false")
            .write("data/a.yaml", "a: 1");
        std::os::unix::fs::symlink("gone", sandbox.path().join(link)).unwrap();
        check(&sandbox, flags).refuses(&[&format!("{link} is a link to gone")]);
    }
}

#[test]
fn a_tests_fixtures_are_not_rules() {
    let sandbox = project(&volumes(), "deny contains 1 if false");
    sandbox.write(
        "policy/main_test.rego",
        "package main\nviolation_plan := {\"msg\": \"a fixture\"}",
    );
    assert_eq!(
        check_json(&sandbox, &[]).exits(0).json()["summary"]["rules"],
        1
    );
}

#[test]
fn a_rule_with_another_name_runs_when_it_is_named() {
    let sandbox = project(
        &volumes(),
        "problems := [rc.address | some rc in input.resource_changes; rc.name == \"bad\"]",
    );
    assert_eq!(
        findings(&check_json(&sandbox, &["--rule", "data.main.problems"])),
        ["fail!: aws_ebs_volume.bad"]
    );
}

#[test]
fn data_goes_under_its_folders() {
    let sandbox = project(
        &volumes(),
        r#"deny contains sprintf("%v", [[data.top, data.a.b.x, data.a.b.z, data.c]])"#,
    );
    sandbox
        .write("data/t.yaml", "top: 1")
        .write("data/a/b/one.json", r#"{"x": 2}"#)
        .write("data/a/two.yml", "b: {z: 3}");
    sandbox.write("data/c/empty.yaml", "");
    assert_eq!(
        findings(&check_json(&sandbox, &["-d", "data"])),
        ["fail!: [1, 2, 3, null]"]
    );
    sandbox
        .write("clash.yaml", "a: {b: {x: 4}}")
        .write("list.json", "[]")
        .write("cut.json", "{");
    check(&sandbox, &["-d", "data", "-d", "clash.yaml"]).refuses(&["clash.yaml sets data.a.b.x"]);
    check(&sandbox, &["-d", "list.json"]).refuses(&["list.json must hold an object"]);
    check(&sandbox, &["-d", "data/c/empty.yaml"]).refuses(&["empty.yaml is empty"]);
    check(&sandbox, &["-d", "cut.json"]).refuses(&["cut.json"]);
}

#[test]
fn a_key_that_is_read_only_of_a_replaced_input_is_not_missing() {
    let rules = r#"is_open if input.encrypted == false
        deny contains rc.address if {
            some rc in input.resource_changes
            is_open with input as rc.change.after
        }"#;
    let sandbox = project(&volumes(), rules);
    let report = check_json(&sandbox, &["--strict"]).exits(1);
    assert_eq!(notices(&report), [""; 0]);

    for of_the_plan in [
        "is_open",
        r#"is_open with input as object.union(input, {"env": 1})"#,
    ] {
        let policy = format!("package main\n{rules}\nwarn contains 1 if {of_the_plan}");
        sandbox.write("policy/main.rego", policy);
        assert_eq!(notices(&check_json(&sandbox, &[])), ["missing_input"]);
    }
}

#[test]
fn the_plan_goes_where_the_policy_looks() {
    let rules =
        ENCRYPTED.replace("input.", "input.tfplan.") + "\ndeny contains input.tfrun.workspace";
    let sandbox = project(&volumes(), &rules);
    check(&sandbox, &[]).refuses(&["reads only input.tfplan, input.tfrun", "--input-key tfplan"]);
    check(&sandbox, &["--input-key", "plan"]).refuses(&["--input-key tfplan"]);

    let keyed = check_json(&sandbox, &["--input-key", "tfplan"]);
    assert_eq!(
        (findings(&keyed).len(), notices(&keyed)),
        (3, vec!["missing_input".to_owned()])
    );

    sandbox.write("extra.yaml", "tfrun: {workspace: prod}");
    let with_extra = findings(&check_json(
        &sandbox,
        &["--input-key", "tfplan", "--input-extra", "extra.yaml"],
    ));
    assert_eq!(with_extra[3], "fail!: prod");

    sandbox.write(
        "plan.json",
        format!(
            r#"{{"tfplan": {}, "tfrun": {}}}"#,
            volumes(),
            json!({"workspace": "prod"})
        ),
    );
    assert_eq!(findings(&check_json(&sandbox, &[])), with_extra);
    sandbox.write("policy/main.rego", format!("package main\n{ENCRYPTED}"));
    assert_eq!(findings(&check_json(&sandbox, &[])), with_extra[..3]);
    check(&sandbox, &["--input-key", "tfplan"]).refuses(&["drop --input-key"]);
}

#[test]
fn a_policy_for_other_input_is_refused() {
    check(
        &project(&volumes(), "deny contains 1 if input.kind == \"Pod\""),
        &[],
    )
    .refuses(&["input.kind", "--input-key"]);
    check(
        &project(&volumes(), "deny contains input.resource_change[_]"),
        &[],
    )
    .refuses(&["input.resource_changes?"]);
    check(
        &project(&volumes(), "deny contains input.resource_drift[_]"),
        &[],
    )
    .exits(0);
}

#[test]
fn files_saved_on_windows_give_the_same_report() {
    let files = [
        (
            "policy/règle un.rego",
            format!("package main\n\n{ENCRYPTED}\ndeny contains data.word\n"),
        ),
        ("mes données/d.yaml", "word: café\n".into()),
        (
            "planverdict.toml",
            "data = \"mes données\"\nfail-on = \"unset\"\n".into(),
        ),
        ("plan.json", volumes() + "\n"),
    ];
    let report = |save: fn(String) -> Vec<u8>| {
        let sandbox = Sandbox::new();
        for (name, text) in &files {
            sandbox.write(name, save(text.clone()));
        }
        check(&sandbox, &[]).exits(1).stdout
    };
    let clean = report(String::into_bytes);
    assert!(clean.contains("café"));
    assert_eq!(
        report(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes()),
        clean
    );
    assert_eq!(
        report(|text| format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()),
        clean
    );
}

#[test]
fn bundled_rules_find_the_plan_beside_rules_that_want_it_wrapped() {
    let sandbox = project(&volumes(), "deny contains input.plan.format_version");
    let bare = check_json(&sandbox, &["-p", "builtin:all@2"]).exits(1);
    assert!(notices(&bare).is_empty());
    let expected = [vec!["fail!: 1.2".to_owned()], findings(&bare)].concat();
    let both = ["-p", "policy", "-p", "builtin:all@2"];
    check(&sandbox, &both).refuses(&["--input-key plan"]);
    assert_eq!(
        findings(&check_json(
            &sandbox,
            &[&both[..], &["--input-key", "plan"]].concat()
        )),
        expected
    );
    sandbox.write(
        "plan.json",
        format!(r#"{{"plan": {}, "run": {{}}}}"#, volumes()),
    );
    assert_eq!(findings(&check_json(&sandbox, &both)), expected);
}
