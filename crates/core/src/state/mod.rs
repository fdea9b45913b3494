//! Where a person stands with a target, and how they came to.

mod declared;
mod fatigue;
mod phase;
mod tally;

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

pub use self::fatigue::Fatigue;
pub use self::phase::Phase;
use self::tally::Tally;
pub use self::tally::{Levels, lasting_share, saturate};
use crate::declaration::{Declaration, Held, Standing, Status, Type};
use crate::evidence::{Evidence, Fold, Origin};
use crate::request::ListRequest;
use crate::{Key, Kind, Target, Time};

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct State {
    #[serde(flatten)]
    pub levels: Levels,
    pub feasibility: f64,
    pub relevance: f64,
    /// When a declaration on it next starts or expires.
    pub horizon: Option<Time>,
    /// Those in force on it, or on a group that it is in.
    pub declarations: Vec<Arc<Declaration>>,
    pub phase: Phase,
}

/// What one event or declaration did to a state.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Reckoning {
    /// Its id.
    pub event: String,
    pub item: Option<String>,
    pub time: Option<Time>,
    /// An event's class, or a declaration's type.
    pub class: &'static str,
    pub origin: Origin,
    pub intentionality: f64,
    pub delta: Levels,
}

impl State {
    /// The state, and the changes that add up to its levels.
    pub fn of(
        target: &Target,
        evidence: &[Evidence],
        standing: &Standing,
        request: &ListRequest,
        fold: &Fold,
    ) -> (Self, Vec<Reckoning>) {
        let (catalogue, key) = (fold.catalogue, fold.catalogue.key(target));
        let item = if let Some(Key::Item(item)) = key { Some(item) } else { None };
        let covers = |other: &Target| {
            other == target
                || item
                    .zip(catalogue.key(other))
                    .is_some_and(|(item, key)| catalogue.keys(item).any(|own| own == key))
        };
        let is_about = |evidence: &&Evidence| {
            evidence.keys(catalogue).any(|own| Some(own) == key)
                || (target.kind == Kind::Creator && evidence.creator() == Some(&target.name))
        };
        let events: Vec<&Evidence> = evidence.iter().filter(is_about).collect();
        let is_set_aside = |held: &Held| {
            !held.declaration.r#type.lifts() && item.is_some_and(|item| standing.lets_through(item, held))
        };
        let covering =
            standing.held().iter().filter(|held| covers(&held.declaration.target) && !is_set_aside(held));
        let changes = covering.clone().flat_map(|held| [held.declaration.start, held.declaration.expiry]);
        let horizon = changes.flatten().filter(|&time| time > fold.now).min();
        let excludes = |held: &Held| {
            held.is_in_force() && held.declaration.excludes(|| catalogue.item(item?)?.importance)
        };
        let mut said: Vec<(&Held, bool)> = covering
            .filter(|held| held.status != Status::Pending)
            .map(|held| (held, excludes(held)))
            .collect();
        // A refusal has the last word.
        said.sort_by_key(|&(held, excludes)| {
            (excludes, held.declaration.r#type != Type::InterestedLater && excludes)
        });

        let (levels, reckonings) = reckon(target.kind, &events, &said, fold);
        let members = key.as_ref().map_or(&[][..], |key| catalogue.members(key));
        let feasible = members.iter().map(|&member| request.budget.feasibility(catalogue.item(member)));
        let feasibility = feasible.reduce(f64::max).unwrap_or(1.0);
        let in_force = said.iter().filter(|(held, _)| held.is_in_force());
        let declarations: Vec<_> = in_force.map(|(held, _)| held.declaration.clone()).collect();
        let matched = request.context.iter().filter(|other| covers(other)).count();
        let relevance = relevance(matched, request, declarations.iter().any(|said| said.purpose.is_some()));
        let phase = Phase::of(levels, feasibility, &events, &said, fold);
        (Self { levels, feasibility, relevance, horizon, declarations, phase }, reckonings)
    }
}

/// From the number of the context's targets that match, and whether the person follows it for a purpose.
pub fn relevance(matched: usize, request: &ListRequest, has_purpose: bool) -> f64 {
    if has_purpose { 1.0 } else { matched as f64 / request.context.len().max(1) as f64 }
}

fn reckon(kind: Kind, events: &[&Evidence], said: &[(&Held, bool)], fold: &Fold) -> (Levels, Vec<Reckoning>) {
    let mut tally = Tally::new(kind, &fold.config.evidence, fold.now);
    let of_event = |evidence: &&Evidence| Reckoning {
        event: evidence.fact.printed_id(),
        item: evidence.fact.item.map(|item| fold.catalogue.name(item).into()),
        time: evidence.fact.time,
        class: evidence.class.into(),
        origin: evidence.origin,
        intentionality: evidence.intentionality,
        delta: tally.add(evidence),
    };
    let mut reckonings: Vec<_> = events.iter().map(of_event).collect();
    let mut levels = tally.levels();
    // A declaration that an event made has been counted as that event.
    for &(held, excludes) in said.iter().filter(|(held, _)| held.declaration.event_id().is_none()) {
        let before = levels;
        levels = declared::apply(held, excludes, before, fold);
        reckonings.push(Reckoning {
            event: held.declaration.id.clone(),
            item: None,
            time: held.declaration.time,
            class: held.declaration.r#type.into(),
            origin: Origin::User,
            intentionality: 1.0,
            delta: levels - before,
        });
    }
    (levels, reckonings)
}
