//! Every item that the store knows of, and the groups that they are in.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Item, Kind, Names, Target, Time};

/// An item's number in one store. It follows the order of arrival, so no result may depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId(pub u32);

impl ItemId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A target or a label, by its number in one catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Item(ItemId),
    Group(u32),
}

/// The items that were imported, and those that only events mention.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    /// A number that is no longer in use has an empty name.
    names: Names,
    entries: Vec<Entry>,
    described: usize,
    has_dates: bool,
    group_names: Names,
    groups: Vec<Group>,
    /// Each item's groups, end to end.
    memberships: Vec<u32>,
}

/// What the gate reads of an item is here, so that it need not follow a pointer.
#[derive(Clone, Debug)]
struct Entry {
    item: Option<Arc<Item>>,
    available: Range<Time>,
    memberships: Range<u32>,
}

#[derive(Clone, Debug)]
struct Group {
    /// A label has none.
    kind: Option<Kind>,
    members: Vec<ItemId>,
}

impl Catalogue {
    /// Gives the next number to `name`.
    pub fn push(&mut self, name: &str, item: Option<Item>) -> ItemId {
        let (id, start) = (ItemId(self.names.push(name)), self.memberships.len() as u32);
        if let Some(item) = &item {
            self.described += 1;
            self.has_dates |= item.published.is_some();
            item.groups().for_each(|(kind, name)| self.join(id, Some(kind), &kind.identity(name)));
            item.labels.iter().for_each(|label| self.join(id, None, &label_identity(label)));
        }
        let unless_unnamed = Time::START..if name.is_empty() { Time::START } else { Time::END };
        self.entries.push(Entry {
            available: item.as_ref().map_or(unless_unnamed, Item::availability),
            memberships: start..self.memberships.len() as u32,
            item: item.map(Arc::new),
        });
        id
    }

    fn join(&mut self, id: ItemId, kind: Option<Kind>, identity: &str) {
        let number = self.group_names.intern(identity);
        self.groups.resize_with(self.group_names.len(), || Group { kind, members: Vec::new() });
        let members = &mut self.groups[number as usize].members;
        if members.last() != Some(&id) {
            members.push(id);
            self.memberships.push(number);
        }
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
        self.entries.get(id.index())?.item.as_deref()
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
        self.entries.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = ItemId> {
        (0..self.entries.len() as u32).map(ItemId).filter(|&id| !self.name(id).is_empty())
    }

    /// The items that were imported.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.entries.iter().filter_map(|entry| entry.item.as_deref())
    }

    /// Whether the item may be listed. Once any item was imported, only imported items may.
    #[inline]
    pub fn offers(&self, id: ItemId, now: Time) -> bool {
        let entry = &self.entries[id.index()];
        entry.available.contains(&now) && (entry.item.is_some() || self.described == 0)
    }

    /// There is none for a target that no item answers to.
    pub fn key(&self, target: &Target) -> Option<Key> {
        match target.kind {
            Kind::Item => self.find(&target.name).map(Key::Item),
            _ => self.group_names.find(&target.identity()).map(Key::Group),
        }
    }

    pub fn label_key(&self, label: &str) -> Option<Key> {
        self.group_names.find(&label_identity(label)).map(Key::Group)
    }

    /// The item itself, and then its groups and labels.
    #[inline]
    pub fn keys(&self, id: ItemId) -> impl Iterator<Item = Key> + Clone {
        let Range { start, end } = self.entries[id.index()].memberships;
        let groups = self.memberships[start as usize..end as usize].iter().map(|&group| Key::Group(group));
        std::iter::once(Key::Item(id)).chain(groups)
    }

    #[inline]
    pub fn keys_of_kind(&self, id: ItemId, kind: Kind) -> impl Iterator<Item = Key> + Clone {
        self.keys(id).filter(move |&key| self.kind(key) == Some(kind))
    }

    /// A label has none.
    #[inline]
    pub fn kind(&self, key: Key) -> Option<Kind> {
        match key {
            Key::Item(_) => Some(Kind::Item),
            Key::Group(group) => self.groups[group as usize].kind,
        }
    }

    pub fn members<'a>(&'a self, key: &'a Key) -> &'a [ItemId] {
        match key {
            Key::Item(id) => std::slice::from_ref(id),
            Key::Group(group) => &self.groups[*group as usize].members,
        }
    }

    /// Whether any item says when it was published.
    pub fn has_dates(&self) -> bool {
        self.has_dates
    }

    pub fn has_groups(&self) -> bool {
        !self.groups.is_empty()
    }
}

/// No kind starts with this mark, so a label is never taken for a target.
fn label_identity(label: &str) -> String {
    format!("#{label}")
}
