//! The ways of making a list. All but `random` and `oracle` are configs of the real engine.

mod recommender;

use serde::{Deserialize, Serialize};
use sought_core::config::Intentionality;
use sought_engine::Config;
use strum::{Display, EnumString, VariantNames};

pub use self::recommender::Recommender;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Policy {
    Sought,
    WatchHistory,
    WatchTime,
    ClicksOnly,
    Popular,
    Random,
    Oracle,
    NoGate,
    NoDwell,
    NoFatigue,
    NoDeclarations,
    NoInterest,
    NoIntent,
    NoReception,
    NoCorrection,
    NoExploration,
}

/// What a policy comes to.
#[derive(Clone, Debug)]
pub enum Plan {
    Engine(Box<Setup>),
    Random,
    Oracle,
}

#[derive(Clone, Debug)]
pub struct Setup {
    pub config: Config,
    /// The site takes typed declarations and budgets, and not only "not this video".
    pub listens: bool,
    /// Without lengths, a play is judged by its seconds and not by the share that was watched.
    pub knows_lengths: bool,
    /// Lists are recorded, and events name them. That is slower, and their ids bring the wall clock
    /// into the log.
    pub records_slates: bool,
}

impl Policy {
    pub const USUAL: [Self; 7] = [
        Self::Sought,
        Self::WatchHistory,
        Self::WatchTime,
        Self::ClicksOnly,
        Self::Popular,
        Self::Random,
        Self::Oracle,
    ];
    pub const BASELINES: [Self; 5] =
        [Self::WatchHistory, Self::WatchTime, Self::ClicksOnly, Self::Popular, Self::Random];
    /// Each is Sought with one mechanism off.
    pub const ABLATIONS: [Self; 9] = [
        Self::NoGate,
        Self::NoDwell,
        Self::NoFatigue,
        Self::NoDeclarations,
        Self::NoInterest,
        Self::NoIntent,
        Self::NoReception,
        Self::NoCorrection,
        Self::NoExploration,
    ];

    /// `own` is the config of `sought` and its ablations. The baselines do not depend on it.
    pub(crate) fn plan(self, own: &Config) -> Plan {
        let is_baseline = Self::BASELINES.contains(&self);
        let mut setup = Setup::of(if is_baseline { watch_history() } else { own.clone() });
        setup.listens = !is_baseline && self != Self::NoDeclarations;
        let Config { intentionality, evidence, training, exploration, .. } = &mut setup.config;
        match self {
            Self::Random => return Plan::Random,
            Self::Oracle => return Plan::Oracle,
            Self::Sought | Self::WatchHistory | Self::NoDeclarations => {}
            Self::WatchTime => (setup.knows_lengths, evidence.dwell_slope) = (false, 1.0),
            Self::ClicksOnly => (intentionality.autoplay, intentionality.seek) = (0.0, 0.0),
            Self::Popular => {
                (intentionality.autoplay, intentionality.seek) = (0.0, 0.0);
                (training.tune, training.factors, training.popularity_weight) = (false, Some(1), Some(1.0));
                [training.interest_weight, training.recent_interest_weight, training.intent_weight] =
                    [Some(0.0); 3];
            }
            Self::NoGate => intentionality.autoplay = intentionality.play,
            Self::NoDwell => (evidence.dwell_slope, evidence.abandon_seconds) = (0.0, 0.0),
            Self::NoFatigue => evidence.fatigue = 0.0,
            Self::NoInterest => [training.interest_weight, training.recent_interest_weight] = [Some(0.0); 2],
            Self::NoReception => training.reception = false,
            Self::NoCorrection => training.correction = Some(0.0),
            Self::NoExploration => exploration.rate = 0.0,
            Self::NoIntent => training.intent_weight = Some(0.0),
        }
        Plan::Engine(setup.into())
    }
}

impl Setup {
    pub fn of(config: Config) -> Self {
        Self { config, listens: true, knows_lengths: true, records_slates: false }
    }
}

/// Every play counts alike, and nothing else counts, so there is no reception model, correction or
/// exploration. The other models, their tuning, freshness and the cap on creators stay as Sought has them.
pub fn watch_history() -> Config {
    let mut config = Config::default();
    (config.training.reception, config.training.correction, config.exploration.rate) =
        (false, Some(0.0), 0.0);
    let play = config.intentionality.play;
    config.intentionality = Intentionality {
        autoplay: play,
        queued: play,
        unattributed: play,
        seek: play,
        search_play: play,
        like: 0.0,
        ..config.intentionality
    };
    let evidence = &mut config.evidence;
    (evidence.dwell_slope, evidence.abandon_seconds, evidence.fatigue) = (0.0, 0.0, 0.0);
    config
}
