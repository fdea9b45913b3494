//! What one person's acts say of every item, by each model.

use sought_core::Time;
use sought_core::config::EvidenceRules;
use sought_core::state::saturate;
use sought_linalg::{Entry, SparseSum, Vector, prefetch};

use super::{Part, Parts};
use crate::Model;
use crate::acts::{Act, interests, totals};

const MOST_SOURCES: usize = 256;
/// An act that has faded below this share of the latest is left out.
const FAINTEST_SOURCE: f32 = 0.02;

pub struct Scratch(SparseSum);

impl Scratch {
    pub fn new(model: &Model) -> Self {
        Self(SparseSum::new(model.items()))
    }
}

/// Three sets of scores, each with the scale that gives it length 1, so that the blend's weights
/// mean the same for a person with five acts as for one with five thousand.
pub struct Taste {
    interests: Vec<Entry>,
    lasting: Scaled<Vector>,
    /// The latest acts, from which the other two come.
    sources: Vec<Entry>,
    recent: Scaled<Vector>,
    next: Scaled<Vec<Entry>>,
    /// Undated history says what goes together, but nothing of what is wanted now.
    is_dated: bool,
}

struct Scaled<T> {
    scores: T,
    scale: f32,
}

impl<T> Scaled<T> {
    fn new(scores: T, length: f32) -> Self {
        Self { scores, scale: if length > 1e-18 { length.recip() } else { 0.0 } }
    }
}

/// What each set of scores is multiplied by.
pub struct Weights {
    lasting: f32,
    recent: f32,
    pub next: f32,
    pub popularity: f32,
    /// The models make nothing of the person, who gets what is popular.
    pub is_blank: bool,
}

impl Taste {
    pub fn new(
        model: &Model,
        acts: &[Act],
        now: Time,
        rules: &EvidenceRules,
        Scratch(sum): &mut Scratch,
    ) -> Self {
        let basis = &model.interest.basis;
        let scaled = |vector: Vector| {
            let length = basis.score_norm(&vector);
            Scaled::new(vector, length)
        };
        let interests = interests(acts, model.settings.confidence, now, rules);
        let sources = sources(acts, model.settings.recency);
        let links = |source: &Entry| model.transitions.row(source.index as usize);
        for (number, source) in sources.iter().enumerate() {
            prefetch(sources.get(number + 1).map_or(&[], links));
            sum.add_scaled(source.value, links(source));
        }
        let next = sum.take();
        let length = next.iter().map(|entry| entry.value * entry.value).sum::<f32>().sqrt();
        Self {
            lasting: scaled(basis.solve(&interests)),
            recent: scaled(basis.project(&sources)),
            next: Scaled::new(next, length),
            is_dated: acts.last().is_some_and(|act| act.time.is_some()),
            interests,
            sources,
        }
    }

    pub fn has_acted_on(&self, item: u32) -> bool {
        self.interests.binary_search_by_key(&item, |interest| interest.index).is_ok()
    }

    pub fn weights(&self, model: &Model) -> Weights {
        let settings = &model.settings;
        let lasting = settings.interest_weight * self.lasting.scale;
        let recent = settings.recent_interest_weight * self.recent.scale;
        let next = settings.intent_weight * self.next.scale;
        let is_blank = lasting + recent + next == 0.0;
        Weights {
            lasting,
            recent,
            next,
            popularity: if is_blank { 1.0 } else { settings.popularity_weight },
            is_blank,
        }
    }

    /// The vector whose product with an item's is its score from the interest model.
    pub fn vector(&self, weights: &Weights) -> Vector {
        let mut vector = self.lasting.scores.clone();
        vector.scale(weights.lasting);
        vector.add_scaled(weights.recent, &self.recent.scores);
        vector
    }

    /// The items that the latest acts lead to, before their weight.
    pub fn next(&self) -> &[Entry] {
        &self.next.scores
    }

    pub fn parts(&self, model: &Model, item: u32) -> Parts {
        let (weights, factors) = (self.weights(model), model.interest.basis.factors().row(item as usize));
        let latest = if self.is_dated { Part::Intent } else { Part::Interest };
        Parts::from([
            (Part::Interest, weights.lasting * self.lasting.scores.dot(factors)),
            (latest, weights.recent * self.recent.scores.dot(factors)),
            (latest, weights.next * value_at(self.next(), item)),
            (Part::Popularity, weights.popularity * model.popularity[item as usize]),
        ])
    }

    /// Each chosen item's share of the parts that are the person's own.
    pub fn contributions(&self, model: &Model, item: u32) -> Vec<Entry> {
        let (weights, basis) = (self.weights(model), &model.interest.basis);
        let lasting = basis.contributions(&self.interests, basis.factors().row(item as usize));
        let lasting = self
            .interests
            .iter()
            .zip(lasting)
            .map(|(&chosen, share)| Entry { value: weights.lasting * share, ..chosen });
        let pull = basis.project(&[Entry { index: item, value: 1.0 }]);
        let latest = self.sources.iter().map(|&source| {
            let alike = pull.dot(basis.factors().row(source.index as usize));
            let link = value_at(model.transitions.row(source.index as usize), item);
            Entry { value: source.value * (weights.recent * alike + weights.next * link), ..source }
        });
        totals(lasting.chain(latest))
    }
}

fn value_at(entries: &[Entry], item: u32) -> f32 {
    entries.iter().find(|entry| entry.index == item).map_or(0.0, |entry| entry.value)
}

/// The latest acts, each faded by the acts after it and not by the calendar, so that someone who
/// has been away comes back to where they were. Acts at one time share their fading.
fn sources(acts: &[Act], recency: f32) -> Vec<Entry> {
    let (step, mut remaining) = ((-recency.recip()).exp2(), 1.0);
    let (mut sources, mut latest) = (Vec::<Entry>::new(), 0.0f32);
    for same_time in acts.chunk_by(|a, b| a.time == b.time).rev() {
        let liked = same_time.iter().filter(|act| act.weight > 0.0);
        let count = liked.clone().count() as f32;
        if count == 0.0 {
            continue;
        }
        let left = remaining * step.powf(count);
        let share = (remaining - left).max(f32::MIN_POSITIVE) / count;
        (remaining, latest) = (left, latest.max(share));
        if share < FAINTEST_SOURCE * latest || sources.len() == MOST_SOURCES {
            break;
        }
        let source = |act: &Act| Entry {
            index: act.item,
            value: share / latest * (saturate(act.weight.into()) as f32).sqrt(),
        };
        let room = MOST_SOURCES - sources.len();
        sources.extend(liked.take(room).map(source));
    }
    sources
}
