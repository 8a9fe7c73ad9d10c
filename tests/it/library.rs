//! The public API, used as another crate would use it. Its rustdoc has the everyday examples.

use std::time::Duration;

use planverdict::{Engine, ErrorKind, FailOn, NoticeKind, Options, Verdict};

use crate::check::fixture::{ENCRYPTED, project, volumes};
use crate::common::{Sandbox, corpus_cases, run, testdata};

fn options(sandbox: &Sandbox) -> Options {
    Options::new().policy(sandbox.path().join("policy"))
}

#[test]
fn it_judges_the_corpus_as_the_command_does() {
    for case in corpus_cases() {
        let options = Options::new().policy(case.join("policy"));
        let engine = Engine::new(options.fail_on(FailOn::Unset)).unwrap();
        let plan = engine.load(case.join("plan.json")).unwrap();
        let report = engine.check(&plan).unwrap();
        let printed = run(
            &case,
            &["check", "plan.json", "--fail-on=unset", "-o", "json"],
        )
        .json();

        assert_eq!(printed["blocked"], report.blocked(), "{}", case.display());
        assert_eq!(printed["verdict"], report.verdict().to_string());
        for finding in printed["findings"].as_array().unwrap() {
            assert!(report.findings().iter().any(|own| {
                finding["message"] == own.message && finding["blocking"] == own.blocking
            }));
        }
        assert!(!format!("{engine:?}{plan:?}{report:?}").contains("CANARY"));
    }
}

#[test]
fn one_engines_inference_does_not_reach_another() {
    let options = Options::new().policy(testdata("corpus/gcs-cmek/policy"));
    let without_source = Engine::new(options.clone()).unwrap();
    let with_source = Engine::new(options.source(testdata("corpus/gcs-cmek/src"))).unwrap();
    let plan = with_source
        .load(testdata("corpus/gcs-cmek/plan.json"))
        .unwrap();
    let undecided = |engine: &Engine| {
        let report = engine.check(&plan).unwrap();
        let findings = report.findings().iter();
        findings
            .filter(|it| it.verdict == Verdict::Indeterminate)
            .count()
    };
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(undecided(&with_source), 0));
    });
    assert_eq!(undecided(&without_source), 4);
}

#[test]
fn each_error_has_its_kind() {
    let kind = |rules: &str, change: &dyn Fn(Options) -> Options, plan: &str| {
        let sandbox = project(&volumes(), rules);
        let explain = || {
            let engine = Engine::new(change(options(&sandbox)))?;
            engine.explain(
                &engine.load(sandbox.path().join(plan))?,
                "aws_ebs_volume.none",
            )
        };
        explain().unwrap_err().kind()
    };
    let usual = &|options| options;
    assert_eq!(
        kind(ENCRYPTED, usual, "plan.json"),
        ErrorKind::NoSuchResource
    );
    assert_eq!(kind(ENCRYPTED, usual, "policy/main.rego"), ErrorKind::Input);
    assert_eq!(kind("deny contains", usual, "plan.json"), ErrorKind::Policy);
    assert_eq!(
        kind(ENCRYPTED, &|it| it.source("none"), "plan.json"),
        ErrorKind::Options
    );
    assert_eq!(
        kind(ENCRYPTED, &|it| it.baseline("none"), "plan.json"),
        ErrorKind::Options
    );
}

#[test]
fn a_rule_that_runs_away_is_an_error_and_not_an_exit() {
    let endless = "deny contains a if {
        range := numbers.range(1, 10000 * count(input.resource_changes))
        some a in range
        some b in range
        a * b < 0
    }";
    let sandbox = project(&volumes(), endless);
    let engine = Engine::new(options(&sandbox).timeout(Duration::from_millis(20))).unwrap();
    let plan = engine.load(sandbox.path().join("plan.json")).unwrap();
    assert_eq!(engine.check(&plan).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_blind_rule_is_a_notice_and_under_strict_an_error() {
    let rules = format!("{ENCRYPTED}\ndeny contains \"no\" if input.run.is_destroy");
    let sandbox = project(&volumes(), &rules);
    let check = |strict| {
        let engine = Engine::new(options(&sandbox).strict(strict))?;
        engine.check(&engine.load(sandbox.path().join("plan.json"))?)
    };
    assert_eq!(
        check(false).unwrap().notices()[0].kind,
        NoticeKind::MissingInput
    );
    assert_eq!(check(true).unwrap_err().kind(), ErrorKind::Strict);
}

/// Nothing outside `cli/` may know of flags, print or exit, and `cli/` must reach inference through the engine.
#[test]
fn each_layer_uses_only_those_below_it() {
    const LAYERS: [&str; 16] = [
        "text", "notice", "files", "value", "hcl", "rego", "threads", "plan", "provider", "infer",
        "policy", "verdict", "diff", "engine", "report", "cli",
    ];
    let source = crate::common::project().join("src");
    let mut problems = Vec::new();
    for entry in walkdir::WalkDir::new(&source) {
        let path = entry.unwrap().into_path();
        let relative = path.strip_prefix(&source).unwrap();
        let top = relative.iter().next().unwrap_or_default().to_string_lossy();
        let layer = LAYERS
            .iter()
            .position(|it| top.trim_end_matches(".rs") == *it);
        let is_test = relative
            .iter()
            .any(|part| part == "tests" || part == "tests.rs");
        let (Some(layer), false) = (layer, is_test || !path.to_string_lossy().ends_with(".rs"))
        else {
            continue;
        };
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut banned: Vec<_> = LAYERS[layer + 1..]
            .iter()
            .map(|it| format!("crate::{it}"))
            .collect();
        let own: &[&str] = match LAYERS[layer] {
            "cli" => &["infer::"],
            _ => &["clap", "process::exit", "println!", "stderr()", "stdout()"],
        };
        banned.extend(own.iter().map(|word| word.to_string()));
        let used = banned.into_iter().filter(|word| code.contains(word));
        problems.extend(used.map(|word| format!("{} uses {word}", relative.display())));
    }
    crate::common::assert_no_problems(&problems);
}

#[test]
fn options_show_no_password() {
    let remote = "git::https://me:hunter2@example.com/policy.git";
    let shown = format!("{:#?}", Options::new().policy(remote).data(remote));
    assert!(
        shown.contains("example.com") && !shown.contains("hunter2"),
        "{shown}"
    );
}
