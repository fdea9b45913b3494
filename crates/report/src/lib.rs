//! Reports as single HTML files, with no script and no outside request.

mod chart;
mod page;
mod simulation;

pub use simulation::simulation;
