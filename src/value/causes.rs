//! Why something is not known, and truth in three values.

use std::num::NonZeroU32;
use std::ops::Not;
use std::sync::Arc;

use super::{Types, Value, watch};

/// A hole in the input. Whoever made the input knows where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HoleId(pub u32);

/// An expression of a policy. Whoever compiled the policy knows where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(pub NonZeroU32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    pub hole: HoleId,
    /// The first expression that needed the hole's value.
    pub site: Option<Site>,
}

/// The first few holes that something depends on, each once. The list may be empty although the
/// thing is not known, so an empty list must not be read as certainty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Causes(List);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum List {
    #[default]
    Empty,
    One(Cause),
    Several {
        causes: Arc<Vec<Cause>>,
        truncated: bool,
    },
}

impl Causes {
    pub const LIMIT: usize = 10;

    pub fn of(hole: HoleId) -> Causes {
        Causes(List::One(Cause { hole, site: None }))
    }

    pub fn as_slice(&self) -> &[Cause] {
        match &self.0 {
            List::Empty => &[],
            List::One(cause) => std::slice::from_ref(cause),
            List::Several { causes, .. } => causes,
        }
    }

    /// Whether there may be more than those listed.
    pub fn is_truncated(&self) -> bool {
        matches!(
            self.0,
            List::Several {
                truncated: true,
                ..
            }
        )
    }

    /// For whoever stops looking for more.
    pub fn truncate(&mut self) {
        watch::note_cut();
        self.mark_truncated();
    }

    fn mark_truncated(&mut self) {
        match &mut self.0 {
            List::Several { truncated, .. } => *truncated = true,
            _ => {
                self.0 = List::Several {
                    causes: Arc::new(self.as_slice().to_vec()),
                    truncated: true,
                }
            }
        }
    }

    pub fn add(&mut self, other: &Causes) {
        if self.0 == List::Empty {
            return self.clone_from(other);
        }
        if self.is_truncated() && self.as_slice().len() == Self::LIMIT {
            return;
        }
        for cause in other.as_slice() {
            self.push(*cause);
        }
        if other.is_truncated() {
            self.mark_truncated();
        }
    }

    pub fn and(mut self, other: &Causes) -> Causes {
        self.add(other);
        self
    }

    /// Names `site` as the expression that needed each cause which has none yet.
    pub fn needed_at(mut self, site: Site) -> Causes {
        let causes = match &mut self.0 {
            List::One(cause) => std::slice::from_mut(cause),
            List::Several { causes, .. } if causes.iter().any(|cause| cause.site.is_none()) => {
                Arc::make_mut(causes)
            }
            _ => &mut [],
        };
        for cause in causes {
            cause.site.get_or_insert(site);
        }
        self
    }

    fn push(&mut self, cause: Cause) {
        if self
            .as_slice()
            .iter()
            .any(|listed| listed.hole == cause.hole)
        {
            return;
        }
        match &mut self.0 {
            List::Empty => self.0 = List::One(cause),
            List::One(first) => {
                self.0 = List::Several {
                    causes: Arc::new(vec![*first, cause]),
                    truncated: false,
                }
            }
            List::Several { causes, truncated } if causes.len() == Self::LIMIT => *truncated = true,
            List::Several { causes, .. } => Arc::make_mut(causes).push(cause),
        }
    }
}

/// Whether something holds in every completion, in none, or perhaps in some.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Truth {
    No,
    Yes,
    Maybe(Causes),
}

impl Truth {
    /// `Yes` where there is no doubt.
    pub fn unless(doubt: Option<Causes>) -> Truth {
        doubt.map_or(Truth::Yes, Truth::Maybe)
    }

    pub fn is_yes(&self) -> bool {
        matches!(self, Truth::Yes)
    }

    pub fn is_no(&self) -> bool {
        matches!(self, Truth::No)
    }

    pub fn and(self, other: Truth) -> Truth {
        match (self, other) {
            (Truth::No, _) | (_, Truth::No) => Truth::No,
            (Truth::Yes, truth) | (truth, Truth::Yes) => truth,
            (Truth::Maybe(left), Truth::Maybe(right)) => Truth::Maybe(left.and(&right)),
        }
    }

    pub fn or(self, other: Truth) -> Truth {
        !(!self).and(!other)
    }

    pub fn all(truths: impl IntoIterator<Item = Truth>) -> Truth {
        let mut all = Truth::Yes;
        for truth in truths {
            all = all.and(truth);
            if all.is_no() {
                break;
            }
        }
        all
    }

    pub fn any(truths: impl IntoIterator<Item = Truth>) -> Truth {
        !Truth::all(truths.into_iter().map(Truth::not))
    }

    /// The truth of a statement about one of several alternatives, where `choice` is what picks
    /// among them.
    pub fn whichever(truths: impl IntoIterator<Item = Truth>, choice: &Causes) -> Truth {
        let mut truths = truths.into_iter();
        let first = truths.next().unwrap_or(Truth::No);
        if !matches!(first, Truth::Maybe(_)) && truths.all(|truth| truth == first) {
            return first;
        }
        Truth::Maybe(choice.clone())
    }
}

impl Not for Truth {
    type Output = Truth;

    fn not(self) -> Truth {
        match self {
            Truth::No => Truth::Yes,
            Truth::Yes => Truth::No,
            maybe => maybe,
        }
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Truth::Yes } else { Truth::No }
    }
}

impl From<Truth> for Value {
    fn from(truth: Truth) -> Self {
        match truth {
            Truth::No => Value::Bool(false),
            Truth::Yes => Value::Bool(true),
            Truth::Maybe(causes) => super::Unknown::new(Types::BOOL, causes).into(),
        }
    }
}

impl Value {
    /// The holes in this value, at any depth.
    pub fn causes(&self) -> Causes {
        let mut causes = Causes::default();
        self.add_causes(&mut causes);
        causes
    }

    pub fn add_causes(&self, causes: &mut Causes) {
        if !self.has_holes() {
            return;
        }
        if causes.is_truncated() {
            return watch::note_cut();
        }
        match self.unmarked() {
            Value::Unknown(unknown) => causes.add(unknown.causes()),
            Value::Array(array) => array
                .items()
                .iter()
                .for_each(|item| item.add_causes(causes)),
            Value::Object(object) => object.values().for_each(|value| value.add_causes(causes)),
            _ => {}
        }
    }

    /// Whether the value has one of these types.
    pub fn is_of(&self, types: Types) -> Truth {
        let own = self.types();
        if own.within(types) || !own.overlaps(types) {
            own.overlaps(types).into()
        } else {
            Truth::Maybe(self.causes())
        }
    }

    /// Whether the value lets a Rego body go on: anything but `false` does.
    pub fn truthy(&self) -> Truth {
        self.is_of(Types::ANY.without(Types::FALSE))
    }
}
