//! Findings that a team has accepted, with its reasons: in the configuration, in waiver files, or in comments.

mod directive;
mod index;
mod inline;
mod ledger;

use std::fmt;

use chrono::NaiveDate;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Finding, Location, Verdict};
use crate::text::Pattern;

pub(super) use index::names_alias;
pub use inline::{InlineTerms, InlineWaivers};
pub(super) use ledger::Waivers;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Waiver {
    pub rule: Pattern,
    /// It covers the instances of what it names. A finding with no address is matched only by `*`.
    pub address: Pattern,
    /// Tells apart rules that share one name and have no id.
    pub message: Option<Pattern>,
    /// Tells apart plans that share an address.
    pub plan: Option<Pattern>,
    /// Tells apart roots that share an address.
    pub root: Option<Pattern>,
    #[serde(deserialize_with = "reason")]
    pub reason: String,
    /// Who answers for it.
    pub owner: Option<String>,
    /// The last day on which it applies.
    #[serde(default, deserialize_with = "date")]
    pub expires: Option<NaiveDate>,
    pub only: Option<Only>,
    #[serde(skip)]
    pub origin: WaiverOrigin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Only {
    Indeterminate,
}

/// Where a waiver is written.
#[derive(Clone, Debug, Default)]
pub enum WaiverOrigin {
    #[default]
    Configuration,
    File(Location),
    Comment(Location, Tool),
}

/// Whose syntax a comment has, and so whose ids it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    #[serde(skip)]
    Planverdict,
    Checkov,
    Trivy,
}

fn reason<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let reason = String::deserialize(deserializer)?;
    if reason.trim().is_empty() {
        Err(D::Error::custom("a waiver needs a reason"))
    } else {
        Ok(reason)
    }
}

/// TOML's own date, or the same in quotes.
fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<NaiveDate>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        toml::Value::Datetime(date) => date.to_string(),
        _ => String::new(),
    };
    parse_date(&text).map(Some).map_err(D::Error::custom)
}

fn parse_date(text: &str) -> Result<NaiveDate, &'static str> {
    NaiveDate::parse_from_str(text, "%Y-%m-%d")
        .ok()
        .filter(|_| text.len() == "2030-01-31".len())
        .ok_or("expected a date such as 2030-01-31")
}

impl Waiver {
    /// Its line, unless it is in the configuration file, which every report names.
    pub fn location(&self) -> Option<&Location> {
        match &self.origin {
            WaiverOrigin::Configuration => None,
            WaiverOrigin::File(location) | WaiverOrigin::Comment(location, _) => Some(location),
        }
    }

    pub fn is_inline(&self) -> bool {
        matches!(self.origin, WaiverOrigin::Comment(..))
    }

    pub(super) fn tool(&self) -> Tool {
        match self.origin {
            WaiverOrigin::Comment(_, tool) => tool,
            _ => Tool::Planverdict,
        }
    }

    /// Whether all that it says beside its rule and its address holds.
    fn admits(&self, finding: &Finding, plan: &str, root: Option<&str>) -> bool {
        let fits = |pattern: &Option<Pattern>, text| {
            pattern.as_ref().is_none_or(|pattern| pattern.matches(text))
        };
        (self.only.is_none() || finding.verdict == Verdict::Indeterminate)
            && fits(&self.message, finding.message.as_str())
            && fits(&self.plan, plan)
            && fits(&self.root, root.unwrap_or_default())
    }

    fn expired_on(&self, today: NaiveDate) -> Option<NaiveDate> {
        self.expires.filter(|last_day| *last_day < today)
    }
}

/// A comment is named without an address, since one in a shared module has an address for each call.
impl fmt::Display for Waiver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the waiver of {}", self.rule)?;
        if !self.is_inline() {
            write!(f, " for {}", self.address)?;
        }
        if let Some(Location { file, line }) = self.location() {
            write!(f, " at {file}:{line}")?;
        }
        match &self.owner {
            Some(owner) => write!(f, " (owner: {owner})"),
            None => Ok(()),
        }
    }
}
