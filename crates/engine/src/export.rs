//! Writing what the store holds to a file.

use std::path::Path;

use serde::Serialize;
use sought_audit::responses;
use sought_core::Time;
use sought_core::event::Event;
use sought_core::ledger::{History, Slate};
use sought_core::limits::check_id;
use sought_formats::{
    Cell, DECLARATIONS, ERASURES, EVENTS, ITEMS, Kind, Schema, SchemaField, Writer, event_cells,
};
use sought_store::Transaction;

use crate::slates::{SLOTS, ServedSlot};
use crate::snapshot::Length;
use crate::{Engine, Result};

const EVIDENCE: Schema = &[
    SchemaField::new("user", Kind::Text),
    SchemaField::new("item", Kind::Text),
    SchemaField::new("event", Kind::Text),
    SchemaField::new("time", Kind::Time),
    SchemaField::new("class", Kind::Word),
    SchemaField::new("origin", Kind::Word),
    SchemaField::new("intentionality", Kind::Number),
    SchemaField::new("strength", Kind::Number),
    SchemaField::new("deliberate", Kind::Flag),
    SchemaField::new("passed_over", Kind::Flag),
    SchemaField::new("consumed", Kind::Flag),
    SchemaField::new("rank", Kind::Count),
    SchemaField::new("propensity", Kind::Number),
];

#[derive(Clone, Copy, Debug)]
pub enum Export<'a> {
    /// Everyone's, or one person's.
    Events {
        user: Option<&'a str>,
    },
    Evidence {
        user: Option<&'a str>,
        at: Option<Time>,
    },
    /// Those that were made outright, and the withdrawals of those that events made.
    Declarations {
        user: Option<&'a str>,
    },
    /// A row for each slot.
    Slates {
        user: Option<&'a str>,
    },
    Items,
    Erasures,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Exported {
    pub rows: u64,
}

/// A slot with what came of it.
#[derive(Serialize)]
struct SlotRow<'a> {
    #[serde(flatten)]
    slot: &'a ServedSlot,
    shown: bool,
    timestamp: Time,
    item_id: &'a str,
    position: usize,
    click: u8,
    propensity_score: f64,
}

impl Engine {
    /// The file's extension gives its format. Exported events, items and declarations import as themselves.
    pub fn export(&self, what: Export, path: &Path) -> Result<Exported> {
        let schema = match what {
            Export::Events { .. } => EVENTS,
            Export::Evidence { .. } => EVIDENCE,
            Export::Declarations { .. } => DECLARATIONS,
            Export::Slates { .. } => SLOTS,
            Export::Items => ITEMS,
            Export::Erasures => ERASURES,
        };
        let mut out = Writer::create(path, schema)?;
        self.flush_slates()?;
        self.store.read(|store| match what {
            Export::Events { user } => self.each_event(store, user, |event| Ok(out.row(event_cells(event))?)),
            Export::Evidence { user, at } => self.export_evidence(store, user, at, &mut out),
            Export::Declarations { user } => self.each_history(store, user, |history| {
                let mut declarations: Vec<_> = history.declarations.iter().collect();
                declarations.sort_by_key(|declaration| (declaration.time, &declaration.id));
                Ok(declarations.into_iter().try_for_each(|declaration| out.record(declaration))?)
            }),
            Export::Slates { user } => self.export_slates(store, user, &mut out),
            Export::Items => {
                let catalogue = self.catalogue(store)?;
                let mut items: Vec<_> = catalogue.items().collect();
                items.sort_by_key(|item| &item.item);
                Ok(items.into_iter().try_for_each(|item| out.record(item))?)
            }
            Export::Erasures => Ok(store
                .erasures()?
                .iter()
                .try_for_each(|(hash, time)| out.row([Cell::Text(hash), Cell::Time(*time)]))?),
        })?;
        Ok(Exported { rows: out.finish()? })
    }

    /// Visits one person's events in time order, each with its id, or else everyone's in turn.
    pub fn events(&self, user: Option<&str>, mut visit: impl FnMut(&Event)) -> Result<()> {
        user.map(|user| check_id("user", user)).transpose()?;
        self.store.read(|store| {
            self.each_event(store, user, |event| {
                visit(event);
                Ok(())
            })
        })
    }

    fn each_event(
        &self,
        store: &Transaction,
        user: Option<&str>,
        mut visit: impl FnMut(&Event) -> Result<()>,
    ) -> Result<()> {
        let catalogue = self.catalogue(store)?;
        self.each_history(store, user, |history| {
            history.facts()?.into_iter().try_for_each(|fact| {
                let (id, item) = (fact.printed_id(), fact.item.map(|item| catalogue.name(item)));
                let mut event =
                    Event { user: Some(&history.user), item, time: fact.time, details: fact.details()? };
                event.details.id = Some(&id);
                visit(&event)
            })
        })
    }

    fn export_slates(&self, store: &Transaction, user: Option<&str>, out: &mut Writer) -> Result<()> {
        let snapshot = self.snapshot(store, None, Length::Long)?;
        let mut all = Vec::new();
        self.each_history(store, user, |history| {
            let own = responses(&snapshot.fold().evidence(history)?)?;
            all.extend(
                own.into_iter().map(|(slot, it)| (slot, it.shown > 0 || it.is_engaged, it.is_engaged)),
            );
            Ok(())
        })?;
        all.sort_unstable();
        let mut write = |slate: &Slate| {
            for (slot, served) in
                slate.slots.iter().zip(ServedSlot::of(std::slice::from_ref(slate), &snapshot.catalogue))
            {
                let found = all.binary_search_by_key(&(slate.id, slot.item), |&(slot, ..)| slot);
                let (shown, is_engaged) = found.map_or((false, false), |at| (all[at].1, all[at].2));
                out.record(&SlotRow {
                    shown,
                    timestamp: served.time,
                    item_id: &served.item,
                    position: served.rank,
                    click: is_engaged.into(),
                    propensity_score: served.propensity,
                    slot: &served,
                })?;
            }
            Ok(())
        };
        match user {
            Some(user) => {
                store.slates_of(&store.person(user)?, u32::MAX)?.iter().rev().try_for_each(&mut write)
            }
            None => self.each_slate(store, write),
        }
    }

    fn export_evidence(
        &self,
        store: &Transaction,
        user: Option<&str>,
        at: Option<Time>,
        out: &mut Writer,
    ) -> Result<()> {
        let snapshot = self.snapshot(store, at, Length::Long)?;
        self.each_history(store, user, |history| {
            for evidence in snapshot.fold().evidence(history)? {
                out.row([
                    Cell::Text(&history.user),
                    evidence
                        .fact
                        .item
                        .map_or(Cell::Missing, |item| Cell::Text(snapshot.catalogue.name(item))),
                    Cell::Text(&evidence.fact.printed_id()),
                    evidence.fact.time.map_or(Cell::Missing, Cell::Time),
                    Cell::Text(evidence.class.into()),
                    Cell::Text(evidence.origin.into()),
                    Cell::Number(evidence.intentionality),
                    Cell::Number(evidence.strength),
                    Cell::Flag(evidence.deliberate),
                    Cell::Flag(evidence.is_passed_over()),
                    Cell::Flag(evidence.consumes),
                    evidence.fact.details()?.rank.map_or(Cell::Missing, |rank| Cell::Count(rank.into())),
                    evidence.propensity.map_or(Cell::Missing, Cell::Number),
                ])?;
            }
            Ok(())
        })
    }

    fn each_history(
        &self,
        store: &Transaction,
        user: Option<&str>,
        mut visit: impl FnMut(&History) -> Result<()>,
    ) -> Result<()> {
        match user {
            Some(user) => visit(&store.history(user)?),
            None => self.for_everyone(
                store,
                "Exporting",
                |share| Ok(share.to_vec()),
                |share| share.iter().try_for_each(&mut visit),
            ),
        }
    }
}
