//! Reading and writing users' files: size limits, text encodings and atomic writes.

mod encoding;
mod limits;
mod read;
mod write;

use std::io;

use miette::Diagnostic;
use thiserror::Error;

pub use encoding::{DecodeError, decode};
pub use limits::{ByteSize, Limits, SizeLimit, parse_duration};
pub use read::{display_name, is_stdin, read_bytes, read_text};
pub use write::write_atomically;

#[derive(Debug, Error, Diagnostic)]
pub enum FileError {
    #[error("{name} does not exist")]
    #[diagnostic(help("check the path; it is relative to the working folder"))]
    Missing { name: String },

    #[error("{name} is a folder, not a file")]
    #[diagnostic(help("name a file inside it"))]
    Folder { name: String },

    #[error("standard input is a terminal, so there is nothing to read from `-`")]
    #[diagnostic(help("pipe the input in, or name a file"))]
    Terminal,

    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },

    #[error("{name} is larger than the limit of {}", limit.size)]
    #[diagnostic(help("raise the limit with {}", limit.flag))]
    TooLarge { name: String, limit: SizeLimit },

    #[error("{name} is not text: {cause}")]
    #[diagnostic(help("save it as UTF-8"))]
    NotText { name: String, cause: DecodeError },

    #[error("cannot write {name}: {cause}")]
    #[diagnostic(help("check that its folder exists and may be written to"))]
    Unwritable { name: String, cause: io::Error },
}
