//! Every item that the store knows of, and the groups that they are in.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::{Item, Kind, Names, Target, Time};

const NEVER: Range<Time> = Time::START..Time::START;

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
    is_named: bool,
}

#[derive(Clone, Debug)]
struct Group {
    /// A label has none.
    kind: Option<Kind>,
    /// In order.
    members: Vec<ItemId>,
}

impl Catalogue {
    /// Adds the item with the next number, or replaces an earlier one. An empty name retires its number.
    pub fn set(&mut self, id: ItemId, name: &str, item: Option<Item>, is_deleted: bool) {
        if id.index() == self.entries.len() {
            self.names.push(name);
            self.entries.push(Entry { item: None, available: NEVER, memberships: 0..0, is_named: true });
        } else if name.is_empty() {
            self.names.retire(id.0);
        }
        let memberships = self.regroup(id, item.as_ref());
        let is_named = !name.is_empty();
        let otherwise = if is_named && !is_deleted { Time::START..Time::END } else { NEVER };
        self.described = self.described + usize::from(item.is_some()) - usize::from(self.item(id).is_some());
        self.has_dates |= item.as_ref().is_some_and(|item| item.published.is_some());
        let available = item.as_ref().map_or(otherwise, Item::availability);
        self.entries[id.index()] = Entry { item: item.map(Arc::new), available, memberships, is_named };
    }

    /// Moves the item to the groups of its new details, and returns its place in `memberships`.
    fn regroup(&mut self, id: ItemId, item: Option<&Item>) -> Range<u32> {
        let groups =
            item.into_iter().flat_map(Item::groups).map(|(kind, name)| (Some(kind), kind.identity(name)));
        let labels =
            item.into_iter().flat_map(|item| &item.labels).map(|label| (None, label_identity(label)));
        let number = |(kind, identity): (Option<Kind>, String)| {
            let number = self.group_names.intern(&identity);
            self.groups.resize_with(self.group_names.len(), || Group { kind, members: Vec::new() });
            number
        };
        let mut seen = HashSet::default();
        let numbers: Vec<u32> =
            groups.chain(labels).map(number).filter(|&number| seen.insert(number)).collect();

        let old = self.entries[id.index()].memberships.clone();
        let before = &self.memberships[old.start as usize..old.end as usize];
        if before == numbers {
            return old;
        }
        for &group in before.iter().chain(&numbers) {
            let members = &mut self.groups[group as usize].members;
            match (members.binary_search(&id), seen.contains(&group)) {
                (Ok(place), false) => _ = members.remove(place),
                (Err(place), true) => members.insert(place, id),
                _ => {}
            }
        }
        self.memberships.extend(&numbers);
        (self.memberships.len() - numbers.len()) as u32..self.memberships.len() as u32
    }

    pub fn find(&self, name: &str) -> Option<ItemId> {
        self.names.find(name).map(ItemId)
    }

    /// It is empty if the number is no longer in use.
    #[inline]
    pub fn name(&self, id: ItemId) -> &str {
        if self.entries[id.index()].is_named { self.names.name(id.0) } else { "" }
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

    /// Text that names a group in any catalogue, or the item.
    #[inline]
    pub fn identity(&self, key: Key) -> &str {
        match key {
            Key::Item(id) => self.name(id),
            Key::Group(group) => self.group_names.name(group),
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

    /// Whether it was deleted, and has not been added again.
    pub fn is_deleted(&self, id: ItemId) -> bool {
        let entry = &self.entries[id.index()];
        entry.item.is_none() && entry.available.is_empty()
    }

    pub fn has_groups(&self) -> bool {
        !self.groups.is_empty()
    }
}

/// Numbers for names that a catalogue may lack, without changing it.
pub struct Numbering<'a> {
    catalogue: &'a Catalogue,
    added: Names,
}

impl<'a> Numbering<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, added: Names::default() }
    }

    pub fn number(&mut self, name: &str) -> ItemId {
        self.catalogue
            .find(name)
            .unwrap_or_else(|| ItemId(self.catalogue.id_count() as u32 + self.added.intern(name)))
    }

    pub fn added(&self) -> impl Iterator<Item = (ItemId, &str)> {
        (self.catalogue.id_count() as u32..).map(ItemId).zip(self.added.iter())
    }
}

/// No kind starts with this mark, so a label is never taken for a target.
fn label_identity(label: &str) -> String {
    format!("#{label}")
}
