//! The functions that read files, and `path.module`, by which a configuration finds them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::{Evaluator, Outcome, Scope};
use crate::files::display_name;
use crate::hcl::{Expr, parse_template};
use crate::infer::source::{Files, Refusal};
use crate::infer::term::{Note, Term};
use crate::infer::world::ModuleId;
use crate::value::Types;

/// The files that one plan's expressions have named.
#[derive(Default)]
pub struct FileLedger<'a> {
    pub source: Option<&'a Files>,
    /// Files that a known value of the plan shows to have changed. They are not read.
    pub changed: BTreeSet<PathBuf>,
    /// A [`Note::File`] is an index into this.
    pub named: Vec<NamedFile>,
    /// The unknown string that stands for each module's folder. How Terraform spells a folder depends on where and
    /// how it ran, so the string is recognised in a path and not spelled out.
    folders: Vec<(PathBuf, Term)>,
}

pub struct NamedFile {
    pub path: PathBuf,
    pub refusal: Option<Refusal>,
    template: Option<Rc<Expr>>,
}

impl FileLedger<'_> {
    /// The files that `term` rests on.
    pub fn behind(&self, term: &Term) -> Vec<&NamedFile> {
        let trail = term.whole_trail();
        let named = trail.notes().iter().filter_map(|note| match note {
            Note::File(file) => self.named.get(*file),
            _ => None,
        });
        named.collect()
    }

    /// What is taken on trust of the files that were read for `term`.
    pub fn assumptions(&self, term: &Term) -> Vec<String> {
        let Some(source) = self.source.filter(|_| !self.named.is_empty()) else {
            return Vec::new();
        };
        let whence = if source.are_beside_plan {
            ", which the binary plan does not hold and which was read from its folder,"
        } else {
            ""
        };
        self.behind(term)
            .into_iter()
            .filter(|file| file.refusal.is_none() && !self.changed.contains(&file.path))
            .map(|file| format!("{}{whence} is the same at apply", display_name(&file.path)))
            .collect()
    }

    /// The index of the file that `path` surely names. A late path may name a file that the apply writes.
    fn name(&mut self, path: &Term) -> Option<usize> {
        let root = &self.source.filter(|_| !path.is_late())?.root;
        let (folder, rest) = match path.pieces() {
            [whole] => (root, whole.as_str()?.as_str()),
            [start, rest] => {
                let (folder, _) = self.folders.iter().find(|(_, term)| term.is_same(start))?;
                let rest = rest.as_str()?.strip_prefix('/')?;
                (folder, rest.trim_start_matches('/'))
            }
            _ => return None,
        };
        // A notice prints the name, and Terraform takes `~` for the home folder of whoever planned.
        if path.whole_trail().is_secret() || rest.starts_with('~') {
            return None;
        }
        let path: PathBuf = folder.join(rest).components().collect();
        let path = path.strip_prefix(".").unwrap_or(&path);
        let earlier = self.named.iter().position(|file| file.path == path);
        earlier.or_else(|| {
            self.named.push(NamedFile {
                path: path.into(),
                refusal: None,
                template: None,
            });
            Some(self.named.len() - 1)
        })
    }

    fn bytes(&mut self, file: usize) -> Option<Arc<[u8]>> {
        let named = &mut self.named[file];
        if named.refusal.is_some() || self.changed.contains(&named.path) {
            return None;
        }
        let bytes = self.source?.bytes(&named.path);
        named.refusal = bytes.as_ref().err().copied();
        bytes.ok()
    }

    /// Terraform takes UTF-8 alone, and keeps a byte order mark and carriage returns.
    fn text(&mut self, file: usize) -> Option<String> {
        let text = String::from_utf8(self.bytes(file)?.to_vec());
        self.named[file].refusal = text.is_err().then_some("is not UTF-8");
        text.ok()
    }

    fn template(&mut self, file: usize) -> Option<Rc<Expr>> {
        if self.named[file].template.is_none() {
            let parsed = parse_template(&self.text(file)?);
            self.named[file].refusal = parsed.is_err().then_some("is no valid template");
            self.named[file].template = parsed.ok().map(Rc::new);
        }
        self.named[file].template.clone()
    }

    fn folder(&mut self, path: &Path) -> Term {
        if let Some((_, term)) = self.folders.iter().find(|(known, _)| known == path) {
            return term.clone();
        }
        let term = Term::some_text();
        self.folders.push((path.into(), term.clone()));
        term
    }
}

impl Evaluator<'_> {
    /// `path.module`, or `path.root` for the root.
    pub(super) fn folder_of(&mut self, module: ModuleId) -> Term {
        match self.world.tree(module) {
            Some(tree) => self.files.folder(&tree.module.folder),
            None => Term::some_text(),
        }
    }

    /// `None` for any other function, and where nothing is known. No call surely succeeds or fails, since the file
    /// need not be there at apply as it is here.
    pub(super) fn call_on_file(&mut self, name: &str, arguments: &[Term]) -> Option<Outcome> {
        let outcome = match (name, arguments) {
            ("fileexists", [path]) => {
                // A file that is missing here may be there where the plan was made.
                let file = self.named_file(path)?;
                self.files.bytes(file)?;
                Ok(Term::from(true).noting(Note::File(file)))
            }
            ("file" | "filebase64", [path]) => {
                let file = self.named_file(path)?;
                Ok(self.contents(name, file).noting(Note::File(file)))
            }
            ("templatefile", [path, variables]) => {
                let file = self.named_file(path)?;
                let rendered = match self.files.template(file) {
                    Some(template) => self.rendered(&template, variables),
                    None => Ok(Term::anything().after(&variables.whole_trail())),
                };
                rendered.map(|term| term.noting(Note::File(file)))
            }
            ("templatestring", [text, variables]) => {
                self.rendered(&parse_template(text.as_str()?).ok()?, variables)
            }
            _ => return None,
        };
        self.may_fail = true;
        let inherit = |result: Term, argument: &Term| result.after(&argument.trail);
        Some(outcome.map(|result| arguments.iter().fold(result, inherit)))
    }

    fn named_file(&mut self, path: &Term) -> Option<usize> {
        self.spend(self.files.named.len() + self.files.folders.len());
        self.files.name(path)
    }

    /// A file that is taken whole may be a key, which no plan would mark, so its contents are never printed.
    fn contents(&mut self, function: &str, file: usize) -> Term {
        let text = match function {
            "filebase64" => {
                let bytes = self.files.bytes(file);
                bytes.map(|bytes| data_encoding::BASE64.encode(&bytes))
            }
            _ => self.files.text(file),
        };
        self.spend(text.as_ref().map_or(0, |text| text.len() / 16));
        match text {
            Some(text) => Term::string(text).noting(Note::Secret),
            None => Term::unknown(Types::STRING),
        }
    }

    /// What is not known of `variables` is unknown in the template, and the rest still renders.
    fn rendered(&mut self, template: &Expr, variables: &Term) -> Outcome {
        let known = variables.as_map().map(|map| map.entries.clone());
        let mut scope = Scope {
            bindings: known.into_iter().flatten().collect(),
            is_template: true,
            ..Scope::default()
        };
        // Terraform cannot render a part of a template, so one late variable makes all of the text late.
        let rendered = self.eval(template, &mut scope)?;
        Ok(rendered.after(&variables.whole_trail()))
    }
}
