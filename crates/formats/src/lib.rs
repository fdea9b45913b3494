//! Files in and out.
//!
//! Reading has three layers: a `table` turns any supported file into rows of text, `cells` reads
//! numbers, times and lists as people write them, and `records` maps columns to events and items.

mod cells;
mod error;
mod mapping;
mod records;
mod table;
mod write;

pub use error::{Error, Rejection};
pub use mapping::{Mapping, Preset};
pub use records::{
    DECLARATIONS, ERASURES, EVENTS, EventNotes, Forgotten, ITEMS, Kind, Reader, Reading, Schema, SchemaField,
    SlotRow, event_cells, write_rejections,
};
pub use write::{Cell, Destination, Writer};
