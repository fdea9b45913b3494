//! Which of the events that arrived are new.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::slice::ParallelSliceMut;

use super::bytes::take_varint;
use super::fact::write_body;
use super::{Batch, Damaged, EventId, Fact, History, Slate, SlateId};
use crate::{ItemId, Time, stable_hash};

/// The events of one file or request, grouped by person.
pub struct Arrivals {
    batches: Vec<Batch>,
    /// For each batch, the store's number for each of its items.
    item_ids: Vec<Vec<ItemId>>,
    /// A batch and a person in it, sorted by the person's name.
    shares: Vec<(u32, u32)>,
}

/// One person's part of the [`Arrivals`].
#[derive(Clone, Copy)]
pub struct Newcomer<'a> {
    arrivals: &'a Arrivals,
    shares: &'a [(u32, u32)],
}

/// What bears on one person's new events.
#[derive(Default)]
pub struct Known {
    pub history: History,
    /// Only events from after this are new.
    pub forgotten_at: Option<Time>,
    /// Those of theirs that the events name, in order.
    pub slates: Vec<Arc<Slate>>,
}

/// An id that the same person already has, with other content.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    pub line: u64,
    pub id: String,
}

#[derive(Debug, Default)]
pub struct Settled {
    /// The new facts, packed and in order.
    pub run: Vec<u8>,
    /// The item of each new fact that has one.
    pub mentions: Vec<ItemId>,
    pub imported: u64,
    pub duplicates: u64,
    /// Events from before the person was forgotten.
    pub forgotten: u64,
    pub conflicts: Vec<Conflict>,
    receipt: Option<Time>,
}

impl Arrivals {
    /// `number` gives the store's number for an item's name.
    pub fn new(batches: Vec<Batch>, mut number: impl FnMut(&str) -> ItemId) -> Self {
        let item_ids = batches.iter().map(|batch| batch.items.iter().map(&mut number).collect());
        let people =
            |(number, batch): (u32, &Batch)| (0..batch.people.len() as u32).map(move |n| (number, n));
        let mut shares: Vec<_> = (0..).zip(&batches).flat_map(people).collect();
        // A batch's people are often in order already, which the stable sort makes use of.
        shares.par_sort_by_key(|&(batch, person)| batches[batch as usize].people.name(person));
        Self { item_ids: item_ids.collect(), batches, shares }
    }

    /// The people, in the order of their ids.
    pub fn people(&self) -> impl Iterator<Item = Newcomer<'_>> {
        let groups = self.shares.chunk_by(|&a, &b| self.user(a) == self.user(b));
        groups.map(|shares| Newcomer { arrivals: self, shares })
    }

    fn user(&self, (batch, person): (u32, u32)) -> &str {
        self.batches[batch as usize].people.name(person)
    }

    fn packed(&self, (batch, person): (u32, u32)) -> &[u8] {
        &self.batches[batch as usize].packed[person as usize]
    }
}

impl<'a> Newcomer<'a> {
    pub fn user(&self) -> &'a str {
        self.arrivals.user(self.shares[0])
    }

    pub fn bytes(&self) -> usize {
        self.shares.iter().map(|&share| self.arrivals.packed(share).len()).sum()
    }

    pub fn ids(&self) -> Result<Vec<EventId>, Damaged> {
        Ok(self.numbered()?.iter().map(|(_, fact)| fact.id).collect())
    }

    /// The slates that the events name, in order, each once.
    pub fn slate_ids(&self) -> Result<Vec<SlateId>, Damaged> {
        let mut ids = Vec::new();
        if self.shares.iter().any(|&(batch, _)| self.arrivals.batches[batch as usize].names_slates) {
            for (_, fact) in self.numbered()? {
                ids.extend(fact.details()?.slate_id());
            }
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    /// Their events, as if nothing were stored.
    pub fn history(&self) -> Result<History, Damaged> {
        Ok(History { runs: self.settle(&Known::default())?.run, ..History::new(self.user()) })
    }

    /// Compares the events with what is known.
    pub fn settle(&self, known: &Known) -> Result<Settled, Damaged> {
        let &Known { history: ref stored, forgotten_at, ref slates } = known;
        let receipt = self.arrivals.batches[self.shares[0].0 as usize].receipt;
        let mut settled = Settled { receipt, ..Settled::default() };
        let mut arrived = self.numbered()?;
        if forgotten_at.is_some() {
            let before = arrived.len();
            arrived.retain(|(_, fact)| fact.time > forgotten_at);
            settled.forgotten = (before - arrived.len()) as u64;
        }
        // The ids are derived by now, so a retry is the same event whether or not its slate is still kept.
        let mut bodies = Vec::new();
        for (place, (_, fact)) in arrived.iter().enumerate().filter(|_| !slates.is_empty()) {
            let mut event = fact.details()?;
            if let Ok(found) = slates.binary_search_by_key(&event.slate_id(), |slate| Some(slate.id)) {
                slates[found].complete(fact.item, &mut event);
                let mut body = Vec::new();
                write_body(&event, &mut body);
                bodies.push((place, body));
            }
        }
        bodies.iter().for_each(|(place, body)| arrived[*place].1.body = body);
        settled.run.reserve(self.bytes());
        settled.add(self.user(), arrived, stored)
    }

    /// The lines and facts in time order, with identical rows told apart by their repeat number.
    fn numbered(&self) -> Result<Vec<(u64, Fact<'a>)>, Damaged> {
        let mut arrived = Vec::with_capacity(self.bytes() / 23);
        for &share in self.shares {
            let (mut bytes, ids) = (self.arrivals.packed(share), &self.arrivals.item_ids[share.0 as usize]);
            while let Some(line) = take_varint(&mut bytes) {
                let fact = Fact::read(&mut bytes).ok_or(Damaged)?;
                arrived.push((line, Fact { item: fact.item.map(|item| ids[item.index()]), ..fact }));
            }
        }
        sort(&mut arrived);
        let mut renumbered = false;
        for same in arrived.chunk_by_mut(|a, b| a.0 == 0 && b.0 == 0 && a.1.id == b.1.id) {
            for (repeat, (_, fact)) in (0..).zip(same).skip(1) {
                fact.id = fact.id.repeated(repeat);
                renumbered = true;
            }
        }
        if renumbered {
            sort(&mut arrived);
        }
        Ok(arrived)
    }
}

impl Settled {
    /// The facts of a visitor who turned out to be `person`.
    pub fn of_visitor(visitor: &History, person: &History) -> Result<Self, Damaged> {
        Self::default().add(
            &visitor.user,
            visitor.facts()?.into_iter().map(|fact| (0, fact)).collect(),
            person,
        )
    }

    /// Keeps what is new of the facts that `sender` sent. The sender may be an earlier name of the
    /// person, who could not know their ids: then a fact whose id is taken gets another.
    fn add(mut self, sender: &str, arrived: Vec<(u64, Fact)>, stored: &History) -> Result<Self, Damaged> {
        let (mut bodies, mut arrived) = (Vec::new(), arrived);
        let mut known = HashMap::default();
        if !stored.runs.is_empty() {
            let is_visitor = sender != stored.user;
            // A live batch has an id or two for each person, and hashing would cost more than comparing.
            let mut ids: Vec<EventId> = arrived.iter().map(|(_, fact)| fact.id).collect();
            ids.sort_unstable();
            Fact::each_in(&stored.runs, |fact| {
                if is_visitor || ids.binary_search(&fact.id).is_ok() {
                    known.insert(fact.id, fact);
                }
            })?;
        }
        if sender != stored.user && !known.is_empty() {
            let is_taken = |fact: &Fact| known.get(&fact.id).is_some_and(|first| !self.is_retry(first, fact));
            for (_, fact) in arrived.iter().filter(|(_, fact)| is_taken(fact)) {
                bodies.push(fact.body_without_id()?);
            }
            for ((_, fact), body) in arrived.iter_mut().filter(|(_, fact)| is_taken(fact)).zip(&bodies) {
                *fact = Fact { id: fact.id.repeated(stable_hash(sender, 0)), body, ..*fact };
            }
        }
        // Derived ids differ from each other, so a first import has nothing to look for.
        if !known.is_empty() || arrived.iter().any(|&(line, _)| line > 0) {
            self.drop_known(&mut arrived, &mut known);
        }
        self.imported = arrived.len() as u64;
        self.mentions = arrived.iter().filter_map(|(_, fact)| fact.item).collect();
        arrived.iter().for_each(|(_, fact)| fact.write(&mut self.run));
        Ok(self)
    }

    fn is_retry(&self, first: &Fact, fact: &Fact) -> bool {
        let is_stamped = self.receipt.is_some() && fact.time == self.receipt;
        let is_same_as_sent =
            || matches!((first.details(), fact.details()), (Ok(a), Ok(b)) if a.as_sent() == b.as_sent());
        (is_stamped || first.time == fact.time)
            && first.item == fact.item
            && (first.body == fact.body || is_same_as_sent())
    }

    /// Removes the facts whose id is known, or is on an earlier line.
    fn drop_known<'a>(&mut self, arrived: &mut Vec<(u64, Fact<'a>)>, known: &mut HashMap<EventId, Fact<'a>>) {
        arrived.sort_by_key(|&(line, _)| line);
        arrived.retain(|&(line, fact)| match known.entry(fact.id) {
            Entry::Vacant(place) => *place.insert(fact) == fact,
            Entry::Occupied(first) if self.is_retry(first.get(), &fact) => {
                self.duplicates += 1;
                false
            }
            Entry::Occupied(_) => {
                self.conflicts.push(Conflict { line, id: fact.printed_id() });
                false
            }
        });
        sort(arrived);
    }
}

fn sort(arrived: &mut [(u64, Fact)]) {
    arrived.sort_unstable_by_key(|(_, fact)| fact.time);
    for same_time in arrived.chunk_by_mut(|a, b| a.1.time == b.1.time).filter(|facts| facts.len() > 1) {
        same_time.sort_by_cached_key(|(line, fact)| (fact.place(), *line));
    }
}
