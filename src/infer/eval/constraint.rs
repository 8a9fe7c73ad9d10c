//! The `type` of a variable or an output.

use super::{Evaluator, Scope};
use crate::hcl::{Body, Expr};
use crate::infer::term::{Attribute, Term, Type};

impl Evaluator<'_> {
    /// `term` as the type that `declaration` gives it.
    pub fn constrained(&mut self, term: &Term, declaration: &Body) -> Term {
        let Some(expr) = declaration.value("type") else {
            return term.clone();
        };
        self.spend(term.weight());
        match self.constraint(expr) {
            Some(of) => of.convert(term),
            None => Term::anything().after(&term.whole_trail()),
        }
    }

    fn constraint(&mut self, expr: &Expr) -> Option<Type> {
        let (name, argument) = match expr {
            // Quoted types are from before Terraform 0.12.
            Expr::Name(name) | Expr::String(name) => (name, None),
            Expr::Call {
                name, arguments, ..
            } => (name, arguments.first()),
            _ => return None,
        };
        let mut element = || {
            argument
                .map_or(Some(Type::Any), |argument| self.constraint(argument))
                .map(Box::new)
        };
        Some(match (name.as_str(), argument) {
            ("any", None) => Type::Any,
            ("string", None) => Type::String,
            ("number", None) => Type::Number,
            ("bool", None) => Type::Bool,
            ("list", _) => Type::List(element()?),
            ("set", _) => Type::Set(element()?),
            ("map", _) => Type::Map(element()?),
            ("tuple", Some(Expr::Tuple(items))) => Type::Tuple(
                items
                    .iter()
                    .map(|item| self.constraint(item))
                    .collect::<Option<_>>()?,
            ),
            ("object", Some(Expr::Object(members))) => {
                let attributes = members
                    .iter()
                    .map(|(name, of)| Some((name.as_str()?.clone(), self.declared(of)?)));
                Type::Object(attributes.collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    fn declared(&mut self, expr: &Expr) -> Option<Attribute> {
        match expr {
            Expr::Call {
                name, arguments, ..
            } if name == "optional" => {
                let default = arguments
                    .get(1)
                    .map(|default| self.value(default, &mut Scope::default()));
                Some(Attribute {
                    of: self.constraint(arguments.first()?)?,
                    default,
                })
            }
            _ => Some(Attribute {
                of: self.constraint(expr)?,
                default: None,
            }),
        }
    }
}
