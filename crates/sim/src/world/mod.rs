//! The hidden truth: videos and viewers. No policy but the oracle sees it.

mod fitted;
mod tastes;
mod titles;
mod video;
mod viewer;

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rayon::prelude::*;
use sought_core::{Span, Time};
use sought_engine::List;

pub use self::tastes::Tastes;
pub use self::video::Video;
pub use self::viewer::Viewer;
use crate::Scenario;
use crate::chance::Rng;

/// Counts from 0 at the recommender's launch.
pub type Round = i32;

/// Early in 2010, so that even the longest history is in the past.
const LAUNCH: Time = Time::from_seconds(1_262_304_000);

pub fn start_of(round: Round) -> Time {
    let days = Span::days(round.abs().into());
    if round < 0 { LAUNCH - days } else { LAUNCH + days }
}

pub struct World {
    pub scenario: Scenario,
    pub seed: u64,
    pub videos: Vec<Video>,
    pub viewers: Vec<Viewer>,
    /// For each topic, its videos and the chance that a search turns each up.
    shelves: Vec<Option<(Vec<usize>, WeightedIndex<f64>)>>,
    /// For each creator.
    works: Vec<Vec<usize>>,
}

impl World {
    /// Without `fitted` tastes, the seed makes some up.
    pub fn new(scenario: &Scenario, seed: u64, fitted: Option<&Tastes>) -> Self {
        let tastes = &fitted.cloned().unwrap_or_else(|| Tastes::generate(scenario, seed));
        let video = |(number, placed)| Video::new(number, placed, scenario, seed);
        let videos: Vec<Video> = tastes.videos.par_iter().enumerate().map(video).collect();
        let viewer = |number| Viewer::new(number, tastes, scenario, seed);

        let mut by_topic = vec![Vec::new(); tastes.topics.len()];
        let mut works = vec![Vec::new(); tastes.topics.len() * scenario.catalogue.creators_per_topic.0];
        for (number, video) in videos.iter().enumerate() {
            by_topic[video.topic].push(number);
            works[video.creator].push(number);
        }
        let shelf = |numbers: Vec<usize>| {
            let fames = WeightedIndex::new(numbers.iter().map(|&number| tastes.videos[number].fame));
            Some((numbers, fames.ok()?))
        };
        Self {
            scenario: scenario.clone(),
            seed,
            videos,
            viewers: (0..tastes.people.len()).into_par_iter().map(viewer).collect(),
            shelves: by_topic.into_iter().map(shelf).collect(),
            works,
        }
    }

    /// The numbers of the listed videos.
    pub(crate) fn numbers(list: &List) -> Vec<usize> {
        let number = |name: &str| name[1..].parse().expect("a video's name is a letter and its number");
        list.items.iter().map(|listed| number(&listed.item)).collect()
    }

    /// The videos that exist in a round, with their numbers.
    pub(crate) fn on_offer(&self, round: Round) -> impl Iterator<Item = (usize, &Video)> {
        self.videos.iter().enumerate().filter(move |(_, video)| video.arrival <= round)
    }

    pub(crate) fn any_topic(&self, rng: &mut Rng) -> usize {
        rng.random_range(0..self.shelves.len())
    }

    /// A video of the topic, by its fame. It may not have arrived yet.
    pub(crate) fn famous(&self, topic: usize, rng: &mut Rng) -> Option<usize> {
        self.shelves[topic].as_ref().map(|(numbers, fames)| numbers[rng.sample(fames)])
    }

    /// Any video by the creator of this one.
    pub(crate) fn sibling(&self, video: usize, rng: &mut Rng) -> usize {
        let works = &self.works[self.videos[video].creator];
        works[rng.random_range(0..works.len())]
    }
}
