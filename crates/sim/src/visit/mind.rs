//! What a person carries from one visit to the next.

use foldhash::{HashMap, HashSet};

use crate::world::{Round, Video};

/// This many viewings make a creator half familiar.
const HALF_FAMILIAR: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub struct Mind {
    /// The topic that they feel like.
    pub mood: Option<usize>,
    /// What they have attended to, and will not watch again.
    pub watched: HashSet<usize>,
    pub last_enjoyed: Option<usize>,
    pub last_disappointment: Option<usize>,
    /// How often they looked at each card and left it.
    pub passed_over: HashMap<usize, u32>,
    /// How often each creator has played in front of them, attended to or not.
    pub heard: HashMap<usize, u32>,
    pub aversions: Vec<Aversion>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aversion {
    Topic { topic: usize, until: Round },
    Creator(usize),
}

impl Mind {
    /// From 0 to 1.
    pub fn familiarity(&self, video: &Video) -> f64 {
        let heard = f64::from(self.heard.get(&video.creator).copied().unwrap_or_default());
        heard / (heard + HALF_FAMILIAR)
    }

    #[inline]
    pub fn aversion_to(&self, video: &Video) -> Option<Aversion> {
        self.aversions.iter().copied().find(|&aversion| match aversion {
            Aversion::Topic { topic, .. } => topic == video.topic,
            Aversion::Creator(creator) => creator == video.creator,
        })
    }

    pub fn recover(&mut self, round: Round) {
        self.aversions
            .retain(|aversion| !matches!(aversion, Aversion::Topic { until, .. } if *until <= round));
    }
}
