//! The instances of modules and resources that a plan has, each with its place in the source.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashMapExt};

use super::schema::Schema;
use super::source::{Source, Tree};
use crate::hcl::Block;
use crate::plan::{self, Action, Address, InstanceKey, Mode, ModulePath, ModuleStep, Plan};
use crate::provider::types::Field;
use crate::value::{Str, Value};

/// An index into [`World::modules`]. The root is the default.
pub type ModuleId = usize;

pub struct World<'a> {
    pub plan: &'a Plan,
    pub schema: Option<&'a Schema>,
    pub has_source: bool,
    /// Whether the plan says that it leaves nothing out.
    pub is_complete: bool,
    pub variables: Value,
    pub modules: Vec<ModuleInstance<'a>>,
    pub instances: Vec<Instance>,
    children: HashMap<(ModuleId, Str, Option<InstanceKey>), ModuleId>,
    by_resource: HashMap<(ModuleId, Str), Vec<usize>>,
    by_type: HashMap<Str, Vec<usize>>,
}

#[derive(Clone)]
pub struct ModuleInstance<'a> {
    pub path: ModulePath,
    pub parent: Option<ModuleId>,
    /// `None` where the source lacks the module or any file of it.
    pub tree: Option<&'a Tree>,
    pub planned: Option<&'a plan::Module>,
}

#[derive(Clone)]
pub struct Instance {
    pub address: Str,
    pub module: ModuleId,
    /// `TYPE` or `data.TYPE`.
    pub type_name: Str,
    /// `TYPE.NAME` or `data.TYPE.NAME`.
    pub name: Str,
    pub key: Option<InstanceKey>,
    pub values: Value,
    /// What an update starts from; null for any other action.
    pub updated: Value,
    /// The index among the plan's changes, and the action. A data source that was read while planning has none.
    pub change: Option<(usize, Action)>,
    /// What [`World::type_of`] found in the built-in types.
    pub built_in_type: OnceCell<Option<&'static Field>>,
}

impl Instance {
    pub fn is_changing(&self) -> bool {
        self.change
            .is_some_and(|(_, action)| action != Action::NoOp)
    }

    pub fn is_data(&self) -> bool {
        self.type_name.starts_with("data.")
    }
}

impl<'a> World<'a> {
    pub fn new(plan: &'a Plan, source: Option<&'a Source>, schema: Option<&'a Schema>) -> Self {
        let tree = source
            .map(|source| source.tree(plan))
            .filter(|tree| tree.module.is_whole);
        let planned = Some(&plan.configuration().root);
        let mut world = Self {
            plan,
            schema,
            has_source: source.is_some(),
            is_complete: plan
                .section("complete")
                .and_then(|complete| complete.as_bool())
                == Some(true),
            variables: plan.section("variables").unwrap_or_default(),
            modules: vec![ModuleInstance {
                path: ModulePath::default(),
                parent: None,
                tree,
                planned,
            }],
            instances: Vec::with_capacity(plan.changes().len()),
            children: HashMap::default(),
            by_resource: HashMap::with_capacity(plan.changes().len()),
            by_type: HashMap::default(),
        };
        for (index, change) in plan.changes().iter().enumerate() {
            if change.deposed.is_none() && change.after.as_object().is_some() {
                let updated = if change.action == Action::Update {
                    change.before.clone()
                } else {
                    Value::Null
                };
                world.add(
                    &change.address,
                    change.after.clone(),
                    updated,
                    Some((index, change.action)),
                );
            }
        }
        if world.has_source {
            world.add_data_sources();
        }
        world
    }

    fn add_data_sources(&mut self) {
        let state = self.plan.section("prior_state").unwrap_or_default();
        let mut pending: Vec<_> = state
            .field("values")
            .and_then(|values| values.field("root_module"))
            .into_iter()
            .collect();
        while let Some(module) = pending.pop() {
            let list = |name| {
                module
                    .field(name)
                    .and_then(Value::as_array)
                    .unwrap_or_default()
            };
            pending.extend(list("child_modules"));
            for resource in list("resources") {
                let text = |name| resource.field(name).and_then(Value::as_str);
                if let (Some("data"), Some(address), Some(values)) =
                    (text("mode"), text("address"), resource.field("values"))
                    && self.plan.position(address).is_none()
                    && is_full_address(address, module, resource)
                {
                    self.add(&address.into(), values.clone(), Value::Null, None);
                }
            }
        }
    }

    fn add(
        &mut self,
        address: &Str,
        values: Value,
        updated: Value,
        change: Option<(usize, Action)>,
    ) {
        let Some(parsed) = address
            .parse::<Address>()
            .ok()
            .filter(|parsed| parsed.mode != Mode::Ephemeral)
        else {
            return;
        };
        let module = parsed
            .module
            .0
            .into_iter()
            .fold(0, |parent, step| self.child(parent, step));
        let type_name = Str::from([parsed.mode.prefix(), &parsed.resource_type].concat());
        let name = Str::from([&type_name, ".", &parsed.name].concat());
        self.by_resource
            .entry((module, name.clone()))
            .or_default()
            .push(self.instances.len());
        self.by_type
            .entry(type_name.clone())
            .or_default()
            .push(self.instances.len());
        let address = address.clone();
        let key = parsed.key;
        self.instances.push(Instance {
            address,
            module,
            type_name,
            name,
            key,
            values,
            updated,
            change,
            built_in_type: OnceCell::new(),
        });
    }

    pub fn child(&mut self, parent: ModuleId, step: ModuleStep) -> ModuleId {
        *self
            .children
            .entry((parent, step.name.clone(), step.key.clone()))
            .or_insert_with(|| {
                let caller = &self.modules[parent];
                let tree = caller
                    .tree
                    .and_then(|tree| tree.children.get(&step.name))
                    .filter(|tree| tree.module.is_whole);
                let planned = caller
                    .planned
                    .and_then(|module| module.calls.get(&step.name))
                    .map(|call| &call.module);
                self.modules.push(ModuleInstance {
                    path: caller.path.child(step),
                    parent: Some(parent),
                    tree,
                    planned,
                });
                self.modules.len() - 1
            })
    }

    pub fn tree(&self, module: ModuleId) -> Option<&'a Tree> {
        self.modules[module].tree
    }

    pub fn resource_block(&self, module: ModuleId, name: &str) -> Option<&'a Block> {
        self.tree(module)?.module.resources.get(name)
    }

    pub fn instances_of(&self, module: ModuleId, name: &Str) -> &[usize] {
        self.by_resource
            .get(&(module, name.clone()))
            .map_or(&[], Vec::as_slice)
    }

    pub fn positions_of_type(&self, type_name: &str) -> &[usize] {
        self.by_type.get(type_name).map_or(&[], Vec::as_slice)
    }

    /// The types that the plan has, in order.
    pub fn type_names(&self) -> BTreeSet<&Str> {
        self.by_type.keys().collect()
    }

    pub fn instances_of_type(&self, type_name: &str) -> impl Iterator<Item = &Instance> {
        self.by_type
            .get(type_name)
            .into_iter()
            .flatten()
            .map(|instance| &self.instances[*instance])
    }

    pub fn attribute_names(&self, instance: usize) -> Option<Vec<Str>> {
        self.instances[instance]
            .values
            .as_object()?
            .keys()
            .map(|key| key.as_str().map(Str::from))
            .collect()
    }

    pub fn output_names(&self, module: ModuleId) -> Option<Vec<Str>> {
        Some(self.tree(module)?.module.outputs.keys().cloned().collect())
    }

    /// A resource's entry in the plan's `configuration`.
    pub fn planned_resource(
        &self,
        module: ModuleId,
        name: &str,
    ) -> Option<&'a plan::ConfigResource> {
        let (mode, name) = name
            .strip_prefix("data.")
            .map_or((Mode::Managed, name), |name| (Mode::Data, name));
        let (resource_type, name) = name.split_once('.')?;
        self.modules[module]
            .planned?
            .resource(mode, resource_type, name)
    }
}

/// Terraform 0.12 leaves the module and the key out of an address in a state, which then names some other resource.
fn is_full_address(address: &str, module: &Value, resource: &Value) -> bool {
    let is_in_module = module
        .field("address")
        .and_then(Value::as_str)
        .is_none_or(|path| address.starts_with(path));
    is_in_module
        && resource
            .field("index")
            .is_none_or(|_| address.ends_with(']'))
}
