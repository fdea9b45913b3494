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
    /// The facts in time order, which does not depend on how they arrived.
    pub fn facts(&self) -> Result<Vec<Fact<'_>>, Damaged> {
        let mut bytes = &self.runs[..];
        let mut facts = Vec::with_capacity(bytes.len() / 22);
        while !bytes.is_empty() {
            facts.push(Fact::read(&mut bytes).ok_or(Damaged)?);
        }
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
