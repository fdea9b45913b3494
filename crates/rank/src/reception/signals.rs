//! What is known of a person and an item, and what each piece counts for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sought_core::Kind;
use sought_linalg::Logistic;
use strum::{EnumCount, VariantArray};

use super::Calibration;

/// Each is 0 when nothing is known, and more is better. So no weight need be negative, and being
/// shown can never count in an item's favour.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumCount, VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// The score from interest, intent and popularity.
    Models,
    ItemUptake,
    ItemSatisfaction,
    MakerUptake,
    MakerSatisfaction,
    SubjectUptake,
    SubjectSatisfaction,
    OwnMakerUptake,
    OwnMakerSatisfaction,
    OwnMakerChoices,
    OwnSubjectUptake,
    OwnSubjectSatisfaction,
    OwnSubjectChoices,
    NotIgnored,
    NotSampled,
}

pub type Signals = [f32; Signal::COUNT];

/// The kinds of group that share their weights.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Maker,
    Subject,
}

impl Family {
    /// Items and labels have none.
    #[inline]
    pub fn of(kind: Option<Kind>) -> Option<Self> {
        match kind? {
            Kind::Item => None,
            Kind::Creator | Kind::Series | Kind::Product => Some(Self::Maker),
            Kind::Topic | Kind::Entity | Kind::Format => Some(Self::Subject),
        }
    }

    /// The first of its two signals from everyone.
    pub fn shared(self) -> Signal {
        if self == Self::Maker { Signal::MakerUptake } else { Signal::SubjectUptake }
    }

    /// The first of its three signals from the person.
    pub fn own(self) -> Signal {
        if self == Self::Maker { Signal::OwnMakerUptake } else { Signal::OwnSubjectUptake }
    }
}

/// The log-odds that a showing is taken, and that a play satisfies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Named", into = "Named")]
pub struct Weights {
    pub(crate) taken: Logistic<{ Signal::COUNT }>,
    pub(crate) satisfied: Logistic<{ Signal::COUNT }>,
    pub(crate) calibration: Option<Calibration>,
}

impl Weights {
    /// What holds where a log says little. A ranking that obeys a signal stops showing the items
    /// that would prove it, so without this the weight would lapse and the fault come back.
    pub(crate) fn prior() -> Self {
        let both = |signal| match signal {
            Signal::Models => [0.5, 0.2],
            Signal::ItemUptake => [0.5, 0.0],
            Signal::ItemSatisfaction => [0.5, 1.5],
            Signal::MakerUptake => [0.3, 0.0],
            Signal::MakerSatisfaction => [0.3, 1.5],
            Signal::SubjectUptake => [0.1, 0.0],
            Signal::SubjectSatisfaction => [0.1, 0.3],
            Signal::OwnMakerUptake => [0.2, 0.2],
            Signal::OwnMakerSatisfaction => [0.5, 0.7],
            Signal::OwnSubjectUptake => [0.5, 0.3],
            Signal::OwnSubjectSatisfaction => [1.0, 1.5],
            Signal::OwnMakerChoices | Signal::OwnSubjectChoices => [0.1, 0.2],
            Signal::NotIgnored => [0.5, 0.0],
            Signal::NotSampled => [3.0, 0.0],
        };
        Named {
            intercepts: [0.0; 2],
            calibration: None,
            weights: Signal::VARIANTS.iter().map(|&signal| (signal, both(signal))).collect(),
        }
        .into()
    }

    /// What signals from `first` on come to in both together. It is a rough order of merit.
    #[inline]
    pub(crate) fn merit(&self, first: Signal, signals: &[f32]) -> f32 {
        let weight = |at: usize| self.taken.weights[at] + self.satisfied.weights[at];
        (first as usize..).zip(signals).map(|(at, signal)| weight(at) * signal).sum()
    }
}

pub fn log_odds(chance: f32) -> f32 {
    let chance = chance.clamp(1e-6, 0.999);
    (chance / (1.0 - chance)).ln()
}

/// Each pair is for being taken, and for satisfying.
#[derive(Serialize, Deserialize)]
struct Named {
    intercepts: [f32; 2],
    calibration: Option<Calibration>,
    weights: BTreeMap<Signal, [f32; 2]>,
}

impl From<Named> for Weights {
    fn from(named: Named) -> Self {
        let [taken, satisfied] = [0, 1].map(|side| Logistic {
            weights: std::array::from_fn(|at| {
                named.weights.get(&Signal::VARIANTS[at]).map_or(0.0, |both| both[side])
            }),
            intercept: named.intercepts[side],
        });
        Self { taken, satisfied, calibration: named.calibration }
    }
}

impl From<Weights> for Named {
    fn from(Weights { taken, satisfied, calibration }: Weights) -> Self {
        let pairs = taken.weights.into_iter().zip(satisfied.weights).map(<[f32; 2]>::from);
        Self {
            intercepts: [taken.intercept, satisfied.intercept],
            calibration,
            weights: Signal::VARIANTS.iter().copied().zip(pairs).collect(),
        }
    }
}
