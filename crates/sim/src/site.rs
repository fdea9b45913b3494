//! A video site whose viewers each like a few topics.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, LogNormal, Zipf};
use sought_core::event::{Action, Event, Trigger};
use sought_core::{Item, Span, Time};

use crate::titles::names;

const START: Time = Time::from_seconds(1_262_304_000);

/// Video `n` is in topic `n % topics`. In each topic, a lower number is more popular.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub people: usize,
    pub items: usize,
    pub topics: usize,
    /// The mean number of videos that a person chooses. A few choose many times more.
    pub choices: f64,
    /// After each choice, the site plays up to this many videos of its last topic by itself.
    pub autoplays: usize,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Play {
    pub user: String,
    pub item: String,
    pub time: Time,
    pub trigger: Trigger,
}

impl Play {
    pub fn event(&self) -> Event<'_> {
        let mut event = Event { time: Some(self.time), ..Event::new(&self.user, Action::Play, &self.item) };
        event.details.trigger = self.trigger;
        event
    }
}

impl Site {
    pub fn catalogue(&self) -> Vec<Item> {
        let item = |number: usize| {
            let (topic, title) = names(number % self.topics, number / self.topics);
            Item {
                item: format!("v{number}"),
                title: Some(title),
                topics: vec![topic.into()],
                ..Item::default()
            }
        };
        (0..self.items).map(item).collect()
    }

    /// Everyone's plays, a person at a time.
    pub fn plays(&self) -> impl Iterator<Item = Play> {
        (0..self.people).flat_map(|person| self.plays_of(person))
    }

    pub fn plays_of(&self, person: usize) -> Vec<Play> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(self.seed << 32 ^ person as u64);
        let shelf = self.items / self.topics;
        let by_popularity =
            |count: usize, skew| Zipf::new(count as f64, skew).expect("a site has topics and items");
        let (any_topic, any_video) = (by_popularity(self.topics, 0.7), by_popularity(shelf, 0.8));
        let draw = |from: &Zipf<f64>, rng: &mut Xoshiro256PlusPlus| from.sample(rng) as usize - 1;

        let activity =
            LogNormal::from_mean_cv(self.choices, 1.2).expect("people choose something").sample(rng);
        let count = (activity.round() as usize).clamp(1, self.items.div_ceil(3));
        let liked: Vec<usize> = (0..2 + 3 * count / shelf).map(|_| draw(&any_topic, rng)).collect();
        let (mut topic, mut place) = (liked[0], draw(&any_video, rng));
        let mut time = START + Span::minutes(rng.random_range(0..200 * 24 * 60));
        let (mut seen, mut plays) = (std::collections::HashSet::new(), Vec::new());
        let mut play = |time, topic: usize, place: usize, trigger| {
            plays.push(Play {
                user: format!("viewer-{person}"),
                item: format!("v{}", place * self.topics + topic),
                time,
                trigger,
            });
        };
        while seen.len() < count {
            match rng.random::<f64>() {
                ..0.05 => (topic, place) = (draw(&any_topic, rng), draw(&any_video, rng)),
                ..0.25 => (topic, place) = (liked[rng.random_range(0..liked.len())], draw(&any_video, rng)),
                ..0.7 => place = draw(&any_video, rng),
                _ => place = (place + rng.random_range(1..=4)) % shelf,
            }
            if seen.insert((topic, place)) {
                time = time + Span::minutes(rng.random_range(20..600));
                play(
                    time,
                    topic,
                    place,
                    if rng.random_bool(0.3) { Trigger::Search } else { Trigger::Manual },
                );
                for step in 1..=rng.random_range(0..=self.autoplays) {
                    play(
                        time + Span::minutes(step as i64),
                        self.topics - 1,
                        draw(&any_video, rng),
                        Trigger::Autoplay,
                    );
                }
            }
        }
        plays
    }
}
