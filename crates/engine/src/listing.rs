//! One person's list under one config, or under two that are interleaved.

use sought_core::evidence::Position;
use sought_core::ledger::{Draw, History, Slot, Team};
use sought_core::request::ListRequest;
use sought_core::{ItemId, stable_hash};
use sought_rank::{Listed, Pick, draft};

use crate::Result;
use crate::reason::{label, source_and_reason};
use crate::snapshot::Snapshot;

/// A request, with what was read for it.
pub(crate) struct Listing<'a> {
    pub request: &'a ListRequest,
    pub history: &'a History,
    pub similar_to: Option<ItemId>,
    /// What it must not repeat.
    pub met: &'a [ItemId],
    pub seed: u64,
}

/// A slot and its reason.
pub(crate) type Filled = (Slot, String);

impl Listing<'_> {
    /// Each slot is random with a chance of `rate`.
    pub fn fill(&self, snapshot: &Snapshot, rate: f64) -> Result<(Vec<Filled>, Option<Draw>)> {
        let (catalogue, mut occasion) = (&*snapshot.catalogue, snapshot.occasion(self.request));
        occasion.leave_out(self.met.iter().copied().chain(self.similar_to));
        let (person, ranker) = (occasion.person(self.history)?, snapshot.ranker(&occasion));
        let seeker = ranker.seeker_near(self.similar_to, &person);
        let (picks, draw) = if rate > 0.0 {
            let turn = stable_hash(&self.history.user, snapshot.now.day() as u64);
            let (picks, draw) = ranker.explored(&seeker, rate, self.seed, turn);
            (picks, Some(draw))
        } else {
            let certain = |(place, listed)| (listed, Pick { place, propensity: 1.0, is_random: false });
            (
                ranker
                    .slates(std::slice::from_ref(&seeker))
                    .concat()
                    .into_iter()
                    .enumerate()
                    .map(certain)
                    .collect(),
                None,
            )
        };

        let from_taste = |listed: &Listed| match self.similar_to {
            Some(anchor) => Some(format!("Goes with {}", label(catalogue, anchor))),
            None => {
                Some(format!("Because you chose {}", label(catalogue, ranker.chief_cause(&seeker, listed)?)))
            }
        };
        let fill = |(rank, (listed, pick)): (u32, &(Listed, Pick))| {
            let (source, reason) = match pick.is_random {
                true => ("explore", "Something to try".into()),
                false => source_and_reason(listed, &seeker, &self.request.context, catalogue, || {
                    from_taste(listed)
                }),
            };
            let position = Position::new(self.request.surface.as_deref(), Some(rank), false);
            let predicted = ranker.preference(&seeker, listed.item(), Some(position));
            let slot = Slot {
                item: listed.item(),
                score: listed.parts.score(),
                source: source.into(),
                propensity: pick.propensity,
                is_random: pick.is_random,
                predicted: predicted.map(|chance| chance.value as f32),
                team: None,
            };
            (slot, reason)
        };
        Ok(((1..).zip(&picks).map(fill).collect(), draw))
    }

    pub fn interleave(&self, current: &Snapshot, rival: &Snapshot) -> Result<Vec<Filled>> {
        let lists = [self.fill(current, 0.0)?.0, self.fill(rival, 0.0)?.0];
        let items = lists.each_ref().map(|list| list.iter().map(|(slot, _)| slot.item).collect::<Vec<_>>());
        let fill = |(side, earns, pick): (usize, bool, Pick)| {
            let (slot, reason) = lists[side][pick.place].clone();
            let team = earns.then_some([Team::Current, Team::Rival][side]);
            // The prediction was for the rank that its own config gave it.
            (Slot { propensity: pick.propensity, predicted: None, team, ..slot }, reason)
        };
        Ok(draft(&current.occasion(self.request), [&items[0], &items[1]], self.seed)
            .into_iter()
            .map(fill)
            .collect())
    }
}
