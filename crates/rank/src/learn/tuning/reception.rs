//! Fitting the reception model's weights, on showings that its signals have not seen.

use rayon::prelude::*;
use sought_core::Time;
use sought_linalg::{Example, Logistic};
use strum::EnumCount;

use super::split::Judge;
use crate::Model;
use crate::acts::{Act, Prompt};
use crate::learn::{Corpus, Lesson};
use crate::list::Taste;
use crate::reception::{
    Calibration, Outcome, Outlook, Reception, Record, Signal, Weights, log_odds, meetings,
};

const FIRMNESS: f64 = 10.0;
/// Of one person's, so that nobody outweighs the rest.
const MOST_VISITS: usize = 8;
const MOST_OUTCOMES: usize = 200;
const FEWEST_PROBES: usize = 100;
/// At least this many held-out showings must be taken, they must make this share of the held-out
/// choices, and this share of those choices must be of items that anyone was shown.
const FEWEST_TAKEN: usize = 30;
const SMALLEST_PROMPTED_SHARE: f64 = 0.05;
const SMALLEST_SHOWN_SHARE: f64 = 0.5;

#[derive(Default)]
struct Examples {
    taken: Vec<Example<{ Signal::COUNT }>>,
    /// The places in `taken` of the random slots.
    random: Vec<usize>,
    satisfied: Vec<Example<{ Signal::COUNT }>>,
}

/// Whether showings are how people come to choose, so that they can speak for the ranking.
pub fn showings_speak(Lesson { corpus, config, .. }: Lesson, judges: &[Judge]) -> bool {
    let mut is_shown = vec![false; corpus.items.ids.len()];
    let shown = corpus.outcomes.entries().iter().filter(|outcome| outcome.verdict().is_some());
    shown
        .filter_map(|outcome| corpus.items.place(outcome.item))
        .for_each(|place| is_shown[place as usize] = true);
    let chosen = judges.iter().flat_map(|judge| &judge.chosen);
    let (choices, shown) =
        (chosen.clone().count() as f64, chosen.filter(|&&place| is_shown[place as usize]).count());
    let later = judges.iter().flat_map(|judge| since(corpus.outcomes.row(judge.person), judge.from));
    let takes = later.filter(|outcome| outcome.verdict().is_some_and(|(_, is_taken)| is_taken)).count();
    config.training.reception
        && takes >= FEWEST_TAKEN
        && takes as f64 >= SMALLEST_PROMPTED_SHARE * choices
        && shown as f64 >= SMALLEST_SHOWN_SHARE * choices
}

/// `model` has not seen the judges' latest choices.
pub fn from_showings(whole: Lesson, model: &Model, judges: &[Judge]) -> Option<Weights> {
    let (corpus, catalogue) = (whole.corpus, whole.corpus.catalogue.as_ref()?);
    let mut known: Vec<&[Outcome]> = corpus.outcomes.iter().collect();
    judges.iter().for_each(|judge| known[judge.person] = before(known[judge.person], judge.from));
    let prior = Reception { record: Record::count(&known, catalogue), weights: Weights::prior() };

    let each: Vec<Examples> =
        judges.par_iter().filter_map(|judge| examples(whole, model, &prior, judge)).collect();
    let taken: Vec<_> = each.iter().flat_map(|examples| &examples.taken).copied().collect();
    let satisfied: Vec<_> = each.iter().flat_map(|examples| &examples.satisfied).copied().collect();
    let random: Vec<_> =
        each.iter().flat_map(|examples| examples.random.iter().map(|&at| examples.taken[at])).collect();
    let taken = prior.weights.taken.fit(&taken, FIRMNESS);
    Some(Weights {
        calibration: Calibration::of(&taken, &random),
        satisfied: prior.weights.satisfied.fit(&satisfied, FIRMNESS),
        taken,
    })
}

pub fn has_probes(corpus: &Corpus) -> bool {
    corpus.outcomes.entries().iter().filter(|outcome| outcome.is_probe).count() >= FEWEST_PROBES
}

/// Where nobody chose whether to take what they were given, only satisfaction can be foretold.
/// `model` has not seen the probes.
pub fn from_probes(Lesson { corpus, config, now, .. }: Lesson, model: &Model) -> Option<Weights> {
    let (catalogue, rules) =
        (corpus.catalogue.as_ref().filter(|_| config.training.reception)?, &config.evidence);
    let parts: Vec<(Vec<Outcome>, Vec<Outcome>)> =
        corpus.outcomes.iter().map(|all| all.iter().partition(|it| it.is_probe)).collect();
    let known: Vec<&[Outcome]> = parts.iter().map(|(_, known)| &known[..]).collect();
    let prior = Reception { record: Record::count(&known, catalogue), weights: Weights::prior() };
    let examples = |(person, (probes, known)): (usize, &(Vec<Outcome>, Vec<Outcome>))| {
        let acts = corpus.trails.row(person).iter().filter(|act| !matches!(act.prompt, Prompt::Random(_)));
        let taste = Taste::new(model, &acts.copied().collect::<Vec<Act>>(), now, rules);
        let outlook = Outlook::new(&prior, catalogue, model.items(), known.iter().copied(), now, rules);
        let met = meetings(probes.iter().copied(), &prior.record.positions, now, rules.fatigue_half_life);
        let example = |probe: &Outcome| Example {
            signals: outlook.signals(probe.item, taste.score(model, probe.item)),
            offset: 0.0,
            outcome: met[&probe.item].is_satisfying() == Some(true),
        };
        probes.iter().take(MOST_OUTCOMES).map(example).collect::<Vec<_>>()
    };
    let examples: Vec<_> = parts
        .par_iter()
        .enumerate()
        .filter(|(_, (probes, _))| !probes.is_empty())
        .flat_map_iter(examples)
        .collect();
    Some(Weights {
        taken: Logistic { weights: Default::default(), intercept: 0.0 },
        satisfied: prior.weights.satisfied.fit(&examples, FIRMNESS),
        calibration: None,
    })
}

/// Each visit's outcomes, with the signals as they stood before it.
fn examples(lesson: Lesson, model: &Model, reception: &Reception, judge: &Judge) -> Option<Examples> {
    let (corpus, rules, positions) = (lesson.corpus, &lesson.config.evidence, &reception.record.positions);
    let (outcomes, acts) = (corpus.outcomes.row(judge.person), corpus.trails.row(judge.person));
    let later = since(outcomes, judge.from);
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
                examples.random.extend(outcome.is_random.then_some(examples.taken.len()));
                examples.taken.push(example(log_odds(positions.rate(showing.position)), is_taken));
            }
            let is_satisfying = met.remove(&outcome.item).and_then(|meeting| meeting.is_satisfying());
            examples.satisfied.extend(is_satisfying.map(|is_so| example(0.0, is_so)));
        }
    }
    Some(examples)
}

fn since(outcomes: &[Outcome], time: Time) -> &[Outcome] {
    &outcomes[before(outcomes, time).len()..]
}

fn before(outcomes: &[Outcome], time: Time) -> &[Outcome] {
    &outcomes[..outcomes.partition_point(|outcome| outcome.time < time)]
}
