//! From a `.tf.json` file to [`Body`].

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Attribute, Block, Body, Expr, Position, SyntaxError, native};
use crate::value::Str;

pub fn parse(text: &str, file: usize, max_depth: usize) -> Result<Body, SyntaxError> {
    let root: &RawValue = serde_json::from_str(text).map_err(|error| {
        let lines_before = text
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1));
        SyntaxError::Invalid {
            offset: lines_before.map(str::len).sum(),
            cause: "invalid JSON".into(),
        }
    })?;
    if nests_deeper_than(text, max_depth) {
        return Err(SyntaxError::TooDeep);
    }
    let lowering = Lowering { text, file };
    let mut body = Body::default();
    for (kind, value) in objects(root).into_iter().flat_map(members) {
        let labels = match kind.as_str() {
            "resource" | "data" => 2,
            "variable" | "output" | "module" => 1,
            "locals" => 0,
            // A data source inside a `check` block has the same address in a plan as one beside it.
            "check" => {
                let checks = objects(value).into_iter().flat_map(members);
                let contents = checks.flat_map(|(_, it)| objects(it)).flat_map(members);
                for (_, data) in contents.filter(|(kind, _)| kind == "data") {
                    lowering.blocks("data", Vec::new(), 2, data, &mut body.blocks);
                }
                continue;
            }
            _ => continue,
        };
        lowering.blocks(&kind, Vec::new(), labels, value, &mut body.blocks);
    }
    Ok(body)
}

fn nests_deeper_than(text: &str, limit: usize) -> bool {
    let mut depth = 0_usize;
    let mut in_string = false;
    let mut escaped = false;
    text.bytes().any(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limit
    })
}

/// An object's members in the order of the file. A name may come more than once.
struct Members<'t>(Vec<(String, &'t RawValue)>);

impl<'t> Deserialize<'t> for Members<'t> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'t> Visitor<'t> for Members<'t> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

fn members(value: &RawValue) -> Vec<(String, &RawValue)> {
    serde_json::from_str::<Members>(value.get())
        .map(|members| members.0)
        .unwrap_or_default()
}

/// Wherever an object stands for a block, an array of them stands for several.
fn objects(value: &RawValue) -> Vec<&RawValue> {
    let items: Vec<&RawValue> = serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value]);
    items
        .into_iter()
        .filter(|item| item.get().starts_with('{'))
        .collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Literal,
    /// Strings are bare expressions.
    Bare,
    Template,
    /// Strings are templates, and an object may be a nested block.
    TemplateOrBlock,
}

struct Lowering<'t> {
    text: &'t str,
    file: usize,
}

impl Lowering<'_> {
    fn position(&self, value: &RawValue) -> Position {
        Position {
            file: self.file,
            offset: value
                .get()
                .as_ptr()
                .addr()
                .saturating_sub(self.text.as_ptr().addr()),
        }
    }

    fn blocks(
        &self,
        kind: &str,
        labels: Vec<Str>,
        wanted: usize,
        value: &RawValue,
        blocks: &mut Vec<Block>,
    ) {
        for object in objects(value) {
            if labels.len() == wanted {
                let body = self.body(kind, object);
                let position = self.position(object);
                blocks.push(Block {
                    kind: kind.into(),
                    labels: labels.clone(),
                    body,
                    position,
                });
                continue;
            }
            for (label, inner) in members(object) {
                self.blocks(
                    kind,
                    [labels.as_slice(), &[label.into()]].concat(),
                    wanted,
                    inner,
                    blocks,
                );
            }
        }
    }

    fn body(&self, kind: &str, object: &RawValue) -> Body {
        let mut body = Body {
            is_json: true,
            ..Body::default()
        };
        for (name, value) in members(object) {
            let reading = match (kind, name.as_str()) {
                (_, "//") => continue,
                ("resource" | "data" | "content", "dynamic") => {
                    self.blocks(&name, Vec::new(), 1, value, &mut body.blocks);
                    continue;
                }
                ("resource" | "data", "lifecycle") | ("dynamic", "content") => {
                    self.blocks(&name, Vec::new(), 0, value, &mut body.blocks);
                    continue;
                }
                ("variable", "type") | ("lifecycle", "ignore_changes") => Reading::Bare,
                ("variable", _) => Reading::Literal,
                ("resource" | "data" | "content", _) => Reading::TemplateOrBlock,
                _ => Reading::Template,
            };
            // A repeated name adds blocks to those before it.
            if let Some(earlier) = body
                .attributes
                .iter_mut()
                .find(|earlier| earlier.name == name)
            {
                earlier.value = Expr::Opaque;
                continue;
            }
            body.attributes.push(Attribute {
                name: name.into(),
                value: expr(value, reading),
                position: self.position(value),
            });
        }
        body
    }
}

fn expr(value: &RawValue, reading: Reading) -> Expr {
    let text = value.get();
    match text.as_bytes().first() {
        Some(b'n') => Expr::Null,
        Some(b't') => Expr::Bool(true),
        Some(b'f') => Expr::Bool(false),
        Some(b'"') => {
            serde_json::from_str::<String>(text).map_or(Expr::Opaque, |text| string(&text, reading))
        }
        Some(b'[') => serde_json::from_str::<Vec<&RawValue>>(text).map_or(Expr::Opaque, |items| {
            Expr::Tuple(items.into_iter().map(|item| expr(item, reading)).collect())
        }),
        Some(b'{') => {
            let members = members(value);
            let mut names: Vec<_> = members.iter().map(|(name, _)| name.as_str()).collect();
            names.sort_unstable();
            let repeats = names.array_windows().any(|[a, b]| a == b);
            let means_more_in_a_block =
                repeats || names.contains(&"dynamic") || names.contains(&"//");
            if reading == Reading::TemplateOrBlock && means_more_in_a_block {
                return Expr::Opaque;
            }
            Expr::Object(
                members
                    .iter()
                    .map(|(name, value)| (string(name, reading), expr(value, reading)))
                    .collect(),
            )
        }
        _ => Expr::Number(text.into()),
    }
}

fn string(text: &str, reading: Reading) -> Expr {
    match reading {
        Reading::Literal => Expr::string(text),
        Reading::Bare => native::expression(text).unwrap_or(Expr::Opaque),
        Reading::Template | Reading::TemplateOrBlock => {
            native::template(text).unwrap_or(Expr::Opaque)
        }
    }
}
