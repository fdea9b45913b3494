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

mod declare;
mod error;
mod evaluate;
mod explain;
mod export;
mod forget;
mod import;
mod merge;
mod overlap;
mod reason;
mod recommend;
mod snapshot;
mod status;
mod train;

use std::path::Path;

pub use sought_core::declaration::{Declaration, Type};
pub use sought_core::event::{Action, Event, Trigger};
pub use sought_core::request::{Budget, Filter, ListRequest};
pub use sought_core::state::{Phase, Reckoning, State};
pub use sought_core::{Config, Invalid, Item, Kind, Span, Target, Time};
pub use sought_formats::{Mapping, Preset};
pub use sought_rank::{Exclusion, Part, Parts, Settings, Validation};
use sought_store::Store;

pub use self::error::Error;
pub use self::evaluate::{EvaluateRequest, Evaluation, Measures};
pub use self::explain::{Account, Contribution, Explanation};
pub use self::export::{Export, Exported};
pub use self::forget::Erased;
pub use self::import::{ImportRequest, Imported};
pub use self::merge::Merged;
pub use self::recommend::{List, Recommendation};
use self::snapshot::Cache;
pub use self::status::Status;
pub use self::train::{ModelSummary, TrainRequest};

type Result<T> = std::result::Result<T, Error>;
type Listener = dyn Fn(&str, u64, u64) + Send + Sync;

pub struct Engine {
    store: Store,
    config: Config,
    cache: Cache,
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
    pub fn on_progress(self, listener: impl Fn(&str, u64, u64) + Send + Sync + 'static) -> Self {
        Self { progress: Box::new(listener), ..self }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    fn with_store(store: Store, config: Config) -> Self {
        Self { store, config, cache: Cache::default(), progress: Box::new(|_, _, _| {}) }
    }
}

/// The time that a request gives, or else the clock's.
pub fn now(at: Option<Time>) -> Time {
    at.unwrap_or_else(|| jiff::Timestamp::now().into())
}
