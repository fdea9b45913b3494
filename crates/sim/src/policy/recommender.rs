//! A policy at work in one world.

use rand::RngExt;
use sought_engine::{Budget, Engine, Event, Item, List, ListRequest, Order, TrainRequest};
use sought_linalg::TopK;

use super::{Plan, Setup};
use crate::chance::stream;
use crate::visit::{Trace, Visit, gain};
use crate::world::{Round, start_of};
use crate::{Result, World};

pub struct Recommender<'a> {
    world: &'a World,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Engine(Box<Engine>, &'a Setup),
    Random,
    Oracle,
}

impl<'a> Recommender<'a> {
    pub fn new(world: &'a World, plan: &'a Plan) -> Result<Self> {
        let kind = match plan {
            Plan::Engine(setup) => Kind::Engine(Engine::in_memory(setup.config.clone())?.into(), setup),
            Plan::Random => Kind::Random,
            Plan::Oracle => Kind::Oracle,
        };
        Ok(Self { world, kind })
    }

    pub fn engine(&self) -> Option<&Engine> {
        if let Kind::Engine(engine, _) = &self.kind { Some(engine) } else { None }
    }

    pub fn listens(&self) -> bool {
        matches!(self.kind, Kind::Engine(_, setup) if setup.listens)
    }

    /// Adds the round's new videos, and trains if it is time to.
    pub fn prepare(&self, round: Round) -> Result<()> {
        let Kind::Engine(engine, setup) = &self.kind else { return Ok(()) };
        let arrivals = self.world.on_offer(round).filter(|(_, video)| round == 0 || video.arrival == round);
        let as_known = |item: Item| Item { duration: item.duration.filter(|_| setup.knows_lengths), ..item };
        engine.put_items(&arrivals.map(|(_, video)| as_known(video.item())).collect::<Vec<_>>())?;
        if (round as usize).is_multiple_of(self.world.scenario.train_every.0) {
            // As in the server, the settings are tuned again only when the events have doubled.
            let request = engine.training_due()?.unwrap_or_default();
            engine.train(&TrainRequest { at: Some(start_of(round)), ..request })?;
        }
        Ok(())
    }

    /// The videos, and the engine's own account of them.
    pub fn list(&self, person: usize, visit: &Visit) -> Result<(Vec<usize>, Option<List>)> {
        let (world, n) = (self.world, self.world.scenario.site.list.0);
        let turn = visit.round as usize * world.viewers.len() + person;
        Ok(match &self.kind {
            Kind::Engine(engine, setup) => {
                let budget = Budget { time: visit.budget.filter(|_| setup.listens), ..Budget::default() };
                let request = ListRequest { n, budget, at: Some(visit.time), ..ListRequest::default() };
                let order = Order {
                    user: Some(&world.viewers[person].name),
                    is_preview: !setup.records_slates,
                    seed: Some(stream(world.seed, "explore", turn).random()),
                    ..Order::default()
                };
                let list = engine.serve(&order, &request)?;
                (World::numbers(&list), Some(list))
            }
            Kind::Random => {
                let rng = &mut stream(world.seed, "random", turn);
                let drawn = rand::seq::index::sample(rng, world.videos.len(), world.videos.len().min(8 * n));
                let is_new =
                    |&video: &usize| world.videos[video].arrival <= visit.round && !visit.has_watched(video);
                (drawn.into_iter().filter(is_new).take(n).collect(), None)
            }
            Kind::Oracle => (self.most_rewarding(visit, n), None),
        })
    }

    /// Takes in what the site logged.
    pub fn hear(&self, traces: &[Trace]) -> Result<()> {
        let Kind::Engine(engine, setup) = &self.kind else { return Ok(()) };
        engine.record(&traces.iter().flat_map(|trace| trace.events(self.world)).collect::<Vec<Event>>())?;
        for declaration in traces.iter().flat_map(|trace| trace.declarations(self.world, setup.listens)) {
            engine.declare(declaration)?;
        }
        Ok(engine.flush_slates()?)
    }

    /// By the utility to be expected once the card is looked at. It does not plan for later rounds.
    fn most_rewarding(&self, visit: &Visit, n: usize) -> Vec<usize> {
        let mut best = TopK::new(n);
        for (video, _) in self.world.on_offer(visit.round) {
            let value = visit.value(video);
            let if_played = gain(value, value);
            if if_played.max(0.0) as f32 >= best.threshold() && !visit.has_watched(video) {
                let chance = if self.world.scenario.site.feed { 1.0 } else { visit.click_chance(video) };
                best.offer(video as u32, if value > 0.0 { (chance * if_played) as f32 } else { -1.0 });
            }
        }
        best.best().iter().map(|entry| entry.index as usize).collect()
    }
}
