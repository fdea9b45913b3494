//! Which statement stands when two disagree.

use foldhash::HashMap;

use super::{Held, Status, Type};
use crate::evidence::{Class, Evidence, Origin};
use crate::{Catalogue, Key, Kind, Time};

/// Drops each statement that a newer one, on the same target and scope, replaces. Only a statement
/// in force replaces another, so when it is withdrawn or expires the older one is back.
pub(super) fn settle(held: &mut Vec<Held>) {
    held.sort_by_cached_key(|held| {
        let said = &held.declaration;
        // At one time, the refusal is the later word.
        let order = (said.time, !said.r#type.lifts(), said.id.clone());
        (said.target.identity(), said.surface.clone(), said.session.clone(), order)
    });
    let is_same_subject = |a: &Held, b: &Held| {
        let (a, b) = (&a.declaration, &b.declaration);
        a.target == b.target && a.surface == b.surface && a.session == b.session
    };
    let mut kept = Vec::with_capacity(held.len());
    for subject in held.chunk_by(is_same_subject) {
        let (first, mut newer) = (kept.len(), Vec::<Type>::new());
        for statement in subject.iter().rev() {
            let r#type = statement.declaration.r#type;
            if !newer.iter().any(|&newer| replaces(newer, statement)) {
                kept.push(statement.clone());
            }
            if statement.is_in_force() && statement.is_own_word && !newer.contains(&r#type) {
                newer.push(r#type);
            }
        }
        let is_refused =
            kept[first..].iter().any(|held| held.is_in_force() && !held.declaration.r#type.lifts());
        if is_refused {
            let own_words: Vec<Held> = kept.drain(first..).filter(|held| held.is_own_word).collect();
            kept.extend(own_words);
        }
    }
    *held = kept;
    held.sort_by(|a, b| {
        (a.declaration.time, &a.declaration.id).cmp(&(b.declaration.time, &b.declaration.id))
    });
}

fn replaces(newer: Type, older: &Held) -> bool {
    match older.declaration.r#type {
        Type::Block => false,
        // A reminder, or the question after an expiry, is answered by anything new.
        _ if older.status == Status::Lapsed => true,
        // A pause, such as a snooze, does not take back a liking.
        older if older.lifts() => newer == older || newer.demotes() || newer == Type::Block,
        older => newer.lifts() || (newer == older && older.demotes()),
    }
}

/// Puts in doubt each mild refusal whose target the person went on to play, of their own accord, on
/// `days` separate days.
pub(super) fn weigh_counter_evidence(
    held: &mut [Held],
    evidence: &[Evidence],
    days: usize,
    catalogue: &Catalogue,
) {
    let yields = |held: &Held| match held.declaration.r#type {
        Type::Less | Type::KnownDeclined => held.is_in_force(),
        Type::Dislike => held.is_in_force() && held.declaration.target.kind != Kind::Item,
        _ => false,
    };
    let mut plays: HashMap<Key, Vec<Time>> =
        held.iter().filter(|held| yields(held)).filter_map(|held| Some((held.key?, Vec::new()))).collect();
    if plays.is_empty() {
        return;
    }
    let is_sought = |play: &&Evidence| {
        let is_play = matches!(play.class, Class::Play | Class::SearchPlay | Class::Queued);
        is_play && play.origin == Origin::User && play.weight() > 0.0
    };
    for (item, time) in
        evidence.iter().filter(is_sought).filter_map(|play| play.fact.item.zip(play.fact.time))
    {
        for key in catalogue.keys(item) {
            plays.entry(key).and_modify(|times| times.push(time));
        }
    }
    for held in held.iter_mut().filter(|held| yields(held)) {
        let times = held.key.map_or(&[][..], |key| &plays[&key]);
        let since = held.declaration.time.max(held.declaration.start);
        let later = &times[times.partition_point(|&time| Some(time) <= since)..];
        if later.chunk_by(|a, b| a.day() == b.day()).nth(days - 1).is_some() {
            held.status = Status::Doubted;
        }
    }
}
