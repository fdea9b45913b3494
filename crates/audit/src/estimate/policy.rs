//! Estimates for a policy that gives each item's probability in each slot.

use foldhash::{HashMap, HashSet};
use sought_core::ItemId;

use super::rewards::Draws;
use super::sums::{SUMS, Sum, Sums, estimate};
use super::{Estimate, Exposure, Exposures};
use crate::resample::{PARTS, Parted};

/// A person's number, or `None` for everyone else, and a rank.
type Slot = (Option<u32>, u16);

/// A number for an item in a slot.
#[derive(Default)]
pub struct SlotTable {
    slots: HashMap<Slot, Vec<(ItemId, f64)>>,
    cells: HashMap<(Slot, ItemId), f64>,
}

impl SlotTable {
    pub fn insert(&mut self, person: Option<u32>, rank: u16, item: ItemId, value: f64) {
        self.slots.entry((person, rank)).or_default().push((item, value));
        self.cells.insert(((person, rank), item), value);
    }

    fn slot_for(&self, (person, rank): Slot) -> Option<Slot> {
        [(person, rank), (None, rank)].into_iter().find(|slot| self.slots.contains_key(slot))
    }

    fn get(&self, (person, rank): Slot, item: ItemId) -> Option<f64> {
        self.cells.get(&((person, rank), item)).or_else(|| self.cells.get(&((None, rank), item))).copied()
    }
}

/// Exposures in slots that the policy does not fill are left out. Where `rewards` has no number,
/// the reward model is our own. A weight above `switch` is left to that model in switch-DR.
pub fn by_policy(log: &Exposures, policy: &SlotTable, rewards: &SlotTable, switch: f64) -> Estimate {
    let slot = |row: &Exposure| (row.person, row.rank);
    let mut ranks = HashMap::<u16, [f64; 2]>::default();
    for row in &log.rows {
        let [taken, shown] = ranks.entry(row.rank).or_default();
        (*taken, *shown) = (*taken + f64::from(row.is_taken), *shown + 1.0);
    }
    let rate = |rank| (ranks[&rank][0] + 0.5) / (ranks[&rank][1] + 1.0);
    let (mut draws, mut logged) = (Draws::default(), HashSet::default());
    for row in &log.rows {
        draws.add(row.item, row.part.into(), row.is_taken.into(), rate(row.rank));
        logged.insert((row.item, row.rank));
    }
    let own = |(_, rank): Slot, item, part| (draws.of(item, part) * rate(rank)).min(1.0);
    let expected = |slot: Slot, item, part| rewards.get(slot, item).unwrap_or_else(|| own(slot, item, part));

    // What the policy expects of a slot is the same for many rows.
    let mut choices = HashMap::<(Slot, usize), Sums>::default();
    let mut parts = [Sums::default(); PARTS];
    for row in &log.rows {
        let (Some(filled), part) = (policy.slot_for(slot(row)), usize::from(row.part)) else { continue };
        let choice = choices.entry((slot(row), part % 2)).or_insert_with(|| {
            let mut sums = Sums::default();
            for &(item, probability) in &policy.slots[&filled] {
                let is_supported = logged.contains(&(item, row.rank));
                sums.add_choice(probability, probability * expected(slot(row), item, part), is_supported);
            }
            // Rounding in the file must not move the self-normalised estimate.
            sums.0[Sum::Chosen as usize] = 1.0;
            sums
        });
        let (sums, weight) =
            (&mut parts[part], policy.cells.get(&(filled, row.item)).map_or(0.0, |it| it / row.propensity));
        sums.0.iter_mut().zip(choice.0).for_each(|(sum, more)| *sum += more);
        sums.add(Sum::Exposures, 1.0);
        sums.add(Sum::Taken, row.is_taken.into());
        if weight > 0.0 {
            let chance = own(slot(row), row.item, part);
            sums.add_logged(weight, 1.0, row.is_taken.into(), expected(slot(row), row.item, part), switch);
            sums.add(Sum::Noise, weight * weight * chance * (1.0 - chance));
        }
    }
    let mut all = Parted::default();
    parts.iter().enumerate().for_each(|(part, sums)| all.add(part, sums.0));
    estimate(&with_shortfall(all).replicates(), log.engagement())
}

/// Weights average 1 if the log could have made every choice. An item may have been logged in a slot
/// for some people and be out of reach for others, which shows only as a clear shortfall of weight.
fn with_shortfall(mut all: Parted<SUMS>) -> Parted<SUMS> {
    let whole = all.without(None);
    let of = |sum: Sum| whole[sum as usize];
    let shortfall = of(Sum::Chosen) - of(Sum::Matched) - 4.0 * of(Sum::Squares).sqrt() - of(Sum::Unsupported);
    if let Some(part) = (0..PARTS).find(|&part| all.has(part)).filter(|_| shortfall > 0.0) {
        let mut more = Sums::default();
        more.add(Sum::Unsupported, shortfall);
        more.add(Sum::UnsupportedDirect, shortfall * of(Sum::Direct) / of(Sum::Chosen));
        all.add(part, more.0);
    }
    all
}
