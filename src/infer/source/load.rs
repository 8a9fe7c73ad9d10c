//! Reading a root module and every module that it calls.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::module::{File, Module, local_source};
use super::store::{Place, ReadError, Store, tidy};
use super::{Files, Tree};
use crate::files::{Limits, display_name};
use crate::hcl::{self, Body, SyntaxError};
use crate::infer::Error;
use crate::threads::in_parallel;
use crate::value::Str;

/// Local modules may call each other in a circle, or each call the next many times over.
const MOST_CALLS: usize = 100_000;
const DEEPEST_CALL: usize = 64;
/// A syntax tree takes up to a few hundred times the memory of its text.
pub const LARGEST_FILE: usize = 4 << 20;
const MOST_PARSED: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Terraform,
    /// Reads `.tofu` files too, each in place of the `.tf` file of the same name.
    OpenTofu,
}

pub struct Loader<'a> {
    path: &'a Path,
    limits: &'a Limits,
    dialect: Dialect,
    store: Store,
    /// By folder: a binary plan holds a copy of a module for each call.
    modules: HashMap<PathBuf, Arc<Module>>,
    parsed_bytes: usize,
    calls: usize,
    pub met_tofu_file: bool,
    pub problems: Vec<String>,
}

impl<'a> Loader<'a> {
    pub fn new(path: &'a Path, store: Store, dialect: Dialect, limits: &'a Limits) -> Self {
        Self {
            path,
            limits,
            dialect,
            store,
            modules: HashMap::new(),
            parsed_bytes: 0,
            calls: 0,
            met_tofu_file: false,
            problems: Vec::new(),
        }
    }

    pub fn load(&mut self) -> Result<Tree, Error> {
        self.tree(&self.store.root(), "", &mut Vec::new())
    }

    /// The way to the other files of the modules that were loaded.
    pub fn files(&self) -> Files {
        self.store.files(self.modules.keys().cloned().collect())
    }

    fn tree(&mut self, place: &Place, key: &str, callers: &mut Vec<Place>) -> Result<Tree, Error> {
        let module = self.module(place)?;
        let mut children = HashMap::new();
        callers.push(place.clone());
        let mut calls = BTreeMap::new();
        // What `init` recorded shows the calls in a file that could not be read.
        if module.has_gaps {
            calls.extend(
                self.store
                    .recorded_calls(key)
                    .map(|name| (Str::from(name), None)),
            );
        }
        for (name, call) in &module.calls {
            calls.insert(name.clone(), local_source(call));
        }
        for (name, relative) in calls {
            let key = if key.is_empty() {
                name.to_string()
            } else {
                format!("{key}.{name}")
            };
            self.calls += 1;
            match self.store.called(place, &key, relative) {
                None => self.report(
                    format!("the module {key} is not installed (`init` installs it)"),
                    Loss::Module,
                ),
                Some(called)
                    if callers.contains(&called)
                        || callers.len() > DEEPEST_CALL
                        || self.calls > MOST_CALLS =>
                {
                    self.report("modules call each other without end".into(), Loss::Module);
                }
                Some(called) => {
                    children.insert(name, self.tree(&called, &key, callers)?);
                }
            }
        }
        callers.pop();
        Ok(Tree { module, children })
    }

    fn module(&mut self, place: &Place) -> Result<Arc<Module>, Error> {
        if let Some(module) = self.modules.get(&place.folder) {
            return Ok(module.clone());
        }
        let mut module = Module {
            folder: place.folder.clone(),
            is_whole: true,
            ..Module::default()
        };
        if let Err(setback) = self.read_module(&mut module, place) {
            self.tolerate(setback, Loss::Module)?;
            module.is_whole = false;
        }
        let module = Arc::new(module);
        self.modules.insert(place.folder.clone(), module.clone());
        Ok(module)
    }

    fn read_module(&mut self, module: &mut Module, place: &Place) -> Result<(), Setback> {
        let names = self.store.list(place)?;
        self.met_tofu_file |= names
            .iter()
            .any(|name| name.ends_with(".tofu") || name.ends_with(".tofu.json"));
        let mut chosen: Vec<_> = names
            .iter()
            .filter(|name| is_read(name, &names, self.dialect))
            .collect();
        chosen.sort_by_key(|name| is_override(name));
        // A plan that destroys everything may be made after the last file was removed.
        if chosen.is_empty() && !place.is_root_of_binary_plan() {
            let folder = display_name(&Path::new(".").join(&place.folder));
            return Err(Setback::unreadable(format!("{folder} has no .tf file")));
        }
        let mut loss = None;
        let read = chosen.iter().map(|name| self.read_file(place, name));
        let read: Vec<_> = read.enumerate().collect();
        let limit = self.limits.max_depth;
        let parsed = in_parallel(read, |(number, file)| {
            file.map(|file| Parsed {
                body: parse(&file, number, limit),
                file,
                number,
            })
        });
        for (name, parsed) in chosen.into_iter().zip(parsed) {
            if let Err(setback) = parsed.and_then(|it| self.add_file(module, it)) {
                let lost = if is_override(name) {
                    Loss::Module
                } else {
                    Loss::File
                };
                self.tolerate(setback, lost).map_err(Setback::Fatal)?;
                loss = loss.max(Some(lost));
            }
        }
        module.has_gaps = loss.is_some();
        // An override may change any declaration, even where a call leads.
        if loss == Some(Loss::Module) {
            module.forget_declarations();
        }
        Ok(())
    }

    fn read_file(&mut self, place: &Place, name: &str) -> Result<File, Setback> {
        let file = File {
            path: tidy(&place.folder.join(name)),
            text: self.store.read(place, name)?,
            is_override: is_override(name),
        };
        let shown = display_name(&file.path);
        if file.text.len() > LARGEST_FILE {
            let most = LARGEST_FILE >> 20;
            return Err(Setback::unreadable(format!("{shown} is over {most} MiB")));
        }
        self.parsed_bytes += file.text.len();
        if self.parsed_bytes > MOST_PARSED {
            let most = MOST_PARSED >> 20;
            return Err(Setback::unreadable(format!(
                "{shown} comes after the first {most} MiB of source"
            )));
        }
        Ok(file)
    }

    fn add_file(&mut self, module: &mut Module, parsed: Parsed) -> Result<(), Setback> {
        let Parsed { file, number, body } = parsed;
        let shown = display_name(&file.path);
        let problem = |offset, cause: &str| {
            let (line, _) = file.line_and_column(offset);
            format!("{shown}:{line} cannot be read ({cause})")
        };
        let limit = self.limits.max_depth;
        // A body's positions hold its file's number, which is lower if an earlier file was lost.
        let body = match module.files.len() {
            actual if actual == number => body,
            actual => parse(&file, actual, limit),
        };
        let body = body.map_err(|error| match error {
            SyntaxError::Invalid { offset, cause } => Setback::unreadable(problem(offset, &cause)),
            SyntaxError::TooDeep => Setback::Fatal(Error::TooDeep {
                name: shown.clone(),
                limit,
            }),
        })?;
        if let Some(repeated) = module.declare(body, file.is_override) {
            module.is_whole = false;
            self.report(problem(repeated.offset, "declared twice"), Loss::Module);
        }
        module.files.push(file);
        Ok(())
    }

    /// Turns what cannot be read into a notice, unless it passes a limit.
    fn tolerate(&mut self, setback: Setback, loss: Loss) -> Result<(), Error> {
        match setback {
            Setback::Fatal(error) => Err(error),
            Setback::Read(ReadError::TooLarge) => Err(too_large(self.path, self.limits)),
            Setback::Read(ReadError::Unreadable(problem)) => {
                self.report(problem, loss);
                Ok(())
            }
        }
    }

    fn report(&mut self, problem: String, loss: Loss) {
        let lost = match loss {
            Loss::File => "file",
            Loss::Module => "module",
        };
        self.problems.push(format!(
            "{problem}, so nothing is inferred from that {lost}"
        ));
    }
}

/// A file, parsed as the one with this number in its module.
struct Parsed {
    file: File,
    number: usize,
    body: Result<Body, SyntaxError>,
}

fn parse(file: &File, number: usize, max_depth: usize) -> Result<Body, SyntaxError> {
    if file.path.extension().is_some_and(|it| it == "json") {
        hcl::parse_json(&file.text, number, max_depth)
    } else {
        hcl::parse_native(&file.text, number, max_depth)
    }
}

/// What a problem costs, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    File,
    Module,
}

/// Why a file or a folder was not read.
enum Setback {
    Read(ReadError),
    Fatal(Error),
}

impl Setback {
    fn unreadable(problem: String) -> Self {
        Self::Read(ReadError::Unreadable(problem))
    }
}

impl From<ReadError> for Setback {
    fn from(error: ReadError) -> Self {
        Self::Read(error)
    }
}

pub fn too_large(path: &Path, limits: &Limits) -> Error {
    Error::SourceTooLarge {
        name: display_name(path),
        limit: limits.source_size(),
    }
}

/// A configuration file's name before its extension, and the extension.
pub fn split_extension(name: &str) -> Option<(&str, &'static str)> {
    let extensions = [".tf", ".tf.json", ".tofu", ".tofu.json"].into_iter();
    extensions
        .filter(|_| !name.starts_with('.'))
        .find_map(|extension| Some((name.strip_suffix(extension)?, extension)))
}

fn is_read(name: &str, sorted_names: &[String], dialect: Dialect) -> bool {
    let Some((stem, extension)) = split_extension(name) else {
        return false;
    };
    match (extension.strip_prefix(".tf"), dialect) {
        (Some(rest), Dialect::OpenTofu) => sorted_names
            .binary_search(&format!("{stem}.tofu{rest}"))
            .is_err(),
        (Some(_), Dialect::Terraform) | (None, Dialect::OpenTofu) => true,
        (None, Dialect::Terraform) => false,
    }
}

fn is_override(name: &str) -> bool {
    split_extension(name).is_some_and(|(stem, _)| stem == "override" || stem.ends_with("_override"))
}
