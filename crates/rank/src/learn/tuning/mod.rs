//! Choosing settings by how well they foretell each person's latest choices.

mod knobs;
mod reception;
mod split;
mod trial;

use serde::{Deserialize, Serialize};
use sought_core::{Progress, SILENT};
use utoipa::ToSchema;

use self::knobs::*;
use self::split::{Judge, Split};
use self::trial::Trial;
use super::{Lesson, correction};
use crate::{Settings, Weights};

/// With fewer people than this, the defaults are a better bet than the measurements.
const FEWEST_JUDGES: usize = 50;
/// More factors are tried only if there are this many people and items for each.
const ROWS_FOR_A_FACTOR: usize = 4;

const CORRECTIONS: [f32; 2] = [0.5, 1.0];
const INTEREST: &[Knob] = &[CONFIDENCE, FACTORS, REGULARISATION];
const INTENT: &[Knob] = &[RECENCY, RARITY, REACH, BACKWARD, SHRINKAGE];
const BLEND: &[Knob] = &[POPULARITY_WEIGHT, INTEREST_WEIGHT, RECENT_INTEREST_WEIGHT, INTENT_WEIGHT];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Validation {
    /// How many people's latest choices were held out.
    pub people: usize,
    pub trials: usize,
    /// NDCG@10 before and after. The settings were chosen on it, so `ndcg` is a little high.
    pub untuned_ndcg: f64,
    pub ndcg: f64,
}

#[derive(Clone, Copy)]
pub struct Tuned {
    pub settings: Settings,
    pub reception: Option<Weights>,
    pub validation: Validation,
}

pub fn tune(whole: Lesson) -> Option<Tuned> {
    let latest = Split::latest(whole.corpus);
    let judges = &latest.judges;
    if judges.len() < FEWEST_JUDGES {
        return None;
    }
    let lesson = Lesson { corpus: &latest.corpus, progress: SILENT, ..whole };
    let untuned = Settings::untuned(&whole.config.training);
    (whole.progress)("Tuning", 0, 0);
    let best = Trial::run(lesson, judges, untuned, None);
    let untuned_ndcg = best.ndcg();
    let mut search = Search { lesson, judges, progress: whole.progress, best, trials: 1 };

    // Inside the blend, a weak interest model loses its weight before it can be improved.
    search.move_to(|settings| Settings { intent_weight: 0.0, ..settings });
    search.climb(INTEREST);
    search.move_to(|settings| Settings { intent_weight: untuned.intent_weight, ..settings });
    for knobs in [BLEND, INTENT, BLEND] {
        search.climb(knobs);
    }
    let Search { best, trials, .. } = search;
    let validation = Validation { people: judges.len(), trials, untuned_ndcg, ndcg: best.ndcg() };
    if whole.corpus.outcomes.entries().is_empty() {
        return Some(Tuned { settings: best.model.settings, reception: None, validation });
    }
    let best = corrected(whole, &latest, &latest.unbiased_judges(), &best).unwrap_or(best);
    let tuned =
        |best: &Trial, reception| Some(Tuned { settings: best.model.settings, reception, validation });
    if reception::showings_speak(whole, judges) {
        return tuned(&best, reception::from_showings(whole, &best.model, judges));
    }
    if !reception::has_probes(whole.corpus) {
        return tuned(&best, None);
    }
    let random = Split::random(whole.corpus);
    let plain = Settings {
        correction: untuned.correction,
        doubly_robust: untuned.doubly_robust,
        ..best.model.settings
    };
    let best = Trial::run(Lesson { corpus: &random.corpus, ..lesson }, &random.judges, plain, None);
    let best = corrected(whole, &random, &random.judges, &best).unwrap_or(best);
    tuned(&best, reception::from_probes(whole, &best.model))
}

/// The reception model's weights for settings that are already chosen.
pub fn reception_for(whole: Lesson, settings: Settings) -> Option<Weights> {
    let latest = whole.corpus.catalogue.is_some().then(|| Split::latest(whole.corpus))?;
    let lesson = Lesson { corpus: &latest.corpus, progress: SILENT, ..whole };
    let trial =
        reception::showings_speak(whole, &latest.judges).then(|| Trial::run(lesson, &[], settings, None))?;
    reception::from_showings(whole, &trial.model, &latest.judges)
}

/// The correction that the config gives, or else the strongest that clearly helps these judges.
/// `plain` has learned from the split with none.
fn corrected(whole: Lesson, split: &Split, judges: &[Judge], plain: &Trial) -> Option<Trial> {
    let (given, lesson) = (&whole.config.training, Lesson { progress: SILENT, ..whole });
    let mut best = Settings { correction: 0.0, ..plain.model.settings };
    let run = |settings: Settings| {
        (whole.progress)("Tuning", 0, 0);
        // Propensities are estimated from all showings, which say nothing of what was chosen.
        let corpus = correction::corrected(&split.corpus, whole.corpus, &settings);
        Trial::run(
            Lesson { corpus: corpus.as_ref().unwrap_or(&split.corpus), ..lesson },
            judges,
            settings,
            None,
        )
    };
    let untuned = Settings::untuned(given);
    if judges.len() < FEWEST_JUDGES || given.correction == Some(0.0) {
        return None;
    }
    let mut found = given.correction.map(|correction| run(Settings { correction, ..best }));
    let plain = plain.judged_by(lesson, judges);
    let mut attempt = |settings: Settings| {
        let trial = run(settings);
        let is_better = trial.clearly_beats(found.as_ref().unwrap_or(&plain));
        is_better.then(|| found = Some(trial)).map(|()| settings)
    };
    best.correction = untuned.correction;
    for correction in CORRECTIONS.into_iter().filter(|_| given.correction.is_none()) {
        let Some(better) = attempt(Settings { correction, ..best }) else { break };
        best = better;
    }
    if best.correction > 0.0 && given.doubly_robust.is_none() {
        attempt(Settings { doubly_robust: true, ..best });
    }
    found
}

struct Search<'a> {
    lesson: Lesson<'a>,
    judges: &'a [Judge],
    progress: Progress<'a>,
    best: Trial,
    trials: usize,
}

impl Search<'_> {
    fn move_to(&mut self, change: impl FnOnce(Settings) -> Settings) {
        self.best = self.run(change(self.best.model.settings));
    }

    /// Walks each setting up its ladder, or else down, for as long as that clearly helps.
    fn climb(&mut self, knobs: &[Knob]) {
        let given = &self.lesson.config.training;
        for knob in knobs.iter().filter(|knob| !(knob.is_given)(given)) {
            let start = (knob.get)(&self.best.model.settings);
            let mut improve = |rung: &&f32| self.improve(knob, **rung);
            if knob.ladder.iter().filter(|&&rung| rung > start).take_while(&mut improve).count() == 0 {
                knob.ladder.iter().rev().filter(|&&rung| rung < start).take_while(improve).for_each(drop);
            }
        }
    }

    /// Keeps the value if it is better, and says whether it was.
    fn improve(&mut self, knob: &Knob, value: f32) -> bool {
        let mut settings = self.best.model.settings;
        (knob.set)(&mut settings, value);
        let (corpus, is_larger) = (self.lesson.corpus, settings.factors > self.best.model.settings.factors);
        if is_larger && settings.factors * ROWS_FOR_A_FACTOR > corpus.people().min(corpus.items.ids.len()) {
            return false;
        }
        let trial = self.run(settings);
        let is_better = trial.clearly_beats(&self.best);
        if is_better {
            self.best = trial;
        }
        is_better
    }

    fn run(&mut self, settings: Settings) -> Trial {
        (self.progress)("Tuning", 0, 0);
        self.trials += 1;
        Trial::run(self.lesson, self.judges, settings, Some(&self.best))
    }
}
