//! Numbers, times, flags and lists as people write them.
//!
//! Some spellings, such as `03/04/2026` and `1,234`, can be read in two ways. The rest of their
//! column decides, and if it cannot, the cell is refused.

mod number;
mod time;

use std::borrow::Cow;

use serde_json::value::RawValue;

pub use self::number::Numbers;
pub use self::time::Times;
use crate::Error;
use crate::table::Table;

/// Completes a sentence that starts with a field's name.
pub type Problem = Cow<'static, str>;

/// The column that a cell is from. A value given by a flag has none.
#[derive(Clone, Copy)]
pub struct Context<'t>(pub Option<(&'t Table, usize)>);

impl Context<'_> {
    fn find<T>(self, judge: impl FnMut(&str) -> Option<T>) -> Option<T> {
        self.0.and_then(|(table, column)| table.find_in_column(column, judge))
    }
}

/// Whether a cell that is not for text holds no value. As text, `NA` is a name like any other.
#[inline]
pub fn is_missing(cell: &str) -> bool {
    matches!(cell, "" | "NA" | "N/A" | "n/a" | "#N/A" | "<NA>" | "NaT" | "NULL" | "null" | "None" | "\\N")
}

pub fn flag(cell: &str) -> Result<bool, Problem> {
    let is_one_of = |words: [&str; 6]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    match cell {
        _ if is_one_of(["1", "true", "yes", "t", "y", "1.0"]) => Ok(true),
        _ if is_one_of(["0", "false", "no", "f", "n", "0.0"]) => Ok(false),
        _ => Err("must be true or false".into()),
    }
}

/// The elements of a JSON array, of a list as Python prints it, or of text joined by `|`.
pub fn list(cell: &str) -> Vec<Cow<'_, str>> {
    let mut elements: Vec<Cow<str>> = match serde_json::from_str::<Vec<Option<&RawValue>>>(cell) {
        Ok(values) => {
            let texts = values.into_iter().flatten().map(RawValue::get);
            texts.map(|text| serde_json::from_str::<String>(text).map_or(text.into(), Cow::Owned)).collect()
        }
        Err(_) => match cell.strip_prefix("['").and_then(|rest| rest.strip_suffix("']")) {
            Some(inner) => inner.split("', '").flat_map(|part| part.split("' '")).map(Cow::from).collect(),
            None => cell.split('|').map(|element| element.trim().into()).collect(),
        },
    };
    elements.retain(|element| !element.is_empty());
    elements
}

/// The length of a unit of time in nanoseconds.
pub fn unit(name: &str) -> Result<f64, Error> {
    Ok(match name.to_ascii_lowercase().as_str() {
        "ns" => 1.0,
        "us" | "µs" => 1e3,
        "ms" => 1e6,
        "s" => 1e9,
        "m" | "min" => 60e9,
        "h" => 3600e9,
        "d" => 86_400e9,
        _ => return Err(Error::Mapping(format!("`{name}` is not a unit; use ns, us, ms, s, m, h or d"))),
    })
}
