//! A player's heartbeats are one play.

use foldhash::HashMap;

use crate::ItemId;
use crate::event::{Action, Details};
use crate::ledger::Fact;

/// What all the heartbeats of each playback add up to.
#[derive(Default)]
pub(super) struct Playbacks<'a>(HashMap<(Option<ItemId>, &'a str), Option<Whole>>);

#[derive(Clone, Copy, Default)]
struct Whole {
    duration: Option<f64>,
    seeks: Option<u32>,
    private: Option<bool>,
}

impl<'a> Playbacks<'a> {
    pub fn add(&mut self, fact: &Fact, event: &Details<'a>) {
        if let (Action::Play, Some(playback)) = (event.action, event.playback) {
            let whole = self.0.entry((fact.item, playback)).or_default().get_or_insert_default();
            if event.duration > whole.duration {
                whole.duration = event.duration;
            }
            whole.seeks = whole.seeks.max(event.seeks);
            whole.private = whole.private.max(event.private);
        }
    }

    /// Turns the first heartbeat into the whole play. Returns false for the later ones.
    #[inline]
    pub fn complete(&mut self, fact: &Fact, event: &mut Details<'a>) -> bool {
        let (Action::Play, Some(playback)) = (event.action, event.playback) else { return true };
        let Some(whole) = self.0.get_mut(&(fact.item, playback)).and_then(Option::take) else { return false };
        (event.duration, event.seeks, event.private) = (whole.duration, whole.seeks, whole.private);
        true
    }
}
