//! Which source a plan is judged with.
//!
//! The wrong source can turn a fail into a pass, so only these are trusted: what the user named for this plan, the
//! copy inside a binary plan, and the copy inside a binary plan that is provably the same plan as the JSON.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};

use super::{folder_of, home_of, terragrunt};
use crate::engine::Engine;
use crate::engine::load::LoadedPlan;
use crate::files::{self, FileReader, has_extension, real_path};
use crate::infer::{self, Source};
use crate::notice::{Notice, NoticeKind};
use crate::plan::Plan;

/// The source that was chosen for one plan.
#[derive(Clone, Default)]
pub(in crate::engine) struct PlanSource {
    pub source: Option<Arc<Source>>,
    /// Whether the user named it, so that it may have changed since the plan was made.
    pub is_named: bool,
    /// Why the source that the user named was not used.
    pub refusal: Option<Notice>,
    /// The folder that the source's files are named from.
    folder: Option<PathBuf>,
}

impl PlanSource {
    /// The folder or binary plan that a test names for its fixture.
    pub(in crate::engine) fn named(path: &Path, reader: &FileReader) -> miette::Result<Self> {
        Ok(Self {
            source: Some(Arc::new(Source::open(path, reader)?)),
            is_named: true,
            refusal: None,
            folder: Some(module_folder(path)),
        })
    }
}

impl LoadedPlan {
    pub(in crate::engine) fn source(&self) -> Option<&Source> {
        self.source.source.as_deref()
    }

    /// The file that a person would edit, and its line. Under terragrunt, Terraform read a copy.
    pub(in crate::engine) fn real_place(
        &self,
        file: PathBuf,
        line: usize,
        reader: &FileReader,
    ) -> (PathBuf, usize) {
        let root = self
            .source
            .folder
            .clone()
            .unwrap_or_else(|| folder_of(&self.path));
        terragrunt::real_place(&file, line, &root, reader).unwrap_or((file, line))
    }
}

impl Engine {
    /// The source that the options name, read once. Every command asks for it before it judges, so that a wrong path is
    /// an error even where no plan would have used it.
    pub(crate) fn named_source(&self) -> miette::Result<Option<Arc<Source>>> {
        let mut source = self.source.lock().unwrap_or_else(PoisonError::into_inner);
        if let (None, Some(path)) = (&*source, &self.options.source) {
            *source = Some(Arc::new(Source::open(path, &self.reader)?));
        }
        Ok(source.clone())
    }

    /// `plan` is what `file` holds, unless that is a state.
    pub(in crate::engine) fn choose_source(
        &self,
        file: &Path,
        is_binary: bool,
        plan: Option<&Plan>,
    ) -> miette::Result<PlanSource> {
        if plan.is_some_and(|plan| !plan.takes_source()) {
            return Ok(PlanSource::default());
        }
        let beside = self.options.source_beside.then_some(Path::new("."));
        let mut refusal = None;
        if let (None, Some(path), Some(source)) = (
            &self.options.root_source,
            &self.options.source,
            self.named_source()?,
        ) {
            refusal = self.refusal_of(path, file, plan);
            if refusal.is_none() {
                return Ok(PlanSource {
                    source: Some(source),
                    is_named: true,
                    refusal,
                    folder: Some(module_folder(path)),
                });
            }
        }
        let named = self.options.root_source.as_deref().or(beside);
        let mut binary = is_binary.then(|| file.to_owned());
        // The plan's own copy of its folder is better than the folder, which may have been edited since.
        if named.is_some_and(|path| path != Path::new(".")) {
            binary = None;
        } else if let (None, Some(plan)) = (&binary, plan) {
            binary = self.twin_of(file, plan);
        }
        let is_named = binary.is_none();
        let path = match (binary, named) {
            (Some(binary), _) => binary,
            (None, Some(named)) => self.folder_named_for(file, named)?,
            (None, None) => {
                return Ok(PlanSource {
                    refusal,
                    ..PlanSource::default()
                });
            }
        };
        let source = if is_named {
            Source::open(&path, &self.reader)?
        } else {
            Source::inside(&path, &self.reader)?
        };
        Ok(PlanSource {
            source: Some(Arc::new(source)),
            is_named,
            refusal,
            folder: Some(module_folder(&path)),
        })
    }

    /// A plan that lies among another module's files is that module's, whatever `--source` says.
    fn refusal_of(&self, source: &Path, file: &Path, plan: Option<&Plan>) -> Option<Notice> {
        let home = home_of(file);
        let source_home = terragrunt::unit_of(&module_folder(source));
        let is_its_own = files::is_stdin(file)
            || real_path(&home) == real_path(&source_home)
            || !self.holds_module(&home)
            || plan
                .is_some_and(|plan| source.is_file() && infer::is_twin(source, plan, &self.reader));
        let message = format!(
            "--source {} was not used, since the plan lies in the folder of another module, {}; \
             pass --source-beside to give each plan its own folder, or use [[root]]",
            files::display_name(source),
            files::display_name(&home)
        );
        (!is_its_own).then(|| Notice::new(NoticeKind::Source, message))
    }

    pub(super) fn holds_module(&self, folder: &Path) -> bool {
        let is_source = |name: &str| {
            let name = name.strip_suffix(".json").unwrap_or(name);
            name == terragrunt::UNIT_FILE || has_extension(name.as_ref(), &["tf", "tofu"])
        };
        let found = self.reader.list(folder, is_source);
        found.is_ok_and(|found| !found.is_empty())
    }

    fn folder_named_for(&self, file: &Path, named: &Path) -> miette::Result<PathBuf> {
        if files::is_stdin(file) {
            miette::bail!(
                help = "save the plan in its module's folder, or name that with --source",
                "standard input has no folder for --source-beside"
            );
        }
        let mut folder = folder_of(file);
        folder.extend(named.iter().filter(|part| *part != "."));
        // A unit's own folder holds only a part of what Terraform read.
        match terragrunt::working_folders(&folder, &self.reader).as_slice() {
            [] => Ok(folder),
            [only] => Ok(only.clone()),
            _ => Err(miette::miette!(
                help = "keep the binary plan that the JSON was made from, or clear the cache and plan again",
                "terragrunt's cache in {} holds several copies of the module",
                files::display_name(&folder)
            )),
        }
    }

    /// The binary plan that `plan` was printed from, if it lies beside the JSON or in terragrunt's cache there.
    fn twin_of(&self, file: &Path, plan: &Plan) -> Option<PathBuf> {
        /// Each candidate is unzipped, so a folder of many plans must not cost each of them all the others.
        const MOST_CANDIDATES: usize = 8;
        if files::is_stdin(file) {
            return None;
        }
        let stem = file.file_stem()?;
        let has_stem =
            |path: &Path| path.file_stem() == Some(stem) || path.file_name() == Some(stem);
        let may_be_plan = |name: &str| {
            !has_extension(
                name.as_ref(),
                &["json", "tf", "tofu", "toml", "lock", "md", "txt", "log"],
            ) && (name.contains("plan") || has_stem(name.as_ref()))
        };
        let folder = folder_of(file);
        let mut candidates = Vec::new();
        for folder in [
            vec![folder.clone()],
            terragrunt::working_folders(&folder, &self.reader),
        ]
        .concat()
        {
            let found = self.reader.list(&folder, may_be_plan).unwrap_or_default();
            candidates.extend(
                found
                    .into_iter()
                    .map(|it| it.path)
                    .filter(|it| it.is_file()),
            );
        }
        candidates.sort_by_key(|path| !has_stem(path));
        candidates.truncate(MOST_CANDIDATES);
        candidates.retain(|path| crate::engine::find::is_binary_plan(path));
        candidates
            .into_iter()
            .find(|path| infer::is_twin(path, plan, &self.reader))
    }
}

/// The root module's folder, given that or a binary plan in it.
fn module_folder(source: &Path) -> PathBuf {
    if source.is_dir() {
        source.to_owned()
    } else {
        folder_of(source)
    }
}
