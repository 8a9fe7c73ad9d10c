//! The tags that the AWS provider leaves out of the state, because its block has `ignore_tags`.

use foldhash::HashMap;

use super::place::Place;
use super::position_of;
use crate::files::Limits;
use crate::hcl::{self, Block, Expr};
use crate::infer::eval::{Evaluator, Scope};
use crate::infer::source::Tree;
use crate::infer::term::{Kind, Layout, Term};
use crate::infer::world::ModuleId;
use crate::plan::Setting;
use crate::value::Str;

const BLOCK: &str = "ignore_tags";

/// The provider always leaves out the tags that AWS sets itself.
const RESERVED_PREFIX: &str = "aws:";

/// By the module of a resource, and the key of its provider.
pub type IgnoredTagsByProvider = HashMap<(ModuleId, Str), IgnoredTags>;

/// The keys that may be ignored. Where they are not known, the prefixes include the empty one.
#[derive(Clone, Default)]
pub struct IgnoredTags {
    keys: Vec<Str>,
    prefixes: Vec<Str>,
}

impl Evaluator<'_> {
    /// Whether `place` is a map of AWS tags from which the provider may drop `key`.
    pub(super) fn may_ignore_tag(&mut self, place: &Place, key: &str) -> bool {
        let Some(at) = place.instance.map(|at| &self.world.instances[at]) else {
            return false;
        };
        if !at.type_name.starts_with("aws_") || !place.path.ends_with("tags") {
            return false;
        }
        let planned = self.world.planned_resource(at.module, &at.name);
        let provider = planned.map(|it| it.provider_key.clone());
        let user = (at.module, provider.unwrap_or_default());
        if !self.ledger.ignored_tags.contains_key(&user) {
            // A provider's settings may read resources, which are then asked about before there is an answer.
            let meanwhile = IgnoredTags::any();
            self.ledger.ignored_tags.insert(user.clone(), meanwhile);
            let found = self.ignored_tags(user.0, &user.1);
            let found = found.unwrap_or_else(IgnoredTags::any);
            self.ledger.ignored_tags.insert(user.clone(), found);
        }
        let ignored = self.ledger.ignored_tags.get(&user);
        key.starts_with(RESERVED_PREFIX) || ignored.is_none_or(|ignored| ignored.covers(key))
    }

    /// `None` where the provider's block cannot be read.
    fn ignored_tags(&mut self, module: ModuleId, provider: &str) -> Option<IgnoredTags> {
        let configured = &self.world.plan.configuration().providers;
        // Old plans give an inherited provider a key of the module's own, so any other key may mean any block.
        let is_in_root = configured.contains_key(provider) && !provider.contains(':');
        let mut ignored = IgnoredTags::default();

        // Only the source has dynamic blocks, and the values of variables and locals.
        let mut is_in_source = false;
        let mut next = Some(if is_in_root { 0 } else { module });
        while let Some(module) = next {
            for block in blocks_with(self.world.tree(module)?, BLOCK)? {
                if !is_in_root || key_of(&block).is_none_or(|key| key == provider) {
                    let mut scope = Scope {
                        module,
                        ..Scope::default()
                    };
                    ignored.add_blocks(&self.setting(&block.body, BLOCK, &mut scope))?;
                    is_in_source = true;
                }
            }
            next = self.world.modules[module].parent;
        }

        // The plan has the constants, of JSON files too, even if the source was edited since.
        let in_plan = configured
            .iter()
            .filter(|(key, _)| !is_in_root || *key == provider)
            .filter_map(|(_, settings)| settings.get(BLOCK));
        for setting in in_plan {
            let Setting::Blocks(blocks) = setting else {
                return None;
            };
            for (name, setting) in blocks.iter().flatten() {
                let constant = match setting {
                    Setting::Expression(expression) => expression.value(),
                    _ => None,
                };
                match constant {
                    Some(constant) => ignored.add(name, &Term::of_value(constant, &|_| None))?,
                    None if is_in_source => {}
                    None => return None,
                }
            }
        }
        Some(ignored)
    }
}

/// A module's provider blocks that have a setting. Few files have its name, so those are parsed a second time.
pub(super) fn blocks_with(tree: &Tree, setting: &str) -> Option<Vec<Block>> {
    let mut found = Vec::new();
    let files = tree.module.files.iter().enumerate();
    for (at, file) in files.filter(|(_, file)| file.text.contains(setting)) {
        if file.path.extension().is_some_and(|it| it == "json") {
            // The plan has what else a JSON file says, but an override makes the block that it replaces a wrong one.
            if file.is_override || file.text.contains("\"dynamic\"") {
                return None;
            }
            continue;
        }
        let body = hcl::parse_native(&file.text, at, Limits::default().max_depth).ok()?;
        let has_it = |block: &Block| position_of(&block.body, setting).is_some();
        let blocks = body.blocks.into_iter();
        found.extend(blocks.filter(|block| block.kind == "provider" && has_it(block)));
    }
    Some(found)
}

/// The key under which a plan lists a provider block of the root module.
pub(super) fn key_of(block: &Block) -> Option<String> {
    let name = block.labels.first()?;
    match block.body.value("alias") {
        None => Some(name.to_string()),
        Some(Expr::String(alias)) => Some(format!("{name}.{alias}")),
        Some(_) => None,
    }
}

impl IgnoredTags {
    fn any() -> Self {
        Self {
            keys: Vec::new(),
            prefixes: vec![Str::default()],
        }
    }

    fn covers(&self, key: &str) -> bool {
        self.keys.iter().any(|ignored| ignored == key)
            || self.prefixes.iter().any(|it| key.starts_with(it.as_str()))
    }

    fn add_blocks(&mut self, blocks: &Term) -> Option<()> {
        for block in possible_members(blocks)? {
            for (name, value) in &block.as_map()?.entries {
                self.add(name, value)?;
            }
        }
        Some(())
    }

    /// Adds the argument `keys` or `key_prefixes`.
    fn add(&mut self, name: &str, value: &Term) -> Option<()> {
        for member in possible_members(value)? {
            match member.as_key() {
                Some(key) if name == "keys" => self.keys.push(key),
                Some(prefix) => self.prefixes.push(prefix),
                None => self.prefixes.push(member.prefix().into()),
            }
        }
        Some(())
    }
}

/// All that a list may hold, or `None` if that is not known. Null holds nothing.
fn possible_members(list: &Term) -> Option<Vec<Term>> {
    let mut members = Vec::new();
    for alternative in list.alternatives() {
        match &alternative.kind {
            Kind::Null(_) => {}
            Kind::List(list) if list.layout != Layout::Open => {
                members.extend(list.items.iter().flat_map(Term::alternatives));
            }
            _ => return None,
        }
    }
    Some(members)
}
