//! Storing events.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;
use sought_core::event::Event;
use sought_core::ledger::{Arrivals, Batch, Conflict, EventId, History, Known, Newcomer, Settled, Slate};
use sought_core::{ItemId, Numbering, Time};
use sought_formats::{EventNotes, Rejection};
use sought_store::Transaction;

use super::{ImportRequest, Imported};
use crate::overlap::overlapped;
use crate::{Engine, Error, Result};

/// People settled at a time, between writes.
const GROUP: usize = 2048;

impl Engine {
    pub fn import_events(&self, request: &ImportRequest) -> Result<Imported> {
        let (mut report, mut rejected, mut notes) = (Imported::default(), Vec::new(), EventNotes::default());
        let (mut names, mut files) = (Vec::new(), Vec::new());
        for path in &request.files {
            let reading = self.reader(request).events(path)?;
            names.push(reading.file.clone());
            let (batches, file_notes) = report.take(reading, &mut rejected);
            notes.merge(file_notes);
            files.push(batches);
        }
        report.note_events(notes);
        self.store.write(|store| {
            for (file, Conflict { line, id }) in self.store_events(store, files, &mut report)? {
                let (file, problem) = (names[file].clone(), Error::ReusedId(id.clone()).to_string());
                rejected.push(Rejection {
                    file,
                    line,
                    column: Some("id".into()),
                    value: id,
                    problem,
                    row: String::new(),
                });
            }
            report.finish(request, rejected)
        })
    }

    /// Stores events from a program. Identical events in one call all count, and a repeated call
    /// adds nothing.
    pub fn record(&self, events: &[Event]) -> Result<Imported> {
        self.store.write(|store| self.append(store, events, None))
    }

    /// The same for events as they happen: one with no time is given the present.
    pub fn receive(&self, events: &[Event]) -> Result<Imported> {
        self.await_slates(events.iter().filter_map(|event| event.details.slate_id()))?;
        self.store.write(|store| self.append(store, events, Some(crate::now(None))))
    }

    fn append(&self, store: &Transaction, events: &[Event], receipt: Option<Time>) -> Result<Imported> {
        let (mut batch, mut report, lookup) =
            (Batch::received_at(receipt), Imported::default(), Lookup::new(self, store)?);
        for (record, event) in (1..).zip(events) {
            match event.user.zip(event.details.id) {
                Some((user, id))
                    if event.time.is_none()
                        && lookup.has_erasures
                        && store.is_erased_id(user, EventId::given(id))? =>
                {
                    report.forgotten += 1
                }
                _ => batch.push(event, record).map_err(|invalid| Error::Record { record, invalid })?,
            }
        }
        let catalogue = self.catalogue(store)?;
        let mut numbering = Numbering::new(&catalogue);
        let arrivals = Arrivals::new(vec![batch], |name| numbering.number(name));
        let (mut runs, mut mentioned) = (Vec::<(String, Settled)>::new(), HashSet::new());
        // A visitor and the person who they turned out to be may both be in this call.
        let mut in_this_call = HashMap::<String, Vec<u8>>::new();
        for newcomer in arrivals.people() {
            let mut known = lookup.find(&newcomer, Some(&newcomer.ids()?))?;
            let stored = &mut known.history;
            stored.runs.extend(in_this_call.get(&stored.user).into_iter().flatten());
            let (settled, stored) = (newcomer.settle(&known)?, known.history);
            if lookup.has_visitors {
                in_this_call.entry(stored.user.clone()).or_default().extend(&settled.run);
            }
            if let Some(conflict) = settled.conflicts.first() {
                return Err(Error::ReusedId(conflict.id.clone()));
            }
            report.count(&settled);
            mentioned.extend(settled.mentions.iter().copied());
            runs.extend((settled.imported > 0).then_some((stored.user, settled)));
        }
        name_new_items(store, &numbering, |item| mentioned.contains(&item))?;
        let runs: Vec<_> =
            runs.iter().map(|(person, settled)| (&person[..], settled.imported, &settled.run[..])).collect();
        Ok(store.append(&runs).map(|()| report)?)
    }

    /// Returns the conflicts in order, each with the number of its file.
    fn store_events(
        &self,
        store: &Transaction,
        files: Vec<Vec<Batch>>,
        report: &mut Imported,
    ) -> Result<Vec<(usize, Conflict)>> {
        let catalogue = self.catalogue(store)?;
        let (mut numbering, mut mentions, mut conflicts) =
            (Numbering::new(&catalogue), Vec::<i64>::new(), Vec::new());
        for (file, batches) in files.into_iter().enumerate() {
            let (arrivals, lookup) =
                (Arrivals::new(batches, |name| numbering.number(name)), Lookup::new(self, store)?);
            mentions.resize(catalogue.id_count() + numbering.added().count(), 0);
            let mut keep = |(person, settled): (String, Settled)| {
                store.add_run(&person, settled.imported, &settled.run)?;
                settled.mentions.iter().for_each(|item| mentions[item.index()] += 1);
                report.count(&settled);
                conflicts.extend(settled.conflicts.into_iter().map(|conflict| (file, conflict)));
                Ok(())
            };
            let settle = |(newcomer, known): (Newcomer, Known)| {
                let settled = newcomer.settle(&known)?;
                Result::Ok((known.history.user, settled))
            };
            let (mut people, mut visitors) = (Vec::new(), Vec::new());
            for newcomer in arrivals.people() {
                let is_visitor = lookup.has_visitors && store.person(newcomer.user())? != newcomer.user();
                if is_visitor { &mut visitors } else { &mut people }.push(newcomer);
            }
            let groups = (0..).step_by(GROUP).zip(people.chunks(GROUP)).map(|(done, group)| {
                (self.progress)("Storing", done, people.len() as u64);
                group.iter().map(|newcomer| Ok((*newcomer, lookup.find(newcomer, None)?))).collect()
            });
            overlapped(
                groups,
                |group: Vec<_>| group.into_par_iter().map(settle).collect(),
                |group: Vec<_>| group.into_iter().try_for_each(&mut keep),
            )?;
            // One at a time, since two of them may be one person.
            for visitor in visitors {
                keep(settle((visitor, Lookup::new(self, store)?.find(&visitor, None)?))?)?;
            }
        }
        name_new_items(store, &numbering, |item| mentions[item.index()] > 0)?;
        store.count_mentions((0..).map(ItemId).zip(mentions).filter(|&(_, mentions)| mentions > 0))?;
        store.count_changes(report.imported)?;
        conflicts.sort_by_key(|(file, conflict)| (*file, conflict.line));
        Ok(conflicts)
    }
}

/// An item that only a forgotten person's events mention takes up its number, but gets no name.
fn name_new_items(
    store: &Transaction,
    numbering: &Numbering,
    is_mentioned: impl Fn(ItemId) -> bool,
) -> Result<()> {
    Ok(store.put_items(
        numbering.added().map(|(id, name)| (id, if is_mentioned(id) { name } else { "" }, None)),
    )?)
}

/// Finds what bears on a sender's new events, without asking of tables that are empty.
struct Lookup<'a> {
    engine: &'a Engine,
    store: &'a Transaction<'a>,
    has_events: bool,
    has_visitors: bool,
    has_erasures: bool,
}

impl<'a> Lookup<'a> {
    fn new(engine: &'a Engine, store: &'a Transaction) -> Result<Self> {
        Ok(Self {
            engine,
            store,
            has_events: store.has_events()?,
            has_visitors: store.has_visitors()?,
            has_erasures: store.has_erasures()?,
        })
    }

    /// Given the `ids` that were sent, it may leave out events that cannot clash with them.
    fn find(&self, newcomer: &Newcomer, ids: Option<&[EventId]>) -> Result<Known> {
        let sender = newcomer.user();
        let user = if self.has_visitors { self.store.person(sender)? } else { sender.into() };
        let runs = match ids {
            _ if !self.has_events => Vec::new(),
            // A visitor's event may be stored under another id.
            Some(ids) if user == sender => self.store.runs_with(&user, ids)?,
            _ => self.store.runs(&user)?,
        };
        let forgotten_at = if self.has_erasures { self.store.erased_at(sender)? } else { None };
        let mut slates = Vec::new();
        for id in newcomer.slate_ids()? {
            let is_theirs = |slate: &Arc<Slate>| {
                slate.user.as_deref().is_none_or(|owner| owner == user || owner == sender)
            };
            slates.extend(self.engine.slate(self.store, id)?.filter(is_theirs));
        }
        Ok(Known { history: History { user, runs, declarations: Vec::new() }, forgotten_at, slates })
    }
}

impl Imported {
    fn count(&mut self, settled: &Settled) {
        self.imported += settled.imported;
        self.duplicates += settled.duplicates;
        self.forgotten += settled.forgotten;
    }

    fn note_events(&mut self, EventNotes { unknown_trigger, undated, latest }: EventNotes) {
        if unknown_trigger > 0 {
            self.notes.push(format!(
                "{unknown_trigger} plays have the trigger `unknown`, so any autoplays among them count as choices; \
                 if you know what started them, map or set `trigger`"
            ));
        }
        if undated > 0 {
            self.notes.push(format!("{undated} events have no time; they feed interest, not intent"));
        }
        if let Some(latest) = latest.filter(|&latest| latest > crate::now(None)) {
            self.notes
                .push(format!("some events are in the future, up to {latest}; each counts from its time on"));
        }
    }
}
