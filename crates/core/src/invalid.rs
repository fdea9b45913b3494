//! Why a value is refused.

use std::str::FromStr;

use strum::VariantNames;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{field}` {problem}")]
pub struct Invalid {
    pub field: &'static str,
    /// Completes a sentence that starts with the field's name.
    pub problem: String,
}

impl Invalid {
    #[cold]
    pub fn new(field: &'static str, problem: impl Into<String>) -> Self {
        Self { field, problem: problem.into() }
    }

    #[inline]
    pub fn unless(holds: bool, field: &'static str, problem: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::new(field, problem)) }
    }

    /// Accepts a finite number that is not negative.
    #[inline]
    pub fn unless_amount(field: &'static str, number: f64) -> Result<(), Self> {
        Self::unless(number.is_finite(), field, "must be a finite number")?;
        Self::unless(number >= 0.0, field, "must not be negative")
    }

    /// Accepts a number from 0 to 1.
    #[inline]
    pub fn unless_share(field: &'static str, number: f64) -> Result<(), Self> {
        Self::unless((0.0..=1.0).contains(&number), field, "must be from 0 to 1")
    }
}

/// Parses one of a fixed set of words, or lists them all.
pub fn choose<T: FromStr + VariantNames>(field: &'static str, word: &str) -> Result<T, Invalid> {
    word.parse().map_err(|_| Invalid::new(field, format!("must be one of {}", T::VARIANTS.join(", "))))
}
