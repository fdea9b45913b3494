//! Every setting and its default. A config file gives only what it changes.

mod declarations;
mod evidence;
mod ranking;
mod service;
mod training;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::declarations::DeclarationRules;
pub use self::evidence::{EvidenceRules, Intentionality};
pub use self::ranking::{Ranking, Surface};
pub use self::service::{Retention, Server};
pub use self::training::Training;
use crate::Invalid;
use crate::evidence::Class;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub intentionality: Intentionality,
    pub evidence: EvidenceRules,
    pub declarations: DeclarationRules,
    pub training: Training,
    pub ranking: Ranking,
    pub server: Server,
    pub retention: Retention,
    pub surfaces: BTreeMap<String, Surface>,
}

impl Config {
    pub fn check(&self) -> Result<(), Invalid> {
        for &class in Class::ALL {
            Invalid::unless_share(class.into(), self.intentionality.of(class))?;
        }
        self.evidence.check()?;
        self.declarations.check()?;
        self.ranking.check()?;
        self.server.check()?;
        self.training.check()
    }

    /// What a surface sets for itself. One that the config does not name sets nothing.
    pub fn surface(&self, name: Option<&str>) -> Surface {
        name.and_then(|name| self.surfaces.get(name)).copied().unwrap_or_default()
    }

    /// Whether an event of this class is a deliberate act.
    #[inline]
    pub fn is_deliberate(&self, class: Class) -> bool {
        let intentionality = self.intentionality.of(class);
        class != Class::Skip && intentionality >= self.evidence.gate && intentionality > 0.0
    }

    /// The kinds of exposure that this config lets count as interest. By default there are none.
    pub fn exposures_that_count(&self) -> Vec<Class> {
        Class::ALL.iter().copied().filter(|&class| class.is_exposure() && self.is_deliberate(class)).collect()
    }
}
