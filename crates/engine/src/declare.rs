//! Making and withdrawing declarations.

use sought_core::declaration::{Declaration, EVENT_PREFIX};
use sought_core::evidence::{Baselines, Fold};
use sought_core::limits::check_id;
use sought_core::{Invalid, Time};
use sought_store::{Erasures, Transaction};

use crate::{Engine, Error, Result};

pub(crate) enum Stored {
    New(Declaration),
    Known(Declaration),
    /// It is from before its person was forgotten.
    Forgotten,
}

impl Engine {
    /// Returns it as it is stored, with its id and its defaults.
    pub fn declare(&self, mut declaration: Declaration) -> Result<Declaration> {
        let now = crate::now(None);
        self.store.write(|store| {
            // Saying the same again is a new statement, unless its id marks it as a retry.
            if store.declaration(&store.person(&declaration.user)?, &declaration.id)?.is_none() {
                declaration.time.get_or_insert(now);
            }
            match self.store_declaration(store, &store.erasures()?, declaration, now)? {
                Stored::New(declaration) | Stored::Known(declaration) => Ok(declaration),
                Stored::Forgotten => {
                    Err(Invalid::new("time", "must be after this person was forgotten").into())
                }
            }
        })
    }

    /// Ends a declaration. `id` may also be that of a like, save or follow event.
    pub fn withdraw(&self, user: &str, id: &str, at: Option<Time>) -> Result<Declaration> {
        check_id("user", user)?;
        self.store.write(|store| {
            let mut declaration = match store.declaration(&store.person(user)?, id)? {
                Some(declaration) => declaration,
                None => self
                    .declared_by_event(store, user, id)?
                    .ok_or_else(|| Error::UnknownDeclaration(id.into()))?,
            };
            declaration.withdraw(crate::now(at));
            store.put_declaration(&declaration)?;
            Ok(declaration)
        })
    }

    fn declared_by_event(&self, store: &Transaction, user: &str, id: &str) -> Result<Option<Declaration>> {
        let (id, history) = (id.strip_prefix(EVENT_PREFIX).unwrap_or(id), store.history(user)?);
        if let Some(withdrawn) = store.declaration(&history.user, &format!("{EVENT_PREFIX}{id}"))? {
            return Ok(Some(withdrawn));
        }
        let catalogue = &*self.catalogue(store)?;
        let fold = Fold { config: &self.config, catalogue, baselines: &Baselines::default(), now: Time::END };
        let event = fold.evidence(&history)?.into_iter().find(|event| event.fact.printed_id() == id);
        Ok(event.map(|event| Declaration::of_event(&history.user, &event, catalogue)).transpose()?.flatten())
    }

    pub(crate) fn store_declaration(
        &self,
        store: &Transaction,
        erasures: &Erasures,
        mut declaration: Declaration,
        now: Time,
    ) -> Result<Stored> {
        if erasures.time(&declaration.user).is_some_and(|erased| declaration.time <= Some(erased)) {
            return Ok(Stored::Forgotten);
        }
        declaration.identify();
        let person = store.person(&declaration.user)?;
        self.file_under(store, &person, declaration, now)
    }

    /// If it was made under another of the person's ids and its own id is taken, it gets another.
    pub(crate) fn file_under(
        &self,
        store: &Transaction,
        person: &str,
        sent: Declaration,
        now: Time,
    ) -> Result<Stored> {
        let known = store.declaration(person, &sent.id)?;
        let mut declaration = Declaration { user: person.into(), ..sent.clone() };
        if let Some(known) = known {
            // A retry leaves to the defaults what it left to them before, though they may have changed.
            (declaration.time, declaration.expiry) = (sent.time.or(known.time), sent.expiry.or(known.expiry));
            declaration.half_life = sent.half_life.or(known.half_life);
            declaration.importance = sent.importance.or(known.importance);
            if (Declaration { withdrawn: known.withdrawn, ..declaration.clone() }) != known {
                Invalid::unless(
                    sent.user != person,
                    "id",
                    "is already used by another declaration of this person",
                )?;
                let mut renamed = Declaration { id: String::new(), ..sent };
                renamed.identify();
                return self.file_under(store, person, Declaration { user: person.into(), ..renamed }, now);
            }
            known.withdrawn.into_iter().for_each(|time| declaration.withdraw(time));
            if declaration == known {
                return Ok(Stored::Known(known));
            }
        }
        declaration.complete(now, &self.config.declarations)?;
        store.put_declaration(&declaration)?;
        Ok(Stored::New(declaration))
    }
}
