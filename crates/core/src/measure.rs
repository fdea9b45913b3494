//! A figure with its uncertainty.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Measure {
    pub value: f64,
    /// The ends of the 95% interval. One sample has none.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub n: usize,
}

impl Measure {
    /// The mean of independent samples, with Student's interval.
    pub fn of_mean(samples: impl IntoIterator<Item = f64>) -> Self {
        let samples: Vec<f64> = samples.into_iter().collect();
        let n = samples.len();
        Self::with_error(samples.iter().mean(), samples.iter().std_dev() / (n as f64).sqrt(), n, n)
    }

    /// A value from `n` observations, whose standard `error` comes from this many independent `parts`.
    pub fn with_error(value: f64, error: f64, parts: usize, n: usize) -> Self {
        let spread = StudentsT::new(0.0, 1.0, parts as f64 - 1.0).ok();
        let margin = spread.map(|spread| spread.inverse_cdf(0.975) * error);
        Self { value, low: margin.map(|margin| value - margin), high: margin.map(|margin| value + margin), n }
    }

    /// With `change` applied to the value and to both ends. It must keep their order.
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            value: change(self.value),
            low: self.low.map(&change),
            high: self.high.map(&change),
            n: self.n,
        }
    }

    /// Half the width of the interval.
    pub fn margin(&self) -> Option<f64> {
        Some((self.high? - self.low?) / 2.0)
    }
}

/// A measure, or what the data lacks for one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Figure {
    Known(Measure),
    Unknown { value: (), needs: String },
}

impl Figure {
    pub fn needs(what: impl Into<String>) -> Self {
        Self::Unknown { value: (), needs: what.into() }
    }

    pub fn map(self, change: impl FnOnce(Measure) -> Measure) -> Self {
        self.known().map_or(self, |measure| Self::Known(change(measure)))
    }

    /// With its interval cut to 0 and 1, but still around its value.
    pub fn within_shares(self) -> Self {
        self.map(|it| Measure {
            low: it.low.map(|low| low.max(0.0).min(it.value)),
            high: it.high.map(|high| high.min(1.0).max(it.value)),
            ..it
        })
    }

    pub fn known(&self) -> Option<Measure> {
        if let Self::Known(measure) = *self { Some(measure) } else { None }
    }
}

/// As `0.25 (0.24 to 0.27)`, since its interval need not be even.
impl std::fmt::Display for Figure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let digits = f.precision().unwrap_or(3);
        match self {
            Self::Known(Measure { value, low: Some(low), high: Some(high), .. }) => {
                write!(f, "{value:.digits$} ({low:.digits$} to {high:.digits$})")
            }
            Self::Known(measure) => measure.fmt(f),
            Self::Unknown { needs, .. } => write!(f, "needs {needs}"),
        }
    }
}

/// As `0.25 ± 0.01`, to the precision that is asked for.
impl std::fmt::Display for Measure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let digits = f.precision().unwrap_or(3);
        write!(f, "{:.digits$}", self.value)?;
        self.margin().map_or(Ok(()), |margin| write!(f, " ± {margin:.digits$}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_students() {
        // The standard error is √0.5, and t is 2.776 at four degrees of freedom.
        assert_eq!(Measure::of_mean([1.0, 2.0, 3.0, 4.0, 5.0]).to_string(), "3.000 ± 1.963");
        assert_eq!(Measure::of_mean([7.0]), Measure { value: 7.0, low: None, high: None, n: 1 });
    }
}
