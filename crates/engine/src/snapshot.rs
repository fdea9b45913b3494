//! What every reading call starts from: the catalogue and the model, as one transaction sees them.

use std::sync::Arc;

use parking_lot::RwLockReadGuard;
use rayon::prelude::*;
use sought_core::evidence::Fold;
use sought_core::ledger::History;
use sought_core::limits::check_id;
use sought_core::request::ListRequest;
use sought_core::{Catalogue, Config, ItemId, Time};
use sought_rank::{Model, Occasion, Ranker, Unlearned};
use sought_store::Transaction;

use crate::overlap::overlapped;
use crate::train::own_learning;
use crate::{Engine, Error, Result};

/// Histories are read in groups of this size. A pass over everyone holds two at a time.
const GROUP_BYTES: usize = 8 << 20;
/// People whom one thread takes at a time: enough to share each pass over the item vectors.
const SHARE: usize = 96;

/// Whether a change to the catalogue should wait for the work to end.
pub(crate) enum Length {
    Short,
    Long,
}

pub(crate) struct Snapshot<'a> {
    pub config: &'a Config,
    pub catalogue: Arc<Catalogue>,
    pub model: Arc<Model>,
    /// The number of the published model. With none, `model` knows only what is popular.
    pub model_id: Option<i64>,
    pub unlearned: Arc<Unlearned>,
    pub now: Time,
    /// It is last, so that it is let go after the catalogue.
    _turn: Option<RwLockReadGuard<'a, ()>>,
}

impl<'s> Snapshot<'s> {
    /// With a model that is not published.
    pub fn of(config: &'s Config, catalogue: Arc<Catalogue>, model: Arc<Model>, now: Time) -> Self {
        Self { config, catalogue, model, model_id: None, unlearned: Arc::default(), now, _turn: None }
    }

    /// The same under the experiment's config, unless that needs a model which is yet to be trained.
    pub fn rival(&self) -> Option<Self> {
        let config = self.config.rival()?;
        let (model, unlearned) = match own_learning(self.config) {
            Some(learning) => {
                (self.model.rival.clone().filter(|&(hash, _)| hash == learning)?.1, self.unlearned.rival())
            }
            None => (self.model.clone(), self.unlearned.clone()),
        };
        Some(Self { unlearned, ..Self::of(config, self.catalogue.clone(), model, self.now) })
    }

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
    /// Call it before the transaction writes any item.
    pub(crate) fn catalogue(&self, store: &Transaction) -> Result<Arc<Catalogue>> {
        self.cache.catch_up(store, &store.head()?)?;
        Ok(self.cache.catalogue())
    }

    pub(crate) fn snapshot(
        &self,
        store: &Transaction,
        at: Option<Time>,
        length: Length,
    ) -> Result<Snapshot<'_>> {
        let (head, now) = (store.head()?, crate::now(at));
        self.cache.catch_up(store, &head)?;
        let count = || {
            let (corpus, baselines) =
                self.corpus(store, &self.config, &self.cache.catalogue(), now, |evidence| evidence.len())?;
            Ok(Model::of_popularity(&corpus, baselines, &self.config))
        };
        let (model_id, model) = match self.cache.model(store, &head)? {
            Some(published) => (Some(published.id), published.model),
            None => (None, self.cache.popularity(&head, at, count)?),
        };
        // After the model, so that the catalogue has every item that the model has.
        let _turn = matches!(length, Length::Short).then(|| self.cache.take_turn());
        let (catalogue, unlearned) = self.cache.catalogue_for(model_id);
        Ok(Snapshot { config: &self.config, catalogue, model, model_id, unlearned, now, _turn })
    }

    /// What a call about one person needs from the store.
    pub(crate) fn load(
        &self,
        store: &Transaction,
        user: Option<&str>,
        request: &ListRequest,
    ) -> Result<(Snapshot<'_>, History)> {
        user.map(|user| check_id("user", user)).transpose()?;
        request.check()?;
        let history = user.map(|user| store.history(user)).transpose()?;
        Ok((self.snapshot(store, request.at, Length::Short)?, history.unwrap_or_default()))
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
