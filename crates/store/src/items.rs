//! The catalogue.

use rusqlite::params;
use sought_core::{Catalogue, Item, ItemId};

use crate::{Error, Transaction};

const NEXT_REVISION: &str = "(SELECT catalogue_revision + 1 FROM store)";

impl Transaction<'_> {
    /// Brings a copy of the catalogue up to date from its `revision`. An empty one has revision 0.
    pub fn update_catalogue(&self, catalogue: &mut Catalogue, revision: i64) -> Result<(), Error> {
        let source = if revision == 0 { "items NOT INDEXED" } else { "items INDEXED BY items_by_revision" };
        let query =
            format!("SELECT id, name, details, is_deleted FROM {source} WHERE revision > ? ORDER BY id");
        let mut statement = self.sql.prepare_cached(&query)?;
        let mut rows = statement.query([revision])?;
        while let Some(row) = rows.next()? {
            let name = row.get_ref(1)?.as_str_or_null()?.unwrap_or_default();
            let item = row.get_ref(2)?.as_str_or_null()?.map(serde_json::from_str).transpose()?;
            catalogue.set(ItemId(row.get(0)?), name, item, row.get(3)?);
        }
        Ok(())
    }

    /// Adds or replaces items, each with its number, its name and what is known of it.
    pub fn put_items<'i>(
        &self,
        items: impl IntoIterator<Item = (ItemId, &'i str, Option<&'i Item>)>,
    ) -> Result<(), Error> {
        let insert =
            format!("INSERT OR REPLACE INTO items VALUES (?, nullif(?, ''), ?, FALSE, {NEXT_REVISION})");
        let (mut statement, mut changed) = (self.sql.prepare_cached(&insert)?, 0);
        for (id, name, item) in items {
            changed +=
                statement.execute(params![id.0, name, item.map(serde_json::to_string).transpose()?])?;
        }
        self.revise_catalogue(changed)
    }

    /// Its name stays, so that a late event cannot bring it back.
    pub fn delete_item(&self, id: ItemId) -> Result<(), Error> {
        let update = format!(
            "UPDATE items SET details = NULL, is_deleted = TRUE, revision = {NEXT_REVISION} WHERE id = ?"
        );
        self.revise_catalogue(self.sql.execute(&update, [id.0])?)
    }

    /// Changes the number of events that mention each item. An item that was never imported loses
    /// its name with its last mention, since the name may be all that is left of a person.
    pub fn count_mentions(&self, changes: impl IntoIterator<Item = (ItemId, i64)>) -> Result<(), Error> {
        let mut count = self.sql.prepare_cached(
            "INSERT INTO mentions VALUES (?1, ?2) ON CONFLICT DO UPDATE SET events = events + ?2",
        )?;
        let mut unname = self.sql.prepare_cached(&format!(
            "UPDATE items SET name = NULL, revision = {NEXT_REVISION}
             WHERE id = ?1 AND details IS NULL AND NOT is_deleted AND (SELECT events FROM mentions WHERE item = ?1) = 0"
        ))?;
        let mut changed = 0;
        for (id, change) in changes {
            count.execute(params![id.0, change])?;
            if change < 0 {
                changed += unname.execute([id.0])?;
            }
        }
        self.revise_catalogue(changed)
    }

    fn revise_catalogue(&self, changed_rows: usize) -> Result<(), Error> {
        if changed_rows > 0 {
            self.sql
                .prepare_cached("UPDATE store SET catalogue_revision = catalogue_revision + 1")?
                .execute([])?;
        }
        Ok(())
    }
}
