//! The space in which people and videos are near or far.

use rand::RngExt;
use rand_distr::Zipf;

use crate::Scenario;
use crate::chance::{Rng, normal, stream};

pub const DIMENSIONS: usize = 16;
/// How far a creator strays from their topic, a video from its creator, and a person from their topics.
const STRAY: f32 = 0.5;
const FAVOURITE_WEIGHTS: [f32; 3] = [1.0, 0.7, 0.5];

pub type Point = [f32; DIMENSIONS];

/// Made up from a seed, or fitted to a real log.
#[derive(Clone, Debug)]
pub struct Tastes {
    pub(super) topics: Vec<Point>,
    pub(super) videos: Vec<Placed>,
    pub(super) people: Vec<Point>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub point: Point,
    pub topic: usize,
    /// Its number within the topic.
    pub place: usize,
    /// How often it comes up in a search, beside the others of its topic.
    pub fame: f64,
}

impl Tastes {
    /// Video `n` is in topic `n % topics`, and a lower number is more famous.
    pub(super) fn generate(scenario: &Scenario, seed: u64) -> Self {
        let (count, creators) = (scenario.topics(), scenario.catalogue.creators_per_topic.0);
        let rng = &mut stream(seed, "tastes", 0);
        let topics: Vec<Point> = (0..count).map(|_| direction(rng)).collect();
        let styles: Vec<Point> =
            (0..count * creators).map(|creator| stray(&topics[creator / creators], rng)).collect();
        let video = |number: usize| {
            let (topic, place) = (number % count, number / count);
            let point = stray(&styles[scenario.catalogue.creator(topic, place)], rng);
            Placed { point, topic, place, fame: (place as f64 + 1.0).powf(-0.8) }
        };
        let videos = (0..scenario.items.0).map(video).collect();
        let any_topic = Zipf::new(count as f64, 0.7).expect("there is a topic");
        let person = |_| {
            let mut taste = Point::default();
            for weight in FAVOURITE_WEIGHTS {
                taste = add(&taste, weight, &topics[rng.sample(any_topic) as usize - 1]);
            }
            stray(&unit(taste), rng)
        };
        Self { people: (0..scenario.people.0).map(person).collect(), topics, videos }
    }
}

#[inline]
pub fn dot(a: &Point, b: &Point) -> f32 {
    // Four sums, so that the products can be taken four at a time.
    let lane = |lane: usize| (0..DIMENSIONS).step_by(4).map(|at| a[at + lane] * b[at + lane]).sum::<f32>();
    [0, 1, 2, 3].map(lane).iter().sum()
}

pub fn add(point: &Point, weight: f32, other: &Point) -> Point {
    std::array::from_fn(|axis| point[axis] + weight * other[axis])
}

pub fn unit(point: Point) -> Point {
    let length = dot(&point, &point).sqrt().max(f32::MIN_POSITIVE);
    point.map(|value| value / length)
}

fn direction(rng: &mut Rng) -> Point {
    unit(std::array::from_fn(|_| normal(rng, 1.0) as f32))
}

fn stray(from: &Point, rng: &mut Rng) -> Point {
    unit(add(from, STRAY, &direction(rng)))
}
