//! What is held on one person, for them to see.

use std::sync::Arc;

use sought_core::declaration::{Declaration, Standing, Status};
use sought_core::limits::check_id;
use sought_core::request::ListRequest;

use crate::{Engine, Result, ServedSlot};

/// All that is held on a person, but for their events.
pub struct Holdings {
    pub user: String,
    /// Their other ids.
    pub visitors: Vec<String>,
    /// Ended ones too.
    pub declarations: Vec<Arc<Declaration>>,
    pub slates: Vec<ServedSlot>,
}

impl Engine {
    /// What the person has said that holds or is yet to start, in any scope, the oldest first.
    pub fn declarations(&self, user: &str) -> Result<Vec<Arc<Declaration>>> {
        let (snapshot, history) =
            self.store.read(|store| self.load(store, Some(user), &ListRequest::default()))?;
        let fold = snapshot.fold();
        let standing = Standing::new(&fold, &history, &fold.evidence(&history)?, |_| true)?;
        let current = standing.held().iter().filter(|held| held.status != Status::Lapsed);
        Ok(current.map(|held| held.declaration.clone()).collect())
    }

    pub fn holdings(&self, user: &str) -> Result<Holdings> {
        check_id("user", user)?;
        self.flush_slates()?;
        self.store.read(|store| {
            let (history, catalogue) = (store.history(user)?, self.catalogue(store)?);
            let slates = ServedSlot::of(&store.slates_of(&history.user, u32::MAX)?, &catalogue).collect();
            Ok(Holdings {
                visitors: store.visitors(&history.user)?,
                user: history.user,
                declarations: history.declarations,
                slates,
            })
        })
    }
}
