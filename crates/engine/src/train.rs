//! Training and publishing a model.

use serde::{Deserialize, Serialize};
use sought_core::evidence::{Baselines, Evidence, Fold};
use sought_core::ledger::History;
use sought_core::{Catalogue, Config, Time};
use sought_rank::{Corpus, Settings, Trails, Trained, Validation};
use sought_store::Transaction;

use crate::{Engine, Error, Result};

/// What is given here overrides the config.
#[derive(Clone, Debug, Default)]
pub struct TrainRequest {
    pub factors: Option<usize>,
    pub iterations: Option<usize>,
    pub tune: Option<bool>,
    pub seed: Option<u64>,
    pub at: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelSummary {
    /// The model's number in its store.
    pub model: i64,
    pub trained: Time,
    /// All that the store held at the time.
    pub events: u64,
    /// The deliberate acts among them, and the people and items that those are of.
    pub acts: usize,
    pub people: usize,
    pub items: usize,
    pub settings: Settings,
    pub validation: Option<Validation>,
}

impl Engine {
    pub fn train(&self, request: &TrainRequest) -> Result<ModelSummary> {
        let (config, now) = (self.training_config(request)?, crate::now(request.at));
        let ((corpus, baselines), events) = self.store.read(|store| {
            let learned_from =
                self.corpus(store, &*self.catalogue(store)?, now, |evidence| evidence.len())?;
            Result::Ok((learned_from, store.totals()?.events))
        })?;
        let Trained { model, validation } =
            sought_rank::train(&corpus, baselines, &config, now, &self.progress);
        if !model.is_finite() {
            return Err(Error::Diverged);
        }
        let (acts, people, items, settings) = (corpus.acts(), corpus.people(), model.items(), model.settings);
        drop(corpus);
        let summary =
            ModelSummary { model: 0, trained: now, events, acts, people, items, settings, validation };
        let bytes = postcard::to_stdvec(&model).map_err(Error::damaged)?;
        let text = serde_json::to_string(&summary).map_err(Error::damaged)?;
        Ok(ModelSummary { model: self.store.write(|store| store.publish_model(&text, &bytes))?, ..summary })
    }

    pub(crate) fn training_config(&self, request: &TrainRequest) -> Result<Config> {
        let mut config = self.config.clone();
        let training = &mut config.training;
        training.factors = request.factors.or(training.factors);
        training.iterations = request.iterations.unwrap_or(training.iterations);
        training.tune = request.tune.unwrap_or(training.tune);
        training.seed = request.seed.unwrap_or(training.seed);
        training.check()?;
        Ok(config)
    }

    /// What there is to learn from: the first `known(evidence)` pieces of each person's evidence.
    pub(crate) fn corpus(
        &self,
        store: &Transaction,
        catalogue: &Catalogue,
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
                    trails.push(evidence);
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
