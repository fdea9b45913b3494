//! Who was forgotten, by keyed hash.

use std::collections::BTreeMap;

use rusqlite::params;
use sought_core::Time;

use crate::{Error, Transaction};

pub struct Erasures {
    secret: [u8; 32],
    times: BTreeMap<String, Time>,
}

impl Erasures {
    /// What stands for the person, in hexadecimal. Only this store and its backups can compute it.
    pub fn hash(&self, user: &str) -> String {
        blake3::keyed_hash(&self.secret, user.as_bytes()).to_string()
    }

    /// When the person was last forgotten.
    pub fn time(&self, user: &str) -> Option<Time> {
        if self.times.is_empty() { None } else { self.times.get(&self.hash(user)).copied() }
    }

    /// Each hash with its time.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Time)> {
        self.times.iter().map(|(hash, &time)| (hash.as_str(), time))
    }
}

impl Transaction<'_> {
    pub fn erasures(&self) -> Result<Erasures, Error> {
        let secret = self.sql.prepare_cached("SELECT secret FROM store")?.query_one([], |row| row.get(0))?;
        let mut statement = self.sql.prepare_cached("SELECT person_hash, time FROM erasures")?;
        let rows = statement.query_map([], |row| Ok((row.get(0)?, Time::from_micros(row.get(1)?))))?;
        Ok(Erasures { secret, times: rows.collect::<Result<_, _>>()? })
    }

    pub fn add_erasure(&self, hash: &str, time: Time) -> Result<(), Error> {
        let upsert = "INSERT INTO erasures VALUES (?1, ?2) ON CONFLICT DO UPDATE SET time = max(time, ?2)";
        self.sql.prepare_cached(upsert)?.execute(params![hash, time.micros()])?;
        Ok(())
    }
}
