//! A place within a resource, and what the schema, the table and the rest of the plan say of its type.

use crate::hcl::Position;
use crate::infer::eval::Evaluator;
use crate::infer::term::{Note, Trail, Type};
use crate::provider::Holds;
use crate::provider::types::{Field, FieldKind};
use crate::value::{Str, Types, Value};

/// How many resources of a type are searched for a known value of an attribute.
const MOST_WITNESSES: usize = 32;

#[derive(Clone, Default)]
pub struct Place<'a> {
    /// `None` in an output.
    pub instance: Option<usize>,
    /// Names joined by dots, without indexes or the keys of a map.
    pub path: Str,
    pub field: Option<&'a Field>,
    /// Whether it is a whole attribute of the resource.
    pub is_attribute: bool,
    /// Whether `path` names all of it, and not a list or a map that it is in.
    pub is_named: bool,
    /// Whether a configuration may set every block and attribute that contains it.
    pub is_settable: bool,
    /// The plan's `after_sensitive` here, which is `[]` for an unknown list.
    pub mask: Value,
    /// Where the source sets the attribute.
    pub position: Option<Position>,
}

/// What the same attribute is in resources where the plan knows it.
#[derive(Clone, Copy)]
pub struct Evidence {
    scalars: Types,
    is_array: bool,
}

impl<'a> Place<'a> {
    pub fn of_output(position: Option<Position>) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }

    pub fn element(&self, at: usize) -> Self {
        let mask = self
            .mask
            .as_array()
            .and_then(|masks| masks.get(at))
            .cloned()
            .unwrap_or_default();
        Self {
            field: self.field.and_then(Field::element),
            mask,
            ..self.inside()
        }
    }

    fn inside(&self) -> Self {
        let is_settable = self.is_settable && self.field.is_none_or(|field| field.is_settable);
        Self {
            is_attribute: false,
            is_named: false,
            is_settable,
            ..self.clone()
        }
    }

    pub fn kind(&self) -> Option<&'a FieldKind> {
        self.field.map(|field| &field.kind)
    }

    /// The types that the schema allows, if it narrows them.
    pub fn types(&self) -> Option<Types> {
        Some(self.field?.types()).filter(|types| *types != Types::JSON)
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn place_of(&self, instance: usize, name: &Str) -> Place<'a> {
        let at = &self.world.instances[instance];
        let field = self.world.type_of(instance).and_then(|it| it.member(name));
        let change = at
            .change
            .and_then(|(index, _)| self.world.plan.changes().get(index));
        let mask = change
            .and_then(|change| change.after_sensitive().field(name).cloned())
            .unwrap_or_default();
        Place {
            instance: Some(instance),
            path: name.clone(),
            field,
            is_attribute: true,
            is_named: true,
            is_settable: true,
            mask,
            position: None,
        }
    }

    pub(super) fn member_place(&mut self, place: &Place<'a>, name: &Str) -> Place<'a> {
        let is_map = self.is_map(place);
        let path = if is_map {
            place.path.clone()
        } else {
            format!("{}.{name}", place.path).into()
        };
        let mask = place.mask.field(name).cloned().unwrap_or_default();
        Place {
            path,
            field: place.field.and_then(|field| field.member(name)),
            mask,
            is_named: !is_map,
            ..place.inside()
        }
    }

    pub(super) fn is_map(&mut self, place: &Place) -> bool {
        match place.kind() {
            Some(kind) => matches!(kind, FieldKind::Map(_)),
            None => matches!(self.rule(place).holds, Some((Holds::MapOfStrings, _))),
        }
    }

    /// Whether nested blocks here are surely planned as an array, and not as one object.
    pub(super) fn is_array(&mut self, place: &Place) -> bool {
        match place.types() {
            Some(types) => types.overlaps(Types::ARRAY),
            None => place.mask.as_array().is_some() || self.evidence(place).is_array,
        }
    }

    /// The type to which a scalar is converted here, and what that rests on.
    pub(super) fn scalar_type(&mut self, place: &Place) -> Option<(Type, Trail)> {
        let types = place.types().map_or_else(
            || self.evidence(place).scalars,
            |types| types.without(Types::NULL),
        );
        let of = [Type::String, Type::Number, Type::Bool]
            .into_iter()
            .find(|of| types != Types::NONE && types.within(of.types()));
        if of.is_some() || place.field.is_some() {
            return of.map(|of| (of, Trail::default()));
        }
        let (holds, row) = self.rule(place).holds?;
        let of = match holds {
            Holds::Strings | Holds::MapOfStrings => Type::String,
            Holds::Numbers => Type::Number,
            Holds::Booleans => Type::Bool,
            Holds::Anything => return None,
        };
        Some((of, Note::Row(row).into()))
    }

    fn evidence(&mut self, place: &Place) -> Evidence {
        let mut found = Evidence {
            scalars: Types::NONE,
            is_array: false,
        };
        let Some(instance) = place.instance else {
            return found;
        };
        let key = (
            self.world.instances[instance].type_name.clone(),
            place.path.clone(),
        );
        *self
            .ledger
            .evidence
            .entry(key)
            .or_insert_with_key(|(type_name, path)| {
                let names: Vec<_> = path.split('.').collect();
                for witness in self.world.instances_of_type(type_name).take(MOST_WITNESSES) {
                    found.gather(&witness.values, &names);
                    found.gather(&witness.updated, &names);
                }
                found
            })
    }
}

impl Evidence {
    fn gather(&mut self, value: &Value, names: &[&str]) {
        match (value.unmarked(), names) {
            (Value::Array(array), _) => {
                self.is_array |= names.is_empty();
                array
                    .items()
                    .iter()
                    .for_each(|item| self.gather(item, names));
            }
            (Value::Object(object), [name, rest @ ..]) => object
                .field(name)
                .into_iter()
                .for_each(|inner| self.gather(inner, rest)),
            (Value::Bool(_) | Value::Number(_) | Value::String(_), []) => {
                self.scalars = self.scalars | value.types()
            }
            _ => {}
        }
    }
}
