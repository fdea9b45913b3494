//! Fitting the reception model's weights, on showings that its signals have not seen.

use rayon::prelude::*;
use sought_core::Time;
use sought_linalg::Example;
use strum::EnumCount;

use super::trial::Judge;
use crate::Model;
use crate::learn::Lesson;
use crate::list::Taste;
use crate::reception::{Outcome, Outlook, Reception, Record, Signal, Weights, log_odds, meetings};

const FIRMNESS: f64 = 10.0;
/// Of one person's, so that nobody outweighs the rest.
const MOST_VISITS: usize = 8;
const MOST_OUTCOMES: usize = 200;
/// Showings speak for the ranking only if they are how people come to choose: this many of the
/// held-out ones are taken, they lead to this share of the held-out choices, and this share of
/// those choices are of items that anyone was shown.
const FEWEST_TAKEN: usize = 100;
const SMALLEST_PROMPTED_SHARE: f64 = 0.05;
const SMALLEST_SHOWN_SHARE: f64 = 0.5;

#[derive(Default)]
struct Examples {
    taken: Vec<Example<{ Signal::COUNT }>>,
    satisfied: Vec<Example<{ Signal::COUNT }>>,
}

/// `model` has not seen the judges' latest choices.
pub fn weigh(whole: Lesson, model: &Model, judges: &[Judge]) -> Option<Weights> {
    let (corpus, catalogue) = (whole.corpus, whole.corpus.catalogue.as_ref()?);
    if shown_share(whole, judges) < SMALLEST_SHOWN_SHARE {
        return None;
    }
    let mut known: Vec<&[Outcome]> = corpus.outcomes.iter().collect();
    judges.iter().for_each(|judge| known[judge.person] = before(known[judge.person], judge.from));
    let prior = Reception { record: Record::count(&known, catalogue), weights: Weights::prior() };

    let each: Vec<Examples> =
        judges.par_iter().filter_map(|judge| examples(whole, model, &prior, judge)).collect();
    let taken: Vec<_> = each.iter().flat_map(|examples| &examples.taken).copied().collect();
    let satisfied: Vec<_> = each.iter().flat_map(|examples| &examples.satisfied).copied().collect();
    let takes = taken.iter().filter(|example| example.outcome).count();
    let choices: usize = judges.iter().map(|judge| judge.chosen.len()).sum();
    (takes >= FEWEST_TAKEN && takes as f64 >= SMALLEST_PROMPTED_SHARE * choices as f64).then(|| Weights {
        taken: prior.weights.taken.fit(&taken, FIRMNESS),
        satisfied: prior.weights.satisfied.fit(&satisfied, FIRMNESS),
    })
}

fn shown_share(Lesson { corpus, .. }: Lesson, judges: &[Judge]) -> f64 {
    let mut is_shown = vec![false; corpus.items.ids.len()];
    let shown = corpus.outcomes.entries().iter().filter(|outcome| outcome.verdict().is_some());
    shown
        .filter_map(|outcome| corpus.items.place(outcome.item))
        .for_each(|place| is_shown[place as usize] = true);
    let chosen = judges.iter().flat_map(|judge| &judge.chosen);
    chosen.clone().filter(|&&place| is_shown[place as usize]).count() as f64 / chosen.count() as f64
}

/// Each visit's outcomes, with the signals as they stood before it.
fn examples(lesson: Lesson, model: &Model, reception: &Reception, judge: &Judge) -> Option<Examples> {
    let (corpus, rules, positions) = (lesson.corpus, &lesson.config.evidence, &reception.record.positions);
    let (outcomes, acts) = (corpus.outcomes.row(judge.person), corpus.trails.row(judge.person));
    let later = &outcomes[before(outcomes, judge.from).len()..];
    let visits =
        later[..later.len().min(MOST_OUTCOMES)].chunk_by(|a, b| b.time.since(a.time) <= rules.window);
    let mut examples = Examples::default();
    for visit in visits.take(MOST_VISITS) {
        let now = visit[0].time;
        let taste = Taste::new(model, &acts[..acts.partition_point(|act| act.time < Some(now))], now, rules);
        let past = before(outcomes, now).iter().copied();
        let outlook = Outlook::new(reception, corpus.catalogue.as_ref()?, model.items(), past, now, rules);
        let signals = |item| outlook.signals(item, taste.score(model, item));
        let mut met = meetings(visit.iter().copied(), positions, now, rules.fatigue_half_life);
        for outcome in visit {
            let example = |offset, is_so| Example { signals: signals(outcome.item), offset, outcome: is_so };
            if let Some((showing, is_taken)) = outcome.verdict() {
                examples.taken.push(example(log_odds(positions.rate(showing.position)), is_taken));
            }
            let is_satisfying = met.remove(&outcome.item).and_then(|meeting| meeting.is_satisfying());
            examples.satisfied.extend(is_satisfying.map(|is_so| example(0.0, is_so)));
        }
    }
    Some(examples)
}

fn before(outcomes: &[Outcome], time: Time) -> &[Outcome] {
    &outcomes[..outcomes.partition_point(|outcome| outcome.time < time)]
}
