//! How much more a higher slot is engaged with.
//!
//! A ranking puts better items higher, so rates by slot overstate it. But in a list that explores,
//! chance alone decides where an item of a given planned place lands: a random slot takes it from
//! anywhere, and moves those below it down. So takes are fitted as a slot's factor times a place's.

use std::collections::BTreeMap;

use crate::resample::Parted;

/// Most items land where they were planned, so the two factors part slowly.
const SWEEPS: usize = 600;

#[derive(Clone, Default)]
pub struct PositionBias {
    /// The takes and the slots, by slot and planned place. Both count from 0.
    cells: BTreeMap<(usize, usize), Parted<2>>,
}

impl PositionBias {
    /// An item that was not in the planned list has no `place`.
    pub fn add(&mut self, part: usize, slot: usize, place: Option<usize>, taken: u16) {
        self.cells
            .entry((slot, place.map_or(0, |place| place + 1)))
            .or_default()
            .add(part, [taken.into(), 1.0]);
    }

    /// Of items that chance moved.
    pub(super) fn moved_takes(&self) -> f64 {
        let moved = self.cells.iter().filter(|&(&(slot, place), _)| place != slot + 1);
        moved.fold(0.0, |sum, (_, cell)| sum + cell.without(None)[0])
    }

    /// For each of `slots`, never rising, and adding up to 1.
    pub(super) fn curve(&self, slots: usize, left_out: Option<usize>) -> Vec<f64> {
        let cells: Vec<_> =
            self.cells.iter().map(|(&(slot, place), cell)| ([slot, place], cell.without(left_out))).collect();
        let size = cells.iter().flat_map(|(at, _)| at).fold(slots, |size, at| size.max(at + 1));
        let (mut factors, mut sums) = ([(); 2].map(|()| vec![1.0; size]), Vec::new());
        // The places are fitted first and the slots last.
        for side in (1..=2 * SWEEPS).map(|step| step % 2) {
            sums = vec![[0.0; 2]; size];
            for (at, [taken, shown]) in &cells {
                let [own_taken, expected] = &mut sums[at[side]];
                (*own_taken, *expected) =
                    (*own_taken + taken, *expected + shown * factors[1 - side][at[1 - side]]);
            }
            factors[side] = sums.iter().map(|[taken, expected]| taken / expected.max(1e-9)).collect();
        }
        never_rising(&sums[..slots])
    }
}

/// The rates of `[takes, expected]`, with neighbours pooled where they are out of order.
fn never_rising(counts: &[[f64; 2]]) -> Vec<f64> {
    let mut pools = Vec::<(f64, f64, usize)>::new();
    for &[taken, expected] in counts {
        // Half a take keeps every rate above 0, and a slot that was never seen joins those above it.
        let mut pool = (taken.max(0.5), expected.max(1e-9), 1);
        while let Some(above) = pools.pop_if(|above| above.0 / above.1 < pool.0 / pool.1) {
            pool = (above.0 + pool.0, above.1 + pool.1, above.2 + pool.2);
        }
        pools.push(pool);
    }
    let rates =
        pools.iter().flat_map(|&(taken, expected, width)| std::iter::repeat_n(taken / expected, width));
    let total: f64 = rates.clone().sum();
    rates.map(|rate| rate / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_parts_the_slot_from_the_better_items_that_are_planned_for_it() {
        let (mut bias, by_slot, by_place) = (PositionBias::default(), [4, 3, 1], [5, 2, 1]);
        for (slot, place) in (0..3).flat_map(|slot| (0..3).map(move |place| (slot, place))) {
            for _ in 0..if slot == place { 40 } else { 1 } {
                bias.add(0, slot, Some(place), by_slot[slot] * by_place[place]);
            }
        }
        assert_eq!(format!("{:.4?}", bias.curve(3, None)), "[0.5000, 0.3750, 0.1250]");
    }
}
