//! How a person behaves in one round. It follows from the hidden truth, and from no rule of the engine.

mod mind;
mod trace;
mod watching;

use rand::RngExt;
use rand::seq::IndexedRandom;
use sought_core::{Span, Time};
use sought_engine::{Action, Trigger};

use self::mind::Aversion;
pub use self::mind::Mind;
use self::trace::Complaint;
pub use self::trace::{Act, Trace};
pub use self::watching::gain;
use crate::World;
use crate::chance::{Rng, log_normal, logistic, normal, stream};
use crate::world::{Round, Viewer, start_of};

const ATTENDANCE: f64 = 0.8;
const MOOD_LASTS: f64 = 0.7;
/// The chance that a new mood is for any topic, and not a favourite.
const WHIM: f64 = 0.2;
/// The log-odds of a click that are lost each time that a card is looked at and left.
const STALENESS: f64 = 0.5;
const SEARCH_RESULTS: usize = 5;
const SEARCHES_WITHOUT_LIST: usize = 2;
/// The chance that a search is for more by the creator who was last enjoyed.
const LOYALTY: f64 = 0.3;
const SEARCH_TROUBLE: f64 = 0.05;
const ANNOYANCE: f64 = 0.02;

pub struct Visit<'a> {
    world: &'a World,
    viewer: &'a Viewer,
    mind: &'a mut Mind,
    /// For each video, the log-odds of a click that its view count adds. It may be empty.
    renown: &'a [f64],
    rng: Rng,
    pub round: Round,
    pub time: Time,
    seconds_left: f64,
    /// The seconds that they told the site they have.
    pub budget: Option<f64>,
    trace: Trace,
}

impl<'a> Visit<'a> {
    /// `None` if they do not come, which is the same under every policy.
    pub fn begin(
        world: &'a World,
        person: usize,
        mind: &'a mut Mind,
        round: Round,
        renown: &'a [f64],
    ) -> Option<Self> {
        let (viewer, viewers) = (&world.viewers[person], &world.scenario.viewers);
        let mut rng = stream(stream(world.seed, "round", round as usize).random(), "visit", person);
        if !rng.random_bool(ATTENDANCE) {
            return None;
        }
        if !rng.random_bool(MOOD_LASTS) || mind.mood.is_none() {
            let favourite = viewer.favourite_topics.choose(&mut rng).copied();
            mind.mood = if rng.random_bool(WHIM) { Some(world.any_topic(&mut rng)) } else { favourite };
        }
        mind.recover(round);
        let seconds_left = (60.0 * log_normal(&mut rng, viewer.minutes, 0.5)).round();
        Some(Self {
            time: start_of(round) + Span::minutes(rng.random_range(0..12 * 60)),
            budget: rng.random_bool(viewers.budgets.0).then_some(seconds_left),
            trace: Trace { person, ..Trace::default() },
            world,
            viewer,
            mind,
            renown,
            rng,
            round,
            seconds_left,
        })
    }

    /// A visit before there is a recommender: a page is searched, and a feed plays what is famous.
    pub fn unaided(mut self) -> Trace {
        let (world, site) = (self.world, &self.world.scenario.site);
        if site.feed {
            let drawn =
                (0..site.list.0).filter_map(|_| world.famous(world.any_topic(&mut self.rng), &mut self.rng));
            let list: Vec<usize> = drawn.filter(|&video| world.videos[video].arrival <= self.round).collect();
            self.autoplay((1..).zip(list));
        } else {
            (0..SEARCHES_WITHOUT_LIST).for_each(|_| self.search());
        }
        self.trace
    }

    pub fn offered(mut self, list: Vec<usize>) -> Trace {
        let (world, site) = (self.world, &self.world.scenario.site);
        let (is_tiring, has_autoplay) = (
            self.happens(world.scenario.viewers.weariness.0),
            self.happens(world.scenario.autoplay_in(self.round)),
        );
        let is_unwelcome = |video: &&usize| self.mind.aversion_to(&world.videos[**video]).is_some();
        self.trace.unwelcome = list.iter().filter(is_unwelcome).count();

        let unplayed = if site.feed { (1..).zip(list.iter().copied()).collect() } else { self.scan(&list) };
        let found_something = unplayed.len() < list.len();
        if self.happens(world.scenario.viewers.search.0 / if found_something { 3.0 } else { 1.0 }) {
            self.search();
        }
        if site.feed || (has_autoplay && !self.trace.viewings.is_empty()) {
            self.autoplay(unplayed);
        }
        if is_tiring {
            self.tire();
        }
        Trace { list, ..self.trace }
    }

    /// The truth about what a video is worth to them now.
    #[inline]
    pub fn value(&self, video: usize) -> f64 {
        let video = &self.world.videos[video];
        if self.mind.aversion_to(video).is_some() {
            0.0
        } else {
            self.viewer.value(video, self.mind.mood == Some(video.topic))
        }
    }

    pub fn has_watched(&self, video: usize) -> bool {
        self.mind.watched.contains(&video)
    }

    /// The chance of a click, once the card is looked at.
    pub fn click_chance(&self, number: usize) -> f64 {
        let passed_over = f64::from(self.mind.passed_over.get(&number).copied().unwrap_or_default());
        logistic(self.attraction(number) - STALENESS * passed_over)
    }

    /// The clicks to be expected on a page, if their time does not run out.
    pub fn expected_clicks(&self, list: &[usize]) -> f64 {
        let is_open = |video: usize| {
            !self.has_watched(video) && self.mind.aversion_to(&self.world.videos[video]).is_none()
        };
        let open = (1..).zip(list).filter(|&(_, &video)| is_open(video));
        open.map(|(rank, &video)| self.look_chance(rank) * self.click_chance(video)).sum()
    }

    fn look_chance(&self, rank: u32) -> f64 {
        f64::from(rank).powf(-self.world.scenario.viewers.position_bias.0)
    }

    fn attraction(&self, number: usize) -> f64 {
        let video = &self.world.videos[number];
        self.viewer.attraction(video, self.mind.mood == Some(video.topic))
            + self.renown.get(number).unwrap_or(&0.0)
    }

    /// Goes down the page. Returns the ranks and videos that were not played.
    fn scan(&mut self, list: &[usize]) -> Vec<(u32, usize)> {
        let mut unplayed: Vec<_> = (1..).zip(list.iter().copied()).collect();
        for &(rank, video) in &unplayed {
            self.log(Act {
                rank: Some(rank),
                ..self.act(Action::Impression, video, Trigger::Recommendation)
            });
        }
        unplayed.retain(|&(rank, video)| {
            let is_looked_at = self.happens(self.look_chance(rank));
            if !is_looked_at || self.seconds_left <= 0.0 || self.has_watched(video) || self.objects_to(video)
            {
                return true;
            }
            let is_clicked = self.happens(self.click_chance(video));
            match is_clicked {
                true => self.watch(video, Trigger::Recommendation, Some(rank)),
                false => *self.mind.passed_over.entry(video).or_default() += 1,
            }
            !is_clicked
        });
        unplayed
    }

    /// Looks at a few results, and takes the most attractive.
    fn search(&mut self) {
        let (world, Some(mood)) = (self.world, self.mind.mood.filter(|_| self.seconds_left > 0.0)) else {
            return;
        };
        let after = self.mind.last_enjoyed.filter(|_| self.happens(LOYALTY));
        let results = (0..SEARCH_RESULTS).filter_map(|_| {
            let rng = &mut self.rng;
            let number = match after {
                Some(video) => world.sibling(video, rng),
                None => world.famous(mood, rng)?,
            };
            let (video, whim) = (&world.videos[number], normal(rng, 1.0));
            let is_new = video.arrival <= self.round && !self.has_watched(number);
            (is_new && self.mind.aversion_to(video).is_none())
                .then(|| (number, self.attraction(number) + whim))
        });
        if let Some((video, _)) = results.max_by(|a, b| a.1.total_cmp(&b.1)) {
            self.watch(video, if after.is_some() { Trigger::Manual } else { Trigger::Search }, None);
        }
        self.trace.utility -= SEARCH_TROUBLE;
    }

    /// Whether they are tired of it. If so, it annoys them, and they may say so.
    fn objects_to(&mut self, video: usize) -> bool {
        let Some(aversion) = self.mind.aversion_to(&self.world.videos[video]) else { return false };
        self.trace.utility -= ANNOYANCE;
        let is_said = self.trace.complaints.iter().any(|complaint| complaint.aversion == Some(aversion));
        if !is_said && self.happens(self.world.scenario.viewers.declare.0) {
            self.trace.complaints.push(Complaint { video, time: self.time, aversion: Some(aversion) });
        }
        true
    }

    /// They have had enough of a creator who disappointed them, for good, or else of their mood's topic, for a while.
    fn tire(&mut self) {
        let disappointment = self.happens(0.5).then(|| self.mind.last_disappointment.take()).flatten();
        let until = self.round + self.rng.random_range(5..15);
        let aversion = match disappointment {
            Some(video) => Some(Aversion::Creator(self.world.videos[video].creator)),
            None => self.mind.mood.take().map(|topic| Aversion::Topic { topic, until }),
        };
        self.mind.aversions.extend(aversion);
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.rng.random::<f64>() < chance
    }

    fn act(&self, action: Action, video: usize, trigger: Trigger) -> Act {
        Act { video, time: self.time, action, trigger, rank: None, seconds: None, seeks: None }
    }

    fn log(&mut self, act: Act) {
        self.trace.acts.push(act);
    }
}

/// The plays of a person who has no recommender, from launch on, until there are `count`.
pub fn own_choices(world: &World, person: usize, count: usize) -> Vec<Act> {
    let mut mind = Mind::default();
    let visits = (0..4 * count as Round)
        .filter_map(|round| Some(Visit::begin(world, person, &mut mind, round, &[])?.unaided()));
    visits.flat_map(|trace| trace.acts).filter(|act| act.action == Action::Play).take(count).collect()
}
