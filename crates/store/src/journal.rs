//! Live events, appended a batch to a row and folded into `runs` later.
//!
//! A keyed row for each event would cost a scattered write each. The journal has no index on the
//! disk: each process keeps its own in memory, and reads the rows that are new to it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use rusqlite::params;
use sought_core::ItemId;
use sought_core::ledger::History;

use crate::{Error, Transaction};

/// Bounds the memory of the index, and the time that a command takes to build it.
const MOST_BYTES: usize = 6 << 20;

/// A person, a number of events, and those events packed.
pub type Run<'a> = (&'a str, u64, &'a [u8]);

/// The index of the journal since the last fold, and the one before it for readers who began earlier.
#[derive(Default)]
pub(crate) struct Journals(Mutex<VecDeque<(Generation, Arc<RwLock<Index>>)>>);

/// The store's epoch, and the last row that was folded.
type Generation = (u64, i64);

#[derive(Default)]
pub(crate) struct Index {
    last_row: i64,
    bytes: usize,
    by_person: BTreeMap<Box<str>, Vec<Entry>>,
}

struct Entry {
    row: i64,
    events: u64,
    packed: Box<[u8]>,
}

/// The index, which may be ahead of a transaction, with the last row that the transaction sees.
#[derive(Clone)]
pub(crate) struct View {
    index: Arc<RwLock<Index>>,
    last_row: i64,
}

impl View {
    pub fn add_runs_of(&self, person: &str, runs: &mut Vec<u8>) {
        let index = self.index.read();
        let entries = index.by_person.get(person).into_iter().flatten();
        entries
            .filter(|entry| entry.row <= self.last_row)
            .for_each(|entry| runs.extend_from_slice(&entry.packed));
    }
    /// Visits each person's runs in the order of their ids, from `first` on, while `visit` says so.
    pub fn runs_from(&self, first: &str, mut visit: impl FnMut(Run) -> bool) {
        let index = self.index.read();
        let people =
            index.by_person.range::<str, _>((std::ops::Bound::Included(first), std::ops::Bound::Unbounded));
        let mut runs = people.flat_map(|(person, entries)| {
            entries
                .iter()
                .filter(|entry| entry.row <= self.last_row)
                .map(|entry| (&**person, entry.events, &*entry.packed))
        });
        runs.all(&mut visit);
    }
}

impl Journals {
    fn index(&self, generation: Generation) -> Arc<RwLock<Index>> {
        let mut kept = self.0.lock();
        if let Some((_, index)) = kept.iter().find(|(own, _)| *own == generation) {
            return index.clone();
        }
        let index = Arc::<RwLock<Index>>::default();
        if kept.front().is_none_or(|(newest, _)| generation > *newest) {
            kept.push_front((generation, index.clone()));
            kept.truncate(2);
        }
        index
    }
}

impl Transaction<'_> {
    /// Adds live events. The rest of this transaction does not see them.
    pub fn append(&self, runs: &[Run]) -> Result<(), Error> {
        if runs.is_empty() {
            return Ok(());
        }
        if self.view()?.index.read().bytes > MOST_BYTES {
            self.fold_journal()?;
        }
        let row = params![self.view()?.last_row + 1, postcard::to_vec(runs)?];
        self.sql.prepare_cached("INSERT INTO journal VALUES (?, ?)")?.execute(row)?;
        self.count_changes(runs.iter().map(|&(_, events, _)| events).sum())
    }

    /// Moves all of the journal into `runs`.
    pub fn fold_journal(&self) -> Result<(), Error> {
        let (view, mut people) = (self.view()?, Vec::<History>::new());
        view.runs_from("", |(person, _, packed)| {
            History::last_or_new(&mut people, person).runs.extend_from_slice(packed);
            true
        });
        if people.is_empty() {
            return Ok(());
        }
        let mut mentions = BTreeMap::<ItemId, i64>::new();
        for history in people {
            let facts = history.facts()?;
            facts
                .iter()
                .filter_map(|fact| fact.item)
                .for_each(|item| *mentions.entry(item).or_default() += 1);
            self.merge_run(&history.user, facts.len() as u64, History::pack(&facts))?;
        }
        self.count_mentions(mentions)?;
        self.sql.execute("DELETE FROM journal", [])?;
        self.sql.execute("UPDATE store SET folded = ?", [view.last_row])?;
        self.journal.replace(Some(View { index: Arc::default(), ..view }));
        Ok(())
    }

    pub(crate) fn view(&self) -> Result<View, Error> {
        if let Some(view) = &*self.journal.borrow() {
            return Ok(view.clone());
        }
        let mut ends = self
            .sql
            .prepare_cached("SELECT folded, coalesce((SELECT max(id) FROM journal), folded) FROM store")?;
        let (folded, last_row) = ends.query_one([], |row| row.try_into())?;
        let shared = self.store.journals.index((self.epoch(), folded));
        if shared.read().last_row < last_row {
            let mut index = shared.write();
            let mut newer =
                self.sql.prepare_cached("SELECT id, runs FROM journal WHERE id > ? ORDER BY id")?;
            let mut rows = newer.query([index.last_row])?;
            while let Some(row) = rows.next()? {
                index.add(row.get(0)?, row.get_ref(1)?.as_blob()?)?;
            }
            index.last_row = index.last_row.max(last_row);
        }
        Ok(self.journal.borrow_mut().insert(View { index: shared, last_row }).clone())
    }
}

impl Index {
    fn add(&mut self, row: i64, bytes: &[u8]) -> Result<(), Error> {
        for (person, events, packed) in postcard::from_bytes::<Vec<Run>>(bytes)? {
            self.by_person.entry(person.into()).or_default().push(Entry {
                row,
                events,
                packed: packed.into(),
            });
        }
        (self.last_row, self.bytes) = (row, self.bytes + bytes.len());
        Ok(())
    }
}
