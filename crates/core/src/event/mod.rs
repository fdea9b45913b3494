//! What a client reports: something was shown, or someone did something.

mod field;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, FromRepr, IntoStaticStr, VariantNames};

pub use self::field::{Field, Slot, Value};
use crate::limits::{check_id, check_text};
use crate::{Invalid, Time};

/// The numbers are part of the stored format.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    FromRepr,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[repr(u8)]
pub enum Action {
    Impression = 0,
    /// Also a click, a read, a listen or a purchase.
    #[default]
    Play = 1,
    Seek = 2,
    Skip = 3,
    Search = 4,
    Visit = 5,
    Rate = 6,
    Like = 7,
    Save = 8,
    Follow = 9,
}

/// What started an event. The numbers are part of the stored format.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    FromRepr,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[repr(u8)]
pub enum Trigger {
    Manual = 1,
    Search = 2,
    Follow = 3,
    Recommendation = 4,
    Autoplay = 5,
    Queue = 6,
    External = 7,
    Notification = 8,
    #[default]
    Unknown = 0,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Event<'a> {
    pub user: Option<&'a str>,
    pub item: Option<&'a str>,
    pub time: Option<Time>,
    pub details: Details<'a>,
}

/// What happened and how it came about: all of an event but who, which item and when.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Details<'a> {
    pub action: Action,
    pub trigger: Trigger,
    pub id: Option<&'a str>,
    pub creator: Option<&'a str>,
    pub autoplay: Option<bool>,
    pub audible: Option<bool>,
    pub private: Option<bool>,
    pub in_history: Option<bool>,
    pub surface: Option<&'a str>,
    pub rank: Option<u32>,
    pub visibility: Option<f64>,
    pub duration: Option<f64>,
    pub seeks: Option<u32>,
    pub query: Option<&'a str>,
    pub session: Option<&'a str>,
    pub playback: Option<&'a str>,
    pub rating: Option<f64>,
    pub slate: Option<&'a str>,
    pub propensity: Option<f64>,
    pub random: Option<bool>,
    pub predicted: Option<f64>,
    pub budget: Option<f64>,
    pub weight: Option<f64>,
}

impl<'a> Event<'a> {
    pub fn new(user: &'a str, action: Action, item: &'a str) -> Self {
        Self {
            user: Some(user),
            item: Some(item),
            time: None,
            details: Details { action, ..Details::default() },
        }
    }

    pub fn check(&self) -> Result<(), Invalid> {
        let details = &self.details;
        check_id("user", self.user.unwrap_or_default())?;
        let needs_item = match details.action {
            Action::Search => false,
            Action::Visit | Action::Follow => details.creator.is_none(),
            _ => true,
        };
        if needs_item || self.item.is_some() {
            check_id("item", self.item.unwrap_or_default())?;
        }
        let rated = details.action != Action::Rate || details.rating.is_some();
        Invalid::unless(rated, "rating", "is required for the action `rate`")?;
        details.try_for_each(|field, value| match (field, value) {
            (Field::Query, Value::Text(text)) => check_text(field.name(), text),
            (_, Value::Text(id)) => check_id(field.name(), id),
            (Field::Rank, Value::Count(rank)) => Invalid::unless(rank > 0, field.name(), "counts from 1"),
            (Field::Visibility, Value::Number(share)) => Invalid::unless_share(field.name(), share),
            (Field::Propensity, Value::Number(chance)) => {
                Invalid::unless(chance > 0.0 && chance <= 1.0, field.name(), "must be above 0 and at most 1")
            }
            (_, Value::Number(number)) => Invalid::unless_amount(field.name(), number),
            _ => Ok(()),
        })
    }
}
