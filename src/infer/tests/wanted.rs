//! Inference of some attributes alone, held against that of all.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::FixedState;

use super::applied::cases_in;
use crate::files::FileReader;
use crate::infer::{Facts, Inputs, describe, sharpen, sharpen_once};
use crate::plan::{self, Step};

/// The names of attributes are dealt into this many groups, and each group is inferred alone.
const GROUPS: u64 = 5;

#[test]
fn an_attribute_comes_out_the_same_whichever_others_are_wanted() {
    let inputs = Inputs {
        source: None,
        schema: None,
        facts: &Facts::default(),
    };
    let mut compared = 0;
    for case in ["corpus", "evidence"].into_iter().flat_map(cases_in) {
        let plan = plan::read_plan(&case.join("plan.json"), &FileReader::default()).unwrap();
        let whole = sharpen(&plan, &inputs);
        for group in 0..GROUPS {
            let is_wanted = |name: &str| FixedState::default().hash_one(name) % GROUPS == group;
            let place = OnceLock::new();
            let part = sharpen_once(&place, &plan, &inputs, &is_wanted);
            for (position, change) in plan.changes().iter().enumerate() {
                for (hole, path) in plan.holes_of(position) {
                    let Some(Step::Key(name)) = path.0.first() else {
                        continue;
                    };
                    let place = format!("{}: {}.{path}", case.display(), change.address);
                    assert_eq!(part.has_worked_out(hole), is_wanted(name), "{place}");
                    let model = if is_wanted(name) { &whole.plan } else { &plan };
                    let [actual, expected] = [&part.plan, model]
                        .map(|it| describe(it.changes()[position].after.field(name).unwrap()));
                    assert_eq!(actual, expected, "{place}");
                    if is_wanted(name) {
                        assert_eq!(part.assumptions(hole), whole.assumptions(hole), "{place}");
                        assert_eq!(part.plan.hole(hole), whole.plan.hole(hole), "{place}");
                        compared += 1;
                    }
                }
            }
        }
    }
    assert!(compared > 1000, "only {compared}");
}
