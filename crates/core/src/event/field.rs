//! An event's fields by name, so that files and the stored format need not list them again.

use strum::{EnumString, FromRepr, IntoStaticStr, VariantArray};

use super::{Action, Details, Event, Trigger};
use crate::Time;

/// The numbers, counted from 0, are part of the stored format: add new fields at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, FromRepr, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[repr(u8)]
pub enum Field {
    User,
    Item,
    Action,
    Time,
    Trigger,
    Id,
    Creator,
    Autoplay,
    Audible,
    Private,
    InHistory,
    Surface,
    Rank,
    Visibility,
    Duration,
    Seeks,
    Query,
    Session,
    Playback,
    Rating,
    Slate,
    Propensity,
    Random,
    Predicted,
    Budget,
    Weight,
}

impl Field {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Text(&'a str),
    Number(f64),
    Count(u32),
    Flag(bool),
    Time(Time),
}

/// Where a field's value goes.
pub enum Slot<'s, 'a> {
    Text(&'s mut Option<&'a str>),
    Number(&'s mut Option<f64>),
    Count(&'s mut Option<u32>),
    Flag(&'s mut Option<bool>),
    Time(&'s mut Option<Time>),
    Action(&'s mut Action),
    Trigger(&'s mut Trigger),
}

/// Pairs each optional detail with its field and type, once, for reading and for writing.
macro_rules! optional_details {
    ($($field:ident: $kind:ident = $member:ident,)*) => {
        impl<'a> Details<'a> {
            /// Visits the optional details that are present, in the order of [`Field`].
            #[inline(always)]
            pub fn try_for_each<E>(&self, mut visit: impl FnMut(Field, Value<'a>) -> Result<(), E>) -> Result<(), E> {
                $(if let Some(value) = self.$member {
                    visit(Field::$field, Value::$kind(value))?;
                })*
                Ok(())
            }
        }

        impl<'a> Event<'a> {
            pub fn get(&self, field: Field) -> Option<Value<'a>> {
                match field {
                    Field::User => self.user.map(Value::Text),
                    Field::Item => self.item.map(Value::Text),
                    Field::Action => Some(Value::Text(self.details.action.into())),
                    Field::Time => self.time.map(Value::Time),
                    Field::Trigger => Some(Value::Text(self.details.trigger.into())),
                    $(Field::$field => self.details.$member.map(Value::$kind),)*
                }
            }

            #[inline]
            pub fn slot(&mut self, field: Field) -> Slot<'_, 'a> {
                match field {
                    Field::User => Slot::Text(&mut self.user),
                    Field::Item => Slot::Text(&mut self.item),
                    Field::Action => Slot::Action(&mut self.details.action),
                    Field::Time => Slot::Time(&mut self.time),
                    Field::Trigger => Slot::Trigger(&mut self.details.trigger),
                    $(Field::$field => Slot::$kind(&mut self.details.$member),)*
                }
            }
        }
    };
}

optional_details! {
    Id: Text = id,
    Creator: Text = creator,
    Autoplay: Flag = autoplay,
    Audible: Flag = audible,
    Private: Flag = private,
    InHistory: Flag = in_history,
    Surface: Text = surface,
    Rank: Count = rank,
    Visibility: Number = visibility,
    Duration: Number = duration,
    Seeks: Count = seeks,
    Query: Text = query,
    Session: Text = session,
    Playback: Text = playback,
    Rating: Number = rating,
    Slate: Text = slate,
    Propensity: Number = propensity,
    Random: Flag = random,
    Predicted: Number = predicted,
    Budget: Number = budget,
    Weight: Number = weight,
}
