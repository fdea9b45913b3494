//! Every setting and its default. A config file gives only what it changes.

mod declarations;
mod evidence;
mod exploration;
mod ranking;
mod service;
mod training;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::declarations::DeclarationRules;
pub use self::evidence::{EvidenceRules, Intentionality};
pub use self::exploration::{Experiment, Exploration};
pub use self::ranking::{Ranking, Surface};
pub use self::service::{Retention, Server};
pub use self::training::Training;
use crate::Invalid;
use crate::evidence::{Class, Grade};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub intentionality: Intentionality,
    pub evidence: EvidenceRules,
    pub declarations: DeclarationRules,
    pub training: Training,
    pub ranking: Ranking,
    pub exploration: Exploration,
    pub experiment: Option<Experiment>,
    pub server: Server,
    pub retention: Retention,
    pub surfaces: BTreeMap<String, Surface>,
}

impl Config {
    pub fn check(&self) -> Result<(), Invalid> {
        self.intentionality.check()?;
        self.evidence.check()?;
        self.declarations.check()?;
        self.ranking.check()?;
        self.exploration.check()?;
        self.experiment.iter().try_for_each(Experiment::check)?;
        let mut rates = self.surfaces.values().filter_map(|surface| surface.explore);
        rates.try_for_each(|rate| Invalid::unless_share("explore", rate))?;
        self.server.check()?;
        self.training.check()
    }

    /// What a surface sets for itself. One that the config does not name sets nothing.
    pub fn surface(&self, name: Option<&str>) -> Surface {
        name.and_then(|name| self.surfaces.get(name)).copied().unwrap_or_default()
    }

    /// The config that this one is interleaved with.
    pub fn rival(&self) -> Option<&Self> {
        self.experiment.as_ref()?.settings.as_deref()
    }

    /// Whether an event of this grade is a deliberate act.
    #[inline]
    pub fn is_deliberate(&self, grade: Grade) -> bool {
        let intentionality = self.intentionality.of(grade);
        grade != Grade::Of(Class::Skip) && intentionality >= self.evidence.gate && intentionality > 0.0
    }

    /// The kinds of exposure that this config lets count as interest. By default there are none.
    pub fn exposures_that_count(&self) -> Vec<Grade> {
        Grade::all().filter(|&grade| grade.class().is_exposure() && self.is_deliberate(grade)).collect()
    }
}
