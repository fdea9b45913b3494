//! Events, as packed runs keyed by person.

use rusqlite::params;
use sought_core::ledger::{EventId, digest, may_hold};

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
        self.view()?.add_runs_of(user, &mut runs);
        Ok(runs)
    }

    /// The same, less most of the runs that hold none of these ids.
    pub fn runs_with(&self, user: &str, ids: &[EventId]) -> Result<Vec<u8>, Error> {
        let mut statement = self.sql.prepare_cached("SELECT rowid, digest FROM runs WHERE person = ?")?;
        let (mut rows, mut runs) = (statement.query([user])?, Vec::new());
        while let Some(row) = rows.next()? {
            let digest = row.get_ref(1)?.as_blob()?;
            if ids.iter().any(|&id| may_hold(digest, id)) {
                runs.extend(self.run(row.get(0)?)?);
            }
        }
        self.view()?.add_runs_of(user, &mut runs);
        Ok(runs)
    }

    fn run(&self, row: i64) -> Result<Vec<u8>, Error> {
        Ok(self
            .sql
            .prepare_cached("SELECT packed FROM runs WHERE rowid = ?")?
            .query_one([row], |row| row.get(0))?)
    }

    pub fn add_run(&self, user: &str, events: u64, packed: &[u8]) -> Result<(), Error> {
        if events > 0 {
            let mut statement = self.sql.prepare_cached("INSERT INTO runs VALUES (?, ?, ?, ?)")?;
            statement.execute(params![user, events as i64, digest(packed, events)?, packed])?;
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
                packed.extend(self.run(row)?);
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
