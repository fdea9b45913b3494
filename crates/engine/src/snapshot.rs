//! What every reading call starts from: the catalogue and the model, as one transaction sees them.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use sought_core::evidence::Fold;
use sought_core::ledger::History;
use sought_core::limits::check_id;
use sought_core::request::ListRequest;
use sought_core::{Catalogue, Config, ItemId, Time};
use sought_rank::{Model, Occasion, Ranker, Unlearned};
use sought_store::Transaction;

use crate::overlap::overlapped;
use crate::{Engine, Error, Result};

/// Histories are read in groups of this size. A pass over everyone holds two at a time.
const GROUP_BYTES: usize = 8 << 20;
/// People whom one thread takes at a time: enough to share each pass over the item vectors.
const SHARE: usize = 96;

#[derive(Default)]
pub(crate) struct Cache {
    catalogue: Latest<Catalogue>,
    model: Latest<Model>,
}

/// A value that is loaded again when its version changes, as it may through another process.
struct Latest<T>(Mutex<Option<(i64, Arc<T>)>>);

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Latest<T> {
    fn get(&self, version: i64, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*latest {
            Some((held, value)) if *held == version => Ok(value.clone()),
            _ => Ok(latest.insert((version, Arc::new(load()?))).1.clone()),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Snapshot<'a> {
    pub config: &'a Config,
    pub catalogue: Arc<Catalogue>,
    pub model: Arc<Model>,
    /// The number of the published model. With none, `model` knows only what is popular.
    pub model_id: Option<i64>,
    pub unlearned: Arc<Unlearned>,
    pub now: Time,
}

impl Snapshot<'_> {
    pub fn fold(&self) -> Fold<'_> {
        Fold {
            config: self.config,
            catalogue: &self.catalogue,
            baselines: &self.model.baselines,
            now: self.now,
        }
    }

    pub fn occasion<'a>(&'a self, request: &'a ListRequest) -> Occasion<'a> {
        Occasion::new(self.fold(), request)
    }

    pub fn ranker<'a>(&'a self, occasion: &'a Occasion) -> Ranker<'a> {
        Ranker::new(&self.model, occasion, &self.unlearned)
    }

    pub fn item(&self, name: &str) -> Result<ItemId> {
        self.catalogue.find(name).ok_or_else(|| Error::UnknownItem(name.into()))
    }
}

impl Engine {
    /// Call it before the transaction writes any item, or the cache could keep what is rolled back.
    pub(crate) fn catalogue(&self, store: &Transaction) -> Result<Arc<Catalogue>> {
        self.cache.catalogue.get(store.catalogue_revision()?, || Ok(store.catalogue()?))
    }

    pub(crate) fn snapshot(&self, store: &Transaction, now: Time) -> Result<Snapshot<'_>> {
        let catalogue = self.catalogue(store)?;
        let model_id = store.published_model()?.map(|(id, _)| id);
        let model = match model_id {
            Some(id) => self
                .cache
                .model
                .get(id, || postcard::from_bytes(&store.model_bytes(id)?).map_err(Error::damaged))?,
            None => {
                let (corpus, baselines) = self.corpus(store, &catalogue, now, |evidence| evidence.len())?;
                Arc::new(Model::of_popularity(&corpus, baselines, &self.config))
            }
        };
        Ok(Snapshot { config: &self.config, catalogue, model, model_id, unlearned: Arc::default(), now })
    }

    /// What a call about one person needs from the store.
    pub(crate) fn load(&self, user: Option<&str>, request: &ListRequest) -> Result<(Snapshot<'_>, History)> {
        user.map(|user| check_id("user", user)).transpose()?;
        request.check()?;
        self.store.read(|store| {
            let history = user.map(|user| store.history(user)).transpose()?;
            Ok((self.snapshot(store, crate::now(request.at))?, history.unwrap_or_default()))
        })
    }

    /// Gives everyone's histories to `work`, a few at a time on all cores, and its results to
    /// `collect` in the order of the people's ids.
    pub(crate) fn for_everyone<T: Send>(
        &self,
        store: &Transaction,
        task: &str,
        work: impl Fn(&[History]) -> Result<T> + Sync,
        mut collect: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let (mut done, mut last, people) = (0, Some(String::new()), store.totals()?.people);
        let groups = std::iter::from_fn(|| {
            (self.progress)(task, done, people);
            let group = store.histories_after(&last.take()?, GROUP_BYTES).inspect(|group| {
                done += group.len() as u64;
                last = group.last().map(|history| history.user.clone());
            });
            Some(group.map_err(Error::from))
        });
        overlapped(
            groups,
            |group| group.par_chunks(SHARE).with_max_len(1).map(&work).collect(),
            |results: Vec<T>| results.into_iter().try_for_each(&mut collect),
        )
    }
}
