//! Without a source, inference starts with the attributes that the policy spells out. No finding may show that.

use super::copy_of;
use crate::check::fixture::{check_json, findings};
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
