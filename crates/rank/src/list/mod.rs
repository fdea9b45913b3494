//! From a model and one person's evidence to their list: gather, gate, score.

mod gate;
mod gather;
mod parts;
mod taste;

use sought_core::evidence::Evidence;
use sought_core::{Catalogue, Config, ItemId, Time};

use self::gate::Admitted;
pub use self::gate::{Exclusion, Gate};
pub(crate) use self::gather::best_items;
pub use self::parts::{Part, Parts};
pub(crate) use self::taste::{Scratch, Taste};
use crate::Model;
use crate::acts::{Act, acts};
use crate::model::name_order;

/// Makes lists on one thread.
pub struct Ranker<'a> {
    model: &'a Model,
    catalogue: &'a Catalogue,
    config: &'a Config,
    scratch: Scratch,
    /// The items that the model does not know, in the order in which they fill a list.
    unlearned: std::cell::OnceCell<Vec<ItemId>>,
}

/// Whom a list is for: what they are drawn to, and what they must not be shown.
pub struct Seeker<'a> {
    taste: Taste,
    pub gate: Gate<'a>,
}

pub type Slate = Vec<Listed>;

pub struct Listed {
    item: Admitted,
    pub parts: Parts,
}

impl Listed {
    pub fn item(&self) -> ItemId {
        self.item.id()
    }
}

/// How much of a score comes from one item that the person chose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Because {
    pub item: ItemId,
    pub contribution: f64,
}

impl<'a> Ranker<'a> {
    pub fn new(model: &'a Model, catalogue: &'a Catalogue, config: &'a Config) -> Self {
        Self { model, catalogue, config, scratch: Scratch::new(model), unlearned: Default::default() }
    }

    /// A person, as their evidence has them at `now`.
    pub fn person<'g>(&mut self, evidence: &[Evidence], gate: Gate<'g>, now: Time) -> Seeker<'g> {
        let mut own = Vec::with_capacity(evidence.len());
        own.extend(acts(evidence, |id| self.model.items.place(id)));
        Seeker { taste: Taste::new(self.model, &own, now, &self.config.evidence, &mut self.scratch), gate }
    }

    /// Someone who has just chosen `item`, and nothing else.
    pub fn admirer_of<'g>(&mut self, item: ItemId, gate: Gate<'g>, now: Time) -> Seeker<'g> {
        let act = self.model.items.place(item).map(|item| Act { item, weight: 1.0, time: Some(now) });
        let taste = Taste::new(self.model, act.as_slice(), now, &self.config.evidence, &mut self.scratch);
        Seeker { taste, gate: gate.without(item) }
    }

    /// The best `n` for each. Many at once are faster, and give the same lists as one at a time.
    pub fn slates(&self, seekers: &[Seeker], n: usize) -> Vec<Slate> {
        let ids = &self.model.items.ids;
        let tastes: Vec<&Taste> = seekers.iter().map(|seeker| &seeker.taste).collect();
        let best = best_items(self.model, &tastes, n, |seeker, item| {
            seekers[seeker].gate.admit(ids[item as usize]).is_ok()
        });
        let slate = |(seeker, best): (&Seeker, Vec<u32>)| {
            let list =
                |item| Some(Listed { item: seeker.gate.admit(item).ok()?, parts: self.parts(seeker, item) });
            let mut slate: Slate = best.iter().filter_map(|&item| list(ids[item as usize])).collect();
            if slate.len() < n || slate.iter().any(|listed| listed.parts.is_against()) {
                slate.extend(self.unlearned().iter().copied().filter_map(list).take(n));
            }
            slate.sort_by(|a, b| b.parts.score().total_cmp(&a.parts.score()));
            slate.truncate(n);
            slate
        };
        seekers.iter().zip(best).map(slate).collect()
    }

    pub fn parts(&self, seeker: &Seeker, item: ItemId) -> Parts {
        match self.model.items.place(item) {
            Some(place) => seeker.taste.parts(self.model, place),
            None if self.catalogue.item(item).is_some() => Parts::default(),
            // It exists only because it was shown, which must not win it a place over any other.
            None => Parts::from([(Part::NeverChosen, -4.0)]),
        }
    }

    /// Splits the item's interest and intent among the person's choices, the greatest first.
    pub fn because(&self, seeker: &Seeker, item: ItemId) -> Vec<Because> {
        let shares = self.model.items.place(item).map(|place| seeker.taste.contributions(self.model, place));
        let mut shares = shares.unwrap_or_default();
        shares.retain(|share| share.value != 0.0);
        shares.sort_by(|a, b| b.value.total_cmp(&a.value));
        let ids = &self.model.items.ids;
        shares
            .iter()
            .map(|share| Because { item: ids[share.index as usize], contribution: share.value.into() })
            .collect()
    }

    fn unlearned(&self) -> &[ItemId] {
        self.unlearned.get_or_init(|| {
            let mut ids: Vec<_> =
                self.catalogue.ids().filter(|&id| self.model.items.place(id).is_none()).collect();
            ids.sort_by_cached_key(|&id| name_order(self.catalogue.name(id)));
            ids
        })
    }
}
