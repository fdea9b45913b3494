//! Matching the fields of a record with the columns of one file.

use std::path::Path;

use super::input::{Input, Origin};
use super::schema::{Schema, SchemaField, simplified};
use crate::error::excerpt;
use crate::table::Table;
use crate::{Error, Mapping};

pub struct Binding {
    pub schema: Schema,
    pub table: Table,
    pub mapping: Mapping,
}

impl Binding {
    pub fn open(path: &Path, schema: Schema, mapping: Mapping) -> Result<Self, Error> {
        let keys = mapping
            .map
            .keys()
            .chain(mapping.set.keys())
            .map(|key| key.split_once('.').map_or(&key[..], |key| key.1));
        for key in keys.chain(mapping.rename.keys().chain(mapping.unit.keys()).map(String::as_str)) {
            if !schema.iter().any(|field| field.name == key) {
                let fields: Vec<_> = schema.iter().map(|field| field.name).collect();
                return Err(Error::Mapping(format!(
                    "`{key}` is not a field; the fields are {}",
                    fields.join(", ")
                )));
            }
        }
        if mapping.decimal.is_some_and(|mark| mark != '.' && mark != ',') {
            return Err(Error::Mapping("--decimal is a point or a comma".into()));
        }
        let is_known =
            |name: &str| is_named_in(&mapping, name) || schema.iter().any(|field| field.fit(name).is_some());
        Ok(Self { schema, table: Table::open(path, &mapping, &is_known)?, mapping })
    }

    /// The input that the mapping gives under `key`, which is a field or `action.field`.
    pub fn given(&self, key: &str, field: SchemaField) -> Result<Option<Input<'_>>, Error> {
        let origin = match (self.mapping.set.get(key), self.mapping.map.get(key)) {
            (Some(_), Some(_)) => return Err(Error::Mapping(format!("`{key}` has both --map and --set"))),
            (Some(value), None) => Origin::Fixed(value),
            (None, Some(name)) => Origin::Column(self.column(name)?),
            (None, None) => return Ok(None),
        };
        self.input(field, origin).map(Some)
    }

    /// The input that the mapping gives, or else the column with the likeliest name.
    pub fn find(&self, field: SchemaField) -> Result<Option<Input<'_>>, Error> {
        if let Some(input) = self.given(field.name, field)? {
            return Ok(Some(input));
        }
        let free =
            self.table.columns.iter().enumerate().filter(|(_, name)| !is_named_in(&self.mapping, name));
        let mut fits: Vec<_> = free.filter_map(|(column, name)| Some((field.fit(name)?, column))).collect();
        fits.sort_unstable();
        match fits[..] {
            [] => Ok(None),
            [(best, one), (next, other), ..] if best == next => {
                let [one, other] = [one, other].map(|column| &self.table.columns[column]);
                let name = field.name;
                Err(self.error(format!(
                    "both `{one}` and `{other}` could be `{name}`; choose with --map {name}=COLUMN"
                )))
            }
            [(_, column), ..] => self.input(field, Origin::Column(column)).map(Some),
        }
    }

    pub fn input<'t>(&'t self, field: SchemaField, origin: Origin<'t>) -> Result<Input<'t>, Error> {
        Input::new(field, origin, &self.table, &self.mapping)
    }

    /// The column that a flag names.
    pub fn column(&self, name: &str) -> Result<usize, Error> {
        let columns = &self.table.columns;
        let alike: Vec<_> = (0..columns.len()).filter(|&column| same_name(&columns[column], name)).collect();
        let exact: Vec<_> = alike.iter().copied().filter(|&column| columns[column] == name).collect();
        match (&exact[..], &alike[..]) {
            (&[column], _) | (_, &[column]) => Ok(column),
            (_, []) => Err(self.error(format!("there is no column `{name}`; {}", self.listing()))),
            _ => Err(self.error(format!("several columns are named `{name}`"))),
        }
    }

    pub fn lacks(&self, field: &str) -> Error {
        self.error(format!(
            "no column gives `{field}`; {}. Name it with --map {field}=COLUMN, or give --columns if there is no header",
            self.listing()
        ))
    }

    fn listing(&self) -> String {
        let names: Vec<_> =
            self.table.columns.iter().take(40).map(|name| format!("`{}`", excerpt(name))).collect();
        format!("the columns are {}", names.join(", "))
    }

    fn error(&self, problem: String) -> Error {
        Error::file(&self.table.path, problem)
    }
}

fn is_named_in(mapping: &Mapping, column: &str) -> bool {
    let mut named = mapping.map.values().chain(mapping.flag.values()).chain(mapping.each.values());
    named.any(|name| same_name(name, column))
}

fn same_name(one: &str, other: &str) -> bool {
    one == other || (simplified(one) == simplified(other) && !simplified(one).is_empty())
}
