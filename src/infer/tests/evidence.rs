//! The built-in facts, held against the recordings that `tools/evidence/record.py` makes.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::applied::{applied_values, cases_in, tally_against};
use crate::files::FileReader;
use crate::infer::facts::mistake_in;
use crate::infer::{Facts, Inputs, Source, sharpen};
use crate::plan::{self, Address, Step};
use crate::provider::{Holds, Keeps, Row, Table};
use crate::text::fits;
use crate::value::{Types, Value};

/// moto drops these when it creates the resource, or ignores the account's setting or the launch template that decides
/// them. Their rows cite the provider's source.
const LOST_BY_THE_MOCK: [&str; 6] = [
    "aws_s3_bucket.*.tags*",
    "aws_iam_user.*.permissions_boundary",
    "aws_eks_cluster.main.vpc_config[0].public_access_cidrs",
    "aws_ebs_volume.after.encrypted",
    "aws_instance.from_template.metadata_options",
    "aws_instance.from_template.root_block_device",
];

fn is_the_mocks_loss(complaint: &str) -> bool {
    let place = complaint
        .trim_start_matches("refreshed: ")
        .split(' ')
        .next();
    let is_lost = |pattern: &&str| fits(pattern.split('*'), place.unwrap());
    LOST_BY_THE_MOCK.iter().any(is_lost)
}

fn assert_bear_out_every_fact(fixtures: &[PathBuf]) {
    let mut complaints = Vec::new();
    for fixture in fixtures {
        let applied = tally_against(fixture, "state.json", None);
        assert!(applied.checked > 0, "{}", fixture.display());
        complaints.extend(applied.complaints);
        let refreshed = tally_against(fixture, "refreshed.json", None).complaints;
        complaints.extend(refreshed.iter().map(|it| format!("refreshed: {it}")));
    }
    complaints.retain(|complaint| !is_the_mocks_loss(complaint));
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn the_recordings_bear_out_every_fact() {
    assert_bear_out_every_fact(&cases_in("evidence"));
}

#[test]
#[ignore = "needs terraform, moto_server, and the AWS provider in PROVIDER_PLUGINS"]
fn a_new_recording_bears_out_every_fact() {
    let plugins = std::env::var_os("PROVIDER_PLUGINS").expect("PROVIDER_PLUGINS is not set");
    let folder = tempfile::tempdir().unwrap();
    let status = Command::new("unshare")
        .arg("-rn")
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tools/evidence/record.py"))
        .args(["aws-sample", "--plugins"])
        .arg(plugins)
        .arg("--into")
        .arg(folder.path())
        .status();
    assert!(status.unwrap().success());
    assert_bear_out_every_fact(&[folder.path().join("aws-sample")]);
}

#[test]
fn every_formula_compiles() {
    for formula in Table::built_in_rows().flat_map(Row::formulas) {
        assert!(formula.expr.references().is_some(), "{formula:?}");
        assert!(mistake_in(formula).is_none(), "{formula:?}");
    }
}

/// By a row's label, a type and a path: what apply left there, in the holes whose inference used the row.
type Witnesses = HashMap<[String; 3], Vec<Value>>;

/// In place of a label. A row about blocks is not noted where the plan already shows them.
const ANY_ROW: &str = "";

fn witnesses_in(fixture: &Path) -> Witnesses {
    let reader = FileReader::default();
    let plan = plan::read_plan(&fixture.join("plan.json"), &reader).unwrap();
    let source = Source::open(&fixture.join("src"), &reader).unwrap();
    let inputs = Inputs {
        source: Some(&source),
        schema: None,
        facts: &Facts::default(),
    };
    let inference = sharpen(&plan, &inputs);
    let applied = applied_values(&fixture.join("state.json"));
    let mut witnesses = Witnesses::new();
    for (hole, _) in inference.inferred() {
        let at = plan.hole(hole).unwrap();
        let Some(resource) = applied.get(at.address.as_str()) else {
            continue;
        };
        let address: Address = at.address.parse().unwrap();
        let type_name = format!("{}{}", address.mode.prefix(), address.resource_type);
        let names = at.path.0.iter().filter_map(|step| match step {
            Step::Key(name) => Some(name.as_str()),
            Step::Index(_) => None,
        });
        let hole_path = names.collect::<Vec<_>>().join(".");
        let mut values = Vec::new();
        flatten(resource, "", &mut values);
        // A hole bears on what is inside it, and on the blocks and maps that it is in.
        values.retain(|(path, _)| is_within(path, &hole_path) || is_within(&hole_path, path));
        for says in inference
            .assumptions(hole)
            .into_iter()
            .chain([ANY_ROW.into()])
        {
            let key = [says.clone(), type_name.clone(), hole_path.clone()];
            witnesses.entry(key).or_default();
            for (path, value) in &values {
                let key = [says.clone(), type_name.clone(), path.clone()];
                witnesses.entry(key).or_default().push(value.clone());
            }
        }
    }
    witnesses
}

fn is_within(inner: &str, outer: &str) -> bool {
    inner
        .strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Every value that is neither null nor empty, by its path as a row writes it. A list counts as its elements.
fn flatten(value: &Value, path: &str, found: &mut Vec<(String, Value)>) {
    if let Some(items) = value.as_array() {
        return items.iter().for_each(|item| flatten(item, path, found));
    }
    if !value.is_null() && !value.is_empty().is_yes() {
        found.push((path.to_owned(), value.clone()));
    }
    for (key, member) in value.as_object().iter().flat_map(|it| it.entries()) {
        let inner = format!("{path}.{}", key.shown());
        flatten(member, inner.trim_start_matches('.'), found);
    }
}

/// What the recordings still have to show, for a row to be borne out at one attribute.
fn lack(row: &Row, seen: &[Value]) -> Option<&'static str> {
    let is_zero = |value: &Value| ["0", "false"].contains(&value.shown().as_str());
    let types = match row.holds {
        Some(Holds::Strings) => Types::STRING,
        Some(Holds::Numbers) => Types::NUMBER,
        Some(Holds::Booleans) => Types::BOOL,
        Some(Holds::MapOfStrings) => Types::OBJECT,
        Some(Holds::Anything) | None => Types::JSON,
    };
    let keeps_zero = row.keeps.is_some_and(|keeps| keeps != Keeps::UnlessZero)
        && types.within(Types::NUMBER | Types::BOOL);
    if seen.iter().all(is_zero) {
        Some("a late value")
    } else if keeps_zero && !seen.iter().any(is_zero) {
        Some("a late 0 or false")
    } else if !seen.iter().all(|value| value.types().within(types)) {
        Some("the type that the row gives")
    } else {
        None
    }
}

fn fixtures_of(row: &Row) -> Vec<&str> {
    let evidence = row.evidence.iter();
    evidence
        .filter_map(|it| it.strip_prefix("applied:"))
        .collect()
}

/// A row could otherwise cite a fixture that never tries it.
#[test]
fn a_cited_recording_tries_every_attribute_of_the_row() {
    let name = |fixture: &PathBuf| fixture.file_name().unwrap().to_string_lossy().into_owned();
    let recordings: HashMap<_, _> = cases_in("evidence")
        .iter()
        .map(|fixture| (name(fixture), witnesses_in(fixture)))
        .collect();
    let mut complaints = Vec::new();
    let mut types = BTreeSet::new();
    for row in Table::built_in_rows().filter(|row| !fixtures_of(row).is_empty()) {
        let claims = row.subjects.iter().flat_map(|subject| {
            let types = subject.types.iter();
            types.flat_map(|of| subject.attributes.iter().map(move |path| (of, path)))
        });
        for (of, path) in claims {
            let says = if row.lists_blocks { ANY_ROW } else { &row.says };
            let key = [says.to_owned(), of.to_string(), path.to_string()];
            let cited = fixtures_of(row).into_iter();
            let tries: Vec<_> = cited
                .filter_map(|fixture| recordings[fixture].get(&key))
                .collect();
            let seen: Vec<_> = tries.iter().copied().flatten().cloned().collect();
            let lack = match row.default {
                Some(_) => tries.is_empty().then_some("a resource that leaves it out"),
                None => lack(row, &seen),
            };
            if let Some(lack) = lack {
                complaints.push(format!("{of}.{path} lacks {lack}, for \"{}\"", row.says));
            }
            types.insert(of.to_string());
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));

    assert!(types.len() >= 80, "only {} types were applied", types.len());
}
