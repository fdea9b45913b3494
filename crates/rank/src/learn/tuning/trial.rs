//! One set of settings, judged on choices that it has not seen.

use std::sync::Arc;

use rayon::prelude::*;
use sought_linalg::{Entry, Sparse};

use super::split::Judge;
use crate::learn::pairs::Pairs;
use crate::learn::{Lesson, interest, transitions};
use crate::list::{Search, Taste, best_items};
use crate::{Accuracy, Model, Settings};

const LIST_LENGTH: usize = 10;
const SHARE: usize = 96;
/// A gain must be this many of its standard errors to count.
const MARGIN: f64 = 0.5;
/// The share of NDCG that twice the factors must gain, since a list then takes about twice as long.
const PRICE_OF_DOUBLING: f64 = 0.015;

pub struct Trial {
    pub model: Model,
    pairs: Arc<Pairs>,
    links: Arc<Sparse>,
    /// For each judge.
    tastes: Arc<Vec<Taste>>,
    scores: Vec<f64>,
}

impl Trial {
    /// Takes from the `last` trial each stage whose settings are the same.
    pub fn run(lesson: Lesson, judges: &[Judge], settings: Settings, last: Option<&Self>) -> Self {
        let Lesson { corpus, config, .. } = lesson;
        let same =
            |part: fn(&Settings) -> f32| last.filter(|last| part(&last.model.settings) == part(&settings));
        let same_pairs = same(|it| it.reach);
        let same_links = same_pairs.and(same(|it| it.backward)).and(same(|it| it.shrinkage));
        let same_transitions = same_links.and(same(|it| it.rarity));
        let same_interest =
            same(|it| it.factors as f32).and(same(|it| it.regularisation)).and(same(|it| it.confidence));
        let same_tastes = same_transitions.and(same_interest).and(same(|it| it.recency));

        let pairs =
            same_pairs.map_or_else(|| Pairs::count(lesson, settings.reach).into(), |last| last.pairs.clone());
        let links = same_links.map_or_else(
            || transitions::regress(lesson, &pairs, &settings).into(),
            |last| last.links.clone(),
        );
        let mut model = last.map_or_else(
            || Model::of_popularity(corpus, Default::default(), config),
            |last| last.model.clone(),
        );
        model.settings = settings;
        if same_transitions.is_none() {
            model.transitions = transitions::strongest(&links, &pairs, settings.rarity).into();
        }
        if same_interest.is_none() {
            model.interest = Arc::new(interest::fit(lesson, &settings).into());
        }
        let tastes = same_tastes.map_or_else(|| tastes(lesson, &model, judges), |last| last.tastes.clone());
        Self { scores: scores(&model, &tastes, judges), model, pairs, links, tastes }
    }

    pub fn judged_by(&self, lesson: Lesson, judges: &[Judge]) -> Self {
        let (model, tastes) = (self.model.clone(), tastes(lesson, &self.model, judges));
        Self {
            scores: scores(&model, &tastes, judges),
            model,
            pairs: self.pairs.clone(),
            links: self.links.clone(),
            tastes,
        }
    }

    pub fn ndcg(&self) -> f64 {
        self.scores.iter().sum::<f64>() / self.scores.len() as f64
    }

    /// Compares person by person, and asks for a gain that is large beside its own noise, and
    /// that pays for any further factors.
    pub fn clearly_beats(&self, other: &Self) -> bool {
        let doublings = (self.model.settings.factors as f64 / other.model.settings.factors as f64).log2();
        let price = PRICE_OF_DOUBLING * doublings * other.ndcg();
        let gain = self.ndcg() - other.ndcg();
        let squares = self.scores.iter().zip(&other.scores).map(|(own, other)| (own - other - gain).powi(2));
        gain - price > MARGIN * squares.sum::<f64>().sqrt() / self.scores.len() as f64
    }
}

fn tastes(Lesson { config, now, .. }: Lesson, model: &Model, judges: &[Judge]) -> Arc<Vec<Taste>> {
    let taste = |judge: &Judge| Taste::new(model, &judge.known, now, &config.evidence);
    Arc::new(judges.par_iter().with_min_len(SHARE).map(taste).collect())
}

fn scores(model: &Model, tastes: &[Taste], judges: &[Judge]) -> Vec<f64> {
    let shares = tastes.par_chunks(SHARE).zip(judges.par_chunks(SHARE));
    shares.flat_map_iter(|(tastes, judges)| share_of_scores(model, tastes, judges)).collect()
}

fn share_of_scores(model: &Model, tastes: &[Taste], judges: &[Judge]) -> Vec<f64> {
    let searches: Vec<Search> = tastes.iter().map(|taste| Search::of(taste, LIST_LENGTH)).collect();
    let lists = best_items(model, &searches, |person, item, score| {
        (!tastes[person].has_acted_on(item)).then_some(score)
    });
    let ndcg = |(list, judge): (Vec<Entry>, &Judge)| {
        let hits = list.iter().map(|item| judge.chosen.contains(&item.index));
        Accuracy::of(hits, judge.chosen.len(), LIST_LENGTH).ndcg
    };
    lists.into_iter().zip(judges).map(ndcg).collect()
}
