//! Which of two interleaved configs people prefer.

use serde::Serialize;
use sought_core::Figure;
use sought_core::ledger::Team;

use crate::resample::Parted;

const FEWEST_CREDITS: f64 = 30.0;

/// The slots of each config that were engaged with.
#[derive(Clone, Default)]
pub struct Credits {
    sums: Parted<2>,
    slates: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    pub slates: usize,
    /// The rival's share of the engagement that either config earned. A half is a tie.
    pub rival_share: Figure,
    /// There is none while the interval holds a half.
    pub winner: Option<Team>,
}

impl Credits {
    pub fn add_slate(&mut self, part: usize, earners: impl Iterator<Item = Team>) {
        self.slates += 1;
        earners.for_each(|team| self.sums.add(part, [f64::from(team == Team::Rival), 1.0]));
    }

    pub fn compare(&self) -> Comparison {
        let [_, credits] = self.sums.without(None);
        let rival_share = match self.slates {
            0 => Figure::needs("interleaved slates; name a config under [experiment], and serve"),
            _ if credits < FEWEST_CREDITS => Figure::needs(format!(
                "{FEWEST_CREDITS} deliberate acts that name a slate, on slots where the configs differ; there are {credits}"
            )),
            // A fair coin's variance, which also holds if every credit has gone one way.
            _ => self.sums.replicates().figure(|[rival, all]| rival / all, credits, 0.25 / credits),
        };
        let winner = rival_share.known().and_then(|share| match (share.low? > 0.5, share.high? < 0.5) {
            (true, _) => Some(Team::Rival),
            (_, is_behind) => is_behind.then_some(Team::Current),
        });
        Comparison { slates: self.slates, rival_share: rival_share.within_shares(), winner }
    }
}
