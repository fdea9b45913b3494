//! API keys. The store holds only their hashes.

use rusqlite::OptionalExtension;

use crate::{Error, Transaction};

impl Transaction<'_> {
    pub fn key(&self, id: &str) -> Result<Option<String>, Error> {
        let mut statement = self.sql.prepare_cached("SELECT details FROM keys WHERE id = ?")?;
        Ok(statement.query_one([id], |row| row.get(0)).optional()?)
    }

    pub fn keys(&self) -> Result<Vec<String>, Error> {
        let mut statement = self.sql.prepare("SELECT details FROM keys")?;
        Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn put_key(&self, id: &str, details: &str) -> Result<(), Error> {
        self.sql.execute("INSERT OR REPLACE INTO keys VALUES (?, ?)", [id, details])?;
        Ok(())
    }
}
