//! Made-up catalogues and viewers, for the demo, the benchmarks and the tests.

mod demo;
mod site;
mod titles;

pub use demo::{Demo, demo};
pub use site::{Play, Site};
