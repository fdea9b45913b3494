//! Why a person stands where they do with an item, and why it scores as it does.

use serde::Serialize;
use sought_core::Time;
use sought_core::evidence::{Class, Origin};
use sought_core::state::{Levels, State, Tally};
use sought_rank::{Exclusion, Parts};

use crate::{Engine, Result};

const MOST_CONTRIBUTIONS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explanation {
    pub state: State,
    /// Its deltas add up to the state.
    pub evidence: Vec<Reckoning>,
    pub score: f64,
    /// They add up to the score.
    pub parts: Parts,
    /// The person's choices that do most for the score.
    pub because: Vec<Contribution>,
    pub excluded_by: Option<Exclusion>,
}

/// What one event did to the state.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reckoning {
    pub event: String,
    pub time: Option<Time>,
    pub class: Class,
    pub origin: Origin,
    pub intentionality: f64,
    pub delta: Levels,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contribution {
    pub item: String,
    pub title: Option<String>,
    pub contribution: f64,
}

impl Engine {
    pub fn explain(&self, user: &str, item: &str, at: Option<Time>) -> Result<Explanation> {
        let (snapshot, history) = self.load(Some(user), at)?;
        let (item, all) = (snapshot.item(item)?, snapshot.fold().evidence(&history)?);

        let mut tally = Tally::new(&self.config.evidence, snapshot.now);
        let evidence =
            all.iter().filter(|evidence| evidence.fact.item == Some(item)).map(|evidence| Reckoning {
                event: evidence.fact.printed_id(),
                time: evidence.fact.time,
                class: evidence.class,
                origin: evidence.origin,
                intentionality: evidence.intentionality,
                delta: tally.add(evidence),
            });
        let evidence = evidence.collect();

        let mut ranker = snapshot.ranker();
        let seeker = snapshot.seeker(&mut ranker, &all, None);
        let parts = ranker.parts(&seeker, item);
        let because =
            ranker.because(&seeker, item).into_iter().take(MOST_CONTRIBUTIONS).map(|because| Contribution {
                item: snapshot.catalogue.name(because.item).into(),
                title: snapshot.catalogue.title(because.item).map(String::from),
                contribution: because.contribution,
            });
        Ok(Explanation {
            state: tally.levels().into(),
            evidence,
            score: parts.score(),
            parts,
            because: because.collect(),
            excluded_by: seeker.gate.admit(item).err(),
        })
    }
}
