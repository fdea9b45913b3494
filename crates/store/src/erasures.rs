//! Who was forgotten, by keyed hash.

use rusqlite::{OptionalExtension, params};
use sought_core::Time;
use sought_core::ledger::EventId;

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

    pub fn add_erased_id(&self, user: &str, id: EventId) -> Result<(), Error> {
        self.sql
            .prepare_cached("INSERT OR IGNORE INTO erased_ids VALUES (?)")?
            .execute([self.id_hash(user, id)])?;
        Ok(())
    }

    pub fn is_erased_id(&self, user: &str, id: EventId) -> Result<bool, Error> {
        Ok(self
            .sql
            .prepare_cached("SELECT 1 FROM erased_ids WHERE hash = ?")?
            .exists([self.id_hash(user, id)])?)
    }

    fn id_hash(&self, user: &str, id: EventId) -> i64 {
        let hash = self.store.keyed_hash("id", format!("{id}{user}").as_bytes());
        i64::from_le_bytes(std::array::from_fn(|byte| hash.as_bytes()[byte]))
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
