//! The ledgers, the catalogue and the models, in SQLite. This crate holds all of Sought's SQL and
//! none of its rules.

mod database;
mod declarations;
mod erasures;
mod error;
mod file;
mod items;
mod journal;
mod keys;
mod models;
mod people;
mod runs;
mod slates;
mod writer;

pub use database::{Head, Store, Transaction};
pub use error::Error;
pub use file::{FORMAT_VERSION, restore};
pub use journal::Run;
pub use people::Totals;
