//! Types that are stored and sent as the text that people write.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{Error, Unexpected, Visitor};

/// Implements serde and a JSON schema by `Display` and `FromStr`. With `number`, a bare number is read as if that
/// text followed it.
macro_rules! serde_as_text {
    ($type:ty, $expected:literal $(, number: $unit:literal)?) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let unit = None$(.or(Some($unit)))?;
                let parse = $crate::text::Parse { expected: $expected, unit, into: Default::default() };
                if from.is_human_readable() { from.deserialize_any(parse) } else { from.deserialize_str(parse) }
            }
        }

        impl utoipa::ToSchema for $type {}

        impl utoipa::PartialSchema for $type {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                use utoipa::openapi::schema::{ObjectBuilder, SchemaType, Type};
                let unit: Option<&str> = None$(.or(Some($unit)))?;
                let types = SchemaType::from_iter([Type::String].into_iter().chain(unit.map(|_| Type::Number)));
                ObjectBuilder::new().schema_type(types).description(Some($expected)).into()
            }
        }
    };
}
pub(crate) use serde_as_text;

pub(crate) struct Parse<T> {
    pub expected: &'static str,
    pub unit: Option<&'static str>,
    pub into: PhantomData<T>,
}

impl<T: FromStr<Err: fmt::Display>> Parse<T> {
    fn number<E: Error>(self, number: impl fmt::Display) -> Result<T, E> {
        let unit = self.unit.ok_or_else(|| E::invalid_type(Unexpected::Other("number"), &self))?;
        self.visit_str(&format!("{number}{unit}"))
    }
}

impl<T: FromStr<Err: fmt::Display>> Visitor<'_> for Parse<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        self.number(number)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.number(number)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        self.number(number)
    }
}
