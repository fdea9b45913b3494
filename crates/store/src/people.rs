//! All that is held on one person, and the other ids that they have had.

use std::collections::BTreeSet;
use std::sync::Arc;

use rusqlite::OptionalExtension;
use sought_core::ledger::History;

use crate::{Error, Transaction};

const PEOPLE: &str = "SELECT person FROM runs UNION SELECT person FROM declarations";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Totals {
    pub people: u64,
    pub events: u64,
    pub declarations: u64,
}

impl Transaction<'_> {
    pub fn totals(&self) -> Result<Totals, Error> {
        let query = format!(
            "SELECT count(*), (SELECT coalesce(sum(events), 0) FROM runs), (SELECT count(*) FROM declarations)
             FROM ({PEOPLE})"
        );
        let (people, events, declarations): (i64, i64, i64) =
            self.sql.query_one(&query, [], |row| row.try_into())?;
        let mut totals =
            Totals { people: people as u64, events: events as u64, declarations: declarations as u64 };
        let mut recent = BTreeSet::<String>::new();
        self.view()?.runs_from("", |(person, events, _)| {
            totals.events += events;
            recent.insert(person.into());
            true
        });
        let query =
            "SELECT 1 FROM runs WHERE person = ?1 UNION ALL SELECT 1 FROM declarations WHERE person = ?1";
        for person in recent {
            totals.people += u64::from(!self.sql.prepare_cached(query)?.exists([person])?);
        }
        Ok(totals)
    }

    /// Every id in use, visitors' included.
    pub fn users(&self) -> Result<Vec<String>, Error> {
        let query = format!("SELECT visitor FROM visitors UNION SELECT person FROM visitors UNION {PEOPLE}");
        Ok(self.sql.prepare(&query)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// A visitor has the history of the person who they turned out to be. A stranger's is empty.
    pub fn history(&self, user: &str) -> Result<History, Error> {
        let person = self.person(user)?;
        let declarations = self.declarations(&person)?.into_iter().map(Arc::new).collect();
        Ok(History { runs: self.runs(&person)?, declarations, user: person })
    }

    /// The people whose ids follow `after`, in order, until their histories come to about `bytes`.
    pub fn histories_after(&self, after: &str, bytes: usize) -> Result<Vec<History>, Error> {
        let query = "SELECT person, packed, NULL FROM runs WHERE person > ?1 UNION ALL
                     SELECT person, NULL, details FROM declarations WHERE person > ?1 ORDER BY 1";
        let mut statement = self.sql.prepare_cached(query)?;
        let (mut rows, mut group, mut size) = (statement.query([after])?, Vec::<History>::new(), 0);
        let mut next = None;
        while let Some(row) = rows.next()? {
            let user = row.get_ref(0)?.as_str()?;
            if size >= bytes && group.last().is_some_and(|history| history.user != user) {
                next = Some(user.to_owned());
                break;
            }
            let (history, run) = (
                History::last_or_new(&mut group, user),
                row.get_ref(1)?.as_blob_or_null()?.unwrap_or_default(),
            );
            history.runs.extend_from_slice(run);
            history
                .declarations
                .extend(row.get_ref(2)?.as_str_or_null()?.map(serde_json::from_str).transpose()?);
            // A row costs memory and time even if its run is short.
            size += run.len() + 256;
        }
        let mut newcomers = Vec::new();
        self.view()?.runs_from(&format!("{after}\0"), |(person, _, packed)| {
            let is_within = next.as_deref().is_none_or(|next| person < next);
            match group.binary_search_by(|history| history.user.as_str().cmp(person)) {
                Ok(place) => group[place].runs.extend_from_slice(packed),
                Err(_) if is_within => {
                    History::last_or_new(&mut newcomers, person).runs.extend_from_slice(packed)
                }
                Err(_) => {}
            }
            is_within
        });
        group.append(&mut newcomers);
        group.sort_by(|a, b| a.user.cmp(&b.user));
        Ok(group)
    }

    /// Who `user` turned out to be, or else `user`.
    pub fn person(&self, user: &str) -> Result<String, Error> {
        let mut statement = self.sql.prepare_cached("SELECT person FROM visitors WHERE visitor = ?")?;
        Ok(statement.query_one([user], |row| row.get(0)).optional()?.unwrap_or_else(|| user.into()))
    }

    pub fn has_visitors(&self) -> Result<bool, Error> {
        Ok(self.sql.prepare_cached("SELECT 1 FROM visitors")?.exists([])?)
    }

    /// Records that `visitor`, and any visitor who turned out to be them, is `person`.
    pub fn add_visitor(&self, visitor: &str, person: &str) -> Result<(), Error> {
        self.sql
            .prepare_cached("UPDATE visitors SET person = ?2 WHERE person = ?1")?
            .execute([visitor, person])?;
        self.sql
            .prepare_cached("UPDATE slates SET person = ?2 WHERE person = ?1")?
            .execute([visitor, person])?;
        self.sql.prepare_cached("INSERT INTO visitors VALUES (?, ?)")?.execute([visitor, person])?;
        Ok(())
    }

    /// The person's other ids.
    pub fn visitors(&self, person: &str) -> Result<Vec<String>, Error> {
        let mut statement =
            self.sql.prepare_cached("SELECT visitor FROM visitors WHERE person = ? ORDER BY 1")?;
        Ok(statement.query_map([person], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn delete_visitors(&self, person: &str) -> Result<(), Error> {
        self.sql.prepare_cached("DELETE FROM visitors WHERE person = ?")?.execute([person])?;
        Ok(())
    }
}
