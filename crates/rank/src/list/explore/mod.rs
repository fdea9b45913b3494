//! Leaving slots to chance, with the exact chance of what came of it.

mod draft;
mod lottery;
mod room;

use sought_core::ItemId;
use sought_core::ledger::Draw;

pub use self::draft::draft;
pub use self::lottery::Lottery;
use super::{Listed, Ranker, Seeker};

/// How an item came to be in its slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// Its place in what it was picked from.
    pub place: usize,
    /// The chance of this item in this slot, given the slots before it.
    pub propensity: f64,
    pub is_random: bool,
}

impl Ranker<'_> {
    /// A list in which each slot is random with a chance of `rate`. The `turn` chooses among the
    /// new items where they are too many for the pool.
    pub fn explored(&self, seeker: &Seeker, rate: f64, seed: u64, turn: u64) -> (Vec<(Listed, Pick)>, Draw) {
        let (fold, request) = (&self.occasion.fold, self.occasion.request);
        let (rules, n) = (&fold.config.exploration, request.n);
        let best = self.best(&[seeker], n + rules.runners_up, |_, _| true).concat();
        let planned = match request.budget.is_limited() {
            true => self.afforded(seeker),
            false => self.varied(seeker, self.listed(seeker, &best[..n.min(best.len())])),
        };
        let mut pool: Vec<ItemId> = planned.iter().map(Listed::item).collect();
        let is_welcome = |item: ItemId, pool: &[ItemId]| !pool.contains(&item) && !seeker.sway.demotes(item);
        let runners_up = best.iter().map(|item| item.id()).filter(|&item| is_welcome(item, &pool));
        pool.extend(runners_up.take(rules.runners_up).collect::<Vec<_>>());

        // Half are the newest. The other half go round the rest, so that each has its turn.
        let newcomers = self.newcomers();
        let (before, after) = newcomers.split_at(turn as usize % newcomers.len().max(1));
        let (half, full) = (pool.len() + rules.new_items.div_ceil(2), pool.len() + rules.new_items);
        for (size, items) in [(half, newcomers), (full, after), (full, before)] {
            for &item in items {
                if pool.len() >= size {
                    break;
                } else if seeker.gate.admit(item).is_some() && is_welcome(item, &pool) {
                    pool.push(item);
                }
            }
        }

        let draw = Draw { rate, slots: planned.len(), creator_cap: self.occasion.creator_cap, pool };
        let listed = |pick: Pick| {
            let other = || {
                self.list(seeker, seeker.gate.admit(draw.pool[pick.place]).expect("the pool passed the gate"))
            };
            (planned.get(pick.place).cloned().unwrap_or_else(other), pick)
        };
        let picks = Lottery::new(&draw, fold.catalogue, request.budget).picks(seed);
        (picks.into_iter().map(listed).collect(), draw)
    }
}
