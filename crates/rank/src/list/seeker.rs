//! Whom a list is for: what draws them, what sways them, and what they must not be shown.

use std::cell::OnceCell;

use sought_core::declaration::{Held, Type};
use sought_core::evidence::Position;
use sought_core::{ItemId, Key, Measure};
use sought_linalg::TopK;

use super::occasion::NARROW;
use super::sway::{Cause, Sway, Yardstick};
use super::{Gate, Listed, Part, Parts, Person, Ranker, Search, Taste, best_items, received};
use crate::Model;
use crate::acts::{Act, Prompt, acts};
use crate::reception::{Outlook, outcomes};

const PAR_PLACE: usize = 10;
/// As a share of the best score. In a small catalogue, anything is in the top ten.
const SMALLEST_PAR: f64 = 0.4;
const SMALLEST_BEST: f64 = 0.02;

pub struct Seeker<'a> {
    pub gate: Gate<'a>,
    pub(super) taste: Taste,
    pub(super) outlook: Option<Outlook<'a>>,
    pub(super) sway: Sway<'a>,
    /// The places of the items that a search must judge one by one, and those that have no place.
    pub(super) named: Vec<u32>,
    pub(super) named_unlearned: Vec<ItemId>,
    /// If few items can pass the gate, their places.
    pub(super) shortlist: Option<Vec<u32>>,
}

/// How much of a score comes from one item that the person chose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Because {
    pub item: ItemId,
    pub contribution: f64,
}

impl<'a> Ranker<'a> {
    pub fn seeker<'p>(&self, person: &'p Person) -> Seeker<'p>
    where
        'a: 'p,
    {
        self.prepare(person, &self.acts_of(person), true)
    }

    /// Someone who has chosen `item` and nothing else, or nothing at all, with the person's refusals.
    pub fn admirer_of<'p>(&self, item: Option<ItemId>, person: &'p Person) -> Seeker<'p>
    where
        'a: 'p,
    {
        let act = item.and_then(|item| self.model.items.place(item)).map(Act::just_now);
        self.prepare(person, act.as_slice(), false)
    }

    /// The person, or for a list of similar items, an admirer of its `anchor`.
    pub fn seeker_near<'p>(&self, anchor: Option<ItemId>, person: &'p Person) -> Seeker<'p>
    where
        'a: 'p,
    {
        if anchor.is_some() { self.admirer_of(anchor, person) } else { self.seeker(person) }
    }

    /// Their deliberate acts and the items that they said they like, but for those that they dislike.
    fn acts_of(&self, person: &Person) -> Vec<Act> {
        let place = |id| self.model.items.place(id);
        let mut own = Vec::with_capacity(person.evidence.len());
        own.extend(acts(&person.evidence, place));
        let said = person
            .standing
            .held()
            .iter()
            .filter(|held| held.is_in_force() && held.declaration.event_id().is_none());
        let on_item = |held: &Held| if let Key::Item(item) = held.key? { place(item) } else { None };
        let (before, mut disliked) = (own.len(), Vec::new());
        for (item, held) in said.filter_map(|held| Some((on_item(held)?, held))) {
            if held.declaration.r#type == Type::Dislike {
                disliked.push(item);
            } else if held.declaration.r#type.lifts()
                && held.declaration.purpose.is_none()
                && held.weight > 0.0
            {
                own.push(Act {
                    item,
                    weight: held.weight as f32,
                    time: held.declaration.time,
                    prompt: Prompt::Own,
                });
            }
        }
        if own.len() > before || !disliked.is_empty() {
            disliked.sort_unstable();
            own.retain(|act| disliked.binary_search(&act.item).is_err());
            own.sort_by_key(|act| act.time);
        }
        own
    }

    fn prepare<'p>(&self, person: &'p Person, acts: &[Act], is_their_own: bool) -> Seeker<'p>
    where
        'a: 'p,
    {
        let (model, fold, gate) = (self.model, &self.occasion.fold, Gate::new(self.occasion, person));
        let taste = Taste::new(model, acts, fold.now, &fold.config.evidence);
        let outlook = model.reception.as_deref().filter(|_| is_their_own).map(|reception| {
            let outcomes = outcomes(&person.evidence);
            Outlook::new(reception, fold.catalogue, model.items(), outcomes, fold.now, &fold.config.evidence)
        });
        let yardstick = OnceCell::new();
        let measure = || *yardstick.get_or_init(|| yardstick_of(&taste, outlook.as_ref(), model));
        // The fixed rule would count the same exposures again.
        let tiring =
            if outlook.as_ref().is_some_and(Outlook::measures_fatigue) { &[] } else { &person.evidence[..] };
        let sway = Sway::new(self.occasion, tiring, &gate, model, &measure);
        let sway = if is_their_own { sway.with_lifts(&gate, &measure) } else { sway };
        let place = |&item: &ItemId| model.items.place(item);
        let named: Vec<ItemId> = match &self.occasion.shortlist {
            Some(items) => {
                items.iter().copied().filter(|item| place(item).is_none() || sway.raises(*item)).collect()
            }
            None => sway.raised().collect(),
        };
        let unrefused = || person.standing.shortlist(fold.catalogue.id_count() / NARROW, fold.catalogue);
        let shortlist = self.occasion.shortlist.clone().or_else(unrefused);
        Seeker {
            gate,
            taste,
            outlook,
            sway,
            named: in_order(named.iter().filter_map(place)),
            named_unlearned: in_order(named.iter().copied().filter(|item| place(item).is_none())),
            shortlist: shortlist.map(|items| in_order(items.iter().filter_map(place))),
        }
    }

    pub fn parts(&self, seeker: &Seeker, item: ItemId) -> Parts {
        // It exists only because it was shown, which must not win it a place over any other.
        let is_only_shown =
            self.model.items.place(item).is_none() && self.occasion.fold.catalogue.item(item).is_none();
        let mut parts = seeker.taste.parts(self.model, item);
        if let Some(outlook) = seeker.outlook.as_ref().filter(|_| !is_only_shown) {
            parts = received::parts(outlook, item, parts);
        }
        seeker.sway.apply(item, &mut parts, &seeker.gate);
        if is_only_shown && parts.sum() <= 0.0 {
            parts.add(Part::NeverChosen, -4.0);
        }
        parts
    }

    /// The chance of a deliberate act, were the item shown at this position or at an ordinary one.
    pub fn preference(&self, seeker: &Seeker, item: ItemId, position: Option<Position>) -> Option<Measure> {
        let outlook = seeker.outlook.as_ref()?;
        outlook.chance(|| outlook.signals(item, seeker.taste.score(self.model, item)), position)
    }

    /// The choice to name as the reason for an item.
    pub fn chief_cause(&self, seeker: &Seeker, listed: &Listed) -> Option<ItemId> {
        let items = &self.model.items;
        let place = seeker.taste.chief_cause(self.model, items.place(listed.item())?, &listed.parts)?;
        Some(items.ids[place as usize])
    }

    /// Splits the item's interest and intent among the person's choices, the greatest first.
    pub fn because(&self, seeker: &Seeker, item: ItemId) -> Vec<Because> {
        let shares = self.model.items.place(item).map(|place| seeker.taste.contributions(self.model, place));
        let mut shares = shares.unwrap_or_default();
        if let Some(outlook) = &seeker.outlook {
            let own = |parts: Parts| (parts.get(Part::Interest) + parts.get(Part::Intent)) as f32;
            let parts = seeker.taste.parts(self.model, item);
            let scale = own(received::parts(outlook, item, parts)) / own(parts);
            shares.iter_mut().for_each(|share| share.value *= if scale.is_finite() { scale } else { 0.0 });
        }
        shares.retain(|share| share.value != 0.0);
        shares.sort_by(|a, b| b.value.total_cmp(&a.value));
        let ids = &self.model.items.ids;
        shares
            .iter()
            .map(|share| Because { item: ids[share.index as usize], contribution: share.value.into() })
            .collect()
    }
}

impl Seeker<'_> {
    pub(super) fn search(&self, n: usize) -> Search<'_> {
        Search { shortlist: self.shortlist.as_deref(), ..Search::of(&self.taste, n) }
    }

    /// The sum of an item's parts, if those of the models come to `score`.
    #[inline]
    pub(super) fn swayed(&self, item: ItemId, score: f32) -> f64 {
        let mut parts = Parts::from([(Part::Interest, score)]);
        self.sway.apply(item, &mut parts, &self.gate);
        parts.sum()
    }

    /// The group to name as the reason for the item's affinity.
    pub fn favourite_group(&self, item: ItemId) -> Option<Key> {
        self.outlook.as_ref()?.favourite_group(item)
    }

    /// What lifts the item most.
    pub fn cause(&self, item: ItemId) -> Option<&Cause> {
        self.sway.cause(item)
    }
}

/// Each once.
fn in_order<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    values.dedup();
    values
}

fn yardstick_of(taste: &Taste, outlook: Option<&Outlook>, model: &Model) -> Yardstick {
    let search = Search::of(taste, PAR_PLACE);
    let top = match outlook {
        None => best_items(model, &[search], |_, item, score| (!taste.has_acted_on(item)).then_some(score))
            .concat(),
        Some(outlook) => {
            let if_new =
                |item| model.items.place(item).is_none_or(|place| !taste.has_acted_on(place)).then_some(1.0);
            let mut top = TopK::new(PAR_PLACE);
            received::candidates(model, outlook, search, Vec::new(), if_new)
                .for_each(|(item, worth)| top.offer(item.0, worth));
            top.best().to_vec()
        }
    };
    let [best, last] = [top.first(), top.last()].map(|entry| entry.map_or(0.0, |entry| entry.value.into()));
    let best = SMALLEST_BEST.max(best);
    Yardstick { par: last.max(SMALLEST_PAR * best), best }
}
