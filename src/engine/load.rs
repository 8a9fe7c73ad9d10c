//! The only way from a file to a plan or a state, for every command, for `data` and for a test's fixtures.
//!
//! What leaves this file is finished hiding its secrets, so no later step has to remember to do that.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use miette::miette;

use super::Engine;
use super::roots::PlanSource;
use crate::files::{self, has_extension};
use crate::infer::{self, Inference, Source};
use crate::notice::Notice;
use crate::plan::applied::Applied;
use crate::plan::{self, Document, Plan, PlanError, Secrets, Sections};
use crate::policy::Wrapping;
use crate::policy::extensions::{Fixtures, PlanFixture};
use crate::value::{Value, yaml};

/// A file that was read, and whose kind is not known yet.
pub struct InputFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// A plan, where it came from, and what has been worked out about it so far.
pub struct LoadedPlan {
    pub(super) plan: Plan,
    pub(super) path: PathBuf,
    is_binary: bool,
    pub(super) source: PlanSource,
    /// The `.tf` files in the plan's folder, which serve for locations only.
    pub(super) beside: OnceLock<Option<Source>>,
    pub(super) inference: Arc<OnceLock<Inference>>,
    /// Of only the attributes that the policy spells out.
    pub(super) brief_inference: OnceLock<Inference>,
}

/// The plans of one file. One that cannot be read does not cost the others.
pub(super) type Plans = Vec<Result<LoadedPlan, PlanError>>;

/// The plans of one file, before each is given its source.
pub(super) struct Parsed {
    path: PathBuf,
    is_binary: bool,
    plans: Vec<Result<Plan, PlanError>>,
}

/// The `input` of a query: a plan, a state, or any other JSON or YAML.
#[derive(Default)]
pub(super) struct QueryInput {
    pub value: Option<Value>,
    pub plan: Option<Plan>,
    pub secrets: Secrets,
    /// What could not be used of a plan's source.
    pub notices: Vec<Notice>,
}

impl InputFile {
    pub fn name(&self) -> String {
        files::display_name(&self.path)
    }

    /// The plan's own reader says what to do about a binary plan on standard input.
    fn needs_conversion(&self) -> bool {
        plan::is_binary_plan(&self.bytes) && !files::is_stdin(&self.path)
    }
}

impl LoadedPlan {
    fn new(plan: Plan, path: &Path, is_binary: bool, source: PlanSource) -> Self {
        Self {
            plan,
            path: path.to_owned(),
            is_binary,
            source,
            beside: OnceLock::new(),
            inference: Arc::default(),
            brief_inference: OnceLock::new(),
        }
    }

    /// A copy for another thread, which works out the inference for both.
    pub(super) fn sharing_its_inference(&self) -> Self {
        Self {
            inference: self.inference.clone(),
            ..self.with_plan(self.plan.clone())
        }
    }

    /// The same file with another view of its plan. Whatever was inferred of the old one does not carry over.
    fn with_plan(&self, plan: Plan) -> Self {
        Self::new(plan, &self.path, self.is_binary, self.source.clone())
    }
}

impl Engine {
    pub(crate) fn read(&self, path: &Path) -> miette::Result<InputFile> {
        Ok(InputFile {
            path: path.to_owned(),
            bytes: self.reader.bytes(path, self.limits().plan_size())?,
        })
    }

    /// What there is to judge in a file: its plans, or in an audit what exists.
    pub(super) fn load_file(&self, path: &Path) -> miette::Result<Plans> {
        let file = self.read(path)?;
        if self.options.audits {
            Ok(vec![Ok(self.load_existing(file)?)])
        } else {
            self.load_plans(file)
        }
    }

    /// The one plan in a file.
    pub(super) fn load_plan(&self, file: InputFile) -> miette::Result<LoadedPlan> {
        let name = file.name();
        match <[_; 1]>::try_from(self.load_plans(file)?) {
            Ok([only]) => Ok(only?),
            Err(several) => Err(miette!(
                help = "save each line as a file of its own",
                "{name} holds {} plans; this takes one",
                several.len()
            )),
        }
    }

    /// Every plan in a file, which has several if it is terragrunt's output.
    pub(super) fn load_plans(&self, file: InputFile) -> miette::Result<Plans> {
        self.with_their_sources(self.parse_plans(file)?)
    }

    pub(super) fn parse_plans(&self, file: InputFile) -> miette::Result<Parsed> {
        let name = file.name();
        Ok(Parsed {
            path: file.path.clone(),
            is_binary: file.needs_conversion(),
            plans: plan::parse_plans(&name, self.json_of(file)?, self.limits()),
        })
    }

    pub(super) fn with_their_sources(&self, parsed: Parsed) -> miette::Result<Plans> {
        let mut loaded = Vec::new();
        for plan in parsed.plans {
            loaded.push(match plan {
                Ok(plan) => Ok(self.with_its_source(plan, &parsed.path, parsed.is_binary)?),
                Err(error) => Err(error),
            });
        }
        Ok(loaded)
    }

    fn with_its_source(
        &self,
        plan: Plan,
        path: &Path,
        is_binary: bool,
    ) -> miette::Result<LoadedPlan> {
        let source = self.choose_source(path, is_binary, Some(&plan))?;
        Ok(LoadedPlan::new(
            self.hiding_data_secrets(plan),
            path,
            is_binary,
            source,
        ))
    }

    /// What exists, as a plan that changes nothing: a state, or the refreshed state that a plan holds.
    pub(super) fn load_existing(&self, file: InputFile) -> miette::Result<LoadedPlan> {
        let name = file.name();
        let path = file.path.clone();
        let is_binary = file.needs_conversion();
        let document = plan::parse_document(&name, self.json_of(file)?, self.limits())?;
        let plan = match &document {
            Document::Plan(plan) => Some(&**plan),
            _ => None,
        };
        let source = self.choose_source(&path, is_binary, plan)?;
        let existing = document
            .into_existing(&name)
            .map_err(|problem| PlanError { name, problem })?;
        Ok(LoadedPlan::new(
            self.hiding_data_secrets(existing),
            &path,
            is_binary,
            source,
        ))
    }

    /// What applying `planned` left, and that plan again, now also hiding what only the state knows to be secret.
    pub(super) fn load_applied(
        &self,
        planned: &LoadedPlan,
        state: InputFile,
    ) -> miette::Result<(LoadedPlan, Applied)> {
        let name = state.name();
        let document = plan::parse_document(&name, self.json_of(state)?, self.limits())?;
        let applied = Applied::new(&planned.plan, name, &document)?;
        Ok((planned.with_plan(applied.planned.clone()), applied))
    }

    pub(super) fn load_query_input(&self, path: &Path) -> miette::Result<QueryInput> {
        let name = files::display_name(path);
        let mut is_binary = false;
        let document = if has_extension(path, &["yaml", "yml"]) {
            let text = self.reader.text(path, self.limits().plan_size())?;
            let parsed = yaml::parse(&text, self.limits().max_depth);
            Document::Other(parsed.map_err(|error| miette!("{name} is not valid YAML: {error}"))?)
        } else {
            let file = self.read(path)?;
            is_binary = file.needs_conversion();
            plan::parse_document(&name, self.json_of(file)?, self.limits())?
        };
        Ok(match document {
            Document::Plan(plan) => {
                let loaded = self.with_its_source(*plan, path, is_binary)?;
                let plan = self.sharpest(&loaded)?;
                QueryInput {
                    value: Some(as_in_its_file(plan)),
                    secrets: plan.secrets().clone(),
                    plan: Some(plan.clone()),
                    notices: self.source_notices(&loaded)?,
                }
            }
            Document::State(mut value)
            | Document::RawState(mut value)
            | Document::BundleState(mut value)
            | Document::Other(mut value) => QueryInput {
                secrets: self.hide_secrets_in(&mut value),
                value: Some(value),
                ..QueryInput::default()
            },
        })
    }

    /// Marks the secrets of every plan and state that lies anywhere in `document`, and returns them.
    pub(super) fn hide_secrets_in(&self, document: &mut Value) -> Secrets {
        let hidden = plan::hide_secrets_in(document);
        *document = hidden.value;
        hidden.secrets
    }

    /// A plan that another engine may have loaded, as this one would have. That engine's inference may not hold here.
    pub(super) fn adopt(&self, loaded: &LoadedPlan) -> miette::Result<LoadedPlan> {
        self.with_its_source(loaded.plan.clone(), &loaded.path, loaded.is_binary)
    }

    /// Hides the copies of the secrets in `data` and in `--input-extra`.
    fn hiding_data_secrets(&self, mut plan: Plan) -> Plan {
        let compiled = self.compiled.get();
        let mut secrets = compiled
            .map(|it| it.data_secrets.clone())
            .unwrap_or_default();
        self.wrapping
            .extra
            .iter()
            .for_each(|extra| secrets.add(extra));
        if !secrets.is_empty() {
            plan.add_secrets(&secrets);
        }
        plan
    }

    fn json_of(&self, file: InputFile) -> miette::Result<Vec<u8>> {
        if !file.needs_conversion() {
            return Ok(file.bytes);
        }
        let program = self.options.terraform.as_deref();
        Ok(infer::show_json(&file.path, program, self.limits())?)
    }
}

impl Fixtures for Engine {
    /// A binary plan is refused, since a policy's test must not be able to start a program.
    fn plan(&self, fixture: &PlanFixture) -> miette::Result<Plan> {
        let file = self.read(&fixture.file)?;
        let name = file.name();
        let document = plan::parse_document(&name, file.bytes, self.limits())?;
        let plan = document
            .into_plan()
            .map_err(|problem| PlanError { name, problem })?;
        if fixture.values_only {
            return Ok(plan);
        }
        let source = match &fixture.source {
            Some(path) => PlanSource::named(path, &self.reader)?,
            None => PlanSource::default(),
        };
        let loaded = LoadedPlan::new(plan, &fixture.file, false, source);
        Ok(self.sharpest(&loaded)?.clone())
    }

    fn text(&self, path: &Path) -> miette::Result<String> {
        Ok(self.reader.text(path, self.limits().plan_size())?)
    }

    fn with_secrets_hidden(&self, mut document: Value) -> Value {
        self.hide_secrets_in(&mut document);
        document
    }
}

/// What goes beside the plan may be a state, or another plan.
pub(super) fn with_secrets_hidden(wrapping: Wrapping) -> Wrapping {
    let extra = wrapping
        .extra
        .as_ref()
        .map(|extra| plan::hide_secrets_in(extra).value);
    Wrapping { extra, ..wrapping }
}

/// The plan with its holes, inside the wrapper that its file had.
fn as_in_its_file(plan: &Plan) -> Value {
    let bare = plan.input(&Sections::All);
    let Some(wrapper) = plan.wrapper() else {
        return bare;
    };
    let beside = wrapper.beside.as_object().into_iter();
    let beside = beside.flat_map(|beside| beside.entries()).cloned();
    Value::object(beside.chain([(wrapper.key.clone().into(), bare)]))
}
