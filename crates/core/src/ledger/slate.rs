//! A list as it was served. It says nothing of whether anyone saw it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::request::Budget;
use crate::{Invalid, ItemId, Time};

/// Microseconds since 1970, and then this many bits that tell servers apart.
const SPARE_BITS: u32 = 10;

/// It rises with the clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SlateId(pub i64);

impl SlateId {
    pub fn first_at(time: Time) -> Self {
        Self(time.micros().saturating_mul(1 << SPARE_BITS))
    }

    /// An id after this one, for the server with this random `mark`.
    pub fn next(self, clock: Time, mark: u32) -> Self {
        let micros = clock.micros().max((self.0 >> SPARE_BITS) + 1);
        Self(micros << SPARE_BITS | i64::from(mark % (1 << SPARE_BITS)))
    }

    pub fn clock(self) -> Time {
        Time::from_micros(self.0 >> SPARE_BITS)
    }
}

impl fmt::Display for SlateId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The letter keeps a spreadsheet from taking it for a number.
        write!(f, "s{:016x}", self.0)
    }
}

impl FromStr for SlateId {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let number = text.strip_prefix('s').and_then(|digits| i64::from_str_radix(digits, 16).ok());
        number.map(Self).ok_or_else(|| Invalid::new("after", "must be the `slate` of an earlier list"))
    }
}

/// The order of the fields is part of the stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slate {
    #[serde(skip)]
    pub id: SlateId,
    #[serde(skip)]
    pub user: Option<String>,
    pub time: Time,
    pub surface: Option<String>,
    pub session: Option<String>,
    pub similar_to: Option<ItemId>,
    /// The page before it.
    pub after: Option<SlateId>,
    pub budget: Budget,
    pub model: Option<i64>,
    pub config_hash: u64,
    pub slots: Vec<Slot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub item: ItemId,
    pub score: f64,
    pub source: std::borrow::Cow<'static, str>,
    pub propensity: f64,
}
