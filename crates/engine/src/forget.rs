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
    /// Those who had any events or declarations.
    pub people: u64,
    pub events: u64,
    pub declarations: u64,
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
                let (users, latest) = erase(store, user, Time::END, &mut erased)?;
                // A fact from a fast clock must not be able to come back either.
                let time = latest.unwrap_or(Time::START).max(crate::now(None));
                users.iter().try_for_each(|user| store.add_erasure(&erasures.hash(user), time))?;
            }
            let replayed: BTreeMap<_, _> =
                people.iter().filter_map(|person| person.hash.as_deref().zip(person.time)).collect();
            for user in if replayed.is_empty() { Vec::new() } else { store.users()? } {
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

/// Deletes a person's facts up to a time. Returns all of their ids, and the time of the latest fact.
fn erase(
    store: &Transaction,
    user: &str,
    until: Time,
    erased: &mut Erased,
) -> Result<(Vec<String>, Option<Time>)> {
    let history = store.history(user)?;
    let facts = history.facts()?;
    let (gone, kept) = facts.split_at(facts.partition_point(|fact| fact.time <= Some(until)));
    let mut mentions = BTreeMap::<ItemId, i64>::new();
    gone.iter().filter_map(|fact| fact.item).for_each(|item| *mentions.entry(item).or_default() -= 1);
    store.count_mentions(mentions)?;
    store.delete_history(&history.user)?;
    store.add_run(&history.user, kept.len() as u64, &History::pack(kept))?;
    let (unsaid, later): (Vec<_>, _) = history.declarations.iter().partition(|said| said.time <= Some(until));
    later.into_iter().try_for_each(|said| store.put_declaration(said))?;

    erased.people += u64::from(gone.len() + unsaid.len() > 0);
    erased.events += gone.len() as u64;
    erased.declarations += unsaid.len() as u64;
    let mut users = store.take_visitors(&history.user)?;
    users.push(history.user.clone());
    let times = gone.last().map(|fact| fact.time).into_iter().chain(unsaid.iter().map(|said| said.time));
    Ok((users, times.flatten().max()))
}
