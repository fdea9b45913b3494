//! The vocabulary of Sought and its rules: facts, the fold that turns them into evidence, and the
//! state that evidence adds up to. Nothing here reads a file, a clock or a random source.

mod catalogue;
pub mod config;
pub mod declaration;
pub mod event;
pub mod evidence;
mod invalid;
mod item;
pub mod ledger;
pub mod limits;
mod measure;
mod names;
mod progress;
pub mod request;
pub mod state;
mod target;
mod text;
mod time;

pub use catalogue::{Catalogue, ItemId, Key, Numbering};
pub use config::Config;
pub use invalid::{Invalid, choose};
pub use item::Item;
pub use measure::{Figure, Measure};
pub use names::{Names, stable_hash, stable_lot};
pub use progress::{Progress, SILENT};
pub use target::{Kind, Target};
pub use time::{Span, Time};
