//! Where one field's value comes from, and how it is read.

use std::borrow::Cow;

use indexmap::IndexMap;
use sought_core::Time;

use super::schema::SchemaField;
use crate::cells::{self, Context, Numbers, Problem, Times};
use crate::table::{Row, Table};
use crate::{Error, Mapping};

#[derive(Clone, Copy)]
pub enum Origin<'t> {
    Column(usize),
    Fixed(&'t str),
}

pub struct Input<'t> {
    pub field: SchemaField,
    pub origin: Origin<'t>,
    /// The column of dates that goes with a column of clock times.
    date_column: Option<usize>,
    renames: Option<&'t IndexMap<String, String>>,
    unit: f64,
    numbers: Numbers<'t>,
    times: Times<'t>,
}

impl<'t> Input<'t> {
    pub fn new(
        field: SchemaField,
        origin: Origin<'t>,
        table: &'t Table,
        mapping: &'t Mapping,
    ) -> Result<Self, Error> {
        let column = match origin {
            Origin::Column(column) => Some(column),
            Origin::Fixed(_) => None,
        };
        let is_clock =
            |column| table.find_in_column(column, |cell| (!cell.is_empty()).then(|| is_clock(cell)));
        let date_column = table.columns.iter().position(|name| name.eq_ignore_ascii_case("date"));
        let date_column =
            date_column.filter(|_| field.name == "time" && column.and_then(is_clock) == Some(true));
        let context = Context(date_column.or(column).map(|column| (table, column)));
        let unit = mapping.unit.get(field.name).map(|unit| cells::unit(unit)).transpose()?;
        Ok(Self {
            field,
            origin,
            date_column,
            renames: mapping.rename.get(field.name),
            unit: unit.unwrap_or(1e9),
            numbers: Numbers::new(context, mapping.decimal),
            times: Times::new(context, mapping, unit)?,
        })
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.column().into_iter().chain(self.date_column)
    }

    pub fn column(&self) -> Option<usize> {
        if let Origin::Column(column) = self.origin { Some(column) } else { None }
    }

    #[inline]
    pub fn raw<'r>(&'r self, row: &Row<'r>) -> &'r str {
        match self.origin {
            Origin::Column(column) => row.cells[column],
            Origin::Fixed(value) => value,
        }
    }

    /// The cell exactly as it is, unless it is blank.
    #[inline]
    pub fn text<'r>(&'r self, row: &Row<'r>) -> Option<&'r str> {
        Some(self.renamed(self.raw(row))).filter(|cell| !cell.trim_ascii_start().is_empty())
    }

    /// The cell without surrounding spaces, unless it holds no value.
    #[inline]
    pub fn value<'r>(&'r self, row: &Row<'r>) -> Option<&'r str> {
        Some(self.renamed(self.raw(row)).trim()).filter(|cell| !cells::is_missing(cell))
    }

    #[inline]
    pub fn number(&self, row: &Row) -> Result<Option<f64>, Problem> {
        let read = |cell| match self.field.kind {
            super::Kind::Seconds => self.numbers.read_seconds(cell, self.unit),
            _ => self.numbers.read(cell),
        };
        match self.value(row).map(read).transpose()? {
            Some(number) if !number.is_finite() => Err("must be a finite number".into()),
            number => Ok(number),
        }
    }

    pub fn count(&self, row: &Row) -> Result<Option<u32>, Problem> {
        match self.number(row)? {
            Some(number) if number < 0.0 => Err("must not be negative".into()),
            Some(number) if f64::from(number as u32) != number => {
                Err("must be a whole number below 2³²".into())
            }
            number => Ok(number.map(|number| number as u32)),
        }
    }

    pub fn flag(&self, row: &Row) -> Result<Option<bool>, Problem> {
        self.value(row).map(cells::flag).transpose()
    }

    #[inline]
    pub fn time(&self, row: &Row) -> Result<Option<Time>, Problem> {
        let clock = self.value(row);
        match self.date_column.map(|column| row.cells[column].trim()).filter(|date| !date.is_empty()) {
            Some(date) => {
                self.times.read(format!("{date} {}", clock.unwrap_or_default()).trim_end()).map(Some)
            }
            None => clock.map(|cell| self.times.read(cell)).transpose(),
        }
    }

    pub fn list<'r>(&'r self, row: &Row<'r>) -> Vec<Cow<'r, str>> {
        let elements = cells::list(self.raw(row).trim()).into_iter();
        let renamed = elements.map(|element| self.new_name(&element).map_or(element, Cow::from));
        renamed.filter(|element| !element.is_empty()).collect()
    }

    #[inline]
    fn renamed<'r>(&'r self, cell: &'r str) -> &'r str {
        self.new_name(cell).unwrap_or(cell)
    }

    #[inline]
    fn new_name(&self, cell: &str) -> Option<&'t str> {
        let renames = self.renames?;
        let in_any_case = || {
            let mut renames = renames.iter().filter(|_| self.field.kind == super::Kind::Word);
            renames.find(|(old, _)| old.eq_ignore_ascii_case(cell.trim())).map(|(_, new)| new)
        };
        renames.get(cell).or_else(in_any_case).map(String::as_str)
    }
}

fn is_clock(cell: &str) -> bool {
    cell.split_once(':').is_some_and(|(hour, _)| hour.parse::<u8>().is_ok())
}
