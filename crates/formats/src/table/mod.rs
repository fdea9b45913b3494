//! Any supported file as rows of text, read on all cores.

mod blocks;
mod delimited;
mod json;
mod parquet;
mod source;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rayon::prelude::*;
use sought_core::Progress;

use self::blocks::TextBlock;
use self::delimited::Dialect;
use self::json::JsonLayout;
use self::source::Source;
use crate::error::file_label;
use crate::{Error, Mapping, Rejection};

pub struct Table {
    pub path: PathBuf,
    pub columns: Vec<String>,
    source: Source,
    layout: Layout,
}

enum Layout {
    Delimited(Dialect),
    Json(JsonLayout),
    Parquet,
}

enum Block {
    Text(TextBlock),
    Columns(parquet::Batch),
}

type Blocks<'a> = Box<dyn Iterator<Item = Result<Block, Fault>> + Send + 'a>;

pub struct Row<'a> {
    pub line: u64,
    /// One for each column, unless the row is `malformed`. A missing value is empty.
    pub cells: &'a [&'a str],
    pub malformed: Option<&'a str>,
}

/// Takes a row, and may end the reading.
type Visit<'v> = dyn FnMut(&Row) -> ControlFlow<()> + 'v;

/// Something that makes the rest of a file unreadable.
#[derive(Debug)]
struct Fault {
    line: u64,
    problem: String,
}

impl Fault {
    fn at(line: u64, problem: impl ToString) -> Self {
        Self { line, problem: problem.to_string() }
    }

    fn into_error(self, path: &Path) -> Error {
        Error::file(path, format!("line {}: {}", self.line, self.problem))
    }
}

impl Table {
    /// `is_known` says whether a text is the name of a useful column, which is how the header is
    /// told from a title above it.
    pub fn open(path: &Path, mapping: &Mapping, is_known: &dyn Fn(&str) -> bool) -> Result<Self, Error> {
        let source = Source::open(path, mapping.encoding.as_deref())?;
        let (layout, columns) = if source.is_parquet() {
            (Layout::Parquet, parquet::columns(&source).map_err(|error| Error::file(path, error))?)
        } else {
            let head = source.head().map_err(|error| Error::file(path, error))?;
            match JsonLayout::recognise(&head) {
                Some(layout) => {
                    let layout = layout.with_keys_of(&source).map_err(|fault| fault.into_error(path))?;
                    let columns = layout.keys().map(String::from).collect();
                    (Layout::Json(layout), columns)
                }
                None => {
                    let (dialect, columns) = Dialect::recognise(&head, mapping, is_known)?;
                    (Layout::Delimited(dialect), columns)
                }
            }
        };
        Ok(Self { path: path.into(), columns, source, layout })
    }

    /// Takes it that the file has no header after all.
    pub fn read_header_as_row(&mut self, columns: &[&str]) {
        if let Layout::Delimited(dialect) = &mut self.layout {
            self.columns = columns.iter().map(|&name| name.into()).collect();
            dialect.without_header(&self.columns);
        }
    }

    /// Whether a spreadsheet may have written it, with the number format of its language.
    pub fn is_localised(&self) -> bool {
        matches!(&self.layout, Layout::Delimited(dialect) if !dialect.uses_commas())
    }

    /// Visits every row, with one state for each thread. Cells outside `wanted` may be left empty.
    /// If `visit` rejects rows, the earliest is the error.
    pub fn scan<S: Default + Send>(
        &self,
        wanted: &[usize],
        progress: Progress,
        visit: impl Fn(&mut S, &Row) -> Result<(), Box<Rejection>> + Sync,
    ) -> Result<Vec<S>, Error> {
        let task = format!("Reading {}", file_label(&self.path));
        let report = |done, total| progress(&task, done, total);
        let blocks = self.blocks(wanted, &report).map_err(|fault| fault.into_error(&self.path))?;
        let states = share_out(blocks, |state: &mut S, block| {
            let block = block.map_err(|fault| (fault.line, fault.into_error(&self.path)))?;
            let mut rejection = None;
            let read = self.rows(&block, &mut |row| {
                rejection = visit(state, row).err();
                if rejection.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            read.map_err(|fault| (fault.line, fault.into_error(&self.path)))?;
            rejection.map_or(Ok(()), |rejection| Err((rejection.line, Error::Row(rejection))))
        });
        states.map_err(|(_, error)| error)
    }

    /// The first answer that `judge` gives for a cell of the column, from the top of the file.
    pub fn find_in_column<T>(&self, column: usize, mut judge: impl FnMut(&str) -> Option<T>) -> Option<T> {
        let mut found = None;
        // A fault only ends the search: the scan that asked will meet and report it.
        for block in self.blocks(&[column], &|_, _| {}).ok()? {
            let read = self.rows(&block.ok()?, &mut |row| {
                found = row
                    .cells
                    .get(column)
                    .filter(|_| row.malformed.is_none())
                    .and_then(|cell| judge(cell.trim()));
                if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            if found.is_some() || read.is_err() {
                break;
            }
        }
        found
    }

    fn blocks<'a>(&'a self, wanted: &[usize], report: Report<'a>) -> Result<Blocks<'a>, Fault> {
        match &self.layout {
            Layout::Delimited(dialect) => blocks::of_text(&self.source, dialect, report),
            Layout::Json(layout) => blocks::of_text(&self.source, layout, report),
            Layout::Parquet => parquet::blocks(&self.source, wanted, report),
        }
    }

    fn rows(&self, block: &Block, visit: &mut Visit) -> Result<(), Fault> {
        match (block, &self.layout) {
            (Block::Text(block), Layout::Delimited(dialect)) => dialect.rows(block, visit),
            (Block::Text(block), Layout::Json(layout)) => layout.rows(block, visit),
            (Block::Columns(batch), _) => batch.rows(self.columns.len(), visit),
            (Block::Text(_), Layout::Parquet) => unreachable!("Parquet comes in columns"),
        }
    }
}

/// Takes the amount of a file that has been read, and its whole size.
type Report<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// Hands the blocks out in order to every thread. Each block that was handed out is finished, so
/// the error with the least line is the first in the file, whatever the timing.
fn share_out<S: Default + Send, E: Send>(
    blocks: Blocks,
    work: impl Fn(&mut S, Result<Block, Fault>) -> Result<(), (u64, E)> + Sync,
) -> Result<Vec<S>, (u64, E)> {
    let queue = Mutex::new(Some(blocks));
    let next = || queue.lock().ok()?.as_mut()?.next();
    let worker = |_| {
        let mut state = S::default();
        while let Some(block) = next() {
            work(&mut state, block).inspect_err(|_| drop(queue.lock().map(|mut queue| queue.take())))?;
        }
        Ok(state)
    };
    let mut results: Vec<Result<S, (u64, E)>> =
        (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).map(worker).collect();
    results.sort_by_key(|result| result.as_ref().err().map(|(line, _)| *line));
    results.into_iter().collect()
}
