//! All that moves a score besides the models: what the person said, the occasion, and the item's age and cost.

use std::sync::Arc;

use foldhash::HashMap;
use sought_core::declaration::{Declaration, Held, Status, Type};
use sought_core::evidence::Evidence;
use sought_core::state::{Fatigue, relevance, saturate};
use sought_core::{ItemId, Key, Kind};

use super::{Gate, Occasion, Part, Parts};
use crate::Model;

/// Older dislikes still exclude their item, but no longer demote those like it.
const MOST_SPREADING_DISLIKES: usize = 200;
/// A lift that has faded below this share is no longer given as the reason.
const FAINTEST_CAUSE: f64 = 0.15;
const HOUR: f64 = 3600.0;

/// Why an item is lifted.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Declared(Arc<Declaration>),
    /// An `interested_later` that has come due.
    Reminder(Arc<Declaration>),
    NextEpisode,
}

/// What a person's scores are like, among the items that they have not acted on.
#[derive(Clone, Copy)]
pub(super) struct Yardstick {
    /// The score that takes an item into their top ten.
    pub par: f64,
    pub best: f64,
}

/// It takes a search to find, and most lists never ask for it.
pub(super) type Measure<'m> = &'m dyn Fn() -> Yardstick;

/// What bears on the items of one target.
#[derive(Clone, Default)]
struct Pull {
    lift: f64,
    cause: Option<Cause>,
    demotion: f64,
    fatigue: f64,
    has_purpose: bool,
    is_context: bool,
}

pub(super) struct Sway<'a> {
    occasion: &'a Occasion<'a>,
    pulls: HashMap<Key, Pull>,
    full_relevance: f64,
    has_demotions: bool,
}

impl<'a> Sway<'a> {
    /// What holds items back, and the request's context.
    pub fn new(
        occasion: &'a Occasion,
        evidence: &[Evidence],
        gate: &Gate,
        model: &Model,
        measure: Measure,
    ) -> Self {
        let (mut sway, fold) = (
            Self { occasion, pulls: HashMap::default(), full_relevance: 0.0, has_demotions: false },
            &occasion.fold,
        );
        let ranking = &fold.config.ranking;
        for &key in &occasion.context {
            sway.pull(key).is_context = true;
            sway.full_relevance = ranking.strong_lift * measure().best;
        }
        for (key, fatigue) in Fatigue::of_all(evidence, fold) {
            let share = if let Key::Item(_) = key { 1.0 } else { ranking.group_fatigue };
            sway.pull(key).fatigue = share * saturate(fatigue.sum);
        }
        let mut disliked = Vec::new();
        for held in gate.standing.held().iter().rev().filter(|held| held.status == Status::InForce) {
            match (held.declaration.r#type, held.key) {
                (Type::Less, Some(key)) => sway.demote(key, ranking.demotion * measure().par * held.weight),
                (Type::Dislike, Some(Key::Item(item))) => {
                    disliked.extend(model.items.place(item).map(|place| (place, held.weight)))
                }
                (Type::Dislike, Some(key)) => {
                    sway.demote(key, ranking.strong_demotion * measure().best * held.weight)
                }
                _ => {}
            }
        }
        for (place, weight) in disliked.into_iter().take(MOST_SPREADING_DISLIKES) {
            for (neighbour, likeness) in model.neighbours(place) {
                sway.demote(Key::Item(neighbour), ranking.demotion * measure().par * weight * likeness);
            }
        }
        sway
    }

    /// Adds what the person asked for, and their next episodes. The `k`th newest of each sort has
    /// `1/√k` of the full lift, so that a long list of saves cannot take every slot.
    pub fn with_lifts(mut self, gate: &Gate, measure: Measure) -> Self {
        let ranking = &self.occasion.fold.config.ranking;
        let strong = || ranking.strong_lift * measure().best;
        let mut counts = HashMap::<Type, f64>::default();
        let is_wish =
            |held: &&Held| held.is_reminder() || (held.is_in_force() && held.declaration.r#type.lifts());
        for held in gate.standing.held().iter().rev().filter(is_wish) {
            let said = &held.declaration;
            let Some(key) =
                held.key.filter(|&key| !matches!(key, Key::Item(item) if gate.has_consumed(item)))
            else {
                continue;
            };
            if said.purpose.is_some() {
                self.pull(key).has_purpose = true;
                self.full_relevance = strong();
                continue;
            }
            let is_strong =
                said.target.kind == Kind::Item && (said.r#type == Type::Save || held.is_reminder());
            let full = if is_strong { strong() } else { ranking.lift * measure().par };
            let count = counts.entry(said.r#type).and_modify(|count| *count += 1.0).or_insert(1.0);
            let cause = if held.is_reminder() { Cause::Reminder } else { Cause::Declared };
            self.lift(key, full, held.weight / count.sqrt(), cause(said.clone()));
        }
        for (count, episodes) in (1..).zip(&gate.bookmarks.next) {
            for &episode in episodes {
                self.lift(Key::Item(episode), strong(), f64::from(count).sqrt().recip(), Cause::NextEpisode);
            }
        }
        self
    }

    /// The items that may score above what the models and freshness give them, some perhaps twice.
    pub fn raised(&self) -> impl Iterator<Item = ItemId> {
        let keys = self.pulls.iter().filter(|(_, pull)| pull.raises());
        keys.flat_map(|(key, _)| self.occasion.fold.catalogue.members(key)).copied()
    }

    pub fn raises(&self, item: ItemId) -> bool {
        !self.pulls.is_empty() && self.pulls_on(item).any(Pull::raises)
    }

    pub fn demotes(&self, item: ItemId) -> bool {
        self.has_demotions && self.pulls_on(item).any(|pull| pull.demotion > 0.0)
    }

    /// The most that an item outside [`raised`](Self::raised) has its score multiplied by.
    pub fn headroom(&self) -> f64 {
        let fold = &self.occasion.fold;
        if fold.catalogue.has_dates() { 1.0 + fold.config.ranking.freshness } else { 1.0 }
    }

    pub fn cause(&self, item: ItemId) -> Option<&Cause> {
        self.pulls_on(item).max_by(|a, b| a.lift.total_cmp(&b.lift))?.cause.as_ref()
    }

    /// Adds its parts to those of the models. The sum still rises with theirs.
    pub fn apply(&self, item: ItemId, parts: &mut Parts, gate: &Gate) {
        let Occasion { fold, request, .. } = self.occasion;
        let (ranking, details) = (&fold.config.ranking, fold.catalogue.item(item));
        let greatest = |value: fn(&Pull) -> f64| self.pulls_on(item).map(value).fold(0.0, f64::max);
        let age = details.and_then(|item| item.published).map(|published| fold.now.since(published));
        parts.scale(
            Part::Freshness,
            age.map_or(0.0, |age| ranking.freshness * ranking.freshness_half_life.remaining_after(age)),
        );
        if !self.pulls.is_empty() {
            let matched = self.pulls_on(item).filter(|pull| pull.is_context).count();
            let relevance = relevance(matched, request, self.pulls_on(item).any(|pull| pull.has_purpose));
            parts.add(Part::Relevance, self.full_relevance * relevance);
            parts.add(Part::Lift, greatest(|pull| pull.lift));
            parts.scale(Part::Fatigue, -greatest(|pull| pull.fatigue));
        }
        let length = details.and_then(|item| item.duration).unwrap_or_default();
        parts.scale(Part::OpportunityCost, -ranking.opportunity_cost * length / (length + HOUR));
        if request.budget.is_limited() {
            parts.scale(Part::Infeasibility, request.budget.feasibility(details) - 1.0);
        }
        if self.has_demotions && !gate.standing.has_saved(item) {
            parts.add(Part::Demotion, -greatest(|pull| pull.demotion));
        }
    }

    fn pulls_on(&self, item: ItemId) -> impl Iterator<Item = &Pull> {
        self.occasion.fold.catalogue.keys(item).filter_map(|key| self.pulls.get(&key))
    }

    fn pull(&mut self, key: Key) -> &mut Pull {
        self.pulls.entry(key).or_default()
    }

    fn demote(&mut self, key: Key, by: f64) {
        self.has_demotions = true;
        let pull = self.pull(key);
        pull.demotion = pull.demotion.max(by);
    }

    fn lift(&mut self, key: Key, full: f64, share: f64, cause: Cause) {
        let pull = self.pull(key);
        if full * share > pull.lift {
            (pull.lift, pull.cause) = (full * share, (share >= FAINTEST_CAUSE).then_some(cause));
        }
    }
}

impl Pull {
    fn raises(&self) -> bool {
        self.lift > 0.0 || self.has_purpose || self.is_context
    }
}
