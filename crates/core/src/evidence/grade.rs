//! What an event's intentionality goes by: its class, and for an autoplay, how long it ran.

use super::baselines::log_dwell;
use super::{Baselines, Class};
use crate::event::Details;

/// Players stop a little short of the end.
const WHOLE: f64 = 0.98;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Of(Class),
    /// It outlasted the usual autoplay, and then someone was there to end it.
    LongAutoplay,
    /// Perhaps to an empty room.
    FinishedAutoplay,
}

impl Grade {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Class::ALL.iter().copied().map(Self::Of).chain([Self::LongAutoplay, Self::FinishedAutoplay])
    }

    #[inline]
    pub fn of(class: Class, event: &Details, length: Option<f64>, baselines: &Baselines) -> Self {
        let Some(duration) = event.duration.filter(|_| class == Class::Autoplay) else {
            return Self::Of(class);
        };
        let is_long = || {
            baselines
                .autoplayed
                .expected(event, length)
                .is_some_and(|usual| log_dwell(duration, length) > usual)
        };
        match length {
            Some(length) if duration >= WHOLE * length => Self::FinishedAutoplay,
            _ if is_long() => Self::LongAutoplay,
            _ => Self::Of(class),
        }
    }

    pub fn class(self) -> Class {
        if let Self::Of(class) = self { class } else { Class::Autoplay }
    }

    /// Its key in the config.
    pub fn name(self) -> &'static str {
        match self {
            Self::Of(class) => class.into(),
            Self::LongAutoplay => "long_autoplay",
            Self::FinishedAutoplay => "finished_autoplay",
        }
    }
}
