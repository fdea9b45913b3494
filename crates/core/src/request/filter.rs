//! Which items a request is about.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::limits::check_id;
use crate::{Catalogue, Invalid, ItemId, Key, Target};

/// Targets and labels. An item must match one term of each kind or key, and none that starts with `!`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Filter(pub Vec<String>);

/// Filters, in the numbers of one catalogue.
#[derive(Clone, Debug, Default)]
pub struct Sieve {
    required: Vec<HashSet<Key>>,
    refused: HashSet<Key>,
}

impl Filter {
    pub fn check(&self) -> Result<(), Invalid> {
        self.0.iter().try_for_each(|term| match term.trim_start_matches('!').split_once(':') {
            Some((key, name)) => check_id("filter", key).and(check_id("filter", name)),
            None => check_id("filter", term.trim_start_matches('!')),
        })
    }
}

impl Sieve {
    /// Lets through only what also passes `filter`.
    pub fn add(&mut self, filter: &Filter, catalogue: &Catalogue) {
        let mut by_kind = BTreeMap::<String, HashSet<Key>>::new();
        for written in &filter.0 {
            let term = written.strip_prefix('!').unwrap_or(written);
            let target = term.parse::<Target>().ok();
            let keys =
                target.iter().filter_map(|target| catalogue.key(target)).chain(catalogue.label_key(term));
            if term.len() < written.len() {
                self.refused.extend(keys);
            } else {
                let label_key = || term.split(':').next().unwrap_or_default().into();
                let kind = target.as_ref().map_or_else(label_key, |target| target.kind.to_string());
                by_kind.entry(kind).or_default().extend(keys);
            }
        }
        self.required.extend(by_kind.into_values());
    }

    pub fn keep_only(&mut self, items: impl Iterator<Item = ItemId>) {
        self.required.push(items.map(Key::Item).collect());
    }

    pub fn refuse(&mut self, items: impl Iterator<Item = ItemId>) {
        self.refused.extend(items.map(Key::Item));
    }

    #[inline]
    pub fn passes(&self, item: ItemId, catalogue: &Catalogue) -> bool {
        let is_in = |keys: &HashSet<Key>| catalogue.keys(item).any(|key| keys.contains(&key));
        self.required.iter().all(is_in) && (self.refused.is_empty() || !is_in(&self.refused))
    }

    /// At most `most` items, some perhaps twice, among which are all that pass.
    pub fn shortlist(&self, most: usize, catalogue: &Catalogue) -> Option<Vec<ItemId>> {
        let size = |keys: &&HashSet<Key>| keys.iter().map(|key| catalogue.members(key).len()).sum::<usize>();
        let narrowest = self.required.iter().min_by_key(size).filter(|keys| size(keys) <= most)?;
        Some(narrowest.iter().flat_map(|key| catalogue.members(key)).copied().collect())
    }
}
