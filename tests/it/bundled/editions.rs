//! `builtin:SET@2`, `--disable` and `--framework`.

use serde_json::{Value, json};

use super::catalogue_of;
use crate::check::fixture::{plan, project, resource};
use crate::common::{self, Output, Sandbox, run};

/// A volume that is not encrypted, and a file system that may not be.
fn sandbox() -> Sandbox {
    let resources = [
        resource("aws_ebs_volume.plain", json!({"encrypted": false})),
        resource("aws_efs_file_system.late", json!({"encrypted": "?"})),
    ];
    project(&plan(resources), OWN_RULES)
}

const OWN_RULES: &str = r#"
allow if false

# METADATA
# custom: {id: own, severity: low, controls: {nist-800-53: [CM-8(9)]}}
deny contains "no owner" if input.resource_changes[_].type == "aws_ebs_volume"

deny contains "unmapped" if input.resource_changes[_].type == "aws_ebs_volume"
"#;

fn check(arguments: &[&str]) -> Output {
    sandbox().run(&[&["check", "plan.json"], arguments].concat())
}

fn report(arguments: &[&str]) -> Value {
    check(&[arguments, &["-o", "json"]].concat()).json()
}

fn notices(report: &Value, kind: &str) -> Vec<String> {
    let all = report["notices"].as_array().unwrap().iter();
    let of_kind = all.filter(|notice| notice["kind"] == kind);
    of_kind.map(|it| it["message"].to_string()).collect()
}

fn ids(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    (findings.filter_map(|it| it["rule"]["id"].as_str())).collect()
}

fn status<'a>(report: &'a Value, id: &str) -> &'a Value {
    let mut controls = report["framework"]["controls"].as_array().unwrap().iter();
    &controls.find(|it| it["id"] == id).expect(id)["status"]
}

#[test]
fn a_bare_name_is_the_first_edition_which_the_second_has_whole() {
    let (first, second) = (catalogue_of("all"), catalogue_of("all@2"));
    assert_eq!(first.len(), 96);
    assert_eq!(first, catalogue_of("builtin:all@1"));
    assert!(first.iter().all(|rule| second.contains(rule)));
    let added = second.iter().filter(|rule| rule["edition"] == 2).count();
    assert_eq!(added, second.len() - 96);
    let ran = |policy| report(&["-p", policy])["summary"]["rules"].clone();
    assert_eq!(ran("builtin:all"), 96);
    assert_eq!(ran("builtin:all@2"), second.len());
    assert_eq!(
        ran("builtin:aws,builtin:aws@2"),
        catalogue_of("aws@2").len()
    );
}

#[test]
fn the_first_edition_says_once_that_there_is_a_second() {
    let said = |policy| notices(&report(&["-p", policy, "--strict"]), "newer_edition");
    assert!(matches!(&said("builtin:all")[..], [only] if only.contains("builtin:all@2")));
    assert!(matches!(&said("builtin:aws,builtin:google")[..], [only] if only.contains("@2")));
    for policy in [
        "builtin:all@2",
        "builtin:aws@2,builtin:google",
        "builtin:change",
    ] {
        assert_eq!(said(policy), [""; 0], "{policy}");
    }
    check(&["-p", "builtin:aws", "--strict"]).exits(1);
}

#[test]
fn an_edition_that_a_set_lacks_is_refused() {
    check(&["-p", "builtin:aws@3"]).refuses(&["has no edition 3", "builtin:aws@2"]);
    check(&["-p", "builtin:aws@"]).refuses(&["has no edition"]);
    check(&["-p", "builtin:kubernetes"]).refuses(&["has no edition 1", "builtin:kubernetes@2"]);
}

#[test]
fn rules_finds_a_rule_by_a_scanners_id() {
    for alias in ["CKV_AWS_3", "AVD-AWS-0026"] {
        let listed = run(common::project(), &["rules", alias]).exits(0).stdout;
        assert!(listed.contains("aws-ebs-unencrypted"), "{listed}");
    }
}

#[test]
fn a_rule_is_switched_off_by_id_alias_or_severity() {
    let without = |name| report(&["-p", "builtin:aws@2", "--disable", name]);
    let names = [
        "aws-ebs-unencrypted",
        "aws-ebs-*",
        "CKV_AWS_3",
        "AVD-AWS-0026",
        "severity:high",
    ];
    for name in names {
        let report = without(name);
        assert!(!ids(&report).contains(&"aws-ebs-unencrypted"), "{name}");
        assert!(notices(&report, "disabled_rules")[0].contains("disabled: "));
    }
    let misspelt = without("aws-ebs-unencripted");
    assert!(ids(&misspelt).contains(&"aws-ebs-unencrypted"));
    assert!(notices(&misspelt, "disabled_rules")[0].contains("names no rule"));
}

#[test]
fn a_configuration_switches_rules_off_too() {
    let sandbox = sandbox();
    sandbox.write("planverdict.toml", "disable = ['own']");
    let report = sandbox.run(&["check", "plan.json", "-o", "json"]).json();
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
    assert_eq!(report["findings"][0]["message"], "unmapped");
    sandbox.write("planverdict.toml", "disable = ['severity:lowest']");
    (sandbox.run(&["check", "plan.json"])).refuses(&["planverdict.toml", "not a severity"]);
}

#[test]
fn disabling_opens_no_gate_by_accident() {
    check(&["--disable", "*"]).refuses(&["every rule is disabled"]);
    check(&["--disable", "*", "--require", "main.allow"]).exits(1);
}

#[test]
fn a_framework_has_a_status_for_each_control() {
    let flags = ["-p", "builtin:aws", "--framework", "security-hub"];
    let by_control = report(&flags);
    assert_eq!(status(&by_control, "EC2.3"), "fail");
    assert_eq!(status(&by_control, "EFS.1"), "indeterminate");
    assert_eq!(status(&by_control, "RDS.3"), "pass");
    assert_eq!(status(&by_control, "APIGateway.3"), "not_covered");
    // What opens the gate does not make a control hold.
    let lenient = report(&[&flags[..], &["--min-severity", "critical"]].concat());
    assert_eq!(lenient["blocked"], false);
    assert_eq!(status(&lenient, "EC2.3"), "fail");
    for format in ["human", "markdown"] {
        let text = check(&[&flags[..], &["-o", format]].concat()).stdout;
        for phrase in [
            "AWS Security Hub: ",
            "EC2.3",
            "not covered",
            "no certification",
        ] {
            assert!(text.contains(phrase), "{phrase}: {text}");
        }
    }
}

#[test]
fn no_control_passes_where_a_plan_was_not_judged() {
    let flags = [
        "missing.json",
        "-p",
        "builtin:aws",
        "--framework",
        "security-hub",
    ];
    assert_eq!(status(&report(&flags), "RDS.3"), "indeterminate");
}

#[test]
fn only_mapped_rules_run_and_users_own_can_be_mapped() {
    let report = report(&["-p", "policy,builtin:aws", "--framework", "nist-800-53"]);
    assert_eq!(status(&report, "CM-8(9)"), "fail");
    assert_eq!(status(&report, "SC-28"), "fail");
    assert!(!report["findings"].to_string().contains("unmapped"));
    check(&["--framework", "security-hub"]).refuses(&["no rule of the policy is mapped"]);
}

#[test]
fn every_control_that_a_bundled_rule_names_is_in_the_catalogue() {
    let report = report(&["-p", "builtin:all@2", "--framework", "security-hub"]);
    let controls = report["framework"]["controls"].as_array().unwrap();
    let strays: Vec<_> = controls.iter().filter(|it| it["title"].is_null()).collect();
    assert!(controls.len() > 150 && strays.is_empty(), "{strays:?}");
}

#[test]
fn what_excuses_a_rule_that_did_not_run_is_neither_unused_nor_dropped() {
    let sandbox = sandbox();
    let config = "policy = ['policy', 'builtin:aws']\n[[gate]]\nrule = 'own'\nfail-on = 'unset'\n\
                  [[waiver]]\nrule = 'own'\naddress = 'aws_ebs_volume.other'\nreason = 'old'";
    sandbox.write("planverdict.toml", config);
    let check =
        |flags: &[&str]| sandbox.run(&[&["check", "plan.json", "-o", "json"], flags].concat());
    check(&["--write-baseline", "b.json"]).exits(0);
    let whole = sandbox.read("b.json");
    for narrowing in ["--disable=own", "--framework=security-hub"] {
        let report = check(&["--baseline", "b.json", narrowing]).exits(0).stdout;
        assert!(!report.contains("unused_"), "{report}");
        check(&["--write-baseline", "b.json", narrowing]).exits(0);
        assert_eq!(sandbox.read("b.json"), whole);
    }
}

#[test]
fn a_name_that_disables_a_rule_of_one_root_is_of_use() {
    let sandbox = sandbox();
    let roots = "disable = ['own']\n[[root]]\nplan = 'a/plan.json'\npolicy = 'policy'\n\
                 [[root]]\nplan = 'b/plan.json'\npolicy = 'builtin:aws@2'";
    let plan = sandbox.read("plan.json");
    sandbox
        .write("planverdict.toml", roots)
        .write("a/plan.json", &plan)
        .write("b/plan.json", &plan);
    let report = sandbox.run(&["check", "-o", "json"]).exits(1).json();
    assert_eq!(
        notices(&report, "disabled_rules"),
        [r#""disabled: 1 of 2 rules""#]
    );
}

#[test]
fn a_database_fails_only_the_controls_of_its_own_service() {
    let database = resource("aws_db_instance.plain", json!({"storage_encrypted": false}));
    let sandbox = project(&plan([database]), OWN_RULES);
    let flags = [
        "-p",
        "builtin:aws",
        "--framework",
        "security-hub",
        "-o",
        "json",
    ];
    let report = sandbox
        .run(&[&["check", "plan.json"][..], &flags].concat())
        .json();
    assert_eq!(status(&report, "RDS.3"), "fail");
    assert_eq!(status(&report, "Neptune.1"), "pass");
}

#[test]
fn a_finding_whose_resource_is_not_known_yet_fails_the_control_of_any_service() {
    let rule = r#"# METADATA
# custom: {controls: {security-hub: [Neptune.1]}}
deny contains {"msg": "plain", "address": it.change.after.target} if some it in input.resource_changes"#;
    let database = resource("aws_db_instance.plain", json!({"target": "?"}));
    let sandbox = project(&plan([database]), rule);
    let report = sandbox
        .run(&[
            "check",
            "plan.json",
            "--framework",
            "security-hub",
            "-o",
            "json",
        ])
        .json();
    assert_eq!(status(&report, "Neptune.1"), "fail");
}
