//! Writing rows in the format that a file's name asks for.

mod destination;
mod parquet;
mod text;

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use sought_core::Time;

pub use self::destination::Destination;
pub(crate) use self::text::without_formula_guard;
use crate::{Error, Kind, Schema};

type Failure = Box<dyn std::error::Error>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    Missing,
    Text(&'a str),
    Number(f64),
    Count(u64),
    Flag(bool),
    Time(Time),
    /// Of texts or of numbers.
    List(&'a [Value]),
}

trait Format: Send {
    fn row(&mut self, cells: &mut dyn Iterator<Item = Cell>) -> Result<(), Failure>;
    fn finish(self: Box<Self>) -> Result<Destination, Failure>;
}

/// The file appears, whole, at [`finish`](Self::finish). Until then an older one is untouched.
pub struct Writer {
    path: PathBuf,
    schema: Schema,
    format: Box<dyn Format>,
    rows: u64,
}

impl Writer {
    /// `-` is CSV on standard output.
    pub fn create(path: &Path, schema: Schema) -> Result<Self, Error> {
        let name = path.to_string_lossy().to_lowercase();
        let plain = name.strip_suffix(".gz").or(name.strip_suffix(".zst")).unwrap_or(&name);
        let start: fn(Destination, Schema) -> Result<Box<dyn Format>, Failure> = match plain
            .rsplit('.')
            .next()
        {
            Some("csv" | "-") => |out, schema| text::delimited(out, schema, b','),
            Some("tsv") => |out, schema| text::delimited(out, schema, b'\t'),
            Some("jsonl" | "ndjson") => |out, schema| Ok(text::json(out, schema, false)),
            Some("json") => |out, schema| Ok(text::json(out, schema, true)),
            Some("parquet") if plain == name => parquet::start,
            _ => {
                let problem = "the name must end in .parquet, or in .csv, .tsv, .json or .jsonl with .gz or .zst after it to compress";
                return Err(Error::file(path, problem));
            }
        };
        let destination = Destination::create(path, &name[plain.len()..]);
        let format = destination.map_err(Failure::from).and_then(|out| start(out, schema));
        Ok(Self { path: path.into(), schema, format: format.map_err(|error| failed(path, error))?, rows: 0 })
    }

    /// Takes one cell for each column.
    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) -> Result<(), Error> {
        self.rows += 1;
        self.format.row(&mut cells.into_iter()).map_err(|error| failed(&self.path, error))
    }

    /// Writes the members of `record` that have the names of the columns.
    pub fn record(&mut self, record: &impl Serialize) -> Result<(), Error> {
        let object = serde_json::to_value(record).map_err(|error| failed(&self.path, error.into()))?;
        self.row(self.schema.iter().map(|field| match (&object[field.name], field.kind) {
            (Value::String(text), Kind::Time) => text.parse().map_or(Cell::Missing, Cell::Time),
            (Value::String(text), _) => Cell::Text(text),
            (Value::Number(number), Kind::Count) => number.as_u64().map_or(Cell::Missing, Cell::Count),
            (Value::Number(number), _) => number.as_f64().map_or(Cell::Missing, Cell::Number),
            (Value::Bool(flag), _) => Cell::Flag(*flag),
            (Value::Array(list), _) => Cell::List(list),
            _ => Cell::Missing,
        }))
    }

    /// Returns the number of rows.
    pub fn finish(self) -> Result<u64, Error> {
        let written = self.format.finish().and_then(|destination| Ok(destination.publish()?));
        written.map(|()| self.rows).map_err(|error| failed(&self.path, error))
    }
}

fn failed(path: &Path, error: Failure) -> Error {
    Error::Write { file: path.display().to_string(), problem: error.to_string() }
}
