//! Where a variable's value comes from: the module's call, a `.tfvars` file, or its default.

use std::path::Path;
use std::rc::Rc;

use super::follow::{Context, Follower, Scope};
use super::lead::{Fit, Hop, Lead, Pick, Site, agrees};
use super::{Role, Trails};
use crate::hcl::{self, Attribute, Block, Body, Expr};
use crate::infer::source::File;
use crate::infer::source::tidy;
use crate::value::Value;

pub struct VariableFile {
    file: File,
    body: Body,
    /// Whether Terraform reads it without being told to.
    is_automatic: bool,
}

pub fn is_sensitive(block: &Block) -> bool {
    let is_set = |name| !matches!(block.body.value(name), None | Some(Expr::Bool(false)));
    is_set("sensitive") || is_set("ephemeral")
}

fn is_empty(expr: &Expr) -> bool {
    match expr {
        Expr::Null => true,
        Expr::String(text) => text.is_empty(),
        Expr::Tuple(items) => items.is_empty(),
        Expr::Object(members) => members.is_empty(),
        _ => false,
    }
}

impl<'s> Follower<'s, '_> {
    pub fn variable(
        &mut self,
        name: &str,
        picks: &[Pick],
        scope: &Rc<Scope<'s>>,
    ) -> Option<Lead<'s>> {
        let declared = scope.module().variables.get(name)?;
        let mut lead = match &scope.caller {
            Some((call, outside)) => match call.body.attribute(name) {
                Some(argument) => self.attribute(argument, Role::Sets, picks, outside),
                None => {
                    let site = outside.scope.block(call);
                    let mut lead = self.default_of(name, declared, picks, scope);
                    // An empty default gives nothing, so the call is where the value is missing.
                    if declared.body.value("default").is_some_and(is_empty) {
                        lead.hops.clear();
                    }
                    lead.hops.insert(0, Hop::new(site, Role::LeavesOut, name));
                    lead
                }
            },
            None => self.given(name, declared, picks, scope),
        };
        lead.is_sensitive |= is_sensitive(declared);
        Some(lead)
    }

    fn default_of(
        &mut self,
        name: &str,
        declared: &'s Block,
        picks: &[Pick],
        scope: &Rc<Scope<'s>>,
    ) -> Lead<'s> {
        let Some(default) = declared.body.attribute("default") else {
            return Lead::here(Fit::Unknown);
        };
        let site = scope.attribute(default);
        let lead = self.follow(&default.value, picks, &site, &Context::of_module(scope));
        lead.after(Hop::new(site, Role::Default, name))
    }

    /// A plan has the values of the root's variables, but not their source. So a file is named only if it agrees.
    fn given(
        &mut self,
        name: &str,
        declared: &'s Block,
        picks: &[Pick],
        scope: &Rc<Scope<'s>>,
    ) -> Lead<'s> {
        let trails = self.trails;
        let given = trails.given_value(name);
        let fits =
            |it: &Attribute| given.is_none_or(|given| agrees(&it.value, given) == Some(true));
        let files = trails
            .variable_files
            .get_or_init(|| trails.read_variable_files());
        let fitting = files.iter().filter_map(|file| {
            let assignment = file.body.attribute(name).filter(|it| fits(it))?;
            Some((file, assignment))
        });
        let (automatic, named): (Vec<_>, Vec<_>) = fitting.partition(|(it, _)| it.is_automatic);
        let has_default = declared.body.attribute("default").is_some_and(fits);
        let only_named = named
            .first()
            .filter(|_| named.len() == 1 && given.is_some() && !has_default);
        if let Some(&(file, assignment)) = automatic.last().or(only_named) {
            let site = Site::of_attribute(Some(&file.file), assignment, false);
            let lead = self.follow(&assignment.value, picks, &site, &Context::of_module(scope));
            lead.after(Hop::new(site, Role::Sets, name))
        } else if has_default {
            self.default_of(name, declared, picks, scope)
        } else {
            Lead::here(Fit::Unknown).after(Hop::new(scope.block(declared), Role::Input, name))
        }
    }
}

impl Trails<'_> {
    fn given_value(&self, name: &str) -> Option<&Value> {
        let all = (self.given_variables).get_or_init(|| self.plan.section("variables"));
        all.as_ref()?.field(name)?.field("value")
    }

    /// Those in the root module's folder, with the one that wins last. One that cannot be read is passed over.
    fn read_variable_files(&self) -> Vec<VariableFile> {
        let Some(root) = self.source.files().map(|files| &files.root) else {
            return Vec::new();
        };
        let limits = &self.reader.limits;
        let listed =
            (self.reader).list(&Path::new(".").join(root), |name| name.ends_with(".tfvars"));
        let names = listed
            .into_iter()
            .flatten()
            .filter(|entry| !entry.is_folder);
        let mut names: Vec<_> = names
            .filter_map(|entry| Some(entry.path.file_name()?.to_str()?.to_owned()))
            .collect();
        names.sort_by_key(|name| (name != "terraform.tfvars", name.clone()));
        let read = |name: String| {
            let path = tidy(&root.join(&name));
            // A link may lead anywhere, and its author need not be whoever runs the check.
            path.symlink_metadata().ok().filter(|it| it.is_file())?;
            let text = self.reader.text(&path, limits.source_size()).ok()?;
            Some(VariableFile {
                body: hcl::parse_native(&text, 0, limits.max_depth).ok()?,
                file: File {
                    path,
                    text,
                    is_override: false,
                },
                is_automatic: name == "terraform.tfvars" || name.ends_with(".auto.tfvars"),
            })
        };
        names.into_iter().filter_map(read).collect()
    }
}
