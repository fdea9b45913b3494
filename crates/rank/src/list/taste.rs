//! What one person's acts say of every item, by each model.

use std::cell::Cell;

use sought_core::config::EvidenceRules;
use sought_core::state::saturate;
use sought_core::{ItemId, Time};
use sought_linalg::{Entry, SparseSum, Vector, prefetch};

use super::{Part, Parts};
use crate::Model;
use crate::acts::{Act, interests, totals};

const MOST_SOURCES: usize = 256;
/// An act that has faded below this share of the latest is left out.
const FAINTEST_SOURCE: f32 = 0.02;

thread_local! {
    /// It is as long as the catalogue, so clearing a new one would outlast the rest of a request.
    static SCRATCH: Cell<Option<SparseSum>> = const { Cell::new(None) };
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
    pub fn new(model: &Model, acts: &[Act], now: Time, rules: &EvidenceRules) -> Self {
        let basis = &model.interest.basis;
        let scaled = |vector: Vector| {
            let length = basis.score_norm(&vector);
            Scaled::new(vector, length)
        };
        let interests = interests(acts, model.settings.confidence, now, rules);
        let sources = sources(acts, model.settings.recency);
        let next = successors(model, &sources);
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

    /// The sum of its parts.
    pub fn score(&self, model: &Model, item: ItemId) -> f32 {
        self.parts(model, item).sum() as f32
    }

    /// An item that the models do not know has none.
    pub fn parts(&self, model: &Model, item: ItemId) -> Parts {
        let Some(item) = model.items.place(item) else { return Parts::default() };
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
        totals(self.lasting_shares(model, item).chain(self.latest_shares(model, item)))
    }

    /// The chosen item that does most for `item`, by the model that does most for it.
    pub fn chief_cause(&self, model: &Model, item: u32, parts: &Parts) -> Option<u32> {
        let factors = model.interest.basis.factors().row(item as usize);
        let lasting = f64::from(self.weights(model).lasting * self.lasting.scores.dot(factors));
        let by_share = |a: &Entry, b: &Entry| a.value.total_cmp(&b.value);
        let greatest = match 2.0 * lasting > parts.get(Part::Interest) + parts.get(Part::Intent) {
            true => self.lasting_shares(model, item).max_by(by_share),
            false => self.latest_shares(model, item).max_by(by_share),
        };
        greatest.filter(|share| share.value > 0.0).map(|share| share.index)
    }

    fn lasting_shares(&self, model: &Model, item: u32) -> impl Iterator<Item = Entry> {
        let (weight, basis) = (self.weights(model).lasting, &model.interest.basis);
        let shares = basis.contributions(&self.interests, basis.factors().row(item as usize));
        self.interests
            .iter()
            .zip(shares)
            .map(move |(&chosen, share)| Entry { value: weight * share, ..chosen })
    }

    fn latest_shares(&self, model: &Model, item: u32) -> impl Iterator<Item = Entry> {
        let (weights, basis) = (self.weights(model), &model.interest.basis);
        let pull = basis.project(&[Entry { index: item, value: 1.0 }]);
        self.sources.iter().map(move |&source| {
            let alike = pull.dot(basis.factors().row(source.index as usize));
            let link = value_at(model.transitions.row(source.index as usize), item);
            Entry { value: source.value * (weights.recent * alike + weights.next * link), ..source }
        })
    }
}

fn successors(model: &Model, sources: &[Entry]) -> Vec<Entry> {
    let kept = SCRATCH.take().filter(|sum| sum.length() >= model.items());
    let mut sum = kept.unwrap_or_else(|| SparseSum::new(model.items()));
    let links = |source: &Entry| model.transitions.row(source.index as usize);
    for (number, source) in sources.iter().enumerate() {
        prefetch(sources.get(number + 1).map_or(&[], links));
        sum.add_scaled(source.value, links(source));
    }
    let next = sum.take();
    SCRATCH.set(Some(sum));
    next
}

/// Each item is there at most once. With no early exit, the loop takes many entries at a time.
fn value_at(entries: &[Entry], item: u32) -> f32 {
    let bits = |entry: &Entry| if entry.index == item { entry.value.to_bits() } else { 0 };
    f32::from_bits(entries.iter().fold(0, |found, entry| found | bits(entry)))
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
