//! Hiding some acts from training, to judge it by.

use sought_core::{Time, stable_lot};
use sought_linalg::Sparse;

use crate::acts::{Act, Prompt};
use crate::held_out_from;
use crate::learn::Corpus;

/// Above this, tuning learns from a sample of people, so that its cost stops growing.
const MOST_ACTS: usize = 1_500_000;
const MOST_JUDGES: usize = 6000;

/// A person some of whose acts are hidden.
#[derive(Clone)]
pub struct Judge {
    /// Their row in the whole corpus.
    pub person: usize,
    pub known: Vec<Act>,
    /// The time of the first hidden act.
    pub from: Time,
    /// The hidden choices that were new to them, and those of them that no ranking led to.
    pub chosen: Vec<u32>,
    pub unbiased: Vec<u32>,
}

pub struct Split {
    pub corpus: Corpus,
    pub judges: Vec<Judge>,
}

impl Split {
    /// Hides people's latest choices.
    pub fn latest(whole: &Corpus) -> Self {
        Self::by(whole, |trail| {
            let (known, hidden) = trail.split_at(held_out_from(trail.iter().map(choice), false)?);
            Some((known.into(), hidden.into()))
        })
    }

    /// Hides what people made of items that they were given at random.
    pub fn random(whole: &Corpus) -> Self {
        let is_random = |act: &Act| matches!(act.prompt, Prompt::Random(_));
        Self::by(whole, |trail| {
            trail.iter().any(is_random).then(|| trail.iter().partition(|act| !is_random(act)))
        })
    }

    /// The judges, with only their unbiased choices to be foretold.
    pub fn unbiased_judges(&self) -> Vec<Judge> {
        let judges = self.judges.iter().filter(|judge| !judge.unbiased.is_empty());
        judges.map(|judge| Judge { chosen: judge.unbiased.clone(), ..judge.clone() }).collect()
    }

    /// `cut` gives a person's known and hidden acts.
    fn by(whole: &Corpus, cut: impl Fn(&[Act]) -> Option<(Vec<Act>, Vec<Act>)>) -> Self {
        let lot = |person: usize| stable_lot((person as u64).to_le_bytes(), 0);
        let share = MOST_ACTS as f64 / whole.acts().max(1) as f64;
        let mut people: Vec<usize> = (0..whole.people()).filter(|&person| lot(person) < share).collect();
        people.sort_by(|&a, &b| lot(a).total_cmp(&lot(b)));

        let (mut trails, mut judges) = (Sparse::default(), Vec::new());
        for (person, trail) in people.into_iter().map(|person| (person, whole.trails.row(person))) {
            let Some((known, hidden)) = (judges.len() < MOST_JUDGES).then(|| cut(trail)).flatten() else {
                trails.push_row(trail.iter().copied());
                continue;
            };
            trails.push_row(known.iter().copied());
            let new_choices = |counts: fn(&&Act) -> bool| {
                let mut chosen: Vec<u32> = hidden.iter().filter(counts).filter_map(choice).collect();
                chosen.sort_unstable();
                chosen.dedup();
                chosen.retain(|&item| known.iter().all(|act| act.item != item));
                chosen
            };
            let (chosen, unbiased) = (new_choices(|_| true), new_choices(|act| act.prompt.is_unbiased()));
            if !chosen.is_empty() {
                judges.push(Judge {
                    person,
                    from: hidden[0].time.unwrap_or(Time::END),
                    known,
                    chosen,
                    unbiased,
                });
            }
        }
        Self { corpus: whole.with_trails(trails), judges }
    }
}

fn choice(act: &Act) -> Option<u32> {
    (act.weight > 0.0).then_some(act.item)
}
