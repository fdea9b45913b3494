//! The fields of each kind of record, and the usual names of their columns.

use sought_core::event::Field;

use self::Kind::{Count, Flag, List, Number, Seconds, Span, Text, Time, Vector, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Kept exactly.
    Text,
    /// One of a few fixed words.
    Word,
    Number,
    Seconds,
    /// A length of time with its unit, or a number of seconds.
    Span,
    Count,
    Flag,
    Time,
    List,
    Vector,
}

#[derive(Clone, Copy, Debug)]
pub struct SchemaField {
    pub name: &'static str,
    pub kind: Kind,
    /// Other names, in lower case and without spaces or punctuation, the likeliest first.
    aliases: &'static str,
}

pub type Schema = &'static [SchemaField];

impl SchemaField {
    pub const fn new(name: &'static str, kind: Kind) -> Self {
        field(name, kind, "")
    }

    /// How well a column's name fits: 0 is best.
    pub(super) fn fit(&self, column: &str) -> Option<usize> {
        let (column, own) = (simplified(column), simplified(self.name));
        [own.as_str()].into_iter().chain(self.aliases.split_whitespace()).position(|name| name == column)
    }
}

/// `User ID`, `user_id` and `userId` are one name.
pub(super) fn simplified(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

const fn field(name: &'static str, kind: Kind, aliases: &'static str) -> SchemaField {
    SchemaField { name, kind, aliases }
}

const USER: SchemaField = field(
    "user",
    Text,
    "userid uid customerid customer visitorid visitor personid person memberid reviewerid viewerid username",
);

/// In the order of [`Field`].
pub const EVENTS: Schema = &[
    USER,
    field(
        "item",
        Text,
        "itemid iid movieid videoid trackid songid articleid bookid contentid productid stockcode sku asin \
         movie video track song article book product",
    ),
    field(
        "action",
        Word,
        "eventtype event eventname actiontype feedbacktype interaction interactiontype behaviortype",
    ),
    field(
        "time",
        Time,
        "timestamp ts datetime eventtime eventtimestamp timems unixtime createdat playedat invoicedate date",
    ),
    field("trigger", Word, ""),
    field("id", Text, "eventid"),
    field("creator", Text, "creatorid"),
    field("autoplay", Flag, "isautoplay autoplayed"),
    field("audible", Flag, "isaudible"),
    field("private", Flag, "isprivate incognito"),
    field("in_history", Flag, ""),
    field("surface", Text, ""),
    field("rank", Count, ""),
    field("visibility", Number, ""),
    field("duration", Seconds, "durations durationseconds"),
    field("seeks", Count, ""),
    field("query", Text, ""),
    field("session", Text, "sessionid"),
    field("playback", Text, "playbackid"),
    field("rating", Number, "stars"),
    field("slate", Text, "slateid"),
    field("propensity", Number, "propensityscore"),
    field("random", Flag, "israndom"),
    field("predicted", Number, ""),
    field("budget", Seconds, ""),
    field("weight", Number, ""),
];
const _: () = assert!(EVENTS.len() == Field::ALL.len());

pub const ITEMS: Schema = &[
    field(
        "item",
        Text,
        "itemid iid movieid videoid trackid songid articleid bookid contentid id productid stockcode sku asin",
    ),
    field("title", Text, "name"),
    field("teaser", Text, "subtitle"),
    field("cover_vector", Vector, ""),
    field("body", Text, "description"),
    field("content_vector", Vector, ""),
    field("creators", List, "creator creatorid authors author artists artist"),
    field("series", Text, "seriesid"),
    field("episode", Number, ""),
    field("topics", List, "topic genres genre categories category tags"),
    field("entities", List, "entity"),
    field("product", Text, ""),
    field("format", Text, ""),
    field("labels", List, "label"),
    field("published", Time, "publishedat"),
    field("expires", Time, "expiresat"),
    field("hidden", Flag, "ishidden"),
    field("importance", Number, ""),
    field("duration", Seconds, "durations durationseconds"),
    field("attention", Number, ""),
    field("money", Number, ""),
    field("commitment", Number, ""),
    field("url", Text, ""),
    field("image", Text, "imageurl"),
];

pub const DECLARATIONS: Schema = &[
    USER,
    field("type", Word, "declaration"),
    field("target", Text, ""),
    field("id", Text, "declarationid"),
    field("time", Time, "timestamp ts datetime createdat date"),
    field("start", Time, "starts startsat"),
    field("expiry", Time, "expires expiresat until"),
    field("half_life", Span, ""),
    field("strength", Number, ""),
    field("importance", Number, ""),
    field("surface", Text, ""),
    field("session", Text, "sessionid"),
    field("purpose", Text, ""),
    field("source", Text, ""),
    field("withdrawn", Time, "withdrawnat"),
];

pub(super) const POLICY: Schema =
    &[USER, EVENTS[Field::Item as usize], SLOT, field("probability", Number, "prob")];
pub(super) const REWARDS: Schema =
    &[USER, EVENTS[Field::Item as usize], SLOT, field("reward", Number, "predicted")];
const SLOT: SchemaField = field("rank", Count, "position slot");

pub const ERASURES: Schema = &[field("hash", Word, ""), field("time", Time, "")];

/// People to forget, by id or as another copy of the store exported them.
pub(super) const FORGOTTEN: Schema = &[USER, ERASURES[0], ERASURES[1]];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn event_fields_are_in_the_stored_order() {
        assert!(EVENTS.iter().map(|field| field.name).eq(Field::ALL.iter().map(|field| field.name())));
    }
}
