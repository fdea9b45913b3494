//! A plain model of reward: an item's draw, times that of its position.

use foldhash::HashMap;
use sought_core::ItemId;

/// An item needs this many expected takes before its own rate counts for as much as the average.
const PRIOR_TAKES: f64 = 10.0;

/// It is fitted on each half of the parts, and asked about the other, so that it never foretells
/// what it has seen.
#[derive(Default)]
pub struct Draws {
    /// For each half, the takes and those that positions alone would lead one to expect.
    items: HashMap<ItemId, [[f64; 2]; 2]>,
}

impl Draws {
    pub fn add(&mut self, item: ItemId, part: usize, taken: f64, expected: f64) {
        let [own_taken, own_expected] = &mut self.items.entry(item).or_default()[part % 2];
        (*own_taken, *own_expected) = (*own_taken + taken, *own_expected + expected);
    }

    /// 1 is ordinary.
    #[inline]
    pub fn of(&self, item: ItemId, part: usize) -> f64 {
        let [taken, expected] = self.items.get(&item).map_or([0.0; 2], |halves| halves[1 - part % 2]);
        (taken + PRIOR_TAKES) / (expected + PRIOR_TAKES)
    }
}
