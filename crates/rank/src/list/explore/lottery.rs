//! Filling a list slot by slot. A slot takes the best item that is left and fits, or else, by
//! chance, any that is left and fits.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use sought_core::Catalogue;
use sought_core::ledger::Draw;
use sought_core::request::Budget;

use super::Pick;
use super::room::Room;

/// Each replay adds exact chances and not counts, so few are needed.
const REPLAYS: u64 = 24;

pub struct Lottery<'a> {
    draw: &'a Draw,
    room: Room<'a>,
}

impl<'a> Lottery<'a> {
    pub fn new(draw: &'a Draw, catalogue: &'a Catalogue, budget: Budget) -> Self {
        Self { draw, room: Room::new(catalogue, budget, draw.creator_cap, &[&draw.pool[..draw.slots]]) }
    }

    pub fn picks(&self, seed: u64) -> Vec<Pick> {
        self.run(seed, |_, _| {})
    }

    /// For each item of the pool, its chance of each slot, whatever the slots before it.
    pub fn chances(&self, seed: u64) -> Vec<Vec<f32>> {
        let (mut chances, rate) = (vec![vec![0.0; self.draw.slots]; self.draw.pool.len()], self.draw.rate);
        for replay in 1..=REPLAYS {
            self.run(seed.wrapping_add(replay), |slot, options| {
                let each = (rate / options.len() as f64 / REPLAYS as f64) as f32;
                options.iter().for_each(|&place| chances[place][slot] += each);
                chances[options[0]][slot] += ((1.0 - rate) / REPLAYS as f64) as f32;
            });
        }
        chances
    }

    /// Shows `watch` each slot's options, as places in the pool.
    fn run(&self, seed: u64, mut watch: impl FnMut(usize, &[usize])) -> Vec<Pick> {
        let (&Draw { rate, ref pool, slots, .. }, mut room) = (self.draw, self.room.clone());
        let (mut rng, mut picks) = (Xoshiro256PlusPlus::seed_from_u64(seed), Vec::with_capacity(slots));
        let (mut under_cap, mut over_cap): (Vec<usize>, Vec<usize>) = ((0..pool.len()).collect(), Vec::new());
        for slot in 0..slots {
            // As in a planned list, the cap gives way before the list is short.
            let options = if under_cap.is_empty() { &mut over_cap } else { &mut under_cap };
            if options.is_empty() {
                break;
            }
            watch(slot, options);
            let is_random = rng.random_bool(rate);
            let chosen = if is_random { rng.random_range(0..options.len()) } else { 0 };
            let propensity = rate / options.len() as f64 + if chosen == 0 { 1.0 - rate } else { 0.0 };
            let place = options.remove(chosen);
            picks.push(Pick { place, propensity, is_random });
            if room.take(pool[place]) {
                over_cap.extend(under_cap.extract_if(.., |place| !room.is_under_cap(pool[*place])));
                over_cap.sort_unstable();
                [&mut under_cap, &mut over_cap]
                    .into_iter()
                    .for_each(|left| left.retain(|&place| room.affords(pool[place])));
            }
        }
        picks
    }
}
