//! What a declaration does to the levels. It comes after all events, so no number of them drowns it.

use super::Levels;
use super::tally::{lasting_share, saturate};
use crate::declaration::{Held, Status, Type};
use crate::evidence::Fold;

/// `excludes` says whether it keeps the target out, which an exception may prevent.
pub(super) fn apply(held: &Held, excludes: bool, levels: Levels, fold: &Fold) -> Levels {
    let (said, rules) = (&held.declaration, &fold.config.evidence);
    let Levels { awareness, mut interest, mut intent } = levels;
    let raise = |level: f64, by: f64| level + (1.0 - level) * saturate(by);
    let lower = |level: f64, by: f64| -raise(-level, by);
    let recent =
        said.begins().map_or(0.0, |start| rules.intent_half_life.remaining_after(fold.now.since(start)));
    match (said.r#type, held.status) {
        (Type::InterestedLater, status) => {
            interest = interest.max(saturate(0.5));
            intent = if status == Status::Lapsed { raise(intent.max(0.0), held.weight) } else { 0.0 };
        }
        (Type::Follow, _) if said.purpose.is_some() => intent = raise(intent, held.weight),
        (Type::Like | Type::Save | Type::Follow | Type::More, _) => {
            interest = raise(interest, held.weight * lasting_share(said.time, fold.now, rules));
            intent = raise(intent, held.weight * recent);
        }
        (Type::Less, Status::InForce) => interest = lower(interest, 0.5 * held.weight),
        (Type::Dislike, Status::InForce) => {
            (interest, intent) = (lower(interest.min(0.0), held.weight), lower(intent.min(0.0), held.weight));
        }
        (Type::Block, _) => intent = -1.0,
        _ if excludes => intent = lower(intent.min(0.0), 1.0),
        _ => {}
    }
    let awareness = if said.r#type == Type::KnownDeclined { 1.0 } else { raise(awareness, 3.0) };
    Levels { awareness, interest, intent }
}
