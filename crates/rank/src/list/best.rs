//! The best items that pass a gate.

use foldhash::HashSet;
use sought_core::ItemId;
use sought_linalg::Entry;

use super::gate::Admitted;
use super::{Part, Ranker, Search, Seeker, best_items, received};

/// Up to this many, all the items of a narrow request are scored by the reception model.
const MOST_SCORED_WHOLE: usize = 1000;
/// A demoted item is scored only if the models put it this far ahead of the rest.
const DEMOTED_FAVOUR: f32 = 0.01;

impl Ranker<'_> {
    /// The best `n` for each in order, of the items that pass their gate and `allows(place in seekers, item)`.
    pub(super) fn best(
        &self,
        seekers: &[&Seeker],
        n: usize,
        allows: impl Fn(usize, ItemId) -> bool,
    ) -> Vec<Vec<Admitted>> {
        let admit = |number: usize, item| seekers[number].gate.admit(item).filter(|_| allows(number, item));
        let passes = |number, item| admit(number, item).is_some();
        let received =
            |(number, seeker): (usize, &&Seeker)| self.by_reception(seeker, |item| passes(number, item));
        let found: Option<Vec<_>> = seekers.iter().enumerate().map(received).collect();
        let found = found.unwrap_or_else(|| self.by_models(seekers, n, passes));
        let finish = |(number, mut found): (usize, Vec<(f64, ItemId)>)| {
            if self.occasion.shortlist.is_none() && found.iter().filter(|&&(sum, _)| sum > 0.0).count() < n {
                let known: HashSet<ItemId> = found.iter().map(|&(_, item)| item).collect();
                let rest =
                    self.unlearned().iter().filter(|&&item| !known.contains(&item) && passes(number, item));
                // The models tell none of these apart, unless they are demoted.
                let mut plain = 0;
                let rest =
                    rest.map(|&item| (self.parts(seekers[number], item), item)).take_while(|(parts, _)| {
                        plain += usize::from(parts.get(Part::Demotion) == 0.0);
                        plain <= n
                    });
                found.extend(rest.map(|(parts, item)| (parts.sum(), item)));
            }
            found.sort_unstable_by(|&a, &b| self.order(a, b));
            found.into_iter().filter_map(|(_, item)| admit(number, item)).take(n).collect()
        };
        found.into_iter().enumerate().map(finish).collect()
    }

    /// The exact best `n` of the items that the models know, and the named ones that they do not.
    fn by_models(
        &self,
        seekers: &[&Seeker],
        n: usize,
        passes: impl Fn(usize, ItemId) -> bool,
    ) -> Vec<Vec<(f64, ItemId)>> {
        let ids = &self.model.items.ids;
        let searches: Vec<Search> =
            seekers.iter().map(|seeker| Search { named: &seeker.named, ..seeker.search(n) }).collect();
        let best = best_items(self.model, &searches, |number, place, score| {
            let (seeker, item) = (seekers[number], ids[place as usize]);
            let sum = passes(number, item).then(|| seeker.swayed(item, score))?;
            // The search needs a worth that is no greater than the score.
            Some(sum.min(sum / seeker.sway.headroom()) as f32)
        });
        let found = |(number, best): (usize, Vec<Entry>)| {
            let seeker = seekers[number];
            let sum = |worth: f64| worth.max(worth * seeker.sway.headroom());
            let learned = best.iter().map(|entry| (sum(entry.value.into()), ids[entry.index as usize]));
            let named = seeker.named_unlearned.iter().filter(|&&item| passes(number, item));
            learned.chain(named.map(|&item| (self.parts(seeker, item).sum(), item))).collect()
        };
        best.into_iter().enumerate().map(found).collect()
    }

    /// The likeliest items for the request, if the seeker has a reception model.
    fn by_reception(&self, seeker: &Seeker, passes: impl Fn(ItemId) -> bool) -> Option<Vec<(f64, ItemId)>> {
        let (outlook, ids) = (seeker.outlook.as_ref()?, &self.model.items.ids);
        let few = seeker.shortlist.iter().filter(|places| places.len() <= MOST_SCORED_WHOLE).flatten();
        let named = seeker.named.iter().chain(few).map(|&place| ids[place as usize]);
        let named = named.chain(seeker.named_unlearned.iter().copied()).collect();
        let favour =
            |item| passes(item).then(|| if seeker.sway.demotes(item) { DEMOTED_FAVOUR } else { 1.0 });
        let candidates =
            received::candidates(self.model, outlook, seeker.search(self.occasion.request.n), named, favour);
        Some(candidates.map(|(item, worth)| (seeker.swayed(item, worth), item)).collect())
    }
}
