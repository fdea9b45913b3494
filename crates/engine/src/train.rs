//! Training and publishing a model.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sought_core::evidence::{Baselines, Evidence, Fold};
use sought_core::ledger::History;
use sought_core::{Catalogue, Config, Time};
use sought_rank::{Corpus, Model, Settings, Trails, Trained, Validation, Weights};
use sought_store::Transaction;
use utoipa::ToSchema;

use crate::models::model_in_use;
use crate::{Engine, Error, Result};

const FEWEST_NEW_EVENTS: f64 = 100.0;

/// What is given here overrides the config.
#[derive(Clone, Debug, Default)]
pub struct TrainRequest {
    pub factors: Option<usize>,
    pub iterations: Option<usize>,
    pub tune: Option<bool>,
    pub seed: Option<u64>,
    pub at: Option<Time>,
    /// Takes the settings that the config leaves open from this model, in place of tuning.
    pub settings_of: Option<ModelSummary>,
    /// Leaves in use a model that an operator chose.
    pub is_automatic: bool,
}

/// A model that is not yet in use.
pub struct Learned {
    model: Arc<Model>,
    bytes: Vec<u8>,
    summary: ModelSummary,
    is_automatic: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ModelSummary {
    /// The model's number in its store.
    pub model: i64,
    pub trained: Time,
    /// All that the store held at the time.
    pub events: u64,
    /// How many events had been added or deleted by then.
    pub changes: u64,
    /// The deliberate acts among them, and the people and items that those are of.
    pub acts: usize,
    pub people: usize,
    pub items: usize,
    pub settings: Settings,
    /// The reception model's weights, if it has one.
    #[schema(value_type = Option<Object>)]
    pub reception: Option<Weights>,
    /// The number of events at the time that the settings were tuned.
    pub tuned_on: Option<u64>,
    pub validation: Option<Validation>,
}

impl Engine {
    pub fn train(&self, request: &TrainRequest) -> Result<ModelSummary> {
        self.publish(self.learn(request)?)
    }

    /// The long part of [`train`](Self::train), which only reads, and may run at a low priority.
    pub fn learn(&self, request: &TrainRequest) -> Result<Learned> {
        let (config, now) = (self.training_config(request)?, crate::now(request.at));
        let ((corpus, baselines), events, changes) = self.store.read(|store| {
            let learned_from = self.corpus(store, &self.catalogue(store)?, now, |evidence| evidence.len())?;
            Result::Ok((learned_from, store.totals()?.events, store.head()?.changes))
        })?;
        let earlier = request.settings_of.as_ref().and_then(|earlier| earlier.reception);
        let Trained { model, validation } =
            sought_rank::train(&corpus, baselines, &config, earlier, now, &self.progress);
        if !model.is_finite() {
            return Err(Error::Diverged);
        }
        let (acts, people, items, settings) = (corpus.acts(), corpus.people(), model.items(), model.settings);
        drop(corpus);
        model.warm_up();
        let tuned_on =
            validation.map(|_| events).or(request.settings_of.as_ref().and_then(|earlier| earlier.tuned_on));
        let summary = ModelSummary {
            model: 0,
            trained: now,
            events,
            changes,
            acts,
            people,
            items,
            settings,
            reception: model.reception_weights(),
            tuned_on,
            validation,
        };
        Ok(Learned {
            bytes: postcard::to_vec(&model).map_err(Error::damaged)?,
            model: Arc::new(model),
            summary,
            is_automatic: request.is_automatic,
        })
    }

    /// Puts the model to use, for every request that begins after this.
    pub fn publish(&self, Learned { model, bytes, summary, is_automatic }: Learned) -> Result<ModelSummary> {
        let text = serde_json::to_string(&summary).map_err(Error::damaged)?;
        let published = self.store.write(|store| {
            if is_automatic && store.head()?.is_pinned {
                return Err(Error::Pinned);
            }
            let id = store.publish_model(&text, &bytes)?;
            *self.cache.staged.lock() = Some((id, model));
            Ok(id)
        });
        let adopted = self.warm_up();
        *self.cache.staged.lock() = None;
        published.and_then(|model| adopted.map(|_| ModelSummary { model, ..summary }))
    }

    /// What to train with, if enough is new since the model in use. Tuning is slow, and is done
    /// again only when the events have doubled.
    pub fn training_due(&self) -> Result<Option<TrainRequest>> {
        let (head, last) = self.store.read(|store| Result::Ok((store.head()?, model_in_use(store)?)))?;
        let (rules, new) = (&self.config.server, head.changes - last.as_ref().map_or(0, |last| last.changes));
        let is_enough = |last: &ModelSummary| {
            new as f64 >= FEWEST_NEW_EVENTS.max(rules.train_after_share * last.events as f64)
                || crate::now(None).since(last.trained) >= rules.train_after
        };
        let is_due = !head.is_pinned && new > 0 && last.as_ref().is_none_or(is_enough);
        let settings_of =
            last.filter(|last| last.tuned_on.is_some_and(|tuned_on| last.events + new < 2 * tuned_on));
        Ok(is_due.then(|| TrainRequest { settings_of, is_automatic: true, ..TrainRequest::default() }))
    }

    pub(crate) fn training_config(&self, request: &TrainRequest) -> Result<Config> {
        let mut config = self.config.clone();
        let training = &mut config.training;
        training.factors = request.factors.or(training.factors);
        training.iterations = request.iterations.unwrap_or(training.iterations);
        training.tune = request.tune.unwrap_or(training.tune);
        training.seed = request.seed.unwrap_or(training.seed);
        request.settings_of.iter().for_each(|earlier| earlier.settings.fill(training));
        training.check()?;
        Ok(config)
    }

    /// What there is to learn from: the first `known(evidence)` pieces of each person's evidence.
    pub(crate) fn corpus(
        &self,
        store: &Transaction,
        catalogue: &Arc<Catalogue>,
        now: Time,
        known: impl Fn(&[Evidence]) -> usize + Sync,
    ) -> Result<(Corpus, Baselines)> {
        let pass = |baselines: &Baselines| {
            let fold = Fold { config: &self.config, catalogue, baselines, now };
            let read = |histories: &[History]| {
                let (mut trails, mut observed) = (Trails::default(), Baselines::default());
                for history in histories {
                    let evidence = fold.evidence(history)?;
                    let evidence = &evidence[..known(&evidence)];
                    trails.push(evidence, &self.config.training);
                    observed.observe(evidence, catalogue)?;
                }
                Ok((trails, observed))
            };
            let (mut trails, mut observed) = (Trails::default(), Baselines::default());
            self.for_everyone(store, "Weighing the evidence", read, |share| {
                trails.append(&share.0);
                observed.merge(share.1);
                Ok(())
            })?;
            Result::Ok((trails, observed))
        };
        let (mut trails, baselines) = pass(&Baselines::default())?;
        // Only a play with a duration is weighed against the baselines.
        if !baselines.is_empty() {
            drop(trails);
            trails = pass(&baselines)?.0;
        }
        Ok((Corpus::new(trails, catalogue), baselines))
    }
}
