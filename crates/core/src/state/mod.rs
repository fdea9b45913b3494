//! Where a person stands with an item.

mod tally;

use serde::Serialize;
use strum::Display;

pub use self::tally::{Levels, Tally, lasting_share, saturate};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct State {
    #[serde(flatten)]
    pub levels: Levels,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Unknown,
    Aware,
    Interested,
    Active,
}

impl From<Levels> for State {
    fn from(levels: Levels) -> Self {
        let phase = match levels {
            _ if levels.interest > 0.0 && levels.intent > 0.1 => Phase::Active,
            _ if levels.interest > 0.0 => Phase::Interested,
            _ if levels.awareness > 0.0 => Phase::Aware,
            _ => Phase::Unknown,
        };
        Self { levels, phase }
    }
}
