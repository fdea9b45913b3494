//! Lists: for a person, for an item, and for everyone.

use std::path::Path;

use serde::Serialize;
use sought_core::ItemId;
use sought_core::ledger::History;
use sought_core::request::ListRequest;
use sought_formats::{Cell, Kind, Schema, SchemaField, Writer};
use sought_rank::{Listed, Ranker, Seeker};

use crate::reason::{label, source_and_reason};
use crate::snapshot::Snapshot;
use crate::{Engine, Exported, Result};

const ROWS: Schema = &[
    SchemaField::new("user", Kind::Text),
    SchemaField::new("item", Kind::Text),
    SchemaField::new("rank", Kind::Count),
    SchemaField::new("score", Kind::Number),
];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct List {
    /// The id under which the list was recorded, if it was.
    pub slate: Option<String>,
    /// Before the first training there is none, and the list is by popularity.
    pub model: Option<i64>,
    pub items: Vec<Recommendation>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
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
}

impl Engine {
    pub fn recommend(&self, user: &str, request: &ListRequest) -> Result<List> {
        let (snapshot, history) = self.load(Some(user), request)?;
        let occasion = snapshot.occasion(request);
        let (person, mut ranker) = (occasion.person(&history)?, snapshot.ranker(&occasion));
        let seeker = ranker.seeker(&person);
        Ok(snapshot.list(&ranker, &seeker, request, |item| {
            Some(format!(
                "Because you chose {}",
                label(&snapshot.catalogue, ranker.because(&seeker, item).first()?.item)
            ))
        }))
    }

    /// What goes with `item`. Given a person, it leaves out what they must not be shown.
    pub fn similar(&self, item: &str, user: Option<&str>, request: &ListRequest) -> Result<List> {
        let (snapshot, history) = self.load(user, request)?;
        let (item, occasion) = (snapshot.item(item)?, snapshot.occasion(request));
        let (person, mut ranker) = (occasion.person(&history)?, snapshot.ranker(&occasion));
        let seeker = ranker.admirer_of(Some(item), &person);
        Ok(snapshot.list(&ranker, &seeker, request, |_| {
            Some(format!("Goes with {}", label(&snapshot.catalogue, item)))
        }))
    }

    /// Writes a list for everyone in the store, as rows of user, item, rank and score.
    pub fn recommend_all(&self, request: &ListRequest, path: &Path) -> Result<Exported> {
        request.check()?;
        let mut out = Writer::create(path, ROWS)?;
        self.store.read(|store| {
            let snapshot = self.snapshot(store, crate::now(request.at))?;
            let occasion = snapshot.occasion(request);
            let lists = |histories: &[History]| {
                let people = histories.iter().map(|history| Ok(occasion.person(history)?));
                let (people, mut ranker) = (people.collect::<Result<Vec<_>>>()?, snapshot.ranker(&occasion));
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

impl Snapshot<'_> {
    fn list(
        &self,
        ranker: &Ranker,
        seeker: &Seeker,
        request: &ListRequest,
        because: impl Fn(ItemId) -> Option<String>,
    ) -> List {
        let describe = |(rank, listed): (usize, Listed)| {
            let item = listed.item();
            let (source, reason) =
                source_and_reason(&listed, seeker.cause(item), &request.context, &self.catalogue, || {
                    because(item)
                });
            Recommendation {
                item: self.catalogue.name(item).into(),
                title: self.catalogue.title(item).map(String::from),
                rank,
                score: listed.parts.score(),
                source,
                propensity: 1.0,
                reason,
            }
        };
        let slate = ranker.slates(std::slice::from_ref(seeker)).into_iter().flatten();
        List { slate: None, model: self.model_id, items: (1..).zip(slate).map(describe).collect() }
    }
}
