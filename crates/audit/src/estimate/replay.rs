//! Estimates for a candidate whose list is known for each logged slate.
//!
//! Engagement is taken to be an item's draw times its position's. So a take is weighted by the
//! position that the candidate gives the item, over the one that it could expect in the log. This can
//! judge a list that only reorders, which weights for single slots cannot.

use sought_core::ItemId;

use super::rewards::Draws;
use super::sums::{Sum, Sums, estimate};
use super::{Engagement, Estimate, PositionBias};
use crate::resample::{PARTS, Replicates};

const FEWEST_MOVED_TAKES: f64 = 30.0;

/// A slate that was shown, and what the candidate would have put in it.
pub struct Replay {
    pub part: usize,
    pub exposures: u32,
    /// The item in each logged slot, and its takes.
    pub logged: Vec<(ItemId, u16)>,
    pub choices: Vec<Choice>,
}

pub struct Choice {
    pub item: ItemId,
    /// Its chance of each logged slot. It is empty if it had none.
    pub chances: Vec<f32>,
}

pub fn by_replay(replays: &[Replay], bias: &PositionBias, switch: f64, logged: Engagement) -> Estimate {
    if bias.moved_takes() < FEWEST_MOVED_TAKES {
        let what = "takes of items that exploration moved, in events that name their slate";
        return Estimate::needs(
            format!("{FEWEST_MOVED_TAKES} {what}; there are {}", bias.moved_takes()),
            logged,
        );
    }
    let slots = replays.iter().map(|replay| replay.logged.len().max(replay.choices.len())).max().unwrap_or(1);
    let curve = bias.curve(slots, None);
    let rows = || {
        replays.iter().flat_map(|replay| {
            replay
                .logged
                .iter()
                .zip(&curve)
                .map(|(&(item, taken), &position)| (replay.part, item, f64::from(taken), position))
        })
    };
    let usual = rows().map(|row| row.2).sum::<f64>() / rows().map(|row| row.3).sum::<f64>();
    let (mut draws, mut has) = (Draws::default(), [false; PARTS]);
    for (part, item, taken, position) in rows() {
        draws.add(item, part, taken, usual * position);
        has[part] = true;
    }
    // The curve is estimated again each time, so that its own error is in the intervals.
    let without = |left_out: Option<usize>| {
        let (curve, mut sums) = (bias.curve(slots, left_out), Sums::default());
        for replay in replays.iter().filter(|replay| Some(replay.part) != left_out) {
            sums.add(Sum::Exposures, replay.exposures.into());
            sums.add(Sum::Taken, replay.logged.iter().map(|&(_, taken)| f64::from(taken)).sum());
            for (Choice { item, chances }, &position) in replay.choices.iter().zip(&curve) {
                let draw = usual * draws.of(*item, replay.part);
                let expected: f64 =
                    chances.iter().zip(&curve).map(|(&chance, position)| f64::from(chance) * position).sum();
                sums.add_choice(position, draw * position, expected > 0.0);
                if expected > 0.0 {
                    let weight = position / expected;
                    sums.add(Sum::Noise, weight * position * draw * (1.0 - draw * position).max(0.0));
                    if let Some(slot) = replay.logged.iter().position(|(logged, _)| logged == item) {
                        sums.add_logged(
                            weight,
                            curve[slot],
                            replay.logged[slot].1.into(),
                            draw * curve[slot],
                            switch,
                        );
                    }
                }
            }
        }
        sums.0
    };
    let position_bias = curve.iter().map(|position| position / curve[0]).collect();
    Estimate { position_bias, ..estimate(&Replicates::new(|part| has[part], without), logged) }
}
