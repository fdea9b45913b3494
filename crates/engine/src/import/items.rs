//! Storing items.

use std::collections::BTreeMap;

use sought_core::{Catalogue, Item, ItemId};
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

    fn store_items(&self, store: &Transaction, items: &[Item], report: &mut Imported) -> Result<()> {
        let mut catalogue = Catalogue::clone(&*self.catalogue(store)?);
        let mut latest: BTreeMap<ItemId, &Item> =
            items.iter().map(|item| (catalogue.intern(&item.item), item)).collect();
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
