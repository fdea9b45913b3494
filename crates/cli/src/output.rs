//! Results go to standard output, and all else to standard error.

use std::io::Write;

use serde::Serialize;

use crate::render::Render;
use crate::{Failure, progress};

pub fn print(result: &(impl Serialize + Render), json: bool) -> Result<(), Failure> {
    progress::clear();
    let text = if json {
        serde_json::to_string(result).map_err(std::io::Error::from)?
    } else {
        printable(&result.render())
    };
    Ok(writeln!(std::io::stdout(), "{}", text.trim_end())?)
}

pub fn tell(kind: &str, message: &str) {
    progress::clear();
    // With standard error closed, there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "{kind}: {}", printable(message.trim_end()));
}

/// Ids and titles are other people's text, and must not be able to drive the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// Rows of cells, with each column as wide as its widest cell. An empty column is left out.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> = rows.into_iter().collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| console::measure_text_width(cell)).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).filter(|&(_, &width)| width > 0);
        let cells = cells.map(|(cell, &width)| {
            console::pad_str(&cell.replace('\n', " "), width, console::Alignment::Left, None).into_owned()
        });
        format!("{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
