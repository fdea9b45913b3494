//! Events, as packed runs keyed by person.

use rusqlite::params;

use crate::{Error, Transaction};

impl Transaction<'_> {
    pub fn has_events(&self) -> Result<bool, Error> {
        Ok(self.sql.prepare_cached("SELECT 1 FROM runs")?.exists([])?)
    }

    /// The runs under this id, end to end.
    pub fn runs(&self, user: &str) -> Result<Vec<u8>, Error> {
        let mut statement = self.sql.prepare_cached("SELECT packed FROM runs WHERE person = ?")?;
        let (mut rows, mut runs) = (statement.query([user])?, Vec::new());
        while let Some(row) = rows.next()? {
            runs.extend_from_slice(row.get_ref(0)?.as_blob()?);
        }
        Ok(runs)
    }

    pub fn add_run(&self, user: &str, events: u64, packed: &[u8]) -> Result<(), Error> {
        if events > 0 {
            let mut statement = self.sql.prepare_cached("INSERT INTO runs VALUES (?, ?, ?)")?;
            statement.execute(params![user, events as i64, packed])?;
        }
        Ok(())
    }
}
