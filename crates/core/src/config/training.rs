//! How models are trained.

use serde::{Deserialize, Serialize};

use crate::{Invalid, Span, limits};

/// A setting that is left out is chosen by `train`; one that is given is used as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Training {
    pub tune: bool,
    /// Whether to rank by how items are received when shown, where the log can tell.
    pub reception: bool,
    pub seed: u64,
    pub iterations: usize,
    pub popularity_half_life: Span,
    pub factors: Option<usize>,
    pub regularisation: Option<f32>,
    pub confidence: Option<f32>,
    pub reach: Option<f32>,
    pub backward: Option<f32>,
    pub shrinkage: Option<f32>,
    pub rarity: Option<f32>,
    pub recency: Option<f32>,
    pub interest_weight: Option<f32>,
    pub intent_weight: Option<f32>,
    pub recent_interest_weight: Option<f32>,
    pub popularity_weight: Option<f32>,
    pub correction: Option<f32>,
    pub doubly_robust: Option<bool>,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            tune: true,
            reception: true,
            seed: 0,
            iterations: 8,
            popularity_half_life: Span::days(14),
            factors: None,
            regularisation: None,
            confidence: None,
            reach: None,
            backward: None,
            shrinkage: None,
            rarity: None,
            recency: None,
            interest_weight: None,
            intent_weight: None,
            recent_interest_weight: None,
            popularity_weight: None,
            correction: None,
            doubly_robust: None,
        }
    }
}

impl Training {
    pub fn check(&self) -> Result<(), Invalid> {
        let factors = self.factors.unwrap_or(1);
        Invalid::unless((1..=limits::FACTORS).contains(&factors), "factors", "must be from 1 to 1,024")?;
        Invalid::unless((1..=1000).contains(&self.iterations), "iterations", "must be from 1 to 1,000")?;
        let positive = [
            ("regularisation", self.regularisation),
            ("confidence", self.confidence),
            ("reach", self.reach),
            ("shrinkage", self.shrinkage),
            ("recency", self.recency),
        ];
        for (key, value) in positive {
            let sane = value.is_none_or(|value| (1e-3..=1e6).contains(&value));
            Invalid::unless(sane, key, "must be from 0.001 to 1,000,000")?;
        }
        let shares = [
            ("backward", self.backward),
            ("rarity", self.rarity),
            ("correction", self.correction),
            ("interest_weight", self.interest_weight),
            ("intent_weight", self.intent_weight),
            ("recent_interest_weight", self.recent_interest_weight),
            ("popularity_weight", self.popularity_weight),
        ];
        shares
            .into_iter()
            .try_for_each(|(key, share)| Invalid::unless_share(key, share.unwrap_or_default().into()))
    }
}
