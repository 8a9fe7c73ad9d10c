//! The state that `with` can replace (input, data and functions), and the remembered results that
//! depend on it. They are kept together so that a `with` swaps both at once.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::doubts::Conditional;
use super::memo::Memo;
use super::{Evaluator, Result};
use crate::rego::ir::{Callee, Replacement};
use crate::rego::program::NodeId;
use crate::value::{Collector, Found, Presence, Truth, Types, Value};

pub struct World {
    pub input: Option<Value>,
    /// The base data, with the replacements in it.
    pub data: Value,
    loaded_data: Value,
    replaced: Rc<Vec<(Vec<Value>, Value)>>,
    mocks: Vec<(Callee, Mock)>,
    pub documents: HashMap<NodeId, Option<Conditional>>,
    /// The documents that have each used up most of a patience, and not come to their end.
    pub too_doubtful: HashSet<NodeId>,
    pub memo: Memo,
}

#[derive(Clone)]
pub enum Mock {
    Result(Value),
    Function(Callee),
}

impl World {
    pub fn new(input: Option<Value>, data: Value) -> World {
        World {
            input,
            loaded_data: data.clone(),
            data,
            replaced: Rc::default(),
            mocks: Vec::new(),
            documents: Default::default(),
            too_doubtful: HashSet::default(),
            memo: Memo::default(),
        }
    }

    /// The same world with another input, and nothing remembered.
    pub fn with_input(&self, input: Option<Value>) -> World {
        let replaced = self.replaced.clone();
        let mocks = self.mocks.clone();
        World {
            data: self.data.clone(),
            replaced,
            mocks,
            ..World::new(input, self.loaded_data.clone())
        }
    }

    pub fn without_mocks(&self) -> World {
        World {
            mocks: Vec::new(),
            ..self.with_input(self.input.clone())
        }
    }

    pub fn has_mocks(&self) -> bool {
        !self.mocks.is_empty()
    }

    #[inline]
    pub fn mock_of(&self, callee: Callee) -> Option<Mock> {
        self.mocks
            .iter()
            .rfind(|(target, _)| *target == callee)
            .map(|(_, mock)| mock.clone())
    }

    /// Whether the whole document at this path is replaced.
    pub fn replaces(&self, path: &[Value]) -> bool {
        self.replaced
            .iter()
            .any(|(replaced, _)| path.starts_with(replaced))
    }

    pub fn data_at(&self, path: &[Value]) -> Option<Found> {
        Found::sure(self.data.clone()).descend(path)
    }

    pub fn has_loaded_data_at(&self, path: &[Value]) -> bool {
        path.iter()
            .try_fold(&self.loaded_data, |value, key| value.as_object()?.get(key))
            .is_some()
    }

    /// A rule's value, with the replacements that lie inside it.
    pub fn patch_below(
        &self,
        path: &[Value],
        mut found: Option<Conditional>,
    ) -> Option<Conditional> {
        for (replaced, value) in self.replaced.iter() {
            if let Some(inside) = replaced.strip_prefix(path) {
                let whole = patched(found.map(Conditional::into_found), inside, value.clone());
                found = Some(Found::sure(whole).into());
            }
        }
        found
    }
}

impl<'a> Evaluator<'a> {
    /// `None` if a replacement is undefined.
    pub(super) fn replaced_world(
        &mut self,
        replacements: &'a [Replacement],
        frame: &[Value],
    ) -> Result<Option<World>> {
        let mut world = self.world.with_input(self.world.input.clone());
        for replacement in replacements {
            let value = match replacement {
                Replacement::Input(_, expr)
                | Replacement::Data(_, expr)
                | Replacement::Result(_, expr) => self.owned(expr, frame)?,
                Replacement::Function(..) => Some(Value::Null),
            };
            let Some(value) = value else { return Ok(None) };
            match replacement {
                Replacement::Input(path, _) => {
                    world.input = Some(patched(world.input.take().map(Found::sure), path, value))
                }
                Replacement::Data(path, _) => {
                    world.data =
                        patched(Some(Found::sure(world.data.clone())), path, value.clone());
                    Rc::make_mut(&mut world.replaced).push((path.clone(), value));
                }
                Replacement::Result(target, _) => world.mocks.push((*target, Mock::Result(value))),
                Replacement::Function(target, mock) => {
                    world.mocks.push((*target, Mock::Function(*mock)))
                }
            }
        }
        Ok(Some(world))
    }
}

/// The document with `value` at `path`. Whatever on the way is not an object becomes one.
fn patched(document: Option<Found>, path: &[Value], value: Value) -> Value {
    let Some((key, rest)) = path.split_first() else {
        return value;
    };
    let object = document.and_then(|found| {
        let is_object = found.value.is_of(Types::OBJECT);
        found.provided(is_object)
    });
    let mut entries = Collector::default();
    let mut inner = None;
    if let Some(object) = &object {
        for member in object.value.members().iter() {
            if let Some(presence) = member
                .presence
                .provided(object.defined().and(!member.key.equals(key)))
            {
                entries.insert(member.key, member.value, presence);
            }
        }
        inner = object
            .value
            .lookup(key)
            .and_then(|found| found.provided(Truth::unless(object.doubt.clone())));
    }
    entries.insert(key.clone(), patched(inner, rest, value), Presence::Sure);
    entries.into_overwritten_object()
}
