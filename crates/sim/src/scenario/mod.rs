//! What to simulate. A file gives only what it changes; `docs/simulation.md` gives each default's reason.

mod bounded;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use self::bounded::{Checked, Count, Name, Number, Share};
use crate::world::Round;
use crate::{Error, Policy, Result};

const BUILT_IN: [(&str, &str); 5] = [
    ("autoplay", include_str!("autoplay.toml")),
    ("declarations", include_str!("declarations.toml")),
    ("clickbait", include_str!("clickbait.toml")),
    ("matthew", include_str!("matthew.toml")),
    ("lean-back", include_str!("lean-back.toml")),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    pub description: String,
    pub people: Count<2, 1_000_000>,
    pub items: Count<10, 1_000_000>,
    /// A round is a day.
    pub rounds: Count<1, 1000>,
    /// Rounds before the first, in which there is no recommender.
    pub history: Count<0, 1000>,
    pub seeds: Count<1, 100>,
    pub train_every: Count<1, 1000>,
    pub policies: Vec<Policy>,
    pub catalogue: Catalogue,
    pub site: Site,
    pub viewers: Viewers,
    /// More policies, each a config of the engine.
    pub configs: IndexMap<Name, Checked>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Catalogue {
    pub topics: Count<1, 10_000>,
    pub creators_per_topic: Count<1, 1000>,
    /// The share of the items that arrive during the rounds.
    pub new: Share,
    /// The share of the creators who make bait.
    pub bait: Share,
    /// The median length.
    pub minutes: Number<1, 600>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Site {
    /// The list plays by itself, and is not a page to choose from.
    pub feed: bool,
    pub list: Count<1, 100>,
    /// The chance that the rest of a page's list starts playing after the last thing chosen.
    pub autoplay: Share,
    /// The site turns autoplay up evenly, from none in the first round to `autoplay` in the last.
    pub ramp: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Viewers {
    /// The median time that a visit can take.
    pub minutes: Number<1, 600>,
    /// The card at rank r is looked at with a chance of 1 / r to this power.
    pub position_bias: Number<0, 5>,
    /// The mean chance of not attending to what plays by itself.
    pub distraction: Share,
    /// The chance of searching when the list gave nothing. Otherwise it is a third of this.
    pub search: Share,
    /// The further share that is watched of a video by a thoroughly familiar creator.
    pub familiarity: Share,
    /// The log-odds of a click that are gained for each factor of e in an item's views.
    pub conformity: Number<0, 5>,
    /// The chance, in a visit, of tiring of a topic or a creator.
    pub weariness: Share,
    /// The chance of saying so, on meeting what they are tired of.
    pub declare: Share,
    /// The chance of telling the site how long the visit can take.
    pub budgets: Share,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            description: String::new(),
            people: Count(300),
            items: Count(900),
            rounds: Count(24),
            history: Count(10),
            seeds: Count(5),
            train_every: Count(3),
            policies: Policy::USUAL.into(),
            catalogue: Catalogue::default(),
            site: Site::default(),
            viewers: Viewers::default(),
            configs: IndexMap::new(),
        }
    }
}

impl Default for Catalogue {
    fn default() -> Self {
        Self {
            topics: Count(12),
            creators_per_topic: Count(8),
            new: Number(0.2),
            bait: Number(0.05),
            minutes: Number(8.0),
        }
    }
}

impl Catalogue {
    /// Who made a topic's video number `place`. Creators are numbered topic by topic.
    pub(crate) fn creator(&self, topic: usize, place: usize) -> usize {
        topic * self.creators_per_topic.0 + place % self.creators_per_topic.0
    }
}

impl Default for Site {
    fn default() -> Self {
        Self { feed: false, list: Count(10), autoplay: Number(0.3), ramp: false }
    }
}

impl Default for Viewers {
    fn default() -> Self {
        Self {
            minutes: Number(40.0),
            position_bias: Number(1.0),
            distraction: Number(0.5),
            search: Number(0.5),
            familiarity: Number(0.2),
            conformity: Number(0.0),
            weariness: Number(0.02),
            declare: Number(0.3),
            budgets: Number(0.0),
        }
    }
}

impl Scenario {
    /// Reads a built-in scenario or a file, and then applies `changes` such as `site.autoplay=0.5`.
    pub fn load(name: &str, changes: &[String]) -> Result<Self> {
        let text = match BUILT_IN.iter().find(|(own, _)| *own == name) {
            Some((_, text)) => text.to_string(),
            None => std::fs::read_to_string(name).map_err(|error| {
                let names = BUILT_IN.map(|(name, _)| name).join(", ");
                Error::Scenario(format!("{name}: {error}; the built-in scenarios are {names}"))
            })?,
        };
        Self::parse(name, &text, changes)
    }

    pub(crate) fn autoplay_in(&self, round: Round) -> f64 {
        let progress = f64::from(round) / (self.rounds.0 - 1).max(1) as f64;
        self.site.autoplay.0 * if self.site.ramp { progress } else { 1.0 }
    }

    pub(crate) fn topics(&self) -> usize {
        self.catalogue.topics.0.min(self.items.0)
    }

    /// `name` is for errors.
    pub fn parse(name: &str, text: &str, changes: &[String]) -> Result<Self> {
        let mut table = Table::new();
        for (name, text) in [(name, text)].into_iter().chain(changes.iter().map(|text| ("--with", &text[..])))
        {
            // Each is checked alone, while an error can still point at a line.
            let part = toml::from_str::<Self>(text).and_then(|_| text.parse());
            merge(&mut table, part.map_err(|error| Error::Scenario(format!("{name}: {error}")))?);
        }
        table.try_into().map_err(|error| Error::Scenario(format!("{name}: {error}")))
    }
}

fn merge(into: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (into.get_mut(&key), change) {
            (Some(Value::Table(inner)), Value::Table(changes)) => merge(inner, changes),
            (_, change) => drop(into.insert(key, change)),
        }
    }
}
