//! Lists: for a person, for an item, and for everyone.

use std::borrow::Cow;
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};
use sought_core::ledger::{History, Slate, SlateId, Slot};
use sought_core::request::ListRequest;
use sought_core::{Invalid, Item, stable_lot};
use sought_formats::{Cell, ITEMS, Kind, Schema, SchemaField, Writer};
use sought_rank::Seeker;
use utoipa::ToSchema;

use crate::listing::Listing;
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
    /// Records nothing.
    pub is_preview: bool,
    pub explore: Explore,
    /// For what is left to chance. Without one, the system gives it.
    pub seed: Option<u64>,
    /// The item fields to give with each recommendation.
    pub include: &'a [String],
}

/// The chance that a slot is filled at random.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Explore {
    /// As the config has it for the surface and the person.
    #[default]
    Usual,
    /// None, and no interleaving either.
    Never,
    At(f64),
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
    #[schema(value_type = String)]
    pub source: Cow<'static, str>,
    /// The chance of this item in this slot, given the slots before it.
    pub propensity: f64,
    /// The slot was filled by chance.
    pub random: bool,
    pub reason: String,
    /// The item's fields that were asked for.
    #[serde(flatten)]
    #[schema(ignore)]
    pub fields: Map<String, Value>,
}

impl Engine {
    /// Only looks: nothing is recorded, or left to chance.
    pub fn recommend(&self, user: &str, request: &ListRequest) -> Result<List> {
        self.serve(&Order { user: Some(user), ..Order::looking() }, request)
    }

    /// What goes with `item`, without what the person must not be shown. Nothing is recorded.
    pub fn similar(&self, item: &str, user: Option<&str>, request: &ListRequest) -> Result<List> {
        self.serve(&Order { user, similar_to: Some(item), ..Order::looking() }, request)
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
        let seed = order.seed.unwrap_or_else(|| u64::from_le_bytes(crate::random()));
        let listing = Listing { request, history: &history, similar_to, met: &met, seed };
        let rival = self.is_in_experiment(order, &history, seed).then(|| snapshot.rival()).flatten();
        let (filled, draw) = match &rival {
            Some(rival) => (listing.interleave(&snapshot, rival)?, None),
            None => listing.fill(&snapshot, self.exploration_rate(order, request, &history))?,
        };

        let catalogue = &*snapshot.catalogue;
        let (slots, reasons): (Vec<Slot>, Vec<String>) = filled.into_iter().unzip();
        let describe = |(rank, (slot, reason)): (usize, (&Slot, String))| Recommendation {
            item: catalogue.name(slot.item).into(),
            title: catalogue.title(slot.item).map(String::from),
            rank,
            score: slot.score,
            source: slot.source.clone(),
            propensity: slot.propensity,
            random: slot.is_random,
            reason,
            fields: included(order.include, catalogue.item(slot.item)),
        };
        let items = (1..).zip(slots.iter().zip(reasons)).map(describe).collect();
        let slate = (!order.is_preview).then(|| Slate {
            id: SlateId::default(),
            user: order.user.map(|_| history.user.clone()),
            time: snapshot.now,
            surface: request.surface.clone(),
            session: request.session.clone(),
            similar_to,
            after: order.after,
            budget: request.budget,
            context: request.context.clone(),
            is_narrowed: request.is_narrowed(),
            repeats: request.repeats,
            model: snapshot.model_id,
            config_hash: self.config_hash,
            rival_hash: rival.and(self.rival_hash),
            seed,
            draw,
            slots,
        });
        let slate = slate.map(|slate| self.record_slate(slate)).transpose()?;
        Ok(List { slate: slate.map(|id| id.to_string()), model: snapshot.model_id, items })
    }

    fn exploration_rate(&self, order: &Order, request: &ListRequest, history: &History) -> f64 {
        let rules = &self.config.exploration;
        let usual = self.config.surface(request.surface.as_deref()).explore.unwrap_or(rules.rate);
        match order.explore {
            Explore::At(rate) => rate,
            Explore::Never => 0.0,
            Explore::Usual if usual > 0.0 && order.user.is_some() && rules.holds_out(&history.user) => {
                usual.max(rules.holdout_rate)
            }
            Explore::Usual => usual,
        }
    }

    /// Whether this list takes part in the experiment. The holdout never does.
    fn is_in_experiment(&self, order: &Order, history: &History, seed: u64) -> bool {
        let is_ordinary = order.explore == Explore::Usual && !order.is_preview && order.user.is_some();
        let lot = stable_lot(seed.to_le_bytes(), 1);
        self.config.experiment.as_ref().is_some_and(|experiment| {
            is_ordinary && lot < experiment.share && !self.config.exploration.holds_out(&history.user)
        })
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
    fn looking() -> Self {
        Self { is_preview: true, explore: Explore::Never, ..Self::default() }
    }

    fn check(&self) -> Result<()> {
        Invalid::unless(self.user.is_some() || self.similar_to.is_some(), "user", "is required")?;
        if let Explore::At(rate) = self.explore {
            Invalid::unless_share("explore", rate)?;
        }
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
