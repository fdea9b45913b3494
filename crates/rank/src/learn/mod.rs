//! From everyone's evidence to a model.

mod corpus;
mod correction;
mod interest;
mod pairs;
mod popularity;
mod transitions;
mod tuning;

use std::sync::Arc;

use sought_core::evidence::Baselines;
use sought_core::{Config, Progress, Time};
use sought_linalg::{Basis, Factors, Sparse};

pub use self::corpus::{Corpus, Trails};
use self::pairs::Pairs;
pub use self::tuning::Validation;
use crate::reception::{Reception, Record};
use crate::{Model, Settings, Weights};

pub struct Trained {
    pub model: Model,
    /// Absent if nothing was tuned.
    pub validation: Option<Validation>,
}

/// What every step of training works from.
#[derive(Clone, Copy)]
struct Lesson<'a> {
    corpus: &'a Corpus,
    config: &'a Config,
    now: Time,
    progress: Progress<'a>,
}

/// Chooses the settings that the config leaves open, and then learns from the whole corpus. If it
/// does not tune, the reception model keeps any `earlier` weights.
pub fn train(
    corpus: &Corpus,
    baselines: Baselines,
    config: &Config,
    earlier: Option<Weights>,
    now: Time,
    progress: Progress,
) -> Trained {
    let lesson = Lesson { corpus, config, now, progress };
    let tuned = config.training.tune.then(|| tuning::tune(lesson)).flatten();
    let settings = tuned.map_or(Settings::untuned(&config.training), |tuned| tuned.settings);
    let kept =
        || earlier.filter(|_| config.training.reception).or_else(|| tuning::reception_for(lesson, settings));
    let weights = tuned.map_or_else(kept, |tuned| tuned.reception);
    let reception = weights.zip(corpus.catalogue.as_ref()).map(|(weights, catalogue)| {
        let record = Record::count(&corpus.outcomes.iter().collect::<Vec<_>>(), catalogue);
        Arc::new(Reception { record: record.with_leaders(&weights, catalogue, now), weights })
    });
    let corrected = correction::corrected(corpus, corpus, &settings);
    let corpus = corrected.as_ref().unwrap_or(corpus);
    let lesson = Lesson { corpus, ..lesson };
    let links = || {
        let pairs = Pairs::count(lesson, settings.reach);
        transitions::strongest(&transitions::regress(lesson, &pairs, &settings), &pairs, settings.rarity)
    };
    let bare = Model::of_popularity(corpus, baselines, config);
    let transitions = if settings.intent_weight > 0.0 { links().into() } else { bare.transitions.clone() };
    let model = Model {
        settings,
        reception,
        transitions,
        interest: Arc::new(interest::fit(lesson, &settings).into()),
        ..bare
    };
    Trained { model, validation: tuned.map(|tuned| tuned.validation) }
}

impl Model {
    /// A model that knows only what is popular, and so needs no training.
    pub fn of_popularity(corpus: &Corpus, baselines: Baselines, config: &Config) -> Self {
        let items = corpus.items.ids.len();
        Self {
            settings: Settings { popularity_weight: 1.0, ..Settings::untuned(&config.training) },
            baselines,
            items: corpus.items.clone(),
            popularity: Arc::new(popularity::count(corpus, config.training.popularity_half_life)),
            interest: Arc::new(Basis::new(Factors::zeros(items, 1), 1.0).into()),
            transitions: Arc::new(Sparse::from_pairs(items, std::iter::empty())),
            reception: None,
            rival: None,
            neighbours: Default::default(),
        }
    }
}
