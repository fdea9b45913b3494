//! Adding evidence up.

use serde::Serialize;

use crate::config::EvidenceRules;
use crate::evidence::{Class, Evidence};
use crate::{Span, Time};

/// The dimensions that evidence moves: their values, or one event's change to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Levels {
    pub awareness: f64,
    pub interest: f64,
    pub intent: f64,
}

/// The running sums of the evidence on one target, each faded to `now`.
#[derive(Clone, Copy)]
pub struct Tally<'a> {
    rules: &'a EvidenceRules,
    now: Time,
    sums: Levels,
    passed_over: u32,
    fatigue: f64,
}

impl<'a> Tally<'a> {
    pub fn new(rules: &'a EvidenceRules, now: Time) -> Self {
        Self { rules, now, sums: Levels::default(), passed_over: 0, fatigue: 0.0 }
    }

    /// Adds the next piece of evidence and returns what it changed. The changes sum to the levels.
    pub fn add(&mut self, evidence: &Evidence) -> Levels {
        let (before, rules, time) = (self.levels(), self.rules, evidence.fact.time);
        let now = self.now;
        let remaining = |half_life: Span| time.map_or(0.0, |time| half_life.remaining_after(now.since(time)));
        self.sums.awareness += match evidence.class {
            Class::Impression => 0.25,
            Class::Attention | Class::Autoplay | Class::Skip => 0.5,
            _ => 3.0,
        };
        if evidence.deliberate {
            self.sums.interest += evidence.weight() * lasting_share(time, now, rules);
            self.sums.intent += evidence.weight() * remaining(rules.intent_half_life);
            (self.passed_over, self.fatigue) = (0, 0.0);
        } else if evidence.passed_over {
            self.passed_over += 1;
            if self.passed_over >= rules.fatigue_from {
                self.fatigue += rules.fatigue * remaining(rules.fatigue_half_life);
            }
        }
        let after = self.levels();
        Levels {
            awareness: after.awareness - before.awareness,
            interest: after.interest - before.interest,
            intent: after.intent - before.intent,
        }
    }

    pub fn levels(&self) -> Levels {
        Levels {
            awareness: saturate(self.sums.awareness),
            interest: saturate(self.sums.interest),
            intent: saturate(self.sums.intent - self.fatigue),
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
