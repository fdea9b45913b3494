//! What is left of a budget and of the creator cap while a list is filled.

use sought_core::request::Budget;
use sought_core::{Catalogue, ItemId};

use crate::list::fit::{Shares, Variety, WHOLE_BUDGET, fits};

#[derive(Clone)]
pub struct Room<'a> {
    catalogue: &'a Catalogue,
    budget: Budget,
    left: Shares,
    variety: Variety<'a>,
}

impl<'a> Room<'a> {
    /// The cap is raised as far as any of the `planned` lists needs.
    pub fn new(catalogue: &'a Catalogue, budget: Budget, cap: usize, planned: &[&[ItemId]]) -> Self {
        let allows = |cap: usize, list: &[ItemId]| {
            let mut variety = Variety::new(catalogue, cap);
            list.iter().all(|&item| variety.take(item))
        };
        let cap = (cap..)
            .find(|&cap| planned.iter().all(|list| allows(cap, list)))
            .expect("a list's length will do");
        Self { catalogue, budget, left: WHOLE_BUDGET, variety: Variety::new(catalogue, cap) }
    }

    #[inline]
    pub fn affords(&self, item: ItemId) -> bool {
        !self.budget.is_limited() || fits(&self.budget.shares(self.catalogue.item(item)), &self.left)
    }

    #[inline]
    pub fn is_under_cap(&self, item: ItemId) -> bool {
        self.variety.has_room_for(item)
    }

    /// Says whether that may have left less room for others.
    pub fn take(&mut self, item: ItemId) -> bool {
        let shares = self.budget.shares(self.catalogue.item(item));
        self.left.iter_mut().zip(shares).for_each(|(left, share)| *left -= share);
        self.variety.take(item);
        self.budget.is_limited() || !self.variety.has_room_for(item)
    }
}
