//! Reading a built-in file of attachments. Whatever is not understood makes the whole file `None`.

use super::{Attachment, Child, Effect, JoinField};
use crate::hcl::{self, Block, Expr};
use crate::provider::Formula;

pub fn rows(text: &str) -> Option<Vec<Attachment>> {
    let body = hcl::parse_native(text, 0, usize::MAX).ok()?;
    body.blocks.iter().map(row).collect()
}

fn row(block: &Block) -> Option<Attachment> {
    let children = block.body.blocks.iter().map(child);
    let mut row = Attachment {
        says: block.labels.first()?.clone(),
        children: children.collect::<Option<_>>()?,
        ..Attachment::default()
    };
    for field in &block.body.attributes {
        let value = &field.value;
        match field.name.as_str() {
            "types" => row.types = value.as_strings()?,
            "attributes" => row.attributes = value.as_strings()?,
            "evidence" => row.evidence = value.as_strings()?,
            "default" => row.default = Some(Formula::of(field)),
            "when" => row.when = Some(Formula::of(field)),
            "generated" => row.generated = Some(value.as_str()?.clone()),
            "adopting" => row.adopting = value.as_strings()?,
            "merged_by" => row.merged_by = value.as_strings()?,
            "documents" => row.documents = value.as_strings()?,
            _ => return None,
        }
    }
    Some(row)
}

fn child(block: &Block) -> Option<Child> {
    let mut child = Child {
        types: block.labels.clone(),
        ..Child::default()
    };
    for field in &block.body.attributes {
        match field.name.as_str() {
            "join" => child.join = join(&field.value)?,
            "when" => child.when = Some(Formula::of(field)),
            "adds" => child.effect = Effect::Adds(Formula::of(field)),
            "sets" => child.effect = Effect::Sets(Formula::of(field)),
            _ => return None,
        }
    }
    Some(child)
}

fn join(fields: &Expr) -> Option<Vec<JoinField>> {
    let fields = fields.as_members()?.into_iter();
    fields
        .map(|(name, value)| {
            Some(JoinField {
                of_child: name.clone(),
                of_parent: value.as_strings()?,
            })
        })
        .collect()
}
