//! A compiled policy, and which of its rules are to run.

use std::collections::BTreeSet;
use std::sync::Arc;

use miette::miette;

use super::bundled::Skipped;
use super::misnamed::{self, NearMiss};
use super::{
    Disabled, Framework, Level, Loaded, Metadata, PolicyFile, Rule, Severity, Target, extensions,
    google, missing_data, narrowing, parameters, required,
};
use crate::notice::Notice;
use crate::rego::ast::Module;
use crate::rego::{CompileOptions, Definition, DefinitionId, DefinitionKind, Program, Sources};
use crate::text::nearest_first;
use crate::value::{Str, Value};

/// `-n`, `--rule` and `--require`. Without the first two, every package's `deny`, `violation` and `warn` rules run.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub namespaces: Vec<String>,
    pub rules: Vec<String>,
    /// Rules that must be true. They run beside the others.
    pub required: Vec<String>,
    /// Of the chosen rules, only those that are mapped to it run.
    pub framework: Option<Framework>,
    pub disabled: Vec<Disabled>,
}

impl Selection {
    /// Whether no rule or package is named.
    pub fn is_default(&self) -> bool {
        self.namespaces.is_empty() && self.rules.is_empty() && self.required.is_empty()
    }

    /// Whether all of the package's conventional rules are to run.
    fn covers(&self, package: &str) -> bool {
        let is_everything = self.namespaces.is_empty() && self.rules.is_empty();
        is_everything || self.namespaces.iter().any(|it| names_package(it, package))
    }
}

/// Whether a namespace, which may be a glob as in conftest, names the package.
fn names_package(namespace: &str, package: &str) -> bool {
    let name = without_data(namespace);
    package == name || glob::Pattern::new(name).is_ok_and(|glob| glob.matches(package))
}

/// A compiled program with its data, and the rules of it that give findings.
pub struct Policy {
    pub program: Arc<Program>,
    pub data: Value,
    pub rules: Vec<Arc<Rule>>,
    /// Those that `--disable` or `--framework` keeps from running.
    pub left_out: Arc<[Rule]>,
    pub files: Vec<PolicyFile>,
    pub libraries: Vec<google::Library>,
    /// The constant start of each reference to `input` that the rules can reach. The empty path is all of it.
    pub input_paths: BTreeSet<Vec<Str>>,
    /// The same for the rules that are not bundled.
    pub own_input_paths: BTreeSet<Vec<Str>>,
    /// Those of them that are not only read under a `with input as`, and so must be in the input that is given.
    pub expected_paths: BTreeSet<Vec<Str>>,
    /// Likely mistakes in the policy.
    pub notices: Vec<Notice>,
    /// Whether a builtin that fails is an error, where it would be undefined.
    pub strict_builtin_errors: bool,
}

impl Policy {
    #[cfg(test)]
    pub fn new(loaded: Loaded, selection: &Selection) -> miette::Result<Self> {
        Self::beside_skipped(loaded, Vec::new(), selection)
    }

    /// Compiles the policy, and lists among its rules the bundled ones that were left out of it. It is an error if
    /// there is no rule.
    pub fn beside_skipped(
        loaded: Loaded,
        skipped: Vec<Skipped>,
        selection: &Selection,
    ) -> miette::Result<Self> {
        let Loaded {
            sources,
            modules,
            data,
            files,
            libraries,
            newer_edition,
        } = loaded;
        let options = CompileOptions {
            host: extensions::FUNCTIONS,
            query: None,
        };
        let program = Program::compile(&sources, &modules, options)
            .map_err(|error| error.diagnose(&sources))?;
        if let Some(shape) = parameters::Shape::declared_in(&modules) {
            shape.check_rules(&program, &data)?;
        }
        let required = choose_required(&program, selection)?;
        let mut chosen = choose(&program, selection, &required)?;
        let is_required =
            |definition: &Definition| required.iter().any(|it| it.id == definition.id);
        chosen.retain(|definition| !is_required(definition));
        let mut rules = chosen.clone();
        rules.extend(first_of_each_rule(&required));
        chosen.extend(&required);
        let exceptions = program
            .definitions()
            .iter()
            .filter(|it| it.name == "exception");
        let exceptions =
            exceptions.filter(|it| chosen.iter().any(|rule| rule.package == it.package));
        let running: Vec<_> = chosen
            .iter()
            .copied()
            .chain(exceptions)
            .map(|it| it.id)
            .collect();
        let mut input_paths = program.input_paths(running.iter().copied());
        // A plan of another kind must still be refused, as the skipped rules would not find it.
        input_paths.extend(skipped.first().map(|_| vec!["resource_changes".into()]));
        let own = chosen.iter().filter(|it| !is_bundled(it));
        let own_input_paths = program.input_paths(own.clone().map(|it| it.id));
        let expected_paths = program.paths_of_given_input(own.map(|it| it.id));

        let sources = Arc::new(sources);
        let compiled = |it: &&Definition| {
            let rule = rule_of(it, is_required(it), &program, &sources);
            (it.span.file, rule)
        };
        let mut rules: Vec<_> = rules.iter().map(compiled).collect();
        if !skipped.is_empty() {
            let listed = |it: Skipped| (it.file, skipped_rule(it, &sources));
            rules.extend(skipped.into_iter().map(listed));
            rules.sort_by_key(|(file, rule)| (*file, rule.line));
        }
        let mut rules: Vec<_> = rules.into_iter().map(|(_, rule)| rule).collect();
        for (index, library) in libraries.iter().enumerate() {
            rules.extend(constraint_rules(index, library));
        }
        if libraries
            .iter()
            .any(|library| library.constraints.is_empty())
        {
            let help = "a template does nothing by itself: copy constraints, as from samples/, into policies/constraints/";
            return Err(miette!(
                help = help,
                "the policy library has no constraints, so there are no rules to run"
            ));
        }
        let near_misses = near_misses(&program, &running, |package| selection.covers(package));
        if rules.is_empty() {
            return Err(no_rules(&program, &near_misses));
        }
        let mut notices: Vec<_> = near_misses
            .iter()
            .map(|miss| miss.notice(&program))
            .collect();
        notices.extend(missing_data::notices(&program, &modules, &data, &running));
        notices.extend(misplaced_parameters(&chosen, &modules, &data));
        let (left_out, of_narrowing) = narrowing::narrow(&mut rules, selection)?;
        notices.extend(of_narrowing);
        notices.extend(newer_edition);
        let rules = rules
            .into_iter()
            .enumerate()
            .map(|(index, rule)| Arc::new(Rule { index, ..rule }))
            .collect();
        Ok(Self {
            program: Arc::new(program),
            data,
            rules,
            left_out: left_out.into(),
            files,
            libraries,
            input_paths,
            own_input_paths,
            expected_paths,
            notices,
            strict_builtin_errors: false,
        })
    }
}

fn is_bundled(definition: &Definition) -> bool {
    definition
        .package
        .first()
        .is_some_and(|root| root == "builtin")
}

/// Beside a user's own rules, data with a parameter's name may well be theirs.
fn misplaced_parameters(
    chosen: &[&Definition],
    modules: &[Module],
    data: &Value,
) -> Option<Notice> {
    let shape = parameters::Shape::declared_in(modules)?;
    shape
        .misplaced(data)
        .filter(|_| chosen.iter().all(|it| is_bundled(it)))
}

/// The nearly named rules in the packages that `is_wanted` accepts. What a rule uses is a helper, even if that rule was
/// left out of this run.
fn near_misses<'a>(
    program: &'a Program,
    running: &[DefinitionId],
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<NearMiss<'a>> {
    let definitions = program.definitions().iter();
    let conventional = definitions
        .clone()
        .filter(|it| is_conventional(it, program));
    let used = program.reachable(conventional.map(|it| it.id).chain(running.iter().copied()));
    let unused = definitions.filter(|it| {
        !used.contains(&it.id)
            && can_run(it, program)
            && !is_in_test_file(it, program)
            && !it.name.starts_with("test_")
            && !package_of(it).ends_with("_test")
            && is_wanted(&package_of(it))
    });
    misnamed::among(unused, program)
}

fn is_in_test_file(definition: &Definition, program: &Program) -> bool {
    let file = program.sources().file(definition.span.file);
    file.name.ends_with("_test.rego")
}

fn package_of(definition: &Definition) -> String {
    definition.package.join(".")
}

fn path_of(definition: &Definition) -> String {
    format!("{}.{}", package_of(definition), definition.name)
}

/// Whether it can give a finding of its own: not a function, nor `default deny := false`.
fn can_run(definition: &Definition, program: &Program) -> bool {
    let default = program
        .sources()
        .text(definition.span)
        .split_once('=')
        .map(|(_, value)| value.trim());
    let says_nothing =
        definition.is_default && matches!(default, Some("false" | "[]" | "{}" | "set()" | "null"));
    definition.kind != DefinitionKind::Function && !says_nothing
}

/// A test's fixtures often have names such as `violation_plan`.
fn is_conventional(definition: &Definition, program: &Program) -> bool {
    let is_fixture = is_in_test_file(definition, program)
        && (definition.kind != DefinitionKind::Contains
            || package_of(definition).ends_with("_test"));
    Level::of(&definition.name).is_some() && can_run(definition, program) && !is_fixture
}

/// Every definition of the rules that must be true.
fn choose_required<'a>(
    program: &'a Program,
    selection: &Selection,
) -> miette::Result<Vec<&'a Definition>> {
    let candidates = || {
        program
            .definitions()
            .iter()
            .filter(|it| required::can_be_true(it))
    };
    let paths: BTreeSet<_> = selection
        .required
        .iter()
        .map(|it| without_data(it))
        .collect();
    for path in &paths {
        let shown = path.escape_debug();
        if selection.rules.iter().any(|it| without_data(it) == *path) {
            let help = "keep --require if the rule is true of a good plan, and --rule if it gives violations";
            return Err(miette!(
                help = help,
                "both --rule and --require name `{shown}`"
            ));
        }
        if candidates().all(|it| path_of(it) != *path) {
            let lead = "--require takes PACKAGE.RULE, one of";
            let help = alternatives(path, candidates().map(path_of), lead);
            return Err(miette!(
                help = help,
                "the policy has no rule `{shown}` that could be true"
            ));
        }
    }
    Ok(candidates()
        .filter(|it| paths.contains(path_of(it).as_str()))
        .collect())
}

/// A `default` says least about its rule, so it is the first only where there is no other.
fn first_of_each_rule<'a>(definitions: &[&'a Definition]) -> Vec<&'a Definition> {
    let mut first = definitions.to_vec();
    first.sort_by_key(|it| (path_of(it), it.is_default));
    first.dedup_by_key(|it| path_of(it));
    first
}

fn choose<'a>(
    program: &'a Program,
    selection: &Selection,
    required: &[&Definition],
) -> miette::Result<Vec<&'a Definition>> {
    let conventional = || {
        program
            .definitions()
            .iter()
            .filter(|definition| is_conventional(definition, program))
    };
    if selection.namespaces.is_empty() && selection.rules.is_empty() {
        return Ok(conventional().collect());
    }
    let mut chosen = BTreeSet::new();
    for namespace in &selection.namespaces {
        let name = without_data(namespace);
        let is_named = |package: &str| names_package(namespace, package);
        let found: Vec<_> = conventional()
            .filter(|it| is_named(&package_of(it)))
            .map(|it| it.id)
            .collect();
        if found.is_empty() && !required.iter().any(|it| is_named(&package_of(it))) {
            let help = match near_misses(program, &[], is_named).first() {
                Some(miss) => miss.advice(program),
                None => alternatives(
                    name,
                    conventional().map(package_of),
                    "the packages with rules to run are",
                ),
            };
            return Err(miette!(
                help = help,
                "the namespace `{}` has no rules to run",
                name.escape_debug()
            ));
        }
        chosen.extend(found);
    }
    let runnable = || {
        program
            .definitions()
            .iter()
            .filter(|definition| can_run(definition, program))
    };
    for rule in &selection.rules {
        let path = without_data(rule);
        let found: Vec<_> = runnable()
            .filter(|it| path_of(it) == path)
            .map(|it| it.id)
            .collect();
        if found.is_empty() {
            let help = alternatives(
                path,
                runnable().map(path_of),
                "--rule takes PACKAGE.RULE, one of",
            );
            return Err(miette!(
                help = help,
                "the policy has no rule `{}` to run",
                path.escape_debug()
            ));
        }
        chosen.extend(found);
    }
    Ok(chosen
        .into_iter()
        .map(|id| program.definition(id))
        .collect())
}

fn without_data(name: &str) -> &str {
    name.strip_prefix("data.").unwrap_or(name)
}

const CONVENTION: &str =
    "the rules to run are named deny, violation or warn, each with an optional _suffix";

const OTHER_NAMES: &str = "`--rule PACKAGE.RULE` runs another rule that gives violations, and `--require PACKAGE.RULE` \
                           one that must be true";

/// What the user may have meant, the most alike first.
fn alternatives(typed: &str, names: impl Iterator<Item = String>, lead: &str) -> String {
    let names: BTreeSet<String> = names.collect();
    let mut names = nearest_first(typed, names.iter().map(String::as_str));
    if names.is_empty() {
        return format!("{CONVENTION}; {OTHER_NAMES}");
    }
    let more = if names.len() > 8 { ", …" } else { "" };
    names.truncate(8);
    format!("{lead}: {}{more}", names.join(", ").escape_debug())
}

fn no_rules(program: &Program, near_misses: &[NearMiss]) -> miette::Report {
    if let Some(miss) = near_misses.first() {
        let help = format!("{}; {CONVENTION}", miss.advice(program));
        return miette!(help = help, "the policy has no rules to run");
    }
    let definitions = || program.definitions().iter();
    let shown = |definition: &Definition| path_of(definition).escape_debug().to_string();
    // A rule with one value may mean either, and the wrong flag would invert the gate.
    let set = definitions().rfind(|it| it.kind == DefinitionKind::Contains);
    let advice = match (definitions().find(|it| required::is_approving(it)), set) {
        (Some(rule), _) => format!(
            "if a rule must be true, pass it as in `--require {}`",
            shown(rule)
        ),
        (None, Some(rule)) => format!(
            "to run one with another name, pass it as in `--rule {}`",
            shown(rule)
        ),
        (None, None) => OTHER_NAMES.to_owned(),
    };
    let help = format!("{CONVENTION}; {advice}");
    miette!(help = help, "the policy has no rules to run")
}

fn rule_of(
    definition: &Definition,
    is_required: bool,
    program: &Program,
    sources: &Arc<Sources>,
) -> Rule {
    let annotations = definition
        .annotations
        .iter()
        .map(|annotation| Metadata::of_annotation(&annotation.fields));
    Rule {
        index: 0,
        package: package_of(definition),
        name: definition.name.to_string(),
        path: path_of(definition),
        level: Level::of(&definition.name)
            .filter(|_| !is_required)
            .map_or(Level::Deny, |(level, _)| level),
        is_required,
        file: program.sources().file(definition.span.file).name.clone(),
        line: program.sources().line(definition.span),
        metadata: annotations.fold(Metadata::default(), |nearer, wider| nearer.or(&wider)),
        target: Target::Definition(definition.id),
        sources: Arc::clone(sources),
    }
}

fn skipped_rule(skipped: Skipped, sources: &Arc<Sources>) -> Rule {
    Rule {
        index: 0,
        package: skipped.package.to_owned(),
        name: skipped.name.to_owned(),
        path: format!("{}.{}", skipped.package, skipped.name),
        level: Level::of(skipped.name).map_or(Level::Deny, |(level, _)| level),
        is_required: false,
        file: sources.file(skipped.file).name.clone(),
        line: skipped.line,
        metadata: skipped.metadata,
        target: Target::Skipped,
        sources: Arc::clone(sources),
    }
}

fn constraint_rules(library: usize, of: &google::Library) -> impl Iterator<Item = Rule> {
    of.constraints
        .iter()
        .enumerate()
        .map(move |(index, constraint)| Rule {
            index: 0,
            package: constraint.template.kind.clone(),
            name: constraint.name.clone(),
            path: constraint.full_name(),
            level: Level::Violation,
            is_required: false,
            file: constraint.file.clone(),
            line: constraint.line,
            metadata: Metadata {
                id: Some(constraint.full_name()),
                description: constraint.description.clone(),
                severity: constraint.severity.as_deref().and_then(Severity::named),
                ..Metadata::default()
            },
            target: Target::Constraint {
                library,
                constraint: index,
            },
            sources: Arc::new(constraint.template.program.sources().clone()),
        })
}
