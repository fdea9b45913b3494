//! Outcomes, added up.

use foldhash::{HashMap, HashMapExt};
use sought_core::evidence::Response;
use sought_core::{ItemId, Span, Time};

use super::positions::Positions;
use super::{Outcome, What};

/// A skip is judged like a play that was dropped at once.
const SKIP: f64 = -0.5;
/// What a like or a save adds to the strength of a play.
const PRAISE: f64 = 0.5;
/// Every person's part is a multiple of this, so that sums are exact, and the same in any order.
const GRAIN: f64 = 1.0 / 65536.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// The showings that were taken, and as many as their positions would lead one to expect.
    taken: f64,
    expected: f64,
    /// The plays and skips, and the sum of their strengths.
    judged: f64,
    strength: f64,
    pub unprompted: f64,
}

/// How much evidence a tally needs before it counts for as much as the average.
#[derive(Clone, Copy)]
pub struct Caution {
    pub takes: f64,
    pub plays: f64,
}

/// All that has passed between one person and one item.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meeting {
    pub tally: Tally,
    /// Since they last chose it: the ordinary showings that they ignored, faded by age.
    pub ignored: f32,
    /// Since they last chose it, it has begun to play.
    pub is_sampled: bool,
    is_played: bool,
    is_praised: bool,
}

impl std::ops::AddAssign for Tally {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.taken += other.taken;
        self.expected += other.expected;
        self.judged += other.judged;
        self.strength += other.strength;
        self.unprompted += other.unprompted;
    }
}

impl Tally {
    pub fn mean_strength(&self) -> f64 {
        self.strength / self.judged.max(1.0)
    }

    /// The logarithm of the takes over those expected, and the strength above the usual. Both are 0
    /// with no evidence.
    #[inline]
    pub fn merits(&self, usual_strength: f64, caution: Caution) -> [f32; 2] {
        let uptake = (self.taken + caution.takes) / (self.expected + caution.takes);
        let satisfaction = (self.strength - usual_strength * self.judged) / (self.judged + caution.plays);
        [(uptake as f32).ln(), satisfaction as f32]
    }
}

impl Meeting {
    /// If they played it on purpose, whether it went at least as well as plays usually do.
    pub fn is_satisfying(&self) -> Option<bool> {
        self.is_played.then_some(self.tally.strength >= self.tally.judged)
    }

    /// However often they met it, a person has one vote on an item.
    fn settle(&mut self) {
        let Tally { taken, expected, judged, strength, unprompted } = self.tally;
        let (showings, plays) = (taken.max(expected).max(1.0), judged.max(1.0));
        let exact = |value: f64| (value / GRAIN) as i64 as f64 * GRAIN;
        self.tally = Tally {
            taken: exact(taken / showings),
            expected: exact(expected / showings),
            judged: judged / plays,
            strength: exact(strength / plays) + if self.is_praised { PRAISE } else { 0.0 },
            unprompted: exact(unprompted.min(1.0)),
        };
    }
}

/// One person's outcomes by item. Ignored showings halve in `half_life`.
pub fn meetings(
    outcomes: impl Iterator<Item = Outcome>,
    positions: &Positions,
    now: Time,
    half_life: Span,
) -> HashMap<ItemId, Meeting> {
    let (mut all, mut fading) = (HashMap::<ItemId, Meeting>::with_capacity(128), (now, 1.0));
    for outcome in outcomes {
        let Meeting { tally, ignored, is_sampled, is_played, is_praised } =
            all.entry(outcome.item).or_default();
        match outcome.what {
            What::Shown(showing) => {
                *is_sampled |= showing.position.is_autoplay;
                let Some((_, is_taken)) = outcome.verdict() else { continue };
                let rate = positions.rate(showing.position);
                tally.taken += f64::from(is_taken);
                tally.expected += f64::from(rate);
                if showing.response == Response::Ignored && !showing.position.is_autoplay {
                    if fading.0 != outcome.time {
                        fading = (outcome.time, half_life.remaining_after(now.since(outcome.time)) as f32);
                    }
                    *ignored += fading.1 * rate / positions.usual;
                }
            }
            What::Played { strength, unprompted } => {
                *tally += Tally {
                    judged: 1.0,
                    strength: strength.into(),
                    unprompted: unprompted.into(),
                    ..Tally::default()
                };
                (*ignored, *is_sampled, *is_played) = (0.0, strength < 0.0, true);
            }
            What::Praised => (*ignored, *is_sampled, *is_praised) = (0.0, false, true),
            What::Skipped => {
                *tally += Tally { judged: 1.0, strength: SKIP, ..Tally::default() };
                *is_sampled = true;
            }
        }
    }
    all.values_mut().for_each(Meeting::settle);
    all
}
