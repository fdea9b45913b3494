//! How far a person has come in each series.

use foldhash::HashMap;
use sought_core::evidence::{Evidence, Fold};
use sought_core::{ItemId, Key, Kind};

#[derive(Clone, Default)]
pub(super) struct Bookmarks {
    /// For each series that they began and that goes on, the number of its next episode.
    next_numbers: HashMap<Key, f64>,
    /// The next episodes of the series that they chose, the one chosen last first.
    pub next: Vec<Vec<ItemId>>,
}

impl Bookmarks {
    pub fn new(evidence: &[Evidence], Fold { catalogue, now, .. }: &Fold) -> Self {
        let mut bookmarks = Self::default();
        if !catalogue.has_groups() {
            return bookmarks;
        }
        let number = |item| catalogue.item(item)?.episode;
        // The highest episode had, and the step of the last deliberate one.
        let mut progress = HashMap::<Key, (f64, Option<usize>)>::default();
        for (step, evidence) in evidence.iter().enumerate().filter(|(_, evidence)| evidence.consumes) {
            let series =
                evidence.fact.item.and_then(|item| catalogue.keys_of_kind(item, Kind::Series).next());
            if let Some((series, number)) =
                series.and_then(|series| Some((series, number(evidence.fact.item?)?)))
            {
                let (highest, chosen) = progress.entry(series).or_insert((number, None));
                *highest = highest.max(number);
                *chosen = (evidence.weight() > 0.0).then_some(step).or(*chosen);
            }
        }
        let mut progress: Vec<_> = progress.into_iter().collect();
        progress.sort_by_key(|&(_, (_, chosen))| std::cmp::Reverse(chosen));
        for (series, (highest, chosen)) in progress {
            let episodes =
                catalogue.members(&series).iter().copied().filter(|&item| catalogue.offers(item, *now));
            let later = episodes.filter(|&item| number(item) > Some(highest));
            if let Some(next) = later.clone().filter_map(number).reduce(f64::min) {
                bookmarks.next_numbers.insert(series, next);
                bookmarks
                    .next
                    .extend(chosen.map(|_| later.filter(|&item| number(item) == Some(next)).collect()));
            }
        }
        bookmarks
    }

    /// Whether the item comes after the next episode of a series that they began.
    #[inline]
    pub fn skips_ahead(&self, item: ItemId, Fold { catalogue, .. }: &Fold) -> bool {
        let is_past = |&next: &f64| catalogue.item(item).and_then(|item| item.episode) > Some(next);
        !self.next_numbers.is_empty()
            && catalogue.keys(item).filter_map(|key| self.next_numbers.get(&key)).any(is_past)
    }
}
