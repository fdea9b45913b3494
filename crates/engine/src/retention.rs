//! Deleting what is older than the config keeps.

use std::collections::HashSet;

use serde::Serialize;
use sought_core::declaration::Declaration;
use sought_core::evidence::Class;
use sought_core::ledger::{Fact, History};
use sought_core::{Span, Time};
use sought_store::Transaction;

use crate::forget::delete_facts;
use crate::{Engine, Result};

/// People are taken in groups of this size, so that other writers wait only briefly.
const GROUP_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Pruned {
    pub events: u64,
    pub declarations: u64,
    pub slates: u64,
}

impl Engine {
    /// Applies `[retention]`. It never deletes a declaration that is in force, nor an undated event.
    pub fn prune(&self, at: Option<Time>) -> Result<Pruned> {
        let (now, retention, mut pruned) = (crate::now(at), self.config.retention, Pruned::default());
        if let Some(kept_for) = retention.exposure {
            while let slates @ 1.. = self.store.write(|store| store.delete_slates_before(now - kept_for))? {
                pruned.slates += slates;
            }
        }
        let mut after = (retention != Default::default()).then(String::new);
        while let Some(last) = after {
            after = self.store.write(|store| {
                let mut group = store.histories_after(&last, GROUP_BYTES)?;
                group.iter().try_for_each(|history| self.prune_one(store, history, now, &mut pruned))?;
                Result::Ok(group.pop().map(|history| history.user))
            })?;
        }
        Ok(pruned)
    }

    fn prune_one(
        &self,
        store: &Transaction,
        history: &History,
        now: Time,
        pruned: &mut Pruned,
    ) -> Result<()> {
        let retention = self.config.retention;
        let is_past = |time: Option<Time>, kept_for: Option<Span>| {
            time.zip(kept_for).is_some_and(|(time, kept_for)| now.since(time) > kept_for)
        };
        let withdrawals = history.declarations.iter().filter(|said| said.withdrawn <= Some(now));
        let (withdrawn, mut undone): (HashSet<&str>, _) =
            (withdrawals.filter_map(|said| said.event_id()).collect(), HashSet::new());
        pruned.events += delete_facts(store, history, |fact: &Fact| {
            Ok(match Class::of(&fact.details()?, &self.config.evidence) {
                class if class.is_exposure() => is_past(fact.time, retention.exposure),
                class if class.declares().is_none() => is_past(fact.time, retention.interaction),
                _ => {
                    let id = fact.printed_id();
                    is_past(fact.time, retention.interaction)
                        && withdrawn.contains(id.as_str())
                        && undone.insert(id)
                }
            })
        })?;
        // The withdrawal of an event goes with that event, which would otherwise hold again.
        let is_over = |said: &Declaration| match said.event_id() {
            Some(id) => undone.contains(id),
            None => is_past(said.expiry.into_iter().chain(said.withdrawn).min(), retention.declaration),
        };
        for said in history.declarations.iter().filter(|said| is_over(said)) {
            store.delete_declaration(said)?;
            pruned.declarations += 1;
        }
        Ok(())
    }
}
