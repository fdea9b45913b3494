//! What a person can have a view on: an item, or a group of items.

use std::fmt;
use std::str::FromStr;

use strum::{Display, EnumString, VariantNames};

use crate::Invalid;
use crate::limits::check_id;
use crate::text::serde_as_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Kind {
    Item,
    Creator,
    Series,
    Topic,
    Product,
    Entity,
    Format,
}

impl Kind {
    /// The text by which two targets are the same: ids exactly, and words however they are typed.
    pub(crate) fn identity(self, name: &str) -> String {
        match self {
            // Through upper case, so that `ß` is `ss` and the two sigmas are one.
            Self::Topic | Self::Entity | Self::Format => {
                format!("{self}:{}", name.trim().to_uppercase().to_lowercase())
            }
            _ => format!("{self}:{name}"),
        }
    }
}

/// Written as `topic:chess`. The kind ends at the first colon.
#[derive(Clone, Debug)]
pub struct Target {
    pub kind: Kind,
    pub name: String,
}

impl Target {
    pub fn new(kind: Kind, name: &str) -> Self {
        Self { kind, name: name.into() }
    }

    pub(crate) fn identity(&self) -> String {
        self.kind.identity(&self.name)
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && (self.name == other.name || self.identity() == other.identity())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.kind, self.name)
    }
}

impl FromStr for Target {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parts = text.split_once(':').and_then(|(kind, name)| Some((kind.trim().parse().ok()?, name)));
        let (kind, name) = parts.filter(|(_, name)| !name.is_empty()).ok_or_else(|| {
            Invalid::new(
                "target",
                format!("must be KIND:NAME, with a kind from {}", Kind::VARIANTS.join(", ")),
            )
        })?;
        check_id("target", name).map(|()| Self::new(kind, name))
    }
}

serde_as_text!(Target, "a target such as `topic:chess`");
