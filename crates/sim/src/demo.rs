//! One viewer's list from Sought, and from a recommender that learns from watch history.

use serde::Serialize;
use sought_core::event::Trigger;
use sought_core::{Span, Time};
use sought_engine::{Config, Engine, Error, List, ListRequest, TrainRequest};

use crate::titles::TOPICS;
use crate::{Play, Site};

const SITE: Site =
    Site { people: 500, items: 320, topics: TOPICS.len(), choices: 14.0, autoplays: 4, seed: 1 };
const VIEWER: &str = "you";
/// Three videos on moon gardening and one on dragon care, and then some goblin pranks.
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
pub fn demo(engine: &Engine) -> Result<Demo, Error> {
    let (items, mut plays) = (SITE.catalogue(), SITE.plays().collect::<Vec<_>>());
    let evening = plays.iter().map(|play| play.time).max().unwrap_or(Time::END);
    let own = SEARCHED
        .map(|item| (item, Trigger::Search))
        .into_iter()
        .chain(LEFT_RUNNING.map(|item| (item, Trigger::Autoplay)));
    plays.extend((0..).zip(own).map(|(step, (item, trigger))| Play {
        user: VIEWER.into(),
        item: items[item].item.clone(),
        time: evening + Span::minutes(10 * step),
        trigger,
    }));
    let (events, at): (Vec<_>, _) = (plays.iter().map(Play::event).collect(), Some(evening + Span::days(1)));

    let list = |engine: &Engine| {
        engine.put_items(&items)?;
        engine.record(&events)?;
        engine.train(&TrainRequest { at, ..TrainRequest::default() })?;
        engine.recommend(VIEWER, &ListRequest { n: 8, at, ..ListRequest::default() })
    };
    let mut every_play_alike = Config::default();
    let weights = &mut every_play_alike.intentionality;
    (weights.autoplay, weights.search_play) = (weights.play, weights.play);
    let titles =
        |numbers: &[usize]| numbers.iter().filter_map(|&number| items[number].title.clone()).collect();
    Ok(Demo {
        people: SITE.people + 1,
        events: events.len(),
        searched: titles(&SEARCHED),
        autoplayed: titles(&LEFT_RUNNING),
        sought: list(engine)?,
        watch_history: list(&Engine::in_memory(every_play_alike)?)?,
    })
}
