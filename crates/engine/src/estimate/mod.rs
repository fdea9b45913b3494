//! What another policy would have done, from the log of this one.

mod candidate;
mod interleaved;
mod policy;

use std::path::PathBuf;

use rayon::prelude::*;
use sought_core::Time;
use sought_core::ledger::{History, Slate};
use sought_formats::Preset;
use sought_store::Transaction;

use crate::{Engine, Result};

#[derive(Clone, Debug)]
pub struct EstimateRequest {
    /// For a policy: a log to read in place of the store's, and how to read it.
    pub files: Vec<PathBuf>,
    pub preset: Preset,
    /// For a policy: a reward model's numbers, in place of our own.
    pub rewards: Option<PathBuf>,
    /// Switch-DR leaves an exposure with a greater weight to the reward model.
    pub switch: f64,
    /// A candidate trains on what came before this, and is judged by the rest. By default, half.
    pub since: Option<Time>,
    pub at: Option<Time>,
}

impl Default for EstimateRequest {
    fn default() -> Self {
        Self {
            files: Vec::new(),
            preset: Preset::default(),
            rewards: None,
            switch: 100.0,
            since: None,
            at: None,
        }
    }
}

impl Engine {
    /// Gives `work` each person's history and slates on all cores, and `collect` its results in order.
    fn for_everyone_served<T: Send>(
        &self,
        store: &Transaction,
        work: impl Fn(&History, &[Slate]) -> Result<T> + Sync,
        mut collect: impl FnMut(T),
    ) -> Result<()> {
        self.for_everyone(
            store,
            "Replaying",
            |share| Ok(share.to_vec()),
            |share| {
                let slates = share.iter().map(|history| Ok(store.slates_of(&history.user, u32::MAX)?));
                let slates: Vec<_> = slates.collect::<Result<_>>()?;
                let results = share.par_iter().zip(&slates).map(|(history, slates)| work(history, slates));
                results.collect::<Result<Vec<_>>>().map(|results| results.into_iter().for_each(&mut collect))
            },
        )
    }
}
