//! Everyone's acts.

use std::sync::Arc;

use sought_core::evidence::Evidence;
use sought_core::{Catalogue, ItemId};
use sought_linalg::Sparse;

use crate::acts::{Act, acts};
use crate::model::{Items, name_order};

/// The acts of some people, gathered in the order of their ids.
#[derive(Default)]
pub struct Trails(Sparse<Act>);

impl Trails {
    /// Adds one person. Someone who was only shown things leaves no trace.
    pub fn push(&mut self, evidence: &[Evidence]) {
        let mut acts = acts(evidence, |item| Some(item.0)).peekable();
        if acts.peek().is_some() {
            self.0.push_row(acts);
        }
    }

    pub fn append(&mut self, later: &Self) {
        self.0.append(&later.0);
    }
}

pub struct Corpus {
    /// A row for each person.
    pub(crate) trails: Sparse<Act>,
    pub(crate) items: Arc<Items>,
}

impl Corpus {
    pub fn new(Trails(mut trails): Trails, catalogue: &Catalogue) -> Self {
        let mut is_used = vec![false; catalogue.id_count()];
        trails.entries().iter().for_each(|act| is_used[act.item as usize] = true);
        let mut ids: Vec<ItemId> =
            (0..).map(ItemId).zip(is_used).filter_map(|(id, is_used)| is_used.then_some(id)).collect();
        ids.sort_by_cached_key(|&id| name_order(catalogue.name(id)));
        let items = Items::new(ids);
        for act in trails.entries_mut() {
            act.item = items.place(ItemId(act.item)).expect("each used item has a place");
        }
        Self { trails, items: Arc::new(items) }
    }

    pub fn people(&self) -> usize {
        self.trails.rows()
    }

    pub fn acts(&self) -> usize {
        self.trails.entries().len()
    }
}
