//! The table of provider facts as inference uses it: with users' files, whose formulas read only what it can give them.

use std::path::PathBuf;

use super::Error;
use crate::files::{FileReader, display_name};
use crate::hcl::{self, SyntaxError};
use crate::provider::{Formula, Mistake, Row, RowId, Table};
use crate::value::Str;

pub(super) const NAMES_IN_SCOPE: [&str; 11] = [
    "self",
    "arguments",
    "partition",
    "new_id",
    "all_tags",
    "account",
    "subnet",
    "template",
    "cluster",
    "secret",
    "planned",
];

#[derive(Debug, Default)]
pub struct Facts {
    pub(super) table: Table,
}

impl Facts {
    pub fn load(paths: &[PathBuf], reader: &FileReader) -> Result<Self, Error> {
        let mut table = Table::default();
        for path in paths {
            let name = display_name(path);
            let text = reader.text(path, reader.limits.source_size())?;
            let at_its_line = |Mistake { offset, cause }| {
                let before = text.bytes().take(offset);
                let line = before.filter(|byte| *byte == b'\n').count() + 1;
                let name = name.clone();
                Error::Facts { name, line, cause }
            };
            let limit = reader.limits.max_depth;
            let file = match hcl::parse_native(&text, 0, limit) {
                Ok(file) => file,
                Err(SyntaxError::TooDeep) => return Err(Error::TooDeep { name, limit }),
                Err(SyntaxError::Invalid { offset, cause }) => {
                    return Err(at_its_line(Mistake { offset, cause }));
                }
            };
            let rows = table.add(&file).map_err(at_its_line)?;
            if let Some(mistake) = rows.iter().flat_map(Row::formulas).find_map(mistake_in) {
                return Err(at_its_line(mistake));
            }
        }
        Ok(Self { table })
    }

    pub(super) fn says(&self, row: RowId) -> Option<&Str> {
        self.table.row(row).map(|row| &row.says)
    }
}

/// That a formula reads an attribute of something that it is not given.
pub(super) fn mistake_in(formula: &Formula) -> Option<Mistake> {
    let references = formula.expr.references()?;
    let mut roots = references.iter().filter_map(|it| it.first());
    let stranger = roots.find(|root| !NAMES_IN_SCOPE.contains(&root.as_str()))?;
    let (field, given) = (&formula.field, NAMES_IN_SCOPE.join(", "));
    let member = (formula.key.as_ref()).map_or_else(String::new, |key| format!("`{key}` in "));
    Some(Mistake {
        offset: formula.offset,
        cause: format!("{member}`{field}` can read {given}, but not {stranger}"),
    })
}
