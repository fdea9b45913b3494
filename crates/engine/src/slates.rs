//! Recording the lists that were served. They wait in memory, and are written many at a time.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use sought_core::event::Action;
use sought_core::ledger::{History, Slate, SlateId, Team};
use sought_core::limits::check_count;
use sought_core::{Catalogue, Invalid, ItemId, Span, Time};
use sought_formats::{Kind, Schema, SchemaField};
use sought_store::Transaction;
use utoipa::ToSchema;

use crate::{Engine, Error, Order, Result};

/// A server writes its slates long before this many wait, unless its store is failing.
const MOST_WAITING: usize = 100_000;
const LINGER: Span = Span::from_seconds(1.0);
const POLL: Duration = Duration::from_millis(25);
/// `similar` leaves out what the person met this lately, so that it cannot lead in a circle.
const LATELY: Span = Span::minutes(180);
const LATEST_SLATES: u32 = 50;

pub(crate) const SLOTS: Schema = &[
    SchemaField::new("slate", Kind::Text),
    SchemaField::new("user", Kind::Text),
    SchemaField::new("time", Kind::Time),
    SchemaField::new("item", Kind::Text),
    SchemaField::new("rank", Kind::Count),
    SchemaField::new("score", Kind::Number),
    SchemaField::new("source", Kind::Word),
    SchemaField::new("propensity", Kind::Number),
    SchemaField::new("random", Kind::Flag),
    SchemaField::new("predicted", Kind::Number),
    SchemaField::new("team", Kind::Word),
    SchemaField::new("surface", Kind::Text),
    SchemaField::new("session", Kind::Text),
    SchemaField::new("similar_to", Kind::Text),
    SchemaField::new("after", Kind::Text),
    SchemaField::new("budget", Kind::Seconds),
    SchemaField::new("model", Kind::Count),
    SchemaField::new("config", Kind::Text),
    SchemaField::new("seed", Kind::Text),
    SchemaField::new("shown", Kind::Flag),
    // Open Bandit Pipeline reads these.
    SchemaField::new("timestamp", Kind::Time),
    SchemaField::new("item_id", Kind::Text),
    SchemaField::new("position", Kind::Count),
    SchemaField::new("click", Kind::Count),
    SchemaField::new("propensity_score", Kind::Number),
];

/// One slot of a recorded list.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct ServedSlot {
    pub slate: String,
    pub user: Option<String>,
    pub time: Time,
    pub item: String,
    pub rank: usize,
    pub score: f64,
    pub source: String,
    pub propensity: f64,
    pub random: bool,
    /// The chance that it would be taken.
    pub predicted: Option<f32>,
    /// In an interleaved list, the config that earns the credit for it.
    #[schema(value_type = Option<String>)]
    pub team: Option<Team>,
    pub surface: Option<String>,
    pub session: Option<String>,
    pub similar_to: Option<String>,
    pub after: Option<String>,
    /// The budget of time.
    pub budget: Option<f64>,
    pub model: Option<i64>,
    /// A hash of the config.
    pub config: String,
    pub seed: String,
}

impl ServedSlot {
    pub(crate) fn of(slates: &[Slate], catalogue: &Catalogue) -> impl Iterator<Item = Self> {
        slates.iter().flat_map(move |slate| {
            (1..).zip(&slate.slots).map(move |(rank, slot)| Self {
                slate: slate.id.to_string(),
                user: slate.user.clone(),
                time: slate.time,
                item: catalogue.name(slot.item).into(),
                rank,
                score: slot.score,
                source: slot.source.to_string(),
                propensity: slot.propensity,
                random: slot.is_random,
                predicted: slot.predicted,
                team: slot.team,
                surface: slate.surface.clone(),
                session: slate.session.clone(),
                similar_to: slate.similar_to.map(|item| catalogue.name(item).into()),
                after: slate.after.map(|id| id.to_string()),
                budget: slate.budget.time,
                model: slate.model,
                config: format!("{:016x}", slate.config_hash),
                seed: format!("{:016x}", slate.seed),
            })
        })
    }
}

pub(crate) struct Outbox {
    /// Tells this engine's slate ids from those of another on the same store.
    mark: u32,
    recent: Mutex<Recent>,
}

#[derive(Default)]
struct Recent {
    last: SlateId,
    last_written: SlateId,
    /// A slate stays a little after it is written, for readers whose view of the store is older.
    slates: BTreeMap<SlateId, Arc<Slate>>,
}

impl Default for Outbox {
    fn default() -> Self {
        Self { mark: u32::from_le_bytes(crate::random()), recent: Mutex::default() }
    }
}

impl Engine {
    pub(crate) fn record_slate(&self, slate: Slate) -> Result<SlateId> {
        let Recent { last, slates, .. } = &mut *self.outbox.recent.lock();
        if slates.len() >= MOST_WAITING {
            return Err(Error::Backlog);
        }
        *last = last.next(crate::now(None), self.outbox.mark);
        slates.insert(*last, Arc::new(Slate { id: *last, ..slate }));
        Ok(*last)
    }

    /// Writes the slates that wait. Whoever calls [`serve`](Self::serve) should call this often;
    /// dropping the engine does too.
    pub fn flush_slates(&self) -> Result<()> {
        let slates: Vec<_> = {
            let Recent { last_written, slates, .. } = &mut *self.outbox.recent.lock();
            let kept_from = SlateId::first_at(crate::now(None) - LINGER).min(*last_written);
            *slates = slates.split_off(&kept_from);
            slates.range((Excluded(*last_written), Unbounded)).map(|(_, slate)| slate.clone()).collect()
        };
        let Some(last) = slates.last().map(|slate| slate.id) else { return Ok(()) };
        self.store.write(|store| {
            let (has_visitors, has_erasures) = (store.has_visitors()?, store.has_erasures()?);
            for slate in &slates {
                // The person may have been merged or forgotten while it waited.
                let user = slate.user.as_deref();
                let erased_at =
                    user.filter(|_| has_erasures).map(|user| store.erased_at(user)).transpose()?.flatten();
                let person = user.filter(|_| has_visitors).map(|user| store.person(user)).transpose()?;
                if erased_at.is_none_or(|erased_at| erased_at < slate.time.min(slate.id.clock())) {
                    store.add_slate(slate, person.as_deref().or(user))?;
                }
            }
            Result::Ok(())
        })?;
        let mut recent = self.outbox.recent.lock();
        recent.last_written = recent.last_written.max(last);
        Ok(())
    }

    /// The items that this list must not repeat: those of earlier pages, and for similar items,
    /// those that the person has just played or asked about.
    pub(crate) fn just_met(
        &self,
        store: &Transaction,
        order: &Order,
        history: &History,
        now: Time,
    ) -> Result<Vec<ItemId>> {
        let (mut met, mut page) = (Vec::new(), order.after);
        let user = order.user.map(|_| history.user.as_str());
        while let Some(id) = page {
            let slate = self.slate(store, id)?;
            let owner = slate
                .as_ref()
                .and_then(|slate| slate.user.as_deref())
                .map(|owner| store.person(owner))
                .transpose()?;
            let slate = slate.filter(|_| owner.as_deref() == user);
            let slate = slate.ok_or_else(|| {
                Invalid::new("after", "must be the `slate` of an earlier list for the same person")
            })?;
            met.extend(slate.slots.iter().map(|slot| slot.item).chain(slate.similar_to));
            check_count("after", met.len())?;
            // An empty page adds nothing, so a chain of them would have no limit.
            Invalid::unless(!slate.slots.is_empty(), "after", "names the last page, which was empty")?;
            page = slate.after;
        }
        if let Some(user) = user.filter(|_| order.similar_to.is_some()) {
            let is_recent = |time: Time| (Span::ZERO..=LATELY).contains(&now.since(time));
            let anchor = |slate: &Slate| slate.similar_to.filter(|_| is_recent(slate.time));
            met.extend(
                self.outbox
                    .recent
                    .lock()
                    .slates
                    .values()
                    .filter(|slate| slate.user.as_deref() == Some(user))
                    .filter_map(|slate| anchor(slate)),
            );
            met.extend(store.slates_of(user, LATEST_SLATES)?.iter().filter_map(anchor));
            for fact in history.facts()?.iter().filter(|fact| fact.time.is_some_and(is_recent)) {
                let action = fact.details()?.action;
                met.extend(fact.item.filter(|_| matches!(action, Action::Play | Action::Skip)));
            }
        }
        Ok(met)
    }

    /// A slate that another server has only just made may not be written yet. An event that names
    /// it waits, since it gets its propensity as it is stored.
    pub(crate) fn await_slates(&self, ids: impl Iterator<Item = SlateId>) -> Result<()> {
        let began = crate::now(None);
        let is_due = |id: SlateId| id.clock() <= began && crate::now(None).since(id.clock()) < LINGER;
        for id in ids.filter(|&id| !id.has_mark(self.outbox.mark)) {
            while is_due(id) && self.store.read(|store| store.slate(id))?.is_none() {
                std::thread::sleep(POLL);
            }
        }
        Ok(())
    }

    /// In the order that they were served.
    pub(crate) fn each_slate(
        &self,
        store: &Transaction,
        mut visit: impl FnMut(&Slate) -> Result<()>,
    ) -> Result<()> {
        let mut slates = store.slates_after(SlateId::default())?;
        while let Some(last) = slates.last() {
            slates.iter().try_for_each(&mut visit)?;
            slates = store.slates_after(last.id)?;
        }
        Ok(())
    }

    pub(crate) fn slate(&self, store: &Transaction, id: SlateId) -> Result<Option<Arc<Slate>>> {
        if let Some(slate) = self.outbox.recent.lock().slates.get(&id) {
            return Ok(Some(slate.clone()));
        }
        Ok(store.slate(id)?.map(Arc::new))
    }
}
