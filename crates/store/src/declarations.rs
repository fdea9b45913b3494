//! Declarations, keyed by person and id.

use rusqlite::{OptionalExtension, params};
use sought_core::declaration::Declaration;

use crate::{Error, Transaction};

impl Transaction<'_> {
    pub fn declaration(&self, user: &str, id: &str) -> Result<Option<Declaration>, Error> {
        let mut statement =
            self.sql.prepare_cached("SELECT details FROM declarations WHERE person = ? AND id = ?")?;
        let details: Option<String> = statement.query_one([user, id], |row| row.get(0)).optional()?;
        Ok(details.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// Adds it, or replaces the one with its id.
    pub fn put_declaration(&self, declaration: &Declaration) -> Result<(), Error> {
        let mut statement =
            self.sql.prepare_cached("INSERT OR REPLACE INTO declarations VALUES (?, ?, ?)")?;
        statement.execute(params![declaration.user, declaration.id, serde_json::to_string(declaration)?])?;
        Ok(())
    }

    pub fn delete_declaration(&self, Declaration { user, id, .. }: &Declaration) -> Result<(), Error> {
        self.sql
            .prepare_cached("DELETE FROM declarations WHERE person = ? AND id = ?")?
            .execute([user, id])?;
        Ok(())
    }

    pub(crate) fn declarations(&self, user: &str) -> Result<Vec<Declaration>, Error> {
        let mut statement =
            self.sql.prepare_cached("SELECT details FROM declarations WHERE person = ? ORDER BY id")?;
        statement
            .query_and_then([user], |row| Ok(serde_json::from_str(row.get_ref(0)?.as_str()?)?))?
            .collect()
    }
}
