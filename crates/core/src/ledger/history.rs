//! One person's facts.

use std::sync::Arc;

use super::{Damaged, Fact};
use crate::declaration::Declaration;

#[derive(Clone, Debug, Default)]
pub struct History {
    pub user: String,
    /// Their runs, end to end.
    pub runs: Vec<u8>,
    pub declarations: Vec<Arc<Declaration>>,
}

impl History {
    pub fn new(user: &str) -> Self {
        Self { user: user.into(), ..Self::default() }
    }
    /// For gathering rows that come in the order of their people.
    pub fn last_or_new<'a>(all: &'a mut Vec<Self>, user: &str) -> &'a mut Self {
        if all.last().is_none_or(|last| last.user != user) {
            all.push(Self::new(user));
        }
        all.last_mut().expect("there is one now")
    }

    /// The facts in time order, which does not depend on how they arrived.
    pub fn facts(&self) -> Result<Vec<Fact<'_>>, Damaged> {
        let mut facts = Vec::with_capacity(self.runs.len() / 22);
        Fact::each_in(&self.runs, |fact| facts.push(fact))?;
        // Each run is in order already, which the stable sort makes use of.
        facts.sort_by(|a, b| a.time.cmp(&b.time).then_with(|| a.place().cmp(&b.place())));
        Ok(facts)
    }

    /// One run of these facts, which are in order.
    pub fn pack(facts: &[Fact]) -> Vec<u8> {
        let mut run = Vec::new();
        facts.iter().for_each(|fact| fact.write(&mut run));
        run
    }
}
