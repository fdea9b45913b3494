//! Seeded randomness. Each thing has a stream of its own, so no result depends on the order of the work.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use sought_core::stable_hash;

pub type Rng = Xoshiro256PlusPlus;

pub fn stream(seed: u64, purpose: &str, number: usize) -> Rng {
    Rng::seed_from_u64(stable_hash((number as u64).to_le_bytes(), stable_hash(purpose, seed)))
}

pub fn normal(rng: &mut Rng, deviation: f64) -> f64 {
    deviation * rng.sample::<f64, _>(StandardNormal)
}

pub fn log_normal(rng: &mut Rng, median: f64, deviation: f64) -> f64 {
    median * normal(rng, deviation).exp()
}

pub fn logistic(odds: f64) -> f64 {
    (1.0 + (-odds).exp()).recip()
}
