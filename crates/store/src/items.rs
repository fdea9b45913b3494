//! The catalogue.

use rusqlite::params;
use sought_core::{Catalogue, Item, ItemId};

use crate::{Error, Transaction};

impl Transaction<'_> {
    /// A number that changes whenever the catalogue does.
    pub fn catalogue_revision(&self) -> Result<i64, Error> {
        Ok(self
            .sql
            .prepare_cached("SELECT catalogue_revision FROM store")?
            .query_one([], |row| row.get(0))?)
    }

    pub fn catalogue(&self) -> Result<Catalogue, Error> {
        let mut catalogue = Catalogue::default();
        let mut statement = self.sql.prepare_cached("SELECT name, details FROM items ORDER BY id")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let item = row.get_ref(1)?.as_str_or_null()?.map(serde_json::from_str).transpose()?;
            catalogue.push(row.get_ref(0)?.as_str_or_null()?.unwrap_or_default(), item);
        }
        Ok(catalogue)
    }

    /// Adds or replaces items, each with its number, its name and what is known of it.
    pub fn put_items<'i>(
        &self,
        items: impl IntoIterator<Item = (ItemId, &'i str, Option<&'i Item>)>,
    ) -> Result<(), Error> {
        let mut statement =
            self.sql.prepare_cached("INSERT OR REPLACE INTO items VALUES (?, nullif(?, ''), ?)")?;
        let mut changed = 0;
        for (id, name, item) in items {
            changed +=
                statement.execute(params![id.0, name, item.map(serde_json::to_string).transpose()?])?;
        }
        self.revise_catalogue(changed)
    }

    /// Changes the number of events that mention each item. An item that was never imported loses
    /// its name with its last mention, since the name may be all that is left of a person.
    pub fn count_mentions(&self, changes: impl IntoIterator<Item = (ItemId, i64)>) -> Result<(), Error> {
        let mut count = self.sql.prepare_cached(
            "INSERT INTO mentions VALUES (?1, ?2) ON CONFLICT DO UPDATE SET events = events + ?2",
        )?;
        let mut unname = self.sql.prepare_cached(
            "UPDATE items SET name = NULL
             WHERE id = ?1 AND details IS NULL AND (SELECT events FROM mentions WHERE item = ?1) = 0",
        )?;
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
            self.sql.execute("UPDATE store SET catalogue_revision = catalogue_revision + 1", [])?;
        }
        Ok(())
    }
}
