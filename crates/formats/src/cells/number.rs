//! Numbers, with either decimal mark.

use std::sync::OnceLock;

use super::{Context, Problem};

const NOT_A_NUMBER: Problem = Problem::Borrowed("must be a number");

/// Reads the numbers of one column.
pub struct Numbers<'t> {
    context: Context<'t>,
    decimal_mark: OnceLock<Option<char>>,
    /// `1.234` may be a thousand and more.
    doubts_points: bool,
}

impl<'t> Numbers<'t> {
    pub fn new(context: Context<'t>, decimal_mark: Option<char>) -> Self {
        let doubts_points =
            decimal_mark == Some(',') || context.0.is_some_and(|(table, _)| table.is_localised());
        let decimal_mark = decimal_mark.map_or_else(OnceLock::new, |mark| Some(mark).into());
        Self { context, decimal_mark, doubts_points }
    }

    #[inline]
    pub fn read(&self, cell: &str) -> Result<f64, Problem> {
        match cell.parse() {
            Ok(number) if !self.doubts_points => Ok(number),
            _ => self.read_as_written(cell),
        }
    }

    fn read_as_written(&self, cell: &str) -> Result<f64, Problem> {
        if let Some(percent) = cell.strip_suffix('%').filter(|rest| !rest.contains('%')) {
            return Ok(self.read(percent.trim_end())? / 100.0);
        }
        match (with_mark(cell, '.'), with_mark(cell, ',')) {
            (Some(point), Some(comma)) if point != comma && point.is_finite() => {
                match self.decimal_mark.get_or_init(|| self.context.find(only_mark)) {
                    Some(',') => Ok(comma),
                    None if cell.contains(',') => {
                        Err(format!("could be {point} or {comma}; give --decimal . or --decimal ,").into())
                    }
                    _ => Ok(point),
                }
            }
            (point, comma) => point.or(comma).ok_or(NOT_A_NUMBER),
        }
    }

    /// Reads a length of time in seconds: `h:mm:ss`, or a number of units of `nanoseconds`.
    pub fn read_seconds(&self, cell: &str, nanoseconds: f64) -> Result<f64, Problem> {
        let in_unit = |number: f64| {
            if nanoseconds < 1e9 { number / (1e9 / nanoseconds) } else { number * (nanoseconds / 1e9) }
        };
        self.read(cell).map(in_unit).or_else(|problem| {
            let [hours, minutes, seconds] = cell.split(':').collect::<Vec<_>>()[..] else {
                return Err(problem);
            };
            let whole = |part: &str| part.parse::<u32>().map(f64::from).map_err(|_| NOT_A_NUMBER);
            let seconds = seconds.replace(',', ".").parse::<f64>().ok().filter(|seconds| *seconds >= 0.0);
            Ok(whole(hours)? * 3600.0 + whole(minutes)? * 60.0 + seconds.ok_or(NOT_A_NUMBER)?)
        })
    }
}

/// The decimal mark, if the cell is a number with only one of the two.
fn only_mark(cell: &str) -> Option<char> {
    match (with_mark(cell, '.'), with_mark(cell, ',')) {
        (Some(_), None) => Some('.'),
        (None, Some(_)) => Some(','),
        _ => None,
    }
}

/// The number, if `mark` is its decimal mark and any other marks group its digits in threes.
fn with_mark(cell: &str, mark: char) -> Option<f64> {
    if cell.bytes().all(|byte| byte.is_ascii_digit()) {
        return cell.parse().ok();
    }
    let (whole, fraction) = cell.split_once(mark).map_or((cell, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<_> = whole.split(['.', ',', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let first = groups[0].trim_start_matches(['-', '+']);
    let in_threes = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if groups.len() > 1 && !in_threes {
        return None;
    }
    let mut plain = groups.concat();
    plain.extend(fraction.into_iter().flat_map(|fraction| [".", fraction]));
    plain.parse().ok()
}
