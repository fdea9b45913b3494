//! The showings of a log whose fate is known.

use serde::Serialize;
use sought_core::evidence::Evidence;
use sought_core::{Figure, ItemId};

use crate::resample::{Parted, Unit};

const FEWEST: f64 = 100.0;

/// One that has a propensity.
#[derive(Clone, Copy, Debug)]
pub struct Exposure {
    /// The person's number in a [`SlotTable`](super::SlotTable), if they have rows of their own.
    pub person: Option<u32>,
    pub item: ItemId,
    pub rank: u16,
    pub part: u8,
    pub is_taken: bool,
    pub propensity: f64,
}

#[derive(Clone, Default)]
pub struct Exposures {
    pub(super) rows: Vec<Exposure>,
    /// Those taken and those shown: in all, in chosen slots and in random ones.
    counts: Parted<6>,
}

/// Deliberate engagement for each exposure.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Engagement {
    pub all: Figure,
    /// In the slots that the policy chose.
    pub policy: Figure,
    pub random: Figure,
}

impl Exposures {
    /// Counts one person's showings, and keeps those with a propensity. A missing rank is the first.
    pub fn add(&mut self, user: &str, person: Option<u32>, unit: Unit, evidence: &[Evidence]) {
        for evidence in evidence {
            let Some((showing, item)) = evidence.showing.zip(evidence.fact.item) else { continue };
            let Some(is_taken) = showing.verdict() else { continue };
            let (part, mut counts) = (unit.part(user, evidence.fact.time), [0.0; 6]);
            for first in [0, if evidence.is_random { 4 } else { 2 }] {
                (counts[first], counts[first + 1]) = (is_taken.into(), 1.0);
            }
            self.counts.add(part, counts);
            let (rank, part) = (showing.position.rank.max(1), part as u8);
            self.rows.extend(evidence.propensity.map(|propensity| Exposure {
                person,
                item,
                rank,
                part,
                is_taken,
                propensity,
            }));
        }
    }

    pub fn append(&mut self, later: Self) {
        self.rows.extend(later.rows);
        self.counts.merge(&later.counts);
    }

    /// Keeps only the counts.
    pub fn counted(self) -> Self {
        Self { rows: Vec::new(), ..self }
    }

    pub fn engagement(&self) -> Engagement {
        let replicates = self.counts.replicates();
        let rate = |first: usize, what: &str| match replicates.whole[first + 1] {
            shown if shown < FEWEST => Figure::needs(format!("{FEWEST} {what}; there are {shown}")),
            // With none taken, the jackknife sees no variance at all.
            shown => replicates
                .figure(|sums| sums[first] / sums[first + 1], shown, 2.0 / (shown * shown))
                .within_shares(),
        };
        Engagement {
            all: rate(0, "exposures"),
            policy: rate(2, "exposures in chosen slots"),
            random: rate(4, "exposures in random slots"),
        }
    }
}
