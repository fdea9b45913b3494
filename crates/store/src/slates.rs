//! The lists that were served.

use rusqlite::{Params, params};
use sought_core::Time;
use sought_core::ledger::{Slate, SlateId};

use crate::{Error, Transaction};

impl Transaction<'_> {
    pub fn add_slate(&self, slate: &Slate, person: Option<&str>) -> Result<(), Error> {
        // A slate may be written again if the outcome of its commit was lost.
        let mut statement = self.sql.prepare_cached("INSERT OR IGNORE INTO slates VALUES (?, ?, ?)")?;
        statement.execute(params![slate.id.0, person, postcard::to_vec(slate)?])?;
        Ok(())
    }

    pub fn slate(&self, id: SlateId) -> Result<Option<Slate>, Error> {
        Ok(self.slates_where("id = ?", [id.0])?.pop())
    }

    /// The person's latest `most`, the newest first.
    pub fn slates_of(&self, person: &str, most: u32) -> Result<Vec<Slate>, Error> {
        self.slates_where("person = ? ORDER BY id DESC LIMIT ?", params![person, most])
    }

    /// The next few, in the order that they were served.
    pub fn slates_after(&self, id: SlateId) -> Result<Vec<Slate>, Error> {
        self.slates_where("id > ? ORDER BY id LIMIT 4096", [id.0])
    }

    /// Deletes some of the slates from before a time, and says how many.
    pub fn delete_slates_before(&self, time: Time) -> Result<u64, Error> {
        let delete = "DELETE FROM slates WHERE id IN (SELECT id FROM slates WHERE id < ? LIMIT 20000)";
        Ok(self.sql.execute(delete, [SlateId::first_at(time).0])? as u64)
    }

    pub fn delete_slates_of(&self, person: &str, until: Time) -> Result<(), Error> {
        let mut statement = self.sql.prepare_cached("DELETE FROM slates WHERE person = ? AND id <= ?")?;
        statement.execute(params![person, SlateId::first_at(until).0])?;
        Ok(())
    }

    fn slates_where(&self, condition: &str, parameters: impl Params) -> Result<Vec<Slate>, Error> {
        let mut statement =
            self.sql.prepare_cached(&format!("SELECT id, person, packed FROM slates WHERE {condition}"))?;
        let slate = |row: &rusqlite::Row| {
            Ok(Slate {
                id: SlateId(row.get(0)?),
                user: row.get(1)?,
                ..postcard::from_bytes(row.get_ref(2)?.as_blob()?)?
            })
        };
        statement.query_and_then(parameters, slate)?.collect()
    }
}
