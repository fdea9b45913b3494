//! Lists: for a person, for an item, and for everyone.

use std::path::Path;

use serde::Serialize;
use sought_core::evidence::Evidence;
use sought_core::ledger::History;
use sought_core::limits::{check_id, check_list_length};
use sought_core::{ItemId, Span, Time};
use sought_formats::{Cell, Kind, Schema, SchemaField, Writer};
use sought_rank::{Gate, Listed, Part, Ranker, Seeker};

use crate::snapshot::Snapshot;
use crate::{Engine, Exported, Result};

const ROWS: Schema = &[
    SchemaField::new("user", Kind::Text),
    SchemaField::new("item", Kind::Text),
    SchemaField::new("rank", Kind::Count),
    SchemaField::new("score", Kind::Number),
];

#[derive(Clone, Debug)]
pub struct ListRequest {
    pub n: usize,
    /// Lets an item come back this long after it was consumed.
    pub repeats: Option<Span>,
    pub at: Option<Time>,
}

impl Default for ListRequest {
    fn default() -> Self {
        Self { n: 10, repeats: None, at: None }
    }
}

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
    /// The greatest part of the score, or `catalogue` for an item that only fills the list.
    pub source: String,
    /// The chance of this item in this slot.
    pub propensity: f64,
    pub reason: String,
}

impl Engine {
    pub fn recommend(&self, user: &str, request: &ListRequest) -> Result<List> {
        check_list_length("n", request.n)?;
        let (snapshot, history) = self.load(Some(user), request.at)?;
        let (evidence, mut ranker) = (snapshot.fold().evidence(&history)?, snapshot.ranker());
        let seeker = snapshot.seeker(&mut ranker, &evidence, request.repeats);
        let because = |item| {
            Some(format!("Because you chose {}", snapshot.label(ranker.because(&seeker, item).first()?.item)))
        };
        Ok(snapshot.list(&ranker, &seeker, request.n, because))
    }

    /// What goes with `item`. Given a person, it leaves out what they must not be shown.
    pub fn similar(&self, item: &str, user: Option<&str>, request: &ListRequest) -> Result<List> {
        check_list_length("n", request.n)?;
        let (snapshot, history) = self.load(user, request.at)?;
        let (item, evidence, mut ranker) =
            (snapshot.item(item)?, snapshot.fold().evidence(&history)?, snapshot.ranker());
        let seeker = ranker.admirer_of(item, snapshot.gate(&evidence, request.repeats), snapshot.now);
        Ok(snapshot
            .list(&ranker, &seeker, request.n, |_| Some(format!("Goes with {}", snapshot.label(item)))))
    }

    /// Writes a list for everyone who has an event, as rows of user, item, rank and score.
    pub fn recommend_all(&self, request: &ListRequest, path: &Path) -> Result<Exported> {
        check_list_length("n", request.n)?;
        let mut out = Writer::create(path, ROWS)?;
        self.store.read(|store| {
            let snapshot = self.snapshot(store, crate::now(request.at))?;
            let lists = |histories: &[History]| {
                let (mut ranker, fold) = (snapshot.ranker(), snapshot.fold());
                let seekers = histories.iter().map(|history| {
                    Ok(snapshot.seeker(&mut ranker, &fold.evidence(history)?, request.repeats))
                });
                let seekers: Vec<Seeker> = seekers.collect::<Result<_>>()?;
                let users = histories.iter().map(|history| history.user.clone());
                Ok(users.zip(ranker.slates(&seekers, request.n)).collect::<Vec<_>>())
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

    /// What a call about one person needs from the store.
    pub(crate) fn load(&self, user: Option<&str>, at: Option<Time>) -> Result<(Snapshot<'_>, History)> {
        user.map(|user| check_id("user", user)).transpose()?;
        self.store.read(|store| {
            let history = user.map(|user| store.history(user)).transpose()?;
            Ok((self.snapshot(store, crate::now(at))?, history.unwrap_or_default()))
        })
    }
}

impl Snapshot<'_> {
    pub(crate) fn seeker(
        &self,
        ranker: &mut Ranker,
        evidence: &[Evidence],
        repeats: Option<Span>,
    ) -> Seeker<'_> {
        ranker.person(evidence, self.gate(evidence, repeats), self.now)
    }

    fn gate(&self, evidence: &[Evidence], repeats: Option<Span>) -> Gate<'_> {
        Gate::new(&self.catalogue, evidence, repeats, self.now)
    }

    fn list(
        &self,
        ranker: &Ranker,
        seeker: &Seeker,
        n: usize,
        because: impl Fn(ItemId) -> Option<String>,
    ) -> List {
        let describe = |(rank, listed): (usize, Listed)| {
            let (item, source) = (listed.item(), listed.parts.greatest());
            let reason = match source {
                Some(Part::Interest | Part::Intent) => because(item),
                Some(Part::Popularity) => Some("Popular lately".into()),
                _ => None,
            };
            Recommendation {
                item: self.catalogue.name(item).into(),
                title: self.catalogue.title(item).map(String::from),
                rank,
                score: listed.parts.score(),
                source: source.map_or("catalogue".into(), |part| part.to_string()),
                propensity: 1.0,
                reason: reason.unwrap_or_else(|| "Something different".into()),
            }
        };
        let slate = ranker.slates(std::slice::from_ref(seeker), n).into_iter().flatten();
        List { slate: None, model: self.model_id, items: (1..).zip(slate).map(describe).collect() }
    }

    fn label(&self, item: ItemId) -> &str {
        self.catalogue.title(item).unwrap_or(self.catalogue.name(item))
    }
}
