//! Tiring of what keeps being offered.

use foldhash::HashMap;

use crate::config::EvidenceRules;
use crate::evidence::{Evidence, Fold};
use crate::{Key, Kind, Time};

/// The skips and ignored exposures of one target since the last deliberate act on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fatigue {
    passed_over: u32,
    pub sum: f64,
}

impl Fatigue {
    /// Whether people tire of a target of this kind.
    pub fn affects(kind: Kind) -> bool {
        matches!(kind, Kind::Item | Kind::Creator | Kind::Topic)
    }

    #[inline]
    pub(super) fn add(&mut self, evidence: &Evidence, now: Time, rules: &EvidenceRules) {
        if evidence.deliberate {
            *self = Self::default();
        } else if let Some(time) = evidence.fact.time.filter(|_| evidence.is_passed_over()) {
            self.passed_over += 1;
            if self.passed_over >= rules.fatigue_from {
                self.sum += rules.fatigue * rules.fatigue_half_life.remaining_after(now.since(time));
            }
        }
    }

    /// Each target that the person has tired of.
    pub fn of_all(evidence: &[Evidence], fold: &Fold) -> HashMap<Key, Self> {
        let (mut all, catalogue) = (HashMap::<Key, Self>::default(), fold.catalogue);
        for evidence in evidence.iter().skip_while(|evidence| !evidence.is_passed_over()) {
            for key in evidence.keys(catalogue).filter(|&key| catalogue.kind(key).is_some_and(Self::affects))
            {
                let fatigue = if evidence.is_passed_over() {
                    Some(all.entry(key).or_default())
                } else {
                    all.get_mut(&key)
                };
                fatigue
                    .into_iter()
                    .for_each(|fatigue| fatigue.add(evidence, fold.now, &fold.config.evidence));
            }
        }
        all.retain(|_, fatigue| fatigue.sum > 0.0);
        all
    }
}
