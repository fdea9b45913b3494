//! A made-up video site, where what people truly want is known.
//!
//! A `world` holds the hidden truth. In each round, a `policy` gives each person a list, their `visit`
//! follows from the truth alone, and the policy is told only what a site could log.

mod chance;
mod demo;
mod export;
mod metrics;
mod policy;
mod run;
mod scenario;
mod simulation;
pub mod study;
mod visit;
mod world;

pub use demo::{Demo, demo};
pub use metrics::Metric;
pub use policy::Policy;
pub use scenario::Scenario;
pub use simulation::{Gap, Options, Outcome, Simulation, simulate};
pub use visit::{Act, own_choices};
pub use world::{Tastes, World};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The scenario, or the log that tastes are fitted to, cannot be used.
    #[error("{0}")]
    Scenario(String),
    #[error(transparent)]
    Engine(#[from] sought_engine::Error),
}

impl From<sought_formats::Error> for Error {
    fn from(error: sought_formats::Error) -> Self {
        Self::Engine(error.into())
    }
}

type Result<T> = std::result::Result<T, Error>;
