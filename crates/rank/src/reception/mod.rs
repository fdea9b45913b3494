//! The reception model: whether an item will be taken up when it is shown, and satisfy if it is.
//!
//! The other models foretell what people take, which depends on what they were offered. This one
//! counts what became of each offer, so an item that nobody was shown is not held to have failed.

mod calibration;
mod outcome;
mod outlook;
mod positions;
mod record;
mod signals;
mod tally;

pub(crate) use self::calibration::Calibration;
pub(crate) use self::outcome::{Outcome, What, outcomes};
pub(crate) use self::outlook::Outlook;
pub(crate) use self::positions::Positions;
pub(crate) use self::record::Record;
pub use self::signals::Weights;
pub(crate) use self::signals::{Signal, Signals, log_odds};
pub(crate) use self::tally::meetings;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Reception {
    pub record: Record,
    pub weights: Weights,
}
