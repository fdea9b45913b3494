//! What a person may be shown. A list can hold only what this admits.

use foldhash::{HashMap, HashMapExt};
use serde::Serialize;
use sought_core::evidence::Evidence;
use sought_core::{Catalogue, ItemId, Span, Time};

#[derive(Clone)]
pub struct Gate<'a> {
    catalogue: &'a Catalogue,
    now: Time,
    /// With the time of the latest consumption.
    consumed: HashMap<ItemId, Option<Time>>,
    left_out: Option<ItemId>,
}

/// An item that passed the gate. Nothing else can make one.
#[derive(Clone, Copy, Debug)]
pub struct Admitted(ItemId);

impl Admitted {
    pub fn id(self) -> ItemId {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "rule", rename_all = "snake_case")]
pub enum Exclusion {
    /// It is hidden, unpublished, expired or not in the catalogue.
    Unavailable,
    Consumed {
        time: Option<Time>,
    },
    /// The request leaves it out.
    Request,
}

impl<'a> Gate<'a> {
    /// With `repeats`, an item may come back that long after it was last consumed.
    pub fn new(catalogue: &'a Catalogue, evidence: &[Evidence], repeats: Option<Span>, now: Time) -> Self {
        let too_soon =
            |time: Option<Time>| repeats.is_none_or(|wait| time.is_some_and(|time| now.since(time) < wait));
        let mut consumed = HashMap::with_capacity(evidence.len().min(4096));
        for fact in evidence.iter().filter(|evidence| evidence.consumes).map(|evidence| &evidence.fact) {
            if let Some(item) = fact.item.filter(|_| too_soon(fact.time)) {
                consumed.insert(item, fact.time);
            }
        }
        Self { catalogue, now, consumed, left_out: None }
    }

    pub(super) fn without(self, item: ItemId) -> Self {
        Self { left_out: Some(item), ..self }
    }

    #[inline]
    pub fn admit(&self, item: ItemId) -> Result<Admitted, Exclusion> {
        match self.consumed.get(&item) {
            _ if !self.catalogue.offers(item, self.now) => Err(Exclusion::Unavailable),
            Some(&time) => Err(Exclusion::Consumed { time }),
            None if self.left_out == Some(item) => Err(Exclusion::Request),
            None => Ok(Admitted(item)),
        }
    }
}
