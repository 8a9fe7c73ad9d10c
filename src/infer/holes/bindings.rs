//! The names that a row's formulas can read, for one resource.

use std::collections::BTreeMap;

use super::defaults::is_nothing;
use super::is_blank;
use crate::infer::eval::Evaluator;
use crate::infer::term::{Form, Kind, Lazy, Term};
use crate::plan::Setting;
use crate::provider::Formula;
use crate::value::{Identity, Number, Str, Token, Value};

impl Evaluator<'_> {
    /// What `name` means in `formula`. Of an object, only the members that the formula names are worked out.
    pub(super) fn binding(&mut self, name: &str, formula: &Formula, instance: usize) -> Term {
        let members: Vec<Str> = formula.attributes_of(name).cloned().collect();
        let found = match name {
            "self" => Some(Term::from(Kind::Lazy(Lazy::Resource {
                instance,
                resource_type: self.world.instances[instance].type_name.clone(),
            }))),
            "partition" => Some(self.partition(instance)),
            "new_id" => Some(self.new_id(instance)),
            "all_tags" => self.all_tags(instance),
            // A data source's formula may take its arguments whole.
            "arguments" if self.world.instances[instance].is_data() => {
                self.arguments_as_written(instance)
            }
            "arguments" => Some(self.named_arguments(instance, members)),
            "subnet" | "template" | "cluster" | "secret" => self
                .neighbour(name, instance)
                .map(|(other, link)| self.named_arguments(other, members).after(&link)),
            "account" => Some(object(members, |it| self.account_setting(instance, it))),
            "planned" => Some(object(members, |type_name| {
                let count = self.world.positions_of_type(type_name).len();
                Number::from(i64::try_from(count).unwrap_or(i64::MAX)).into()
            })),
            _ => None,
        };
        found.unwrap_or_else(Term::anything)
    }

    fn arguments_as_written(&mut self, instance: usize) -> Option<Term> {
        let mut entries = BTreeMap::new();
        for name in self.world.attribute_names(instance)? {
            let body = self.usable_body(instance, &name)?;
            entries.insert(name.clone(), self.argument(instance, body, &name));
        }
        Some(Term::map(entries, Form::Block, false))
    }

    fn named_arguments(&mut self, instance: usize, names: Vec<Str>) -> Term {
        object(names, |name| self.given_or_planned(instance, name))
    }

    /// What the provider is given for an argument: null if that is nothing, or if the provider's version lacks it.
    pub(super) fn given_or_planned(&mut self, instance: usize, name: &Str) -> Term {
        let planned = self.world.instances[instance].values.field(name).cloned();
        let Some(planned) = planned.filter(|it| !is_blank(it)) else {
            return Term::null();
        };
        if planned.has_holes()
            && let Some(body) = self.usable_body(instance, name)
        {
            let given = self.argument(instance, body, name);
            return if is_nothing(&given) {
                Term::null().after(&given.whole_trail())
            } else {
                given
            };
        }
        let hole = planned
            .as_unknown()
            .and_then(|it| it.causes().as_slice().first());
        let place = self.place_of(instance, name);
        if hole.is_some_and(|cause| self.is_left_out_in_plan(cause.hole, &place)) {
            return Term::null();
        }
        Term::of_value(&planned, &|it| is_blank(it).then(Term::null)).retyped_as_json()
    }

    /// Text that is generated for this resource alone.
    fn new_id(&self, instance: usize) -> Term {
        let address = &self.world.instances[instance].address;
        let owner = self.is_new(instance).then(|| Identity::named(address));
        Term::generated(Token {
            alphabet: None,
            owner,
        })
    }

    /// The resource's AWS region, or else its provider's.
    pub(super) fn region(&self, instance: usize) -> Option<&str> {
        let at = &self.world.instances[instance];
        let of_provider = || {
            let providers = &self.world.plan.configuration().providers;
            match providers.get(self.provider_of(instance)?)?.get("region")? {
                Setting::Expression(region) => region.value(),
                _ => None,
            }
        };
        let region = at.values.field("region").map_or_else(of_provider, Some);
        region.and_then(Value::as_str)
    }

    fn partition(&self, instance: usize) -> Term {
        let region = self.region(instance).unwrap_or_default();
        match region.split('-').collect::<Vec<_>>().as_slice() {
            [
                "us" | "eu" | "ap" | "sa" | "ca" | "me" | "af" | "il" | "mx",
                _,
                _,
            ] => Term::string("aws"),
            ["us", "gov", _, _] => Term::string("aws-us-gov"),
            ["cn", _, _] => Term::string("aws-cn"),
            _ => Term::some_token(),
        }
    }
}

fn object(names: Vec<Str>, mut member: impl FnMut(&Str) -> Term) -> Term {
    let entries = names.into_iter().map(|name| {
        let value = member(&name);
        (name, value)
    });
    Term::map(entries.collect(), Form::Object, true)
}
