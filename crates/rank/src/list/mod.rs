//! From a model and one person's evidence to their list: gather, gate, score, fit.

mod fit;
mod gate;
mod gather;
mod neighbours;
mod occasion;
mod parts;
mod seeker;
mod series;
mod sway;
mod taste;

use std::cmp::Reverse;
use std::sync::OnceLock;

use sought_core::{ItemId, Time};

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
        let (ids, is_only_named) = (&self.model.items.ids, self.occasion.shortlist.is_some());
        let admit = |number: usize, item| seekers[number].gate.admit(item).filter(|_| allows(number, item));
        let searches: Vec<Search> = seekers
            .iter()
            .map(|seeker| Search {
                taste: &seeker.taste,
                n,
                named: &seeker.named,
                shortlist: seeker.shortlist.as_deref(),
            })
            .collect();
        let best = best_items(self.model, &searches, |number, place, score| {
            let (Seeker { gate, sway, .. }, item) =
                (seekers[number], admit(number, ids[place as usize])?.id());
            let mut parts = Parts::from([(Part::Interest, score)]);
            sway.apply(item, &mut parts, gate);
            // The search needs a worth that is no greater than the score.
            Some(parts.sum().min(parts.sum() / sway.headroom()) as f32)
        });
        let slate = |(number, best): (usize, Vec<sought_linalg::Entry>)| {
            let seeker = seekers[number];
            let list = |item| Some(Listed { item: admit(number, item)?, parts: self.parts(seeker, item) });
            let items = best
                .iter()
                .map(|entry| ids[entry.index as usize])
                .chain(seeker.named_unlearned.iter().copied());
            let mut slate: Slate = items.filter_map(list).collect();
            if !is_only_named && slate.iter().filter(|listed| listed.parts.sum() > 0.0).count() < n {
                let rest = self
                    .unlearned()
                    .iter()
                    .filter(|item| seeker.named_unlearned.binary_search(item).is_err());
                // All of these score the same, unless they are demoted.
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

    fn sort(&self, slate: &mut Slate) {
        slate.sort_by(|a, b| {
            b.parts
                .sum()
                .total_cmp(&a.parts.sum())
                .then_with(|| self.tie_break(a.item()).cmp(&self.tie_break(b.item())))
        });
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
