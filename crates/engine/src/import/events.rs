//! Storing events.

use rayon::prelude::*;
use sought_core::event::Event;
use sought_core::ledger::{Arrivals, Batch, Conflict, History, Newcomer, Settled};
use sought_core::{Catalogue, Invalid, ItemId};
use sought_formats::{EventNotes, Rejection};
use sought_store::Transaction;

use super::{ImportRequest, Imported};
use crate::overlap::overlapped;
use crate::{Engine, Error, Result};

/// People settled at a time, between writes.
const GROUP: usize = 2048;
const REUSED_ID: &str = "is already used by another event of this person";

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
                let (file, problem) = (names[file].clone(), format!("`id` {REUSED_ID}"));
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
        let (mut batch, mut report) = (Batch::default(), Imported::default());
        for (record, event) in (1..).zip(events) {
            batch.push(event, record).map_err(|invalid| Error::Record { record, invalid })?;
        }
        self.store.write(|store| match self.store_events(store, vec![vec![batch]], &mut report)?.first() {
            Some((_, conflict)) => {
                Err(Error::Record { record: conflict.line, invalid: Invalid::new("id", REUSED_ID) })
            }
            None => Ok(report),
        })
    }

    /// Returns the conflicts in order, each with the number of its file.
    fn store_events(
        &self,
        store: &Transaction,
        files: Vec<Vec<Batch>>,
        report: &mut Imported,
    ) -> Result<Vec<(usize, Conflict)>> {
        let mut catalogue = Catalogue::clone(&*self.catalogue(store)?);
        let (first_new, erasures) = (catalogue.id_count(), store.erasures()?);
        let (mut mentions, mut conflicts) = (Vec::<i64>::new(), Vec::new());
        for (file, batches) in files.into_iter().enumerate() {
            let arrivals = Arrivals::new(batches, &mut catalogue);
            mentions.resize(catalogue.id_count(), 0);
            let mut keep = |(person, settled): (String, Settled)| {
                store.add_run(&person, settled.imported, &settled.run)?;
                settled.mentions.iter().for_each(|item| mentions[item.index()] += 1);
                report.imported += settled.imported;
                report.duplicates += settled.duplicates;
                report.forgotten += settled.forgotten;
                conflicts.extend(settled.conflicts.into_iter().map(|conflict| (file, conflict)));
                Ok(())
            };
            let settle = |(newcomer, stored): (Newcomer, History)| {
                let settled = newcomer.settle(&stored, erasures.time(newcomer.user()))?;
                Result::Ok((stored.user, settled))
            };
            let (mut people, mut visitors, has_visitors) = (Vec::new(), Vec::new(), store.has_visitors()?);
            for newcomer in arrivals.people() {
                let is_visitor = has_visitors && store.person(newcomer.user())? != newcomer.user();
                if is_visitor { &mut visitors } else { &mut people }.push(newcomer);
            }
            let has_events = store.has_events()?;
            let with_stored = |newcomer: &Newcomer| {
                let runs = if has_events { store.runs(newcomer.user())? } else { Vec::new() };
                Result::Ok(History { runs, ..History::new(newcomer.user()) })
            };
            let groups = (0..).step_by(GROUP).zip(people.chunks(GROUP)).map(|(done, group)| {
                (self.progress)("Storing", done, people.len() as u64);
                group.iter().map(|newcomer| Ok((*newcomer, with_stored(newcomer)?))).collect()
            });
            overlapped(
                groups,
                |group: Vec<_>| group.into_par_iter().map(settle).collect(),
                |group: Vec<_>| group.into_iter().try_for_each(&mut keep),
            )?;
            // One at a time, since two of them may be one person.
            for visitor in visitors {
                keep(settle((visitor, store.history(visitor.user())?))?)?;
            }
        }
        let counted = (0..).map(ItemId).zip(mentions);
        let name = |id, mentions| if mentions > 0 { catalogue.name(id) } else { "" };
        store.put_items(
            counted.clone().skip(first_new).map(|(id, mentions)| (id, name(id, mentions), None)),
        )?;
        store.count_mentions(counted.filter(|&(_, mentions)| mentions > 0))?;
        conflicts.sort_by_key(|(file, conflict)| (*file, conflict.line));
        Ok(conflicts)
    }
}

impl Imported {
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
