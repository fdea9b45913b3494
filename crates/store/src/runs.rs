//! Events, as packed runs keyed by person.

use rusqlite::params;
use sought_core::ledger::History;

use crate::{Error, Transaction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Totals {
    pub people: u64,
    pub events: u64,
}

impl Transaction<'_> {
    pub fn totals(&self) -> Result<Totals, Error> {
        let query =
            "SELECT count(*), coalesce(sum(n), 0) FROM (SELECT sum(events) n FROM runs GROUP BY person)";
        let (people, events): (i64, i64) = self.sql.query_one(query, [], |row| row.try_into())?;
        Ok(Totals { people: people as u64, events: events as u64 })
    }

    pub fn people(&self) -> Result<Vec<String>, Error> {
        let mut statement = self.sql.prepare("SELECT DISTINCT person FROM runs")?;
        Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn has_events(&self) -> Result<bool, Error> {
        Ok(self.sql.prepare_cached("SELECT 1 FROM runs")?.exists([])?)
    }

    /// An unknown person has an empty history.
    pub fn history(&self, user: &str) -> Result<History, Error> {
        let mut history = History { user: user.into(), runs: Vec::new() };
        let mut statement = self.sql.prepare_cached("SELECT packed FROM runs WHERE person = ?")?;
        let mut rows = statement.query([user])?;
        while let Some(row) = rows.next()? {
            history.runs.extend_from_slice(row.get_ref(0)?.as_blob()?);
        }
        Ok(history)
    }

    /// The people whose ids follow `after`, in order, until their histories come to about `bytes`.
    pub fn histories_after(&self, after: &str, bytes: usize) -> Result<Vec<History>, Error> {
        let query = "SELECT person, packed FROM runs WHERE person > ? ORDER BY person";
        let mut statement = self.sql.prepare_cached(query)?;
        let (mut rows, mut group, mut size) = (statement.query([after])?, Vec::<History>::new(), 0);
        while let Some(row) = rows.next()? {
            let (user, run) = (row.get_ref(0)?.as_str()?, row.get_ref(1)?.as_blob()?);
            match group.last_mut().filter(|history| history.user == user) {
                Some(history) => history.runs.extend_from_slice(run),
                None if size >= bytes => break,
                None => group.push(History { user: user.into(), runs: run.into() }),
            }
            // A person costs memory and time even with one short run.
            size += run.len() + 256;
        }
        Ok(group)
    }

    pub fn add_run(&self, user: &str, events: u64, packed: &[u8]) -> Result<(), Error> {
        let mut statement = self.sql.prepare_cached("INSERT INTO runs VALUES (?, ?, ?)")?;
        statement.execute(params![user, events as i64, packed])?;
        Ok(())
    }

    pub fn delete_runs(&self, user: &str) -> Result<(), Error> {
        self.sql.prepare_cached("DELETE FROM runs WHERE person = ?")?.execute([user])?;
        Ok(())
    }
}
