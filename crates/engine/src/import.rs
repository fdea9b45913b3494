//! Storing events and items. A call stores all that it accepts, or nothing.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;
use sought_core::event::Event;
use sought_core::ledger::{Arrivals, Batch, Conflict, History, Newcomer};
use sought_core::{Catalogue, Invalid, Item, ItemId};
use sought_formats::{EventNotes, Preset, Reader, Reading, Rejection};
use sought_store::Transaction;

use crate::overlap::overlapped;
use crate::{Engine, Error, Result};

/// People settled at a time, between writes.
const GROUP: usize = 2048;
const REUSED_ID: &str = "is already used by another event of this person";

#[derive(Clone, Debug, Default)]
pub struct ImportRequest {
    pub files: Vec<PathBuf>,
    pub preset: Preset,
    /// Stores the valid rows and writes the others to this file. Without it, one stops the import.
    pub skip_invalid_to: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Imported {
    pub imported: u64,
    pub duplicates: u64,
    pub rejected: u64,
    /// Rows that a condition left out.
    pub filtered: u64,
    /// Events from before their person was forgotten. They are not stored.
    pub forgotten: u64,
    /// What else whoever imported should know.
    pub notes: Vec<String>,
}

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

    pub fn import_items(&self, request: &ImportRequest) -> Result<Imported> {
        let (mut report, mut rejected, mut items) = (Imported::default(), Vec::new(), Vec::new());
        for path in &request.files {
            items.extend(report.take(self.reader(request).items(path)?, &mut rejected));
        }
        self.store.write(|store| {
            self.store_items(store, &items, &mut report)?;
            report.finish(request, rejected)
        })
    }

    /// Adds items to the catalogue. Each replaces any item with its id.
    pub fn put_items(&self, items: &[Item]) -> Result<Imported> {
        for (record, item) in (1..).zip(items) {
            item.check().map_err(|invalid| Error::Record { record, invalid })?;
        }
        let mut report = Imported::default();
        self.store.write(|store| self.store_items(store, items, &mut report))?;
        Ok(report)
    }

    fn reader<'a>(&'a self, request: &'a ImportRequest) -> Reader<'a> {
        Reader {
            preset: &request.preset,
            skip_invalid: request.skip_invalid_to.is_some(),
            progress: &self.progress,
        }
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
            let (people, is_first): (Vec<Newcomer>, _) = (arrivals.people().collect(), !store.has_events()?);
            let groups = (0..).step_by(GROUP).zip(people.chunks(GROUP)).map(|(done, group)| {
                (self.progress)("Storing", done, people.len() as u64);
                let stored = |person: &Newcomer| {
                    if is_first { Ok(History::default()) } else { store.history(person.user()) }
                };
                group.iter().map(|person| Ok((person, stored(person)?))).collect::<Result<Vec<_>>>()
            });
            let settle = |group: Vec<(&Newcomer, History)>| {
                let each = |(&person, stored): (&Newcomer, _)| {
                    Ok((person.user().to_owned(), person.settle(&stored, erasures.time(person.user()))?))
                };
                group.into_par_iter().map(each).collect::<Result<Vec<_>>>()
            };
            overlapped(groups, settle, |group| {
                for (user, settled) in group {
                    if settled.imported > 0 {
                        store.add_run(&user, settled.imported, &settled.run)?;
                    }
                    settled.mentions.iter().for_each(|item| mentions[item.index()] += 1);
                    report.imported += settled.imported;
                    report.duplicates += settled.duplicates;
                    report.forgotten += settled.forgotten;
                    conflicts.extend(settled.conflicts.into_iter().map(|conflict| (file, conflict)));
                }
                Ok(())
            })?;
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

    fn store_items(&self, store: &Transaction, items: &[Item], report: &mut Imported) -> Result<()> {
        let mut catalogue = Catalogue::clone(&*self.catalogue(store)?);
        let mut latest: BTreeMap<ItemId, &Item> =
            items.iter().map(|item| (catalogue.intern(&item.item), item)).collect();
        if latest.len() < items.len() {
            report.notes.push(format!(
                "{} rows repeat an item; the last of each is kept",
                items.len() - latest.len()
            ));
        }
        latest.retain(|&id, item| catalogue.item(id) != Some(item));
        (report.imported, report.duplicates) = (latest.len() as u64, (items.len() - latest.len()) as u64);
        Ok(store.put_items(latest.into_iter().map(|(id, item)| (id, item.item.as_str(), Some(item))))?)
    }
}

impl Imported {
    fn take<T>(&mut self, reading: Reading<T>, rejected: &mut Vec<Rejection>) -> T {
        self.filtered += reading.filtered;
        rejected.extend(reading.rejected);
        if !reading.unused_columns.is_empty() {
            self.notes.push(format!(
                "{}: columns not read: {}",
                reading.file,
                reading.unused_columns.join(", ")
            ));
        }
        reading.records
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

    /// Runs before the commit, so that rows are not dropped if their report cannot be written.
    fn finish(mut self, request: &ImportRequest, rejected: Vec<Rejection>) -> Result<Self> {
        match (rejected.first(), &request.skip_invalid_to) {
            (None, _) => {}
            (Some(first), None) => return Err(sought_formats::Error::Row(Box::new(first.clone())).into()),
            (Some(first), Some(path)) => {
                sought_formats::write_rejections(path, &rejected)?;
                self.notes.push(format!("the rejected rows are in {}; the first is {first}", path.display()));
            }
        }
        Ok(Self { rejected: rejected.len() as u64, ..self })
    }
}
