//! Events on their way in.

use super::bytes::put_varint;
use super::fact::write_body;
use super::{EventId, Fact};
use crate::event::Event;
use crate::{Invalid, ItemId, Names, Time, stable_hash};

/// Checked events, packed by person. Each thread that reads a file fills its own.
#[derive(Default)]
pub struct Batch {
    pub(super) people: Names,
    /// For each person, facts that number items by `items`. Each follows its line if the client
    /// gave its id, and a zero if the id is derived.
    pub(super) packed: Vec<Vec<u8>>,
    pub(super) items: Names,
    pub(super) names_slates: bool,
    body: Vec<u8>,
    /// The time that was given to the events that came with none. A retry gets another.
    pub(super) receipt: Option<Time>,
}

impl Batch {
    pub fn received_at(receipt: Option<Time>) -> Self {
        Self { receipt, ..Self::default() }
    }

    /// Adds an event. Its `line`, from 1, is for reporting a conflict of ids.
    pub fn push(&mut self, event: &Event, line: u64) -> Result<(), Invalid> {
        event.check()?;
        let time = event.time.or(self.receipt);
        self.names_slates |= event.details.slate_id().is_some();
        self.body.clear();
        write_body(&event.details, &mut self.body);

        let user = event.user.unwrap_or_default();

        let id = match event.details.id {
            Some(id) => EventId::given(id),
            None => {
                // With the person in the hash, equal times are shuffled differently for each person.
                let seed = stable_hash(Time::to_bits(time).to_le_bytes(), stable_hash(user, 0));
                EventId(stable_hash(&self.body, stable_hash(event.item.unwrap_or_default(), seed)))
            }
        };

        let person = self.people.intern(user) as usize;
        if person == self.packed.len() {
            self.packed.push(Vec::with_capacity(48));
        }
        let item = event.item.map(|item| ItemId(self.items.intern(item)));
        let packed = &mut self.packed[person];
        put_varint(packed, if event.details.id.is_some() { line.max(1) } else { 0 });
        Fact { id, time, item, body: &self.body }.write(packed);
        Ok(())
    }
}
