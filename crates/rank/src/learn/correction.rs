//! Weighing each act by how unlikely the person was to be offered its item.

use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};
use sought_core::Time;

use super::Corpus;
use crate::Settings;
use crate::acts::{Act, Prompt};
use crate::reception::{Positions, What};

/// Beside the mean.
const CLIP: RangeInclusive<f32> = 0.1..=10.0;
/// The exposure of an item is counted for this many days at a time.
const PERIOD: i64 = 7;

/// The corpus with its acts reweighted, if the settings ask for that. It may be a part of `whole`.
pub fn corrected(corpus: &Corpus, whole: &Corpus, settings: &Settings) -> Option<Corpus> {
    if settings.correction == 0.0 {
        return None;
    }
    let exposure = Exposure::count(whole);
    // Logged and estimated propensities are on different scales, so each kind is normalised alone.
    let raw = |act: &Act| {
        let (kind, propensity) = match act.prompt {
            Prompt::Logged(propensity) | Prompt::Random(propensity) => (0, propensity),
            Prompt::Platform => (1, exposure.propensity(act)?),
            Prompt::Own | Prompt::Unknown => return None,
        };
        (propensity > 0.0).then(|| (kind, propensity.powf(-settings.correction)))
    };
    let acts = corpus.trails.entries();
    let unclipped = means(acts.iter().filter_map(raw));
    let clipped = |act: &Act| {
        raw(act).map(|(kind, raw)| (kind, (raw / unclipped[kind]).clamp(*CLIP.start(), *CLIP.end())))
    };
    let normal = means(acts.iter().filter_map(clipped));
    let by_chance = if settings.doubly_robust { weight_by_chance(whole) } else { 0.0 };
    let mut trails = corpus.trails.clone();
    for act in trails.entries_mut() {
        if let Some((kind, weight)) = clipped(act) {
            act.weight = (act.weight - by_chance) * weight / normal[kind];
        }
    }
    Some(corpus.with_trails(trails))
}

fn means(weights: impl Iterator<Item = (usize, f32)>) -> [f32; 2] {
    let mut sums = [(0.0, 0.0); 2];
    weights.for_each(|(kind, weight)| sums[kind] = (sums[kind].0 + f64::from(weight), sums[kind].1 + 1.0));
    sums.map(|(sum, count)| (sum / count) as f32)
}

/// The evidence that a random slot yields on average. The doubly robust estimate imputes it to
/// every pair, and an amount that every pair has can be left out.
fn weight_by_chance(corpus: &Corpus) -> f32 {
    let acts = corpus.trails.entries().iter().filter(|act| matches!(act.prompt, Prompt::Random(_)));
    let shown =
        corpus.outcomes.entries().iter().filter(|outcome| outcome.is_random && outcome.verdict().is_some());
    let slots = shown.count().max(acts.clone().count()).max(1);
    (acts.map(|act| f64::from(act.weight)).sum::<f64>() / slots as f64) as f32
}

/// In each period, how much each item was shown, by the rates of its positions, and to how many people anything was.
#[derive(Default)]
struct Exposure {
    items: HashMap<(u32, i64), f32>,
    people: HashMap<i64, f32>,
}

impl Exposure {
    fn count(corpus: &Corpus) -> Self {
        let (mut exposure, positions) = (Self::default(), Positions::count(corpus.outcomes.entries().iter()));
        for outcomes in corpus.outcomes.iter() {
            let mut periods = HashSet::default();
            for outcome in outcomes {
                if let (What::Shown(showing), Some(item)) = (outcome.what, corpus.items.place(outcome.item)) {
                    periods.insert(period(outcome.time));
                    *exposure.items.entry((item, period(outcome.time))).or_default() +=
                        positions.rate(showing.position);
                }
            }
            periods.into_iter().for_each(|period| *exposure.people.entry(period).or_default() += 1.0);
        }
        exposure
    }

    fn propensity(&self, act: &Act) -> Option<f32> {
        let period = period(act.time.unwrap_or(Time::START));
        Some(self.items.get(&(act.item, period))? / self.people[&period])
    }
}

fn period(time: Time) -> i64 {
    time.day().div_euclid(PERIOD)
}
