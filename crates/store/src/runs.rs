//! Events, as packed runs keyed by person.

use rusqlite::params;

use crate::{Error, Transaction};

impl Transaction<'_> {
    pub fn has_events(&self) -> Result<bool, Error> {
        Ok(self.sql.prepare_cached("SELECT 1 FROM runs UNION ALL SELECT 1 FROM journal")?.exists([])?)
    }

    /// The runs under this id, end to end.
    pub fn runs(&self, user: &str) -> Result<Vec<u8>, Error> {
        let mut statement = self.sql.prepare_cached("SELECT packed FROM runs WHERE person = ?")?;
        let (mut rows, mut runs) = (statement.query([user])?, Vec::new());
        while let Some(row) = rows.next()? {
            runs.extend_from_slice(row.get_ref(0)?.as_blob()?);
        }
        self.view()?.runs_from(user, |(person, _, packed)| {
            runs.extend_from_slice(if person == user { packed } else { &[] });
            person == user
        });
        Ok(runs)
    }

    pub fn add_run(&self, user: &str, events: u64, packed: &[u8]) -> Result<(), Error> {
        if events > 0 {
            let mut statement = self.sql.prepare_cached("INSERT INTO runs VALUES (?, ?, ?)")?;
            statement.execute(params![user, events as i64, packed])?;
        }
        Ok(())
    }

    /// Adds a run, joined with those of about its size. So a person has few runs, and an event is
    /// rewritten few times: each grows with the logarithm of their history.
    pub(crate) fn merge_run(&self, user: &str, mut events: u64, mut packed: Vec<u8>) -> Result<(), Error> {
        let query = "SELECT rowid, events FROM runs WHERE person = ? ORDER BY events";
        let mut sizes = self.sql.prepare_cached(query)?;
        let sizes: Vec<(i64, i64)> =
            sizes.query_map([user], |row| row.try_into())?.collect::<Result<_, _>>()?;
        for (row, size) in sizes {
            if size as u64 <= 2 * events {
                let mut read = self.sql.prepare_cached("SELECT packed FROM runs WHERE rowid = ?")?;
                packed.extend(read.query_one([row], |row| row.get::<_, Vec<u8>>(0))?);
                self.sql.prepare_cached("DELETE FROM runs WHERE rowid = ?")?.execute([row])?;
                events += size as u64;
            }
        }
        self.add_run(user, events, &packed)
    }

    pub fn delete_runs(&self, user: &str) -> Result<(), Error> {
        self.fold_journal()?;
        self.sql.prepare_cached("DELETE FROM runs WHERE person = ?")?.execute([user])?;
        Ok(())
    }
}
