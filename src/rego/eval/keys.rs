//! The keys of the input's long lists, read once for all the evaluators of that input.
//!
//! To read one field of each of many thousand resources is mostly a wait for memory. Each core, each pass and the search
//! for evidence would do that again.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use crate::rego::ir::{Expr, ExprKind, Operation, Probe};
use crate::value::Value;

/// Each member that has a key, by its position.
pub type Keys = Vec<(u32, Value)>;

/// By the allocation of a list, which its entry keeps alive, and by a probe's column.
#[derive(Default)]
pub struct SharedKeys(Mutex<HashMap<(usize, usize), Arc<Entry>>>);

struct Entry {
    list: Value,
    keys: OnceLock<Option<Arc<Keys>>>,
}

impl SharedKeys {
    /// Tests share everything, so that small inputs exercise it.
    const SHORTEST_LIST: usize = if cfg!(debug_assertions) { 2 } else { 64 };
    /// A policy may build long lists in a loop.
    const MOST_ENTRIES: usize = 64;

    /// `None` unless the probe only follows names, through objects that are neither unknown nor marked.
    pub(super) fn of(&self, list: &Value, probe: &Probe) -> Option<Arc<Keys>> {
        let is_long = matches!(list, Value::Array(it) if it.items().len() >= Self::SHORTEST_LIST);
        let names = names_followed(&probe.of_member).filter(|_| is_long)?;
        let entry = self.entry(list, probe.column)?;
        let read = || keys_at(entry.list.as_array()?, &names).map(Arc::new);
        entry.keys.get_or_init(read).clone()
    }

    fn entry(&self, list: &Value, column: usize) -> Option<Arc<Entry>> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = (list.allocation()?, column);
        if entries.len() >= Self::MOST_ENTRIES {
            return entries.get(&place).cloned();
        }
        let (list, keys) = (list.clone(), OnceLock::new());
        let entry = entries.entry(place).or_insert(Entry { list, keys }.into());
        Some(entry.clone())
    }
}

fn names_followed(of_member: &Expr) -> Option<Vec<&str>> {
    let ExprKind::Apply(Operation::Path, operands) = &of_member.kind else {
        return None;
    };
    let (root, names) = operands.split_first()?;
    let names = names.iter().map(|name| name.constant()?.as_str());
    matches!(root.kind, ExprKind::Slot(_)).then(|| names.collect())?
}

fn keys_at(members: &[Value], names: &[&str]) -> Option<Keys> {
    let mut keys = Vec::with_capacity(members.len());
    for (at, member) in (0..).zip(members) {
        let mut key = Some(member);
        for name in names {
            key = match key {
                Some(Value::Object(object)) => object.field(name),
                Some(Value::Unknown(_) | Value::Secret(_) | Value::Set(_)) => return None,
                _ => None,
            };
        }
        keys.extend(key.map(|key| (at, key.clone())));
    }
    Some(keys)
}
