//! Adding evidence up.

use serde::Serialize;
use utoipa::ToSchema;

use super::Fatigue;
use crate::config::EvidenceRules;
use crate::evidence::{Class, Evidence};
use crate::{Kind, Span, Time};

/// The dimensions that evidence moves: their values, or one event's change to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct Levels {
    pub awareness: f64,
    pub interest: f64,
    pub intent: f64,
}

impl std::ops::Sub for Levels {
    type Output = Self;

    fn sub(self, before: Self) -> Self {
        Self {
            awareness: self.awareness - before.awareness,
            interest: self.interest - before.interest,
            intent: self.intent - before.intent,
        }
    }
}

/// The running sums of the evidence on one target, each faded to `now`.
pub(super) struct Tally<'a> {
    rules: &'a EvidenceRules,
    now: Time,
    sums: Levels,
    fatigue: Option<Fatigue>,
}

impl<'a> Tally<'a> {
    pub fn new(kind: Kind, rules: &'a EvidenceRules, now: Time) -> Self {
        Self { rules, now, sums: Levels::default(), fatigue: Fatigue::affects(kind).then(Fatigue::default) }
    }

    /// Adds the next piece of evidence and returns what it changed. The changes sum to the levels.
    pub fn add(&mut self, evidence: &Evidence) -> Levels {
        let (before, rules, now, time) = (self.levels(), self.rules, self.now, evidence.fact.time);
        self.sums.awareness += match evidence.class {
            Class::Impression => 0.25,
            Class::Attention | Class::Autoplay | Class::Skip => 0.5,
            _ => 3.0,
        };
        self.sums.interest += evidence.weight() * lasting_share(time, now, rules);
        self.sums.intent += evidence.weight()
            * time.map_or(0.0, |time| rules.intent_half_life.remaining_after(now.since(time)));
        self.fatigue.iter_mut().for_each(|fatigue| fatigue.add(evidence, now, rules));
        self.levels() - before
    }

    pub fn levels(&self) -> Levels {
        Levels {
            awareness: saturate(self.sums.awareness),
            interest: saturate(self.sums.interest),
            intent: saturate(self.sums.intent - self.fatigue.unwrap_or_default().sum),
        }
    }
}

/// Maps a sum of evidence into -1..1, so that each repeat adds less than the one before.
#[inline]
pub fn saturate(sum: f64) -> f64 {
    sum / (1.0 + sum.abs())
}

/// How much of an act's interest is left at `now`. It moves once a day; undated acts keep all.
#[inline]
pub fn lasting_share(time: Option<Time>, now: Time, rules: &EvidenceRules) -> f64 {
    let age = Span::days(time.map_or(0, |time| now.day() - time.day()));
    rules.lasting_interest + (1.0 - rules.lasting_interest) * rules.interest_half_life.remaining_after(age)
}
