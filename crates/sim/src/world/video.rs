//! What is true of a video.

use rand::RngExt;
use sought_core::{Item, Span};

use super::tastes::{Placed, Point};
use super::titles::{title, topic_name};
use super::{Round, start_of};
use crate::Scenario;
use crate::chance::{log_normal, normal, stream};

/// From this appeal on, the title has a hook. Some good videos have one too.
const HOOKED: f64 = 1.5;

#[derive(Clone, Debug)]
pub struct Video {
    pub name: String,
    pub point: Point,
    pub topic: usize,
    pub creator: usize,
    place: usize,
    /// What anyone gets from it. This and `appeal` have a deviation of about 1.
    pub quality: f64,
    /// How much its cover draws a click.
    pub appeal: f64,
    pub is_bait: bool,
    pub seconds: f64,
    /// The first round in which it exists.
    pub arrival: Round,
}

impl Video {
    pub(super) fn new(number: usize, placed: &Placed, scenario: &Scenario, seed: u64) -> Self {
        let (&Placed { point, topic, place, .. }, catalogue) = (placed, &scenario.catalogue);
        let creator = catalogue.creator(topic, place);
        let (of_creator, rng) = (&mut stream(seed, "creator", creator), &mut stream(seed, "video", number));
        let craft = normal(of_creator, 0.7) + normal(rng, 0.7);
        let is_bait = of_creator.random_bool(catalogue.bait.0);
        let bait = f64::from(is_bait);
        Self {
            name: format!("v{number}"),
            point,
            topic,
            creator,
            place,
            quality: craft - 1.5 * bait,
            appeal: 0.3 * craft + normal(rng, 0.9) + 2.0 * bait,
            is_bait,
            seconds: (60.0 * log_normal(rng, catalogue.minutes.0, 0.7)).round().max(10.0),
            arrival: match rng.random_bool(catalogue.new.0) {
                true => rng.random_range(0..scenario.rounds.0 as Round),
                false => -(scenario.history.0 as Round) - rng.random_range(0..365),
            },
        }
    }

    pub fn creator_name(&self) -> String {
        format!("creator-{}", self.creator)
    }

    pub fn topic_name(&self) -> String {
        topic_name(self.topic)
    }

    /// What a site knows of it.
    pub fn item(&self) -> Item {
        Item {
            item: self.name.clone(),
            title: Some(title(self.topic, self.place, self.appeal >= HOOKED)),
            creators: vec![self.creator_name()],
            topics: vec![self.topic_name()],
            published: Some(start_of(self.arrival) - Span::minutes(1)),
            duration: Some(self.seconds),
            ..Item::default()
        }
    }
}
