//! Erasing people.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use sought_core::ledger::History;
use sought_core::limits::check_id;
use sought_core::{ItemId, Time};
use sought_formats::{Forgotten, Preset, Reader};
use sought_store::Transaction;

use crate::{Engine, Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Erased {
    /// Those who had any events.
    pub people: u64,
    pub events: u64,
}

impl Engine {
    /// Wipes all that is held on a person. What stays is a keyed hash of their id, which keeps
    /// their older events from coming back by a retry or another import.
    pub fn forget(&self, user: &str) -> Result<Erased> {
        check_id("user", user)?;
        self.forget_all(&[Forgotten { user: Some(user.into()), ..Forgotten::default() }])
    }

    /// Forgets the people in a file: a list of ids, or erasures that were exported from this store
    /// after the backup that it was restored from.
    pub fn forget_from(&self, path: &Path, preset: &Preset) -> Result<Erased> {
        self.forget_all(
            &Reader { preset, skip_invalid: false, progress: &self.progress }.forgotten(path)?.records,
        )
    }

    fn forget_all(&self, people: &[Forgotten]) -> Result<Erased> {
        let erased = self.store.write(|store| {
            let (erasures, mut erased) = (store.erasures()?, Erased::default());
            for user in people.iter().filter_map(|person| person.user.as_deref()) {
                let latest = erase(store, user, Time::END, &mut erased)?;
                // An event from a fast clock must not be able to come back either.
                store.add_erasure(
                    &erasures.hash(user),
                    latest.map_or(crate::now(None), |latest| latest.max(crate::now(None))),
                )?;
            }
            let replayed: BTreeMap<_, _> =
                people.iter().filter_map(|person| person.hash.as_deref().zip(person.time)).collect();
            for user in if replayed.is_empty() { Vec::new() } else { store.people()? } {
                if let Some(&time) = replayed.get(erasures.hash(&user).as_str()) {
                    erase(store, &user, time, &mut erased)?;
                }
            }
            replayed.into_iter().try_for_each(|(hash, time)| store.add_erasure(hash, time))?;
            Result::Ok(erased)
        })?;
        (self.progress)("Wiping the store's files", 0, 0);
        if self.store.scrub()? { Ok(erased) } else { Err(Error::NotWiped) }
    }
}

/// Deletes a person's facts up to a time, and returns the time of the latest.
fn erase(store: &Transaction, user: &str, until: Time, erased: &mut Erased) -> Result<Option<Time>> {
    let history = store.history(user)?;
    let facts = history.facts()?;
    let (gone, kept) = facts.split_at(facts.partition_point(|fact| fact.time <= Some(until)));
    let mut mentions = BTreeMap::<ItemId, i64>::new();
    gone.iter().filter_map(|fact| fact.item).for_each(|item| *mentions.entry(item).or_default() -= 1);
    store.count_mentions(mentions)?;
    store.delete_runs(user)?;
    if !kept.is_empty() {
        store.add_run(user, kept.len() as u64, &History::pack(kept))?;
    }
    erased.people += u64::from(!gone.is_empty());
    erased.events += gone.len() as u64;
    Ok(gone.last().and_then(|fact| fact.time))
}
