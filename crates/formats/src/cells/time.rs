//! Dates and times.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, civil};
use sought_core::Time;

use super::{Context, Problem};
use crate::{Error, Mapping};

/// Spellings of a date. Where there are two, the first has the day first and the second the month.
const DATES: &[&[&str]] = &[
    &["%Y-%m-%d"],
    &["%Y/%m/%d"],
    &["%Y.%m.%d"],
    &["%Y年%m月%d日"],
    &["%d/%m/%Y", "%m/%d/%Y"],
    &["%d-%m-%Y", "%m-%d-%Y"],
    &["%d.%m.%Y"],
    &["%d %b %Y"],
    &["%d %B %Y"],
    &["%d-%b-%Y"],
    &["%b %d, %Y"],
    &["%B %d, %Y"],
    &["%b %d %Y"],
    &["%d/%m/%y", "%m/%d/%y"],
    &["%d.%m.%y"],
    &["%d-%b-%y"],
];
const CLOCKS: &[&str] =
    &["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f %z", "%H:%M:%S%.f %:z", "%H:%M %:z"];

const AMBIGUOUS: &str = "has a day and a month that cannot be told apart; \
    give --time-format, such as '%d/%m/%Y %H:%M' or '%m/%d/%Y %H:%M'";

enum Reading {
    Certain(BrokenDownTime),
    /// With the day first, and with the month first.
    ByOrder([Option<BrokenDownTime>; 2]),
}

/// Reads the times of one column.
pub struct Times<'t> {
    context: Context<'t>,
    zone: TimeZone,
    given: Option<Given>,
    day_first: OnceLock<Option<bool>>,
    numbers_are_dates: OnceLock<bool>,
    /// The spelling that last fitted, which saves trying the others.
    last_spelling: AtomicUsize,
}

enum Given {
    Format(String),
    /// Unix time, in units of so many nanoseconds, or in the likeliest unit.
    Unix(Option<f64>),
}

impl<'t> Times<'t> {
    pub fn new(context: Context<'t>, mapping: &Mapping, unit: Option<f64>) -> Result<Self, Error> {
        let given = match mapping.time_format.as_deref() {
            _ if unit.is_some() => Some(Given::Unix(unit)),
            Some("unix") => Some(Given::Unix(None)),
            Some(format) if !format.contains('%') => {
                return Err(Error::Mapping(
                    "--time-format is `unix`, or a pattern such as '%d/%m/%Y %H:%M'".into(),
                ));
            }
            format => format.map(|format| Given::Format(format.into())),
        };
        Ok(Self {
            context,
            zone: mapping.time_zone.as_deref().map_or(Ok(TimeZone::UTC), zone)?,
            given,
            day_first: OnceLock::new(),
            numbers_are_dates: OnceLock::new(),
            last_spelling: AtomicUsize::new(0),
        })
    }

    #[inline]
    pub fn read(&self, cell: &str) -> Result<Time, Problem> {
        let time = match &self.given {
            Some(Given::Format(format)) => {
                let parsed =
                    BrokenDownTime::parse(format, cell).ok().and_then(|parts| instant(&parts, &self.zone));
                return parsed.ok_or_else(|| format!("does not fit --time-format '{format}'").into());
            }
            Some(Given::Unix(Some(nanoseconds))) => {
                let count =
                    cell.parse::<f64>().ok().filter(|count| (0.0..2.5e20).contains(&(count * nanoseconds)));
                count.map(|count| Time::from_micros((count * (nanoseconds / 1e3)).round() as i64))
            }
            Some(Given::Unix(None)) => Time::from_unix(cell),
            None if cell.as_bytes().get(4) == Some(&b'-') => self.written(cell)?,
            None => match Time::from_unix(cell) {
                Some(unix) => Some(self.number_as_date(cell).unwrap_or(unix)),
                None => self.written(cell)?,
            },
        };
        time.ok_or(Problem::Borrowed(
            "must be a time such as 2026-03-14T09:00:00Z, or Unix time; or give --time-format",
        ))
    }

    /// A number is a date, and not Unix time, if every number in its column is a likely date.
    #[inline]
    fn number_as_date(&self, cell: &str) -> Option<Time> {
        if self.numbers_are_dates.get() == Some(&false) {
            return None;
        }
        let unlikely =
            |cell: &str| (Time::from_unix(cell).is_some() && likely_date(cell).is_none()).then_some(());
        let all_likely = *self.numbers_are_dates.get_or_init(|| self.context.find(unlikely).is_none());
        self.zone.to_timestamp(likely_date(cell).filter(|_| all_likely)?).ok().map(Time::from)
    }

    fn written(&self, cell: &str) -> Result<Option<Time>, Problem> {
        let utc = TimeZone::UTC;
        let (cell, zone) = without_utc(cell).map_or((cell, &self.zone), |cell| (cell, &utc));
        if cell.as_bytes().get(4) == Some(&b'-')
            && let Ok(pieces) = jiff::fmt::temporal::Pieces::parse(cell)
        {
            let civil = pieces.date().to_datetime(pieces.time().unwrap_or_default());
            let instant = pieces
                .to_numeric_offset()
                .map_or_else(|| zone.to_timestamp(civil), |offset| offset.to_timestamp(civil));
            return Ok(instant.ok().map(Time::from));
        }
        let parts = match self.spell_out(cell) {
            None => return Ok(jiff::fmt::rfc2822::parse(cell).ok().map(|zoned| zoned.timestamp().into())),
            Some(Reading::Certain(parts)) => parts,
            Some(Reading::ByOrder([Some(one), Some(other)])) if one.day() == other.day() => one,
            Some(Reading::ByOrder([day_first, month_first])) => {
                let parts = if self.has_day_first(cell).ok_or(AMBIGUOUS)? { day_first } else { month_first };
                parts.ok_or("has its day and month in another order than the rest of its column")?
            }
        };
        Ok(instant(&parts, zone))
    }

    fn has_day_first(&self, cell: &str) -> Option<bool> {
        let sole_order = |cell: &str| match self.spell_out(without_utc(cell).unwrap_or(cell))? {
            Reading::ByOrder([Some(_), None]) => Some(true),
            Reading::ByOrder([None, Some(_)]) => Some(false),
            _ => None,
        };
        *self.day_first.get_or_init(|| self.context.find(sole_order).or_else(|| sole_order(cell)))
    }

    fn spell_out(&self, cell: &str) -> Option<Reading> {
        let last = self.last_spelling.load(Relaxed);
        [last].into_iter().chain(0..DATES.len()).find_map(|spelling| {
            let reading = match *DATES[spelling] {
                [day_first, month_first] => match [parse(day_first, cell), parse(month_first, cell)] {
                    [None, None] => return None,
                    either => Reading::ByOrder(either),
                },
                _ => Reading::Certain(parse(DATES[spelling][0], cell)?),
            };
            if spelling != last {
                self.last_spelling.store(spelling, Relaxed);
            }
            Some(reading)
        })
    }
}

/// A date in the given format, and any clock time after it.
fn parse(date_format: &str, cell: &str) -> Option<BrokenDownTime> {
    let (date, length) = BrokenDownTime::parse_prefix(date_format, cell).ok()?;
    let date = date.to_date().ok().filter(|date| date.year() >= 1000)?;
    let mut parts = match cell[length..].trim_start_matches([' ', ',', 'T']) {
        "" => BrokenDownTime::default(),
        clock if clock.len() == cell.len() - length && !date_format.ends_with('日') => return None,
        clock => CLOCKS.iter().find_map(|format| BrokenDownTime::parse(format, clock).ok())?,
    };
    parts.set_year(Some(date.year())).and(parts.set_month(Some(date.month()))).ok()?;
    parts.set_day(Some(date.day())).ok()?;
    Some(parts)
}

fn instant(parts: &BrokenDownTime, zone: &TimeZone) -> Option<Time> {
    let has_own_zone = parts.offset().is_some() || parts.timestamp().is_some();
    let instant =
        if has_own_zone { parts.to_timestamp() } else { zone.to_timestamp(parts.to_datetime().ok()?) };
    instant.ok().map(Time::from)
}

fn without_utc(cell: &str) -> Option<&str> {
    cell.strip_suffix(" UTC").or_else(|| cell.strip_suffix(" GMT"))
}

/// Reads `20260314`, `20260314090000`, or a spreadsheet's count of days for 1995 to 2064.
fn likely_date(cell: &str) -> Option<civil::DateTime> {
    let compact = match cell.len() {
        8 => "%Y%m%d",
        12 => "%Y%m%d%H%M",
        14 => "%Y%m%d%H%M%S",
        _ => "",
    };
    let date =
        civil::DateTime::strptime(compact, cell).ok().filter(|date| (1900..2100).contains(&date.year()));
    date.or_else(|| {
        let days = cell.parse::<f64>().ok().filter(|days| (34_700.0..60_000.0).contains(days))?;
        let elapsed = SignedDuration::from_secs((days * 86_400.0).round() as i64);
        civil::date(1899, 12, 30).at(0, 0, 0, 0).checked_add(elapsed).ok()
    })
}

fn zone(name: &str) -> Result<TimeZone, Error> {
    jiff::fmt::temporal::DateTimeParser::new().parse_time_zone(name).map_err(|_| {
        Error::Mapping(format!("`{name}` is not a time zone; write it as Europe/Paris or as +01:00"))
    })
}
