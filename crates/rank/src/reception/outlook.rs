//! How one person is likely to receive each item.

use foldhash::HashMap;
use sought_core::config::EvidenceRules;
use sought_core::evidence::Position;
use sought_core::{Catalogue, ItemId, Key, Measure, Time};
use sought_linalg::chance;

use super::record::{add, families};
use super::signals::Family;
use super::tally::{Caution, Meeting, Tally};
use super::{Calibration, Outcome, Reception, Signal, Signals, log_odds, meetings};

const CAUTION: Caution = Caution { takes: 2.0, plays: 3.0 };
/// A group with a tenth of a person's unprompted choices has a signal of ln 2.
const CHOICES_SCALE: f64 = 10.0;
/// How many groups of each family are looked into for a list.
const FAVOURITES: usize = 4;
/// Leaders that are taken for each slot from the first favourite maker and subject, and from all.
/// The `k`th favourite gives `1/√k` of that.
const DEPTHS: [f32; 3] = [0.4, 1.6, 0.8];

pub struct Outlook<'a> {
    reception: &'a Reception,
    catalogue: &'a Catalogue,
    /// Makes an ordinary score of the models 1.
    scale: f32,
    usual_odds: f32,
    meetings: HashMap<ItemId, Meeting>,
    /// Their own uptake, satisfaction and choices.
    groups: HashMap<Key, [f32; 3]>,
}

impl<'a> Outlook<'a> {
    /// The models know of `items` items.
    pub fn new(
        reception: &'a Reception,
        catalogue: &'a Catalogue,
        items: usize,
        outcomes: impl Iterator<Item = Outcome>,
        now: Time,
        rules: &EvidenceRules,
    ) -> Self {
        let record = &reception.record;
        let meetings = meetings(outcomes, &record.positions, now, rules.fatigue_half_life);
        let (mut tallies, mut unprompted) = (HashMap::<Key, Tally>::default(), 1.0);
        for (&item, meeting) in &meetings {
            unprompted += meeting.tally.unprompted;
            families(catalogue, item).for_each(|(_, key)| *tallies.entry(key).or_default() += meeting.tally);
        }
        let signals = |(key, tally): (Key, Tally)| {
            let [uptake, satisfaction] = tally.merits(record.usual_strength, CAUTION);
            (key, [uptake, satisfaction, ln_1p((CHOICES_SCALE * tally.unprompted / unprompted) as f32)])
        };
        Self {
            reception,
            catalogue,
            scale: (items as f32).sqrt(),
            usual_odds: log_odds(record.positions.usual),
            groups: tallies.into_iter().map(signals).collect(),
            meetings,
        }
    }

    /// `score` is from the other models.
    #[inline]
    pub fn signals(&self, item: ItemId, score: f32) -> Signals {
        let add_own = |key, sums: &mut [f32]| add(sums, self.groups.get(&key).map_or(&[], |own| own));
        let mut signals = self.reception.record.signals(self.catalogue, item, add_own);
        signals[Signal::Models as usize] = ln_1p(self.scale * score);
        add(&mut signals[Signal::NotIgnored as usize..], &self.staleness(item));
        signals
    }

    /// The chance of a satisfying play, over the chance that an ordinary showing is taken.
    #[inline]
    pub fn worth(&self, signals: &Signals) -> f32 {
        let Reception { weights, record } = self.reception;
        let taken = chance(weights.taken.log_odds(signals) + self.usual_odds);
        taken * chance(weights.satisfied.log_odds(signals)) / record.positions.usual
    }

    /// The chance that it is taken at this position, or at an ordinary one. Only random slots can
    /// vouch for that, so without them there is none.
    pub fn chance(&self, signals: impl FnOnce() -> Signals, position: Option<Position>) -> Option<Measure> {
        let Reception { weights, record } = self.reception;
        let Calibration { shift, error, slots } = weights.calibration?;
        let known = position.map_or(self.usual_odds, |position| log_odds(record.positions.rate(position)));
        let odds = f64::from(weights.taken.log_odds(&signals()) + known + shift);
        let [low, high] = [-1.96, 1.96].map(|errors| Some(odds + errors * f64::from(error)));
        Some(Measure { value: odds, low, high, n: slots }.map(|odds| chance(odds as f32).into()))
    }

    /// Whether it has learned what passing an item over foretells, which a survey cannot teach.
    pub fn measures_fatigue(&self) -> bool {
        self.reception.weights.taken.weights != Signals::default()
    }

    /// About the share of its worth that is left to an item which they have passed over.
    #[inline]
    pub fn novelty(&self, item: ItemId) -> f32 {
        self.reception.weights.merit(Signal::NotIgnored, &self.staleness(item)).exp()
    }

    #[inline]
    fn staleness(&self, item: ItemId) -> [f32; 2] {
        self.meetings.get(&item).map_or([0.0; 2], |met| [-ln_1p(met.ignored), -f32::from(met.is_sampled)])
    }

    /// Items worth scoring for a list of `n`, some perhaps twice: the leaders of their favourite
    /// groups and of all, so far as `admits` takes them.
    pub fn prospects(&self, n: usize, admits: impl Fn(ItemId) -> bool) -> Vec<ItemId> {
        let mut prospects = Vec::with_capacity(12 * n);
        let mut take = |leaders: &[ItemId], depth: f32| {
            // What they have passed over uses up less of the depth, so that it cannot hide the rest.
            let mut left = depth * n as f32;
            prospects.extend(leaders.iter().copied().filter(|&item| admits(item)).take_while(|&item| {
                let had_room = left > 0.0;
                left -= self.novelty(item);
                had_room
            }));
        };
        for family in [Family::Maker, Family::Subject] {
            for (place, leaders) in (1..).zip(self.favourites(family)) {
                take(leaders, DEPTHS[family as usize] / (place as f32).sqrt());
            }
        }
        take(&self.reception.record.leaders, DEPTHS[2]);
        prospects
    }

    /// The leaders of the groups that promise most, of those that they have met.
    fn favourites(&self, family: Family) -> impl Iterator<Item = &'a [ItemId]> {
        let (Reception { record, weights }, catalogue) = (self.reception, self.catalogue);
        let promise = |(&key, own): (&Key, &[f32; 3])| {
            Family::of(catalogue.kind(key)).filter(|&its| its == family)?;
            let group = record.group(catalogue, key)?;
            Some((
                weights.merit(family.own(), own) + weights.merit(family.shared(), &group.merits),
                key,
                group,
            ))
        };
        let mut groups: Vec<_> = self.groups.iter().filter_map(promise).collect();
        groups.sort_unstable_by(|a, b| {
            b.0.total_cmp(&a.0).then_with(|| catalogue.identity(a.1).cmp(catalogue.identity(b.1)))
        });
        groups.into_iter().take(FAVOURITES).map(|(.., group)| &group.leaders[..])
    }

    /// The item's group that has gone down best with them.
    pub fn favourite_group(&self, item: ItemId) -> Option<Key> {
        let merit = |(family, key): (Family, Key)| {
            Some((self.reception.weights.merit(family.own(), self.groups.get(&key)?), key))
        };
        families(self.catalogue, item)
            .filter_map(merit)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, key)| key)
    }
}

/// Of what is above 0. Most values here are 0, which needs no logarithm.
#[inline]
fn ln_1p(value: f32) -> f32 {
    if value > 0.0 { (1.0 + value).ln() } else { 0.0 }
}
