//! One set of settings, judged on choices that it has not seen.

use std::sync::Arc;

use rayon::prelude::*;
use sought_core::{Time, stable_hash};
use sought_linalg::{Entry, Sparse};

use crate::acts::Act;
use crate::learn::pairs::Pairs;
use crate::learn::{Corpus, Lesson, interest, transitions};
use crate::list::{Search, Taste, best_items};
use crate::{Accuracy, Model, Settings, held_out_from};

/// Above this, tuning learns from a sample of people, so that its cost stops growing.
const MOST_ACTS: usize = 1_500_000;
const MOST_JUDGES: usize = 6000;
const LIST_LENGTH: usize = 10;
const SHARE: usize = 96;
/// A gain must be this many of its standard errors to count.
const MARGIN: f64 = 0.5;
/// The share of NDCG that twice the factors must gain, since a list then takes about twice as long.
const PRICE_OF_DOUBLING: f64 = 0.015;

/// A person whose latest choices are hidden from training.
pub struct Judge {
    /// Their row in the whole corpus, and in the part that is learned from.
    pub person: usize,
    row: usize,
    /// The time of the first hidden act.
    pub from: Time,
    pub chosen: Vec<u32>,
}

pub fn split(whole: &Corpus) -> (Corpus, Vec<Judge>) {
    let draw = |person: usize| stable_hash((person as u64).to_le_bytes(), 0);
    let share = MOST_ACTS as f64 / whole.acts().max(1) as f64;
    let mut people: Vec<usize> =
        (0..whole.people()).filter(|&person| draw(person) as f64 <= share * u64::MAX as f64).collect();
    people.sort_by_key(|&person| draw(person));

    let (mut trails, mut judges) = (Sparse::default(), Vec::new());
    let choice = |act: &Act| (act.weight > 0.0).then_some(act.item);
    for (person, trail) in people.into_iter().map(|person| (person, whole.trails.row(person))) {
        let cut =
            (judges.len() < MOST_JUDGES).then(|| held_out_from(trail.iter().map(choice), false)).flatten();
        let (known, hidden) = trail.split_at(cut.unwrap_or(trail.len()));
        let mut chosen: Vec<u32> = hidden.iter().filter_map(choice).collect();
        chosen.sort_unstable();
        chosen.dedup();
        chosen.retain(|&item| known.iter().all(|act| act.item != item));
        if !chosen.is_empty() {
            judges.push(Judge {
                person,
                row: trails.rows(),
                from: hidden[0].time.unwrap_or(Time::END),
                chosen,
            });
        }
        trails.push_row(known.iter().copied());
    }
    (Corpus { trails, items: whole.items.clone(), outcomes: Sparse::default(), catalogue: None }, judges)
}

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
        let Lesson { corpus, config, now, .. } = lesson;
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
        let taste = |judge: &Judge| Taste::new(&model, corpus.trails.row(judge.row), now, &config.evidence);
        let tastes = same_tastes.map_or_else(
            || Arc::new(judges.par_iter().with_min_len(SHARE).map(taste).collect()),
            |last| last.tastes.clone(),
        );
        let shares = tastes.par_chunks(SHARE).zip(judges.par_chunks(SHARE));
        let scores = shares.flat_map_iter(|(tastes, judges)| scores(&model, tastes, judges)).collect();
        Self { model, pairs, links, tastes, scores }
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

fn scores(model: &Model, tastes: &[Taste], judges: &[Judge]) -> Vec<f64> {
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
