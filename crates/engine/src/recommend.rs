//! Lists: for a person, for an item, and for everyone.

use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};
use sought_core::ledger::{History, Slate, SlateId, Slot};
use sought_core::request::ListRequest;
use sought_core::{Invalid, Item};
use sought_formats::{Cell, ITEMS, Kind, Schema, SchemaField, Writer};
use sought_rank::{Listed, Seeker};
use utoipa::ToSchema;

use crate::reason::{label, source_and_reason};
use crate::snapshot::Length;
use crate::{Engine, Exported, Result};

const ROWS: Schema = &[
    SchemaField::new("user", Kind::Text),
    SchemaField::new("item", Kind::Text),
    SchemaField::new("rank", Kind::Count),
    SchemaField::new("score", Kind::Number),
];

/// Whom a list is for, and what becomes of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Order<'a> {
    pub user: Option<&'a str>,
    /// Asks for what goes with this item. Then there need be no `user`.
    pub similar_to: Option<&'a str>,
    /// Asks for the page after this one.
    pub after: Option<SlateId>,
    pub is_preview: bool,
    /// The item fields to give with each recommendation.
    pub include: &'a [String],
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct List {
    /// The id under which the list was recorded, if it was.
    pub slate: Option<String>,
    /// Before the first training there is none, and the list is by popularity.
    pub model: Option<i64>,
    pub items: Vec<Recommendation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Recommendation {
    pub item: String,
    pub title: Option<String>,
    pub rank: usize,
    pub score: f64,
    /// What does most to put it in the list, or `catalogue` for an item that only fills the list.
    pub source: &'static str,
    /// The chance of this item in this slot.
    pub propensity: f64,
    pub reason: String,
    /// The item's fields that were asked for.
    #[serde(flatten)]
    #[schema(ignore)]
    pub fields: Map<String, Value>,
}

impl Engine {
    /// Only looks: nothing is recorded.
    pub fn recommend(&self, user: &str, request: &ListRequest) -> Result<List> {
        self.serve(&Order { user: Some(user), is_preview: true, ..Order::default() }, request)
    }

    /// What goes with `item`, without what the person must not be shown. Nothing is recorded.
    pub fn similar(&self, item: &str, user: Option<&str>, request: &ListRequest) -> Result<List> {
        self.serve(&Order { user, similar_to: Some(item), is_preview: true, ..Order::default() }, request)
    }

    /// Makes a list and, unless it is a preview, records it as a slate.
    pub fn serve(&self, order: &Order, request: &ListRequest) -> Result<List> {
        order.check()?;
        let (snapshot, history, met) = self.store.read(|store| {
            let (snapshot, history) = self.load(store, order.user, request)?;
            let met = self.just_met(store, order, &history, snapshot.now)?;
            Result::Ok((snapshot, history, met))
        })?;
        let similar_to = order.similar_to.map(|name| snapshot.item(name)).transpose()?;
        let mut occasion = snapshot.occasion(request);
        occasion.leave_out(met.into_iter().chain(similar_to));
        let (person, ranker) = (occasion.person(&history)?, snapshot.ranker(&occasion));
        let seeker = if similar_to.is_some() {
            ranker.admirer_of(similar_to, &person)
        } else {
            ranker.seeker(&person)
        };
        let listed = ranker.slates(std::slice::from_ref(&seeker)).concat();

        let catalogue = &*snapshot.catalogue;
        let from_taste = |listed| match similar_to {
            Some(anchor) => Some(format!("Goes with {}", label(catalogue, anchor))),
            None => {
                Some(format!("Because you chose {}", label(catalogue, ranker.chief_cause(&seeker, listed)?)))
            }
        };
        let describe = |(rank, listed)| {
            let item = Listed::item(listed);
            let (source, reason) =
                source_and_reason(listed, &seeker, &request.context, catalogue, || from_taste(listed));
            Recommendation {
                item: catalogue.name(item).into(),
                title: catalogue.title(item).map(String::from),
                rank,
                score: listed.parts.score(),
                source,
                propensity: 1.0,
                reason,
                fields: included(order.include, catalogue.item(item)),
            }
        };
        let items: Vec<Recommendation> = (1..).zip(&listed).map(describe).collect();
        let slot = |(listed, shown): (&Listed, &Recommendation)| Slot {
            item: listed.item(),
            score: shown.score,
            source: shown.source.into(),
            propensity: shown.propensity,
        };
        let slate = (!order.is_preview).then(|| Slate {
            id: SlateId::default(),
            user: order.user.map(|_| history.user.clone()),
            time: snapshot.now,
            surface: request.surface.clone(),
            session: request.session.clone(),
            similar_to,
            after: order.after,
            budget: request.budget,
            model: snapshot.model_id,
            config_hash: self.config_hash,
            slots: listed.iter().zip(&items).map(slot).collect(),
        });
        let slate = slate.map(|slate| self.record_slate(slate)).transpose()?;
        Ok(List { slate: slate.map(|id| id.to_string()), model: snapshot.model_id, items })
    }

    /// Writes a list for everyone in the store, as rows of user, item, rank and score.
    pub fn recommend_all(&self, request: &ListRequest, path: &Path) -> Result<Exported> {
        request.check()?;
        let mut out = Writer::create(path, ROWS)?;
        self.store.read(|store| {
            let snapshot = self.snapshot(store, request.at, Length::Long)?;
            let occasion = snapshot.occasion(request);
            let lists = |histories: &[History]| {
                let people = histories.iter().map(|history| Ok(occasion.person(history)?));
                let (people, ranker) = (people.collect::<Result<Vec<_>>>()?, snapshot.ranker(&occasion));
                let seekers: Vec<Seeker> = people.iter().map(|person| ranker.seeker(person)).collect();
                let users = histories.iter().map(|history| history.user.clone());
                Ok(users.zip(ranker.slates(&seekers)).collect::<Vec<_>>())
            };
            self.for_everyone(store, "Recommending", lists, |lists| {
                for (user, slate) in lists {
                    for (rank, listed) in (1..).zip(slate) {
                        let item = snapshot.catalogue.name(listed.item());
                        out.row([
                            Cell::Text(&user),
                            Cell::Text(item),
                            Cell::Count(rank),
                            Cell::Number(listed.parts.score()),
                        ])?;
                    }
                }
                Ok(())
            })
        })?;
        Ok(Exported { rows: out.finish()? })
    }
}

impl Order<'_> {
    fn check(&self) -> Result<()> {
        Invalid::unless(self.user.is_some() || self.similar_to.is_some(), "user", "is required")?;
        if self.include.iter().all(|name| ITEMS.iter().any(|field| field.name == name)) {
            return Ok(());
        }
        let fields: Vec<_> = ITEMS.iter().map(|field| field.name).collect();
        Err(Invalid::new("include", format!("must name only {}", fields.join(", "))).into())
    }
}

fn included(names: &[String], item: Option<&Item>) -> Map<String, Value> {
    let mut fields = item.filter(|_| !names.is_empty()).map(Item::fields).unwrap_or_default();
    // A recommendation has these two already.
    fields.retain(|name, _| names.contains(name) && name != "item" && name != "title");
    fields
}
