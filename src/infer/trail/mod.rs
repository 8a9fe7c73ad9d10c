//! Follows an attribute's value back through the source, to where somebody wrote it.
//!
//! Nothing is evaluated here, and no verdict depends on it. Where an expression offers several ways on, the planned value
//! tells which was taken; where it cannot tell, the trail ends at that expression.

mod follow;
mod lead;
mod quote;
mod redact;
mod step;
mod variables;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::Source;
use super::source::{Module, Tree, local_source};
use crate::files::FileReader;
use crate::hcl::Block;
use crate::plan::{Address, InstanceKey, Plan, Step};
use crate::provider::is_named_like_a_secret;
use crate::value::Value;
use follow::{Binding, Context, Follower, Scope};
use lead::{Fit, Hop, Lead, Pick, Site, likeness_of_block};
use quote::Quote;
use redact::Redactor;
pub use step::{Role, TrailStep, place_to_change};

/// The trails of one plan.
pub struct Trails<'a> {
    source: &'a Source,
    plan: &'a Plan,
    reader: &'a FileReader,
    variable_files: OnceCell<Vec<variables::VariableFile>>,
    given_variables: OnceCell<Option<Value>>,
    /// By the address in memory of what is quoted, since many instances share a line.
    quotes: RefCell<HashMap<usize, Quote>>,
}

impl<'a> Trails<'a> {
    pub fn new(source: &'a Source, plan: &'a Plan, reader: &'a FileReader) -> Self {
        Self {
            source,
            plan,
            reader,
            variable_files: OnceCell::new(),
            given_variables: OnceCell::new(),
            quotes: RefCell::default(),
        }
    }

    /// From the resource to where `value`, which is at `path` in it, was written. With no path, the resource's block.
    pub fn of(&self, address: &str, path: &[Step], value: Option<&Value>) -> Vec<TrailStep> {
        let Ok(parsed) = address.parse::<Address>() else {
            return Vec::new();
        };
        let planned = self.plan.change(address).map(|change| &change.after);
        let planned = planned.unwrap_or(&Value::Null);
        let (scope, is_reached) = scope_of(self.source.tree(self.plan), &parsed);
        let (prefix, kind) = (parsed.mode.prefix(), &parsed.resource_type);
        let name = format!("{prefix}{kind}.{}", parsed.name);
        let block = scope.tree.module.resources.get(name.as_str());
        let mut follower = Follower::new(self, value);
        let mut lead = match block.filter(|_| is_reached) {
            Some(block) => {
                let context = Context::of_instance(&scope, block, parsed.key.as_ref(), planned);
                follower.in_block(block, path, planned, &context)
            }
            None => Lead::here(Fit::Unknown),
        };
        if lead.hops.iter().all(|hop| hop.site.is_installed) {
            lead.hops.extend(scope.last_own_call());
        }
        let attribute = path.first().and_then(|first| first.get(planned));
        let is_named = |hop: &Hop| is_named_like_a_secret(&hop.name.to_lowercase());
        let redactor = Redactor {
            secrets: self.plan.secrets(),
            hides_all: lead.is_sensitive
                || planned.is_secret()
                || attribute.into_iter().chain(value).any(Value::has_secrets)
                || lead.hops.iter().any(is_named),
            shown: value.filter(|value| !lead.is_sensitive && value.is_plain()),
        };
        self.steps(&lead.hops, &redactor)
    }

    fn steps(&self, hops: &[Hop], redactor: &Redactor) -> Vec<TrailStep> {
        let mut steps: Vec<TrailStep> = Vec::new();
        let mut quotes = self.quotes.borrow_mut();
        for (at, hop) in hops.iter().enumerate() {
            let next = hops.get(at + 1);
            if next.is_some_and(|next| hop.site.is_a_key_around(&next.site)) {
                continue;
            }
            let quote = quotes.entry(hop.site.identity());
            let quote = quote.or_insert_with(|| Quote::of(&hop.site));
            let name = redactor.secrets.scrub(&hop.name).into_owned();
            let (text, value_start) = quote.redacted(redactor);
            let last = steps.last_mut();
            if let Some(last) = last.filter(|it| it.line == quote.line && it.file == quote.file) {
                last.narrow_to(&text, value_start);
                if hop.role == Role::LeavesOut {
                    (last.role, last.name) = (hop.role, name);
                }
                continue;
            }
            steps.push(TrailStep {
                file: quote.file.clone(),
                line: quote.line,
                role: hop.role,
                name,
                value: value_start..text.len(),
                text,
                installed: hop.site.is_installed,
            });
        }
        steps
    }
}

/// The innermost module on the way to a resource whose call is in the source, and whether that is the resource's own.
fn scope_of<'s>(root: &'s Tree, address: &Address) -> (Rc<Scope<'s>>, bool) {
    let mut scope = Rc::new(Scope {
        tree: root,
        caller: None,
        is_installed: false,
    });
    for step in &address.module.0 {
        match scope.child(&step.name, step.key.as_ref()) {
            Some(child) => scope = child,
            None => return (scope, false),
        }
    }
    (scope, true)
}

impl<'s> Scope<'s> {
    fn module(&self) -> &'s Module {
        &self.tree.module
    }

    /// A module that could not be read is an empty one.
    fn child(self: &Rc<Self>, name: &str, key: Option<&InstanceKey>) -> Option<Rc<Self>> {
        static UNREAD: std::sync::LazyLock<Tree> = std::sync::LazyLock::new(Tree::default);
        let call = self.module().calls.get(name)?;
        Some(Rc::new(Scope {
            tree: self.tree.children.get(name).unwrap_or(&*UNREAD),
            caller: Some((call, Context::of_instance(self, call, key, &Value::Null))),
            is_installed: self.is_installed || local_source(call).is_none(),
        }))
    }

    fn last_own_call(&self) -> Option<Hop<'s>> {
        let (call, context) = self.caller.as_ref()?;
        if context.scope.is_installed {
            return context.scope.last_own_call();
        }
        Some(Hop::new(context.scope.block(call), Role::Declares, ""))
    }
}

impl<'s> Follower<'s, '_> {
    /// `planned` is the value of the block in the plan.
    fn in_block(
        &mut self,
        block: &'s Block,
        path: &[Step],
        planned: &Value,
        context: &Context<'s>,
    ) -> Lead<'s> {
        let site = context.scope.block(block);
        let (Some(body), [first @ Step::Key(name), rest @ ..]) = (block.content(), path) else {
            return Lead::here(Fit::Unknown).after(Hop::new(site, Role::Declares, ""));
        };
        self.attribute_name = name.clone();
        let inner = first.get(planned).unwrap_or(&Value::Null);
        // A provider merges its default tags into `tags_all`, which nobody writes.
        let name = if name == "tags_all" {
            "tags"
        } else {
            name.as_str()
        };
        if let Some(attribute) = body.attribute(name) {
            return self.attribute(attribute, Role::Sets, &Pick::along(rest, inner), context);
        }
        let (element, rest) = match rest {
            [index @ Step::Index(_), rest @ ..] => (index.get(inner), rest),
            _ => (inner.as_array().and_then(<[_]>::first), rest),
        };
        let is_listed = element.is_some();
        let element = element.unwrap_or(&Value::Null);
        // A plan lists the blocks of a set in its own order, so the one that is meant is the one most like it.
        let mut nested: Vec<_> = body.blocks_of(name).collect();
        nested.sort_by_key(|block| -likeness_of_block(block, element));
        let Some(nested) = nested.first().copied() else {
            return Lead::here(Fit::Unknown).after(Hop::new(site, Role::LeavesOut, name));
        };
        let mut context = context.clone();
        if let (true, Some(each)) = (nested.is_dynamic(), nested.body.attribute("for_each")) {
            if !is_listed || rest.is_empty() {
                return self.attribute(each, Role::Sets, &[], &context);
            }
            let binding = nested.iterator().map(|name| Binding {
                name: name.clone(),
                has_value_field: true,
                collection: &each.value,
                site: context.scope.attribute(each),
                pick: Pick::like(element),
            });
            context.bindings.extend(binding);
        }
        self.in_block(nested, rest, element, &context)
    }
}

impl<'s> Scope<'s> {
    fn block(&self, block: &'s Block) -> Site<'s> {
        Site::of_block(self.module(), block, self.is_installed)
    }

    fn attribute(&self, attribute: &'s crate::hcl::Attribute) -> Site<'s> {
        let file = self.module().files.get(attribute.position.file);
        Site::of_attribute(file, attribute, self.is_installed)
    }
}
