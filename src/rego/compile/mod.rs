//! From syntax to a [`Program`]: rules into a tree, names into slots, bodies into steps in a safe
//! order.
//!
//! Whatever does not depend on the input is done here, once. An author therefore hears of unknown
//! functions, unsafe variables and recursion before any plan is read, and the evaluator never looks
//! up a variable by name. `tree` places the rules, `resolve` settles what each name means, `lower`
//! orders the bodies and flattens them to steps, and `probes` finds the iterations that an index
//! can shorten.

mod analysis;
mod lower;
mod metadata;
mod names;
mod probes;
mod resolve;
mod resolved;
mod scopes;
mod terms;
mod tree;
mod types;
mod unify;

use super::ast::{Literal, Module};
use super::program::Program;
use super::{Error, Sources};
use lower::Lowering;
use names::Names;
use resolve::Resolver;

/// A function that the evaluator's [`super::Host`] answers.
#[derive(Clone, Copy, Debug)]
pub struct HostFunction {
    pub name: &'static str,
    pub arity: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CompileOptions<'a> {
    pub host: &'a [HostFunction],
    /// For [`super::Evaluator::query`].
    pub query: Option<&'a [Literal]>,
}

impl Program {
    /// The error lists every rule that has a mistake.
    pub fn compile(
        sources: &Sources,
        modules: &[Module],
        options: CompileOptions<'_>,
    ) -> Result<Program, Error> {
        let (tree, mut definitions) = tree::plant(modules)?;
        let chains = metadata::attach(modules, &mut definitions);

        let mut errors = Vec::new();
        let mut prints = false;
        let mut strings = Default::default();
        let mut mocked = Vec::new();
        let mut resolved = Vec::new();
        let mut input_arguments = Vec::new();
        let mut pending = definitions.iter_mut().zip(chains);
        for module in modules {
            let names = Names::of(module, &tree, options.host);
            for (rule, (definition, chain)) in module.rules.iter().zip(pending.by_ref()) {
                let mut resolver = Resolver::new(&names, chain, &mut mocked);
                let branches = rule
                    .branches
                    .iter()
                    .map(|branch| resolver.branch(rule, branch));
                resolved.push(
                    branches
                        .collect::<Result<Vec<_>, _>>()
                        .map_err(|error| errors.push(error)),
                );
                definition.asks_where_holes_are = analysis::note_strings(rule, &mut strings);
                definition.is_observant = definition.asks_where_holes_are
                    || resolver.prints
                    || analysis::calls_host(rule, options.host);
                prints |= resolver.prints;
                definition.uses = resolver.uses;
                definition.input_paths = resolver.input_paths;
                definition.add_reads_of_another_input(resolver.elsewhere);
                input_arguments.push(resolver.input_arguments);
            }
        }
        let names = Names::outside(&tree, options.host);
        let query = options
            .query
            .map(|query| Resolver::new(&names, Default::default(), &mut mocked).query(query));
        let query = query.and_then(|query| query.map_err(|error| errors.push(error)).ok());

        for (definition, arguments) in definitions.iter_mut().zip(input_arguments) {
            let replaced = arguments
                .into_iter()
                .filter(|(callee, _)| mocked.contains(callee));
            definition
                .input_paths
                .extend(replaced.map(|(_, path)| path));
        }

        let mut sites = Vec::new();
        for (definition, branches) in definitions.iter_mut().zip(resolved) {
            for branch in branches.unwrap_or_default() {
                match Lowering::new(&tree, &mocked, &mut sites, &branch.variables).branch(&branch) {
                    Ok(lowered) => definition.branches.push(lowered),
                    Err(error) => errors.push(error),
                }
            }
        }
        let query = query
            .map(|query| Lowering::new(&tree, &mocked, &mut sites, &query.variables).query(&query));
        let query = query.and_then(|query| query.map_err(|error| errors.push(error)).ok());
        errors.sort_by_key(Error::span);
        if let Some(error) = Error::first_of(errors) {
            return Err(error);
        }

        let mut program = Program {
            sources: sources.clone(),
            tree,
            definitions,
            query,
            sites,
            prints,
            strings,
            patterns: Default::default(),
        };
        let order = analysis::dependency_order(&program)?;
        analysis::mark_uniform_rules(&mut program);
        analysis::mark_rules_that_ask_where_holes_are(&mut program, &order);
        probes::attach(&mut program, &order);
        Ok(program)
    }
}
