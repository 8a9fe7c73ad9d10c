//! Places each rule at the constant part of its path.

use crate::rego::ast::{Module, Rule, RuleKind, TermKind};
use crate::rego::program::{Definition, DefinitionId, DefinitionKind, NodeKind, Tree};
use crate::rego::{Error, ErrorKind};
use crate::value::Value;

pub fn plant(modules: &[Module]) -> Result<(Tree, Vec<Definition>), Error> {
    let mut tree = Tree::new();
    let mut definitions = Vec::new();
    for module in modules {
        let package = || module.package.iter().cloned().map(Value::from);
        tree.insert(package());
        for rule in &module.rules {
            let constant = rule.path.iter().map_while(|key| match &key.kind {
                TermKind::Scalar(key) => Some(key.clone()),
                _ => None,
            });
            let constant: Vec<Value> = constant.collect();
            let kind = node_kind(rule, constant.len() < rule.path.len());
            let named = tree.insert(package().chain([rule.name.clone().into()]));
            tree[named].is_rule_name = true;
            let node = tree.insert(tree[named].path.clone().into_iter().chain(constant));
            let id = DefinitionId(definitions.len());
            let own = &mut tree[node];
            if ![NodeKind::Branching, kind].contains(&own.kind) {
                let message = format!(
                    "{} is defined as {} and as {}",
                    own.name(),
                    describe(own.kind),
                    describe(kind)
                );
                return Err(mistake(rule, message, "Give one of them another name."));
            }
            own.kind = kind;
            if !rule.is_default {
                own.definitions.push(id);
            } else if own.default.replace(id).is_some() {
                return Err(mistake(
                    rule,
                    format!("{} has more than one default", own.name()),
                    "Keep one of them.",
                ));
            }
            definitions.push(Definition {
                id,
                package: module.package.clone(),
                name: rule.name.clone(),
                kind: match (&rule.kind, kind) {
                    (_, NodeKind::Function(_)) => DefinitionKind::Function,
                    (RuleKind::Contains, _) => DefinitionKind::Contains,
                    _ => DefinitionKind::Value,
                },
                is_default: rule.is_default,
                span: rule.span,
                head_span: rule.head_span,
                annotations: Vec::new(),
                node,
                branches: Vec::new(),
                uses: Default::default(),
                of_given_input: None,
                input_paths: Default::default(),
                asks_where_holes_are: false,
                is_observant: false,
            });
        }
    }
    for definition in &definitions {
        let node = &tree[definition.node];
        if let Some(child) = node
            .children
            .values()
            .next()
            .filter(|_| node.kind != NodeKind::Object)
        {
            let message = format!(
                "{} conflicts with {}, which lies inside it",
                node.name(),
                tree[*child].name()
            );
            let error = Error::new(ErrorKind::Compile, definition.head_span, message);
            return Err(error.with_help("Give one of them another name."));
        }
    }
    Ok((tree, definitions))
}

fn node_kind(rule: &Rule, has_variable_key: bool) -> NodeKind {
    match &rule.kind {
        RuleKind::Function(parameters) if !parameters.is_empty() => {
            NodeKind::Function(parameters.len())
        }
        _ if has_variable_key => NodeKind::Object,
        RuleKind::Contains => NodeKind::Set,
        _ => NodeKind::Complete,
    }
}

fn describe(kind: NodeKind) -> String {
    match kind {
        NodeKind::Function(1) => "a function of 1 argument".to_owned(),
        NodeKind::Function(arity) => format!("a function of {arity} arguments"),
        NodeKind::Set => "a set".to_owned(),
        NodeKind::Complete => "a single value".to_owned(),
        NodeKind::Object | NodeKind::Branching => "an object".to_owned(),
    }
}

fn mistake(rule: &Rule, message: String, help: &str) -> Error {
    Error::new(ErrorKind::Compile, rule.head_span, message).with_help(help)
}
