//! Terraform's resource addresses: `(module.NAME[KEY]?.)*(data.)?TYPE.NAME[KEY]?`.

use std::fmt;
use std::str::FromStr;

use super::syntax::{Bracketed, Cursor, SyntaxError, write_key};
use crate::value::Str;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    #[default]
    Managed,
    Data,
    Ephemeral,
}

/// Which instance of a `count` or a `for_each`. It prints with its brackets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InstanceKey {
    Index(u64),
    Key(Str),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleStep {
    pub name: Str,
    pub key: Option<InstanceKey>,
}

/// An instance of a module. The root has no steps, and prints as nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModulePath(pub Vec<ModuleStep>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub module: ModulePath,
    pub mode: Mode,
    pub resource_type: Str,
    pub name: Str,
    pub key: Option<InstanceKey>,
}

impl Mode {
    /// From the `mode` field of a plan or a state.
    pub fn named(name: &str) -> Self {
        match name {
            "data" => Self::Data,
            "ephemeral" => Self::Ephemeral,
            _ => Self::Managed,
        }
    }

    /// What an address has before its type.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Managed => "",
            Self::Data => "data.",
            Self::Ephemeral => "ephemeral.",
        }
    }
}

impl InstanceKey {
    pub(super) fn read(cursor: &mut Cursor) -> Result<Option<Self>, SyntaxError> {
        Ok(cursor.bracketed()?.map(|inside| match inside {
            Bracketed::Index(index) => Self::Index(index),
            Bracketed::Key(key) => Self::Key(key.into()),
        }))
    }
}

impl ModuleStep {
    /// Reads what follows `module.`.
    pub(super) fn read(cursor: &mut Cursor) -> Result<Self, SyntaxError> {
        Ok(Self {
            name: cursor.name()?.into(),
            key: InstanceKey::read(cursor)?,
        })
    }
}

impl ModulePath {
    /// The names of the calls, which lead to the module in `configuration`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|step| step.name.as_str())
    }

    pub fn parent(&self) -> Option<Self> {
        self.0.split_last().map(|(_, parent)| Self(parent.to_vec()))
    }

    pub fn child(&self, step: ModuleStep) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// The absolute form of a name that is written inside this module.
    pub fn qualify(&self, name: impl fmt::Display) -> String {
        if self.0.is_empty() {
            name.to_string()
        } else {
            format!("{self}.{name}")
        }
    }
}

impl Address {
    /// Reads an address, and leaves the cursor on whatever follows it.
    pub(super) fn read(cursor: &mut Cursor) -> Result<Self, SyntaxError> {
        let mut module = ModulePath::default();
        while cursor.eat("module.") {
            module.0.push(ModuleStep::read(cursor)?);
            cursor.require(".", "`.` and a resource")?;
        }
        let mode = [Mode::Data, Mode::Ephemeral]
            .into_iter()
            .find(|mode| cursor.eat(mode.prefix()))
            .unwrap_or_default();
        let resource_type = cursor.name()?.into();
        cursor.require(".", "`.` and the resource's name")?;
        Ok(Self {
            module,
            mode,
            resource_type,
            name: cursor.name()?.into(),
            key: InstanceKey::read(cursor)?,
        })
    }
}

impl FromStr for Address {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let mut cursor = Cursor::new(text);
        let address = Self::read(&mut cursor)?;
        cursor.finish().map(|()| address)
    }
}

impl FromStr for ModulePath {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let mut cursor = Cursor::new(text);
        let mut steps = Vec::new();
        while !cursor.is_done() {
            cursor.require(
                if steps.is_empty() {
                    "module."
                } else {
                    ".module."
                },
                "a module",
            )?;
            steps.push(ModuleStep::read(&mut cursor)?);
        }
        Ok(Self(steps))
    }
}

impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Key(key) => write_key(f, key),
        }
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            write!(
                f,
                "{}module.{}",
                if position == 0 { "" } else { "." },
                step.name
            )?;
            step.key.iter().try_for_each(|key| key.fmt(f))?;
        }
        Ok(())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.module.0.is_empty() {
            write!(f, "{}.", self.module)?;
        }
        write!(
            f,
            "{}{}.{}",
            self.mode.prefix(),
            self.resource_type,
            self.name
        )?;
        self.key.iter().try_for_each(|key| key.fmt(f))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_may_hold_punctuation_and_escapes() {
        let text = r#"module.a["x.y]"].module.b[0].data.t.n["\"\\\n\u0007\u200b\U000e0001 $${v} %%{w} é́"]"#;
        let address: Address = text.parse().unwrap();
        assert!(address.module.names().eq(["a", "b"]));
        assert_eq!(
            (address.mode, &*address.resource_type, &*address.name),
            (Mode::Data, "t", "n")
        );
        assert_eq!(
            address.key,
            Some(InstanceKey::Key(
                "\"\\\n\u{7}\u{200b}\u{e0001} ${v} %{w} é́".into()
            ))
        );
        assert_eq!(address.to_string(), text);
        assert_eq!(address.module.to_string().parse(), Ok(address.module));
    }

    #[test]
    fn a_broken_address_says_where() {
        let error = |text: &str| text.parse::<Address>().unwrap_err().to_string();
        assert_eq!(
            error("t"),
            "expected `.` and the resource's name at character 2"
        );
        assert_eq!(
            error("t.n[x]"),
            "expected a number or a quoted key at character 5"
        );
        assert_eq!(error("t.n[\"x"), "expected a closing quote at character 7");
        assert_eq!(error("t.n.id"), "expected the end at character 4");
        assert_eq!(
            error("module.m"),
            "expected `.` and a resource at character 9"
        );
    }
}
