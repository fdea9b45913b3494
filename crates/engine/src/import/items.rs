//! Storing items.

use std::collections::BTreeMap;

use sought_core::{Catalogue, Item, ItemId, Numbering};
use sought_store::Transaction;

use super::{ImportRequest, Imported};
use crate::{Engine, Error, Result};

impl Engine {
    pub fn import_items(&self, request: &ImportRequest) -> Result<Imported> {
        let (mut report, mut rejected, mut items) = (Imported::default(), Vec::new(), Vec::new());
        for path in &request.files {
            items.extend(report.take(self.reader(request).items(path)?, &mut rejected));
        }
        self.store.write(|store| {
            self.store_items(store, &items, &mut report)?;
            report.finish(request, rejected)
        })
    }

    /// Adds items to the catalogue. Each replaces any item with its id.
    pub fn put_items(&self, items: &[Item]) -> Result<Imported> {
        for (record, item) in (1..).zip(items) {
            item.check().map_err(|invalid| Error::Record { record, invalid })?;
        }
        let mut report = Imported::default();
        self.store.write(|store| self.store_items(store, items, &mut report))?;
        Ok(report)
    }

    /// Changes the fields that each JSON object gives, in the item that it names. A null clears a field.
    pub fn patch_items(&self, patches: &[&str]) -> Result<Imported> {
        self.store.write(|store| {
            let (catalogue, mut items) = (self.catalogue(store)?, BTreeMap::<String, Item>::new());
            for (record, patch) in (1..).zip(patches) {
                let in_record = |invalid| Error::Record { record, invalid };
                let name = Item::default().patched(patch).map_err(in_record)?.item;
                let item = items
                    .get(&name)
                    .map_or_else(|| described(&catalogue, &name), Ok)?
                    .patched(patch)
                    .map_err(in_record)?;
                items.insert(name, item);
            }
            let mut report = Imported::default();
            self.store_items(store, &items.into_values().collect::<Vec<_>>(), &mut report).map(|()| report)
        })
    }

    pub fn item(&self, name: &str) -> Result<Item> {
        self.store.read(|store| described(&*self.catalogue(store)?, name).cloned())
    }

    /// Takes an item out of every list until it is added again. Its events stay.
    pub fn delete_item(&self, name: &str) -> Result<()> {
        self.store.write(|store| {
            let catalogue = self.catalogue(store)?;
            let id = catalogue.find(name).filter(|&id| !catalogue.is_deleted(id));
            Ok(store.delete_item(id.ok_or_else(|| Error::UnknownItem(name.into()))?)?)
        })
    }

    fn store_items(&self, store: &Transaction, items: &[Item], report: &mut Imported) -> Result<()> {
        let catalogue = self.catalogue(store)?;
        let mut numbering = Numbering::new(&catalogue);
        let mut latest: BTreeMap<ItemId, &Item> =
            items.iter().map(|item| (numbering.number(&item.item), item)).collect();
        if latest.len() < items.len() {
            report.notes.push(format!(
                "{} rows repeat an item; the last of each is kept",
                items.len() - latest.len()
            ));
        }
        latest.retain(|&id, item| catalogue.item(id) != Some(item));
        (report.imported, report.duplicates) = (latest.len() as u64, (items.len() - latest.len()) as u64);
        Ok(store.put_items(latest.into_iter().map(|(id, item)| (id, item.item.as_str(), Some(item))))?)
    }
}

fn described<'c>(catalogue: &'c Catalogue, name: &str) -> Result<&'c Item> {
    catalogue.find(name).and_then(|id| catalogue.item(id)).ok_or_else(|| Error::UnknownItem(name.into()))
}
