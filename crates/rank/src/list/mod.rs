//! From a model and one person's evidence to their list: gather, gate, score, fit.

mod fit;
mod gate;
mod gather;
mod neighbours;
mod occasion;
mod parts;
mod received;
mod seeker;
mod series;
mod sway;
mod taste;

use std::cmp::{Ordering, Reverse};
use std::sync::OnceLock;

use foldhash::HashSet;
use sought_core::{ItemId, Time};
use sought_linalg::Entry;

use self::gate::Admitted;
pub use self::gate::{Exclusion, Gate};
pub(crate) use self::gather::{Search, best_items};
pub use self::occasion::{Occasion, Person};
pub use self::parts::{Part, Parts};
pub use self::seeker::{Because, Seeker};
pub use self::sway::Cause;
pub(crate) use self::taste::Taste;
use crate::Model;
use crate::model::name_order;

/// Up to this many, all the items of a narrow request are scored by the reception model.
const MOST_SCORED_WHOLE: usize = 1000;
/// A demoted item is scored only if the models put it this far ahead of the rest.
const DEMOTED_FAVOUR: f32 = 0.01;

/// The items that one model does not know of one catalogue, worked out when first needed.
pub type Unlearned = OnceLock<Vec<ItemId>>;

/// Makes lists on one thread.
pub struct Ranker<'a> {
    model: &'a Model,
    occasion: &'a Occasion<'a>,
    unlearned: &'a Unlearned,
}

pub type Slate = Vec<Listed>;

#[derive(Clone)]
pub struct Listed {
    item: Admitted,
    pub parts: Parts,
}

impl Listed {
    pub fn item(&self) -> ItemId {
        self.item.id()
    }
}

impl<'a> Ranker<'a> {
    pub fn new(model: &'a Model, occasion: &'a Occasion, unlearned: &'a Unlearned) -> Self {
        Self { model, occasion, unlearned }
    }

    /// A list for each. Many at once are faster, and give the same lists as one at a time.
    pub fn slates(&self, seekers: &[Seeker]) -> Vec<Slate> {
        if self.occasion.request.budget.is_limited() {
            return seekers.iter().map(|seeker| self.afforded(seeker)).collect();
        }
        let best = self.gather(&seekers.iter().collect::<Vec<_>>(), self.occasion.request.n, |_, _| true);
        seekers.iter().zip(best).map(|(seeker, best)| self.varied(seeker, best)).collect()
    }

    /// The best `n` for each, of the items that pass their gate and `allows(place in seekers, item)`.
    fn gather(&self, seekers: &[&Seeker], n: usize, allows: impl Fn(usize, ItemId) -> bool) -> Vec<Slate> {
        let admit = |number: usize, item| seekers[number].gate.admit(item).filter(|_| allows(number, item));
        let passes = |number, item| admit(number, item).is_some();
        let received =
            |(number, seeker): (usize, &&Seeker)| self.best_received(seeker, n, |item| passes(number, item));
        let best: Option<Vec<_>> = seekers.iter().enumerate().map(received).collect();
        let best = best.unwrap_or_else(|| self.best_by_models(seekers, n, passes));
        let slate = |(number, best): (usize, Vec<ItemId>)| {
            let seeker = seekers[number];
            let list = |item| Some(Listed { item: admit(number, item)?, parts: self.parts(seeker, item) });
            let mut slate: Slate = best.into_iter().filter_map(list).collect();
            if self.occasion.shortlist.is_none()
                && slate.iter().filter(|listed| listed.parts.sum() > 0.0).count() < n
            {
                let listed: HashSet<ItemId> = slate.iter().map(Listed::item).collect();
                let rest = self.unlearned().iter().filter(|item| !listed.contains(item));
                // The models tell none of these apart, unless they are demoted.
                let mut plain = 0;
                slate.extend(rest.copied().filter_map(list).take_while(|listed| {
                    plain += usize::from(listed.parts.get(Part::Demotion) == 0.0);
                    plain <= n
                }));
            }
            self.sort(&mut slate);
            slate.truncate(n);
            slate
        };
        best.into_iter().enumerate().map(slate).collect()
    }

    /// The exact best `n` of the items that the models know, and the named ones that they do not.
    fn best_by_models(
        &self,
        seekers: &[&Seeker],
        n: usize,
        passes: impl Fn(usize, ItemId) -> bool,
    ) -> Vec<Vec<ItemId>> {
        let ids = &self.model.items.ids;
        let searches: Vec<Search> =
            seekers.iter().map(|seeker| Search { named: &seeker.named, ..seeker.search(n) }).collect();
        let best = best_items(self.model, &searches, |number, place, score| {
            let (seeker, item) = (seekers[number], ids[place as usize]);
            let worth = passes(number, item).then(|| seeker.swayed(item, score))?;
            // The search needs a worth that is no greater than the score.
            Some(worth.min(worth / seeker.sway.headroom()) as f32)
        });
        let items = |(best, seeker): (Vec<Entry>, &&Seeker)| {
            best.iter()
                .map(|entry| ids[entry.index as usize])
                .chain(seeker.named_unlearned.iter().copied())
                .collect()
        };
        best.into_iter().zip(seekers).map(items).collect()
    }

    /// The best `n` of the likeliest items, if the seeker has a reception model.
    fn best_received(
        &self,
        seeker: &Seeker,
        n: usize,
        passes: impl Fn(ItemId) -> bool,
    ) -> Option<Vec<ItemId>> {
        let (outlook, ids) = (seeker.outlook.as_ref()?, &self.model.items.ids);
        let few = seeker.shortlist.iter().filter(|places| places.len() <= MOST_SCORED_WHOLE).flatten();
        let named = seeker.named.iter().chain(few).map(|&place| ids[place as usize]);
        let named = named.chain(seeker.named_unlearned.iter().copied()).collect();
        let favour =
            |item| passes(item).then(|| if seeker.sway.demotes(item) { DEMOTED_FAVOUR } else { 1.0 });
        let candidates = received::candidates(self.model, outlook, seeker.search(n), named, favour);
        let mut scored: Vec<_> = candidates.map(|(item, worth)| (seeker.swayed(item, worth), item)).collect();
        if scored.len() > n {
            scored.select_nth_unstable_by(n, |&a, &b| self.order(a, b));
        }
        Some(scored.into_iter().take(n).map(|(_, item)| item).collect())
    }

    fn sort(&self, slate: &mut Slate) {
        slate.sort_by(|a, b| self.order((a.parts.sum(), a.item()), (b.parts.sum(), b.item())));
    }

    /// The better comes first.
    fn order(&self, a: (f64, ItemId), b: (f64, ItemId)) -> Ordering {
        b.0.total_cmp(&a.0).then_with(|| self.tie_break(a.1).cmp(&self.tie_break(b.1)))
    }

    fn tie_break(&self, item: ItemId) -> (Reverse<Option<Time>>, (u64, &str)) {
        let catalogue = self.occasion.fold.catalogue;
        (Reverse(catalogue.item(item).and_then(|item| item.published)), name_order(catalogue.name(item)))
    }

    fn unlearned(&self) -> &[ItemId] {
        self.unlearned.get_or_init(|| {
            let is_unlearned = |&id: &ItemId| self.model.items.place(id).is_none();
            let mut ids: Vec<_> = self.occasion.fold.catalogue.ids().filter(is_unlearned).collect();
            ids.sort_by_cached_key(|&id| self.tie_break(id));
            ids
        })
    }
}
