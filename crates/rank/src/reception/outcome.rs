//! The part of a person's evidence that says how items went down with them.

use sought_core::evidence::{Class, Evidence, Origin, Showing};
use sought_core::{ItemId, Time};

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub item: ItemId,
    /// [`Time::START`] if it is undated.
    pub time: Time,
    pub what: What,
    pub is_random: bool,
    /// It is a rating of an item that the person was asked about at random, as in a survey.
    pub is_probe: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum What {
    Shown(Showing),
    /// A deliberate play or rating. It is `unprompted` if nothing says that the platform led to it.
    Played {
        strength: f32,
        unprompted: f32,
    },
    /// A like or a save.
    Praised,
    Skipped,
}

/// In time order.
pub fn outcomes<'a>(evidence: &'a [Evidence]) -> impl Iterator<Item = Outcome> + 'a {
    evidence.iter().flat_map(|evidence| {
        let act = match evidence.class {
            Class::Skip => Some(What::Skipped),
            _ if !evidence.deliberate => None,
            Class::Like | Class::Save => Some(What::Praised),
            Class::Follow | Class::Visit | Class::Search => None,
            // A seek by itself says nothing of how long they stayed.
            Class::Seek if evidence.showing.is_none() => None,
            _ => Some(What::Played {
                strength: evidence.strength as f32,
                unprompted: if evidence.origin == Origin::Platform {
                    0.0
                } else {
                    evidence.weight().max(0.0) as f32
                },
            }),
        };
        let time = evidence.fact.time.unwrap_or(Time::START);
        let is_probe =
            evidence.is_random && evidence.class == Class::Rate && evidence.origin != Origin::Platform;
        let whats = [evidence.showing.map(What::Shown), act].into_iter().flatten();
        whats.filter_map(move |what| {
            Some(Outcome { item: evidence.fact.item?, time, what, is_random: evidence.is_random, is_probe })
        })
    })
}

impl Outcome {
    /// If it is a showing whose fate is known, the showing and whether it was taken.
    #[inline]
    pub fn verdict(&self) -> Option<(Showing, bool)> {
        if let What::Shown(showing) = self.what { Some((showing, showing.verdict()?)) } else { None }
    }
}
