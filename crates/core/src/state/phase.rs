//! A state in one word.

use serde::Serialize;
use strum::Display;
use utoipa::ToSchema;

use super::Levels;
use crate::declaration::{Held, Status, Type};
use crate::evidence::{Evidence, Fold};

/// Intent never fades to exactly 0.
const LEAST_INTENT: f64 = 0.1;
const LEAST_FEASIBILITY: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Unknown,
    Aware,
    Interested,
    /// They mean to take it up.
    Intending,
    /// They have lately taken it up.
    Active,
    /// They would, but cannot afford to now.
    ResourceConstrained,
    /// They know of it, and have asked not to hear of it.
    KnownDeclined,
    /// They refused it, but there is reason to ask again.
    Reconsider,
}

impl Phase {
    /// `said` has each declaration that covers the target, with whether it keeps the target out.
    pub(super) fn of(
        levels: Levels,
        feasibility: f64,
        events: &[&Evidence],
        said: &[(&Held, bool)],
        fold: &Fold,
    ) -> Self {
        let Levels { awareness, interest, intent } = levels;
        let last_taken = events
            .iter()
            .rev()
            .find(|event| event.deliberate && event.consumes)
            .and_then(|event| event.fact.time);
        let is_open_question =
            |&(held, excludes): &(&Held, bool)| match (held.declaration.r#type, held.status) {
                (_, Status::Doubted) => true,
                (Type::KnownDeclined, Status::Lapsed) => last_taken < held.declaration.expiry,
                (Type::KnownDeclined, _) => !excludes,
                _ => false,
            };
        let holds = |r#type| {
            said.iter().any(|(held, excludes)| {
                *excludes && held.declaration.r#type == r#type && held.status == Status::InForce
            })
        };
        let is_constrained = feasibility < LEAST_FEASIBILITY || holds(Type::InterestedLater);
        let is_lately_taken =
            last_taken.is_some_and(|time| fold.now.since(time) <= fold.config.evidence.active_for);
        match () {
            _ if holds(Type::KnownDeclined) => Self::KnownDeclined,
            _ if said.iter().any(is_open_question) && !holds(Type::Block) => Self::Reconsider,
            _ if interest > 0.0 && intent >= 0.0 && is_constrained => Self::ResourceConstrained,
            _ if intent > 0.0 && is_lately_taken => Self::Active,
            _ if intent > LEAST_INTENT => Self::Intending,
            _ if interest > 0.0 => Self::Interested,
            _ if awareness > 0.0 => Self::Aware,
            _ => Self::Unknown,
        }
    }
}
