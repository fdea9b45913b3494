//! Why a file or a row is refused.

use std::fmt;
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The flags or the preset make no sense.
    #[error("{0}")]
    Mapping(String),
    #[error("{file}: {problem}")]
    File { file: String, problem: String },
    #[error("{0}")]
    Row(Box<Rejection>),
    #[error("cannot write {file}: {problem}")]
    Write { file: String, problem: String },
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { file: file_label(path), problem: problem.to_string() }
    }
}

pub(crate) fn file_label(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// A row that cannot be stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rejection {
    pub file: String,
    /// From 1. In Parquet it is the number of the row.
    pub line: u64,
    pub column: Option<String>,
    pub value: String,
    pub problem: String,
    /// The row's cells, joined by commas.
    pub row: String,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, line {}", self.file, self.line)?;
        match &self.column {
            Some(column) if self.value.is_empty() => write!(f, ", column `{column}` is empty")?,
            Some(column) => write!(f, ", column `{column}`, value `{}`", excerpt(&self.value))?,
            None => {}
        }
        write!(f, ": {}", self.problem)
    }
}

/// Short enough for a message, with no character that a terminal would act on.
pub(crate) fn excerpt(text: &str) -> String {
    let mut shown: String =
        text.chars().take(80).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    if text.chars().nth(80).is_some() {
        shown.push('…');
    }
    shown
}
