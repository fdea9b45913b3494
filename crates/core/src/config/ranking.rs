//! What moves a score besides the models, and what shapes a list.

use serde::{Deserialize, Serialize};

use crate::{Invalid, Span};

/// So that they mean the same on any catalogue, a lift or a demotion is a multiple of the score that
/// takes an item into that person's top ten, and a strong one is a multiple of their best score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ranking {
    /// For `like`, `follow` and `more`.
    pub lift: f64,
    /// For a save, a reminder, the next episode, and full relevance.
    pub strong_lift: f64,
    /// For `less`, and for the items most like a disliked one.
    pub demotion: f64,
    /// For a disliked group.
    pub strong_demotion: f64,
    /// The share of its score that an item gains when it is new.
    pub freshness: f64,
    pub freshness_half_life: Span,
    /// How much tiring of a creator or topic counts, against tiring of the item itself.
    pub group_fatigue: f64,
    /// The share of its score that an endless item would lose. One of an hour loses half of that.
    pub opportunity_cost: f64,
    /// The most items by one creator in each ten of a list, while there are others. 0 is no cap.
    pub creator_cap: usize,
}

impl Default for Ranking {
    fn default() -> Self {
        Self {
            lift: 1.2,
            strong_lift: 1.2,
            demotion: 1.0,
            strong_demotion: 2.0,
            freshness: 0.2,
            freshness_half_life: Span::days(7),
            group_fatigue: 0.3,
            opportunity_cost: 0.1,
            creator_cap: 3,
        }
    }
}

impl Ranking {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        let amounts = [
            ("lift", self.lift),
            ("strong_lift", self.strong_lift),
            ("demotion", self.demotion),
            ("strong_demotion", self.strong_demotion),
            ("freshness", self.freshness),
        ];
        for (key, amount) in amounts {
            Invalid::unless((0.0..=100.0).contains(&amount), key, "must be from 0 to 100")?;
        }
        Invalid::unless_share("group_fatigue", self.group_fatigue)?;
        Invalid::unless_share("opportunity_cost", self.opportunity_cost)
    }
}

/// Defaults for the requests that name one surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Surface {
    /// In place of `exploration.rate`.
    pub explore: Option<f64>,
    pub repeats: Option<Span>,
    pub max_age: Option<Span>,
    pub creator_cap: Option<usize>,
}
