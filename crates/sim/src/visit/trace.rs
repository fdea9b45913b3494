//! What a visit leaves behind: what the site can log, and what only the simulator knows.

use sought_core::{Kind, Target, Time};
use sought_engine::{Action, Declaration, Event, List, Trigger, Type};

use super::mind::Aversion;
use crate::World;
use crate::world::start_of;

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub person: usize,
    pub list: Vec<usize>,
    /// The engine's account of the list.
    pub served: Option<List>,
    pub acts: Vec<Act>,
    pub complaints: Vec<Complaint>,
    pub viewings: Vec<Viewing>,
    /// The viewings' utility, less the trouble of searching and of meeting what they are tired of.
    pub utility: f64,
    /// How many of the list they were tired of.
    pub unwelcome: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Act {
    pub video: usize,
    pub time: Time,
    pub action: Action,
    pub trigger: Trigger,
    pub rank: Option<u32>,
    pub seconds: Option<f64>,
    pub seeks: Option<u32>,
}

/// A press of the button on a video that was unwelcome, or that disappointed.
#[derive(Clone, Copy, Debug)]
pub struct Complaint {
    pub video: usize,
    pub time: Time,
    pub aversion: Option<Aversion>,
}

#[derive(Clone, Copy, Debug)]
pub struct Viewing {
    pub video: usize,
    pub time: Time,
    pub is_attended: bool,
    pub value: f64,
    pub utility: f64,
}

impl Trace {
    pub fn events<'w>(&'w self, world: &'w World) -> impl Iterator<Item = Event<'w>> {
        self.acts.iter().map(|act| {
            let mut event =
                Event::new(&world.viewers[self.person].name, act.action, &world.videos[act.video].name);
            let details = &mut event.details;
            (details.trigger, details.rank, details.duration, details.seeks) =
                (act.trigger, act.rank, act.seconds, act.seeks);
            if let Some((list, rank)) = self.served.as_ref().zip(act.rank) {
                let slot = &list.items[rank as usize - 1];
                details.slate = list.slate.as_deref();
                // A list that left nothing to chance is logged as most sites log theirs.
                if slot.propensity < 1.0 {
                    (details.propensity, details.random) =
                        (Some(slot.propensity), slot.random.then_some(true));
                }
            }
            Event { time: Some(act.time), ..event }
        })
    }

    /// The complaints, as exactly as the site lets them be put. Without `has_types`, all that anyone
    /// can say is "not this video".
    pub fn declarations(&self, world: &World, has_types: bool) -> impl Iterator<Item = Declaration> {
        self.complaints.iter().map(move |complaint| {
            let video = &world.videos[complaint.video];
            let itself = || Target::new(Kind::Item, &video.name);
            let (r#type, target, expiry) = match complaint.aversion {
                _ if !has_types => (Type::KnownDeclined, itself(), None),
                None => (Type::Dislike, itself(), None),
                Some(Aversion::Creator(_)) => {
                    (Type::Block, Target::new(Kind::Creator, &video.creator_name()), None)
                }
                Some(Aversion::Topic { until, .. }) => {
                    let end = start_of(until).max(complaint.time + sought_core::Span::minutes(1));
                    (Type::Snooze, Target::new(Kind::Topic, &video.topic_name()), Some(end))
                }
            };
            let user = &world.viewers[self.person].name;
            Declaration { time: Some(complaint.time), expiry, ..Declaration::new(user, r#type, target) }
        })
    }
}
