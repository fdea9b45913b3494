//! How much deliberate engagement another policy would have had, for each exposure.
//!
//! A policy given as probabilities is weighted slot by slot, and a candidate config by a model of
//! position bias. Both come to the same `sums`, from which every estimate follows.

mod exposures;
mod policy;
mod position_bias;
mod replay;
mod rewards;
mod sums;

use serde::Serialize;
use sought_core::Figure;

pub use self::exposures::{Engagement, Exposure, Exposures};
pub use self::policy::{SlotTable, by_policy};
pub use self::position_bias::PositionBias;
pub use self::replay::{Choice, Replay, by_replay};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub estimates: Estimates,
    /// How many exposures of equal weight would be as informative.
    pub effective_sample_size: f64,
    /// The share of the policy's choices that the log cannot speak for.
    pub unsupported: f64,
    /// Those that the estimates rest on.
    pub exposures: u64,
    /// What the log's own policy had.
    pub logged: Engagement,
    /// For a candidate, the engagement at each rank beside that at the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub position_bias: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Estimates {
    pub ips: Figure,
    pub snips: Figure,
    pub dm: Figure,
    pub dr: Figure,
    pub switch_dr: Figure,
}

impl Estimate {
    pub fn needs(what: impl Into<String>, logged: Engagement) -> Self {
        let estimates = Estimates::all(&Figure::needs(what));
        Self {
            estimates,
            effective_sample_size: 0.0,
            unsupported: 1.0,
            exposures: 0,
            logged,
            position_bias: Vec::new(),
        }
    }
}

impl Estimates {
    pub fn all(figure: &Figure) -> Self {
        let [ips, snips, dm, dr, switch_dr] = [(); _].map(|()| figure.clone());
        Self { ips, snips, dm, dr, switch_dr }
    }
}
