//! CSV, TSV, JSON and JSON Lines.

use std::fmt::Write as _;
use std::io::Write as _;

use serde_json::Value;

use super::{Cell, Destination, Failure, Format};
use crate::Schema;

pub(super) fn delimited(out: Destination, schema: Schema, separator: u8) -> Result<Box<dyn Format>, Failure> {
    let mut out = csv::WriterBuilder::new().delimiter(separator).from_writer(out);
    out.write_record(schema.iter().map(|field| field.name))?;
    Ok(Box::new(Delimited { out, text: String::new() }))
}

struct Delimited {
    out: csv::Writer<Destination>,
    text: String,
}

impl Format for Delimited {
    fn row(&mut self, cells: &mut dyn Iterator<Item = Cell>) -> Result<(), Failure> {
        for cell in cells {
            let text = &mut self.text;
            text.clear();
            match cell {
                Cell::Missing => {}
                Cell::Text(cell) => text.push_str(cell),
                Cell::Number(number) => write!(text, "{number}")?,
                Cell::Count(count) => write!(text, "{count}")?,
                Cell::Flag(flag) => write!(text, "{flag}")?,
                Cell::Time(time) => write!(text, "{time}")?,
                Cell::List(list) => text.push_str(&joined(list)),
            }
            if is_formula(text) {
                text.insert(0, '\'');
            }
            self.out.write_field(text)?;
        }
        Ok(self.out.write_record(None::<&[u8]>)?)
    }

    fn finish(self: Box<Self>) -> Result<Destination, Failure> {
        Ok(self.out.into_inner().map_err(|error| error.into_error())?)
    }
}

/// Joined by `|` where that reads back as the same list, and else a JSON array.
fn joined(list: &[Value]) -> String {
    let elements: Vec<_> =
        list.iter().map(|value| value.as_str().map_or_else(|| value.to_string(), String::from)).collect();
    let text = elements.join("|");
    if crate::cells::list(&text) == elements { text } else { Value::from(list).to_string() }
}

/// Whether a spreadsheet would run the text, were it not for any apostrophes in front. Ids such as
/// `-a1b2` and `@name` call nothing, and stay as they are for the programs that read them.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'').trim_start();
    let is_vector = || text.split('|').all(|part| part.parse::<f64>().is_ok());
    text.starts_with('=')
        || (text.starts_with(['+', '-', '@']) && text.contains(['(', '|', '!']) && !is_vector())
}

/// Takes off the apostrophe that keeps a spreadsheet from running a cell.
#[inline]
pub(crate) fn without_formula_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}

pub(super) fn json(out: Destination, schema: Schema, in_array: bool) -> Box<dyn Format> {
    Box::new(Json { out, schema, in_array, is_empty: true })
}

struct Json {
    out: Destination,
    schema: Schema,
    in_array: bool,
    is_empty: bool,
}

impl Format for Json {
    fn row(&mut self, cells: &mut dyn Iterator<Item = Cell>) -> Result<(), Failure> {
        if self.in_array {
            self.out.write_all(if self.is_empty { b"[\n" } else { b",\n" })?;
        }
        self.is_empty = false;
        let members =
            self.schema.iter().map(|field| field.name).zip(cells).filter(|(_, cell)| *cell != Cell::Missing);
        serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut self.out), members)?;
        Ok(self.out.write_all(if self.in_array { b"" } else { b"\n" })?)
    }

    fn finish(mut self: Box<Self>) -> Result<Destination, Failure> {
        if self.in_array {
            self.out.write_all(if self.is_empty { b"[]\n" } else { b"\n]\n" })?;
        }
        Ok(self.out)
    }
}
