//! What each fact says about a person. Training, serving and explaining all use this one fold.

mod baselines;
mod class;
mod fold;
mod grade;
mod origin;
mod playback;
mod showing;
mod strength;

pub use baselines::Baselines;
pub use class::Class;
pub use fold::Fold;
pub use grade::Grade;
pub use origin::Origin;
pub use showing::{Position, Response, Showing};

use crate::ledger::Fact;
use crate::{Catalogue, Key, Kind, Target};

/// One event, or one play made of several heartbeats, with what the rules make of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evidence<'a> {
    pub fact: Fact<'a>,
    pub class: Class,
    pub origin: Origin,
    pub intentionality: f64,
    /// It passed the gate and is not a skip.
    pub deliberate: bool,
    /// How it went: 1 is ordinary, and below 0 it speaks against interest. 0 unless deliberate.
    pub strength: f64,
    pub showing: Option<Showing>,
    /// It came from a slot that was filled by chance.
    pub is_random: bool,
    /// The chance that it had of its slot, where that was logged.
    pub propensity: Option<f64>,
    /// The person is done with the item.
    pub consumes: bool,
    /// Seconds that it ran.
    pub duration: Option<f64>,
}

impl<'a> Evidence<'a> {
    /// What it says for or against interest, before fading and saturation.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.intentionality * self.strength
    }

    /// If it is a showing whose fate is known, whether it was taken.
    #[inline]
    pub fn verdict(&self) -> Option<bool> {
        self.showing?.verdict()
    }

    /// Whether it is an exposure that was ignored, or a skip.
    #[inline]
    pub fn is_passed_over(&self) -> bool {
        self.class == Class::Skip || self.showing.is_some_and(|showing| showing.response == Response::Ignored)
    }

    /// The creator that the event itself names.
    pub fn creator(&self) -> Option<&'a str> {
        if self.fact.is_bare() { None } else { self.fact.details().ok()?.creator }
    }

    /// All that it is about: its item with the item's groups, or else the creator that it names.
    pub fn keys<'c>(&self, catalogue: &'c Catalogue) -> impl Iterator<Item = Key> + use<'c> {
        let creator = || catalogue.key(&Target::new(Kind::Creator, self.creator()?));
        let creator = self.fact.item.is_none().then(creator).flatten();
        self.fact.item.into_iter().flat_map(|item| catalogue.keys(item)).chain(creator)
    }
}
