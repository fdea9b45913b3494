//! What the engine infers from a simulated log, beside the truth.

use std::sync::Mutex;

use indexmap::IndexMap;
use sought_core::config::Experiment;
use sought_engine::{
    Action, Calibration, Comparison, Config, Engine, Estimate, EstimateRequest, ListRequest, TrainRequest,
    Trigger,
};

use crate::metrics::mean;
use crate::policy::{Plan, Recommender, Setup};
use crate::run::{Loop, rounds};
use crate::visit::Visit;
use crate::world::{Round, start_of};
use crate::{Result, World};

/// Pages of short videos with time to spare, where the clicks that a list can expect are known exactly.
pub const PAGES: &str = "site.autoplay = 0
catalogue = { minutes = 1, new = 0 }
viewers = { minutes = 600, search = 0, weariness = 0, declare = 0 }";

pub struct Trial {
    /// From the candidate's config and the log alone.
    pub estimate: Estimate,
    /// The clicks for each slot that its lists could expect.
    pub truth: f64,
}

fn recording(config: &Config) -> Plan {
    Plan::Engine(Setup { records_slates: true, ..Setup::of(config.clone()) }.into())
}

fn engine<'a>(recommender: &'a Recommender) -> &'a Engine {
    recommender.engine().expect("its plan is a config")
}

/// The clicks to be expected of what `engine` would list for a visit, and its slots.
fn worth(engine: &Engine, world: &World, person: usize, visit: &Visit) -> Result<[f64; 2]> {
    let request =
        ListRequest { n: world.scenario.site.list.0, at: Some(visit.time), ..ListRequest::default() };
    let list = World::numbers(&engine.recommend(&world.viewers[person].name, &request)?);
    Ok([visit.expected_clicks(&list), list.len() as f64])
}

/// Plays every round, and asks each of the `shadows` for its list at each visit of the second half.
/// They hear all that happens, and are trained once, half way. Returns each one's clicks for a slot.
fn shadowed(world: &World, site: &mut Loop, shadows: &[Config]) -> Result<Vec<f64>> {
    let items: Vec<_> = world.videos.iter().map(|video| video.item()).collect();
    let stocked =
        |config: &Config| Engine::in_memory(config.clone()).and_then(|it| it.put_items(&items).map(|_| it));
    let shadows: Vec<Engine> = shadows.iter().map(|config| Ok(stocked(config)?)).collect::<Result<_>>()?;
    let (half, visits) = (half(world), Mutex::new(Vec::new()));
    for round in rounds(&world.scenario) {
        for shadow in shadows.iter().filter(|_| round == half) {
            shadow.train(&TrainRequest { at: Some(start_of(half)), ..TrainRequest::default() })?;
        }
        let traces = site.play(round, |person, visit| {
            if round >= half {
                let worths = shadows.iter().map(|shadow| worth(shadow, world, person, visit));
                let worths = worths.collect::<Result<Vec<_>>>()?;
                visits.lock().expect("nothing panics while it is held").push(worths);
            }
            Ok(())
        })?;
        let events: Vec<_> = traces.iter().flat_map(|trace| trace.events(world)).collect();
        shadows.iter().try_for_each(|shadow| shadow.record(&events).map(drop))?;
    }
    let visits = visits.into_inner().expect("nothing panicked");
    let total = |shadow: usize, of: usize| visits.iter().map(|worths| worths[shadow][of]).sum::<f64>();
    Ok((0..shadows.len()).map(|shadow| total(shadow, 0) / total(shadow, 1)).collect())
}

fn half(world: &World) -> Round {
    (world.scenario.rounds.0 / 2) as Round
}

/// Estimates each candidate from the log of `logging`. The world is one of [`PAGES`].
pub fn estimates(world: &World, logging: &Config, candidates: &[Config]) -> Result<Vec<Trial>> {
    let plan = recording(logging);
    let mut site = Loop::new(world, &plan)?;
    let truths = shadowed(world, &mut site, candidates)?;
    let request = EstimateRequest { since: Some(start_of(half(world))), ..EstimateRequest::default() };
    let trial = |(candidate, truth)| {
        Ok(Trial { estimate: engine(&site.recommender).estimate_candidate(candidate, &request)?, truth })
    };
    candidates.iter().zip(truths).map(trial).collect()
}

/// Interleaves two configs, and gives the verdict with the clicks for a slot that each could expect alone.
pub fn interleaving(world: &World, configs: [Config; 2]) -> Result<(Comparison, Vec<f64>)> {
    let experiment = Experiment { settings: Some(configs[1].clone().into()), ..Experiment::default() };
    let plan = recording(&Config { experiment: Some(experiment), ..configs[0].clone() });
    let mut site = Loop::new(world, &plan)?;
    let truths = shadowed(world, &mut site, &configs)?;
    Ok((engine(&site.recommender).compare_interleaved(None)?, truths))
}

/// Calibrates on Sought's own log, and gives the mean true value of the videos in each class of event.
pub fn calibration(world: &World) -> Result<(Calibration, IndexMap<&'static str, f64>)> {
    let (plan, mut values) =
        (Plan::Engine(Setup::of(Config::default()).into()), IndexMap::<_, Vec<f64>>::new());
    let mut site = Loop::new(world, &plan)?;
    for round in rounds(&world.scenario) {
        for trace in site.play(round, |_, _| Ok(()))? {
            let mut viewings = trace.viewings.iter();
            let mut viewing = None;
            for (place, act) in trace.acts.iter().enumerate() {
                viewing = if act.action == Action::Play { viewings.next() } else { viewing };
                let next = trace.acts.get(place + 1).map(|next| next.action);
                let class = match (act.action, act.trigger) {
                    (Action::Like, _) => "like",
                    (Action::Skip, _) => "skip",
                    (Action::Play, Trigger::Search) => "search_play",
                    (Action::Play, Trigger::Autoplay) if act.seeks.is_some() => "seek",
                    (Action::Play, Trigger::Autoplay) if next == Some(Action::Like) => continue,
                    (Action::Play, Trigger::Autoplay) if next == Some(Action::Skip) => "autoplay",
                    (Action::Play, Trigger::Autoplay)
                        if act.seconds >= Some(world.videos[act.video].seconds) =>
                    {
                        "finished_autoplay"
                    }
                    (Action::Play, Trigger::Autoplay) => "long_autoplay",
                    (Action::Play, _) => "play",
                    _ => continue,
                };
                values.entry(class).or_default().extend(viewing.map(|viewing| viewing.value));
            }
        }
    }
    let values = values.into_iter().map(|(class, values)| (class, mean(values.into_iter())));
    Ok((engine(&site.recommender).calibrate(None)?, values.collect()))
}
