//! The table of facts: the built-in rows, then users' own.

use super::built_in::{FILES, File};
use super::read::{self, Mistake};
use super::row::{Holds, Keeps, Row};
use super::secrets::is_named_like_a_secret;
use crate::hcl::Body;
use crate::value::Value;

/// A row's place in its file, times [`FILE_SLOTS`], plus the file's slot. So a row has its number before the files
/// ahead of it are decoded.
pub type RowId = usize;

/// One slot for each built-in file, and the last for all of the users' rows.
const FILE_SLOTS: usize = FILES.len() + 1;
const USERS_SLOT: usize = FILES.len();

#[derive(Debug, Default)]
pub struct Table {
    added: Vec<Row>,
}

/// What the table says of one attribute, each part with the last row that says it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rule {
    pub becomes: Option<RowId>,
    pub has_default: bool,
    pub keeps: Option<(Keeps, RowId)>,
    pub holds: Option<(Holds, RowId)>,
    pub is_sensitive: bool,
    pub lists_blocks: Option<RowId>,
}

impl Table {
    /// Adds the rows of a user's file, and returns them.
    pub fn add(&mut self, file: &Body) -> Result<&[Row], Mistake> {
        let first = self.added.len();
        self.added.extend(read::rows(file)?);
        Ok(&self.added[first..])
    }

    pub fn row(&self, id: RowId) -> Option<&Row> {
        self.rows_in(id % FILE_SLOTS).get(id / FILE_SLOTS)
    }

    fn rows_in(&self, slot: usize) -> &[Row] {
        FILES.get(slot).map_or(&self.added, |file| file.rows())
    }

    /// The rows about `TYPE` or `data.TYPE`, in the order in which they apply.
    pub fn rows_about(&self, type_name: &str) -> Vec<RowId> {
        let may_be_about = |file: &File| file.may_be_about(type_name);
        (0..=USERS_SLOT)
            .filter(|slot| FILES.get(*slot).is_none_or(may_be_about))
            .flat_map(|slot| {
                let rows = self.rows_in(slot).iter().enumerate();
                rows.filter(|(_, row)| row.is_about_type(type_name))
                    .map(move |(at, _)| at * FILE_SLOTS + slot)
            })
            .collect()
    }

    /// `rows` are [those about the type](Self::rows_about). `path` is the attribute's names joined by dots, without
    /// indexes or the keys of a map.
    pub fn rule(&self, rows: &[RowId], type_name: &str, path: &str) -> Rule {
        let silent = Rule {
            is_sensitive: is_named_like_a_secret(path),
            ..Rule::default()
        };
        rows.iter()
            .filter_map(|id| Some((*id, self.row(*id)?)))
            .filter(|(_, row)| row.is_about(type_name, path))
            .fold(silent, |rule, (id, row)| Rule {
                becomes: row.becomes.as_ref().map(|_| id).or(rule.becomes),
                has_default: rule.has_default || row.default.is_some(),
                keeps: row.keeps.map(|keeps| (keeps, id)).or(rule.keeps),
                holds: row.holds.map(|holds| (holds, id)).or(rule.holds),
                is_sensitive: rule.is_sensitive || row.is_sensitive,
                lists_blocks: row.lists_blocks.then_some(id).or(rule.lists_blocks),
            })
    }

    /// Those of `rows` that give the attribute a default, the last first.
    pub fn defaults(&self, rows: &[RowId], type_name: &str, path: &str) -> Vec<RowId> {
        let gives_one = |row: &Row| row.default.is_some() && row.is_about(type_name, path);
        let ids = rows.iter().rev().copied();
        ids.filter(|id| self.row(*id).is_some_and(gives_one))
            .collect()
    }

    /// What users' rows last say of a setting of their account.
    pub fn account_setting(&self, name: &str) -> Option<(&Value, RowId)> {
        self.added.iter().enumerate().rev().find_map(|(at, row)| {
            let (_, value) = row.account.iter().find(|(setting, _)| *setting == name)?;
            Some((value, at * FILE_SLOTS + USERS_SLOT))
        })
    }

    #[cfg(test)]
    pub fn built_in_rows() -> impl Iterator<Item = &'static Row> {
        FILES.iter().flat_map(File::rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keeps(table: &Table, type_name: &str, path: &str) -> Option<Keeps> {
        let rule = table.rule(&table.rows_about(type_name), type_name, path);
        rule.keeps.map(|(keeps, _)| keeps)
    }

    #[test]
    fn nothing_is_kept_unless_a_row_says_so() {
        let table = Table::default();
        assert_eq!(keeps(&table, "aws_subnet", "vpc_id"), Some(Keeps::Value));
        for (type_name, path) in [
            ("aws_subnet", "outpost_arn"),
            ("data.aws_subnet", "vpc_id"),
            ("aws_unheard_of", "name"),
            ("azurerm_unheard_of", "tags"),
            ("google_unheard_of", "labels"),
        ] {
            assert_eq!(keeps(&table, type_name, path), None, "{type_name}.{path}");
        }
    }

    #[test]
    fn a_users_row_wins_over_a_built_in_one() {
        let mut table = Table::default();
        let file = r#"format_version = 1
            fact "nothing is sure of a VPC" {
              types      = "aws_*"
              attributes = "vpc_*"
              keeps      = "nothing"
            }"#;
        let file = crate::hcl::parse_native(file, 0, usize::MAX).unwrap();
        table.add(&file).unwrap();
        assert_eq!(keeps(&table, "aws_subnet", "vpc_id"), Some(Keeps::Nothing));
        assert_eq!(
            keeps(&table, "aws_subnet", "cidr_block"),
            Some(Keeps::Value)
        );
    }
}
