//! How far off the chance of being taken is, where no ranking chose the item.

use serde::{Deserialize, Serialize};
use sought_linalg::{Example, Logistic, chance};

const FEWEST_TAKEN: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// What to add to the log-odds, and its standard error.
    pub shift: f32,
    pub error: f32,
    pub slots: usize,
}

impl Calibration {
    /// There is none if too few of the `random` slots were taken.
    pub fn of<const N: usize>(taken: &Logistic<N>, random: &[Example<N>]) -> Option<Self> {
        let bare = |it: &Example<N>| Example {
            signals: [],
            offset: it.offset + taken.log_odds(&it.signals),
            outcome: it.outcome,
        };
        let bare: Vec<Example<0>> = random.iter().map(bare).collect();
        let shift = Logistic { weights: [], intercept: 0.0 }.fit(&bare, 0.0).intercept;
        let information: f32 =
            bare.iter().map(|it| chance(it.offset + shift)).map(|chance| chance * (1.0 - chance)).sum();
        let is_enough = random.iter().filter(|it| it.outcome).count() >= FEWEST_TAKEN;
        is_enough.then(|| Self { shift, error: information.sqrt().recip(), slots: random.len() })
    }
}
