//! The ledgers, the catalogue and the models, in SQLite. This crate holds all of Sought's SQL and
//! none of its rules.

mod database;
mod declarations;
mod erasures;
mod error;
mod items;
mod models;
mod people;
mod runs;

pub use database::{FORMAT_VERSION, Store, Transaction};
pub use erasures::Erasures;
pub use error::Error;
pub use people::Totals;
