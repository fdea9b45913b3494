//! One viewer's list from Sought, and from a recommender that learns from watch history.

use serde::Serialize;
use sought_core::Span;
use sought_engine::{Action, Engine, Event, Item, List, ListRequest, TrainRequest, Trigger};

use crate::chance::stream;
use crate::policy::watch_history;
use crate::visit::{Mind, Trace, Visit};
use crate::world::{Round, Video, start_of};
use crate::{Result, Scenario, World};

const SITE: &str = "people = 500
items = 320
catalogue = { topics = 8, creators_per_topic = 4, new = 0, bait = 0 }
site = { list = 4, autoplay = 1 }
viewers = { search = 1 }";
const ROUNDS: Round = 14;
/// The site has been listing nothing but goblin pranks.
const PROMOTED: usize = 7;
const VIEWER: &str = "you";
/// One video on dragon care and three on moon gardening, and then some of the pranks.
const SEARCHED: [usize; 4] = [1, 0, 8, 16];
const LEFT_RUNNING: [usize; 6] = [7, 15, 23, 31, 39, 47];

#[derive(Clone, Debug, Serialize)]
pub struct Demo {
    pub people: usize,
    pub events: usize,
    /// The titles that the viewer searched for.
    pub searched: Vec<String>,
    /// The titles that then played by themselves.
    pub autoplayed: Vec<String>,
    pub sought: List,
    /// From the same engine, set to count every play alike.
    pub watch_history: List,
}

/// Fills and trains `engine`, which is empty.
pub fn demo(engine: &Engine) -> Result<Demo> {
    let world = World::new(&Scenario::parse("demo", SITE, &[])?, 1, None);
    let items: Vec<Item> = world.videos.iter().map(Video::item).collect();
    let traces: Vec<Trace> = (0..world.viewers.len()).flat_map(|person| visits(&world, person)).collect();
    let mut events: Vec<Event> = traces.iter().flat_map(|trace| trace.events(&world)).collect();

    let own = SEARCHED.map(|video| (video, Trigger::Search)).into_iter();
    for (step, (video, trigger)) in (0..).zip(own.chain(LEFT_RUNNING.map(|video| (video, Trigger::Autoplay))))
    {
        let mut play = Event::new(VIEWER, Action::Play, &items[video].item);
        (play.time, play.details.trigger) = (Some(start_of(ROUNDS) + Span::minutes(10 * step)), trigger);
        events.push(play);
    }
    let at = Some(start_of(ROUNDS + 1));
    let list = |engine: &Engine| {
        engine.put_items(&items)?;
        engine.record(&events)?;
        engine.train(&TrainRequest { at, ..TrainRequest::default() })?;
        engine.recommend(VIEWER, &ListRequest { n: 6, at, ..ListRequest::default() })
    };
    let titles =
        |numbers: &[usize]| numbers.iter().filter_map(|&number| items[number].title.clone()).collect();
    Ok(Demo {
        people: world.viewers.len() + 1,
        events: events.len(),
        searched: titles(&SEARCHED),
        autoplayed: titles(&LEFT_RUNNING),
        sought: list(engine)?,
        watch_history: list(&Engine::in_memory(watch_history())?)?,
    })
}

fn visits(world: &World, person: usize) -> Vec<Trace> {
    let (mut mind, mut rng) = (Mind::default(), stream(world.seed, "promoted", person));
    let visit = |round| {
        let list = (0..world.scenario.site.list.0).filter_map(|_| world.famous(PROMOTED, &mut rng)).collect();
        Some(Visit::begin(world, person, &mut mind, round, &[])?.offered(list))
    };
    (0..ROUNDS).filter_map(visit).collect()
}
