//! How a file's columns become fields. The flags and the keys of a preset are the same.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::Error;

const BUILT_IN: &[(&str, &str)] = &[
    ("movielens", include_str!("presets/movielens.toml")),
    ("open-bandit", include_str!("presets/open-bandit.toml")),
];

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mapping {
    /// From a field, or `action.field`, to its column.
    pub map: IndexMap<String, String>,
    /// From a field, or `action.field`, to its value in every row.
    pub set: IndexMap<String, String>,
    /// For a field, what to read in place of some of its values.
    pub rename: IndexMap<String, IndexMap<String, String>>,
    /// From an action to a column. A true cell adds that event to the row's.
    pub flag: IndexMap<String, String>,
    /// From an action to a column of lists. Each element is the item of one such event.
    pub each: IndexMap<String, String>,
    /// From a field that holds a time or a length of time to its unit.
    pub unit: IndexMap<String, String>,
    pub rank_from: Option<u32>,
    /// With no column of users, each row is another person's.
    pub anonymous: bool,
    /// A row is read only if all of these hold.
    #[serde(rename = "where")]
    pub conditions: Vec<String>,
    /// The names of the columns, for a file with no header.
    pub columns: Option<Vec<String>>,
    pub separator: Option<String>,
    pub encoding: Option<String>,
    pub decimal: Option<char>,
    pub time_format: Option<String>,
    pub time_zone: Option<String>,
}

impl Mapping {
    /// Takes all that `other` says, in place of what this says on the same point.
    fn overlay(&mut self, other: &Self) {
        let other = other.clone();
        self.map.retain(|field, _| !other.set.contains_key(field));
        self.set.retain(|field, _| !other.map.contains_key(field));
        self.map.extend(other.map);
        self.set.extend(other.set);
        for (field, values) in other.rename {
            self.rename.entry(field).or_default().extend(values);
        }
        self.flag.extend(other.flag);
        self.each.extend(other.each);
        self.unit.extend(other.unit);
        self.conditions.extend(other.conditions);
        self.anonymous |= other.anonymous;
        self.rank_from = other.rank_from.or(self.rank_from);
        self.columns = other.columns.or(self.columns.take());
        self.separator = other.separator.or(self.separator.take());
        self.encoding = other.encoding.or(self.encoding.take());
        self.decimal = other.decimal.or(self.decimal);
        self.time_format = other.time_format.or(self.time_format.take());
        self.time_zone = other.time_zone.or(self.time_zone.take());
    }
}

/// Mappings for a set of files. Each applies to the file names that match its pattern, and a later
/// one overrides an earlier one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preset(Vec<(glob::Pattern, Mapping)>);

impl Preset {
    /// A built-in preset by its name, or a TOML file by its path.
    pub fn load(name: &str) -> Result<Self, Error> {
        let text = match BUILT_IN.iter().find(|(known, _)| name.eq_ignore_ascii_case(known)) {
            Some((_, text)) => text.to_string(),
            None => std::fs::read_to_string(name).map_err(|error| {
                let known: Vec<_> = BUILT_IN.iter().map(|(known, _)| *known).collect();
                let known = known.join(", ");
                Error::Mapping(format!(
                    "`{name}` is no built-in preset ({known}) and no readable file: {error}"
                ))
            })?,
        };
        Self::parse(&text).map_err(|problem| Error::file(Path::new(name), problem))
    }

    fn parse(text: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let mut table: toml::Table = text.parse()?;
        let files: Option<IndexMap<String, Mapping>> =
            table.remove("files").map(|files| files.try_into()).transpose()?;
        let mut preset = Self::default().with(table.try_into()?);
        for (pattern, mapping) in files.unwrap_or_default() {
            preset.0.push((pattern.parse()?, mapping));
        }
        Ok(preset)
    }

    /// Adds a mapping for every file, over all that is there.
    pub fn with(mut self, mapping: Mapping) -> Self {
        self.0.push(("*".parse().expect("a valid pattern"), mapping));
        self
    }

    pub(crate) fn mapping_for(&self, path: &Path) -> Mapping {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let any_case = glob::MatchOptions { case_sensitive: false, ..Default::default() };
        let mut mapping = Mapping::default();
        for (_, layer) in self.0.iter().filter(|(pattern, _)| pattern.matches_with(&name, any_case)) {
            mapping.overlay(layer);
        }
        mapping
    }
}
