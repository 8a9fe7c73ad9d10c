//! Finds the resource that a result is about. A Rego rule does not say, so it is read from what the body had bound.

use crate::plan::{Hole, Plan, Secrets};
use crate::value::{HOLE, HoleId, Value};

/// What findings need to know of the plan, or plans, that an input was made from.
pub trait Resources: Sync {
    fn has_resource(&self, address: &str) -> bool;
    /// The address of the resource whose own entry, or planned values, `value` is.
    fn owner_of(&self, value: &Value) -> Option<&str>;
    fn hole(&self, id: HoleId) -> Option<Hole>;
    /// The holes that a resource has because an attribute was left out, each with that attribute's name.
    fn unset_attributes(&self, _address: &str) -> Vec<(HoleId, String)> {
        Vec::new()
    }
    /// `text` without any copy of a secret.
    fn scrub(&self, text: String) -> String;
}

/// A plan, with an index that is built only for a policy that needs it.
pub struct OfPlan<'a> {
    plan: &'a Plan,
    secrets: &'a Secrets,
    owners: std::sync::OnceLock<foldhash::HashMap<usize, Option<&'a str>>>,
}

impl<'a> OfPlan<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self::hiding(plan, plan.secrets())
    }

    /// `secrets` are the plan's and more, such as those that came in with the data.
    pub fn hiding(plan: &'a Plan, secrets: &'a Secrets) -> Self {
        Self {
            plan,
            secrets,
            owners: Default::default(),
        }
    }
}

impl Resources for OfPlan<'_> {
    fn has_resource(&self, address: &str) -> bool {
        self.plan.position(address).is_some()
    }

    fn owner_of(&self, value: &Value) -> Option<&str> {
        let allocation = value
            .as_object()
            .filter(|object| !object.is_empty())
            .and(value.allocation())?;
        let owners = self.owners.get_or_init(|| {
            let mut owners = foldhash::HashMap::default();
            owners.reserve(3 * self.plan.changes().len());
            for change in self.plan.changes() {
                let parts = [
                    Some(change.entry()),
                    change.entry().field("change"),
                    Some(&change.after),
                ];
                for allocation in parts.into_iter().flatten().filter_map(Value::allocation) {
                    // Resources that share a node do not own it.
                    owners
                        .entry(allocation)
                        .and_modify(|owner| *owner = None)
                        .or_insert(Some(change.address.as_str()));
                }
            }
            owners
        });
        *owners.get(&allocation)?
    }

    fn hole(&self, id: HoleId) -> Option<Hole> {
        self.plan.hole(id)
    }

    fn unset_attributes(&self, address: &str) -> Vec<(HoleId, String)> {
        super::unset::unset_attributes(self.plan, address)
    }

    fn scrub(&self, text: String) -> String {
        match self.secrets.scrub(&text) {
            std::borrow::Cow::Borrowed(_) => text,
            std::borrow::Cow::Owned(scrubbed) => scrubbed,
        }
    }
}

/// The address of `value`, if it is a resource: an entry of `resource_changes`, `planned_values` or a state.
pub fn address_of<'a>(value: &'a Value, resources: &dyn Resources) -> Option<&'a str> {
    let address = value
        .field("address")
        .filter(|address| address.is_plain())?
        .as_str()?;
    // `configuration` has addresses too, but without their module and key.
    let is_instance =
        value.field("mode").is_some() && value.field("change").or(value.field("values")).is_some();
    (is_instance
        || (value.field("provider_config_key").is_none() && resources.has_resource(address)))
    .then_some(address)
}

/// Of the resources that a body had bound, the one that `message` names first, else the first.
pub fn among_bound<'a>(
    bound: &'a [Value],
    message: &'a str,
    resources: &'a dyn Resources,
) -> Option<&'a str> {
    let entries = bound
        .iter()
        .filter_map(|value| address_of(value, resources));
    let names = bound
        .iter()
        .filter(|value| value.is_plain())
        .filter_map(Value::as_str);
    let names = names.filter(|name| name.contains('.') && resources.has_resource(name));
    let parts = bound.iter().filter_map(|value| resources.owner_of(value));
    named_first(entries, message).or_else(|| named_first(names.chain(parts), message))
}

/// Whether `address` is the subject whichever partners the stand-ins in `bound` are. The message names it before
/// anything that is not known, or else is known throughout, and no partner was bound before that resource.
pub fn leads_every_pair(address: &str, message: &str, bound: &[Value]) -> bool {
    if let Some((known, _)) = message.split_once(HOLE) {
        return position(address, known).is_some();
    }
    let addresses = bound.iter().filter_map(|value| value.field("address"));
    let mut settled = addresses.take_while(|own| !own.has_holes());
    position(address, message).is_some() || settled.any(|own| own.as_str() == Some(address))
}

fn named_first<'a>(mut addresses: impl Iterator<Item = &'a str>, message: &str) -> Option<&'a str> {
    let first = addresses.next()?;
    let mut rest = addresses.filter(|address| *address != first).peekable();
    if rest.peek().is_none() {
        return Some(first);
    }
    std::iter::once(first)
        .chain(rest)
        .min_by_key(|address| position(address, message).unwrap_or(usize::MAX))
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

/// Where `message` names `address`, and not a longer address that holds it.
fn position(address: &str, message: &str) -> Option<usize> {
    message
        .match_indices(address)
        .map(|(start, _)| start)
        .find(|start| {
            !message[..*start].ends_with(|c| is_in_name(c) || c == '.')
                && !message[start + address.len()..].starts_with(|c| is_in_name(c) || c == '[')
        })
}

/// Whether the unknown part of a result may come to name a resource beside `address`, as a list of offenders does.
/// One that hangs only on that resource's own values is taken to be such a value.
pub fn may_name_others(result: &Value, address: &str, resources: &dyn Resources) -> bool {
    let causes = result.causes();
    let mut holes = causes.as_slice().iter().map(|it| resources.hole(it.hole));
    causes.is_truncated() || holes.any(|hole| hole.is_none_or(|hole| hole.address != address))
}

/// The resource that a message names, if there is just one.
pub fn only_one_named<'a>(message: &'a str, resources: &dyn Resources) -> Option<&'a str> {
    /// No address is longer, and a search of every prefix of a longer word would be slow.
    const LONGEST: usize = 1000;
    let words = message
        .split([' ', ',', '\n', '\t', '=', '('])
        .filter(|word| word.len() <= LONGEST && word.contains('.'));
    let mut named = words.filter_map(|word| {
        let word = word.trim_start_matches(|c| !is_in_name(c));
        let ends = word
            .match_indices(|c| !is_in_name(c))
            .map(|(end, _)| end)
            .chain([word.len()]);
        ends.map(|end| &word[..end])
            .filter(|prefix| resources.has_resource(prefix))
            .last()
    });
    let first = named.next()?;
    named.all(|other| other == first).then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resource_that_is_bound_after_a_stand_in_does_not_lead_its_pairs() {
        let entry = |address: &str| Value::object([("address".into(), address.into())]);
        let partner = Value::stand_in_for(&[&entry("t.x"), &entry("t.y")]);
        let (after, before) = ([partner.clone(), entry("t.a")], [entry("t.a"), partner]);
        assert!(!leads_every_pair("t.a", "bad", &after));
        assert!(leads_every_pair("t.a", "t.a is bad", &after));
        assert!(leads_every_pair("t.a", "bad", &before));
        assert!(!leads_every_pair("t.a", &format!("{HOLE} in t.a"), &before));
    }

    #[test]
    fn an_address_inside_a_longer_one_is_not_named() {
        let message = "module.m.t.a and t.ab and t.a[0] clash with t.a.";
        assert_eq!(position("t.a", message), Some(message.len() - 4));
        assert_eq!(
            named_first(["t.a", "t.z", "t.ab"].into_iter(), message),
            Some("t.ab")
        );
        assert_eq!(
            named_first(["t.y", "t.z"].into_iter(), message),
            Some("t.y")
        );
    }
}
