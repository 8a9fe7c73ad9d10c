//! Reading a file of facts into rows, with an error at the place of whatever is wrong.

use std::sync::Arc;

use foldhash::{HashSet, HashSetExt};

use super::Formula;
use super::account::ACCOUNT_SETTINGS;
use super::row::{Holds, Keeps, Row, Subject};
use crate::hcl::{Attribute, Block, Body, Expr, Position};
use crate::text::Pattern;
use crate::value::{Str, Value};

const KEEPS: [(&str, Keeps); 12] = [
    ("everything", Keeps::Everything),
    ("text", Keeps::Text),
    ("value", Keeps::Value),
    ("unless_zero", Keeps::UnlessZero),
    ("upper_case", Keeps::UpperCase),
    ("lower_case", Keeps::LowerCase),
    ("key_arn", Keeps::KeyArn),
    ("principal", Keeps::Principal),
    ("policy", Keeps::Policy),
    ("open_policy", Keeps::OpenPolicy),
    ("presence", Keeps::Presence),
    ("nothing", Keeps::Nothing),
];

const HOLDS: [(&str, Holds); 5] = [
    ("strings", Holds::Strings),
    ("numbers", Holds::Numbers),
    ("booleans", Holds::Booleans),
    ("map_of_strings", Holds::MapOfStrings),
    ("anything", Holds::Anything),
];

const FIELDS: &str = "types, attributes, evidence, when, becomes, defaults, account, keeps, holds, blocks_are_lists or sensitive";

/// What is wrong with a file of facts.
#[derive(Debug)]
pub struct Mistake {
    /// Where it starts in the file.
    pub offset: usize,
    pub cause: String,
}

type Read<T> = Result<T, Mistake>;
type Members<'f> = Vec<(&'f Str, &'f Expr)>;

pub fn rows(file: &Body) -> Read<Vec<Row>> {
    if let Some(other) = (file.attributes.iter()).find(|it| it.name != "format_version") {
        let cause = format!("`{}` belongs inside a `fact` block", other.name);
        return Err(mistake(other.position, cause));
    }
    let is_one = |digits: &Str| digits.parse() == Ok(1.0);
    if !matches!(file.value("format_version"), Some(Expr::Number(digits)) if is_one(digits)) {
        let cause = "this version reads files of facts that start with `format_version = 1`";
        return Err(mistake(Position::default(), cause));
    }
    let mut rows = Vec::new();
    for block in &file.blocks {
        rows.extend(fact(block)?);
    }
    Ok(rows)
}

fn mistake(at: Position, cause: impl Into<String>) -> Mistake {
    Mistake {
        offset: at.offset,
        cause: cause.into(),
    }
}

fn must_be(field: &Attribute, what: &str) -> Mistake {
    mistake(field.position, format!("`{}` must be {what}", field.name))
}

/// A fact is one row, or one for each of its `defaults`.
fn fact(block: &Block) -> Read<Vec<Row>> {
    let ("fact", [says], []) = (&*block.kind, &*block.labels, &*block.body.blocks) else {
        let cause = "expected `fact \"what it says, in words\" { … }`, with no block inside";
        return Err(mistake(block.position, cause));
    };
    let mut row = Row {
        says: says.clone(),
        ..Row::default()
    };
    for field in &block.body.attributes {
        match field.name.as_str() {
            "types" | "attributes" | "defaults" => {}
            "account" => row.account = account(field)?,
            "evidence" => row.evidence = strings(field, &field.value)?.into(),
            "when" => row.when = Some(Formula::of(field).into()),
            "becomes" => row.becomes = Some(Formula::of(field).into()),
            "keeps" => row.keeps = Some(choice(field, &KEEPS)?),
            "holds" => row.holds = Some(choice(field, &HOLDS)?),
            "sensitive" => row.is_sensitive = flag(field)?,
            "blocks_are_lists" => row.lists_blocks = flag(field)?,
            other => {
                let cause = format!("a fact has no `{other}`; expected {FIELDS}");
                return Err(mistake(field.position, cause));
            }
        }
    }
    if block.body.attribute("account").is_some() {
        allow_only(block, "account", &["evidence"])?;
        return Ok(vec![row]);
    }
    if let Some(field) = block.body.attribute("defaults") {
        allow_only(block, "defaults", &["types", "when", "evidence"])?;
        return defaults(block, field, &row);
    }
    row.subjects = subjects(block)?;
    if row.becomes.is_none() && row.keeps.is_none() {
        if row.when.is_some() {
            let cause = "a fact with `when` needs `becomes`, `defaults` or `keeps`";
            return Err(mistake(block.position, cause));
        }
        if row.holds.is_none() && !row.is_sensitive && !row.lists_blocks {
            let cause = "a fact needs `becomes`, `defaults`, `keeps`, `holds`, `blocks_are_lists` or `sensitive`";
            return Err(mistake(block.position, cause));
        }
    }
    Ok(vec![row])
}

fn allow_only(block: &Block, field: &str, beside: &[&str]) -> Read<()> {
    let is_allowed = |name: &str| name == field || beside.contains(&name);
    match (block.body.attributes.iter()).find(|it| !is_allowed(&it.name)) {
        None => Ok(()),
        Some(Attribute { name, position, .. }) => {
            let cause = format!("`{name}` cannot stand beside `{field}`; make it another fact");
            Err(mistake(*position, cause))
        }
    }
}

fn defaults(block: &Block, field: &Attribute, like: &Row) -> Read<Vec<Row>> {
    let types = block.body.attribute("types");
    let types = types.ok_or_else(|| mistake(block.position, "`defaults` needs `types`"))?;
    let types: Arc<[Pattern]> = patterns(types, &types.value)?.into();
    let row = |(path, value): (&Str, &Expr)| Row {
        says: [&like.says, " (`", path, "` is left out)"].concat().into(),
        subjects: vec![Subject {
            types: types.clone(),
            attributes: vec![pattern(path)],
        }],
        default: Some(Formula::of_member(field, path, value).into()),
        ..like.clone()
    };
    Ok(members(field)?.into_iter().map(row).collect())
}

fn account(field: &Attribute) -> Read<Vec<(&'static str, Value)>> {
    let read = |(name, value): (&Str, &Expr)| {
        let setting = ACCOUNT_SETTINGS.iter().find(|it| *name == it.name)?;
        let flag = value.as_bool().map(Value::from);
        let value = flag.or_else(|| value.as_str().cloned().map(Value::from))?;
        setting.allows(&value).then_some((setting.name, value))
    };
    let settings: Option<_> = members(field)?.into_iter().map(read).collect();
    settings.ok_or_else(|| {
        let choices = ACCOUNT_SETTINGS.map(|it| [it.name, &it.choices.join(" or ")].join(" = "));
        must_be(field, &format!("an object with {}", choices.join(", or ")))
    })
}

fn members(field: &Attribute) -> Read<Members<'_>> {
    let members = field.value.as_members().filter(|it| !it.is_empty());
    let members = members.ok_or_else(|| must_be(field, "an object; quote a key that has a dot"))?;
    each_once(field, members)
}

/// HCL lets the last of two equal keys win, which here would be a fact that is silently lost.
fn each_once<'f>(field: &Attribute, members: Members<'f>) -> Read<Members<'f>> {
    let mut keys = HashSet::with_capacity(members.len());
    match members.iter().find(|(key, _)| !keys.insert(*key)) {
        Some((key, _)) => {
            let cause = format!("`{}` has the key `{key}` twice", field.name);
            Err(mistake(field.position, cause))
        }
        None => Ok(members),
    }
}

/// Either `types` and `attributes`, or `attributes` alone, as an object with the attributes of each type.
fn subjects(block: &Block) -> Read<Vec<Subject>> {
    let types = block.body.attribute("types");
    let attributes = block.body.attribute("attributes");
    let subjects = match (types, attributes) {
        (Some(types), Some(attributes)) => vec![Subject {
            types: patterns(types, &types.value)?.into(),
            attributes: patterns(attributes, &attributes.value)?,
        }],
        (None, Some(attributes)) => subjects_by_type(attributes)?,
        (_, None) => Vec::new(),
    };
    let is_blank = |it: &Subject| it.types.is_empty() || it.attributes.is_empty();
    if subjects.is_empty() || subjects.iter().any(is_blank) {
        let cause = "a fact needs `types` and `attributes`, or `attributes = { TYPE = [ … ] }`";
        return Err(mistake(block.position, cause));
    }
    Ok(subjects)
}

fn subjects_by_type(field: &Attribute) -> Read<Vec<Subject>> {
    if !matches!(field.value, Expr::Object(_)) {
        return Ok(Vec::new());
    }
    let unnamed = || must_be(field, "keyed by types, in quotes if they have a dot");
    let by_type = each_once(field, field.value.as_members().ok_or_else(unnamed)?)?;
    let subject = |(type_name, names)| {
        Ok(Subject {
            types: [pattern(type_name)].into(),
            attributes: patterns(field, names)?,
        })
    };
    by_type.into_iter().map(subject).collect()
}

fn strings(field: &Attribute, value: &Expr) -> Read<Vec<Str>> {
    let strings = value.as_strings();
    strings.ok_or_else(|| must_be(field, "a string or a list of strings"))
}

fn patterns(field: &Attribute, value: &Expr) -> Read<Vec<Pattern>> {
    Ok(strings(field, value)?.iter().map(pattern).collect())
}

fn pattern(written: &Str) -> Pattern {
    written.as_str().to_owned().into()
}

fn flag(field: &Attribute) -> Read<bool> {
    if field.value.as_bool() == Some(true) {
        return Ok(true);
    }
    let cause = format!("`{}` can only be true", field.name);
    Err(mistake(field.position, cause))
}

fn choice<T: Copy>(field: &Attribute, choices: &[(&str, T)]) -> Read<T> {
    let written = field.value.as_str().map(Str::as_str);
    let chosen = choices.iter().find(|(name, _)| written == Some(name));
    chosen.map(|(_, choice)| *choice).ok_or_else(|| {
        let names: Vec<_> = choices
            .iter()
            .map(|(name, _)| format!("\"{name}\""))
            .collect();
        must_be(field, &format!("one of {}", names.join(", ")))
    })
}
