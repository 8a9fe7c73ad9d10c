//! One way that a value may have come, and how well it fits the value in the plan.

use super::Role;
use crate::hcl::{Attribute, Block, Expr};
use crate::infer::source::{File, Module};
use crate::plan::Step;
use crate::value::{Number, Str, Value};

/// A block, an attribute, or a member of a literal inside an attribute.
#[derive(Clone)]
pub struct Site<'s> {
    pub file: Option<&'s File>,
    pub anchor: Anchor<'s>,
    /// Each member on the way from the attribute, with its key if it has one.
    pub members: Vec<(Option<&'s Str>, &'s Expr)>,
    pub is_installed: bool,
}

#[derive(Clone, Copy)]
pub enum Anchor<'s> {
    Block(&'s Block),
    Attribute(&'s Attribute),
}

#[derive(Clone)]
pub struct Hop<'s> {
    pub site: Site<'s>,
    pub role: Role,
    pub name: Str,
}

pub struct Lead<'s> {
    pub hops: Vec<Hop<'s>>,
    pub fit: Fit,
    /// It passes through a variable that is declared sensitive, or a call of `sensitive`.
    pub is_sensitive: bool,
}

/// What was found at the end of a lead.
#[derive(Clone, PartialEq)]
pub enum Fit {
    /// A literal that is not the planned value.
    Differs,
    Unknown,
    Agrees,
    /// A null, or an object without this key: the place where a value could be given.
    Missing(Option<Str>),
}

/// Which member of a collection is wanted.
#[derive(Clone, Default)]
pub struct Pick {
    pub key: Option<Str>,
    pub index: Option<usize>,
    /// What the plan made of it, to tell it from the others by.
    pub like: Value,
}

impl<'s> Site<'s> {
    pub fn of_block(module: &'s Module, block: &'s Block, is_installed: bool) -> Self {
        Self {
            file: module.files.get(block.position.file),
            anchor: Anchor::Block(block),
            members: Vec::new(),
            is_installed,
        }
    }

    pub fn of_attribute(
        file: Option<&'s File>,
        attribute: &'s Attribute,
        is_installed: bool,
    ) -> Self {
        Self {
            file,
            anchor: Anchor::Attribute(attribute),
            members: Vec::new(),
            is_installed,
        }
    }

    pub fn member(&self, key: Option<&'s Str>, value: &'s Expr) -> Self {
        let mut site = self.clone();
        site.members.push((key, value));
        site
    }

    pub fn identity(&self) -> usize {
        match (self.members.last(), self.anchor) {
            (Some((_, value)), _) => std::ptr::from_ref(*value).addr(),
            (None, Anchor::Block(block)) => std::ptr::from_ref(block).addr(),
            (None, Anchor::Attribute(attribute)) => std::ptr::from_ref(attribute).addr(),
        }
    }

    /// Whether this is a member of a literal, and `inner` a member of it in turn.
    pub fn is_a_key_around(&self, inner: &Self) -> bool {
        self.members.last().is_some_and(|(_, own)| {
            let mut around = inner.members.iter().rev().skip(1);
            around.any(|(_, outer)| std::ptr::eq(*own, *outer))
        })
    }
}

impl<'s> Hop<'s> {
    pub fn new(site: Site<'s>, role: Role, name: &str) -> Self {
        let name = name.into();
        Self { site, role, name }
    }
}

impl<'s> Lead<'s> {
    pub fn here(fit: Fit) -> Self {
        Self {
            hops: Vec::new(),
            fit,
            is_sensitive: false,
        }
    }

    /// This lead, reached by way of `hop`.
    pub fn after(mut self, mut hop: Hop<'s>) -> Self {
        if let (Fit::Missing(Some(key)), [], Role::Sets) = (&self.fit, &self.hops[..], hop.role) {
            (hop.role, hop.name) = (Role::LeavesOut, key.clone());
        }
        self.hops.insert(0, hop);
        self
    }

    /// A place where a value could be given outranks the fallback that applied for lack of one.
    pub fn rank(&self) -> u8 {
        match (&self.fit, self.hops.is_empty()) {
            (Fit::Differs, _) => 0,
            (Fit::Unknown | Fit::Missing(_), true) => 1,
            (Fit::Unknown, false) => 2,
            (Fit::Agrees, true) => 3,
            (Fit::Missing(_), false) => 4,
            (Fit::Agrees, false) => 5,
        }
    }
}

impl Pick {
    pub fn key(key: &Str) -> Self {
        Self {
            key: Some(key.clone()),
            ..Self::default()
        }
    }

    pub fn like(value: &Value) -> Self {
        Self {
            like: value.clone(),
            ..Self::default()
        }
    }

    /// A plan may order a list in its own way, so an index only says which value to look for.
    pub fn along(path: &[Step], mut planned: &Value) -> Vec<Self> {
        let mut picks = Vec::new();
        for step in path {
            planned = step.get(planned).unwrap_or(&Value::Null);
            picks.push(match step {
                Step::Key(key) => Self::key(key),
                Step::Index(_) => Self::like(planned),
            });
        }
        picks
    }
}

/// The key of an object's member, where it is written out.
pub fn literal_key(key: &Expr) -> Option<&Str> {
    match key {
        Expr::Name(name) | Expr::String(name) | Expr::Number(name) => Some(name),
        _ => None,
    }
}

/// Whether a literal is this value, give or take Terraform's conversions. `None` if that cannot be told.
pub fn agrees(expr: &Expr, value: &Value) -> Option<bool> {
    let all = |verdicts: Vec<Option<bool>>| match verdicts.contains(&Some(false)) {
        true => Some(false),
        false => verdicts.into_iter().try_fold(true, |_, verdict| verdict),
    };
    let is_literal = matches!(
        expr,
        Expr::Null | Expr::Bool(_) | Expr::Number(_) | Expr::String(_)
    );
    match (expr, value.unmarked()) {
        (_, Value::Unknown(_)) => is_literal.then_some(false),
        (Expr::Null, _) => Some(value.is_null()),
        (Expr::Bool(flag), Value::Bool(own)) => Some(flag == own),
        (Expr::Bool(flag), Value::String(own)) => Some(*own == flag.to_string()),
        (Expr::String(text), Value::Bool(own)) => Some(*text == own.to_string()),
        (Expr::Number(text) | Expr::String(text), Value::String(own)) => Some(text == own),
        (Expr::Number(text) | Expr::String(text), Value::Number(own)) => {
            Some(Number::parse(text).as_ref() == Some(own))
        }
        (Expr::Tuple(items), Value::Array(own)) if items.len() == own.items().len() => {
            let is_listed = |item| {
                let verdicts: Vec<_> = own.items().iter().map(|it| agrees(item, it)).collect();
                let is_there = verdicts.contains(&Some(true));
                (is_there || !verdicts.contains(&None)).then_some(is_there)
            };
            all(items.iter().take(64).map(is_listed).collect())
        }
        (Expr::Tuple(_), Value::Array(_)) => Some(false),
        (Expr::Object(members), Value::Object(own)) => {
            let is_there = |(key, member): &(Expr, Expr)| match own.field(literal_key(key)?) {
                Some(own) => agrees(member, own),
                None => Some(false),
            };
            all(members.iter().map(is_there).collect())
                .filter(|_| !members.is_empty() || own.is_empty())
        }
        _ => is_literal.then_some(false),
    }
}

/// How many more of the members agree with the planned object than differ from it.
fn likeness<'e>(members: impl Iterator<Item = (&'e Str, &'e Expr)>, planned: &Value) -> i32 {
    let verdicts = members.filter_map(|(name, value)| agrees(value, planned.field(name)?));
    verdicts.map(|agrees| if agrees { 1 } else { -1 }).sum()
}

pub fn likeness_of_block(block: &Block, planned: &Value) -> i32 {
    let attributes = block.content().into_iter().flat_map(|it| &it.attributes);
    likeness(attributes.map(|it| (&it.name, &it.value)), planned)
}

/// An object that holds the wanted key as a value is likely the one that the key was made from.
pub fn likeness_of_member(member: &Expr, pick: &Pick) -> i32 {
    let Expr::Object(members) = member else {
        return 0;
    };
    let has_key =
        (members.iter()).any(|(_, it)| pick.key.is_some() && it.as_str() == pick.key.as_ref());
    let named = (members.iter()).filter_map(|(key, value)| Some((literal_key(key)?, value)));
    likeness(named, &pick.like) + 2 * i32::from(has_key)
}
