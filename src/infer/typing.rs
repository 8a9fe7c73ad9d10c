//! Which type each resource of a plan has: the named schema's, or else the built-in one that fits.

use foldhash::HashSet;

use super::world::World;
use crate::plan::{Mode, Plan, ResourceChange};
use crate::provider::types::{BuiltInTypes, Catalog, Field, provider_of};
use crate::provider::{Attachment, Table};
use crate::value::Value;

impl<'a> World<'a> {
    /// The type of a whole resource.
    pub fn type_of(&self, instance: usize) -> Option<&'a Field> {
        let at = &self.instances[instance];
        let named = self.schema.and_then(|it| it.resource(&at.type_name));
        named.or_else(|| {
            let fitting = || built_in(&at.type_name, &at.values);
            *at.built_in_type.get_or_init(fitting)
        })
    }
}

fn built_in(type_name: &str, values: &Value) -> Option<&'static Field> {
    BuiltInTypes
        .resource(type_name)
        .filter(|field| field.fits(values))
}

/// Decodes what the built-in tables say of the plan's types, so that inference on another core finds that done.
pub fn prepare_for(plan: &Plan) {
    let changes = plan.changes().iter();
    let with_holes = changes.filter(|it| it.mode == Mode::Managed && it.after.has_holes());
    let mut seen = HashSet::default();
    for name in with_holes
        .map(|it| &it.resource_type)
        .filter(|it| seen.insert(*it))
    {
        BuiltInTypes.resource(name);
        Table::default().rows_about(name);
        Attachment::of_parent(name).for_each(drop);
    }
}

/// Whether the plan has resources of a provider, and all fit the built-in types. Its version is then close to theirs.
pub fn fits_built_in_types(plan: &Plan, provider: &str) -> bool {
    let fits = |change: &ResourceChange| {
        let type_name = format!("{}{}", change.mode.prefix(), change.resource_type);
        built_in(&type_name, &change.after).is_some()
    };
    let changes = plan.changes().iter();
    let mut own = changes
        .filter(|change| provider_of(&change.resource_type) == provider && !change.after.is_null())
        .peekable();
    own.peek().is_some() && own.all(fits)
}
