//! An event as JSON. Its fields and their types come from [`Field`].

use serde::Deserialize;
use serde_json::{Map, Value};
use sought_core::choose;
use sought_core::event::{self, Field, Slot};
use sought_engine::{Action, Event, Invalid, Time, Trigger};
use strum::VariantNames;
use utoipa::openapi::schema::{AdditionalProperties, ObjectBuilder, SchemaType, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use crate::problem::{Code, Problem};

pub type Object = Map<String, Value>;

pub fn read(object: &Object) -> Result<Event<'_>, Problem> {
    let mut event = Event::default();
    for (name, value) in object {
        let field: Field = name.parse().map_err(|_| {
            let fields: Vec<_> = Field::ALL.iter().map(|field| field.name()).collect();
            Code::Invalid.because(format!("unknown field `{name}`, expected one of {}", fields.join(", ")))
        })?;
        if !value.is_null() {
            fill(event.slot(field), field.name(), value)?;
        }
    }
    let gives = |field: Field| object.get(field.name()).is_some_and(|value| !value.is_null());
    Invalid::unless(gives(Field::Action), "action", "is required")?;
    let has_provenance =
        event.details.action != Action::Play || gives(Field::Trigger) || gives(Field::Autoplay);
    Invalid::unless(
        has_provenance,
        "trigger",
        "or `autoplay` is required for a play; send `unknown` if you cannot tell",
    )?;
    Ok(event)
}

fn fill<'a>(slot: Slot<'_, 'a>, name: &'static str, value: &'a Value) -> Result<(), Invalid> {
    let wrong = |kind: &str| Invalid::new(name, format!("must be {kind}"));
    let whole =
        || value.as_f64().filter(|&number| f64::from(number as u32) == number).map(|number| number as u32);
    match slot {
        Slot::Text(text) => *text = Some(value.as_str().ok_or_else(|| wrong("a string"))?),
        Slot::Number(number) => *number = Some(value.as_f64().ok_or_else(|| wrong("a number"))?),
        Slot::Count(count) => {
            *count = Some(whole().ok_or_else(|| wrong("a whole number that is not negative"))?)
        }
        Slot::Flag(flag) => *flag = Some(value.as_bool().ok_or_else(|| wrong("true or false"))?),
        Slot::Time(time) => {
            *time = Some(Time::deserialize(value).map_err(|_| wrong("RFC 3339 or Unix time"))?)
        }
        Slot::Action(action) => *action = choose(name, value.as_str().unwrap_or_default())?,
        Slot::Trigger(trigger) => *trigger = choose(name, value.as_str().unwrap_or_default())?,
    }
    Ok(())
}

pub fn write(event: &Event) -> EventJson {
    let member = |&field: &Field| {
        let value = match event.get(field)? {
            event::Value::Text(text) => text.into(),
            event::Value::Number(number) => number.into(),
            event::Value::Count(count) => count.into(),
            event::Value::Flag(flag) => flag.into(),
            event::Value::Time(time) => time.to_string().into(),
        };
        Some((field.name().to_owned(), value))
    };
    let object: Object = Field::ALL.iter().filter_map(member).collect();
    EventJson(serde_json::value::to_raw_value(&object).expect("an object of plain values"))
}

#[derive(serde::Serialize)]
pub struct EventJson(Box<serde_json::value::RawValue>);

impl ToSchema for EventJson {
    fn name() -> std::borrow::Cow<'static, str> {
        "Event".into()
    }
}

impl PartialSchema for EventJson {
    fn schema() -> RefOr<Schema> {
        let of = |types: &[Type]| {
            ObjectBuilder::new().schema_type(SchemaType::from_iter(types.iter().cloned().chain([Type::Null])))
        };
        let property = |field| match Event::default().slot(field) {
            Slot::Text(_) => of(&[Type::String]),
            Slot::Number(_) => of(&[Type::Number]).minimum(Some(0)),
            Slot::Count(_) => of(&[Type::Integer]).minimum(Some(0)),
            Slot::Flag(_) => of(&[Type::Boolean]),
            Slot::Time(_) => {
                of(&[Type::String, Type::Number]).description(Some("The default is the time of receipt"))
            }
            Slot::Action(_) => {
                ObjectBuilder::new().schema_type(Type::String).enum_values(Some(Action::VARIANTS.to_vec()))
            }
            Slot::Trigger(_) => of(&[Type::String])
                .enum_values(Some(Trigger::VARIANTS.iter().map(|&word| Some(word)).chain([None]))),
        };
        let object = ObjectBuilder::new()
            .required("action")
            .additional_properties(Some(AdditionalProperties::FreeForm(false)));
        Field::ALL.iter().fold(object, |object, &field| object.property(field.name(), property(field))).into()
    }
}
