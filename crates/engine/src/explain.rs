//! Why a person stands where they do with a target, and why an item scores as it does.

use serde::Serialize;
use sought_core::request::ListRequest;
use sought_core::state::{Reckoning, State};
use sought_core::{Figure, Kind, Target};
use sought_rank::{Exclusion, Parts};
use utoipa::ToSchema;

use crate::{Engine, Result};

const MOST_CONTRIBUTIONS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Explanation {
    pub state: State,
    /// Its deltas add up to the state.
    pub evidence: Vec<Reckoning>,
    pub score: f64,
    /// They add up to the score.
    #[schema(value_type = std::collections::BTreeMap<String, f64>)]
    pub parts: Parts,
    /// The chance of a deliberate act, were it shown in an ordinary slot.
    #[schema(value_type = Object)]
    pub preference: Figure,
    /// The person's choices that do most for the score.
    pub because: Vec<Contribution>,
    pub excluded_by: Option<Exclusion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Contribution {
    pub item: String,
    pub title: Option<String>,
    pub contribution: f64,
}

/// A state, with what made it so.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Account {
    #[serde(flatten)]
    pub state: State,
    /// Its deltas add up to the state.
    pub evidence: Vec<Reckoning>,
}

impl Engine {
    pub fn state(&self, user: &str, target: &Target, request: &ListRequest) -> Result<Account> {
        let (snapshot, history) = self.store.read(|store| self.load(store, Some(user), request))?;
        let occasion = snapshot.occasion(request);
        let person = occasion.person(&history)?;
        let (state, evidence) =
            State::of(target, &person.evidence, &person.standing, request, &occasion.fold);
        Ok(Account { state, evidence })
    }

    /// How the item stands for a list made for `request`.
    pub fn explain(&self, user: &str, item: &str, request: &ListRequest) -> Result<Explanation> {
        let (snapshot, history) = self.store.read(|store| self.load(store, Some(user), request))?;
        let (target, occasion) = (Target::new(Kind::Item, item), snapshot.occasion(request));
        let (item, person, ranker) =
            (snapshot.item(item)?, occasion.person(&history)?, snapshot.ranker(&occasion));
        let (state, evidence) =
            State::of(&target, &person.evidence, &person.standing, request, &occasion.fold);
        let seeker = ranker.seeker(&person);
        let parts = ranker.parts(&seeker, item);
        let because =
            ranker.because(&seeker, item).into_iter().take(MOST_CONTRIBUTIONS).map(|because| Contribution {
                item: snapshot.catalogue.name(because.item).into(),
                title: snapshot.catalogue.title(because.item).map(String::from),
                contribution: because.contribution,
            });
        Ok(Explanation {
            state,
            evidence,
            score: parts.score(),
            parts,
            preference: ranker.preference(&seeker, item, None).map_or_else(
                || {
                    Figure::needs(
                        "a model that learned from showings, of which 20 recent random ones were taken",
                    )
                },
                Figure::Known,
            ),
            because: because.collect(),
            excluded_by: seeker.gate.excluded_by(item),
        })
    }
}
