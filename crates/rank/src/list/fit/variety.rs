//! The cap on one creator's share of a list.

use foldhash::HashMap;
use sought_core::{Catalogue, ItemId, Key, Kind};

#[derive(Clone)]
pub struct Variety<'a> {
    catalogue: &'a Catalogue,
    cap: usize,
    counts: HashMap<Key, usize>,
}

impl<'a> Variety<'a> {
    pub fn new(catalogue: &'a Catalogue, cap: usize) -> Self {
        Self { catalogue, cap, counts: HashMap::default() }
    }

    #[inline]
    pub fn has_room_for(&self, item: ItemId) -> bool {
        self.catalogue.keys(item).all(|key| self.counts.get(&key).is_none_or(|&count| count < self.cap))
    }

    /// Counts the item if there is room for it, and says whether there was.
    pub fn take(&mut self, item: ItemId) -> bool {
        let has_room = self.has_room_for(item);
        for creator in self.catalogue.keys_of_kind(item, Kind::Creator).filter(|_| has_room) {
            *self.counts.entry(creator).or_default() += 1;
        }
        has_room
    }

    pub fn give_back(&mut self, item: ItemId) {
        for creator in self.catalogue.keys_of_kind(item, Kind::Creator) {
            self.counts.entry(creator).and_modify(|count| *count -= 1);
        }
    }
}
