//! An item that the platform put in front of a person, and what came of it.

use serde::{Deserialize, Serialize};

use super::class::started_itself;
use crate::event::{Action, Details};
use crate::stable_hash;

/// Every impression is one, and every play that started by itself, even if they then took it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Showing {
    pub position: Position,
    pub response: Response,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Position {
    /// A hash of its name.
    pub surface: u32,
    /// 0 if it is not known.
    pub rank: u16,
    pub is_autoplay: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    /// A deliberate act on the item followed within the window.
    Taken,
    Skipped,
    Ignored,
    /// The window has not closed.
    Awaited,
}

impl Showing {
    #[inline]
    pub(super) fn of(event: &Details, is_deliberate: bool) -> Option<Self> {
        let is_autoplay = event.action == Action::Play && started_itself(event);
        (is_autoplay || event.action == Action::Impression).then(|| Self {
            position: Position::new(event.surface, event.rank, is_autoplay),
            response: if is_deliberate { Response::Taken } else { Response::Awaited },
        })
    }

    /// Whether it was taken, once that is known.
    #[inline]
    pub fn verdict(self) -> Option<bool> {
        (self.response != Response::Awaited).then_some(self.response == Response::Taken)
    }
}

impl Position {
    #[inline]
    pub fn new(surface: Option<&str>, rank: Option<u32>, is_autoplay: bool) -> Self {
        Self {
            surface: surface.map_or(0, |name| stable_hash(name, 0) as u32),
            rank: rank.map_or(0, |rank| rank.try_into().unwrap_or(u16::MAX)),
            is_autoplay,
        }
    }
}
