//! HCL's expressions.

use std::mem::take;

use super::parser::{LineBreaks, Parsed, Parser};
use crate::hcl::{Access, BinaryOperator, Expr, For, Loop};

/// Each operator with how tightly it binds. A symbol comes before any that it starts with.
const OPERATORS: [(&str, BinaryOperator, u8); 13] = [
    ("||", BinaryOperator::Or, 0),
    ("&&", BinaryOperator::And, 1),
    ("==", BinaryOperator::Eq, 2),
    ("!=", BinaryOperator::NotEq, 2),
    ("<=", BinaryOperator::LessEq, 3),
    (">=", BinaryOperator::GreaterEq, 3),
    ("<", BinaryOperator::Less, 3),
    (">", BinaryOperator::Greater, 3),
    ("+", BinaryOperator::Plus, 4),
    ("-", BinaryOperator::Minus, 4),
    ("*", BinaryOperator::Mul, 5),
    ("/", BinaryOperator::Div, 5),
    ("%", BinaryOperator::Mod, 5),
];

/// Each splat in a chain is a level of recursion, so a chain is bounded. No real module comes near the bound.
const LONGEST_CHAIN: usize = 128;

/// One step after a value, before each splat has taken the steps that it applies.
enum Step {
    /// `.name` or `.0`
    Dotted(Access),
    Index(Expr),
    /// `.*`
    AttributeSplat,
    /// `[*]`
    FullSplat,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let yes = self.operand(Self::expression)?;
        self.require(":")?;
        let no = self.operand(Self::expression)?;
        Ok(Expr::Conditional(Box::new((condition, yes, no))))
    }

    fn operand(&mut self, read: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        self.operators_above += 1;
        self.check_operators()?;
        let operand = read(self);
        self.operators_above -= 1;
        operand
    }

    /// A chain of the operators that bind at least as tightly as `loosest`.
    fn binary(&mut self, loosest: u8) -> Parsed<Expr> {
        let beside = take(&mut self.operators_below);
        let mut left = self.traversal()?;
        loop {
            self.skip_space();
            let first = self.rest.bytes().next();
            let next = OPERATORS.into_iter().find(|(symbol, ..)| {
                symbol.bytes().next() == first && self.rest.starts_with(symbol)
            });
            let Some((symbol, operator, tightness)) = next.filter(|next| next.2 >= loosest) else {
                break;
            };
            self.eat_adjacent(symbol);
            let right = self.binary(tightness + 1)?;
            self.operators_below += 1;
            self.check_operators()?;
            left = Expr::Binary(operator, Box::new((left, right)));
        }
        self.operators_below = self.operators_below.max(beside);
        Ok(left)
    }

    fn traversal(&mut self) -> Parsed<Expr> {
        let head = self.term()?;
        let mut steps = Vec::new();
        while let Some(step) = self.step()? {
            steps.push(step);
        }
        Ok(match steps.len() {
            0 => head,
            1..=LONGEST_CHAIN => Expr::Traversal(Box::new(head), accesses(steps)),
            _ => Expr::Opaque,
        })
    }

    fn step(&mut self) -> Parsed<Option<Step>> {
        if self.eat("[") {
            let step = self.nested(LineBreaks::AreSpace, |this| {
                let step = if this.eat("*") {
                    Step::FullSplat
                } else {
                    Step::Index(this.expression()?)
                };
                this.require("]")?;
                Ok(step)
            });
            return step.map(Some);
        }
        if self.sees("...") || !self.eat(".") {
            return Ok(None);
        }
        if self.eat("*") {
            return Ok(Some(Step::AttributeSplat));
        }
        let access = match self.digits() {
            "" => Access::Attribute(self.require_name()?.into()),
            index => Access::Index(Expr::Number(index.into())),
        };
        Ok(Some(Step::Dotted(access)))
    }

    fn term(&mut self) -> Parsed<Expr> {
        if let Some(name) = self.name() {
            return self.named(name);
        }
        if self.rest.starts_with(|first: char| first.is_ascii_digit()) {
            return Ok(self.number());
        }
        if self.eat_adjacent("\"") {
            self.quoted_template()
        } else if self.eat_adjacent("<<") {
            self.heredoc()
        } else if self.eat_adjacent("[") {
            self.nested(LineBreaks::AreSpace, Self::tuple)
        } else if self.eat_adjacent("{") {
            self.nested(LineBreaks::AreSpace, Self::object)
        } else if self.eat_adjacent("(") {
            self.nested(LineBreaks::AreSpace, |this| {
                let inner = this.expression()?;
                this.require(")")?;
                Ok(inner)
            })
        } else if self.eat_adjacent("!") {
            Ok(Expr::Not(Box::new(self.operand(Self::traversal)?)))
        } else if self.eat_adjacent("-") {
            self.operand(Self::traversal).map(negated)
        } else {
            Err(self.expected("an expression"))
        }
    }

    fn digits(&mut self) -> &str {
        self.take_while(|next| next.is_ascii_digit())
    }

    fn number(&mut self) -> Expr {
        let start = self.rest;
        self.digits();
        // A dot or an `e` belongs to the number only if digits follow: `1...` ends with an ellipsis.
        let mut end = self.rest;
        if self.eat_adjacent(".") && !self.digits().is_empty() {
            end = self.rest;
        }
        let has_exponent = ["e+", "e-", "e", "E+", "E-", "E"]
            .into_iter()
            .any(|mark| self.eat_adjacent(mark));
        if has_exponent && !self.digits().is_empty() {
            end = self.rest;
        }
        self.rest = end;
        Expr::Number(start[..start.len() - end.len()].into())
    }

    fn named(&mut self, name: &str) -> Parsed<Expr> {
        if !self.sees("(") && !self.sees("::") {
            return Ok(match name {
                "null" => Expr::Null,
                "true" => Expr::Bool(true),
                "false" => Expr::Bool(false),
                _ => Expr::Name(name.into()),
            });
        }
        let mut name = name.to_owned();
        while self.eat("::") {
            name.extend(["::", self.require_name()?]);
        }
        self.require("(")?;
        self.nested(LineBreaks::AreSpace, |this| {
            let arguments = this.items(")")?;
            let expands_last = this.eat("...");
            this.require(")")?;
            Ok(Expr::Call {
                name: name.into(),
                arguments,
                expands_last,
            })
        })
    }

    /// Expressions between commas, up to `closer`, which is left unread.
    fn items(&mut self, closer: &str) -> Parsed<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.sees(closer) {
            items.push(self.expression()?);
            if !self.eat(",") {
                break;
            }
        }
        Ok(items)
    }

    fn tuple(&mut self) -> Parsed<Expr> {
        let tuple = if self.eat_keyword("for") {
            self.comprehension(false)?
        } else {
            Expr::Tuple(self.items("]")?)
        };
        self.require("]")?;
        Ok(tuple)
    }

    /// A key may come twice, and then its last value holds.
    fn object(&mut self) -> Parsed<Expr> {
        if self.eat_keyword("for") {
            let object = self.comprehension(true)?;
            self.require("}")?;
            return Ok(object);
        }
        self.line_breaks = LineBreaks::EndItems;
        let mut members = Vec::new();
        loop {
            while self.eat_line_break() {}
            if self.eat("}") {
                return Ok(Expr::Object(members));
            }
            let key = self.key()?;
            if !self.eat(":") {
                self.require("=")?;
            }
            members.push((key, self.expression()?));
            if !(self.eat(",") || self.eat_line_break() || self.sees("}")) {
                return Err(self.expected("`,`, a line break or `}`"));
            }
        }
    }

    /// A bare name stands for itself, even `null`. In parentheses or quotes it is evaluated.
    fn key(&mut self) -> Parsed<Expr> {
        let is_bare = self.sees_name();
        Ok(match self.expression()? {
            Expr::Name(name) if is_bare => Expr::string(&name),
            Expr::Bool(flag) if is_bare => Expr::string(&flag.to_string()),
            Expr::Null if is_bare => Expr::string("null"),
            key => key,
        })
    }

    /// What follows `for`, up to the end of the collection.
    pub(super) fn loop_head(&mut self) -> Parsed<Loop> {
        let mut key = None;
        let mut value = self.require_name()?;
        if self.eat(",") {
            key = Some(value.into());
            value = self.require_name()?;
        }
        if !self.eat_keyword("in") {
            return Err(self.expected("`in`"));
        }
        Ok(Loop {
            key,
            value: value.into(),
            collection: self.expression()?,
        })
    }

    fn comprehension(&mut self, makes_object: bool) -> Parsed<Expr> {
        let over = self.loop_head()?;
        self.require(":")?;
        let mut key = None;
        if makes_object {
            key = Some(self.expression()?);
            self.require("=>")?;
        }
        let value = self.expression()?;
        let groups = makes_object && self.eat("...");
        let mut condition = None;
        if self.eat_keyword("if") {
            condition = Some(self.expression()?);
        }
        Ok(Expr::For(Box::new(For {
            over,
            key,
            value,
            groups,
            condition,
        })))
    }
}

fn negated(operand: Expr) -> Expr {
    match operand {
        // Negative zero prints with its sign, so zero is left to the multiplication, which knows that.
        Expr::Number(digits) if digits.parse().is_ok_and(|number: f64| number > 0.0) => {
            Expr::Number(format!("-{digits}").into())
        }
        operand => Expr::Binary(
            BinaryOperator::Mul,
            Box::new((Expr::Number("-1".into()), operand)),
        ),
    }
}

/// `[*]` takes all the steps that follow it, but `.*` only those that follow it with a dot.
fn accesses(steps: Vec<Step>) -> Vec<Access> {
    let mut steps = steps.into_iter().peekable();
    let mut all = Vec::new();
    while let Some(step) = steps.next() {
        all.push(match step {
            Step::Dotted(access) => access,
            Step::Index(key) => Access::Index(key),
            Step::FullSplat => Access::Splat(accesses(steps.by_ref().collect())),
            Step::AttributeSplat => {
                let dotted =
                    std::iter::from_fn(|| steps.next_if(|next| matches!(next, Step::Dotted(_))));
                Access::Splat(accesses(dotted.collect()))
            }
        });
    }
    all
}
