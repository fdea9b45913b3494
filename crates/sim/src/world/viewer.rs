//! What is true of a person, whatever they are shown.

use rand::RngExt;
use sought_linalg::TopK;

use super::Video;
use super::tastes::{Point, Tastes, dot};
use crate::Scenario;
use crate::chance::{log_normal, logistic, stream};

const FAVOURITES: usize = 3;
/// The videos against which a person's affinity is standardised.
const SAMPLE: usize = 256;

#[derive(Clone, Debug)]
pub struct Viewer {
    pub name: String,
    /// Scaled so that, with `offset`, affinity has mean 0 and deviation 1 over the catalogue.
    pub taste: Point,
    pub offset: f64,
    pub favourite_topics: Vec<usize>,
    pub distraction: f64,
    /// The usual length of a visit.
    pub minutes: f64,
}

impl Viewer {
    pub(super) fn new(number: usize, tastes: &Tastes, scenario: &Scenario, seed: u64) -> Self {
        let (taste, rng) = (&tastes.people[number], &mut stream(seed, "viewer", number));
        let closeness =
            |_| f64::from(dot(taste, &tastes.videos[rng.random_range(0..tastes.videos.len())].point));
        let sample: [f64; SAMPLE] = std::array::from_fn(closeness);
        let mean = sample.iter().sum::<f64>() / SAMPLE as f64;
        let deviation =
            (sample.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / SAMPLE as f64).sqrt().max(1e-3);

        let mut favourites = TopK::new(FAVOURITES);
        (0..).zip(&tastes.topics).for_each(|(topic, centre)| favourites.offer(topic, dot(taste, centre)));
        let usual = scenario.viewers.distraction.0;
        Self {
            name: format!("viewer-{number}"),
            taste: taste.map(|value| value / deviation as f32),
            offset: -mean / deviation,
            favourite_topics: favourites.best().iter().map(|topic| topic.index as usize).collect(),
            distraction: usual + usual.min(1.0 - usual) * rng.random_range(-1.0..1.0),
            minutes: log_normal(rng, scenario.viewers.minutes.0, 0.4),
        }
    }

    #[inline]
    pub fn affinity(&self, video: &Video) -> f64 {
        f64::from(dot(&self.taste, &video.point)) + self.offset
    }

    /// What the video is worth to them, from 0 to 1.
    #[inline]
    pub fn value(&self, video: &Video, suits_mood: bool) -> f64 {
        logistic(1.2 * self.affinity(video) + 0.7 * video.quality + 0.6 * f64::from(suits_mood) - 1.5)
    }

    /// The log-odds of a click on first sight. A cover says much of the subject and little of the quality.
    #[inline]
    pub fn attraction(&self, video: &Video, suits_mood: bool) -> f64 {
        self.affinity(video) + 0.3 * video.quality + f64::from(suits_mood) + 0.7 * video.appeal - 2.2
    }
}
