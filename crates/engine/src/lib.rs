//! Sought as a library: a recommendation engine that learns from what people sought, not from what
//! they were shown.
//!
//! ```
//! use sought_engine::{Action, Config, Engine, Event, ListRequest, TrainRequest, Trigger};
//!
//! let engine = Engine::in_memory(Config::default())?;
//! let mut pushed = Event::new("bo", Action::Play, "advert");
//! pushed.details.trigger = Trigger::Autoplay;
//! engine.record(&[Event::new("ada", Action::Play, "lecture"), pushed])?;
//! engine.train(&TrainRequest::default())?;
//!
//! let list = engine.recommend("cy", &ListRequest::default())?;
//! assert_eq!(list.items[0].item, "lecture");
//! # Ok::<(), sought_engine::Error>(())
//! ```
//!
//! Each module is one use case, and each does the same: load, apply the rules, commit.

mod access;
mod cache;
mod calibrate;
mod declare;
mod error;
mod estimate;
mod evaluate;
mod explain;
mod export;
mod forget;
mod import;
mod listing;
mod log;
mod merge;
mod models;
mod overlap;
mod person;
mod reason;
mod recommend;
mod retention;
mod slates;
mod snapshot;
mod status;
mod train;

use std::path::Path;

pub use sought_audit::{Calibration, Comparison, Estimate, Sign};
pub use sought_core::declaration::{Declaration, Type};
pub use sought_core::event::{Action, Event, Trigger};
pub use sought_core::ledger::{SlateId, Team};
pub use sought_core::request::{Budget, Filter, ListRequest};
pub use sought_core::state::{Phase, Reckoning, State};
pub use sought_core::{Config, Figure, Invalid, Item, Kind, Measure, Span, Target, Time, choose};
pub use sought_formats::{Mapping, Preset};
pub use sought_rank::{Exclusion, Part, Parts, Settings, Validation, Weights};
use sought_store::Store;

pub use self::access::{Issuer, KeyHash, KeyRecord, NewKey, Scope, Token};
use self::cache::Cache;
pub use self::error::Error;
pub use self::estimate::EstimateRequest;
pub use self::evaluate::{EvaluateRequest, Evaluation, Measures};
pub use self::explain::{Account, Contribution, Explanation};
pub use self::export::{Export, Exported};
pub use self::forget::Erased;
pub use self::import::{ImportRequest, Imported};
pub use self::merge::Merged;
pub use self::models::KeptModel;
pub use self::person::Holdings;
pub use self::recommend::{Explore, List, Order, Recommendation};
pub use self::retention::Pruned;
use self::slates::Outbox;
pub use self::slates::ServedSlot;
pub use self::status::Status;
pub use self::train::{Learned, ModelSummary, RivalSummary, TrainRequest};

type Result<T> = std::result::Result<T, Error>;
type Listener = dyn Fn(&str, u64, u64) + Send + Sync;

pub struct Engine {
    store: Store,
    config: Config,
    config_hash: u64,
    rival_hash: Option<u64>,
    cache: Cache,
    outbox: Outbox,
    progress: Box<Listener>,
}

impl Engine {
    /// Opens the store in `directory`, and creates it if there is none.
    pub fn open(directory: impl AsRef<Path>, config: Config) -> Result<Self> {
        config.check()?;
        Ok(Self::with_store(Store::open(directory.as_ref())?, config))
    }

    pub fn in_memory(config: Config) -> Result<Self> {
        config.check()?;
        Ok(Self::with_store(Store::in_memory()?, config))
    }

    /// Whether `directory` holds a store.
    pub fn exists(directory: impl AsRef<Path>) -> bool {
        Store::exists(directory.as_ref())
    }

    /// Long work calls `listener` with its task, the amount done, and the total or 0.
    pub fn on_progress(mut self, listener: impl Fn(&str, u64, u64) + Send + Sync + 'static) -> Self {
        self.progress = Box::new(listener);
        self
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Copies the store to a new file, while it stays in use.
    pub fn backup(&self, to: &Path) -> Result<()> {
        self.flush_slates()?;
        Ok(self.store.backup(to)?)
    }

    /// Makes a store from a backup, in a directory that has none.
    pub fn restore(backup: &Path, directory: &Path) -> Result<()> {
        Ok(sought_store::restore(backup, directory)?)
    }

    fn with_store(store: Store, config: Config) -> Self {
        let (config_hash, rival_hash) = (hash_of(&config), config.rival().map(hash_of));
        let (cache, outbox) = Default::default();
        Self { store, config, config_hash, rival_hash, cache, outbox, progress: Box::new(|_, _, _| {}) }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // Whoever needs to know that it worked has called this already.
        let _ = self.flush_slates();
    }
}

fn hash_of(settings: impl serde::Serialize) -> u64 {
    sought_core::stable_hash(serde_json::to_vec(&settings).expect("plain values"), 0)
}

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// The time that a request gives, or else the clock's.
pub fn now(at: Option<Time>) -> Time {
    at.unwrap_or_else(|| jiff::Timestamp::now().into())
}
