//! What training learns. It holds nothing about any one person.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use sought_core::evidence::Baselines;
use sought_core::{Catalogue, ItemId, Time};
use sought_linalg::{Basis, ScanIndex, Sparse};

use crate::reception::Reception;
use crate::{Settings, Weights};

const MOST_NEWCOMERS: usize = 2000;

/// Its parts are shared, so that tuning can change one and keep the rest.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub settings: Settings,
    pub baselines: Baselines,
    /// The model of the config that this one's is interleaved with, and a hash of how that learns.
    pub rival: Option<(u64, Arc<Model>)>,
    pub(crate) items: Arc<Items>,
    /// For each item, scaled to length 1.
    pub(crate) popularity: Arc<Vec<f32>>,
    pub(crate) interest: Arc<Interest>,
    /// For each item, the items that it leads to.
    pub(crate) transitions: Arc<Sparse>,
    pub(crate) reception: Option<Arc<Reception>>,
    /// For each item, filled in when it is first asked for.
    #[serde(skip)]
    pub(crate) neighbours: OnceLock<Vec<OnceLock<Box<[ItemId]>>>>,
}

/// The items that anyone chose. Their places follow a hash of their names, so that no result
/// depends on the order in which they arrived.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Items {
    pub ids: Vec<ItemId>,
    /// By id, for the whole catalogue as it was.
    places: Vec<u32>,
    /// The newest of the imported items that nobody had chosen.
    unchosen: Vec<ItemId>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Interest {
    pub basis: Basis,
    #[serde(skip)]
    index: OnceLock<ScanIndex>,
}

impl Model {
    /// The number of items that it knows anything of.
    pub fn items(&self) -> usize {
        self.items.ids.len()
    }

    /// There are none unless the log could say how items are received.
    pub fn reception_weights(&self) -> Option<Weights> {
        self.reception.as_ref().map(|reception| reception.weights)
    }

    pub fn is_finite(&self) -> bool {
        let links = self.transitions.entries().iter().map(|link| &link.value);
        self.interest.basis.factors().is_finite()
            && links.chain(self.popularity.iter()).all(|value| value.is_finite())
    }

    /// Does now what the first list would otherwise wait for.
    pub fn warm_up(&self) {
        self.index();
        self.rival.iter().for_each(|(_, rival)| rival.warm_up());
    }

    pub(crate) fn remembered_neighbours(&self, place: u32) -> &OnceLock<Box<[ItemId]>> {
        &self.neighbours.get_or_init(|| vec![OnceLock::new(); self.items()])[place as usize]
    }

    pub(crate) fn index(&self) -> &ScanIndex {
        self.interest.index.get_or_init(|| ScanIndex::new(self.interest.basis.factors(), &self.popularity))
    }
}

impl Items {
    pub fn new(ids: Vec<ItemId>, catalogue: &Catalogue) -> Self {
        let mut places = vec![u32::MAX; catalogue.id_count()];
        for (place, id) in (0..).zip(&ids) {
            places[id.index()] = place;
        }
        let unchosen = newest(catalogue, catalogue.ids().filter(|id| places[id.index()] == u32::MAX));
        Self { ids, places, unchosen }
    }

    /// Imported items that have no place: those that were added since, and then the others.
    pub fn newcomers(&self, catalogue: &Catalogue) -> Vec<ItemId> {
        let added = (self.places.len() as u32..catalogue.id_count() as u32).map(ItemId);
        [&newest(catalogue, added)[..], &self.unchosen].concat()
    }

    #[inline]
    pub fn place(&self, id: ItemId) -> Option<u32> {
        self.places.get(id.index()).copied().filter(|&place| place != u32::MAX)
    }
}

impl From<Basis> for Interest {
    fn from(basis: Basis) -> Self {
        Self { basis, index: OnceLock::new() }
    }
}

fn newest(catalogue: &Catalogue, ids: impl Iterator<Item = ItemId>) -> Vec<ItemId> {
    let imported = ids.filter(|&id| catalogue.item(id).is_some_and(|item| !item.hidden));
    let mut keyed: Vec<_> = imported.map(|id| (newest_first(catalogue, id), id)).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, id)| id).take(MOST_NEWCOMERS).collect()
}

/// The order of items that have the same score.
pub(crate) fn newest_first(catalogue: &Catalogue, item: ItemId) -> (Reverse<Option<Time>>, (u64, &str)) {
    (Reverse(catalogue.item(item).and_then(|item| item.published)), name_order(catalogue.name(item)))
}

/// Where an item stands among those that nothing else tells apart.
pub(crate) fn name_order(name: &str) -> (u64, &str) {
    (sought_core::stable_hash(name, 0), name)
}
