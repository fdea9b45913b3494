//! Instants and lengths of time.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::text::serde_as_text;

const SECOND: i64 = 1_000_000;
const DAY: i64 = 86_400 * SECOND;
/// 9999-12-30, just inside what a timestamp can print.
const LATEST: i64 = 253_402_128_000 * SECOND;
/// 0001-01-01.
const EARLIEST: i64 = -62_135_596_800 * SECOND;

/// An instant, to the microsecond. `None` stands for undated: it sorts first and takes no space.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(NonZeroU64);

impl Time {
    pub const START: Self = Self::from_micros(EARLIEST);
    /// Later than any fact.
    pub const END: Self = Self::from_micros(LATEST);

    /// Microseconds since 1970, clamped to the years 1 to 9999.
    pub const fn from_micros(micros: i64) -> Self {
        let micros = if micros > LATEST { LATEST } else { micros };
        let micros = if micros < EARLIEST { EARLIEST } else { micros };
        Self(NonZeroU64::MIN.saturating_add((micros - EARLIEST) as u64))
    }

    pub const fn from_seconds(seconds: i64) -> Self {
        Self::from_micros(seconds.saturating_mul(SECOND))
    }

    /// Reads Unix time in seconds, milliseconds, microseconds or nanoseconds. The unit is the one
    /// that gives a date from 1973 to 5138, and seconds below that.
    #[inline]
    pub fn from_unix(text: &str) -> Option<Self> {
        let micros = match text.parse::<i64>() {
            Ok(..0) => return None,
            Ok(seconds @ ..100_000_000_000) => seconds * SECOND,
            Ok(millis @ ..100_000_000_000_000) => millis * 1000,
            Ok(micros @ ..100_000_000_000_000_000) => micros,
            Ok(nanos) => nanos / 1000,
            Err(_) => {
                let number = text.parse::<f64>().ok().filter(|number| (0.0..1e19).contains(number))?;
                let unit = [1e6, 1e3, 1.0].into_iter().find(|unit| number * unit < 1e17);
                (number * unit.unwrap_or(1e-3)).round() as i64
            }
        };
        Some(Self::from_micros(micros))
    }

    #[inline]
    pub const fn micros(self) -> i64 {
        self.0.get() as i64 - 1 + EARLIEST
    }

    /// The number of the day in UTC, from 1970.
    pub fn day(self) -> i64 {
        self.micros().div_euclid(DAY)
    }

    #[inline]
    pub fn since(self, earlier: Self) -> Span {
        Span(self.micros() - earlier.micros())
    }

    /// The stored form of an optional time, which sorts as the time does.
    #[inline]
    pub(crate) fn to_bits(time: Option<Self>) -> u64 {
        time.map_or(0, |time| time.0.get())
    }

    #[inline]
    pub(crate) fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits.min(Self::END.0.get())).map(Self)
    }
}

impl From<Timestamp> for Time {
    fn from(timestamp: Timestamp) -> Self {
        Self::from_micros(timestamp.as_microsecond())
    }
}

impl std::ops::Add<Span> for Time {
    type Output = Self;

    fn add(self, span: Span) -> Self {
        Self::from_micros(self.micros().saturating_add(span.0))
    }
}

impl std::ops::Sub<Span> for Time {
    type Output = Self;

    fn sub(self, span: Span) -> Self {
        Self::from_micros(self.micros().saturating_sub(span.0))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Timestamp::from_microsecond(self.micros()).map_err(|_| fmt::Error)?.fmt(f)
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Time {
    type Err = String;

    /// Reads RFC 3339 or Unix time. With no offset, the time is in UTC.
    fn from_str(text: &str) -> Result<Self, String> {
        let in_utc = || TimeZone::UTC.to_timestamp(text.parse().ok()?).ok();
        Self::from_unix(text)
            .or_else(|| text.parse::<Timestamp>().ok().or_else(in_utc).map(Self::from))
            .ok_or_else(|| {
                format!("`{text}` is not a time; write it as 2026-03-14T09:00:00Z or as Unix time")
            })
    }
}

/// A length of time, written as `90s`, `30m`, `12h`, `7d`, `2w` or `1y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span(i64);

const UNITS: [(&str, i64); 6] =
    [("d", DAY), ("h", 3600 * SECOND), ("m", 60 * SECOND), ("s", SECOND), ("w", 7 * DAY), ("y", 365 * DAY)];

impl Span {
    pub const ZERO: Self = Self(0);

    pub const fn days(days: i64) -> Self {
        Self(days.saturating_mul(DAY))
    }

    pub const fn minutes(minutes: i64) -> Self {
        Self(minutes.saturating_mul(60 * SECOND))
    }

    pub const fn from_seconds(seconds: f64) -> Self {
        Self((seconds * SECOND as f64).round() as i64)
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / SECOND as f64
    }

    /// What is left after `age` of something with this half-life.
    #[inline]
    pub fn remaining_after(self, age: Self) -> f64 {
        (-(age.0.max(0) as f64) / self.0.max(1) as f64).exp2()
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match UNITS.iter().find(|(_, size)| self.0 % size == 0) {
            Some((unit, size)) => write!(f, "{}{unit}", self.0 / size),
            None => write!(f, "{}s", self.seconds()),
        }
    }
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let in_unit = |&(unit, size): &(&str, i64)| {
            let count = text.trim().strip_suffix(unit)?.trim().parse::<f64>().ok()?;
            (count.is_finite() && count >= 0.0).then(|| Self((count * size as f64).round() as i64))
        };
        let zero = (text.trim() == "0").then_some(Self::ZERO);
        UNITS.iter().find_map(in_unit).or(zero).ok_or_else(|| {
            format!("`{text}` is not a length of time; write it as 90s, 30m, 12h, 7d, 2w or 1y")
        })
    }
}

serde_as_text!(Time, "a time, as RFC 3339 or Unix time", number: "");
serde_as_text!(Span, "a length of time such as `7d`, or seconds", number: "s");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_instant_is_the_same_time() {
        let spellings = [
            "1773478800",
            "1773478800.0",
            "1773478800000",
            "1773478800000000",
            "1773478800000000000",
            "1.7734788e12",
            "2026-03-14 17:00:00+08:00",
            "2026-03-14T09:00",
        ];
        for text in spellings {
            assert_eq!(text.parse::<Time>().unwrap().to_string(), "2026-03-14T09:00:00Z", "{text}");
        }
        for text in ["-5", "NaN", "inf", "soon"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
    }

    #[test]
    fn spans_print_as_they_parse_and_never_overflow() {
        for text in ["7d", "90s", "30m", "1.5s"] {
            assert_eq!(text.parse::<Span>().unwrap().to_string(), text);
        }
        assert!("-1d".parse::<Span>().is_err());
        assert_eq!(Time::from_seconds(1) + "1e30y".parse().unwrap(), Time::END);
        assert_eq!(Time::END.to_string(), "9999-12-30T00:00:00Z");
    }
}
