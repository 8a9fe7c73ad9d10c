//! Exact numbers.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bigdecimal::BigDecimal;
use num_traits::{ToPrimitive, Zero};

use super::Str;

/// Exponents past this would take too long to expand.
const MAX_EXPONENT: i64 = 100_000;

/// A JSON number, which prints as it was written. `1` and `1.0` are equal.
#[derive(Clone, Debug)]
pub enum Number {
    Int(i64),
    Decimal(Arc<Decimal>),
}

#[derive(Debug)]
pub struct Decimal {
    exact: BigDecimal,
    text: Str,
}

impl Number {
    pub fn parse(text: &str) -> Option<Number> {
        if let Ok(int) = text.parse() {
            return Some(Number::Int(int));
        }
        let exact: BigDecimal = text.parse().ok()?;
        let in_range = exact.fractional_digit_count().abs() <= MAX_EXPONENT;
        in_range.then(|| Number::Decimal(Arc::new(Decimal { exact, text: text.into() })))
    }

    /// The number, if it is whole and fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Number::Int(int) => Some(*int),
            Number::Decimal(decimal) => decimal.exact.is_integer().then(|| decimal.exact.to_i64())?,
        }
    }

    pub fn as_usize(&self) -> Option<usize> {
        self.as_i64()?.try_into().ok()
    }

    pub fn add(&self, other: &Number) -> Option<Number> {
        self.combine(other, i64::checked_add, |a, b| a + b)
    }

    pub fn sub(&self, other: &Number) -> Option<Number> {
        self.combine(other, i64::checked_sub, |a, b| a - b)
    }

    pub fn mul(&self, other: &Number) -> Option<Number> {
        self.combine(other, i64::checked_mul, |a, b| a * b)
    }

    pub fn div(&self, other: &Number) -> Option<Number> {
        if other.exact().is_zero() { None } else { self.combine(other, |_, _| None, |a, b| (a / b).with_prec(20)) }
    }

    fn combine(
        &self,
        other: &Number,
        small: fn(i64, i64) -> Option<i64>,
        large: fn(BigDecimal, BigDecimal) -> BigDecimal,
    ) -> Option<Number> {
        if let (Number::Int(a), Number::Int(b)) = (self, other)
            && let Some(result) = small(*a, *b)
        {
            return Some(Number::Int(result));
        }
        Number::parse(&large(self.exact(), other.exact()).normalized().to_plain_string())
    }

    fn exact(&self) -> BigDecimal {
        match self {
            Number::Int(int) => (*int).into(),
            Number::Decimal(decimal) => decimal.exact.clone(),
        }
    }
}

impl From<i64> for Number {
    fn from(int: i64) -> Self {
        Number::Int(int)
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Self {
        Number::Int(i64::try_from(count).unwrap_or(i64::MAX))
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => a.cmp(b),
            _ => self.exact().cmp(&other.exact()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.as_i64() {
            Some(int) => int.hash(state),
            None => self.exact().normalized().into_bigint_and_exponent().hash(state),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Int(int) => int.fmt(formatter),
            Number::Decimal(decimal) => formatter.write_str(&decimal.text),
        }
    }
}
