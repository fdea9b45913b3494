//! What a model was trained with.

use serde::{Deserialize, Serialize};
use sought_core::config::Training;
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Settings {
    pub factors: usize,
    pub regularisation: f32,
    /// How much more a full interest counts than an item that was never taken.
    pub confidence: f32,
    /// The number of steps over which the link between two acts halves.
    pub reach: f32,
    /// How much "B, then A" says that A leads to B.
    pub backward: f32,
    /// Holds back links that few people made.
    pub shrinkage: f32,
    /// The power of its popularity by which a link to an item is divided.
    pub rarity: f32,
    /// The number of later acts after which an act says half as much about what comes next.
    pub recency: f32,
    pub interest_weight: f32,
    pub intent_weight: f32,
    pub recent_interest_weight: f32,
    pub popularity_weight: f32,
    /// The power of its inverse propensity by which an act is weighted in training.
    pub correction: f32,
    /// Whether that weight applies only to what an act says beyond one from a random slot.
    pub doubly_robust: bool,
}

impl Settings {
    /// Uses these for what the config leaves open, in place of tuning.
    pub fn fill(self, open: &mut Training) {
        open.tune = false;
        open.factors.get_or_insert(self.factors);
        open.doubly_robust.get_or_insert(self.doubly_robust);
        for (place, value) in [
            (&mut open.correction, self.correction),
            (&mut open.regularisation, self.regularisation),
            (&mut open.confidence, self.confidence),
            (&mut open.reach, self.reach),
            (&mut open.backward, self.backward),
            (&mut open.shrinkage, self.shrinkage),
            (&mut open.rarity, self.rarity),
            (&mut open.recency, self.recency),
            (&mut open.interest_weight, self.interest_weight),
            (&mut open.intent_weight, self.intent_weight),
            (&mut open.recent_interest_weight, self.recent_interest_weight),
            (&mut open.popularity_weight, self.popularity_weight),
        ] {
            place.get_or_insert(value);
        }
    }

    /// What the config gives, and for the rest, values that do well on most logs.
    pub fn untuned(given: &Training) -> Self {
        Self {
            factors: given.factors.unwrap_or(64),
            regularisation: given.regularisation.unwrap_or(50.0),
            confidence: given.confidence.unwrap_or(20.0),
            reach: given.reach.unwrap_or(16.0),
            backward: given.backward.unwrap_or(0.25),
            shrinkage: given.shrinkage.unwrap_or(30.0),
            rarity: given.rarity.unwrap_or(0.15),
            recency: given.recency.unwrap_or(3.0),
            interest_weight: given.interest_weight.unwrap_or(0.4),
            intent_weight: given.intent_weight.unwrap_or(1.0),
            recent_interest_weight: given.recent_interest_weight.unwrap_or(0.2),
            popularity_weight: given.popularity_weight.unwrap_or(0.01),
            correction: given.correction.unwrap_or(0.0),
            doubly_robust: given.doubly_robust.unwrap_or(false),
        }
    }
}
