//! Values that are checked as they are read, so that an error has the line of its key.

use serde::{Deserialize, Serialize};
use sought_engine::{Config, Invalid};

use crate::Policy;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Number<const LOW: u32, const HIGH: u32>(pub f64);

pub type Share = Number<0, 1>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Count<const LOW: u32, const HIGH: u32>(pub usize);

impl<const LOW: u32, const HIGH: u32> TryFrom<f64> for Number<LOW, HIGH> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let is_within = (f64::from(LOW)..=f64::from(HIGH)).contains(&value);
        is_within.then_some(Self(value)).ok_or_else(|| format!("must be from {LOW} to {HIGH}"))
    }
}

impl<const LOW: u32, const HIGH: u32> TryFrom<i64> for Count<LOW, HIGH> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        Number::<LOW, HIGH>::try_from(value as f64).map(|_| Self(value as usize))
    }
}

/// The name of an operator's config, which also names its folder in an export.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(pub String);

impl TryFrom<String> for Name {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
            return Err("a name has only letters, digits, `-` and `_`");
        }
        if name.parse::<Policy>().is_ok() { Err("a built-in policy has this name") } else { Ok(Self(name)) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Config")]
pub struct Checked(pub Config);

impl TryFrom<Config> for Checked {
    type Error = Invalid;

    fn try_from(config: Config) -> Result<Self, Invalid> {
        config.check().map(|()| Self(config))
    }
}
