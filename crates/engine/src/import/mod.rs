//! Storing records. A call stores all that it accepts, or nothing.

mod declarations;
mod events;
mod items;

use std::path::PathBuf;

use serde::Serialize;
use sought_core::Time;
use sought_formats::{Preset, Reader, Reading, Rejection};
use utoipa::ToSchema;

use crate::{Engine, Result};

#[derive(Clone, Debug, Default)]
pub struct ImportRequest {
    pub files: Vec<PathBuf>,
    pub preset: Preset,
    /// Stores the valid rows and writes the others to this file. Without it, one stops the import.
    pub skip_invalid_to: Option<PathBuf>,
    /// The time of a declaration that gives none, if it is not the clock's.
    pub at: Option<Time>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct Imported {
    pub imported: u64,
    pub duplicates: u64,
    pub rejected: u64,
    /// Rows that a condition left out.
    pub filtered: u64,
    /// Records from before their person was forgotten. They are not stored.
    pub forgotten: u64,
    /// What else whoever imported should know.
    pub notes: Vec<String>,
}

impl Engine {
    fn reader<'a>(&'a self, request: &'a ImportRequest) -> Reader<'a> {
        Reader {
            preset: &request.preset,
            skip_invalid: request.skip_invalid_to.is_some(),
            progress: &self.progress,
        }
    }
}

impl Imported {
    fn take<T>(&mut self, reading: Reading<T>, rejected: &mut Vec<Rejection>) -> T {
        self.filtered += reading.filtered;
        rejected.extend(reading.rejected);
        if !reading.unused_columns.is_empty() {
            self.notes.push(format!(
                "{}: columns not read: {}",
                reading.file,
                reading.unused_columns.join(", ")
            ));
        }
        reading.records
    }

    /// Runs before the commit, so that rows are not dropped if their report cannot be written.
    fn finish(mut self, request: &ImportRequest, rejected: Vec<Rejection>) -> Result<Self> {
        match (rejected.first(), &request.skip_invalid_to) {
            (None, _) => {}
            (Some(first), None) => return Err(sought_formats::Error::Row(Box::new(first.clone())).into()),
            (Some(first), Some(path)) => {
                sought_formats::write_rejections(path, &rejected)?;
                self.notes.push(format!("the rejected rows are in {}; the first is {first}", path.display()));
            }
        }
        Ok(Self { rejected: rejected.len() as u64, ..self })
    }
}
