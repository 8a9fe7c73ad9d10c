//! Terraform's expressions, evaluated to what is certain of their value at apply.
//!
//! An expression that fails stops the apply, so a result need only be right where evaluation succeeds. The exception
//! is inside `try` and `can`, which is why every step that may fail says so.

mod access;
mod blocks;
mod calls;
mod constraint;
mod files;
mod loops;
mod names;
mod operators;

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};

use super::facts::Facts;
use super::holes::Ledger;
use super::term::{Form, Term, Trail, surely_unify, unify};
use super::world::{ModuleId, World};
use crate::hcl::{Expr, Part};
use crate::plan::InstanceKey;
use crate::value::{Number, Str, Types};

pub use access::lookup;
use files::FileLedger;

/// Chains of locals, variables and outputs recurse; past this many levels, a value is unknown.
const DEEPEST: usize = 600;

/// Evaluation surely fails.
#[derive(Debug)]
pub struct Fails;

pub type Outcome = Result<Term, Fails>;

/// What names mean where an expression stands.
#[derive(Clone, Default)]
pub struct Scope {
    pub module: ModuleId,
    /// The resource or call that the expression belongs to, and the key of its instance.
    pub repetition: Option<(Repeated, InstanceKey)>,
    pub bindings: Vec<(Str, Term)>,
    /// In a row of the table of facts, which has functions of its own and no other names than its bindings.
    pub is_fact: bool,
    /// In a template that a function renders, which also has no other names than its bindings.
    pub is_template: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Repeated {
    Resource(Str),
    Call(Str),
}

/// Something that is evaluated once for each instance of a module.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Slot {
    Variable(Str),
    Local(Str),
    Output(Str),
    ForEach(Repeated),
    Instances(Repeated),
    Attribute(usize, Str),
    Argument(usize, Str),
}

pub struct Evaluator<'a> {
    pub world: World<'a>,
    pub facts: &'a Facts,
    pub ledger: Ledger<'a>,
    pub files: FileLedger<'a>,
    /// `None` while it is being evaluated.
    memo: HashMap<(ModuleId, Slot), Option<Term>>,
    /// Whether a step since the nearest `try` may have failed.
    may_fail: bool,
    is_trying: bool,
    /// What the failures since the nearest `try` rest on.
    reasons: Trail,
    depth: usize,
    fuel: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(world: World<'a>, facts: &'a Facts) -> Self {
        let fuel = 10_000_000 + 10_000 * world.instances.len();
        // A few slots for each instance, and the variables and locals of a module or two.
        let memo = HashMap::with_capacity(3 * world.instances.len() + 3000);
        Self {
            world,
            facts,
            ledger: Ledger::default(),
            files: FileLedger::default(),
            memo,
            reasons: Trail::default(),
            may_fail: false,
            is_trying: false,
            depth: 0,
            fuel,
        }
    }

    /// Whether the allowance of work ran out, after which every expression is unknown.
    pub fn is_exhausted(&self) -> bool {
        self.fuel == 0
    }

    pub fn spend(&mut self, work: usize) {
        self.fuel = self.fuel.saturating_sub(work);
    }

    /// The value of an expression whose failure would stop the apply.
    pub fn value(&mut self, expr: &Expr, scope: &mut Scope) -> Term {
        self.eval(expr, scope)
            .unwrap_or_else(|Fails| Term::anything())
    }

    /// Works a slot out once. Terraform evaluates a local or a variable apart from the expressions that read it, so a
    /// `try` around the reference does not catch its failure.
    pub fn memoised(
        &mut self,
        module: ModuleId,
        slot: Slot,
        work_out: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        let key = (module, slot);
        match self.memo.entry(key.clone()) {
            Entry::Occupied(known) => return known.get().clone().unwrap_or_else(Term::anything),
            Entry::Vacant(place) => place.insert(None),
        };
        let may_fail = self.may_fail;
        let is_trying = std::mem::take(&mut self.is_trying);
        let reasons = std::mem::take(&mut self.reasons);
        let term = work_out(self);
        self.may_fail = may_fail;
        self.is_trying = is_trying;
        self.reasons = reasons;
        self.memo.insert(key, Some(term.clone()));
        term
    }

    fn fails(&mut self, because: &Trail) -> Fails {
        self.reasons = self.reasons.and(because);
        Fails
    }

    fn not_understood(&mut self, types: Types, trail: &Trail) -> Term {
        self.may_fail = true;
        Term::unknown(types).after(trail)
    }

    fn eval(&mut self, expr: &Expr, scope: &mut Scope) -> Outcome {
        self.spend(1);
        if self.is_exhausted() || self.depth > DEEPEST {
            return Ok(self.not_understood(Types::JSON, &Trail::default()));
        }
        self.depth += 1;
        let outcome = match expr {
            Expr::Opaque => Ok(self.not_understood(Types::JSON, &Trail::default())),
            Expr::Null => Ok(Term::null()),
            Expr::Bool(flag) => Ok((*flag).into()),
            Expr::Number(digits) => {
                Ok(Number::parse(digits).map_or_else(|| Term::unknown(Types::NUMBER), Term::from))
            }
            Expr::String(text) => Ok(Term::string(text.clone())),
            Expr::Template(parts) => self.template(parts, scope),
            Expr::Tuple(items) => self.eval_all(items, scope).map(Term::tuple),
            Expr::Object(members) => self.object(members, scope),
            Expr::Name(name) => self.reference(name, &[], scope),
            Expr::Traversal(head, accesses) => match &**head {
                Expr::Name(name) => self.reference(name, accesses, scope),
                head => self
                    .eval(head, scope)
                    .and_then(|term| self.follow(term, accesses, scope)),
            },
            Expr::Call {
                name,
                arguments,
                expands_last,
            } => self.call(name, arguments, *expands_last, scope),
            Expr::Not(operand) => self
                .condition(operand, scope)
                .map(|(is, trail)| Term::truth(is.map(|is| !is)).after(&trail)),
            Expr::Binary(operator, operands) => {
                self.binary(*operator, &operands.0, &operands.1, scope)
            }
            Expr::Conditional(parts) => self.conditional(&parts.0, &parts.1, &parts.2, scope),
            Expr::For(each) => self.comprehension(each, scope),
        };
        self.depth -= 1;
        // The caller may go through the whole result, so its size counts as work.
        self.spend(outcome.as_ref().map_or(0, Term::weight));
        outcome
    }

    fn eval_all(&mut self, exprs: &[Expr], scope: &mut Scope) -> Result<Vec<Term>, Fails> {
        exprs.iter().map(|expr| self.eval(expr, scope)).collect()
    }

    fn condition(
        &mut self,
        expr: &Expr,
        scope: &mut Scope,
    ) -> Result<(Option<bool>, Trail), Fails> {
        let term = self.eval(expr, scope)?;
        let known = term.as_bool();
        self.may_fail |= known.is_none() && !term.types().within(Types::BOOL);
        Ok((known, term.whole_trail()))
    }

    /// One of the outcomes, where what picks among them is unknown.
    fn whichever(&mut self, outcomes: Vec<Outcome>) -> Outcome {
        self.may_fail |= outcomes.iter().any(Result::is_err);
        let terms: Vec<_> = outcomes.into_iter().flatten().collect();
        if terms.is_empty() {
            Err(Fails)
        } else {
            Ok(Term::either(terms))
        }
    }

    fn conditional(
        &mut self,
        condition: &Expr,
        yes: &Expr,
        no: &Expr,
        scope: &mut Scope,
    ) -> Outcome {
        let (known, trail) = self.condition(condition, scope)?;
        let (first, second) = if known == Some(false) {
            (no, yes)
        } else {
            (yes, no)
        };
        let first = self.eval(first, scope);
        // The branch that is not taken can only change the result's type, and a string is never converted. So that
        // branch matters here only if its failure could be caught by a `try`.
        if known.is_some()
            && !self.is_trying
            && first
                .as_ref()
                .is_ok_and(|term| term.types() == Types::STRING)
        {
            return first.map(|term| term.after(&trail));
        }
        let may_fail_before = self.may_fail;
        let second = self.eval(second, scope);
        if known.is_some() {
            self.may_fail = may_fail_before;
        }
        let [a, b] = [&first, &second].map(|branch| {
            branch
                .as_ref()
                .map_or_else(|_| Term::anything(), Term::clone)
        });
        self.spend(a.weight() + b.weight());
        self.may_fail |= self.is_trying && !surely_unify(&[&a, &b]);
        let first = first.map(|_| unify(&a, &b));
        let chosen = if known.is_some() {
            first
        } else {
            self.whichever(vec![first, second.map(|_| unify(&b, &a))])
        };
        chosen.map(|term| term.after(&trail))
    }

    fn object(&mut self, members: &[(Expr, Expr)], scope: &mut Scope) -> Outcome {
        let mut entries = BTreeMap::new();
        let mut is_open = false;
        let mut trail = Trail::default();
        for (key, value) in members {
            let key = self.eval(key, scope)?;
            let value = self.eval(value, scope)?;
            trail = trail.and(&key.whole_trail());
            if let Some(name) = key.as_key() {
                entries.insert(name, value);
                continue;
            }
            self.spend(entries.len());
            self.may_fail |= key.types() != Types::STRING;
            is_open = true;
            trail = trail.and(&value.whole_trail());
            for (name, earlier) in &mut entries {
                if key.types() != Types::STRING
                    || key.equals(&Term::string(name.clone())) != Some(false)
                {
                    *earlier = Term::either([earlier.clone(), value.clone()]);
                }
            }
        }
        Ok(Term::map(entries, Form::Object, is_open).after(&trail))
    }

    fn template(&mut self, parts: &[Part], scope: &mut Scope) -> Outcome {
        let mut pieces = Vec::new();
        for part in parts {
            let piece = match part {
                Part::Text(text) => Term::string(text.clone()),
                Part::Value(expr) => self.eval(expr, scope)?,
                Part::If(condition, yes, no) => {
                    let (known, trail) = self.condition(condition, scope)?;
                    let branches = [(true, yes), (false, no)]
                        .into_iter()
                        .filter(|(when, _)| known != Some(!when));
                    let outcomes = branches
                        .map(|(_, parts)| self.template(parts, scope))
                        .collect();
                    self.whichever(outcomes)?.after(&trail)
                }
                Part::For(over, body) => self.repeated_text(over, body, scope)?,
            };
            if piece.types().within(Types::NULL | Types::COLLECTION) {
                return Err(self.fails(&piece.trail));
            }
            self.may_fail |= piece.types().overlaps(Types::NULL | Types::COLLECTION);
            self.spend(piece.weight());
            if self.is_exhausted() {
                return Ok(self.not_understood(Types::STRING, &piece.whole_trail()));
            }
            pieces.push(piece);
        }
        Ok(Term::concatenation(pieces))
    }
}
