//! What a reference names: a variable, a local, a module's output, or the instances of a resource.

use super::{Evaluator, Outcome, Repeated, Scope, Slot, lookup};
use crate::hcl::{Access, Block, Body, Expr};
use crate::infer::term::{Flavor, Form, Kind, Layout, Lazy, Note, Term, Trail};
use crate::infer::world::ModuleId;
use crate::plan::{InstanceKey, ModuleStep};
use crate::value::{Number, Str, Types};

const MOST_INSTANCES: u64 = 100_000;

impl<'a> Evaluator<'a> {
    pub(super) fn reference(
        &mut self,
        root: &Str,
        accesses: &[Access],
        scope: &mut Scope,
    ) -> Outcome {
        let name = |at: usize| match accesses.get(at) {
            Some(Access::Attribute(name) | Access::Index(Expr::String(name))) => Some(name),
            _ => None,
        };
        let bound = scope.bindings.iter().rev().find(|(name, _)| name == root);
        let module = scope.module;
        let resource = |name: String| Repeated::Resource(name.into());
        let (term, used) = match (bound, root.as_str(), name(0), name(1)) {
            (Some((_, term)), ..) => (term.clone(), 0),
            _ if scope.is_fact || scope.is_template => {
                (self.not_understood(Types::JSON, &Trail::default()), 0)
            }
            (_, "var", Some(name), _) => (self.variable(module, name), 1),
            (_, "local", Some(name), _) => (self.local(module, name), 1),
            (_, "count" | "each", Some(name), _) => (self.repetition(name, scope), 1),
            (_, "path", Some(name), _) if name == "module" => (self.folder_of(module), 1),
            (_, "path", Some(name), _) if name == "root" => (self.folder_of(0), 1),
            (_, "path" | "terraform" | "tofu", Some(name), _) if name != "applying" => {
                (Term::unknown(Types::STRING), 1)
            }
            (_, "module", Some(name), _) => {
                (self.instances(module, Repeated::Call(name.clone())), 1)
            }
            (_, "data", Some(kind), Some(name)) => (
                self.instances(module, resource(format!("data.{kind}.{name}"))),
                2,
            ),
            (_, "resource", Some(kind), Some(name)) => (
                self.instances(module, resource(format!("{kind}.{name}"))),
                2,
            ),
            (_, kind, Some(name), _) => (
                self.instances(module, resource(format!("{kind}.{name}"))),
                1,
            ),
            _ => (self.not_understood(Types::JSON, &Trail::default()), 0),
        };
        self.follow(term, accesses.get(used..).unwrap_or_default(), scope)
    }

    fn local(&mut self, module: ModuleId, name: &Str) -> Term {
        self.memoised(module, Slot::Local(name.clone()), |this| {
            let local = this
                .world
                .tree(module)
                .and_then(|tree| tree.module.locals.get(name));
            local.map_or_else(Term::anything, |local| {
                this.value(
                    &local.value,
                    &mut Scope {
                        module,
                        ..Scope::default()
                    },
                )
            })
        })
    }

    fn variable(&mut self, module: ModuleId, name: &Str) -> Term {
        self.memoised(module, Slot::Variable(name.clone()), |this| {
            let declared = this.declared_variable(module, name);
            declared
                .and_then(|block| this.variable_value(module, name, &block.body))
                .unwrap_or_else(Term::anything)
        })
    }

    fn variable_value(&mut self, module: ModuleId, name: &Str, declaration: &Body) -> Option<Term> {
        // An ephemeral variable may be given another value at apply.
        if self.flag(declaration, "ephemeral", false) != Some(false) {
            return None;
        }
        let default = declaration
            .value("default")
            .map(|default| self.value(default, &mut Scope::default()));
        let instance = self.world.modules[module].clone();
        let given = match instance.parent.zip(instance.path.0.last()) {
            None => Term::of_value(self.world.variables.field(name)?.field("value")?, &|_| None),
            Some((caller, step)) => match self.call_block(caller, &step.name)?.body.value(name) {
                None => default.clone()?,
                Some(argument) => {
                    let repetition = step
                        .key
                        .clone()
                        .map(|key| (Repeated::Call(step.name.clone()), key));
                    self.value(
                        argument,
                        &mut Scope {
                            module: caller,
                            repetition,
                            ..Scope::default()
                        },
                    )
                }
            },
        };
        let given = if self.flag(declaration, "nullable", true)? {
            given
        } else {
            given.or_else(&default.unwrap_or_else(Term::anything))
        };
        Some(self.as_declared(&given, declaration))
    }

    /// `None` where the module surely has no such output.
    pub fn output(&mut self, module: ModuleId, name: &Str) -> Option<Term> {
        self.world.tree(module)?.module.outputs.get(name)?;
        Some(self.memoised(module, Slot::Output(name.clone()), |this| {
            let Some(block) = this.declared_output(module, name) else {
                return Term::anything();
            };
            let value = this.value(
                block.body.value("value").unwrap_or(&Expr::Opaque),
                &mut Scope {
                    module,
                    ..Scope::default()
                },
            );
            this.as_declared(&value, &block.body)
        }))
    }

    fn as_declared(&mut self, given: &Term, declaration: &Body) -> Term {
        let given = if declaration.value("type").is_some() {
            self.forced(given)
        } else {
            given.clone()
        };
        let value = self.constrained(&given, declaration);
        if self.flag(declaration, "sensitive", false) == Some(false) {
            value
        } else {
            value.noting(Note::Secret)
        }
    }

    fn flag(&mut self, body: &Body, name: &str, default: bool) -> Option<bool> {
        body.value(name).map_or(Some(default), |expr| {
            self.value(expr, &mut Scope::default()).as_bool()
        })
    }

    fn repeated_block(&mut self, module: ModuleId, repeated: &Repeated) -> Option<&'a Block> {
        match repeated {
            Repeated::Resource(name) => self.declared_resource(module, name),
            Repeated::Call(name) => self.call_block(module, name),
        }
    }

    fn for_each(&mut self, module: ModuleId, repeated: &Repeated) -> Term {
        self.memoised(module, Slot::ForEach(repeated.clone()), |this| {
            let expr = this
                .repeated_block(module, repeated)
                .and_then(|block| block.body.value("for_each"));
            let collection = this.value(
                expr.unwrap_or(&Expr::Opaque),
                &mut Scope {
                    module,
                    ..Scope::default()
                },
            );
            let mut collection = this.forced(&collection);
            // Terraform knew the collection itself, or it could not have planned the instances. Only a hole inside a
            // member can be the cause of an unknown.
            if collection.as_map().is_some_and(|map| !map.is_open) {
                collection.trail = collection.trail.blaming_no_hole();
            }
            collection
        })
    }

    fn repetition(&mut self, name: &str, scope: &Scope) -> Term {
        match (name, &scope.repetition) {
            ("index", Some((_, InstanceKey::Index(index)))) => i64::try_from(*index)
                .map_or_else(|_| Term::anything(), |index| Number::from(index).into()),
            ("key", Some((_, InstanceKey::Key(key)))) => Term::string(key.clone()),
            ("value", Some((repeated, InstanceKey::Key(key)))) => {
                let key = Term::string(key.clone());
                self.for_each(scope.module, repeated).each(|collection| {
                    match lookup(collection, &key) {
                        _ if collection.types() == Types::ARRAY => key.clone(),
                        Ok(Some((value, _))) if collection.types() == Types::OBJECT => value,
                        _ => Term::anything().after(&collection.trail),
                    }
                })
            }
            _ => Term::anything(),
        }
    }

    /// A resource or a call: one object, a tuple of them for `count`, or an object of them for `for_each`.
    fn instances(&mut self, module: ModuleId, repeated: Repeated) -> Term {
        self.memoised(module, Slot::Instances(repeated.clone()), |this| {
            this.gather_instances(module, &repeated)
                .unwrap_or_else(Term::anything)
        })
    }

    fn gather_instances(&mut self, module: ModuleId, repeated: &Repeated) -> Option<Term> {
        let Some(block) = self.repeated_block(module, repeated) else {
            return self.only_instance(module, repeated);
        };
        let body = &block.body;
        let mut members: Vec<(Option<InstanceKey>, Lazy)> = match repeated {
            // OpenTofu's `enabled` may leave a call with no instance.
            Repeated::Call(_)
                if body.value("lifecycle").is_some()
                    || body.blocks_of("lifecycle").next().is_some() =>
            {
                return None;
            }
            Repeated::Call(name) => {
                let keys = self.keys(module, repeated, body)?.into_iter();
                keys.map(|key| {
                    (
                        key.clone(),
                        Lazy::Module(self.world.child(
                            module,
                            ModuleStep {
                                name: name.clone(),
                                key,
                            },
                        )),
                    )
                })
                .collect()
            }
            Repeated::Resource(name) => {
                let member = |at: &usize| {
                    let instance = &self.world.instances[*at];
                    (
                        instance.key.clone(),
                        Lazy::Resource {
                            instance: *at,
                            resource_type: instance.type_name.clone(),
                        },
                    )
                };
                self.world
                    .instances_of(module, name)
                    .iter()
                    .map(member)
                    .collect()
            }
        };
        members.sort_by(|a, b| a.0.cmp(&b.0));
        // A plan made with `-target` may leave instances out.
        if !self.world.is_complete
            && !self
                .keys(module, repeated, body)?
                .iter()
                .eq(members.iter().map(|(key, _)| key))
        {
            return None;
        }
        let members = members
            .into_iter()
            .map(|(key, lazy)| (key, Term::from(Kind::Lazy(lazy))));
        if body.value("count").is_some() {
            let items = members
                .zip(0..)
                .map(|((key, term), at)| (key == Some(InstanceKey::Index(at))).then_some(term));
            Some(Term::tuple(items.collect::<Option<_>>()?))
        } else if body.value("for_each").is_some() {
            let entries = members.map(|(key, term)| {
                if let Some(InstanceKey::Key(key)) = key {
                    Some((key, term))
                } else {
                    None
                }
            });
            Some(Term::map(
                entries.collect::<Option<_>>()?,
                Form::Object,
                false,
            ))
        } else {
            members
                .into_iter()
                .find(|(key, _)| key.is_none())
                .map(|(_, term)| term)
        }
    }

    /// A resource without `count` or `for_each` is the one that the plan shows, even where its block cannot be used.
    fn only_instance(&self, module: ModuleId, repeated: &Repeated) -> Option<Term> {
        let Repeated::Resource(name) = repeated else {
            return None;
        };
        let [instance] = *self.world.instances_of(module, name) else {
            return None;
        };
        let at = &self.world.instances[instance];
        at.key.is_none().then(|| {
            let resource_type = at.type_name.clone();
            Term::from(Kind::Lazy(Lazy::Resource {
                instance,
                resource_type,
            }))
        })
    }

    /// The keys that `count` or `for_each` gives, in order.
    fn keys(
        &mut self,
        module: ModuleId,
        repeated: &Repeated,
        body: &Body,
    ) -> Option<Vec<Option<InstanceKey>>> {
        let keys: Vec<_> = if let Some(count) = body.value("count") {
            let count = self
                .value(
                    count,
                    &mut Scope {
                        module,
                        ..Scope::default()
                    },
                )
                .as_integer()?;
            (0..u64::try_from(count)
                .ok()
                .filter(|count| *count <= MOST_INSTANCES)?)
                .map(InstanceKey::Index)
                .collect()
        } else if body.value("for_each").is_some() {
            match self.for_each(module, repeated).kind {
                Kind::Map(map) if !map.is_open => {
                    map.entries.keys().cloned().map(InstanceKey::Key).collect()
                }
                Kind::List(list)
                    if list.layout != Layout::Open
                        && (list.flavor != Flavor::Tuple || list.items.is_empty()) =>
                {
                    let names = list
                        .items
                        .iter()
                        .map(Term::as_key)
                        .collect::<Option<std::collections::BTreeSet<_>>>()?;
                    names.into_iter().map(InstanceKey::Key).collect()
                }
                _ => return None,
            }
        } else {
            return Some(vec![None]);
        };
        // Each instance holds memory until inference ends, so it costs more than one step.
        self.spend(keys.len() * 16);
        (!self.is_exhausted()).then(|| keys.into_iter().map(Some).collect())
    }
}
