//! Binary operators.

use std::cmp::Ordering;

use super::{Evaluator, Fails, Outcome, Scope};
use crate::hcl::{BinaryOperator, Expr};
use crate::infer::term::{Kind, Term, Trail, Type};
use crate::value::{Number, Types};

impl Evaluator<'_> {
    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: &Expr,
        right: &Expr,
        scope: &mut Scope,
    ) -> Outcome {
        if let BinaryOperator::And | BinaryOperator::Or = operator {
            return self.logical(operator == BinaryOperator::Or, [left, right], scope);
        }
        let left = self.eval(left, scope)?;
        let right = self.eval(right, scope)?;
        self.spend(left.weight() + right.weight());
        let trail = Term::trail_of([&left, &right]);
        if let BinaryOperator::Eq | BinaryOperator::NotEq = operator {
            let wanted = operator == BinaryOperator::Eq;
            let is_equal = left.equals(&right);
            let is_blank = |term: &Term| term.is_known() && !term.is_filled();
            let trail = if is_equal.is_some() && (is_blank(&left) || is_blank(&right)) {
                left.trail_of_presence().and(&right.trail_of_presence())
            } else {
                trail
            };
            return Ok(Term::truth(is_equal.map(|equal| equal == wanted)).after(&trail));
        }
        self.may_fail |= (left.types() | right.types()) != Types::NUMBER;
        let left = Type::Number.convert(&left);
        let right = Type::Number.convert(&right);
        let result = left.each(|left| right.each(|right| numeric(operator, left, right)));
        self.may_fail |=
            matches!(operator, BinaryOperator::Div | BinaryOperator::Mod) && !result.is_known();
        Ok(result.after(&trail))
    }

    /// `&&` and `||`. Only some versions of Terraform ignore a failing operand when the other one settles the result.
    fn logical(&mut self, decisive: bool, operands: [&Expr; 2], scope: &mut Scope) -> Outcome {
        let operands = operands.map(|operand| self.condition(operand, scope));
        self.may_fail |= operands.iter().any(Result::is_err);
        let truths: Vec<_> = operands.into_iter().flatten().collect();
        let trail = truths
            .iter()
            .fold(Trail::default(), |all, (_, trail)| all.and(trail));
        let known = match truths.as_slice() {
            _ if truths.iter().any(|(truth, _)| *truth == Some(decisive)) => Some(decisive),
            [(Some(_), _), (Some(_), _)] => Some(!decisive),
            [] | [(Some(_), _)] => return Err(Fails),
            _ => None,
        };
        Ok(Term::truth(known).after(&trail))
    }
}

fn numeric(operator: BinaryOperator, left: &Term, right: &Term) -> Term {
    let holds: fn(Ordering) -> bool = match operator {
        BinaryOperator::Less => Ordering::is_lt,
        BinaryOperator::LessEq => Ordering::is_le,
        BinaryOperator::Greater => Ordering::is_gt,
        BinaryOperator::GreaterEq => Ordering::is_ge,
        _ => {
            return arithmetic(operator, left, right)
                .map_or_else(|| Term::unknown(Types::NUMBER), Term::from);
        }
    };
    let orderings =
        orderings(left, right).or_else(|| Some(orderings(right, left)?.map(Ordering::reverse)));
    Term::truth(
        orderings
            .map(|ends| ends.map(holds))
            .and_then(|[a, b]| (a == b).then_some(a)),
    )
}

/// The least and the greatest way in which the two may compare.
fn orderings(left: &Term, right: &Term) -> Option<[Ordering; 2]> {
    match (&left.kind, &right.kind) {
        (Kind::Number(a), Kind::Number(b)) => Some([a.cmp(b); 2]),
        (Kind::Unknown(a), Kind::Number(b)) => {
            Some([Number::from(a.at_least?).cmp(b), Ordering::Greater])
        }
        _ => None,
    }
}

/// Whole numbers only: Terraform's fractions are binary, with 512 bits.
fn arithmetic(operator: BinaryOperator, left: &Term, right: &Term) -> Option<Number> {
    let a = left.as_integer()?;
    let b = right.as_integer()?;
    let result = match operator {
        BinaryOperator::Plus => a.checked_add(b),
        BinaryOperator::Minus => a.checked_sub(b),
        // A product or a quotient of zero may be negative zero, which prints with its sign.
        BinaryOperator::Mul => a
            .checked_mul(b)
            .filter(|product| *product != 0 || a.min(b) >= 0),
        BinaryOperator::Div if b > 0 && a % b == 0 => Some(a / b),
        BinaryOperator::Mod if a >= 0 && b > 0 => Some(a % b),
        _ => None,
    };
    result.map(Into::into)
}
