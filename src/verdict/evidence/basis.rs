//! What a finding keeps of its evaluation, so that its evidence can be worked out later, or never.

use std::fmt;
use std::sync::Arc;

use super::gather::{Focus, Gatherer};
use crate::files::Limits;
use crate::plan::Plan;
use crate::policy::{Policy, Target, extensions};
use crate::rego::{self, Evaluator, SharedKeys, Subjects, Tracer};
use crate::value::{Str, Value};
use crate::verdict::{Finding, OfPlan, Resources, address_of};

/// What one evaluation saw.
pub struct Scene {
    pub input: Value,
    pub data: Value,
    pub keys: SharedKeys,
}

impl Scene {
    pub fn new(input: Value, data: Value) -> Arc<Self> {
        let keys = SharedKeys::default();
        Arc::new(Self { input, data, keys })
    }
}

#[derive(Clone)]
pub struct Basis {
    pub scene: Arc<Scene>,
    /// What the rule's body had bound.
    pub bound: Box<[Value]>,
}

/// The values hold secrets, and the whole plan.
impl fmt::Debug for Basis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Basis").finish_non_exhaustive()
    }
}

/// Gives each finding its evidence, and then hands it to `then` with the attribute that its trail is to follow.
pub fn add_evidence(
    policy: &Policy,
    plan: &Plan,
    limits: Limits,
    findings: Vec<&mut Finding>,
    mut then: impl FnMut(&mut Finding, Option<Focus>),
) {
    let subjects = Planned {
        plan,
        resources: OfPlan::new(plan),
    };
    let host = extensions::Host::describing(|id| plan.hole(id));
    let scenes = scenes_of(&findings);
    let tracer_on = |scene| {
        let Scene { input, data, keys } = Arc::as_ref(scene);
        let options = rego::Options {
            limits,
            host: Some(&host),
            keys: Some(keys),
            ..Default::default()
        };
        let evaluator = Evaluator::new(&policy.program, Some(input.clone()), data.clone(), options);
        Tracer::new(evaluator, &subjects)
    };
    let mut tracers: Vec<_> = scenes.iter().map(|it| (it, tracer_on(it))).collect();
    let mut visit = |finding: &mut Finding| {
        let mut grounds = Vec::new();
        if let (Some(basis), Target::Definition(id)) = (finding.basis.take(), &finding.rule.target)
            && let Some((_, tracer)) = tracers
                .iter_mut()
                .find(|it| Arc::ptr_eq(it.0, &basis.scene))
        {
            let subject = finding.address.as_deref().map(Str::from);
            grounds = if finding.rule.is_required {
                tracer.of_rule(*id, false, subject)
            } else {
                tracer.of_solution(*id, &basis.bound, subject)
            };
        }
        let (evidence, focus) = Gatherer { plan, finding }.gather(&grounds);
        finding.evidence = evidence;
        then(finding, focus);
    };
    for finding in findings {
        visit(finding);
        finding.others.iter_mut().for_each(&mut visit);
    }
}

/// The evaluations that the findings came from, each once.
fn scenes_of(findings: &[&mut Finding]) -> Vec<Arc<Scene>> {
    let mut scenes = Vec::new();
    let with_others = findings
        .iter()
        .flat_map(|it| it.others.iter().chain([&**it]));
    for Basis { scene, .. } in with_others.filter_map(|it| it.basis.as_ref()) {
        if !scenes.iter().any(|known| Arc::ptr_eq(known, scene)) {
            scenes.push(scene.clone());
        }
    }
    scenes
}

/// The resources of a plan, in each of the forms that a rule may meet them in.
struct Planned<'a> {
    plan: &'a Plan,
    resources: OfPlan<'a>,
}

impl Subjects for Planned<'_> {
    fn owner(&self, value: &Value, subject: Option<&Str>) -> Option<Str> {
        if value.field("provider_config_key").is_some() {
            // `configuration` names a block without its module, so it is only taken for the subject's.
            let block = value.field("address")?.as_str()?;
            let own = self.plan.change(subject?)?.resource_address();
            let module = own.strip_suffix(block)?;
            return subject
                .filter(|_| module.is_empty() || module.ends_with('.'))
                .cloned();
        }
        let address =
            address_of(value, &self.resources).or_else(|| self.resources.owner_of(value))?;
        let known = subject.filter(|subject| *subject == address);
        Some(known.map_or_else(|| address.into(), Str::clone))
    }

    fn is_label(&self, root: &Value, key: &Value) -> bool {
        !matches!(key.as_str(), Some("change" | "values" | "expressions"))
            && super::gather::is_entry(root)
    }

    fn is_kind(&self, key: &Value) -> bool {
        key.as_str() == Some("type")
    }
}
