//! What providers do with a configuration: the table of facts, and the code that reads it.
//!
//! The source says what a provider is given, and not what it does with it. Providers strip a scheme, lower-case a name,
//! drop a key whose switch is off and take 0 for unset, so nothing is assumed unless a row says so. A built-in row names
//! its types and its evidence. Rows are numbered, so that a report can name its assumptions and a user can withdraw one.
//!
//! This folder knows no plan and evaluates nothing: `infer` does that with a row's formulas.

mod account;
mod attachments;
mod built_in;
mod formula;
mod read;
mod row;
mod secrets;
mod table;
pub mod types;

pub use account::ACCOUNT_SETTINGS;
pub use attachments::{Attachment, Child, Effect};
pub use formula::Formula;
pub use read::Mistake;
pub use row::{Holds, Keeps, Row};
pub use secrets::is_named_like_a_secret;
pub use table::{RowId, Rule, Table};
