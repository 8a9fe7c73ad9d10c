//! What a policy says about its rules, in METADATA annotations or in a result.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Controls;
use crate::value::Value;

/// How much a finding matters, as its rule says. The variants are ordered from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing, and no risk in itself.
    Info,
    /// A small risk, such as a missing tag or access log.
    Low,
    /// A missing safeguard, such as backups.
    Medium,
    /// A serious risk, such as data that is not encrypted.
    High,
    /// Something is open to anyone, or data is lost.
    Critical,
}

impl Severity {
    /// Reads the words that policy libraries use, in any case.
    pub fn named(word: &str) -> Option<Self> {
        match word.trim().to_ascii_lowercase().as_str() {
            "info" | "informational" => Some(Self::Info),
            "low" => Some(Self::Low),
            "medium" | "moderate" => Some(Self::Medium),
            "high" => Some(Self::High),
            "critical" => Some(Self::Critical),
            _ => None,
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Info => "info",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Metadata {
    pub id: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub severity: Option<Severity>,
    pub link: Option<String>,
    pub remedy: Option<String>,
    /// The ids that Checkov and Trivy give the same check.
    pub aliases: Vec<String>,
    pub controls: Controls,
    /// Whether what the rule finds is a secret, so that no value which it read may be shown.
    pub finds_secrets: bool,
}

impl Metadata {
    /// Reads a METADATA block: its title, description and first related resource, and the fields of `custom`.
    pub fn of_annotation(annotation: &Value) -> Self {
        let text = |value: Option<&Value>| Self::text(value?);
        let link = annotation
            .field("related_resources")
            .and_then(|links| links.as_array()?.first()?.field("ref"));
        let title = text(annotation.field("title"));
        let description = text(annotation.field("description"));
        let custom = |key| annotation.field("custom")?.field(key);
        let controls = custom("controls");
        let standard = Self {
            title,
            description,
            link: text(link),
            finds_secrets: custom("finds_secrets") == Some(&Value::Bool(true)),
            aliases: Self::ids_in(custom("aliases")),
            controls: Controls::named(|it| {
                Self::ids_in(controls.and_then(|ids| ids.field(it.name())))
            }),
            ..Self::default()
        };
        standard.or(&Self::from_fields(|key| {
            text(annotation.field("custom")?.field(key))
        }))
    }

    /// Its id, and then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.id.iter().chain(&self.aliases)
    }

    /// Whether `id` is one of its aliases, in any way in which Trivy may spell that.
    pub fn has_alias(&self, id: &str) -> bool {
        let id = Self::plain_alias(id);
        self.aliases.iter().any(|it| Self::plain_alias(it) == id)
    }

    /// Trivy reads an id in any case, and writes the same one with and without `AVD-`.
    pub fn plain_alias(id: &str) -> String {
        let id = id.to_ascii_lowercase();
        id.strip_prefix("avd-").unwrap_or(&id).to_owned()
    }

    /// Reads a list, or one id.
    fn ids_in(given: Option<&Value>) -> Vec<String> {
        match given.and_then(Value::as_array) {
            Some(list) => list.iter().filter_map(Self::text).collect(),
            None => Vec::from_iter(given.and_then(Self::text)),
        }
    }

    /// A string or a number, as people may see it.
    pub fn text(value: &Value) -> Option<String> {
        (value.as_str().is_some() || value.as_number().is_some()).then(|| value.shown())
    }

    /// Reads the fields of a result object, or of an annotation's `custom`, through `text_of`.
    pub fn from_fields(text_of: impl Fn(&str) -> Option<String>) -> Self {
        let first_of = |keys: &[&str]| {
            keys.iter()
                .find_map(|key| text_of(key).filter(|text| !text.trim().is_empty()))
        };
        Self {
            id: first_of(&["id"]),
            title: first_of(&["title"]),
            description: None,
            severity: first_of(&["severity"]).as_deref().and_then(Severity::named),
            link: first_of(&["link", "url"]),
            remedy: first_of(&["remedy", "remediation"]),
            ..Self::default()
        }
    }

    /// Takes from `wider` what this leaves out.
    pub fn or(self, wider: &Self) -> Self {
        Self {
            id: self.id.or_else(|| wider.id.clone()),
            title: self.title.or_else(|| wider.title.clone()),
            description: self.description.or_else(|| wider.description.clone()),
            severity: self.severity.or(wider.severity),
            link: self.link.or_else(|| wider.link.clone()),
            remedy: self.remedy.or_else(|| wider.remedy.clone()),
            finds_secrets: self.finds_secrets || wider.finds_secrets,
            aliases: if self.aliases.is_empty() {
                wider.aliases.clone()
            } else {
                self.aliases
            },
            controls: if self.controls.is_empty() {
                wider.controls.clone()
            } else {
                self.controls
            },
        }
    }
}
