//! From a model and one person's evidence to their list: gather, gate, score, fit, explore.

mod best;
mod explore;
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

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use sought_core::ItemId;

pub use self::explore::{Lottery, Pick, draft};
use self::gate::Admitted;
pub use self::gate::{Exclusion, Gate};
pub(crate) use self::gather::{Search, best_items};
pub use self::occasion::{Occasion, Person};
pub use self::parts::{Part, Parts};
pub use self::seeker::{Because, Seeker};
pub use self::sway::Cause;
pub(crate) use self::taste::Taste;
use crate::Model;
use crate::model::newest_first;

/// The items that one model does not know of one catalogue, worked out when first needed.
#[derive(Default)]
pub struct Unlearned {
    all: OnceLock<Vec<ItemId>>,
    newcomers: OnceLock<Vec<ItemId>>,
    rival: OnceLock<Arc<Unlearned>>,
}

impl Unlearned {
    /// The same for the model's rival.
    pub fn rival(&self) -> Arc<Self> {
        self.rival.get_or_init(Arc::default).clone()
    }
}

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
        self.best(seekers, n, allows)
            .iter()
            .zip(seekers)
            .map(|(best, seeker)| self.listed(seeker, best))
            .collect()
    }

    fn listed(&self, seeker: &Seeker, items: &[Admitted]) -> Slate {
        let mut slate: Slate = items.iter().map(|&item| self.list(seeker, item)).collect();
        self.sort(&mut slate);
        slate
    }

    fn list(&self, seeker: &Seeker, item: Admitted) -> Listed {
        Listed { item, parts: self.parts(seeker, item.id()) }
    }

    fn sort(&self, slate: &mut Slate) {
        slate.sort_by(|a, b| self.order((a.parts.sum(), a.item()), (b.parts.sum(), b.item())));
    }

    /// The better comes first.
    fn order(&self, a: (f64, ItemId), b: (f64, ItemId)) -> Ordering {
        b.0.total_cmp(&a.0).then_with(|| self.tie_break(a.1).cmp(&self.tie_break(b.1)))
    }

    fn tie_break(&self, item: ItemId) -> impl Ord {
        newest_first(self.occasion.fold.catalogue, item)
    }

    fn unlearned(&self) -> &[ItemId] {
        self.unlearned.all.get_or_init(|| {
            let is_unlearned = |&id: &ItemId| self.model.items.place(id).is_none();
            let mut ids: Vec<_> = self.occasion.fold.catalogue.ids().filter(is_unlearned).collect();
            ids.sort_by_cached_key(|&id| self.tie_break(id));
            ids
        })
    }

    fn newcomers(&self) -> &[ItemId] {
        let fold = &self.occasion.fold;
        self.unlearned.newcomers.get_or_init(|| self.model.items.newcomers(fold.catalogue))
    }
}
