//! Values that are not known yet, and the facts that narrow them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU64;
use std::sync::Arc;

use super::cases::Guards;
use super::outline::{Inside, Outline};
use super::{Causes, HoleId, Number, Partial, Str, Summary, Token, Types, Value, watch};

/// Unknowns that share an identity are equal in every completion. Others may be equal too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity(NonZeroU64);

impl Identity {
    pub fn of_hole(hole: HoleId) -> Identity {
        Identity(NonZeroU64::MIN.saturating_add(hole.0.into()))
    }

    pub(super) fn number(self) -> u64 {
        self.0.get()
    }

    /// The identity of whatever `name` stands for.
    pub fn named(name: impl Hash) -> Identity {
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        // The top bit keeps these apart from the identities of holes.
        Identity(NonZeroU64::MIN.saturating_add(hasher.finish() >> 2) | 1 << 63)
    }

    /// The identity of a pure operation's result, if all its operands have one.
    pub fn derived<'a>(
        operation: &str,
        operands: impl IntoIterator<Item = &'a Value>,
    ) -> Option<Identity> {
        let operands: Vec<&Value> = operands.into_iter().collect();
        operands
            .iter()
            .all(|operand| operand.is_identified())
            .then(|| Identity::named((operation, operands)))
    }
}

/// Inclusive bounds; `None` is no bound.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Range {
    pub min: Option<Number>,
    pub max: Option<Number>,
}

/// More than the types. A shape only narrows: code that ignores it is still right.
#[derive(Clone, Debug, Default)]
pub enum Shape {
    #[default]
    Opaque,
    /// A number within bounds.
    Range(Box<Range>),
    /// A string of these pieces, each a string that is known, marked or unknown.
    Text(Arc<[Value]>),
    /// A string that is the JSON text of this value, in any layout.
    Json(Value),
    /// One of a few values.
    OneOf(Arc<[Value]>),
    /// A container with members that are only possible, keys with holes, or no certain order.
    Partial(Arc<Partial>),
    /// The index at which a completion has the member that `array` lists at `index`.
    Position { array: Value, index: usize },
}

#[derive(Clone, Debug)]
pub struct Unknown {
    identity: Option<Identity>,
    causes: Causes,
    pub(super) types: Types,
    below: Types,
    outline: Option<Arc<Outline>>,
    not_empty: bool,
    // Boxed, since nearly every unknown is opaque.
    shape: Option<Box<Shape>>,
    guards: Option<Arc<Guards>>,
    pub(super) label: Option<Str>,
    pub(super) summary: Summary,
    token: Option<Arc<Token>>,
}

impl Unknown {
    /// More alternatives than this widen to their types.
    const MAX_ALTERNATIVES: usize = 12;

    /// Any value of these types, with no identity. `.into()` makes the finished unknown a
    /// [`Value`].
    pub fn new(types: Types, causes: Causes) -> Unknown {
        let summary = Summary::leaf(0);
        Unknown {
            identity: None,
            causes,
            types,
            below: Types::ANY,
            outline: None,
            not_empty: false,
            shape: None,
            guards: None,
            label: None,
            summary,
            token: None,
        }
    }

    /// A hole of the input: any JSON value.
    pub fn hole(hole: HoleId) -> Unknown {
        Unknown::new(Types::JSON, Causes::of(hole))
            .holding(Types::JSON)
            .identified(Some(Identity::of_hole(hole)))
    }

    pub fn identified(self, identity: Option<Identity>) -> Unknown {
        Unknown { identity, ..self }
    }

    pub fn caused_by(self, causes: Causes) -> Unknown {
        Unknown { causes, ..self }
    }

    /// Keeps only these of its types.
    pub fn narrowed(self, types: Types) -> Unknown {
        Unknown {
            types: self.types & types,
            ..self
        }
    }

    /// Says what types its members have, at any depth. Without `SET` among them, objects have only
    /// string keys.
    pub fn holding(self, below: Types) -> Unknown {
        Unknown { below, ..self }
    }

    /// Says what type it has, to any depth.
    pub fn outlined(self, outline: &Arc<Outline>) -> Unknown {
        let says_more = !matches!(outline.inside(), Inside::Unsaid);
        Unknown {
            outline: says_more.then(|| outline.clone()),
            ..self.narrowed(outline.types())
        }
    }

    /// Says that it is not `""` nor an empty collection.
    pub fn not_empty(self) -> Unknown {
        Unknown {
            not_empty: true,
            ..self
        }
    }

    pub(super) fn shaped(self, shape: Shape) -> Unknown {
        Unknown {
            shape: Some(Box::new(shape)),
            ..self
        }
    }

    pub(super) fn guarded(self, guards: Arc<Guards>) -> Unknown {
        Unknown {
            guards: Some(guards),
            ..self
        }
    }

    pub(super) fn guards(&self) -> Option<&Guards> {
        self.guards.as_deref()
    }

    /// Gives it text that tells people more than that it is unknown.
    pub(super) fn labelled(self, label: impl Into<Str>) -> Unknown {
        Unknown {
            label: Some(label.into()),
            ..self
        }
    }

    pub fn identity(&self) -> Option<Identity> {
        self.identity
    }

    /// Says what is known of it as generated text.
    pub fn generated(self, token: Token) -> Unknown {
        Unknown {
            token: (token != Token::default()).then(|| Arc::new(token)),
            ..self
        }
    }

    pub fn token(&self) -> Token {
        self.token.as_deref().copied().unwrap_or_default()
    }

    pub fn causes(&self) -> &Causes {
        watch::note(&self.causes);
        &self.causes
    }

    pub fn types(&self) -> Types {
        self.types
    }

    pub fn member_types(&self) -> Types {
        self.below
    }

    /// Its type to any depth, where that says something of its members.
    pub fn outline(&self) -> Option<&Arc<Outline>> {
        self.outline.as_ref()
    }

    pub fn is_not_empty(&self) -> bool {
        self.not_empty
    }

    pub fn shape(&self) -> &Shape {
        self.shape.as_deref().unwrap_or(&Shape::Opaque)
    }

    fn parts(&self) -> Summary {
        match self.shape() {
            Shape::Opaque | Shape::Range(_) | Shape::Position { .. } => Summary::leaf(0),
            Shape::Text(values) | Shape::OneOf(values) => Summary::above(values.iter()),
            Shape::Json(value) => Summary::above([value]),
            Shape::Partial(partial) => {
                Summary::above(partial.members().iter().flat_map(|m| [&m.key, &m.value]))
            }
        }
    }
}

impl From<Unknown> for Value {
    fn from(mut unknown: Unknown) -> Value {
        match unknown.types {
            Types::NULL => return Value::Null,
            Types::FALSE | Types::TRUE => return Value::Bool(unknown.types == Types::TRUE),
            _ => {}
        }
        let parts = unknown.parts();
        let anonymous = if unknown.identity.is_none() {
            Summary::ANONYMOUS
        } else {
            0
        };
        unknown.summary = Summary {
            flags: Summary::HOLES | anonymous | parts.flags & Summary::SECRETS,
            ..parts
        };
        Value::Unknown(Arc::new(unknown))
    }
}

impl Value {
    pub fn hole(hole: HoleId) -> Value {
        Unknown::hole(hole).into()
    }

    pub fn number_in(range: Range, causes: Causes) -> Value {
        match range {
            Range {
                min: Some(min),
                max: Some(max),
            } if min == max => min.into(),
            range => Unknown::new(Types::NUMBER, causes)
                .shaped(Shape::Range(Box::new(range)))
                .into(),
        }
    }

    /// A string that `json.unmarshal` turns back into `document`.
    pub fn json_text(document: Value, causes: Causes) -> Value {
        let sensitive = document.has_secrets();
        let text = Unknown::new(Types::STRING, causes.and(&document.causes())).not_empty();
        Value::from(text.shaped(Shape::Json(document))).secret_if(sensitive)
    }

    /// One of the alternatives, where `choice` is what picks among them. `None` if there are none.
    pub fn one_of(alternatives: impl IntoIterator<Item = Value>, choice: &Causes) -> Option<Value> {
        let mut distinct: Vec<Value> = Vec::new();
        let mut causes = choice.clone();
        let mut types = Types::NONE;
        let mut not_empty = true;
        let mut sensitive = false;
        for alternative in alternatives {
            alternative.add_causes(&mut causes);
            types = types | alternative.types();
            not_empty &= alternative.is_empty().is_no();
            sensitive |= alternative.has_secrets();
            for value in alternative.alternatives() {
                let value = value
                    .clone()
                    .secret_if(alternative.is_secret() && !value.is_secret());
                if distinct.len() > Unknown::MAX_ALTERNATIVES {
                    break;
                }
                match distinct
                    .iter_mut()
                    .find(|listed| listed.is_identical(&value))
                {
                    Some(listed) if value.has_secrets() => *listed = value,
                    Some(_) => {}
                    None => distinct.push(value),
                }
            }
        }
        let unknown = Unknown {
            not_empty,
            ..Unknown::new(types, causes)
        };
        match distinct.len() {
            0 | 1 => distinct.pop(),
            2..=Unknown::MAX_ALTERNATIVES => {
                Some(unknown.shaped(Shape::OneOf(distinct.into())).into())
            }
            _ => Some(Value::from(unknown).secret_if(sensitive)),
        }
    }

    /// The few values that this may be, or else itself. If this value has a sensitive mark, the
    /// caller must put it on what it takes from them.
    pub fn alternatives(&self) -> &[Value] {
        match self.shape() {
            Shape::OneOf(alternatives) => alternatives,
            _ => std::slice::from_ref(self),
        }
    }

    /// What is known of an unknown besides its types. A known value gives `Opaque`.
    pub fn shape(&self) -> &Shape {
        self.as_unknown().map_or(&Shape::Opaque, Unknown::shape)
    }

    /// Gives an unknown that has no identity this one.
    pub fn or_identified(self, identity: impl FnOnce() -> Option<Identity>) -> Value {
        match self.as_unknown() {
            Some(unknown) if unknown.identity.is_none() => match identity() {
                None => self,
                identity => {
                    Value::from(unknown.clone().identified(identity)).secret_if(self.is_secret())
                }
            },
            _ => self,
        }
    }

    /// The bounds of this value, if it is a number.
    pub fn range(&self) -> Range {
        let exactly = |number: &Number| Range {
            min: Some(number.clone()),
            max: Some(number.clone()),
        };
        match self.shape() {
            Shape::Range(range) => (**range).clone(),
            Shape::Position { .. } => Range {
                min: Some(0i64.into()),
                max: None,
            },
            Shape::OneOf(values) => {
                let numbers = values
                    .iter()
                    .filter(|value| value.types().overlaps(Types::NUMBER));
                let widen = |a: Range, b: Range| Range {
                    min: a.min.zip(b.min).map(|(a, b)| a.min(b)),
                    max: a.max.zip(b.max).map(|(a, b)| a.max(b)),
                };
                numbers.map(Value::range).reduce(widen).unwrap_or_default()
            }
            _ => self.as_number().map(exactly).unwrap_or_default(),
        }
    }
}
