//! CSV and its relatives.

use std::ops::{ControlFlow, Range};

use memchr::{memchr, memrchr};

use super::blocks::{Records, TextBlock};
use super::{Fault, Row, Visit};
use crate::write::without_formula_guard;
use crate::{Error, Mapping};

const SEPARATORS: [&str; 5] = [",", "\t", ";", "::", "|"];
/// The header is within this many lines of the top.
const HEADER_LINES: usize = 100;

#[derive(Clone)]
pub struct Dialect {
    separator: String,
    newline: u8,
    /// 0 if there is no header.
    header_line: u64,
    header: Vec<String>,
    /// The header has spaces around every separator, so spaces around cells mean nothing.
    padded: bool,
}

impl Dialect {
    /// Finds the separator and the header: the pair that gives the most known column names.
    pub fn recognise(
        head: &str,
        mapping: &Mapping,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Result<(Self, Vec<String>), Error> {
        let newline = if head.contains('\n') || !head.contains('\r') { '\n' } else { '\r' };
        let separators = match mapping.separator.as_deref() {
            None => SEPARATORS.to_vec(),
            Some("tab" | "\\t") => vec!["\t"],
            Some(given) if given.is_empty() || given.contains(['"', '\n', '\r']) => {
                return Err(Error::Mapping("--separator cannot be empty, a quote or a line end".into()));
            }
            Some(given) => vec![given],
        };
        let mut best = (None, Self::new(separators[0], newline, 0, Vec::new()));
        let lines = (1..).zip(head.split(newline)).filter(|(_, line)| !line.trim().is_empty());
        for (number, line) in lines.take(HEADER_LINES) {
            for separator in &separators {
                let cells = split_line(line.trim_end_matches('\r'), separator);
                let fit = match &mapping.columns {
                    Some(names) => usize::from(names.len() == cells.len()),
                    None => cells.iter().filter(|cell| is_known(cell.trim())).count(),
                };
                let rank = Some((fit, std::cmp::Reverse(number), cells.len()));
                if rank > best.0 {
                    best = (rank, Self::new(separator, newline, number, cells));
                }
            }
        }
        let mut dialect = best.1;
        if let Some(names) = &mapping.columns {
            dialect.without_header(names);
        }
        let columns = dialect.header.clone();
        Ok((dialect, columns))
    }

    fn new(separator: &str, newline: char, header_line: u64, cells: Vec<String>) -> Self {
        let padded = cells.len() > 1 && cells[1..].iter().all(|cell| cell.starts_with(' '));
        let mut header: Vec<String> = cells.iter().map(|cell| unpad(cell).into()).collect();
        while header.pop_if(|name| name.is_empty()).is_some() {}
        Self { separator: separator.into(), newline: newline as u8, header_line, header, padded }
    }

    pub fn without_header(&mut self, columns: &[String]) {
        (self.header_line, self.header, self.padded) = (0, columns.into(), false);
    }

    pub fn uses_commas(&self) -> bool {
        self.separator == ","
    }

    pub fn rows(&self, block: &TextBlock, visit: &mut Visit) -> Result<(), Fault> {
        let text = block.text()?;
        if let Some(open) = self.quoted_spans(text.as_bytes()).find(|span| span.end > text.len()) {
            return Err(Fault::at(
                block.first_line + block.lines_in(0..open.start),
                "a quote is never closed",
            ));
        }
        if self.quoted_spans(text.as_bytes()).next().is_some() {
            self.quoted_rows(block, text, visit)
        } else {
            self.plain_rows(block, text, visit);
            Ok(())
        }
    }

    /// With no quoted cell, cells are slices of the text, and the separator may have any length.
    fn plain_rows(&self, block: &TextBlock, text: &str, visit: &mut Visit) {
        let (bytes, separator) = (text.as_bytes(), self.separator.as_bytes());
        let (mut line, mut start, mut cells) = (block.first_line, 0, Vec::new());
        for at in positions_of([separator[0], self.newline], bytes).chain([bytes.len()]) {
            if bytes.get(at).is_none_or(|&byte| byte == self.newline) {
                cells.push(text[start..at].trim_end_matches('\r'));
                if self.emit(line, &mut cells, visit).is_break() {
                    return;
                }
                cells.clear();
                (line, start) = (line + 1, at + 1);
            } else if separator.len() == 1 || (at >= start && bytes[at..].starts_with(separator)) {
                cells.push(&text[start..at]);
                start = at + separator.len();
            }
        }
    }

    fn quoted_rows(&self, block: &TextBlock, text: &str, visit: &mut Visit) -> Result<(), Fault> {
        let mut reader = csv_reader(text, self.separator.as_bytes()[0]);
        let (mut record, mut line, mut counted) = (csv::StringRecord::new(), block.first_line, 0);
        while reader.read_record(&mut record).map_err(|error| Fault::at(line, error))? {
            // The reader's position is before the blank lines that it skipped.
            let after_last = record.position().map_or(0, |position| position.byte() as usize);
            let start = text.len() - text[after_last..].trim_start_matches(['\r', '\n']).len();
            line += block.lines_in(counted..start);
            counted = start;
            if self.emit(line, &mut record.iter().collect(), visit).is_break() {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn emit(&self, line: u64, cells: &mut Vec<&str>, visit: &mut Visit) -> ControlFlow<()> {
        let is_blank = |cell: &&str| cell.bytes().all(|byte| byte.is_ascii_whitespace());
        // Files that were joined end to end repeat their header.
        let repeats_header = cells.len() >= self.header.len().max(2)
            && cells.iter().zip(&self.header).all(|(cell, name)| cell.trim_ascii() == name);
        if line <= self.header_line || repeats_header || cells.iter().all(is_blank) {
            return ControlFlow::Continue(());
        }
        if self.padded {
            cells.iter_mut().for_each(|cell| *cell = unpad(cell));
        }
        cells.iter_mut().for_each(|cell| *cell = without_formula_guard(cell));
        let width = self.header.len();
        if cells.len() < width || !cells[width..].iter().all(is_blank) {
            let problem = format!("the row has {} cells, and there are {width} columns", cells.len());
            return visit(&Row { line, cells, malformed: Some(&problem) });
        }
        visit(&Row { line, cells: &cells[..width], malformed: None })
    }

    /// Where cells are in quotes. One that is never closed ends past the end of `bytes`.
    fn quoted_spans<'a>(&'a self, bytes: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut from = if self.separator.len() == 1 { 0 } else { bytes.len() };
        let next_quote = move |from: usize| Some(from + memchr(b'"', bytes.get(from..)?)?);
        std::iter::from_fn(move || {
            // A quote inside a cell, as in 12" single, is an ordinary character.
            let mut start = next_quote(from)?;
            while start > 0 && ![self.separator.as_bytes()[0], b'\n', b'\r'].contains(&bytes[start - 1]) {
                start = next_quote(start + 1)?;
            }
            from = start;
            while bytes.get(from) == Some(&b'"') {
                from = next_quote(from + 1).unwrap_or(bytes.len()) + 1;
            }
            Some(start..from)
        })
    }
}

impl Records for Dialect {
    fn whole(&self, bytes: &[u8]) -> usize {
        let spans: Vec<_> = self.quoted_spans(bytes).collect();
        let mut end = memrchr(self.newline, bytes);
        for span in spans.iter().rev() {
            match end {
                Some(at) if span.contains(&at) => end = memrchr(self.newline, &bytes[..span.start]),
                Some(at) if at < span.start => {}
                _ => break,
            }
        }
        end.map_or(0, |at| at + 1)
    }

    fn newline(&self) -> u8 {
        self.newline
    }
}

/// Where either byte is. For cells this short, a mask of 32 bytes beats a search for each.
fn positions_of([one, other]: [u8; 2], bytes: &[u8]) -> impl Iterator<Item = usize> {
    let mask_of = move |chunk: &[u8]| {
        chunk
            .iter()
            .enumerate()
            .fold(0u32, |mask, (at, &byte)| mask | u32::from((byte == one) | (byte == other)) << at)
    };
    let (chunks, rest) = bytes.as_chunks::<32>();
    let mut masks = chunks.iter().map(move |chunk| mask_of(chunk)).chain([mask_of(rest)]).enumerate();
    let (mut chunk, mut mask) = (0, 0);
    std::iter::from_fn(move || {
        while mask == 0 {
            (chunk, mask) = masks.next()?;
        }
        let at = chunk * 32 + mask.trailing_zeros() as usize;
        mask &= mask - 1;
        Some(at)
    })
}

fn csv_reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

fn split_line(line: &str, separator: &str) -> Vec<String> {
    match separator.as_bytes() {
        &[byte] => {
            csv_reader(line, byte).records().flatten().flat_map(|record| owned(record.iter())).collect()
        }
        _ => owned(line.split(separator)),
    }
}

fn owned<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<String> {
    cells.map(String::from).collect()
}

/// After a space, a quote does not open a quoted cell, so the quotes are still there.
fn unpad(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}
