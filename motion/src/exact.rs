//! Rational numbers, so that a time exactly on a pip falls on the right side of it.

use std::ops::{Add, Div, Mul, Sub};
use std::str::FromStr;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, ToPrimitive, Zero};
use player_documents::json::Value;
use player_documents::{Error, Result, require};

const MAX_BITS: u64 = 128;
const MAX_TEXT: usize = 128;
/// Covers every double, and keeps `1e999999999` from being worked out.
const MAX_EXPONENT: i32 = 400;

/// A time, beat or tempo. One that is read in may have 128 bits in its numerator and in its denominator.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
pub struct Exact(BigRational);

impl Exact {
    /// The fraction, in its lowest terms.
    ///
    /// # Panics
    /// If `denominator` is zero.
    pub fn ratio(numerator: i64, denominator: i64) -> Self {
        Self(BigRational::new(numerator.into(), denominator.into()))
    }

    /// A double stands for its shortest decimal spelling: 0.1 is 1/10.
    pub fn from_float(value: f64) -> Result<Self> {
        require!(value.is_finite(), "not a finite number");
        Value::Float(value).describe().parse()
    }

    /// A JSON number, or text such as `"4/3"`.
    pub fn from_json(value: Value) -> Result<Self> {
        match value {
            Value::Integer(whole) => Ok(whole.into()),
            Value::Huge(whole) => Self(BigRational::from_integer(*whole)).bounded(),
            Value::Float(value) => Self::from_float(value),
            Value::Text(text) => text.parse(),
            other => Err(other.is_not("a number, or a fraction such as \"4/3\"")),
        }
    }

    /// An integer if it is whole, else `"n/d"`.
    pub fn to_json(&self) -> Value {
        if self.0.is_integer() { self.0.to_integer().into() } else { self.to_string().into() }
    }

    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::NAN)
    }

    /// The double nearest to how far this is on the way from `start` to `end`.
    pub fn share_between(&self, start: &Self, end: &Self) -> f64 {
        // Finding lowest terms would be most of the work, and would not change the answer.
        let past_start = |it: &Self| it.0.numer() * start.0.denom() - start.0.numer() * it.0.denom();
        Self(BigRational::new_raw(past_start(self) * end.0.denom(), past_start(end) * self.0.denom()))
            .to_f64()
    }

    /// The largest integer that is not above this, if it fits.
    pub fn floor(&self) -> Option<i64> {
        self.0.floor().to_integer().to_i64()
    }

    /// Refuses a result of arithmetic that could not be read in again.
    pub fn bounded(self) -> Result<Self> {
        let bits = self.0.numer().bits().max(self.0.denom().bits());
        require!(bits <= MAX_BITS, "too large or too fine: as a fraction it needs more than {MAX_BITS} bits");
        Ok(self)
    }
}

impl From<i64> for Exact {
    fn from(whole: i64) -> Self {
        Self(BigRational::from_integer(whole.into()))
    }
}

impl FromStr for Exact {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = if text.len() <= MAX_TEXT { parse_signed(text.trim()) } else { None };
        let refusal = || Value::from(text).is_not("a number such as 1.5, or a fraction such as 4/3");
        Self(parsed.ok_or_else(refusal)?).bounded()
    }
}

fn parse_signed(text: &str) -> Option<BigRational> {
    match text.strip_prefix('-') {
        Some(size) => parse_size(size).map(|size| -size),
        None => parse_size(text.strip_prefix('+').unwrap_or(text)),
    }
}

fn parse_size(text: &str) -> Option<BigRational> {
    if let Some((above, below)) = text.split_once('/') {
        return Some(BigRational::new(digits(above)?, digits(below).filter(|below| !below.is_zero())?));
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent =
        exponent.parse().ok().filter(|exponent| (-MAX_EXPONENT..=MAX_EXPONENT).contains(exponent))?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let shift: i32 = exponent - fraction.bytes().filter(u8::is_ascii_digit).count() as i32;
    let (value, power) =
        (digits(&[whole, fraction].concat())?, Pow::pow(BigInt::from(10), shift.unsigned_abs()));
    Some(if shift < 0 { BigRational::new(value, power) } else { BigRational::from_integer(value * power) })
}

/// Digits, which single underscores may group.
fn digits(text: &str) -> Option<BigInt> {
    let is_group = |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    text.split('_').all(is_group).then(|| text.parse().ok())?
}

macro_rules! arithmetic {
    ($($operator:ident::$method:ident),+) => {
        $(impl $operator for &Exact {
            type Output = Exact;

            fn $method(self, other: Self) -> Exact {
                Exact((&self.0).$method(&other.0))
            }
        })+
    };
}

arithmetic!(Add::add, Sub::sub, Mul::mul, Div::div);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_number_is_the_same_fraction() {
        for text in ["13/2", " +26/4 ", "6.5", "65e-1", ".65E+1", "6.5_0"] {
            assert_eq!(text.parse::<Exact>().unwrap(), Exact::ratio(13, 2), "{text}");
        }
        assert_eq!(Exact::from_float(-0.1).unwrap(), Exact::ratio(-1, 10));
        assert_eq!(Exact::from_float(1.5e-5).unwrap(), Exact::ratio(15, 1_000_000));
    }

    #[test]
    fn a_share_is_what_plain_arithmetic_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let [at, start, end] = [(); 3].map(|()| Exact::ratio(random.i64(..), random.i64(1..)));
            assert_eq!(at.share_between(&start, &end), (&(&at - &start) / &(&end - &start)).to_f64());
            assert_eq!((start.share_between(&start, &end), end.share_between(&start, &end)), (0.0, 1.0));
        }
    }

    #[test]
    fn what_is_not_a_bounded_number_is_refused() {
        for text in
            ["", ".", "1/0", "1/-2", "--1", "1,5", "1 / 2", "1.5/2", "nan", "1e39", "1e-2147483648", "1e"]
        {
            assert!(text.parse::<Exact>().is_err(), "{text}");
        }
    }
}
