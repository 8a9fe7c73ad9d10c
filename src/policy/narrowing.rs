//! Leaves rules out of a run by what their METADATA says: `--framework` and `--disable`.

use std::str::FromStr;
use std::{fmt, iter};

use miette::miette;
use serde::Deserialize;

use super::{Rule, Selection, Severity};
use crate::notice::{Notice, NoticeKind};
use crate::text::Pattern;

/// Some rules that are not to run.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub enum Disabled {
    /// By an id, an alias or `PACKAGE.RULE`.
    Named(Pattern),
    OfSeverity(Severity),
}

impl FromStr for Disabled {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some(word) = text.strip_prefix("severity:") else {
            return Ok(Self::Named(text.to_owned().into()));
        };
        Severity::named(word).map(Self::OfSeverity).ok_or_else(|| {
            format!("{word:?} is not a severity; use info, low, medium, high or critical")
        })
    }
}

impl TryFrom<String> for Disabled {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Disabled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(pattern) => pattern.fmt(f),
            Self::OfSeverity(severity) => write!(f, "severity:{severity}"),
        }
    }
}

impl Disabled {
    /// A notice if it is none of the rules that were `left_out` of a run.
    pub fn if_unused<'a>(&self, mut left_out: impl Iterator<Item = &'a Rule>) -> Option<Notice> {
        let message = format!("`{self}` is to be disabled, and names no rule that can be");
        (!left_out.any(|rule| self.covers(rule)))
            .then(|| Notice::new(NoticeKind::DisabledRules, message))
    }

    fn covers(&self, rule: &Rule) -> bool {
        let metadata = &rule.metadata;
        match self {
            // The user asked for this rule by name, and the gate would open without it.
            _ if rule.is_required => false,
            Self::OfSeverity(severity) => metadata.severity == Some(*severity),
            Self::Named(pattern) => {
                let mut names = iter::once(&rule.path).chain(metadata.names());
                names.any(|it| pattern.matches(it)) || metadata.has_alias(&pattern.to_string())
            }
        }
    }
}

/// Takes out of `rules` those that are not to run, and returns them with what a reader should know of that.
pub fn narrow(
    rules: &mut Vec<Rule>,
    selection: &Selection,
) -> miette::Result<(Vec<Rule>, Vec<Notice>)> {
    let mut notices = Vec::new();
    let all = rules.len();
    let is_disabled = |rule: &mut Rule| selection.disabled.iter().any(|it| it.covers(rule));
    let mut left_out: Vec<_> = rules.extract_if(.., is_disabled).collect();
    if rules.is_empty() {
        return Err(miette!(
            help = "shorten --disable, or `disable` in the configuration",
            "every rule is disabled, so there are no rules to run"
        ));
    }
    if !left_out.is_empty() {
        let message = format!("disabled: {} of {all} rules", left_out.len());
        notices.push(Notice::new(NoticeKind::DisabledRules, message));
    }
    if let Some(framework) = selection.framework {
        let is_mapped = |rule: &Rule| !rule.metadata.controls.of(framework).is_empty();
        let title = framework.title();
        if !rules.iter().any(is_mapped) {
            return Err(miette!(
                help = "add -p builtin:aws@2, or give your rules `controls` in their METADATA; see docs/rules.md",
                "no rule of the policy is mapped to {title}"
            ));
        }
        left_out.extend(rules.extract_if(.., |rule| !rule.is_required && !is_mapped(rule)));
        let message = format!(
            "only the rules that are mapped to {title} ran. This is no certification: a plan shows only a part of \
             what a control asks for, and nothing of many controls"
        );
        notices.push(Notice::new(NoticeKind::Framework, message));
    }
    Ok((left_out, notices))
}
