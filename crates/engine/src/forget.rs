//! Erasing people and events.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use sought_core::ledger::{EventId, Fact, History};
use sought_core::limits::check_id;
use sought_core::{ItemId, Span, Time};
use sought_formats::{Forgotten, Preset, Reader};
use sought_store::Transaction;
use utoipa::ToSchema;

use crate::{Engine, Error, Result};

/// How long after an event a client may still be sending it again.
const LATEST_RETRY: Span = Span::days(7);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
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

    /// Deletes one event. Unlike `forget`, it does not keep the event from being sent again.
    pub fn delete_event(&self, user: &str, id: &str) -> Result<()> {
        self.store.write(|store| {
            match delete_facts(store, &store.history(user)?, |fact| Ok(fact.id == EventId::given(id)))? {
                0 => Err(Error::UnknownEvent(id.into())),
                _ => Ok(()),
            }
        })
    }

    fn forget_all(&self, people: &[Forgotten]) -> Result<Erased> {
        let erased = self.store.write(|store| {
            let mut erased = Erased::default();
            for user in people.iter().filter_map(|person| person.user.as_deref()) {
                let (users, latest) = erase(store, user, Time::END, &mut erased)?;
                // A fact from a fast clock must not be able to come back either.
                let time = latest.unwrap_or(Time::START).max(crate::now(None));
                users.iter().try_for_each(|user| store.add_erasure(&store.person_hash(user), time))?;
            }
            let replayed: BTreeMap<_, _> =
                people.iter().filter_map(|person| person.hash.as_deref().zip(person.time)).collect();
            for user in if replayed.is_empty() { Vec::new() } else { store.users()? } {
                if let Some(&time) = replayed.get(store.person_hash(&user).as_str()) {
                    erase(store, &user, time, &mut erased)?;
                }
            }
            replayed.into_iter().try_for_each(|(hash, time)| store.add_erasure(hash, time))?;
            Result::Ok(erased)
        })?;
        self.flush_slates()?;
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
    let (history, mut latest) = (store.history(user)?, None);
    let mut is_due = |time: Option<Time>| {
        latest = latest.max(time.filter(|&time| time <= until));
        time <= Some(until)
    };
    let events = delete_facts(store, &history, |fact| Ok(is_due(fact.time)))?;
    let unsaid: Vec<_> = history.declarations.iter().filter(|said| is_due(said.time)).collect();
    unsaid.iter().try_for_each(|said| store.delete_declaration(said))?;
    store.delete_slates_of(&history.user, until)?;
    let mut users = store.visitors(&history.user)?;
    store.delete_visitors(&history.user)?;
    users.push(history.user.clone());
    let said = unsaid.iter().map(|said| (said.time, EventId::given(&said.id)));
    let facts = history.facts()?.into_iter().map(|fact| (fact.time, fact.id)).chain(said);
    let could_be_retried = Some(crate::now(None) - LATEST_RETRY)..=Some(until);
    for (_, id) in facts.filter(|(time, _)| could_be_retried.contains(time)) {
        users.iter().try_for_each(|user| store.add_erased_id(user, id))?;
    }

    erased.people += u64::from(events > 0 || !unsaid.is_empty());
    erased.events += events;
    erased.declarations += unsaid.len() as u64;
    Ok((users, latest))
}

/// Deletes the events that `is_gone` picks, and says how many.
pub(crate) fn delete_facts(
    store: &Transaction,
    history: &History,
    mut is_gone: impl FnMut(&Fact) -> Result<bool>,
) -> Result<u64> {
    let (mut kept, mut gone, mut mentions) = (Vec::new(), 0, BTreeMap::<ItemId, i64>::new());
    for fact in history.facts()? {
        if is_gone(&fact)? {
            gone += 1;
            fact.item.into_iter().for_each(|item| *mentions.entry(item).or_default() -= 1);
        } else {
            kept.push(fact);
        }
    }
    if gone > 0 {
        store.delete_runs(&history.user)?;
        store.add_run(&history.user, kept.len() as u64, &History::pack(&kept))?;
        store.count_mentions(mentions)?;
        store.count_changes(gone)?;
    }
    Ok(gone)
}
