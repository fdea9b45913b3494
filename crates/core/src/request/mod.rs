//! The occasion of a list: where, when, for what, and within which limits.

mod budget;
mod filter;

pub use self::budget::{Budget, RESOURCES};
pub use self::filter::{Filter, Sieve};
use crate::limits::{check_count, check_id, check_list_length};
use crate::{Invalid, Span, Target, Time};

/// Where `max_age` or `repeats` is left out, the config's value for the surface applies.
#[derive(Clone, Debug, PartialEq)]
pub struct ListRequest {
    pub n: usize,
    pub surface: Option<String>,
    pub session: Option<String>,
    pub budget: Budget,
    /// What the person is occupied with. Items that match are lifted.
    pub context: Vec<Target>,
    /// An item must pass each.
    pub filters: Vec<Filter>,
    /// Keeps only what was published this recently.
    pub max_age: Option<Span>,
    pub exclude: Vec<String>,
    /// Ranks these items and no others.
    pub candidates: Option<Vec<String>>,
    /// Lets an item come back this long after it was consumed.
    pub repeats: Option<Span>,
    /// The present, if it is not the clock's.
    pub at: Option<Time>,
}

impl Default for ListRequest {
    fn default() -> Self {
        Self {
            n: 10,
            surface: None,
            session: None,
            budget: Budget::default(),
            context: Vec::new(),
            filters: Vec::new(),
            max_age: None,
            exclude: Vec::new(),
            candidates: None,
            repeats: None,
            at: None,
        }
    }
}

impl ListRequest {
    /// Whether it leaves out items that the person could otherwise be shown.
    pub fn is_narrowed(&self) -> bool {
        let has_filter = self.filters.iter().any(|filter| !filter.0.is_empty());
        has_filter || self.max_age.is_some() || !self.exclude.is_empty() || self.candidates.is_some()
    }

    pub fn check(&self) -> Result<(), Invalid> {
        check_list_length("n", self.n)?;
        check_count("context", self.context.len())?;
        check_count("filter", self.filters.iter().map(|filter| filter.0.len()).sum())?;
        let ids = [
            ("surface", self.surface.as_slice()),
            ("session", self.session.as_slice()),
            ("exclude", &self.exclude),
            ("candidates", self.candidates.as_deref().unwrap_or_default()),
        ];
        for (field, ids) in ids {
            check_count(field, ids.len())?;
            ids.iter().try_for_each(|id| check_id(field, id))?;
        }
        self.filters.iter().try_for_each(Filter::check)?;
        self.budget.check()
    }
}
