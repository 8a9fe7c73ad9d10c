//! The rows of attachments, held against the recordings that they cite.

use std::collections::BTreeSet;
use std::path::Path;

use crate::files::FileReader;
use crate::infer::facts::mistake_in;
use crate::infer::{Facts, Inputs, Source, sharpen};
use crate::plan::{self, Address};
use crate::provider::Attachment;

#[test]
fn every_formula_compiles_and_reads_only_its_own_names() {
    for row in Attachment::all() {
        let children = row.children.iter();
        let of_children = children.flat_map(|it| it.when.iter().chain(it.effect.formula()));
        for formula in of_children {
            let references = formula.expr.references().unwrap();
            for name in references.iter().filter_map(|it| it.first()) {
                let is_bound = ["self", "type", "attribute"].contains(&name.as_str());
                assert!(is_bound, "{name} in {formula:?}");
            }
        }
        for default in row.default.iter().chain(&row.when) {
            assert!(default.expr.references().is_some(), "{default:?}");
            assert!(mistake_in(default).is_none(), "{default:?}");
        }
    }
}

/// `evidence.rs` checks that what is inferred of a recording is true. This checks that each default is among that.
#[test]
fn a_recording_tries_every_default_that_cites_it() {
    let evidence = Attachment::all().flat_map(|row| &row.evidence);
    let cited = evidence.filter_map(|it| it.strip_prefix("applied:"));
    for name in cited.collect::<BTreeSet<_>>() {
        assert_tries_its_defaults(name);
    }
}

fn assert_tries_its_defaults(name: &str) {
    let recordings = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/evidence");
    let fixture = recordings.join(name);
    let reader = FileReader::default();
    let plan = plan::read_plan(&fixture.join("plan.json"), &reader).unwrap();
    let source = Source::open(&fixture.join("src"), &reader).unwrap();
    let inputs = Inputs {
        source: Some(&source),
        schema: None,
        facts: &Facts::default(),
    };
    let inference = sharpen(&plan, &inputs);
    let mut tried = BTreeSet::new();
    for (hole, _) in inference.inferred() {
        let at = plan.hole(hole).unwrap();
        let address: Address = at.address.parse().unwrap();
        for says in inference.assumptions(hole) {
            tried.insert(format!("{}.{}: {says}", address.resource_type, at.path));
        }
    }
    let is_cited = |row: &&Attachment| row.evidence.contains(&format!("applied:{name}").into());
    for row in Attachment::all()
        .filter(is_cited)
        .filter(|row| row.default.is_some())
    {
        for of in &row.types {
            for attribute in &row.attributes {
                let claim = format!("{of}.{attribute}: {}", row.says);
                assert!(tried.contains(&claim), "{claim}");
            }
        }
    }
}
