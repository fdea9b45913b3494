//! Estimates for a config: it is trained on the earlier log, and asked for each later slate.

use std::sync::Arc;

use sought_audit::{Choice, Estimate, Exposures, PositionBias, Replay, Response, Unit, by_replay, responses};
use sought_core::evidence::Fold;
use sought_core::ledger::{History, Slate};
use sought_core::request::ListRequest;
use sought_core::{Config, ItemId, Time, stable_lot};
use sought_rank::{Lottery, Occasion};

use super::EstimateRequest;
use crate::snapshot::{Length, Snapshot};
use crate::{Engine, Result};

/// Past this many slates a sample is replayed. A replay's size is the square of its list's length.
const MOST_REPLAYS: f64 = 200_000.0;
const LONGEST_LIST: usize = 50;

impl Engine {
    pub fn estimate_candidate(&self, candidate: &Config, request: &EstimateRequest) -> Result<Estimate> {
        candidate.check()?;
        self.flush_slates()?;
        self.store.read(|store| {
            let (logging, unit) =
                (self.snapshot(store, request.at, Length::Long)?, Unit::among(store.totals()?.people));
            let mut times = Vec::new();
            self.each_slate(store, |slate| {
                times.extend((slate.user.is_some() && slate.time <= logging.now).then_some(slate.time));
                Ok(())
            })?;
            times.sort_unstable();
            let Some(since) =
                request.since.or(times.get(times.len() / 2).copied()).filter(|_| !times.is_empty())
            else {
                return Ok(Estimate::needs(
                    "slates that were served from this store",
                    Exposures::default().engagement(),
                ));
            };
            let share = MOST_REPLAYS / (times.len() - times.partition_point(|&time| time < since)) as f64;
            let is_judge = |slate: &Slate| {
                let is_sampled = stable_lot(slate.seed.to_le_bytes(), 0) < share;
                slate.time >= since && slate.slots.len() <= LONGEST_LIST && is_sampled
            };
            let corpus =
                self.corpus(store, candidate, &logging.catalogue, just_before(since), |evidence| {
                    evidence.len()
                })?;
            let trained = sought_rank::train(&corpus.0, corpus.1, candidate, None, since, &self.progress);
            let candidate =
                Snapshot::of(candidate, logging.catalogue.clone(), Arc::new(trained.model), since);

            let fold = logging.fold();
            let work = |history: &History, slates: &[Slate]| {
                let (evidence, mut exposures) = (fold.evidence(history)?, Exposures::default());
                let later = evidence.partition_point(|evidence| evidence.fact.time < Some(since));
                exposures.add(&history.user, None, unit, &evidence[later..]);
                let (responses, mut moves, mut replays) = (responses(&evidence)?, Vec::new(), Vec::new());
                for slate in slates {
                    let response = |item| responses.get(&(slate.id, item)).copied().unwrap_or_default();
                    let responses: Vec<Response> =
                        slate.slots.iter().map(|slot| response(slot.item)).collect();
                    let part = unit.part(&history.user, Some(slate.time));
                    // An interleaved slate's chances cannot be worked out from its record.
                    if slate.rival_hash.is_none() && responses.iter().any(|response| response.shown > 0) {
                        moves.extend(
                            planned_places(slate)
                                .enumerate()
                                .map(|(slot, place)| (part, slot, place, responses[slot].taken)),
                        );
                        replays.extend(
                            is_judge(slate)
                                .then(|| replay(&candidate, history, slate, &responses, part))
                                .transpose()?,
                        );
                    }
                }
                Ok((exposures.counted(), moves, replays))
            };
            let (mut logged, mut bias, mut all) = (Exposures::default(), PositionBias::default(), Vec::new());
            self.for_everyone_served(store, work, |(exposures, moves, replays)| {
                logged.append(exposures);
                moves.into_iter().for_each(|(part, slot, place, taken)| bias.add(part, slot, place, taken));
                all.extend(replays);
            })?;
            Ok(by_replay(&all, &bias, request.switch, logged.engagement()))
        })
    }
}

/// For each slot of a list that explored, the place that was planned for its item.
fn planned_places(slate: &Slate) -> impl Iterator<Item = Option<usize>> {
    let draw = slate.draw.iter().filter(|draw| draw.slots <= LONGEST_LIST);
    draw.flat_map(|draw| {
        slate.slots.iter().map(|slot| draw.pool[..draw.slots].iter().position(|&item| item == slot.item))
    })
}

fn replay(
    candidate: &Snapshot,
    history: &History,
    slate: &Slate,
    responses: &[Response],
    part: usize,
) -> Result<Replay> {
    let catalogue = &*candidate.catalogue;
    let logged: Vec<ItemId> = slate.slots.iter().map(|slot| slot.item).collect();
    let pool = slate.draw.as_ref().map_or(&logged, |draw| &draw.pool);
    // What narrowed a request is not kept, but the pool passed it.
    let is_narrowed = slate.is_narrowed || slate.after.is_some() || slate.similar_to.is_some();
    let request = ListRequest {
        n: slate.draw.as_ref().map_or(logged.len(), |draw| draw.slots),
        surface: slate.surface.clone(),
        session: slate.session.clone(),
        budget: slate.budget,
        context: slate.context.clone(),
        repeats: slate.repeats,
        candidates: is_narrowed.then(|| pool.iter().map(|&item| catalogue.name(item).into()).collect()),
        ..ListRequest::default()
    };
    // A client's clock may run behind, and the candidate must not see what came of this slate.
    let now = just_before(responses.iter().filter_map(|response| response.time).fold(slate.time, Time::min));
    let occasion = Occasion::new(Fold { now, ..candidate.fold() }, &request);
    let (person, ranker) = (occasion.person(history)?, candidate.ranker(&occasion));
    let list = ranker.slates(&[ranker.seeker_near(slate.similar_to, &person)]).concat();

    let certain = |place: usize| (0..logged.len()).map(|slot| f32::from(slot == place)).collect();
    let mut chances: Vec<Vec<f32>> = match &slate.draw {
        Some(draw) => Lottery::new(draw, catalogue, slate.budget).chances(slate.seed),
        None => (0..logged.len()).map(certain).collect(),
    };
    let choice = |item: ItemId| {
        let place = pool.iter().position(|&other| other == item);
        Choice { item, chances: place.map(|place| std::mem::take(&mut chances[place])).unwrap_or_default() }
    };
    Ok(Replay {
        part,
        exposures: responses.iter().map(|response| u32::from(response.shown)).sum(),
        choices: list.iter().map(|listed| listed.item()).map(choice).collect(),
        logged: logged.iter().zip(responses).map(|(&item, response)| (item, response.taken)).collect(),
    })
}

fn just_before(time: Time) -> Time {
    Time::from_micros(time.micros() - 1)
}
