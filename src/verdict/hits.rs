//! The results of one rule, each once, with the resource that each is about.

use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;

use super::described::scrub_beside_address;
use super::evidence::{Basis, Scene};
use super::results::{self, Binding};
use super::subject::{self, Resources};
use super::unsettled::Unsettled;
use crate::policy::{Metadata, Rule};
use crate::value::{Causes, Condition, Value};

/// What a finding takes, from here to its report, beside the copies of its message.
const BYTES_PER_FINDING: u64 = 1024;

/// One result of one rule, for one resource.
pub struct Hit {
    pub result: Value,
    pub message: String,
    pub address: Option<String>,
    /// `None` for a fail.
    pub doubt: Option<Causes>,
    pub condition: Condition,
    pub unsettled: Unsettled,
    pub basis: Option<Basis>,
    /// How many possible pairs of a join it stands for at most, or 0.
    pub pairs: usize,
}

impl Hit {
    pub fn is_sure(&self) -> bool {
        self.doubt.is_none()
    }
}

/// The results of one rule, each once.
pub struct Hits<'a> {
    rule: &'a Rule,
    resources: &'a dyn Resources,
    pub scene: Option<Arc<Scene>>,
    pub has_overflowed: bool,
    pub list: Vec<Hit>,
    /// The index in `list` of each result and address.
    places: HashMap<(Likeness, Option<String>), usize>,
}

/// What makes two results the same.
#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    Known(Value),
    /// Two holes cannot be compared, so this is all that a report or the gate reads of the result.
    WithHoles {
        printed: String,
        message: String,
        labels: [Option<String>; 2],
        unsettled: Unsettled,
        /// The holes of counted pairs stand for many texts, so what excuses a result that reads alike does not excuse them.
        is_counted: bool,
    },
}

impl<'a> Hits<'a> {
    pub fn new(rule: &'a Rule, resources: &'a dyn Resources) -> Self {
        Self {
            rule,
            resources,
            scene: None,
            has_overflowed: false,
            list: Vec::new(),
            places: HashMap::default(),
        }
    }

    /// Takes a new result's bytes from `room`, which all rules share. Once one does not fit, nothing more is kept.
    pub fn add_within(
        &mut self,
        room: &AtomicU64,
        result: &Value,
        holds: Condition,
        binding: Binding,
    ) {
        if holds.is_no() || self.has_overflowed {
            return;
        }
        let text_bytes = result.field("msg").unwrap_or(result).weight() as u64;
        let bytes = BYTES_PER_FINDING + 3 * text_bytes;
        let count = self.list.len();
        self.has_overflowed = room.load(Ordering::Relaxed) < bytes;
        if !self.has_overflowed {
            self.add(result, holds, binding, None);
        }
        if self.list.len() > count {
            let take = |free: u64| free.checked_sub(bytes);
            let taken = room.try_update(Ordering::Relaxed, Ordering::Relaxed, take);
            self.has_overflowed = taken.is_err();
        }
    }

    pub fn add(
        &mut self,
        result: &Value,
        holds: Condition,
        Binding { bound, pairs }: Binding,
        address: Option<&str>,
    ) {
        if holds.is_no() {
            return;
        }
        let message = results::message(result, self.rule);
        let own = results::field(result, "address")
            .filter(|own| own.as_str().is_some_and(|text| !text.is_empty()));
        let names_its_own = own.is_some();
        // A result's own `address` is any text that the policy built. The others are the plan's, and are never altered.
        let address = address
            .map(str::to_owned)
            .or_else(|| own.map(|own| scrub_beside_address(own.shown(), self.resources)))
            .or_else(|| subject::among_bound(bound, &message, self.resources).map(str::to_owned));
        let mut unsettled = Unsettled::of(result);
        let named = address
            .is_none()
            .then(|| subject::only_one_named(&message, self.resources))
            .flatten();
        if let Some(named) = named {
            unsettled.address |= subject::may_name_others(result, named, self.resources);
        }
        let address = address.or(named.map(str::to_owned));
        if pairs > 0 && !names_its_own {
            // Each of the pairs might be told of under its other resource.
            let leads = |address: &String| subject::leads_every_pair(address, &message, bound);
            unsettled.address |= !address.as_ref().is_some_and(leads);
        }
        let likeness = if result.has_holes() {
            Likeness::WithHoles {
                printed: result.shown_as_rego(),
                message: message.to_string(),
                labels: ["id", "severity"]
                    .map(|name| Metadata::text(&results::field(result, name)?)),
                unsettled: unsettled.clone(),
                is_counted: pairs > 0,
            }
        } else {
            Likeness::Known(result.clone())
        };
        let basis = || {
            let (scene, bound) = (self.scene.clone()?, bound.into());
            (pairs == 0).then_some(Basis { scene, bound })
        };
        match self.places.entry((likeness, address.clone())) {
            Entry::Occupied(place) => {
                let earlier = &mut self.list[*place.get()];
                if earlier.doubt.is_some() && holds.doubt().is_none() {
                    earlier.basis = basis();
                }
                if earlier.pairs > 0 {
                    earlier.pairs = earlier.pairs.saturating_add(pairs.max(1));
                }
                earlier.condition = earlier.condition.clone().or(holds);
                earlier.doubt = earlier.condition.doubt().cloned();
                if earlier.is_sure() {
                    earlier.pairs = 0;
                }
            }
            Entry::Vacant(place) => {
                place.insert(self.list.len());
                let message = self.resources.scrub(message.into_owned());
                self.list.push(Hit {
                    result: result.clone(),
                    message,
                    address,
                    doubt: holds.doubt().cloned(),
                    condition: holds,
                    basis: basis(),
                    pairs,
                    unsettled,
                });
            }
        }
    }
}
