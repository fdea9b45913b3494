//! From weighted rewards to the five estimates.

use sought_core::{Figure, Measure};

use super::{Engagement, Estimate, Estimates};
use crate::resample::Replicates;

const FEWEST_EXPOSURES: f64 = 100.0;
const FEWEST_TAKEN: f64 = 5.0;
const SMALLEST_SAMPLE: f64 = 30.0;
const MOST_UNSUPPORTED: f64 = 0.5;

#[derive(Clone, Copy)]
pub enum Sum {
    Exposures,
    Taken,
    /// Of the logged exposures' weights, and of their squares.
    Weight,
    Squares,
    Rewarded,
    /// The weighted error of the reward model: in all, and where the weight is within the switch.
    Error,
    SwitchedError,
    /// The size of the policy's choices, and the weighted size of the logged ones, which should match.
    Chosen,
    Matched,
    /// What the reward model expects of the policy's choices.
    Direct,
    /// The variance of `Rewarded`, were the reward model right.
    Noise,
    /// Of the choices that could not have been logged: their size, and what the model expects of them.
    Unsupported,
    UnsupportedDirect,
}

pub const SUMS: usize = Sum::UnsupportedDirect as usize + 1;

#[derive(Clone, Copy, Default)]
pub struct Sums(pub [f64; SUMS]);

impl Sums {
    #[inline]
    pub fn add(&mut self, sum: Sum, value: f64) {
        self.0[sum as usize] += value;
    }

    /// Something that was shown. `size` is its slot's part in a choice, and `expected` its modelled reward.
    #[inline]
    pub fn add_logged(&mut self, weight: f64, size: f64, reward: f64, expected: f64, switch: f64) {
        self.add(Sum::Weight, weight);
        self.add(Sum::Squares, weight * weight);
        self.add(Sum::Matched, weight * size);
        self.add(Sum::Rewarded, weight * reward);
        self.add(Sum::Error, weight * (reward - expected));
        self.add(Sum::SwitchedError, if weight <= switch { weight * (reward - expected) } else { 0.0 });
    }

    /// Something that the policy would show.
    #[inline]
    pub fn add_choice(&mut self, size: f64, expected: f64, is_supported: bool) {
        self.add(Sum::Chosen, size);
        self.add(Sum::Direct, expected);
        if !is_supported {
            self.add(Sum::Unsupported, size);
            self.add(Sum::UnsupportedDirect, expected);
        }
    }
}

pub fn estimate(replicates: &Replicates<[f64; SUMS]>, logged: Engagement) -> Estimate {
    use Sum::*;

    let whole = |sum: Sum| replicates.whole[sum as usize];
    let (exposures, taken) = (whole(Exposures), whole(Taken));
    let sample = if whole(Squares) > 0.0 { whole(Weight).powi(2) / whole(Squares) } else { 0.0 };
    let unsupported = if exposures > 0.0 { whole(Unsupported) / whole(Chosen) } else { 1.0 };
    let lack = match () {
        _ if exposures < FEWEST_EXPOSURES => Some(format!(
            "{FEWEST_EXPOSURES} impressions or autoplays with a propensity, in slots that the policy fills; there are {exposures}"
        )),
        _ if taken < FEWEST_TAKEN => {
            Some(format!("{FEWEST_TAKEN} exposures that were taken; there are {taken}"))
        }
        _ if unsupported > MOST_UNSUPPORTED => Some(format!(
            "a log that could have made the policy's choices; {:.0}% of them it could not",
            100.0 * unsupported
        )),
        _ if sample < SMALLEST_SAMPLE => {
            Some(format!("an effective sample size of {SMALLEST_SAMPLE}; it is {sample:.1}"))
        }
        _ => None,
    };
    // A few heavy weights hold most of the variance, and whether they were rewarded is luck.
    let noise = whole(Noise) / (exposures * exposures);
    let mean = |parts: &[Sum]| {
        let value = |sums: &[f64; SUMS]| {
            parts.iter().map(|&sum| sums[sum as usize]).sum::<f64>() / sums[Exposures as usize]
        };
        replicates.figure(value, exposures, noise)
    };
    let normalised = |sums: &[f64; SUMS]| {
        let of = |sum: Sum| sums[sum as usize];
        of(Rewarded) / of(Matched) * of(Chosen) / of(Exposures)
    };
    // The unsupported choices may be worth anything from nothing to twice what the model says.
    let unknown = whole(UnsupportedDirect) / exposures;
    let widened = |figure: Figure, below: f64, above: f64| {
        figure.map(|it| Measure {
            low: it.low.map(|low| low - below),
            high: it.high.map(|high| high + above),
            ..it
        })
    };
    let dr = widened(mean(&[Direct, Error]), unknown, unknown);
    // These lean on the reward model, whose error only the doubly robust interval can bound.
    let leaning = |figure: Figure| match dr.known() {
        Some(dr) => figure.map(|it| Measure { low: dr.low, high: dr.high, ..it }),
        None => dr.clone(),
    };
    let estimates = lack.map_or_else(
        || Estimates {
            ips: widened(mean(&[Rewarded]), 0.0, 2.0 * unknown).within_shares(),
            snips: widened(replicates.figure(normalised, exposures, noise), unknown, unknown).within_shares(),
            dm: leaning(mean(&[Direct])).within_shares(),
            switch_dr: leaning(mean(&[Direct, SwitchedError])).within_shares(),
            dr: dr.clone().within_shares(),
        },
        |lack| Estimates::all(&Figure::needs(lack)),
    );
    Estimate {
        estimates,
        effective_sample_size: sample,
        unsupported,
        exposures: exposures as u64,
        logged,
        position_bias: Vec::new(),
    }
}
