//! A score, as the sum of named parts.

use serde::Serialize;
use strum::{Display, EnumCount, VariantArray};

/// Above this, a score is the plain sum of the other parts.
const KNEE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumCount, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Part {
    /// What any item is worth when nothing is known of it.
    Baseline,
    /// From all that the person has chosen.
    Interest,
    /// From what they chose last.
    Intent,
    Popularity,
    /// How often it and its groups are taken when they are shown.
    Uptake,
    /// How plays of it and its groups have gone.
    Satisfaction,
    /// How its groups have gone down with this person.
    Affinity,
    Freshness,
    /// To the request's context, or to what they follow for a purpose.
    Relevance,
    /// From a declaration, or for the next episode.
    Lift,
    Fatigue,
    OpportunityCost,
    Infeasibility,
    Demotion,
    /// Puts last an item that was never imported and that nobody has chosen.
    NeverChosen,
    /// Lifts a sum that is near or below zero, so that every score is positive, in the same order.
    Floor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parts([f64; Part::COUNT]);

impl Parts {
    pub fn score(&self) -> f64 {
        match self.sum() {
            sum if sum < KNEE => KNEE * KNEE / (2.0 * KNEE - sum),
            sum => sum,
        }
    }

    /// The parts that are not zero. They add up to the score.
    pub fn iter(&self) -> impl Iterator<Item = (Part, f64)> {
        let mut values = self.0;
        values[Part::Floor as usize] = self.score() - self.sum();
        Part::VARIANTS.iter().copied().zip(values).filter(|&(_, value)| value != 0.0)
    }

    /// The part that does most to put the item in a list.
    pub fn greatest(&self) -> Option<Part> {
        let lifting =
            Part::VARIANTS.iter().zip(self.0).filter(|&(&part, value)| value > 0.0 && part != Part::Baseline);
        lifting.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(&part, _)| part)
    }

    pub fn get(&self, part: Part) -> f64 {
        self.0[part as usize]
    }

    pub(super) fn add(&mut self, part: Part, value: f64) {
        self.0[part as usize] += value;
    }

    /// Adds a share of the sum so far, if that is positive.
    #[inline]
    pub(super) fn scale(&mut self, part: Part, share: f64) {
        if share != 0.0 {
            self.add(part, share * self.sum().max(0.0));
        }
    }

    pub(super) fn multiply(&mut self, by: f64) {
        self.0.iter_mut().for_each(|value| *value *= by);
    }

    pub(super) fn sum(&self) -> f64 {
        self.0.iter().sum()
    }
}

impl<const N: usize> From<[(Part, f32); N]> for Parts {
    fn from(values: [(Part, f32); N]) -> Self {
        let mut parts = Self::default();
        values.into_iter().for_each(|(part, value)| parts.0[part as usize] += f64::from(value));
        parts
    }
}

impl Serialize for Parts {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.iter())
    }
}
