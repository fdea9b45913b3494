//! What a log can say of the recommender that made it, and of others that it did not run.
//!
//! Each analysis takes people's evidence one at a time, and adds it up by the parts that its
//! intervals leave out in turn.

mod calibration;
mod estimate;
mod interleaving;
mod resample;
mod responses;

pub use calibration::{Calibration, Contribution, Contributions, Sign};
pub use estimate::{
    Choice, Engagement, Estimate, Estimates, Exposure, Exposures, PositionBias, Replay, SlotTable, by_policy,
    by_replay,
};
pub use interleaving::{Comparison, Credits};
pub use resample::Unit;
pub use responses::{Response, responses};
