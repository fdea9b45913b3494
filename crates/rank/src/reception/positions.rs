//! How often a showing is taken, by where it is.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use sought_core::evidence::Position;

use super::Outcome;

/// A position needs this many takes before it counts for as much as those around it.
const PRIOR_TAKES: f64 = 5.0;
/// Lower ranks than this share a rate with their neighbours.
const LAST_SINGLE_RANK: u16 = 16;

#[derive(Serialize, Deserialize)]
pub struct Positions {
    rates: HashMap<Position, f32>,
    /// The rate of all showings together.
    pub usual: f32,
}

#[derive(Clone, Copy, Default)]
struct Count {
    shown: f64,
    taken: f64,
}

impl Count {
    fn add(&mut self, other: Self) {
        (self.shown, self.taken) = (self.shown + other.shown, self.taken + other.taken);
    }

    fn rate(self, around: f64) -> f64 {
        (self.taken + PRIOR_TAKES) / (self.shown + PRIOR_TAKES / around)
    }
}

impl Positions {
    pub fn count<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> Self {
        let mut counts = HashMap::<Position, Count>::default();
        for (showing, is_taken) in outcomes.filter_map(Outcome::verdict) {
            counts
                .entry(pooled(showing.position))
                .or_default()
                .add(Count { shown: 1.0, taken: is_taken.into() });
        }
        let (mut all, mut surfaces) = (Count::default(), HashMap::<Position, Count>::default());
        for (&position, &count) in &counts {
            all.add(count);
            surfaces.entry(Position { rank: 0, ..position }).or_default().add(count);
        }
        let usual = (all.taken + 1.0) / (all.shown + 2.0);
        let rate = |(position, count): (Position, Count)| {
            (position, count.rate(surfaces[&Position { rank: 0, ..position }].rate(usual)) as f32)
        };
        Self { rates: counts.into_iter().map(rate).collect(), usual: usual as f32 }
    }

    #[inline]
    pub fn rate(&self, position: Position) -> f32 {
        self.rates.get(&pooled(position)).copied().unwrap_or(self.usual)
    }
}

#[inline]
fn pooled(position: Position) -> Position {
    match position.rank {
        0..=LAST_SINGLE_RANK => position,
        rank => Position { rank: (1 << rank.ilog2()) + 1, ..position },
    }
}
