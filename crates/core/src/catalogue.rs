//! Every item that the store knows of.

use serde::{Deserialize, Serialize};

use crate::{Item, Names, Time};

/// An item's number in one store. It follows the order of arrival, so no result may depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId(pub u32);

impl ItemId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The items that were imported, and those that only events mention.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    /// A number that is no longer in use has an empty name.
    names: Names,
    items: Vec<Option<Box<Item>>>,
    described: usize,
}

impl Catalogue {
    /// Gives the next number to `name`.
    pub fn push(&mut self, name: &str, item: Option<Item>) -> ItemId {
        self.described += usize::from(item.is_some());
        self.items.push(item.map(Box::new));
        ItemId(self.names.push(name))
    }

    pub fn intern(&mut self, name: &str) -> ItemId {
        self.find(name).unwrap_or_else(|| self.push(name, None))
    }

    pub fn find(&self, name: &str) -> Option<ItemId> {
        self.names.find(name).map(ItemId)
    }

    #[inline]
    pub fn name(&self, id: ItemId) -> &str {
        self.names.name(id.0)
    }

    #[inline]
    pub fn item(&self, id: ItemId) -> Option<&Item> {
        self.items.get(id.index())?.as_deref()
    }

    pub fn title(&self, id: ItemId) -> Option<&str> {
        self.item(id)?.title.as_deref()
    }

    /// The item's length in seconds, where the catalogue gives one.
    #[inline]
    pub fn length(&self, id: ItemId) -> Option<f64> {
        self.item(id)?.duration.filter(|&length| length > 0.0)
    }

    /// One more than the highest number given out.
    pub fn id_count(&self) -> usize {
        self.items.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = ItemId> {
        (0..self.items.len() as u32).map(ItemId).filter(|&id| !self.name(id).is_empty())
    }

    /// The items that were imported.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().flatten().map(Box::as_ref)
    }

    /// Whether the item may be listed. Once any item was imported, only imported items may.
    #[inline]
    pub fn offers(&self, id: ItemId, now: Time) -> bool {
        match self.item(id) {
            Some(item) => item.is_available(now),
            None => self.described == 0 && !self.name(id).is_empty(),
        }
    }
}
