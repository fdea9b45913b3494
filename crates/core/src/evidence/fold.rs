//! From one person's facts to their evidence.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::playback::Playbacks;
use super::{Baselines, Class, Evidence, Grade, Origin, Response, Showing, strength};
use crate::event::{Action, Details};
use crate::ledger::{Damaged, Fact, History};
use crate::{Catalogue, Config, ItemId, Span, Time};

/// All that the evidence depends on, besides the facts.
#[derive(Clone, Copy)]
pub struct Fold<'a> {
    pub config: &'a Config,
    pub catalogue: &'a Catalogue,
    pub baselines: &'a Baselines,
    /// Later facts have not happened yet.
    pub now: Time,
}

/// What has passed between the person and one item so far.
#[derive(Clone, Copy, Default)]
struct Encounters {
    origin: Origin,
    exposures: u32,
    /// The viewing that is under way has had its seek.
    sought: bool,
}

impl Fold<'_> {
    /// The evidence in time order. Private events give none, nor does a like, save or follow that was withdrawn.
    pub fn evidence<'h>(&self, history: &'h History) -> Result<Vec<Evidence<'h>>, Damaged> {
        let mut facts = history.facts()?;
        facts.truncate(facts.partition_point(|fact| fact.time <= Some(self.now)));
        let (mut playbacks, usual_rating) = look_ahead(&facts)?;

        let withdrawals = history.declarations.iter().filter(|said| said.withdrawn <= Some(self.now));
        let withdrawn: HashSet<&str> = withdrawals.filter_map(|said| said.event_id()).collect();

        let mut all = Vec::with_capacity(facts.len());
        let mut by_item = HashMap::<Option<ItemId>, Encounters>::with_capacity(facts.len().min(1024));
        let mut last_play = Origin::Unknown;
        for fact in facts {
            let mut event = fact.details()?;
            let is_withdrawn = matches!(event.action, Action::Like | Action::Save | Action::Follow)
                && !withdrawn.is_empty()
                && withdrawn.contains(fact.printed_id().as_str());
            if !playbacks.complete(&fact, &mut event) || event.private == Some(true) || is_withdrawn {
                continue;
            }
            let encounters = by_item.entry(fact.item).or_default();
            let origin = Origin::of(&event, last_play, encounters.origin);
            let evidence = self.weigh(fact, &event, origin, encounters, usual_rating);
            match event.action {
                Action::Play => {
                    (last_play, encounters.origin) = (origin, origin);
                    encounters.sought = evidence.class == Class::Seek;
                }
                Action::Impression => encounters.origin = origin,
                Action::Seek => encounters.sought = true,
                _ => {}
            }
            encounters.exposures += u32::from(evidence.class.is_exposure());
            all.push(evidence);
        }
        self.find_responses(&mut all);
        Ok(all)
    }

    #[inline]
    fn weigh<'h>(
        &self,
        fact: Fact<'h>,
        event: &Details,
        origin: Origin,
        before: &Encounters,
        usual_rating: f64,
    ) -> Evidence<'h> {
        let rules = &self.config.evidence;
        let class = Class::of(event, rules);
        let length =
            fact.item.filter(|_| event.duration.is_some()).and_then(|item| self.catalogue.length(item));
        // Grading takes time, and by default every grade of autoplay has the same weight.
        let weights = &self.config.intentionality;
        let grade = match weights.long_autoplay.max(weights.finished_autoplay) > weights.autoplay {
            true => Grade::of(class, event, length, self.baselines),
            false => Grade::Of(class),
        };
        let deliberate = self.config.is_deliberate(grade);

        let (strength, taken) = match event.action {
            _ if !deliberate => (0.0, false),
            Action::Play | Action::Rate => {
                let dwell = match event.action {
                    Action::Play => strength::of_play(event, length, before.exposures, self.baselines, rules),
                    _ => Some(1.0),
                };
                let played = dwell.unwrap_or(-rules.abandon_strength);
                let rated = event.rating.map(|rating| strength::rated(played, rating, usual_rating, rules));
                (rated.unwrap_or(played), dwell.is_some())
            }
            // However often someone seeks, one viewing is one choice.
            Action::Seek => (if before.sought { 0.0 } else { 1.0 }, true),
            action => (1.0, action == Action::Like),
        };
        let finished = event.action == Action::Play
            && length.is_some_and(|length| event.duration >= Some(rules.finished * length));
        Evidence {
            fact,
            class,
            origin,
            intentionality: weights.of(grade),
            deliberate,
            strength,
            showing: Showing::of(event, deliberate),
            is_random: event.random == Some(true),
            propensity: event.propensity,
            consumes: taken || finished,
            duration: event.duration,
        }
    }

    /// Says what came of each showing. One skip answers one showing.
    fn find_responses(&self, all: &mut [Evidence]) {
        let Some(first) = all.iter().position(|evidence| evidence.showing.is_some()) else { return };
        let mut next_answer = HashMap::<ItemId, (Time, Response)>::new();
        for evidence in all[first..].iter_mut().rev() {
            // Undated events all count as at one time.
            let (Some(item), time) = (evidence.fact.item, evidence.fact.time.unwrap_or(Time::START)) else {
                continue;
            };
            if evidence.deliberate {
                next_answer.insert(item, (time, Response::Taken));
            } else if evidence.class == Class::Skip {
                next_answer.insert(item, (time, Response::Skipped));
            } else if let Some(Showing { response, .. }) = &mut evidence.showing {
                let ran = Span::from_seconds(evidence.duration.unwrap_or_default());
                let closes = time + ran + self.config.evidence.window;
                *response = match next_answer.get(&item) {
                    Some(&(answered, answer)) if answered <= closes => answer,
                    _ if closes <= self.now => Response::Ignored,
                    _ => Response::Awaited,
                };
                if *response == Response::Skipped {
                    next_answer.remove(&item);
                }
            }
        }
    }
}

/// What the fold must know before it starts: whole playbacks, and the person's usual rating.
fn look_ahead<'h>(facts: &[Fact<'h>]) -> Result<(Playbacks<'h>, f64), Damaged> {
    let mut playbacks = Playbacks::default();
    let (mut mean, mut ratings) = (0.0, 0.0);
    for fact in facts.iter().filter(|fact| !fact.is_bare()) {
        let event = fact.details()?;
        playbacks.add(fact, &event);
        let chosen = event.action == Action::Rate
            || (event.action == Action::Play && !super::class::started_itself(&event));
        if let Some(rating) = event.rating.filter(|_| chosen && event.private != Some(true)) {
            ratings += 1.0;
            mean += (rating - mean) / ratings;
        }
    }
    Ok((playbacks, mean))
}
