//! What the catalogue says of an item.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::limits::{check_count, check_id, check_text, check_vector};
use crate::{Invalid, Kind, Time};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Item {
    pub item: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teaser: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cover_vector: Vec<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub content_vector: Vec<f32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub creators: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub episode: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub topics: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entities: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub product: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    /// For filters only; nothing is learned from them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<Time>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<f64>,
    /// Its length, and so its cost in time, in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attention: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub money: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commitment: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
}

impl Item {
    pub fn check(&self) -> Result<(), Invalid> {
        check_id("item", &self.item)?;
        let ids = [
            ("creators", self.creators.as_slice()),
            ("series", self.series.as_slice()),
            ("topics", &self.topics),
            ("entities", &self.entities),
            ("product", self.product.as_slice()),
            ("format", self.format.as_slice()),
            ("labels", &self.labels),
        ];
        for (field, ids) in ids {
            check_count(field, ids.len())?;
            ids.iter().try_for_each(|id| check_id(field, id))?;
        }
        let texts = [
            ("title", &self.title),
            ("teaser", &self.teaser),
            ("body", &self.body),
            ("url", &self.url),
            ("image", &self.image),
        ];
        for (field, text) in texts {
            check_text(field, text.as_deref().unwrap_or_default())?;
        }
        let amounts = [
            ("episode", self.episode),
            ("duration", self.duration),
            ("attention", self.attention),
            ("money", self.money),
            ("commitment", self.commitment),
        ];
        for (field, amount) in amounts {
            Invalid::unless_amount(field, amount.unwrap_or_default())?;
        }
        Invalid::unless_share("importance", self.importance.unwrap_or_default())?;
        check_vector("cover_vector", &self.cover_vector)?;
        check_vector("content_vector", &self.content_vector)
    }

    /// The fields that have a value.
    pub fn fields(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(fields)) => fields,
            _ => unreachable!("an item is an object of plain values"),
        }
    }

    /// The item with the fields that the JSON object `patch` gives. A null clears a field.
    pub fn patched(&self, patch: &str) -> Result<Self, Invalid> {
        let patch: Map<String, Value> =
            serde_json::from_str(patch).map_err(|_| Invalid::new("item", "must be a JSON object"))?;
        let mut fields = self.fields();
        for (name, value) in patch {
            // The other fields read a null as empty by themselves.
            match (&value, name.as_str()) {
                (
                    Value::Null,
                    "hidden" | "cover_vector" | "content_vector" | "creators" | "topics" | "entities"
                    | "labels",
                ) => fields.remove(&name),
                _ => fields.insert(name, value),
            };
        }
        let item: Self = serde_path_to_error::deserialize(Value::from(fields))
            .map_err(|error| Invalid::new("item", format!("has a bad field: {error}")))?;
        item.check().map(|()| item)
    }

    /// The groups that it is in.
    pub fn groups(&self) -> impl Iterator<Item = (Kind, &str)> {
        let groups = [
            (Kind::Creator, &self.creators[..]),
            (Kind::Series, self.series.as_slice()),
            (Kind::Topic, &self.topics),
            (Kind::Product, self.product.as_slice()),
            (Kind::Entity, &self.entities),
            (Kind::Format, self.format.as_slice()),
        ];
        groups.into_iter().flat_map(|(kind, names)| names.iter().map(move |name| (kind, name.as_str())))
    }

    /// When it is published, not expired and not hidden.
    pub(crate) fn availability(&self) -> Range<Time> {
        let end = if self.hidden { Time::START } else { self.expires.unwrap_or(Time::END) };
        self.published.unwrap_or(Time::START)..end
    }
}
