//! Facts as they are kept: packed runs of one person's events.
//!
//! Events arrive in a [`Batch`]. [`Arrivals`] groups them by person and settles which are new, and
//! the store keeps each person's new ones as a run. A [`History`] reads the runs back in order.

mod arrivals;
mod batch;
mod bytes;
mod digest;
mod fact;
mod history;
mod slate;

pub use arrivals::{Arrivals, Conflict, Known, Newcomer, Settled};
pub use batch::Batch;
pub use digest::{digest, may_hold};
pub use fact::{Damaged, EventId, Fact};
pub use history::History;
pub use slate::{Draw, Slate, SlateId, Slot, Team};
