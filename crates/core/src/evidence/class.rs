//! The kind of event, as the engine sees it.

use serde::Serialize;
use strum::{Display, IntoStaticStr, VariantArray};

use crate::config::EvidenceRules;
use crate::declaration::Type;
use crate::event::{Action, Details, Trigger};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Class {
    Impression,
    Autoplay,
    /// An impression that stayed in view.
    Attention,
    Skip,
    /// The next part of an album or list that the person started.
    Queued,
    /// A play that nobody is known to have started.
    Unattributed,
    Play,
    Seek,
    SearchPlay,
    Search,
    Visit,
    Like,
    Rate,
    Save,
    Follow,
}

impl Class {
    pub const ALL: &[Self] = Self::VARIANTS;

    #[inline]
    pub fn of(event: &Details, rules: &EvidenceRules) -> Self {
        match event.action {
            Action::Play => match event.trigger {
                Trigger::Queue => Self::Queued,
                _ if started_itself(event) && event.seeks > Some(0) => Self::Seek,
                _ if started_itself(event) => Self::Autoplay,
                Trigger::Search => Self::SearchPlay,
                Trigger::Unknown if event.autoplay.is_none() => Self::Unattributed,
                _ => Self::Play,
            },
            Action::Impression => {
                let seen = event.visibility >= Some(rules.attention_visibility);
                if seen && event.duration >= Some(rules.attention_seconds) {
                    Self::Attention
                } else {
                    Self::Impression
                }
            }
            Action::Skip => Self::Skip,
            Action::Seek => Self::Seek,
            Action::Search => Self::Search,
            Action::Visit => Self::Visit,
            Action::Rate => Self::Rate,
            Action::Like => Self::Like,
            Action::Save => Self::Save,
            Action::Follow => Self::Follow,
        }
    }

    /// The declaration that an event of this class makes.
    #[inline]
    pub fn declares(self) -> Option<Type> {
        match self {
            Self::Like => Some(Type::Like),
            Self::Save => Some(Type::Save),
            Self::Follow => Some(Type::Follow),
            _ => None,
        }
    }

    /// Whether the platform put the item in front of the person, who did nothing.
    #[inline]
    pub fn is_exposure(self) -> bool {
        matches!(self, Self::Impression | Self::Attention | Self::Autoplay)
    }
}

#[inline]
pub(super) fn started_itself(event: &Details) -> bool {
    event.trigger != Trigger::Queue && (event.autoplay == Some(true) || event.trigger == Trigger::Autoplay)
}
