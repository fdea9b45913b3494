//! How each item and group has been received, by everyone together.

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sought_core::{Catalogue, ItemId, Key, Span, Time};

use super::positions::Positions;
use super::signals::Family;
use super::tally::{Caution, Tally};
use super::{Outcome, Signal, Signals, Weights, meetings};
use crate::model::name_order;

const CAUTION: Caution = Caution { takes: 8.0, plays: 5.0 };
/// Of a group's items, and of all.
const MOST_LEADERS: usize = 500;
const PEOPLE_AT_A_TIME: usize = 4096;

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub positions: Positions,
    pub(super) usual_strength: f64,
    /// Uptake and satisfaction, by id.
    items: Vec<[f32; 2]>,
    /// By identity, because another process may number the groups otherwise.
    groups: HashMap<String, Group>,
    /// The best received first, whether or not anyone has met them.
    pub(super) leaders: Vec<ItemId>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Group {
    pub merits: [f32; 2],
    pub leaders: Vec<ItemId>,
}

impl Record {
    /// From each person's outcomes. It has no leaders yet.
    pub fn count(people: &[&[Outcome]], catalogue: &Catalogue) -> Self {
        let positions = Positions::count(people.iter().copied().flatten());
        let (mut items, mut all) = (vec![Tally::default(); catalogue.id_count()], Tally::default());
        for people in people.chunks(PEOPLE_AT_A_TIME) {
            let met = |outcomes: &&[Outcome]| {
                meetings(outcomes.iter().copied(), &positions, Time::START, Span::days(1))
            };
            for (item, meeting) in people.par_iter().map(met).collect::<Vec<_>>().into_iter().flatten() {
                items[item.index()] += meeting.tally;
                all += meeting.tally;
            }
        }
        let mut groups = HashMap::<Key, Tally>::default();
        for item in catalogue.ids() {
            families(catalogue, item)
                .for_each(|(_, key)| *groups.entry(key).or_default() += items[item.index()]);
        }
        let usual_strength = all.mean_strength();
        let group = |(key, tally): (Key, Tally)| {
            let merits = tally.merits(usual_strength, CAUTION);
            (catalogue.identity(key).into(), Group { merits, leaders: Vec::new() })
        };
        Self {
            items: items.iter().map(|tally| tally.merits(usual_strength, CAUTION)).collect(),
            groups: groups.into_iter().map(group).collect(),
            leaders: Vec::new(),
            positions,
            usual_strength,
        }
    }

    /// Finds the best of the items on offer.
    pub fn with_leaders(mut self, weights: &Weights, catalogue: &Catalogue, now: Time) -> Self {
        let merit = |item| (weights.merit(Signal::Models, &self.signals(catalogue, item, |_, _| {})), item);
        let mut order: Vec<_> =
            catalogue.ids().filter(|&item| catalogue.offers(item, now)).map(merit).collect();
        let tie_break = |item| name_order(catalogue.name(item));
        order.par_sort_unstable_by(|a, b| {
            b.0.total_cmp(&a.0).then_with(|| tie_break(a.1).cmp(&tie_break(b.1)))
        });
        self.leaders = order.iter().map(|&(_, item)| item).take(MOST_LEADERS).collect();
        for (_, item) in order {
            for (_, key) in families(catalogue, item) {
                let group = self.groups.get_mut(catalogue.identity(key));
                group
                    .filter(|group| group.leaders.len() < MOST_LEADERS)
                    .into_iter()
                    .for_each(|group| group.leaders.push(item));
            }
        }
        self
    }

    #[inline]
    pub(super) fn group(&self, catalogue: &Catalogue, key: Key) -> Option<&Group> {
        self.groups.get(catalogue.identity(key))
    }

    /// What everyone's outcomes say of the item. For each of its groups, `add_own` may add to the
    /// family's three signals from the person. A family's signals are the mean of its groups'.
    #[inline]
    pub(super) fn signals(
        &self,
        catalogue: &Catalogue,
        item: ItemId,
        add_own: impl Fn(Key, &mut [f32]),
    ) -> Signals {
        let (mut signals, mut counts) = (Signals::default(), [0.0f32; 2]);
        add(
            &mut signals[Signal::ItemUptake as usize..],
            self.items.get(item.index()).map_or(&[], |merits| merits),
        );
        for (family, key) in families(catalogue, item) {
            counts[family as usize] += 1.0;
            add(
                &mut signals[family.shared() as usize..],
                self.group(catalogue, key).map_or(&[], |group| &group.merits),
            );
            add_own(key, &mut signals[family.own() as usize..]);
        }
        for (family, count) in
            [Family::Maker, Family::Subject].into_iter().zip(counts).filter(|&(_, count)| count > 1.0)
        {
            let (shared, own) = (family.shared() as usize, family.own() as usize);
            (shared..shared + 2).chain(own..own + 3).for_each(|at| signals[at] /= count);
        }
        signals
    }
}

#[inline]
pub(super) fn families(catalogue: &Catalogue, item: ItemId) -> impl Iterator<Item = (Family, Key)> {
    catalogue.keys(item).filter_map(|key| Some((Family::of(catalogue.kind(key))?, key)))
}

#[inline]
pub(super) fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
