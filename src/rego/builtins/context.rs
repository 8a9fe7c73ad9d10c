//! What builtins keep between calls.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use super::regex::Pattern;
use super::schema::Schema;
use super::{Failure, ListedHoles, Outcome};
use crate::value::Value;

pub struct Context {
    max_bytes: usize,
    pub max_depth: usize,
    /// The calling rule asks the input where its holes are, so a path to a hole may come from there.
    pub has_paths_of_holes: bool,
    pub listed_holes: ListedHoles,
    pub(super) regexes: Compiled<Pattern>,
    pub(super) globs: Compiled<Pattern>,
    pub(super) schemas: Compiled<Schema>,
    /// Results that differ from run to run but not within one, by the builtin's name and its
    /// arguments.
    drawn: HashMap<(&'static str, Vec<Value>), Value>,
}

impl Context {
    /// No builtin builds a result of more than `max_bytes`.
    pub fn new(max_bytes: usize) -> Context {
        Context {
            max_bytes,
            max_depth: 256,
            has_paths_of_holes: false,
            listed_holes: ListedHoles::default(),
            regexes: Compiled::default(),
            globs: Compiled::default(),
            schemas: Compiled::default(),
            drawn: HashMap::default(),
        }
    }

    /// Has patterns compiled once for all the contexts that are given `patterns`.
    pub fn sharing(mut self, patterns: &Patterns) -> Context {
        self.regexes.shared = patterns.regexes.clone();
        self.globs.shared = patterns.globs.clone();
        self
    }

    /// How deeply the JSON and YAML that builtins read may nest.
    pub fn with_max_depth(self, max_depth: usize) -> Context {
        Context { max_depth, ..self }
    }

    pub fn check_bytes(&self, bytes: usize) -> Result<(), Failure> {
        if bytes <= self.max_bytes {
            Ok(())
        } else {
            Err(Failure::TooLarge)
        }
    }

    pub(super) fn check_items(&self, count: usize) -> Result<(), Failure> {
        self.check_bytes(count.saturating_mul(size_of::<Value>()))
    }

    /// Checks room for `count` short strings, each of which is an allocation of its own.
    pub(super) fn check_strings(&self, count: usize) -> Result<(), Failure> {
        self.check_items(count.saturating_mul(3))
    }

    /// An array of new values, whose number is not known beforehand.
    pub(super) fn collect(&self, items: impl Iterator<Item = Value>) -> Outcome {
        let mut bytes = 0_usize;
        let checked = items.map(|item| {
            bytes = bytes.saturating_add(item.weight() + 3 * size_of::<Value>());
            self.check_bytes(bytes).map(|()| item)
        });
        checked.collect::<Result<Vec<_>, _>>().map(Value::array)
    }

    pub(super) fn draw_once(
        &mut self,
        name: &'static str,
        args: &[Value],
        draw: impl FnOnce() -> Value,
    ) -> Outcome {
        Ok(self
            .drawn
            .entry((name, args.to_vec()))
            .or_insert_with(draw)
            .clone())
    }
}

/// The patterns of one program, for each core and each pass that runs it.
#[derive(Default)]
pub struct Patterns {
    regexes: Shared<Pattern>,
    globs: Shared<Pattern>,
}

impl fmt::Debug for Patterns {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Patterns").finish_non_exhaustive()
    }
}

/// Failures are kept too.
type Entry<T> = Result<Arc<T>, Failure>;
type Shared<T> = Arc<Mutex<HashMap<Box<str>, Arc<OnceLock<Entry<T>>>>>>;

/// Patterns or schemas that have been compiled, by their text.
pub(super) struct Compiled<T> {
    /// Those that this context has used, which it finds without a lock.
    own: HashMap<Box<str>, Entry<T>>,
    shared: Shared<T>,
}

impl<T> Default for Compiled<T> {
    fn default() -> Self {
        Compiled {
            own: HashMap::default(),
            shared: Shared::default(),
        }
    }
}

impl<T> Compiled<T> {
    /// A policy may build the texts from its input, so their number has no bound of its own.
    const CAPACITY: usize = 1024;

    pub fn get_or_compile(
        &mut self,
        text: &str,
        compile: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<Arc<T>, Failure> {
        if let Some(known) = self.own.get(text) {
            return known.clone();
        }
        if self.own.len() >= Self::CAPACITY {
            self.own.clear();
        }
        let place = self.shared_place(text);
        let entry = place.get_or_init(|| compile().map(Arc::new));
        self.own.insert(text.into(), entry.clone());
        entry.clone()
    }

    fn shared_place(&self, text: &str) -> Arc<OnceLock<Entry<T>>> {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        if shared.len() >= Self::CAPACITY {
            shared.clear();
        }
        shared.entry(text.into()).or_default().clone()
    }
}
