//! Who brought an event about.

use serde::Serialize;
use strum::{Display, IntoStaticStr};
use utoipa::ToSchema;

use super::class::started_itself;
use crate::event::{Action, Details, Trigger};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, IntoStaticStr, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Origin {
    /// The platform showed, suggested or started it.
    Platform,
    /// The person went looking for it.
    User,
    #[default]
    Unknown,
}

impl Origin {
    /// `last_play` is the origin of the person's latest play of anything, and `last_on_item` that
    /// of their latest play or exposure of this event's item.
    #[inline]
    pub(super) fn of(event: &Details, last_play: Self, last_on_item: Self) -> Self {
        use Action::{Impression, Like, Play, Rate, Save, Search, Seek, Visit};

        match (event.action, event.trigger) {
            _ if event.slate.is_some() || started_itself(event) => Self::Platform,
            (Impression, _) | (_, Trigger::Recommendation | Trigger::Notification) => Self::Platform,
            (_, Trigger::Manual | Trigger::Search | Trigger::Follow | Trigger::External) => Self::User,
            (Search | Visit, _) => Self::User,
            (Play, Trigger::Queue) => last_play,
            (Like | Save | Seek | Rate, Trigger::Unknown | Trigger::Queue) => last_on_item,
            _ => Self::Unknown,
        }
    }
}
