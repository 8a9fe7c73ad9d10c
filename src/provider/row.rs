//! One row of the table: what it is about, what it says, and why that is believed.

use std::sync::Arc;

use super::Formula;
use crate::text::Pattern;
use crate::value::{Str, Value};

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The row's label, which a report prints as the assumption.
    pub says: Str,
    pub subjects: Vec<Subject>,
    /// Each is `applied:FIXTURE`, `source:OWNER/REPOSITORY/PATH` or `docs:URL`. Only built-in rows must have any.
    pub evidence: Arc<[Str]>,
    /// `becomes`, `default` and `keeps` hold only of a resource of which this is surely true.
    pub when: Option<Arc<Formula>>,
    pub becomes: Option<Arc<Formula>>,
    /// What the attribute of a new resource is where the configuration leaves it out.
    pub default: Option<Arc<Formula>>,
    /// Settings of the user's AWS account, by name. Such a row has no subject.
    pub account: Vec<(&'static str, Value)>,
    pub keeps: Option<Keeps>,
    pub holds: Option<Holds>,
    pub is_sensitive: bool,
    pub lists_blocks: bool,
}

/// Some attributes of some types.
#[derive(Clone, Debug)]
pub struct Subject {
    pub types: Arc<[Pattern]>,
    pub attributes: Vec<Pattern>,
}

/// How much of a configured value is still there after apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keeps {
    /// Null and empty values too.
    Everything,
    /// Any string that is not empty, to the letter.
    Text,
    /// As `Text`, but for JSON and text of several lines, which may be laid out anew.
    Value,
    /// As `Value`, but for 0 and false, which the provider may take for unset.
    UnlessZero,
    UpperCase,
    LowerCase,
    /// The ARN of a key. Any other name of the key may be replaced by its ARN.
    KeyArn,
    /// The kind of a Google IAM principal. What follows the colon may be respelled.
    Principal,
    /// The structure of an IAM policy.
    Policy,
    /// As `Policy`, to which keys may be added at the top.
    OpenPolicy,
    /// Only that a string is not empty. Numbers and booleans are kept.
    Presence,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    Strings,
    Numbers,
    Booleans,
    MapOfStrings,
    Anything,
}

impl Row {
    pub(super) fn is_about_type(&self, type_name: &str) -> bool {
        self.subjects
            .iter()
            .any(|subject| any_matches(&subject.types, type_name))
    }

    pub(super) fn is_about(&self, type_name: &str, path: &str) -> bool {
        self.subjects.iter().any(|subject| {
            any_matches(&subject.types, type_name) && any_matches(&subject.attributes, path)
        })
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let all = self.when.iter().chain(&self.becomes).chain(&self.default);
        all.map(Arc::as_ref)
    }
}

fn any_matches(patterns: &[Pattern], name: &str) -> bool {
    patterns.iter().any(|pattern| pattern.matches(name))
}
