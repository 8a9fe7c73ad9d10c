//! Turns the places that a rule read into a few attributes, and chooses the one that tells a reader most.

use std::cell::LazyCell;
use std::cmp::Reverse;

use super::mentions::{Mention, Plainness, Words};
use super::{Bearing, Condition, Evidence, Redacted, Relation, Seen};
use crate::plan::{Origin, Path, Plan, Step};
use crate::provider::is_named_like_a_secret;
use crate::rego::{Ground, Read, Test};
use crate::value::{Class, Str, Types, Value, json};
use crate::verdict::{Finding, Verdict};

const MOST_EVIDENCE: usize = 8;
const DEEPEST_DOCUMENT: usize = 64;

/// The attribute whose value a finding's trail follows. An empty path stands for the resource's block.
pub struct Focus {
    pub address: Str,
    pub path: Vec<Step>,
    /// With its marks.
    pub value: Option<Value>,
}

pub struct Gatherer<'a> {
    pub plan: &'a Plan,
    pub finding: &'a Finding,
}

/// One thing that the rule read, before its secrets are hidden.
struct Item<'g> {
    side: Side,
    /// Of a resource, or for [`Side::Missing`] the type that was looked for.
    owner: Str,
    path: Vec<Step>,
    value: Option<Value>,
    test: Option<&'g Test>,
    is_join: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    After,
    Before,
    Actions,
    Missing,
}

/// Whether `value` describes a resource, as against being its attributes or its change.
pub fn is_entry(value: &Value) -> bool {
    value.field("address").is_some() && value.field("mode").is_some()
}

impl Gatherer<'_> {
    pub fn gather(&self, grounds: &[Ground]) -> (Vec<Evidence>, Option<Focus>) {
        let named = self.named();
        let mut items: Vec<Item> = Vec::new();
        for item in grounds.iter().filter_map(|ground| self.item(ground)) {
            match items.iter_mut().find(|it| it.is_at(&item)) {
                Some(same) => {
                    same.test = same.test.filter(|it| !is_a_guard(it)).or(item.test);
                    same.is_join &= item.is_join;
                }
                None => items.push(item),
            }
        }
        self.drop_the_incidental(&mut items);
        // Most findings rest on one item, which need not be ranked.
        let words = LazyCell::new(|| Words::of(self.finding));
        // A rule tends to test its scope first, and what is wrong last.
        items.reverse();
        items.sort_by_cached_key(|item| item.rank(&words));
        let is_fail = self.finding.verdict == Verdict::Fail;
        if let Some(named) = named.or_else(|| self.own_unknown().filter(|_| !is_fail)) {
            match items.iter().position(|item| item.is_within(&named)) {
                Some(at) => items[..=at].rotate_right(1),
                None => items.insert(0, named),
            }
        }
        let bearings = match items.len() {
            ..2 => vec![Bearing::Decisive],
            _ => bearings(&items, &words),
        };
        self.mark_likely_secrets(&mut items);
        items.truncate(MOST_EVIDENCE);
        let first = items.first().filter(|item| {
            let is_own = self
                .finding
                .address
                .as_deref()
                .is_none_or(|it| item.owner == it);
            item.side == Side::After && (is_fail || is_own) && !self.is_computed(item)
        });
        let focus = match first {
            Some(item) => Some(Focus {
                address: item.owner.clone(),
                path: item.path.clone(),
                value: item.value.clone(),
            }),
            None => self.finding.address.as_deref().map(|address| Focus {
                address: address.into(),
                path: Vec::new(),
                value: None,
            }),
        };
        let evidence = items.into_iter().zip(bearings);
        let evidence = evidence.map(|(item, bearing)| self.evidence(item, bearing));
        (evidence.collect(), focus)
    }

    /// The attribute that the result itself names, in `path`.
    fn named(&self) -> Option<Item<'static>> {
        let path = self
            .finding
            .result
            .field("path")
            .filter(|it| it.is_plain())?;
        self.planned(path.as_str()?)
    }

    fn own_unknown(&self) -> Option<Item<'static>> {
        let address = self.finding.address.as_ref()?;
        let unknown = (self.finding.unknowns.iter()).find(|it| it.address == *address)?;
        self.planned(&unknown.path)
    }

    fn planned(&self, path: &str) -> Option<Item<'static>> {
        let change = self.plan.change(self.finding.address.as_deref()?)?;
        let path = path.parse::<Path>().ok().filter(|it| !it.0.is_empty())?;
        let keys = path.0.iter().map(|step| match step {
            Step::Key(key) => Value::from(key.clone()),
            Step::Index(index) => Value::from(*index),
        });
        let (path, value) = descend(&change.after, &keys.collect::<Vec<_>>());
        Some(Item {
            side: Side::After,
            owner: change.address.clone(),
            path,
            value,
            test: None,
            is_join: false,
        })
    }

    /// No line of the source could set it.
    fn is_computed(&self, item: &Item) -> bool {
        self.finding.unknowns.iter().any(|unknown| {
            unknown.origin == Origin::Computed
                && item.owner == unknown.address.as_str()
                && (unknown.path.parse::<Path>()).is_ok_and(|path| item.path.starts_with(&path.0))
        })
    }

    fn item<'g>(&self, ground: &'g Ground) -> Option<Item<'g>> {
        match ground {
            Ground::Read(read) => self.attribute(read),
            Ground::Sought(_) => None,
            Ground::Missed(kind) => Some(Item {
                side: Side::Missing,
                owner: kind.as_str().filter(|_| kind.is_plain())?.into(),
                path: Vec::new(),
                value: None,
                test: None,
                is_join: false,
            }),
        }
    }

    /// The same attribute, whether it was read in a change, among the planned values or in the configuration.
    fn attribute<'g>(&self, read: &'g Read) -> Option<Item<'g>> {
        let place = &*read.place;
        let planned = || Some(&self.plan.change(&place.owner)?.after);
        let (mut root, mut keys) = (&place.root, &place.keys[..]);
        let mut is_attributes =
            !is_entry(root) && root.field("actions").and(root.field("after")).is_none();
        if !is_attributes && keys.first()?.as_str() == Some("change") {
            (root, keys) = (root.field("change")?, &keys[1..]);
        }
        let mut side = Side::After;
        let mut test = read.test.as_ref();
        if !is_attributes {
            let section = keys.first()?.as_str()?;
            keys = &keys[1..];
            match section {
                "after" | "values" => is_attributes = true,
                "before" => (side, is_attributes) = (Side::Before, true),
                "actions" => (side, is_attributes, keys, test) = (Side::Actions, true, &[], None),
                "after_unknown" => test = None,
                "expressions" => {
                    let is_end =
                        |key: &Value| matches!(key.as_str(), Some("constant_value" | "references"));
                    let end = keys.iter().position(is_end).unwrap_or(keys.len());
                    test = test
                        .filter(|_| keys.last().and_then(Value::as_str) == Some("constant_value"));
                    keys = &keys[..end];
                }
                _ => return None,
            }
            root = if is_attributes {
                root.field(section)?
            } else {
                planned()?
            };
        }
        let (path, value) = descend(root, keys);
        (side == Side::Actions || !path.is_empty()).then(|| Item {
            side,
            owner: place.owner.clone(),
            test: test.filter(|_| path.len() == keys.len()),
            path,
            value,
            is_join: read.is_join,
        })
    }

    fn drop_the_incidental(&self, items: &mut Vec<Item>) {
        let type_of = |address: &str| Some(self.plan.change(address)?.resource_type.as_str());
        let own = self.finding.address.as_deref();
        let is_kept = |item: &Item| match item.side {
            // Nearly every rule asks whether its resource is created or updated.
            Side::Actions => (item.value.iter().flat_map(Value::as_array).flatten())
                .any(|action| matches!(action.as_str(), Some("delete" | "forget"))),
            Side::Missing => {
                let found = items
                    .iter()
                    .filter(|it| it.side != Side::Missing && !it.is_join);
                let mut found = own.into_iter().chain(found.map(|it| it.owner.as_str()));
                !found.any(|address| type_of(address) == Some(item.owner.as_str()))
            }
            _ if item.is_join => own.is_none_or(|own| item.owner == own),
            _ => !(items.iter()).any(|it| it.path.len() > item.path.len() && it.is_within(item)),
        };
        let mut kept = Vec::from_iter(items.iter().map(is_kept)).into_iter();
        items.retain(|_| kept.next().unwrap_or(true));
        if items.iter().any(|item| !item.is_join) {
            items.retain(|item| !item.is_join);
        }
    }

    /// Nothing marks a password that was typed into a script or a variable, and the rule that finds it must not publish it.
    fn mark_likely_secrets(&self, items: &mut [Item]) {
        let is_telling = |name: &str| is_named_like_a_secret(&name.to_lowercase());
        let tells_of_secret = |item: &Item| {
            let text = item.value.as_ref().and_then(Value::as_str);
            matches!(item.key(), Some("name" | "key")) && text.is_some_and(is_telling)
        };
        let has_telling_name = items.iter().any(tells_of_secret);
        for item in items.iter_mut().filter(|it| it.side != Side::Actions) {
            let is_text = (item.value.as_ref())
                .is_some_and(|it| it.as_str().is_some_and(|it| !it.is_empty()));
            let is_likely = match item.key() {
                Some("name" | "key") => false,
                Some("value") if has_telling_name => true,
                _ if self.finding.metadata().finds_secrets => true,
                key => is_text && key.is_some_and(is_telling),
            };
            item.value = item.value.take().map(|it| it.secret_if(is_likely));
        }
    }

    fn evidence(&self, item: Item, bearing: Bearing) -> Evidence {
        let secrets = self.plan.secrets();
        let shown = || Redacted::new(item.value.as_ref().unwrap_or(&Value::Null), secrets);
        let seen = match (item.side, &item.value) {
            (Side::Missing, _) => Seen::NoMatch {
                resource_type: secrets.scrub(&item.owner).into_owned(),
            },
            (Side::Actions, _) => Seen::Actions { value: shown() },
            (Side::Before, _) => Seen::Before { value: shown() },
            (Side::After, Some(value)) if value.as_unknown().is_some() => Seen::Unknown,
            (Side::After, Some(value)) if !value.is_null() => Seen::Value { value: shown() },
            (Side::After, _) => Seen::LeftOut,
        };
        // What a secret equals, or starts with, is as good as the secret.
        let is_secret = item.value.as_ref().is_some_and(Value::has_secrets);
        let is_own = self.finding.address.as_deref() == Some(item.owner.as_str());
        let traced = || {
            item.test.map(|test| Condition {
                relation: test.relation,
                negated: !test.holds,
                value: Redacted::new(&test.operand, secrets),
            })
        };
        let fails_if = item
            .value
            .as_ref()
            .and_then(|it| self.by_cases(it))
            .or_else(traced);
        Evidence {
            address: (!is_own && item.side != Side::Missing).then(|| item.owner.to_string()),
            path: secrets.scrub(&Path(item.path).to_string()).into_owned(),
            seen,
            fails_if: fails_if.filter(|_| !is_secret),
            bearing,
        }
    }

    /// The values of an unknown that fail, where deciding by cases can list them, or list the rest.
    fn by_cases(&self, unknown: &Value) -> Option<Condition> {
        let cases = self.finding.condition.by_class(unknown);
        let listed = |fails: bool| {
            let own = cases.iter().filter(|(_, truth)| truth.is_yes() == fails);
            let values = own.map(|(class, _)| match class {
                Class::Is(value) => Some(value.clone()),
                Class::Other { .. } => None,
            });
            let mut values = values.collect::<Option<Vec<_>>>()?;
            if fails && values.len() > 1 {
                values.retain(|value| !value.is_null());
            }
            let (relation, value) = match &values[..] {
                [] => return None,
                [only] => (Relation::Equals, only.clone()),
                _ => (Relation::OneOf, Value::array(values)),
            };
            Some(Condition {
                relation,
                negated: !fails,
                value: Redacted::new(&value, self.plan.secrets()),
            })
        };
        let fails_at_all = cases.iter().any(|(_, truth)| truth.is_yes());
        let passing = || listed(false).filter(|_| fails_at_all);
        passing().or_else(|| listed(true).filter(|it| !it.value.value().is_null()))
    }
}

impl Item<'_> {
    /// The last name in its path.
    fn key(&self) -> Option<&str> {
        self.path.iter().rev().find_map(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        })
    }

    fn is_at(&self, other: &Item) -> bool {
        self.path.len() == other.path.len() && self.is_within(other)
    }

    fn is_within(&self, outer: &Item) -> bool {
        self.side == outer.side && self.path.starts_with(&outer.path) && self.owner == outer.owner
    }

    fn text(&self) -> Option<&str> {
        (self.value.as_ref().filter(|it| it.is_plain())).and_then(Value::as_str)
    }

    fn mention(&self, words: &Words) -> Mention {
        match (self.side, self.key()) {
            (Side::Missing, _) => words.of_type(&self.owner),
            (_, Some(key)) => words.of_attribute(key, self.text()),
            (_, None) => Mention::NONE,
        }
    }

    /// The least comes first.
    fn rank(&self, words: &Words) -> impl Ord + use<> {
        let mention = self.mention(words);
        // A text that was compared with nothing is most likely a name, which any sentence about the resource may have.
        let is_a_name =
            mention.plainness == Plainness::ByName && self.test.is_none() && self.text().is_some();
        let advice = mention.in_remedy.filter(|_| !is_a_name);
        let is_absent = (self.value.as_ref())
            .is_none_or(|it| it.is_null() || it.as_array().is_some_and(<[_]>::is_empty));
        let advice = advice.map_or((usize::MAX, false), |at| (at, is_absent));
        (
            self.side != Side::Actions,
            Reverse(mention.plainness),
            advice,
        )
    }
}

/// `x != ""` only makes sure that there is something for a later test.
fn is_a_guard(test: &Test) -> bool {
    let is_nothing = test.operand.is_null() || test.operand.as_str() == Some("");
    test.relation == Relation::Equals && !test.holds && is_nothing
}

fn bearings(items: &[Item], words: &Words) -> Vec<Bearing> {
    let mut mentions = items.iter().map(|item| item.mention(words));
    let Some(first) = mentions.next() else {
        return Vec::new();
    };
    let rest = mentions.map(|mention| mention.bearing_after(first));
    std::iter::once(Bearing::Decisive).chain(rest).collect()
}

/// As much of the path as can be told, and what lies there. It goes on into a string that holds JSON.
fn descend(root: &Value, keys: &[Value]) -> (Vec<Step>, Option<Value>) {
    let mut path = Vec::with_capacity(keys.len());
    let mut value = Some(root.clone());
    for key in keys {
        let Some(step) = Step::of(key).filter(|_| !key.has_holes()) else {
            break;
        };
        if let Some(text) = value.as_ref().filter(|it| it.types().within(Types::STRING)) {
            let plain = text.as_str().filter(|_| text.is_plain());
            match plain.and_then(|text| json::parse(text, DEEPEST_DOCUMENT).ok()) {
                Some(document) => value = Some(document),
                None => break,
            }
        }
        value = value.and_then(|outer| Some(outer.lookup(key)?.value.secret_if(outer.is_secret())));
        path.push(step);
    }
    (path, value)
}
