//! What a person may be shown. A list can hold only what this admits.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use serde::Serialize;
use sought_core::declaration::{Declaration, Standing, Type};
use sought_core::{ItemId, Time};
use utoipa::ToSchema;

use super::series::Bookmarks;
use super::{Occasion, Person};

pub struct Gate<'a> {
    occasion: &'a Occasion<'a>,
    pub(super) standing: &'a Standing,
    pub(super) bookmarks: Bookmarks,
    /// With the time of the latest consumption.
    consumed: HashMap<ItemId, Option<Time>>,
}

/// An item that passed the gate. Nothing else can make one.
#[derive(Clone, Copy, Debug)]
pub struct Admitted(ItemId);

impl Admitted {
    pub fn id(self) -> ItemId {
        self.0
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(tag = "rule", rename_all = "snake_case")]
pub enum Exclusion {
    Declaration(Arc<Declaration>),
    /// It is hidden, unpublished, expired or not in the catalogue.
    Unavailable,
    Consumed {
        time: Option<Time>,
    },
    /// They began its series, and have an earlier episode still to come.
    LaterEpisode,
    /// The request's filter, age limit, `exclude` or `candidates` leaves it out.
    Request,
    OverBudget,
}

impl<'a> Gate<'a> {
    pub(super) fn new(occasion: &'a Occasion, person: &'a Person) -> Self {
        let (evidence, now) = (&person.evidence, occasion.fold.now);
        let too_soon = |time: Option<Time>| {
            occasion.repeats.is_none_or(|wait| time.is_some_and(|time| now.since(time) < wait))
        };
        let mut consumed = HashMap::with_capacity(evidence.len().min(4096));
        for fact in evidence.iter().filter(|evidence| evidence.consumes).map(|evidence| &evidence.fact) {
            if let Some(item) = fact.item.filter(|_| too_soon(fact.time)) {
                consumed.insert(item, fact.time);
            }
        }
        let bookmarks = Bookmarks::new(evidence, &occasion.fold);
        Self { occasion, standing: &person.standing, bookmarks, consumed }
    }

    #[inline]
    pub(super) fn admit(&self, item: ItemId) -> Option<Admitted> {
        let is_refused = self.standing.excluding(item, self.occasion.fold.catalogue).next().is_some();
        (!is_refused && self.other_rule(item).is_none()).then_some(Admitted(item))
    }

    /// Of several declarations, it names a block, or else the one that lasts longest.
    pub fn excluded_by(&self, item: ItemId) -> Option<Exclusion> {
        let refusals =
            self.standing.excluding(item, self.occasion.fold.catalogue).map(|held| &held.declaration);
        let firmest = refusals.max_by_key(|said| {
            (said.r#type == Type::Block, said.expiry.unwrap_or(Time::END), said.time, &said.id)
        });
        firmest.cloned().map(Exclusion::Declaration).or_else(|| self.other_rule(item))
    }

    pub fn has_consumed(&self, item: ItemId) -> bool {
        self.consumed.contains_key(&item)
    }

    #[inline]
    fn other_rule(&self, item: ItemId) -> Option<Exclusion> {
        let Occasion { fold, request, sieve, max_age, .. } = self.occasion;
        let catalogue = fold.catalogue;
        let published = || catalogue.item(item)?.published;
        let is_too_old = max_age.is_some_and(|age| published().is_none_or(|time| fold.now.since(time) > age));
        Some(match self.consumed.get(&item) {
            _ if !catalogue.offers(item, fold.now) => Exclusion::Unavailable,
            Some(&time) => Exclusion::Consumed { time },
            None if is_too_old || !sieve.passes(item, catalogue) => Exclusion::Request,
            None if self.bookmarks.skips_ahead(item, fold) && !self.standing.has_saved(item) => {
                Exclusion::LaterEpisode
            }
            None if request.budget.is_limited() && request.budget.strain(catalogue.item(item)) > 1.0 => {
                Exclusion::OverBudget
            }
            None => return None,
        })
    }
}
