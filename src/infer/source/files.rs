//! The files that `file` and `templatefile` name.
//!
//! A configuration may name any path, and its author need not be whoever runs the check. So a file is read only where
//! it really lies, through `..` and links, in the root module's tree or in a module's.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::load::{LARGEST_FILE, split_extension};
use crate::files::{ByteSize, FileError, FileReader, SizeLimit, real_path};

/// Why a file was not read, in words that follow its name.
pub type Refusal = &'static str;

#[derive(Debug)]
pub struct Files {
    reader: FileReader,
    /// The folder that a relative path starts from.
    pub root: PathBuf,
    module_folders: Vec<PathBuf>,
    /// Where each of those really is.
    real_folders: OnceLock<Vec<PathBuf>>,
    /// Whether the modules came from a binary plan, which holds none of these files.
    pub are_beside_plan: bool,
    read: Mutex<Read>,
}

#[derive(Debug)]
struct Read {
    /// By real path, so that a file counts once and every plan sees the same bytes.
    contents: HashMap<PathBuf, Result<Arc<[u8]>, Refusal>>,
    /// How much more may be read.
    allowance: SizeLimit,
}

impl Files {
    pub fn new(
        reader: FileReader,
        root: PathBuf,
        module_folders: Vec<PathBuf>,
        are_beside_plan: bool,
        allowance: SizeLimit,
    ) -> Self {
        let read = Read {
            contents: HashMap::new(),
            allowance,
        };
        Self {
            reader,
            root,
            module_folders,
            real_folders: OnceLock::new(),
            are_beside_plan,
            read: Mutex::new(read),
        }
    }

    pub fn bytes(&self, path: &Path) -> Result<Arc<[u8]>, Refusal> {
        let real = real_path(&Path::new(".").join(path));
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = read.contents.get(&real) {
            return known.clone();
        }
        let outcome = self.read_new(&real, &mut read.allowance);
        read.contents.insert(real, outcome.clone());
        outcome
    }

    fn read_new(&self, real: &Path, allowance: &mut SizeLimit) -> Result<Arc<[u8]>, Refusal> {
        let inside = self
            .path_in_a_module(real)
            .ok_or("lies outside the root module and the modules that it calls")?;
        // A call may name one folder of an installed package, whose templates lie in another.
        let in_package = inside
            .strip_prefix(".terraform/modules")
            .ok()
            .filter(|rest| rest.components().count() > 1);
        if in_package.unwrap_or(inside).components().any(is_private) {
            return Err("is hidden, or holds state or variables");
        }
        self.reader.note_file(real);
        // Opening a named pipe would wait for ever.
        if !real.is_file() {
            return Err("is missing, or is no regular file");
        }
        let limit = SizeLimit {
            size: ByteSize(allowance.size.0.min(LARGEST_FILE as u64)),
            ..*allowance
        };
        let bytes = self
            .reader
            .bytes(real, limit)
            .map_err(|error| match error {
                FileError::TooLarge { .. } => "is too large, alone or with the rest of the source",
                _ => "cannot be opened",
            })?;
        allowance.size = ByteSize(allowance.size.0.saturating_sub(bytes.len() as u64));
        Ok(bytes.into())
    }

    /// The rest of `real` below the nearest module's folder.
    fn path_in_a_module<'p>(&self, real: &'p Path) -> Option<&'p Path> {
        let real_folders = self.real_folders.get_or_init(|| {
            let folders = self.module_folders.iter();
            folders
                .map(|it| real_path(&Path::new(".").join(it)))
                .collect()
        });
        let below = |(folder, real_folder): (&PathBuf, &PathBuf)| {
            let inside = real.strip_prefix(real_folder).ok()?;
            // A call or a manifest may name any folder, so only one with a module in it counts.
            (*folder == self.root || self.holds_module(real_folder)).then_some(inside)
        };
        self.module_folders
            .iter()
            .zip(real_folders)
            .filter_map(below)
            .min_by_key(|inside| inside.as_os_str().len())
    }

    fn holds_module(&self, folder: &Path) -> bool {
        let found = self
            .reader
            .list(folder, |name| split_extension(name).is_some());
        found.is_ok_and(|found| found.iter().any(|entry| !entry.is_folder))
    }
}

/// Whether a name is of the kind under which a checkout keeps credentials: `.git`, `.env`, state and variables.
fn is_private(part: Component) -> bool {
    let name = part.as_os_str().to_string_lossy().to_lowercase();
    name.starts_with('.') || name.contains(".tfstate") || name.contains(".tfvars")
}
