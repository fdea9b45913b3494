//! Making and withdrawing declarations.

use sought_core::declaration::{Declaration, EVENT_PREFIX, Type};
use sought_core::evidence::{Baselines, Fold};
use sought_core::ledger::{EventId, History};
use sought_core::limits::check_id;
use sought_core::{Invalid, Target, Time};
use sought_store::Transaction;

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
            let Declaration { user, id, .. } = &declaration;
            if store.declaration(&store.person(user)?, id)?.is_none()
                && !store.is_erased_id(user, EventId::given(id))?
            {
                declaration.time.get_or_insert(now);
            }
            match self.store_declaration(store, declaration, now)? {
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

    /// Ends all that the person has said of a target, or all of one type. That includes what a later
    /// statement replaced, which would otherwise come back.
    pub fn withdraw_all(
        &self,
        user: &str,
        r#type: Option<Type>,
        target: &Target,
    ) -> Result<Vec<Declaration>> {
        check_id("user", user)?;
        let now = crate::now(None);
        self.store.write(|store| {
            let history = store.history(user)?;
            let stored = history.declarations.iter().map(|said| Declaration::clone(said));
            let mut all: Vec<_> = stored.chain(self.declared_by_events(store, &history)?).collect();
            all.retain(|said| {
                let is_live = said.withdrawn.is_none_or(|withdrawn| withdrawn > now);
                is_live && said.target == *target && r#type.is_none_or(|r#type| said.r#type == r#type)
            });
            for declaration in &mut all {
                declaration.withdraw(now);
                store.put_declaration(declaration)?;
            }
            Ok(all)
        })
    }

    /// Those that have not been withdrawn.
    fn declared_by_events(&self, store: &Transaction, history: &History) -> Result<Vec<Declaration>> {
        let catalogue = &*self.catalogue(store)?;
        let fold = Fold { config: &self.config, catalogue, baselines: &Baselines::default(), now: Time::END };
        let events = fold.evidence(history)?;
        let declared = events
            .iter()
            .filter_map(|event| Declaration::of_event(&history.user, event, catalogue).transpose());
        Ok(declared.collect::<std::result::Result<_, _>>()?)
    }

    fn declared_by_event(&self, store: &Transaction, user: &str, id: &str) -> Result<Option<Declaration>> {
        let (id, history) = (id.strip_prefix(EVENT_PREFIX).unwrap_or(id), store.history(user)?);
        if let Some(withdrawn) = store.declaration(&history.user, &format!("{EVENT_PREFIX}{id}"))? {
            return Ok(Some(withdrawn));
        }
        Ok(self.declared_by_events(store, &history)?.into_iter().find(|said| said.event_id() == Some(id)))
    }

    pub(crate) fn store_declaration(
        &self,
        store: &Transaction,
        mut declaration: Declaration,
        now: Time,
    ) -> Result<Stored> {
        if store.erased_at(&declaration.user)?.is_some_and(|erased| declaration.time <= Some(erased)) {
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
                if sent.user == person {
                    return Err(Error::ReusedId(sent.id));
                }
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
