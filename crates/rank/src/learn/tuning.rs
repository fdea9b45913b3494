//! Choosing settings by how well they foretell each person's latest choices.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sought_core::config::Training;
use sought_core::{SILENT, stable_hash};
use sought_linalg::Sparse;

use super::pairs::Pairs;
use super::{Corpus, Lesson, interest, transitions};
use crate::acts::Act;
use crate::list::{Scratch, Taste, best_items};
use crate::{Accuracy, Model, Settings, held_out_from};

/// Above this, tuning learns from a sample of people, so that its cost stops growing.
const MOST_ACTS: usize = 2_000_000;
const MOST_JUDGES: usize = 4000;
/// With fewer people than this, the defaults are a better bet than the measurements.
const FEWEST_JUDGES: usize = 50;
const LIST_LENGTH: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Validation {
    /// How many people's latest choices were held out.
    pub people: usize,
    pub trials: usize,
    /// NDCG@10 before and after. The settings were chosen on it, so `ndcg` is a little high.
    pub untuned_ndcg: f64,
    pub ndcg: f64,
}

/// A setting, and the values to try for it, which include its default.
struct Knob {
    ladder: &'static [f32],
    is_given: fn(&Training) -> bool,
    get: fn(&Settings) -> f32,
    set: fn(&mut Settings, f32),
}

macro_rules! knob {
    ($name:ident: $($value:expr),*) => {
        Knob {
            ladder: &[$($value),*],
            is_given: |training| training.$name.is_some(),
            get: |settings| settings.$name as f32,
            set: |settings, value| settings.$name = value as _,
        }
    };
}

const INTENT: [Knob; 5] = [
    knob!(reach: 1.0, 2.5, 6.0, 16.0, 40.0),
    knob!(recency: 0.75, 1.5, 3.0, 6.0, 15.0, 50.0),
    knob!(backward: 0.0, 0.25, 0.6, 1.0),
    knob!(shrinkage: 3.0, 10.0, 30.0, 100.0, 300.0),
    knob!(rarity: 0.0, 0.15, 0.3, 0.5),
];
const INTEREST: [Knob; 3] = [
    knob!(regularisation: 1.0, 5.0, 15.0, 50.0, 150.0, 500.0),
    knob!(confidence: 3.0, 8.0, 20.0, 50.0, 120.0, 300.0),
    knob!(factors: 16.0, 32.0, 64.0, 128.0, 256.0),
];
const BLEND: [Knob; 4] = [
    knob!(interest_weight: 0.02, 0.08, 0.2, 0.5, 1.0),
    knob!(recent_interest_weight: 0.0, 0.2, 0.5, 1.0),
    knob!(intent_weight: 0.05, 0.2, 0.5, 1.0),
    knob!(popularity_weight: 0.01, 0.15, 0.4, 1.0),
];

/// Walks each setting up or down its ladder for as long as that clearly helps.
pub fn tune(whole: Lesson) -> Option<(Settings, Validation)> {
    let (corpus, judges) = split(whole.corpus);
    if judges.len() < FEWEST_JUDGES {
        return None;
    }
    let tuner = Tuner { lesson: Lesson { corpus: &corpus, progress: &|_, _, _| {}, ..whole }, judges };
    let knobs: Vec<&Knob> = [&BLEND[..], &INTENT, &INTEREST, &BLEND].into_iter().flatten().collect();
    (whole.progress)("Tuning", 0, knobs.len() as u64);
    let mut best = tuner.trial(Settings::untuned(&whole.config.training), None);
    let mut validation =
        Validation { people: tuner.judges.len(), trials: 1, untuned_ndcg: mean(&best.scores), ndcg: 0.0 };
    for (done, knob) in (0..).zip(&knobs).filter(|(_, knob)| !(knob.is_given)(&whole.config.training)) {
        (whole.progress)("Tuning", done, knobs.len() as u64);
        let (below, above) = knob
            .ladder
            .split_at(knob.ladder.partition_point(|&rung| rung < (knob.get)(&best.model.settings)));
        for rungs in [above[1..].to_vec(), below.iter().rev().copied().collect()] {
            let start = best.model.settings;
            for value in rungs {
                let mut settings = best.model.settings;
                (knob.set)(&mut settings, value);
                let t = std::time::Instant::now();
                let trial = tuner.trial(settings, Some(&best));
                validation.trials += 1;
                if crate::x("LOG", 0.0) > 0.0 {
                    eprintln!(
                        "{:.4} {:.4} {:?} {}",
                        mean(&trial.scores),
                        mean(&best.scores),
                        t.elapsed(),
                        format!("{settings:?}")
                            .split(", ")
                            .zip(format!("{:?}", best.model.settings).split(", "))
                            .find(|(a, b)| a != b)
                            .unwrap()
                            .0
                    );
                }
                if !trial.clearly_beats(&best) {
                    break;
                }
                best = trial;
            }
            if best.model.settings != start {
                break;
            }
        }
    }
    Some((best.model.settings, Validation { ndcg: mean(&best.scores), ..validation }))
}

/// A person whose latest choices are hidden from training.
struct Judge {
    row: usize,
    chosen: Vec<u32>,
}

fn split(whole: &Corpus) -> (Corpus, Vec<Judge>) {
    let draw = |person: usize| stable_hash((person as u64).to_le_bytes(), 0);
    let share = MOST_ACTS as f64 / whole.acts().max(1) as f64;
    let mut people: Vec<usize> =
        (0..whole.people()).filter(|&person| draw(person) as f64 <= share * u64::MAX as f64).collect();
    people.sort_by_key(|&person| draw(person));

    let (mut trails, mut judges) = (Sparse::default(), Vec::new());
    let choice = |act: &Act| (act.weight > 0.0).then_some(act.item);
    for trail in people.into_iter().map(|person| whole.trails.row(person)) {
        let cut =
            (judges.len() < MOST_JUDGES).then(|| held_out_from(trail.iter().map(choice), false)).flatten();
        let (known, hidden) = trail.split_at(cut.unwrap_or(trail.len()));
        let mut chosen: Vec<u32> = hidden.iter().filter_map(choice).collect();
        chosen.sort_unstable();
        chosen.dedup();
        chosen.retain(|&item| known.iter().all(|act| act.item != item));
        if !chosen.is_empty() {
            judges.push(Judge { row: trails.rows(), chosen });
        }
        trails.push_row(known.iter().copied());
    }
    (Corpus { trails, items: whole.items.clone() }, judges)
}

struct Tuner<'a> {
    lesson: Lesson<'a>,
    judges: Vec<Judge>,
}

struct Trial {
    model: Model,
    pairs: Arc<Pairs>,
    /// For each judge.
    tastes: Arc<Vec<Taste>>,
    scores: Vec<f64>,
}

impl Tuner<'_> {
    /// Takes from the `last` trial each stage whose settings are the same.
    fn trial(&self, settings: Settings, last: Option<&Trial>) -> Trial {
        let Lesson { corpus, config, now, .. } = self.lesson;
        let unchanged = |knobs: &[&Knob]| {
            last.filter(|last| {
                knobs.iter().all(|knob| (knob.get)(&last.model.settings) == (knob.get)(&settings))
            })
        };
        let [reach, recency, backward, shrinkage, rarity] = &INTENT;

        let mut model = last.map_or_else(
            || Model::of_popularity(corpus, Default::default(), config),
            |last| last.model.clone(),
        );
        model.settings = settings;
        let pairs = unchanged(&[reach])
            .map_or_else(|| Arc::new(Pairs::count(self.lesson, settings.reach)), |last| last.pairs.clone());
        let same_transitions = unchanged(&[reach, backward, shrinkage, rarity]);
        if same_transitions.is_none() {
            model.transitions = Arc::new(transitions::regress(&pairs, &settings, SILENT));
        }
        let same_interest = unchanged(&INTEREST.each_ref());
        if same_interest.is_none() {
            model.interest = Arc::new(interest::fit(self.lesson, &settings).into());
        }
        let taste = |scratch: &mut Scratch, judge: &Judge| {
            Taste::new(&model, corpus.trails.row(judge.row), now, &config.evidence, scratch)
        };
        let tastes = match same_transitions.and(same_interest).and(unchanged(&[recency])) {
            Some(last) => last.tastes.clone(),
            None => Arc::new(
                self.judges.par_iter().with_min_len(64).map_init(|| Scratch::new(&model), taste).collect(),
            ),
        };
        let groups = tastes.par_chunks(96).zip(self.judges.par_chunks(96));
        let scores = groups.flat_map_iter(|(tastes, judges)| score(&model, tastes, judges)).collect();
        Trial { model, pairs, tastes, scores }
    }
}

fn score(model: &Model, tastes: &[Taste], judges: &[Judge]) -> Vec<f64> {
    let lists = best_items(model, tastes, LIST_LENGTH, |person, item| !tastes[person].has_acted_on(item));
    let ndcg = |(list, judge): (Vec<u32>, &Judge)| {
        Accuracy::of(list.iter().map(|item| judge.chosen.contains(item)), judge.chosen.len(), LIST_LENGTH)
            .ndcg
    };
    lists.into_iter().zip(judges).map(ndcg).collect()
}

impl Trial {
    /// Compares person by person, and asks for a gain that is large beside its own noise.
    fn clearly_beats(&self, other: &Self) -> bool {
        let gains: Vec<f64> = self.scores.iter().zip(&other.scores).map(|(own, other)| own - other).collect();
        let gain = mean(&gains);
        let standard_error =
            gains.iter().map(|each| (each - gain).powi(2)).sum::<f64>().sqrt() / gains.len() as f64;
        gain > f64::from(crate::x("MARGIN", 0.5)) * standard_error
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
