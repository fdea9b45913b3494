//! Who was forgotten, by keyed hash.

use rusqlite::{OptionalExtension, params};
use sought_core::Time;

use crate::{Error, Transaction};

impl Transaction<'_> {
    /// What stands for the person, in hexadecimal.
    pub fn person_hash(&self, user: &str) -> String {
        self.store.keyed_hash("person", user.as_bytes()).to_string()
    }

    pub fn has_erasures(&self) -> Result<bool, Error> {
        Ok(self.sql.prepare_cached("SELECT 1 FROM erasures")?.exists([])?)
    }

    /// When the person was last forgotten.
    pub fn erased_at(&self, user: &str) -> Result<Option<Time>, Error> {
        let mut statement = self.sql.prepare_cached("SELECT time FROM erasures WHERE person_hash = ?")?;
        Ok(statement.query_one([self.person_hash(user)], |row| row.get(0)).optional()?.map(Time::from_micros))
    }

    /// Each hash with its time.
    pub fn erasures(&self) -> Result<Vec<(String, Time)>, Error> {
        let mut statement = self.sql.prepare("SELECT person_hash, time FROM erasures ORDER BY 1")?;
        let rows = statement.query_map([], |row| Ok((row.get(0)?, Time::from_micros(row.get(1)?))))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    pub fn add_erasure(&self, hash: &str, time: Time) -> Result<(), Error> {
        let upsert = "INSERT INTO erasures VALUES (?1, ?2) ON CONFLICT DO UPDATE SET time = max(time, ?2)";
        self.sql.prepare_cached(upsert)?.execute(params![hash, time.micros()])?;
        Ok(())
    }
}
