//! How long declarations last when they do not say.

use serde::{Deserialize, Serialize};

use crate::declaration::Type;
use crate::{Invalid, Span};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeclarationRules {
    pub snooze: Span,
    pub interested_later: Span,
    pub more_half_life: Span,
    pub less_half_life: Span,
    pub dislike_half_life: Span,
    pub reminder_half_life: Span,
    /// The importance from which `major_only` lets an item through.
    pub major: f64,
    /// Plays of the person's own making, on this many days, put a mild refusal in doubt.
    pub reconsider_after_days: usize,
}

impl Default for DeclarationRules {
    fn default() -> Self {
        Self {
            snooze: Span::days(30),
            interested_later: Span::days(30),
            more_half_life: Span::days(90),
            less_half_life: Span::days(90),
            dislike_half_life: Span::days(365),
            reminder_half_life: Span::days(30),
            major: 0.8,
            reconsider_after_days: 3,
        }
    }
}

impl DeclarationRules {
    pub fn life(&self, r#type: Type) -> Option<Span> {
        match r#type {
            Type::Snooze => Some(self.snooze),
            Type::InterestedLater => Some(self.interested_later),
            _ => None,
        }
    }

    pub fn half_life(&self, r#type: Type) -> Option<Span> {
        match r#type {
            Type::More => Some(self.more_half_life),
            Type::Less => Some(self.less_half_life),
            Type::Dislike => Some(self.dislike_half_life),
            _ => None,
        }
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_share("major", self.major)?;
        Invalid::unless(self.reconsider_after_days > 0, "reconsider_after_days", "must be at least 1")
    }
}
