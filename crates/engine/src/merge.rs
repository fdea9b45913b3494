//! A visitor signs in.

use serde::Serialize;
use sought_core::Invalid;
use sought_core::declaration::Declaration;
use sought_core::ledger::Settled;
use sought_core::limits::check_id;
use utoipa::ToSchema;

use crate::{Engine, Result};

/// What came over from the visitor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct Merged {
    pub events: u64,
    pub declarations: u64,
}

impl Engine {
    /// Gives the visitor's events and declarations to `user`. From then on, the visitor's id is
    /// another name for that person. Doing it again changes nothing.
    pub fn merge(&self, user: &str, visitor: &str) -> Result<Merged> {
        check_id("user", user)?;
        check_id("from", visitor)?;
        Invalid::unless(user != visitor, "from", "must not be the user")?;
        self.store.write(|store| {
            let (person, visit) = (store.history(user)?, store.history(visitor)?);
            if visit.user == person.user {
                return Ok(Merged::default());
            }
            Invalid::unless(visit.user == visitor, "from", "was already merged into another person")?;
            let settled = Settled::of_visitor(&visit, &person)?;
            store.delete_runs(visitor)?;
            store.add_run(&person.user, settled.imported, &settled.run)?;
            // An event that both had is now one.
            let before = visit.facts()?.into_iter().filter_map(|fact| Some((fact.item?, -1)));
            store.count_mentions(
                settled
                    .mentions
                    .iter()
                    .map(|&item| (item, 1))
                    .chain(before)
                    .filter(|_| settled.duplicates > 0),
            )?;
            for declaration in &visit.declarations {
                store.delete_declaration(declaration)?;
                self.file_under(store, &person.user, Declaration::clone(declaration), crate::now(None))?;
            }
            store.add_visitor(visitor, &person.user)?;
            Ok(Merged { events: settled.imported, declarations: visit.declarations.len() as u64 })
        })
    }
}
