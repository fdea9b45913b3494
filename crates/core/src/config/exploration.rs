//! How far lists are left to chance, and which other config they are compared with.

use serde::{Deserialize, Serialize};

use super::Config;
use crate::{Invalid, stable_hash, stable_lot};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Exploration {
    /// The chance that a slot is drawn at random.
    pub rate: f64,
    /// The share of people who get `holdout_rate` where a list explores at all.
    pub holdout: f64,
    pub holdout_rate: f64,
    /// Besides the list itself, a slot is drawn from this many runners-up and this many new items.
    pub runners_up: usize,
    pub new_items: usize,
}

impl Default for Exploration {
    fn default() -> Self {
        Self { rate: 0.05, holdout: 0.01, holdout_rate: 0.3, runners_up: 30, new_items: 10 }
    }
}

impl Exploration {
    /// Whoever is in it stays in it, also if it grows.
    pub fn holds_out(&self, user: &str) -> bool {
        stable_lot(user, stable_hash("holdout", 0)) < self.holdout
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        let shares = [("rate", self.rate), ("holdout", self.holdout), ("holdout_rate", self.holdout_rate)];
        shares.into_iter().try_for_each(|(key, share)| Invalid::unless_share(key, share))?;
        let counts = [("runners_up", self.runners_up), ("new_items", self.new_items)];
        counts
            .into_iter()
            .try_for_each(|(key, count)| Invalid::unless(count <= 1000, key, "must be at most 1,000"))
    }
}

/// A second config, whose lists are interleaved with those of the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Experiment {
    /// A file, which whoever reads the config turns into `settings`.
    pub config: Option<String>,
    /// The share of lists that are interleaved.
    pub share: f64,
    pub settings: Option<Box<Config>>,
}

impl Default for Experiment {
    fn default() -> Self {
        Self { config: None, share: 1.0, settings: None }
    }
}

impl Experiment {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_share("share", self.share)?;
        let settings = self.settings.as_ref().filter(|_| self.config.is_none());
        let settings =
            settings.ok_or_else(|| Invalid::new("experiment", "must give either `config` or `settings`"))?;
        Invalid::unless(
            settings.experiment.is_none(),
            "experiment",
            "names a config that has an experiment of its own",
        )?;
        settings.check()
    }
}
