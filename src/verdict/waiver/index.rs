//! Finds the waivers that name a finding's rule and its resource, without trying each one.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::{Tool, Waiver};
use crate::plan::{Address, ModulePath};
use crate::policy::{Metadata, Rule};
use crate::text::Pattern;
use crate::verdict::Finding;
use crate::verdict::gate::names_rule;

/// The key of every pattern that has a star.
const STARRED: &str = "*";

#[derive(Default)]
pub struct Index {
    waivers: Vec<Arc<Waiver>>,
    /// Places in `waivers`, by rule and then by address.
    places: HashMap<String, HashMap<String, Vec<usize>>>,
}

impl Index {
    pub fn of(waivers: impl IntoIterator<Item = Arc<Waiver>>) -> Self {
        let key = |pattern: &Pattern| match pattern.to_string() {
            text if text.contains('*') => STARRED.to_owned(),
            text => text,
        };
        let mut index = Self::default();
        for (place, waiver) in waivers.into_iter().enumerate() {
            let by_address = index
                .places
                .entry(Metadata::plain_alias(&key(&waiver.rule)))
                .or_default();
            let places = by_address.entry(key(&waiver.address)).or_default();
            places.push(place);
            index.waivers.push(waiver);
        }
        index
    }

    /// Those that name the finding's rule and its resource, with their places, in the order in which they were given.
    pub fn naming(&self, finding: &Finding) -> Vec<(usize, &Arc<Waiver>)> {
        if self.waivers.is_empty() {
            return Vec::new();
        }
        let rule = &finding.rule;
        let aliases = rule.metadata.aliases.iter().map(String::as_str);
        let rule_names = aliases.chain([rule.path.as_str(), finding.rule_id(), STARRED]);
        let of_rule: Vec<_> = rule_names
            .filter_map(|name| self.places.get(&Metadata::plain_alias(name)))
            .collect();
        if of_rule.is_empty() {
            return Vec::new();
        }
        let names = names_covering(finding.address.as_deref().unwrap_or_default());
        let mut places = BTreeSet::<usize>::new();
        for by_address in of_rule {
            let keys = names.iter().map(String::as_str).chain([STARRED]);
            places.extend(keys.filter_map(|key| by_address.get(key)).flatten());
        }
        let is_named = |waiver: &Waiver| {
            let has_rule = match waiver.tool() {
                Tool::Planverdict => names_rule(&waiver.rule, rule, finding.metadata()),
                _ => names_alias(waiver, rule),
            };
            has_rule && names.iter().any(|name| waiver.address.matches(name))
        };
        places
            .into_iter()
            .filter_map(|place| Some((place, self.waivers.get(place)?)))
            .filter(|(_, waiver)| is_named(waiver))
            .collect()
    }
}

/// Whether another tool's comment names the rule. Checkov's ids all start with `CKV`, which keeps a star in a comment
/// for Trivy from reaching them.
pub fn names_alias(waiver: &Waiver, rule: &Rule) -> bool {
    let mut aliases = rule.metadata.aliases.iter();
    if waiver.tool() != Tool::Trivy {
        return aliases.any(|alias| waiver.rule.matches(alias));
    }
    let pattern = Pattern::from(Metadata::plain_alias(&waiver.rule.to_string()));
    aliases.any(|alias| !alias.starts_with("CKV") && pattern.matches(&Metadata::plain_alias(alias)))
}

/// The address, the resource that it is an instance of, and each module that holds it, with and without their keys.
pub fn names_covering(address: &str) -> Vec<String> {
    let mut names = vec![address.to_owned()];
    let resource = address.parse::<Address>().ok();
    let modules = match &resource {
        Some(resource) => resource.module.clone(),
        None => address
            .parse::<ModulePath>()
            .unwrap_or(ModulePath(Vec::new())),
    };
    let (mut keyed, mut keyless) = (ModulePath(Vec::new()), ModulePath(Vec::new()));
    for step in modules.0 {
        let mut call = step.clone();
        call.key = None;
        names.push(keyed.child(call.clone()).to_string());
        (keyed, keyless) = (keyed.child(step), keyless.child(call));
        names.extend([keyed.to_string(), keyless.to_string()]);
    }
    if let Some(at) = resource {
        let name = format!("{}{}.{}", at.mode.prefix(), at.resource_type, at.name);
        names.extend([keyed.qualify(&name), keyless.qualify(&name)]);
    }
    names.sort();
    names.dedup();
    names
}
