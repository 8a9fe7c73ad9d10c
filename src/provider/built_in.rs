//! The built-in files of facts, each decoded when a plan first has one of its types.

use std::sync::OnceLock;

use memchr::memmem;

use super::read;
use super::row::Row;
use crate::hcl;

pub struct File {
    text: &'static str,
    rows: OnceLock<Vec<Row>>,
}

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$(File { text: include_str!(concat!("data/", $name)), rows: OnceLock::new() }),*]
    };
}

/// No two files say the same kind of thing about one attribute, so their order does not matter.
pub static FILES: [File; 23] = files![
    "terraform.hcl",
    "utilities.hcl",
    "aws/computed.hcl",
    "aws/defaults_compute.hcl",
    "aws/defaults_data.hcl",
    "aws/defaults_services.hcl",
    "aws/defaults_unmocked.hcl",
    "aws/identifiers.hcl",
    "aws/kept.hcl",
    "aws/keys.hcl",
    "aws/new_ids.hcl",
    "aws/policies.hcl",
    "aws/references.hcl",
    "aws/respelled.hcl",
    "aws/tags.hcl",
    "aws/unmocked.hcl",
    "azure/computed.hcl",
    "azure/defaults.hcl",
    "azure/kept.hcl",
    "google/computed.hcl",
    "google/defaults.hcl",
    "google/kept.hcl",
    "google/machines.hcl",
];

impl File {
    /// A built-in row spells out its types, so a file whose text lacks the name has no row about it.
    pub fn may_be_about(&self, type_name: &str) -> bool {
        memmem::find(self.text.as_bytes(), type_name.as_bytes()).is_some()
    }

    /// A test reads every file. One with a mistake would say nothing, which is sound.
    pub fn rows(&self) -> &[Row] {
        self.rows.get_or_init(|| {
            let body = hcl::parse_native(self.text, 0, usize::MAX).unwrap_or_default();
            read::rows(&body).unwrap_or_default()
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::path::Path;

    use super::*;

    fn all_rows() -> impl Iterator<Item = &'static Row> {
        FILES.iter().flat_map(File::rows)
    }

    #[test]
    fn every_data_file_is_listed_and_reads() {
        for file in &FILES {
            let body = hcl::parse_native(file.text, 0, usize::MAX).unwrap();
            assert!(!read::rows(&body).unwrap().is_empty());
        }
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/provider/data");
        let on_disk = walkdir::WalkDir::new(folder)
            .into_iter()
            .filter(|entry| entry.as_ref().unwrap().file_type().is_file());
        assert_eq!(on_disk.count(), FILES.len());
    }

    #[test]
    fn every_row_names_its_types() {
        for row in all_rows() {
            for pattern in row.subjects.iter().flat_map(|subject| &*subject.types) {
                assert!(!pattern.to_string().contains('*'), "{}", row.says);
            }
        }
    }

    #[test]
    fn every_row_has_evidence() {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/evidence");
        for row in all_rows() {
            assert!(!row.evidence.is_empty(), "{}", row.says);
            for evidence in &*row.evidence {
                let is_valid = match evidence.split_once(':') {
                    Some(("applied", name)) => fixtures.join(name).join("state.json").is_file(),
                    Some(("source", path)) => {
                        path.starts_with("hashicorp/terraform")
                            && (path.ends_with(".go") || path.ends_with(".html.markdown"))
                    }
                    Some(("docs", address)) => address.starts_with("https://"),
                    _ => false,
                };
                assert!(is_valid, "{}: {evidence}", row.says);
            }
        }
    }

    #[test]
    fn no_two_rows_say_the_same_kind_of_thing_about_an_attribute() {
        let mut said = HashSet::new();
        for row in all_rows() {
            let kinds = [
                row.becomes.as_ref().map(|_| "becomes"),
                // Defaults with a condition may follow one another.
                row.default
                    .as_ref()
                    .filter(|_| row.when.is_none())
                    .map(|_| "becomes"),
                row.keeps.map(|_| "keeps"),
                row.holds.map(|_| "holds"),
            ];
            for subject in &row.subjects {
                for of in &*subject.types {
                    for attribute in &subject.attributes {
                        for kind in kinds.into_iter().flatten() {
                            let claim = format!("what {of}.{attribute} {kind}");
                            assert!(said.insert(claim.clone()), "two rows say {claim}");
                        }
                    }
                }
            }
        }
    }
}
