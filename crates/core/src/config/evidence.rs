//! How events are weighed.

use serde::{Deserialize, Serialize};

use crate::evidence::{Class, Grade};
use crate::{Invalid, Span};

/// How far an event of each class was the person's own choice, from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Intentionality {
    pub impression: f64,
    pub autoplay: f64,
    /// An autoplay that ran longer than autoplays do and then was left, and one that ran to its
    /// end. Neither has less than `autoplay`.
    pub long_autoplay: f64,
    pub finished_autoplay: f64,
    pub attention: f64,
    pub skip: f64,
    pub queued: f64,
    pub unattributed: f64,
    pub play: f64,
    pub seek: f64,
    pub search_play: f64,
    pub search: f64,
    pub visit: f64,
    pub like: f64,
    pub rate: f64,
    pub save: f64,
    pub follow: f64,
}

impl Default for Intentionality {
    fn default() -> Self {
        Self {
            impression: 0.0,
            autoplay: 0.0,
            long_autoplay: 0.0,
            finished_autoplay: 0.0,
            attention: 0.1,
            skip: 0.3,
            queued: 0.4,
            unattributed: 0.4,
            play: 0.6,
            seek: 0.6,
            search_play: 0.8,
            search: 0.8,
            visit: 0.8,
            like: 0.9,
            rate: 0.9,
            save: 1.0,
            follow: 1.0,
        }
    }
}

impl Intentionality {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        for &class in Class::ALL {
            Invalid::unless_share(class.into(), self.of(Grade::Of(class)))?;
        }
        // As they were given, since `of` would hide a low one behind `autoplay`.
        Invalid::unless_share(Grade::LongAutoplay.name(), self.long_autoplay)?;
        Invalid::unless_share(Grade::FinishedAutoplay.name(), self.finished_autoplay)
    }

    #[inline]
    pub fn of(&self, grade: Grade) -> f64 {
        let class = match grade {
            Grade::Of(class) => class,
            Grade::LongAutoplay => return self.long_autoplay.max(self.autoplay),
            Grade::FinishedAutoplay => return self.finished_autoplay.max(self.autoplay),
        };
        match class {
            Class::Impression => self.impression,
            Class::Autoplay => self.autoplay,
            Class::Attention => self.attention,
            Class::Skip => self.skip,
            Class::Queued => self.queued,
            Class::Unattributed => self.unattributed,
            Class::Play => self.play,
            Class::Seek => self.seek,
            Class::SearchPlay => self.search_play,
            Class::Search => self.search,
            Class::Visit => self.visit,
            Class::Like => self.like,
            Class::Rate => self.rate,
            Class::Save => self.save,
            Class::Follow => self.follow,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EvidenceRules {
    /// Below this intentionality, an event raises awareness and nothing else.
    pub gate: f64,
    /// An exposure with no deliberate act within this time was ignored.
    pub window: Span,
    /// An impression this visible, for `attention_seconds`, is attention.
    pub attention_visibility: f64,
    pub attention_seconds: f64,
    /// A play shorter than this, and than `abandon_share` of the expected dwell, was abandoned.
    pub abandon_seconds: f64,
    pub abandon_share: f64,
    /// How much an abandoned play counts against interest.
    pub abandon_strength: f64,
    /// An item is consumed, whoever started it, once this share of it ran.
    pub finished: f64,
    /// Strength gained for each factor of e by which a play outlasts the expected dwell.
    pub dwell_slope: f64,
    /// How much longer a person is expected to stay, for each factor of e in earlier exposures.
    pub familiarity: f64,
    /// Strength gained by a rating of twice the person's usual one.
    pub rating_slope: f64,
    /// Intent falls from this many skipped or ignored exposures on, by `fatigue` for each.
    pub fatigue_from: u32,
    pub fatigue: f64,
    pub fatigue_half_life: Span,
    pub intent_half_life: Span,
    /// A person is active with a target for this long after they last took it up.
    pub active_for: Span,
    pub interest_half_life: Span,
    /// The share of interest that never fades.
    pub lasting_interest: f64,
}

impl Default for EvidenceRules {
    fn default() -> Self {
        Self {
            gate: 0.2,
            window: Span::minutes(30),
            attention_visibility: 0.5,
            attention_seconds: 2.0,
            abandon_seconds: 10.0,
            abandon_share: 0.25,
            abandon_strength: 0.5,
            finished: 0.8,
            dwell_slope: 0.5,
            familiarity: 0.1,
            rating_slope: 2.0,
            fatigue_from: 3,
            fatigue: 0.2,
            fatigue_half_life: Span::days(14),
            intent_half_life: Span::days(3),
            active_for: Span::days(7),
            interest_half_life: Span::days(365),
            lasting_interest: 0.5,
        }
    }
}

impl EvidenceRules {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        let shares = [
            ("gate", self.gate),
            ("attention_visibility", self.attention_visibility),
            ("abandon_share", self.abandon_share),
            ("abandon_strength", self.abandon_strength),
            ("finished", self.finished),
            ("fatigue", self.fatigue),
            ("lasting_interest", self.lasting_interest),
        ];
        shares.into_iter().try_for_each(|(key, share)| Invalid::unless_share(key, share))?;
        let amounts = [
            ("attention_seconds", self.attention_seconds),
            ("abandon_seconds", self.abandon_seconds),
            ("dwell_slope", self.dwell_slope),
            ("familiarity", self.familiarity),
            ("rating_slope", self.rating_slope),
        ];
        amounts.into_iter().try_for_each(|(key, amount)| Invalid::unless_amount(key, amount))
    }
}
