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
        let (value, n) = (samples.iter().mean(), samples.len());
        let margin = StudentsT::new(0.0, 1.0, n as f64 - 1.0)
            .ok()
            .map(|spread| spread.inverse_cdf(0.975) * samples.iter().std_dev() / (n as f64).sqrt());
        Self { value, low: margin.map(|margin| value - margin), high: margin.map(|margin| value + margin), n }
    }

    /// Half the width of the interval.
    pub fn margin(&self) -> Option<f64> {
        Some((self.high? - self.low?) / 2.0)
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
