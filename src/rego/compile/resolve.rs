//! Resolves the names in rules and their literals.

use std::collections::BTreeSet;
use std::mem::{replace, take};

use super::metadata::Chain;
use super::names::{Global, Names};
use super::resolved::{Branch, Closure, Literal, LiteralKind, Query, Term, TermKind};
use super::scopes::{Scopes, pattern_variables};
use crate::rego::ast::{self, RuleKind};
use crate::rego::ir::{Callee, Replacement};
use crate::rego::program::{NodeId, Reads};
use crate::rego::{Error, ErrorKind, Span};
use crate::value::{Str, Value};

pub struct Resolver<'a> {
    pub(super) names: &'a Names<'a>,
    pub(super) chain: Chain,
    pub(super) scopes: Scopes,
    /// Every function that some `with` replaces.
    mocked: &'a mut Vec<Callee>,
    pub uses: BTreeSet<NodeId>,
    pub input_paths: BTreeSet<Vec<Str>>,
    /// What is read under a `with input as`, which `uses` and `input_paths` lack.
    pub elsewhere: Reads,
    pub prints: bool,
    /// The parts of the input that were handed to a builtin which reads only some of them. A function that replaces
    /// the builtin may read the rest.
    pub input_arguments: Vec<(Callee, Vec<Str>)>,
}

impl<'a> Resolver<'a> {
    pub fn new(names: &'a Names<'a>, chain: Chain, mocked: &'a mut Vec<Callee>) -> Resolver<'a> {
        Resolver {
            names,
            chain,
            scopes: Scopes::default(),
            mocked,
            uses: BTreeSet::new(),
            input_paths: BTreeSet::new(),
            elsewhere: Reads::default(),
            prints: false,
            input_arguments: Vec::new(),
        }
    }

    pub fn branch(&mut self, rule: &ast::Rule, branch: &ast::Branch) -> Result<Branch, Error> {
        self.scopes = Scopes::default();
        self.scopes
            .enter(rule.path.iter().chain([&branch.value]), &branch.body);
        let parameters = if let RuleKind::Function(parameters) = &rule.kind {
            &parameters[..]
        } else {
            &[]
        };
        let slots: Vec<_> = parameters.iter().map(|_| self.scopes.fresh()).collect();
        for (parameter, slot) in parameters.iter().zip(slots) {
            for (name, span) in pattern_variables(parameter) {
                match &parameter.kind {
                    _ if self.scopes.declared(name).is_some() => continue,
                    ast::TermKind::Var(_) => self.scopes.name(name, slot, span)?,
                    _ => self.scopes.declare(name, span)?,
                };
            }
        }
        Ok(Branch {
            span: branch.span,
            parameters: self.terms(parameters)?,
            body: self.body(&branch.body)?,
            keys: self.terms(&rule.path)?,
            value: self.term(&branch.value)?,
            variables: take(&mut self.scopes.variables),
        })
    }

    /// As in OPA, each expression's value is kept, and a lone expression that does not iterate may
    /// be `false`.
    pub fn query(&mut self, query: &[ast::Literal]) -> Result<Query, Error> {
        self.scopes.enter([], query);
        let mut body = Vec::new();
        let mut expressions = Vec::new();
        for source in query {
            let Some(mut literal) = self.literal(source)? else {
                continue;
            };
            let span = literal.span;
            let inner = if let LiteralKind::With(_, inner) = &mut literal.kind {
                &mut **inner
            } else {
                &mut literal
            };
            let mut check = None;
            let slot = if let LiteralKind::Test(term) = &inner.kind {
                let slot = self.scopes.fresh();
                let value = Term {
                    span,
                    kind: TermKind::Variable(slot),
                };
                check =
                    (query.len() > 1 || iterates(term)).then(|| LiteralKind::Test(value.clone()));
                inner.kind = LiteralKind::Unify(value, term.clone());
                Some(slot)
            } else {
                None
            };
            body.push(literal);
            body.extend(check.map(|kind| Literal { span, kind }));
            expressions.push((span, slot));
        }
        let mut variables = take(&mut self.scopes.variables);
        // A query's caller reads every variable, so none may look unused and be left unbound.
        variables
            .iter_mut()
            .for_each(|variable| variable.mentions += 2);
        Ok(Query {
            body,
            expressions,
            variables,
        })
    }

    fn body(&mut self, body: &[ast::Literal]) -> Result<Vec<Literal>, Error> {
        body.iter()
            .filter_map(|literal| self.literal(literal).transpose())
            .collect()
    }

    pub(super) fn closure(
        &mut self,
        head: &[&ast::Term],
        body: &[ast::Literal],
    ) -> Result<Closure, Error> {
        self.scopes.enter(head.iter().copied(), body);
        let body = self.body(body)?;
        let head = head
            .iter()
            .map(|term| self.term(term))
            .collect::<Result<_, _>>()?;
        Ok(Closure {
            head,
            body,
            captures: self.scopes.leave(),
        })
    }

    /// `None` for a literal that only declares.
    fn literal(&mut self, literal: &ast::Literal) -> Result<Option<Literal>, Error> {
        let replacements = literal
            .with
            .iter()
            .map(|with| self.replacement(with))
            .collect::<Result<Vec<_>, _>>()?;
        let is_whole_input =
            |it: &Replacement<Term>| matches!(it, Replacement::Input(path, _) if path.is_empty());
        if !replacements.iter().any(is_whole_input) {
            return self.literal_under(literal, replacements);
        }
        let (uses, paths) = (take(&mut self.uses), take(&mut self.input_paths));
        let resolved = self.literal_under(literal, replacements);
        (self.elsewhere.uses).extend(replace(&mut self.uses, uses));
        (self.elsewhere.input_paths).extend(replace(&mut self.input_paths, paths));
        resolved
    }

    fn literal_under(
        &mut self,
        literal: &ast::Literal,
        replacements: Vec<Replacement<Term>>,
    ) -> Result<Option<Literal>, Error> {
        let kind = match &literal.kind {
            ast::LiteralKind::Term(term) => self.statement(term)?,
            ast::LiteralKind::Unify(left, right) => {
                LiteralKind::Unify(self.term(left)?, self.term(right)?)
            }
            ast::LiteralKind::Assign(pattern, value) => {
                let value = self.term(value)?;
                if !matches!(
                    pattern.kind,
                    ast::TermKind::Var(_) | ast::TermKind::Array(_) | ast::TermKind::Object(_)
                ) {
                    let error = Error::new(
                        ErrorKind::Compile,
                        pattern.span,
                        "`:=` cannot assign to this",
                    );
                    return Err(
                        error.with_help("Put a variable on its left, or compare with `==`.")
                    );
                }
                LiteralKind::Unify(self.declaration(pattern)?, value)
            }
            ast::LiteralKind::Not(inner) => match self.literal(inner)? {
                Some(inner) => LiteralKind::Not(Box::new(inner)),
                None => return Ok(None),
            },
            ast::LiteralKind::NotBody(body) => LiteralKind::NotBody(self.closure(&[], body)?),
            ast::LiteralKind::Some(names) => {
                for (name, span) in names.iter().filter(|(name, _)| name != "_") {
                    self.scopes.declare(name, *span)?;
                }
                return Ok(None);
            }
            ast::LiteralKind::SomeIn { key, value, domain } => {
                let domain = self.term(domain)?;
                let (value, key) = self.member_declaration(value, key.as_ref())?;
                LiteralKind::SomeIn { key, value, domain }
            }
            ast::LiteralKind::Every {
                key,
                value,
                domain,
                body,
            } => {
                let domain = self.term(domain)?;
                self.scopes.enter([], body);
                let (value, key) = self.member_declaration(value, key.as_ref())?;
                let head = [value].into_iter().chain(key).collect();
                let body = self.body(body)?;
                LiteralKind::Every {
                    domain,
                    body: Closure {
                        head,
                        body,
                        captures: self.scopes.leave(),
                    },
                }
            }
        };
        let inner = Literal {
            span: literal.span,
            kind,
        };
        if replacements.is_empty() {
            return Ok(Some(inner));
        }
        Ok(Some(Literal {
            span: literal.span,
            kind: LiteralKind::With(replacements, Box::new(inner)),
        }))
    }

    fn declaration(&mut self, pattern: &ast::Term) -> Result<Term, Error> {
        for (name, span) in pattern_variables(pattern) {
            self.scopes.declare(name, span)?;
        }
        self.term(pattern)
    }

    /// The key and the value are one pattern, so they may share a variable.
    fn member_declaration(
        &mut self,
        value: &ast::Term,
        key: Option<&ast::Term>,
    ) -> Result<(Term, Option<Term>), Error> {
        let both = ast::Term {
            span: value.span,
            kind: ast::TermKind::Array(key.into_iter().chain([value]).cloned().collect()),
        };
        for (name, span) in pattern_variables(&both) {
            self.scopes.declare(name, span)?;
        }
        Ok((
            self.term(value)?,
            key.map(|key| self.term(key)).transpose()?,
        ))
    }

    /// A term that stands alone, where a call may take its result as one more argument.
    fn statement(&mut self, term: &ast::Term) -> Result<LiteralKind, Error> {
        if let ast::TermKind::Call(name, arguments) = &term.kind {
            let arity = self.arity(name);
            if name == &["print"] && arity.is_none() {
                self.prints = true;
                let operands = arguments.iter().map(|argument| self.values_of(argument));
                return Ok(LiteralKind::Print(operands.collect::<Result<_, _>>()?));
            }
            if let Some((result, inputs)) = arguments
                .split_last()
                .filter(|(_, inputs)| Some(inputs.len()) == arity)
            {
                let call = self.call(name, inputs, term.span)?;
                return Ok(LiteralKind::Returns {
                    call: Term {
                        span: term.span,
                        kind: call,
                    },
                    result: self.term(result)?,
                });
            }
        }
        Ok(LiteralKind::Test(self.term(term)?))
    }

    fn replacement(&mut self, with: &ast::With) -> Result<Replacement<Term>, Error> {
        let refusal = |span: Span, message: &str| {
            let help =
                "`with` replaces `input`, `data`, a constant path below either, or a function.";
            Error::new(ErrorKind::Compile, span, message).with_help(help)
        };
        let (root, keys) = constant_reference(&with.target)
            .ok_or_else(|| refusal(with.target.span, "this is not constant"))?;
        if let Some(target) = self.function_named(root, &keys) {
            self.mocked.push(target);
            let named = constant_reference(&with.value)
                .filter(|(root, _)| self.scopes.declared(root).is_none());
            let Some(mock) = named.and_then(|(root, keys)| self.function_named(root, &keys)) else {
                return Ok(Replacement::Result(target, self.term(&with.value)?));
            };
            if let Callee::Function(node) = mock {
                self.uses.insert(node);
            }
            if self.arity_of(mock) != self.arity_of(target) {
                return Err(refusal(
                    with.value.span,
                    "this function takes another number of arguments than the one it replaces",
                ));
            }
            return Ok(Replacement::Function(target, mock));
        }
        match self.names.global(root) {
            Some(Global::Input(path)) => Ok(Replacement::Input(
                [path, keys].concat(),
                self.term(&with.value)?,
            )),
            Some(Global::Data(path)) => Ok(Replacement::Data(
                [path, keys].concat(),
                self.term(&with.value)?,
            )),
            None => Err(refusal(with.target.span, "`with` cannot replace this")),
        }
    }

    /// A function that a reference names without calling it. A rule hides a builtin of its name.
    fn function_named(&self, root: &Str, keys: &[Value]) -> Option<Callee> {
        let parts = keys.iter().map(|key| key.as_str().map(Str::from));
        let name: Vec<Str> = std::iter::once(Some(root.clone()))
            .chain(parts)
            .collect::<Option<_>>()?;
        match self.names.function(&name)? {
            (Callee::Function(_), 0) => None,
            (callee @ Callee::Function(_), _) => Some(callee),
            (callee, _) => self.names.global(root).is_none().then_some(callee),
        }
    }

    fn arity_of(&self, callee: Callee) -> Option<usize> {
        match callee {
            Callee::Builtin(builtin, _) => Some(builtin.params.len()),
            Callee::Host(name) => self.names.provided(name).map(|(_, arity)| arity),
            Callee::Function(node) => match self.names.tree[node].kind {
                crate::rego::program::NodeKind::Function(arity) => Some(arity),
                _ => None,
            },
        }
    }
}

fn constant_reference(term: &ast::Term) -> Option<(&Str, Vec<Value>)> {
    match &term.kind {
        ast::TermKind::Var(root) => Some((root, Vec::new())),
        ast::TermKind::Ref(head, keys) => {
            let key = |key: &ast::Term| {
                if let ast::TermKind::Scalar(key) = &key.kind {
                    Some(key.clone())
                } else {
                    None
                }
            };
            Some((
                constant_reference(head)?.0,
                keys.iter().map(key).collect::<Option<_>>()?,
            ))
        }
        _ => None,
    }
}

fn iterates(term: &Term) -> bool {
    let has_variable = |keys: &[Term]| {
        keys.iter()
            .any(|key| matches!(key.kind, TermKind::Variable(_)) || iterates(key))
    };
    match &term.kind {
        TermKind::Input(keys) | TermKind::Data(keys) => has_variable(keys),
        TermKind::Ref(head, keys) => iterates(head) || has_variable(keys),
        TermKind::Build(_, items) | TermKind::Call(_, items) => items.iter().any(iterates),
        TermKind::Walk(_) => true,
        _ => false,
    }
}
