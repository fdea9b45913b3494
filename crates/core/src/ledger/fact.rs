//! One stored event.
//!
//! A fact is its id (8 bytes), its time (8), its item's number plus one (4), and a body with its
//! length in front. The body is one byte for action and trigger, then a field number and a value
//! for each detail that is present.

use std::convert::Infallible;
use std::fmt;

use super::bytes::{put_sized, put_varint, take, take_sized, take_varint};
use crate::event::{Action, Details, Event, Field, Slot, Trigger, Value};
use crate::{ItemId, Time, stable_hash};

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("a run of stored events is damaged")]
pub struct Damaged;

/// What makes an event the same event on a retry. It is unique within one person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId(pub(super) u64);

impl EventId {
    pub fn given(id: &str) -> Self {
        Self::from_printed(id).unwrap_or_else(|| Self(stable_hash(id, 0)))
    }

    /// Reads back what [`Display`](fmt::Display) prints, so that an export imports as itself.
    fn from_printed(text: &str) -> Option<Self> {
        let printed = text.len() == 16 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        u64::from_str_radix(text, 16).ok().filter(|_| printed).map(Self)
    }

    /// The id of the `repeat`th identical row after the first.
    pub(super) fn repeated(self, repeat: u64) -> Self {
        if repeat == 0 { self } else { Self(stable_hash(self.0.to_le_bytes(), repeat)) }
    }
}

impl fmt::Display for EventId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fact<'a> {
    pub id: EventId,
    pub time: Option<Time>,
    pub item: Option<ItemId>,
    pub(super) body: &'a [u8],
}

impl<'a> Fact<'a> {
    /// Where the fact sorts. At one time, a showing comes before a play and a play before any
    /// reaction to it. Then a hash decides, so that neither rows nor item ids leak into the order.
    #[inline]
    pub(super) fn place(&self) -> (Option<Time>, u8, u64) {
        let stage = (self.body[0] & 0x0f).min(Action::Play as u8 + 1);
        (self.time, stage, stable_hash(self.id.0.to_le_bytes(), 0))
    }

    /// Whether there is nothing to it but an action and a trigger.
    #[inline]
    pub fn is_bare(&self) -> bool {
        self.body.len() == 1
    }

    #[inline]
    pub fn details(&self) -> Result<Details<'a>, Damaged> {
        let mut event = Event::default();
        read_body(self.body, &mut event).ok_or(Damaged)?;
        Ok(event.details)
    }

    /// The id that the client gave, or else the derived one.
    pub fn printed_id(&self) -> String {
        let given = self.details().ok().and_then(|details| details.id);
        given.map_or_else(|| self.id.to_string(), str::to_owned)
    }

    pub(super) fn body_without_id(&self) -> Result<Vec<u8>, Damaged> {
        let mut body = Vec::new();
        write_body(&Details { id: None, ..self.details()? }, &mut body);
        Ok(body)
    }

    #[inline]
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let mut head = [0; 20];
        head[..8].copy_from_slice(&self.id.0.to_le_bytes());
        head[8..16].copy_from_slice(&Time::to_bits(self.time).to_le_bytes());
        head[16..].copy_from_slice(&self.item.map_or(0, |item| item.0 + 1).to_le_bytes());
        out.extend_from_slice(&head);
        put_sized(out, self.body);
    }

    /// Visits the facts of one run, or of several end to end, as they are stored.
    #[inline]
    pub(super) fn each_in(mut runs: &'a [u8], mut visit: impl FnMut(Self)) -> Result<(), Damaged> {
        while !runs.is_empty() {
            visit(Self::read(&mut runs).ok_or(Damaged)?);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn read(bytes: &mut &'a [u8]) -> Option<Self> {
        Some(Self {
            id: EventId(u64::from_le_bytes(take(bytes)?)),
            time: Time::from_bits(u64::from_le_bytes(take(bytes)?)),
            item: u32::from_le_bytes(take(bytes)?).checked_sub(1).map(ItemId),
            body: take_sized(bytes).filter(|body| !body.is_empty())?,
        })
    }
}

#[inline]
pub(super) fn write_body(details: &Details, out: &mut Vec<u8>) {
    out.push(details.action as u8 | (details.trigger as u8) << 4);
    let Ok(()) = details.try_for_each::<Infallible>(|field, value| {
        if let (Field::Id, Value::Text(id)) = (field, value)
            && EventId::from_printed(id).is_some()
        {
            return Ok(());
        }
        out.push(field as u8);
        match value {
            Value::Text(text) => put_sized(out, text.as_bytes()),
            // Adding zero turns -0 into 0. Reversed, a round number's zero bytes are left out.
            Value::Number(number) => put_varint(out, (number + 0.0).to_bits().swap_bytes()),
            Value::Count(count) => put_varint(out, count.into()),
            Value::Flag(flag) => out.push(flag.into()),
            Value::Time(_) => unreachable!("no detail is a time"),
        }
        Ok(())
    });
}

#[inline]
fn read_body<'a>(mut body: &'a [u8], event: &mut Event<'a>) -> Option<()> {
    let [kind] = take(&mut body)?;
    event.details.action = Action::from_repr(kind & 0x0f)?;
    event.details.trigger = Trigger::from_repr(kind >> 4)?;
    while let Some([field]) = take(&mut body) {
        match event.slot(Field::from_repr(field)?) {
            Slot::Text(text) => *text = Some(str::from_utf8(take_sized(&mut body)?).ok()?),
            Slot::Number(number) => *number = Some(f64::from_bits(take_varint(&mut body)?.swap_bytes())),
            Slot::Count(count) => *count = Some(take_varint(&mut body)?.try_into().ok()?),
            Slot::Flag(flag) => *flag = Some(take(&mut body)? == [1]),
            Slot::Time(_) | Slot::Action(_) | Slot::Trigger(_) => return None,
        }
    }
    Some(())
}
