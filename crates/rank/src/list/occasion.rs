//! A request, worked out against one catalogue and config. Many people can share it.

use foldhash::HashSet;
use sought_core::declaration::{Declaration, Standing};
use sought_core::evidence::{Evidence, Fold};
use sought_core::ledger::{Damaged, History};
use sought_core::request::{ListRequest, Sieve};
use sought_core::{ItemId, Key, Span};

/// Below this share of the catalogue, scoring the eligible items one by one beats a scan.
pub(super) const NARROW: usize = 8;

pub struct Occasion<'a> {
    pub fold: Fold<'a>,
    pub request: &'a ListRequest,
    pub(super) sieve: Sieve,
    /// If the request is narrow, the items that may pass it.
    pub(super) shortlist: Option<Vec<ItemId>>,
    pub(super) context: HashSet<Key>,
    pub(super) repeats: Option<Span>,
    pub(super) max_age: Option<Span>,
    /// For the whole list.
    pub(super) creator_cap: usize,
}

impl<'a> Occasion<'a> {
    pub fn new(fold: Fold<'a>, request: &'a ListRequest) -> Self {
        let (catalogue, surface) = (fold.catalogue, fold.config.surface(request.surface.as_deref()));
        let mut sieve = Sieve::default();
        request.filters.iter().for_each(|filter| sieve.add(filter, catalogue));
        sieve.refuse(request.exclude.iter().filter_map(|name| catalogue.find(name)));
        if let Some(candidates) = &request.candidates {
            sieve.keep_only(candidates.iter().filter_map(|name| catalogue.find(name)));
        }
        let creator_cap = match surface.creator_cap.unwrap_or(fold.config.ranking.creator_cap) {
            0 => request.n,
            in_ten => in_ten.saturating_mul(request.n.div_ceil(10)),
        };
        Self {
            fold,
            request,
            shortlist: sieve.shortlist(catalogue.id_count() / NARROW, catalogue),
            sieve,
            context: request.context.iter().filter_map(|target| catalogue.key(target)).collect(),
            repeats: request.repeats.or(surface.repeats),
            max_age: request.max_age.or(surface.max_age),
            creator_cap,
        }
    }

    pub fn leave_out(&mut self, items: impl Iterator<Item = ItemId>) {
        self.sieve.refuse(items);
    }

    /// What a person knows and has said, as of this occasion.
    pub fn person<'h>(&self, history: &'h History) -> Result<Person<'h>, Damaged> {
        self.person_with(history, self.fold.evidence(history)?)
    }

    /// The same, from a part of their evidence.
    pub fn person_with<'h>(
        &self,
        history: &History,
        evidence: Vec<Evidence<'h>>,
    ) -> Result<Person<'h>, Damaged> {
        let (surface, session) = (self.request.surface.as_deref(), self.request.session.as_deref());
        let is_in_scope = |said: &Declaration| said.applies_on(surface, session);
        Ok(Person { standing: Standing::new(&self.fold, history, &evidence, is_in_scope)?, evidence })
    }
}

#[derive(Clone)]
pub struct Person<'h> {
    pub evidence: Vec<Evidence<'h>>,
    pub standing: Standing,
}
