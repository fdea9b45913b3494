//! A list as it was served. It says nothing of whether anyone saw it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::event::Details;
use crate::request::Budget;
use crate::{Invalid, ItemId, Span, Target, Time};

/// Microseconds since 1970, and then this many bits that tell servers apart.
const SPARE_BITS: u32 = 10;

/// It rises with the clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SlateId(pub i64);

impl SlateId {
    pub fn first_at(time: Time) -> Self {
        Self(time.micros().saturating_mul(1 << SPARE_BITS))
    }

    fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('s').filter(|digits| digits.len() == 16)?;
        i64::from_str_radix(digits, 16).ok().map(Self)
    }

    /// An id after this one, for the server with this random `mark`.
    pub fn next(self, clock: Time, mark: u32) -> Self {
        let micros = clock.micros().max((self.0 >> SPARE_BITS) + 1);
        Self(micros << SPARE_BITS | i64::from(mark % (1 << SPARE_BITS)))
    }

    pub fn has_mark(self, mark: u32) -> bool {
        self.0 % (1 << SPARE_BITS) == i64::from(mark % (1 << SPARE_BITS))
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
        Self::parse(text).ok_or_else(|| Invalid::new("after", "must be the `slate` of an earlier list"))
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
    pub context: Vec<Target>,
    /// The request had a filter, an age limit, candidates or exclusions, which are not kept.
    pub is_narrowed: bool,
    pub repeats: Option<Span>,
    pub model: Option<i64>,
    pub config_hash: u64,
    /// That of the config which it was interleaved with.
    pub rival_hash: Option<u64>,
    pub seed: u64,
    /// There is one if it could have had random slots.
    pub draw: Option<Draw>,
    pub slots: Vec<Slot>,
}

/// All that it takes to draw a list again, given its budget.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    pub rate: f64,
    /// The best first. The list that was planned is its first `slots` items.
    pub pool: Vec<ItemId>,
    pub slots: usize,
    pub creator_cap: usize,
}

/// Which config of an experiment filled a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Team {
    Current,
    Rival,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub item: ItemId,
    pub score: f64,
    pub source: std::borrow::Cow<'static, str>,
    pub propensity: f64,
    pub is_random: bool,
    /// The chance that it would be taken.
    pub predicted: Option<f32>,
    /// There is none where both configs chose it.
    pub team: Option<Team>,
}

impl Slate {
    /// Gives an event on `item` that names this slate what the record says of it.
    pub(super) fn complete<'a>(&'a self, item: Option<ItemId>, event: &mut Details<'a>) {
        let slot = (1..).zip(&self.slots).find(|(_, slot)| Some(slot.item) == item);
        event.rank = slot.map(|(rank, _)| rank).or(event.rank);
        let slot = slot.map(|(_, slot)| slot);
        event.propensity = slot.map(|slot| slot.propensity);
        event.random = slot.map(|slot| slot.is_random);
        event.predicted = slot.and_then(|slot| slot.predicted).map(f64::from);
        event.surface = event.surface.or(self.surface.as_deref());
        event.budget = self.budget.time.or(event.budget);
    }
}

impl Details<'_> {
    /// The slate that it names, if that may be one of ours.
    pub fn slate_id(&self) -> Option<SlateId> {
        SlateId::parse(self.slate?)
    }

    /// Without what one of our slates could have given it.
    pub(super) fn as_sent(self) -> Self {
        match self.slate_id() {
            Some(_) => Self {
                rank: None,
                propensity: None,
                random: None,
                predicted: None,
                surface: None,
                budget: None,
                ..self
            },
            None => self,
        }
    }
}
