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
    /// There is one if the experiment's config needs a model of its own.
    #[schema(value_type = Option<Object>)]
    pub rival: Option<RivalSummary>,
    /// The number of events at the time that the settings were tuned.
    pub tuned_on: Option<u64>,
    pub validation: Option<Validation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RivalSummary {
    /// A hash of the part of its config that training reads.
    pub learning: u64,
    pub settings: Settings,
    pub reception: Option<Weights>,
}

/// A hash of how the experiment's config learns, if there is one and it learns otherwise.
pub(crate) fn own_learning(config: &Config) -> Option<u64> {
    fn learning(config: &Config) -> impl PartialEq + Serialize {
        (&config.intentionality, &config.evidence, &config.training)
    }
    config.rival().map(learning).filter(|rival| *rival != learning(config)).map(crate::hash_of)
}

impl ModelSummary {
    /// Whether the config's experiment has to wait for another training.
    pub(crate) fn lacks_rival(&self, config: &Config) -> bool {
        own_learning(config).is_some_and(|learning| self.rival.is_none_or(|rival| rival.learning != learning))
    }
}

impl Engine {
    pub fn train(&self, request: &TrainRequest) -> Result<ModelSummary> {
        self.publish(self.learn(request)?)
    }

    /// The long part of [`train`](Self::train), which only reads, and may run at a low priority.
    pub fn learn(&self, request: &TrainRequest) -> Result<Learned> {
        let (config, now, earlier) =
            (self.training_config(request)?, crate::now(request.at), request.settings_of.as_ref());
        let fit = |config: &Config, weights: Option<Weights>| {
            let ((corpus, baselines), events, changes) = self.store.read(|store| {
                let learned_from =
                    self.corpus(store, config, &self.catalogue(store)?, now, |evidence| evidence.len())?;
                Result::Ok((learned_from, store.totals()?.events, store.head()?.changes))
            })?;
            let trained = sought_rank::train(&corpus, baselines, config, weights, now, &self.progress);
            let counts = (corpus.acts(), corpus.people(), events, changes);
            if trained.model.is_finite() { Ok((trained, counts)) } else { Err(Error::Diverged) }
        };
        let (Trained { mut model, validation }, (acts, people, events, changes)) =
            fit(&config, earlier.and_then(|it| it.reception))?;
        let mut rival = None;
        if let Some((mut config, learning)) = self.config.rival().cloned().zip(own_learning(&self.config)) {
            let earlier = earlier.and_then(|it| it.rival).filter(|it| it.learning == learning);
            earlier.iter().for_each(|earlier| earlier.settings.fill(&mut config.training));
            config.training.tune &= request.tune != Some(false);
            let its = fit(&config, earlier.and_then(|it| it.reception))?.0.model;
            rival =
                Some(RivalSummary { learning, settings: its.settings, reception: its.reception_weights() });
            model.rival = Some((learning, Arc::new(its)));
        }
        let (items, settings) = (model.items(), model.settings);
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
            rival,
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
        let lacks_rival = last.as_ref().is_some_and(|last| last.lacks_rival(&self.config));
        let is_due = !head.is_pinned && (lacks_rival || new > 0 && last.as_ref().is_none_or(is_enough));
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
        config: &Config,
        catalogue: &Arc<Catalogue>,
        now: Time,
        known: impl Fn(&[Evidence]) -> usize + Sync,
    ) -> Result<(Corpus, Baselines)> {
        let pass = |baselines: &Baselines, is_last: bool| {
            let fold = Fold { config, catalogue, baselines, now };
            let read = |histories: &[History]| {
                let (mut trails, mut observed) = (Trails::default(), Baselines::default());
                for history in histories {
                    let evidence = fold.evidence(history)?;
                    let evidence = &evidence[..known(&evidence)];
                    if !is_last {
                        observed.observe(evidence, catalogue)?;
                    }
                    if !observed.matter_to(config) {
                        trails.push(evidence, &config.training);
                    }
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
        let (mut trails, baselines) = pass(&Baselines::default(), false)?;
        // Only a play with a duration is weighed against the baselines. With one, the first trails are unfinished.
        if baselines.matter_to(config) {
            drop(trails);
            trails = pass(&baselines, true)?.0;
        }
        Ok((Corpus::new(trails, catalogue), baselines))
    }
}
