//! Everyone's acts, and what came of their showings.

use std::sync::Arc;

use sought_core::config::Training;
use sought_core::evidence::Evidence;
use sought_core::{Catalogue, ItemId};
use sought_linalg::Sparse;

use crate::acts::{Act, acts};
use crate::model::{Items, name_order};
use crate::reception::{Outcome, outcomes};

/// Those of some people, gathered in the order of their ids.
#[derive(Default)]
pub struct Trails {
    acts: Sparse<Act>,
    outcomes: Sparse<Outcome>,
}

impl Trails {
    /// Adds one person. Someone who was only shown things leaves no trace.
    pub fn push(&mut self, evidence: &[Evidence], training: &Training) {
        let mut acts = acts(evidence, |item| Some(item.0)).peekable();
        if acts.peek().is_some() {
            self.acts.push_row(acts);
            let is_wanted = training.reception || training.correction != Some(0.0);
            let is_offer = |it: &Evidence| it.showing.is_some() || it.propensity.is_some() || it.is_random;
            self.outcomes.push_row(outcomes(if evidence.iter().any(is_offer) && is_wanted {
                evidence
            } else {
                &[]
            }));
        }
    }

    pub fn append(&mut self, later: &Self) {
        self.acts.append(&later.acts);
        self.outcomes.append(&later.outcomes);
    }
}

pub struct Corpus {
    /// A row for each person.
    pub(crate) trails: Sparse<Act>,
    pub(crate) items: Arc<Items>,
    /// A row for each person too. It is empty if nothing says what they were offered.
    pub(crate) outcomes: Sparse<Outcome>,
    /// Only if there are outcomes, because a catalogue that is held must be copied to be changed.
    pub(crate) catalogue: Option<Arc<Catalogue>>,
}

impl Corpus {
    pub fn new(Trails { acts: mut trails, outcomes }: Trails, catalogue: &Arc<Catalogue>) -> Self {
        let mut is_used = vec![false; catalogue.id_count()];
        trails.entries().iter().for_each(|act| is_used[act.item as usize] = true);
        let mut ids: Vec<ItemId> =
            (0..).map(ItemId).zip(is_used).filter_map(|(id, is_used)| is_used.then_some(id)).collect();
        ids.sort_by_cached_key(|&id| name_order(catalogue.name(id)));
        let items = Items::new(ids, catalogue);
        for act in trails.entries_mut() {
            act.item = items.place(ItemId(act.item)).expect("each used item has a place");
        }
        let catalogue = (!outcomes.entries().is_empty()).then(|| catalogue.clone());
        Self { trails, items: Arc::new(items), outcomes, catalogue }
    }

    /// Other acts on the same items, with no outcomes.
    pub(crate) fn with_trails(&self, trails: Sparse<Act>) -> Self {
        Self { trails, items: self.items.clone(), outcomes: Sparse::default(), catalogue: None }
    }

    pub fn people(&self) -> usize {
        self.trails.rows()
    }

    pub fn acts(&self) -> usize {
        self.trails.entries().len()
    }
}
