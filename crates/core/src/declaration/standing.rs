//! One person's declarations, as they stand on one occasion.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Declaration, Type, precedence};
use crate::evidence::{Evidence, Fold, Origin};
use crate::ledger::{Damaged, History};
use crate::{Catalogue, ItemId, Key, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has yet to start.
    Pending,
    InForce,
    /// In force, but the person's own acts speak against it. It still excludes, and no longer demotes.
    Doubted,
    /// It expired, and leaves a reminder or a question.
    Lapsed,
}

#[derive(Clone, Debug)]
pub struct Held {
    pub declaration: Arc<Declaration>,
    pub key: Option<Key>,
    pub status: Status,
    /// Its strength, faded to the present.
    pub weight: f64,
    /// Said outright, or by an event of the person's own making. Nothing else overrides a refusal.
    pub is_own_word: bool,
}

impl Held {
    #[inline]
    pub fn is_in_force(&self) -> bool {
        matches!(self.status, Status::InForce | Status::Doubted)
    }

    pub fn is_reminder(&self) -> bool {
        self.status == Status::Lapsed && self.declaration.r#type == Type::InterestedLater
    }

    fn new(declaration: Arc<Declaration>, is_own_word: bool, fold: &Fold) -> Option<Self> {
        let (now, said) = (Some(fold.now), &*declaration);
        let has_come = |time: Option<Time>| time.is_some() && time <= now;
        let (status, fading) = match said.r#type {
            _ if said.time > now || has_come(said.withdrawn) => return None,
            _ if said.start > now => (Status::Pending, None),
            _ if !has_come(said.expiry) => (Status::InForce, said.half_life.zip(said.begins())),
            Type::InterestedLater | Type::KnownDeclined => {
                (Status::Lapsed, Some(fold.config.declarations.reminder_half_life).zip(said.expiry))
            }
            _ => return None,
        };
        let left = fading.map_or(1.0, |(half_life, from)| half_life.remaining_after(fold.now.since(from)));
        let (key, weight) = (fold.catalogue.key(&said.target), said.strength.unwrap_or(1.0) * left);
        Some(Self { declaration, key, status, weight, is_own_word })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// From the oldest to the newest.
    held: Vec<Held>,
    /// Places in `held` of what may exclude.
    refusals: HashMap<Key, Vec<usize>>,
    /// When the person last saved each item, in their own word.
    saves: HashMap<ItemId, Option<Time>>,
}

impl Standing {
    /// `is_in_scope` picks the declarations that apply on this occasion.
    pub fn new(
        fold: &Fold,
        history: &History,
        evidence: &[Evidence],
        is_in_scope: impl Fn(&Declaration) -> bool,
    ) -> Result<Self, Damaged> {
        let said = history.declarations.iter().filter(|said| said.event_id().is_none() && is_in_scope(said));
        let mut held: Vec<Held> = said.filter_map(|said| Held::new(said.clone(), true, fold)).collect();
        for event in evidence.iter().filter(|event| event.class.declares().is_some()) {
            let said = Declaration::of_event(&history.user, event, fold.catalogue)?;
            held.extend(said.and_then(|said| Held::new(said.into(), event.origin == Origin::User, fold)));
        }
        precedence::settle(&mut held);
        let days = fold.config.declarations.reconsider_after_days;
        precedence::weigh_counter_evidence(&mut held, evidence, days, fold.catalogue);

        let mut standing = Self::default();
        for (place, held) in held.iter().enumerate().filter(|(_, held)| held.is_in_force()) {
            match (held.key, held.declaration.r#type) {
                (Some(Key::Item(item)), Type::Save) if held.is_own_word => {
                    standing.saves.insert(item, held.declaration.time);
                }
                (Some(key), _) if held.declaration.excludes(|| None) => {
                    standing.refusals.entry(key).or_default().push(place);
                }
                _ => {}
            }
        }
        Ok(Self { held, ..standing })
    }

    pub fn held(&self) -> &[Held] {
        &self.held
    }

    /// The declarations that keep the item out.
    #[inline]
    pub fn excluding<'a>(&'a self, item: ItemId, catalogue: &'a Catalogue) -> impl Iterator<Item = &'a Held> {
        let places = catalogue.keys(item).filter_map(|key| self.refusals.get(&key)).flatten();
        places.map(|&place| &self.held[place]).filter(move |held| {
            held.declaration.excludes(|| catalogue.item(item)?.importance) && !self.lets_through(item, held)
        })
    }

    /// If whole groups are refused, and at most `most` items are in none of them, those items and the
    /// saved ones. Nothing else can pass.
    pub fn shortlist(&self, most: usize, catalogue: &Catalogue) -> Option<Vec<ItemId>> {
        let has_no_exception = |&place: &usize| self.held[place].declaration.importance.is_none();
        let refused = self.refusals.iter().filter(|(_, places)| places.iter().any(has_no_exception));
        let groups = refused.map(|(key, _)| catalogue.members(key));
        if groups.clone().map(<[_]>::len).sum::<usize>() + most < catalogue.id_count() {
            return None;
        }
        let mut is_open = vec![true; catalogue.id_count()];
        groups.for_each(|members| members.iter().for_each(|item| is_open[item.index()] = false));
        self.saves.keys().for_each(|item| is_open[item.index()] = true);
        let open = memchr::memchr_iter(1, bytemuck::cast_slice(&is_open)).map(|item| ItemId(item as u32));
        Some(open.take(most + 1).collect::<Vec<_>>()).filter(|open| open.len() <= most)
    }

    /// Whether a later save of the item sets this declaration aside.
    #[inline]
    pub fn lets_through(&self, item: ItemId, held: &Held) -> bool {
        let said = &held.declaration;
        said.r#type != Type::Block && self.saves.get(&item).is_some_and(|&saved| saved > said.time)
    }

    pub fn has_saved(&self, item: ItemId) -> bool {
        self.saves.contains_key(&item)
    }
}
