//! The items most like an item.

use sought_core::config::EvidenceRules;
use sought_core::{ItemId, Time};

use super::{Search, Taste, best_items};
use crate::Model;
use crate::acts::Act;

/// Likeness is full for the nearest few, and falls to nothing at the last.
const NEAREST: usize = 10;
const NEIGHBOURS: usize = 30;

impl Model {
    /// What `similar` would list for the item, each with a likeness from 0 to 1.
    pub(super) fn neighbours(&self, place: u32) -> impl Iterator<Item = (ItemId, f64)> {
        let found = self.remembered_neighbours(place).get_or_init(|| {
            let (act, rules) = (Act::just_now(place), EvidenceRules::default());
            let taste = Taste::new(self, &[act], Time::END, &rules);
            let best = best_items(self, &[Search::of(&taste, NEIGHBOURS)], |_, item, score| {
                (item != place).then_some(score)
            })
            .concat();
            // In a small catalogue, the tail of the list is like the item in nothing.
            let least = best.first().map_or(0.0, |nearest| nearest.value / 10.0);
            best.iter()
                .filter(|entry| entry.value > least && !taste.weights(self).is_blank)
                .map(|entry| self.items.ids[entry.index as usize])
                .collect()
        });
        let likeness = |rank: usize| ((NEIGHBOURS - rank) as f64 / (NEIGHBOURS - NEAREST) as f64).min(1.0);
        found.iter().enumerate().map(move |(rank, &item)| (item, likeness(rank)))
    }
}
