//! Text cut between records, so that each block can be parsed alone.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::source::Source;
use super::{Block, Blocks, Fault, Report};

const BLOCK_BYTES: usize = 256 << 10;
const RECORD_BYTES: usize = 16 << 20;

/// How a format ends its records.
pub trait Records: Sync {
    /// The length of the whole records at the start of `bytes`.
    fn whole(&self, bytes: &[u8]) -> usize;

    fn newline(&self) -> u8 {
        b'\n'
    }
}

pub struct TextBlock {
    bytes: Vec<u8>,
    newline: u8,
    pub first_line: u64,
    pub is_last: bool,
}

impl TextBlock {
    pub fn text(&self) -> Result<&str, Fault> {
        str::from_utf8(&self.bytes).map_err(|error| {
            let problem = "this is not UTF-8 text; name its encoding, such as --encoding windows-1252";
            Fault::at(self.first_line + self.lines_in(0..error.valid_up_to()), problem)
        })
    }

    /// The number of line ends in a range of the block.
    pub fn lines_in(&self, range: std::ops::Range<usize>) -> u64 {
        memchr::memchr_iter(self.newline, &self.bytes[range]).count() as u64
    }
}

pub fn of_text<'a>(
    source: &Source,
    records: &'a dyn Records,
    report: Report<'a>,
) -> Result<Blocks<'a>, Fault> {
    let (position, length) = (Arc::<AtomicU64>::default(), source.length);
    let text = source.text(position.clone()).map_err(|error| Fault::at(1, error))?;
    let mut cutter = Cutter { text, records, rest: Vec::new(), line: 1, finished: false };
    Ok(Box::new(std::iter::from_fn(move || {
        let block = (!cutter.finished).then(|| cutter.cut().map(Block::Text))?;
        cutter.finished |= block.is_err();
        report(position.load(Ordering::Relaxed), length);
        Some(block)
    })))
}

struct Cutter<'a, R> {
    text: R,
    records: &'a dyn Records,
    /// The start of a record that the last block left over.
    rest: Vec<u8>,
    line: u64,
    finished: bool,
}

impl<R: Read> Cutter<'_, R> {
    fn cut(&mut self) -> Result<TextBlock, Fault> {
        let mut bytes = std::mem::take(&mut self.rest);
        while !self.finished {
            let (start, more) = (bytes.len(), bytes.len().max(BLOCK_BYTES));
            if start > RECORD_BYTES {
                let problem = "a record is longer than the limit of 16 MiB; is a quote left open?";
                return Err(Fault::at(self.line, problem));
            }
            bytes.reserve(more);
            let read = (&mut self.text).take(more as u64).read_to_end(&mut bytes);
            self.finished = read.map_err(|error| Fault::at(self.line, error))? < more;
            if let whole @ 1.. = self.records.whole(&bytes)
                && !self.finished
            {
                self.rest = bytes.split_off(whole);
                break;
            }
        }
        let newline = self.records.newline();
        let block = TextBlock { bytes, newline, first_line: self.line, is_last: self.finished };
        self.line += block.lines_in(0..block.bytes.len());
        Ok(block)
    }
}
