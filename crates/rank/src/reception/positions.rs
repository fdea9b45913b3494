//! How often a showing is taken, by where it is.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use sought_core::evidence::Position;

use super::Outcome;

/// A position needs this many takes before it counts for as much as those around it.
const PRIOR_TAKES: f64 = 5.0;
/// Its random slots need this many before they count for as much as all its slots.
const PRIOR_RANDOM_TAKES: f64 = 50.0;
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

    fn rate(self, around: f64, takes: f64) -> f64 {
        (self.taken + takes) / (self.shown + takes / around)
    }
}

impl Positions {
    pub fn count<'a>(outcomes: impl Iterator<Item = &'a Outcome>) -> Self {
        // Of all showings, and of the random ones.
        let mut counts = HashMap::<Position, [Count; 2]>::default();
        for (outcome, (showing, is_taken)) in
            outcomes.filter_map(|outcome| Some((outcome, outcome.verdict()?)))
        {
            let counts =
                &mut counts.entry(pooled(showing.position)).or_default()[..=outcome.is_random.into()];
            counts.iter_mut().for_each(|count| count.add(Count { shown: 1.0, taken: is_taken.into() }));
        }
        let (mut everywhere, mut surfaces) = (Count::default(), HashMap::<Position, [Count; 2]>::default());
        for (&position, &[all, random]) in &counts {
            let [surface, surface_random] = surfaces.entry(Position { rank: 0, ..position }).or_default();
            everywhere.add(all);
            surface.add(all);
            surface_random.add(random);
        }
        let usual = (everywhere.taken + 1.0) / (everywhere.shown + 2.0);
        let rate = |(position, [all, random]): (Position, [Count; 2])| {
            let [surface, surface_random] = surfaces[&Position { rank: 0, ..position }];
            let around = surface.rate(usual, PRIOR_TAKES);
            // A ranking puts the better items higher, so only random slots show the position's own effect.
            let handicap = surface_random.rate(around, PRIOR_TAKES) / around;
            (
                position,
                (random.rate(handicap * all.rate(around, PRIOR_TAKES), PRIOR_RANDOM_TAKES) / handicap) as f32,
            )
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
