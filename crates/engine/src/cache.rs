//! The catalogue and the model, kept in memory and caught up with the store, which other processes
//! may change. A copy may be newer than the transaction that asked for it, but is never older.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use sought_core::{Catalogue, Time};
use sought_rank::{Model, Unlearned};
use sought_store::{Head, Transaction};

use crate::{Error, Result};

/// How long an update waits for requests to let go of the catalogue, before it copies it instead.
const PATIENCE: Duration = Duration::from_millis(5);
/// A count of popularity that was slow is used for this many times as long as it took.
const POPULARITY_REUSE: u32 = 20;

#[derive(Default)]
pub(crate) struct Cache {
    shelf: Mutex<Shelf>,
    /// Short requests share it while they use the catalogue, so that an update can work in place.
    turn: RwLock<()>,
    model: Mutex<Option<Published>>,
    /// A model that this process is publishing, which it need not read back.
    pub staged: Mutex<Option<(i64, Arc<Model>)>>,
    popularity: Mutex<Option<Counted>>,
}

#[derive(Default)]
struct Shelf {
    /// The store's epoch, and the catalogue's revision.
    version: (u64, i64),
    catalogue: Arc<Catalogue>,
    /// For this catalogue and the model with this number.
    unlearned: (Option<i64>, Arc<Unlearned>),
}

#[derive(Clone)]
pub(crate) struct Published {
    version: (u64, i64),
    pub id: i64,
    pub model: Arc<Model>,
}

struct Counted {
    changes: u64,
    at: Option<Time>,
    good_until: Instant,
    model: Arc<Model>,
}

impl Cache {
    /// Call it before the transaction writes any item, or it could keep what is rolled back.
    pub fn catch_up(&self, store: &Transaction, head: &Head) -> Result<()> {
        let version = (head.epoch, head.catalogue_revision);
        if self.shelf.lock().version >= version {
            return Ok(());
        }
        let _turn = self.turn.try_write_for(PATIENCE);
        let shelf = &mut *self.shelf.lock();
        if shelf.version < version {
            if shelf.version.0 != head.epoch {
                *shelf = Shelf::default();
            }
            store.update_catalogue(Arc::make_mut(&mut shelf.catalogue), shelf.version.1)?;
            (shelf.version, shelf.unlearned) = (version, Default::default());
        }
        Ok(())
    }

    pub fn take_turn(&self) -> RwLockReadGuard<'_, ()> {
        self.turn.read()
    }

    pub fn catalogue(&self) -> Arc<Catalogue> {
        self.shelf.lock().catalogue.clone()
    }

    /// The catalogue, with the place for what this model does not know of it.
    pub fn catalogue_for(&self, model: Option<i64>) -> (Arc<Catalogue>, Arc<Unlearned>) {
        let mut shelf = self.shelf.lock();
        if model.is_none() || shelf.unlearned.0 != model {
            shelf.unlearned = (model, Arc::default());
        }
        (shelf.catalogue.clone(), shelf.unlearned.1.clone())
    }

    pub fn model(&self, store: &Transaction, head: &Head) -> Result<Option<Published>> {
        let (Some(id), version) = (head.model, (head.epoch, head.publication)) else { return Ok(None) };
        let mut published = self.model.lock();
        if published.as_ref().is_none_or(|published| published.version < version) {
            let staged = self.staged.lock().clone().filter(|&(staged, _)| staged == id);
            let model = match staged {
                Some((_, model)) => model,
                None => postcard::from_bytes(&store.model_bytes(id)?).map_err(Error::damaged)?,
            };
            *published = Some(Published { version, id, model });
        }
        Ok(published.clone())
    }

    /// What stands in for a model until there is one. On a large store it may lag a little.
    pub fn popularity(
        &self,
        head: &Head,
        at: Option<Time>,
        count: impl FnOnce() -> Result<Model>,
    ) -> Result<Arc<Model>> {
        let is_good = |last: &&Counted| {
            last.at == at && (last.changes == head.changes || Instant::now() < last.good_until)
        };
        if let Some(last) = self.popularity.lock().as_ref().filter(is_good) {
            return Ok(last.model.clone());
        }
        let start = Instant::now();
        let model = Arc::new(count()?);
        let good_until = Instant::now() + start.elapsed().saturating_sub(4 * PATIENCE) * POPULARITY_REUSE;
        *self.popularity.lock() =
            Some(Counted { changes: head.changes, at, good_until, model: model.clone() });
        Ok(model)
    }
}
