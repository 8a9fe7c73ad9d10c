//! Follows a value through expressions: references, literals, loops, conditionals and the functions that pass one on.

use std::rc::Rc;

use super::lead::{Fit, Hop, Lead, Pick, Site, agrees, likeness_of_member, literal_key};
use super::{Role, Trails};
use crate::hcl::{Access, Attribute, Block, Expr, For, Part};
use crate::infer::source::{Module, Tree};
use crate::plan::InstanceKey;
use crate::value::{Str, Value};

/// How many expressions one trail may visit, and how deep. Locals may refer to each other in a circle.
const MOST_VISITS: usize = 2000;
const DEEPEST: usize = 100;

/// The functions whose result is made of their arguments, with the members where they were.
const PASSING_ON: [&str; 17] = [
    "coalesce",
    "coalescelist",
    "compact",
    "concat",
    "distinct",
    "jsonencode",
    "merge",
    "nonsensitive",
    "sensitive",
    "sort",
    "tobool",
    "tolist",
    "tomap",
    "tonumber",
    "toset",
    "tostring",
    "try",
];

/// An instance of a module.
pub struct Scope<'s> {
    pub tree: &'s Tree,
    pub caller: Option<(&'s Block, Context<'s>)>,
    pub is_installed: bool,
}

/// What the names in an expression stand for.
#[derive(Clone)]
pub struct Context<'s> {
    pub scope: Rc<Scope<'s>>,
    pub key: Option<InstanceKey>,
    /// The innermost is last.
    pub bindings: Vec<Binding<'s>>,
}

/// A name for one member of a collection: `each`, a dynamic block's iterator, or a loop's variable.
#[derive(Clone)]
pub struct Binding<'s> {
    pub name: Str,
    pub has_value_field: bool,
    pub collection: &'s Expr,
    pub site: Site<'s>,
    pub pick: Pick,
}

pub struct Follower<'s, 'a> {
    pub trails: &'s Trails<'a>,
    /// The planned value. It is `None` while following something that only chose it, or went into it.
    wanted: Option<Value>,
    /// The attribute or the nested block of the resource that the trail starts at.
    pub attribute_name: Str,
    visits: usize,
    depth: usize,
}

impl<'s> Context<'s> {
    pub fn of_module(scope: &Rc<Scope<'s>>) -> Self {
        Self {
            scope: scope.clone(),
            key: None,
            bindings: Vec::new(),
        }
    }

    /// Inside one instance of a resource or of a module call.
    pub fn of_instance(
        scope: &Rc<Scope<'s>>,
        block: &'s Block,
        key: Option<&InstanceKey>,
        planned: &Value,
    ) -> Self {
        let each = block.body.attribute("for_each").map(|each| Binding {
            name: "each".into(),
            has_value_field: true,
            collection: &each.value,
            site: scope.attribute(each),
            pick: Pick {
                like: planned.clone(),
                ..pick_of(key)
            },
        });
        Self {
            scope: scope.clone(),
            key: key.cloned(),
            bindings: Vec::from_iter(each),
        }
    }
}

fn pick_of(key: Option<&InstanceKey>) -> Pick {
    match key {
        Some(InstanceKey::Key(key)) => Pick::key(key),
        Some(InstanceKey::Index(index)) => Pick {
            index: usize::try_from(*index).ok(),
            ..Pick::default()
        },
        None => Pick::default(),
    }
}

impl<'s, 'a> Follower<'s, 'a> {
    pub fn new(trails: &'s Trails<'a>, value: Option<&Value>) -> Self {
        Self {
            trails,
            wanted: Some(value.cloned().unwrap_or_default()),
            attribute_name: "".into(),
            visits: 0,
            depth: 0,
        }
    }

    pub fn attribute(
        &mut self,
        attribute: &'s Attribute,
        role: Role,
        picks: &[Pick],
        context: &Context<'s>,
    ) -> Lead<'s> {
        let site = context.scope.attribute(attribute);
        let lead = self.follow(&attribute.value, picks, &site, context);
        lead.after(Hop::new(site, role, &attribute.name))
    }

    /// Where the part of `expr` that `picks` select was written. `site` is what holds `expr`.
    pub fn follow(
        &mut self,
        expr: &'s Expr,
        picks: &[Pick],
        site: &Site<'s>,
        context: &Context<'s>,
    ) -> Lead<'s> {
        self.visits += 1;
        if self.visits > MOST_VISITS || self.depth > DEEPEST {
            return Lead::here(Fit::Unknown);
        }
        self.depth += 1;
        let lead = match (expr, picks) {
            (Expr::Name(name), _) => self.reference(name, &[], picks, context),
            (Expr::Traversal(head, accesses), _) => match (&**head, selected(accesses, context)) {
                (Expr::Name(name), Some(own)) => self.reference(name, &own, picks, context),
                (head, Some(own)) => self.follow(head, &[&own[..], picks].concat(), site, context),
                (_, None) => Lead::here(Fit::Unknown),
            },
            (Expr::Object(members), [pick, rest @ ..]) => {
                self.in_object(members, pick, rest, site, context)
            }
            (Expr::Tuple(items), [pick, rest @ ..]) => {
                let chosen = pick.index.and_then(|index| items.get(index..=index));
                let items = chosen.unwrap_or(items).iter().map(|item| (None, item));
                self.among_members(items.collect(), pick, rest, site, context)
            }
            (Expr::Conditional(parts), _) => {
                let arms = vec![(&parts.1, picks.to_vec()), (&parts.2, picks.to_vec())];
                let lead = self.best(arms, site, context);
                if lead.hops.is_empty() {
                    self.ingredient([&parts.0], site, context)
                } else {
                    lead
                }
            }
            (Expr::For(each), _) => self.in_loop(each, picks, site, context),
            (
                Expr::Call {
                    name, arguments, ..
                },
                _,
            ) => self.call(name, arguments, picks, site, context),
            (Expr::Template(parts), _) => match &parts[..] {
                [Part::Value(only)] => self.follow(only, picks, site, context),
                _ => {
                    let values = parts.iter().filter_map(|part| match part {
                        Part::Value(value) => Some(value),
                        _ => None,
                    });
                    // The text around an interpolation is as likely to be what is wrong, so the trail ends here.
                    Lead {
                        is_sensitive: self.ingredient(values, site, context).is_sensitive,
                        ..Lead::here(Fit::Unknown)
                    }
                }
            },
            (Expr::Not(operand), _) => self.ingredient([&**operand], site, context),
            (Expr::Binary(_, sides), _) => self.ingredient([&sides.0, &sides.1], site, context),
            (Expr::Null, _) => Lead::here(Fit::Missing(None)),
            _ => Lead::here(match self.wanted.as_ref().and_then(|it| agrees(expr, it)) {
                Some(true) => Fit::Agrees,
                Some(false) => Fit::Differs,
                None => Fit::Unknown,
            }),
        };
        self.depth -= 1;
        lead
    }

    /// `name`, then what its own accesses select, then `picks`.
    fn reference(
        &mut self,
        name: &str,
        own: &[Pick],
        picks: &[Pick],
        context: &Context<'s>,
    ) -> Lead<'s> {
        let first = own.first().and_then(|pick| pick.key.as_deref());
        let after = |count: usize| [own.get(count..).unwrap_or_default(), picks].concat();
        if let Some(at) = context.bindings.iter().rposition(|it| it.name == name) {
            let binding = &context.bindings[at];
            if binding.has_value_field && first != Some("value") {
                return Lead::here(Fit::Unknown);
            }
            let mut picks = after(usize::from(binding.has_value_field));
            picks.insert(0, binding.pick.clone());
            let mut outer = context.clone();
            outer.bindings.truncate(at);
            return self.follow(binding.collection, &picks, &binding.site, &outer);
        }
        let scope = &context.scope;
        let lead = first.and_then(|first| match name {
            "var" => self.variable(first, &after(1), scope),
            "local" => {
                let local = scope.module().locals.get(first)?;
                Some(self.attribute(local, Role::Sets, &after(1), &Context::of_module(scope)))
            }
            "module" => {
                let child = scope.child(first, None)?;
                let output = child.module().outputs.get(own.get(1)?.key.as_ref()?)?;
                let (value, inside) = (output.body.attribute("value")?, Context::of_module(&child));
                let mut lead = self.attribute(value, Role::Sets, &after(2), &inside);
                lead.is_sensitive |= super::variables::is_sensitive(output);
                // What another resource gives is best shown where it is asked for.
                Some(lead).filter(|lead| lead.fit != Fit::Unknown || lead.is_sensitive)
            }
            _ => None,
        });
        lead.unwrap_or(Lead::here(Fit::Unknown))
    }

    fn in_object(
        &mut self,
        members: &'s [(Expr, Expr)],
        pick: &Pick,
        rest: &[Pick],
        site: &Site<'s>,
        context: &Context<'s>,
    ) -> Lead<'s> {
        let all = members.iter().map(|(key, value)| (literal_key(key), value));
        let mut members: Vec<_> = all.collect();
        if let Some(key) = &pick.key {
            let has_computed_keys = members.iter().any(|(own, _)| own.is_none());
            members.retain(|(own, _)| *own == Some(key));
            if members.is_empty() && has_computed_keys {
                return Lead::here(Fit::Unknown);
            }
        }
        let mut lead = self.among_members(members, pick, rest, site, context);
        // With a key that is not known, even an only member may be another instance's.
        let is_blind = pick.key.is_none() && pick.like.is_null();
        if is_blind && !lead.hops.is_empty() && !matches!(lead.fit, Fit::Agrees | Fit::Differs) {
            (lead.hops, lead.fit) = (Vec::new(), Fit::Unknown);
        }
        lead
    }

    /// The member that fits best. If two fit alike, the trail ends at their collection.
    fn among_members(
        &mut self,
        members: Vec<(Option<&'s Str>, &'s Expr)>,
        pick: &Pick,
        rest: &[Pick],
        site: &Site<'s>,
        context: &Context<'s>,
    ) -> Lead<'s> {
        let mut leads = Vec::new();
        for (key, member) in members {
            let site = site.member(key, member);
            let mut lead = self.follow(member, rest, &site, context);
            // A reference that stands in a list adds no line of its own.
            if key.is_some() || lead.hops.is_empty() {
                lead = lead.after(Hop::new(site, Role::Sets, key.map_or("", |it| it.as_str())));
            }
            let fits = lead.fit != Fit::Differs;
            leads.push(((fits, likeness_of_member(member, pick), lead.rank()), lead));
        }
        leads.sort_by_key(|(score, _)| *score);
        match (leads.pop(), leads.last()) {
            (None, _) => Lead::here(Fit::Missing(pick.key.clone())),
            (Some((best, lead)), Some((next, _))) if best == *next => Lead {
                hops: Vec::new(),
                fit: if best.0 { Fit::Unknown } else { Fit::Differs },
                ..lead
            },
            (Some((_, lead)), _) => lead,
        }
    }

    fn in_loop(
        &mut self,
        each: &'s For,
        picks: &[Pick],
        site: &Site<'s>,
        context: &Context<'s>,
    ) -> Lead<'s> {
        let Some((pick, rest)) = picks.split_first() else {
            return self.ingredient([&each.over.collection], site, context);
        };
        let keeps_keys =
            matches!(&each.key, Some(Expr::Name(key)) if each.over.key.as_ref() == Some(key));
        let is_list = each.over.key.is_none();
        let mut inner = context.clone();
        inner.bindings.push(Binding {
            name: each.over.value.clone(),
            has_value_field: false,
            collection: &each.over.collection,
            site: site.clone(),
            pick: Pick {
                key: pick.key.clone().filter(|_| keeps_keys || is_list),
                index: None,
                like: pick.like.clone(),
            },
        });
        self.follow(&each.value, rest, site, &inner)
    }

    fn call(
        &mut self,
        name: &str,
        arguments: &'s [Expr],
        picks: &[Pick],
        site: &Site<'s>,
        context: &Context<'s>,
    ) -> Lead<'s> {
        let below = |pick: Pick| [&[pick][..], picks].concat();
        let ways = match (name, arguments) {
            ("lookup" | "element", [collection, key, fallback @ ..]) => {
                let fallback = fallback.iter().map(|it| (it, picks.to_vec()));
                let own = (collection, below(pick_by(key, context)));
                std::iter::once(own).chain(fallback).collect()
            }
            ("flatten", [lists]) => vec![(lists, picks.to_vec()), (lists, below(Pick::default()))],
            // Of the maps that have a key, the last one gives it.
            ("merge", _) => (arguments.iter().rev().map(|it| (it, picks.to_vec()))).collect(),
            _ if PASSING_ON.contains(&name) => {
                arguments.iter().map(|it| (it, picks.to_vec())).collect()
            }
            _ => return self.ingredient(arguments, site, context),
        };
        let mut lead = self.best(ways, site, context);
        lead.is_sensitive |= name == "sensitive";
        lead
    }

    /// The first of the ways that fit best. Of two places that could give a value, the user's own is the better.
    fn best(
        &mut self,
        ways: Vec<(&'s Expr, Vec<Pick>)>,
        site: &Site<'s>,
        context: &Context<'s>,
    ) -> Lead<'s> {
        let is_choice = ways.len() > 1;
        let leads = ways.into_iter();
        let leads: Vec<_> =
            (leads.map(|(it, picks)| self.follow(it, &picks, site, context))).collect();
        let is_sensitive = leads.iter().any(|lead| lead.is_sensitive);
        let is_own = |lead: &Lead| lead.hops.last().is_some_and(|it| !it.site.is_installed);
        let best = leads
            .into_iter()
            .rev()
            .max_by_key(|it| (it.rank(), is_own(it)));
        let best = best.filter(|lead| !is_choice || lead.fit != Fit::Differs);
        Lead {
            is_sensitive,
            ..best.unwrap_or(Lead::here(Fit::Unknown))
        }
    }

    /// Where the value is computed from several things, the trail goes on only if just one of them leads anywhere,
    /// or just one is named after the attribute.
    fn ingredient(
        &mut self,
        parts: impl IntoIterator<Item = &'s Expr>,
        site: &Site<'s>,
        context: &Context<'s>,
    ) -> Lead<'s> {
        let wanted = self.wanted.take();
        let leads = parts
            .into_iter()
            .map(|it| self.follow(it, &[], site, context));
        let mut leads: Vec<_> = leads.collect();
        self.wanted = wanted;
        let is_sensitive = leads.iter().any(|lead| lead.is_sensitive);
        leads.retain(|lead| !lead.hops.is_empty());
        let own = self.attribute_name.as_str();
        let is_namesake = |hop: &Hop| {
            let name = hop.name.as_str();
            name.len() > 3 && (own.contains(name) || name.contains(own))
        };
        if leads.len() > 1 {
            leads.retain(|lead| lead.hops.iter().any(is_namesake));
        }
        let only = leads.pop().filter(|_| leads.is_empty());
        Lead {
            hops: only.map_or_else(Vec::new, |lead| lead.hops),
            fit: Fit::Unknown,
            is_sensitive,
        }
    }
}

/// What accesses select. `None` with a splat.
fn selected(accesses: &[Access], context: &Context) -> Option<Vec<Pick>> {
    let pick = |access: &Access| match access {
        Access::Attribute(name) => Some(Pick::key(name)),
        Access::Index(key) => Some(pick_by(key, context)),
        Access::Splat(_) => None,
    };
    accesses.iter().map(pick).collect()
}

fn pick_by(key: &Expr, context: &Context) -> Pick {
    match key {
        Expr::String(key) => Pick::key(key),
        Expr::Number(index) => Pick {
            index: index.parse().ok(),
            ..Pick::default()
        },
        Expr::Traversal(head, accesses) => match (&**head, &accesses[..]) {
            (Expr::Name(name), [Access::Attribute(field)])
                if matches!(
                    (name.as_str(), field.as_str()),
                    ("each", "key") | ("count", "index")
                ) =>
            {
                pick_of(context.key.as_ref())
            }
            (Expr::Name(name), [Access::Attribute(field)])
                if name == "each" && field == "value" =>
            {
                let each = context.bindings.iter().find(|it| it.name == "each");
                let is_key = each.is_some_and(|it| is_set(it.collection, context.scope.module()));
                pick_of(context.key.as_ref().filter(|_| is_key))
            }
            _ => Pick::default(),
        },
        _ => Pick::default(),
    }
}

/// Whether this is surely a set, in which `each.value` is the instance's key.
fn is_set<'s>(mut expr: &'s Expr, module: &'s Module) -> bool {
    for _ in 0..DEEPEST {
        let (head, name) = match expr {
            Expr::Call { name, .. } => return name == "toset" || name == "set",
            Expr::Traversal(head, accesses) => match (&**head, &accesses[..]) {
                (Expr::Name(head), [Access::Attribute(name)]) => (head.as_str(), name.as_str()),
                _ => break,
            },
            _ => break,
        };
        let next = match head {
            "local" => module.locals.get(name).map(|local| &local.value),
            "var" => (module.variables.get(name)).and_then(|it| it.body.value("type")),
            _ => None,
        };
        let Some(next) = next else { break };
        expr = next;
    }
    false
}
