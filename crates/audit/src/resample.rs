//! Intervals by the jackknife. People are dealt into parts, and each part is left out in turn.

use rayon::prelude::*;
use sought_core::{Figure, Measure, Time, stable_hash};

pub const PARTS: usize = 40;
const FEWEST_PEOPLE: u64 = 30;
const FEWEST_PARTS: usize = 8;

/// What is taken to vary independently.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Person,
    /// One person's day.
    Day,
}

impl Unit {
    pub fn among(people: u64) -> Self {
        if people < FEWEST_PEOPLE { Self::Day } else { Self::Person }
    }

    pub fn part(self, user: &str, time: Option<Time>) -> usize {
        let day = time.filter(|_| self == Self::Day).map_or(0, Time::day);
        (stable_hash(user, day as u64) % PARTS as u64) as usize
    }
}

/// Sums, kept apart by part.
#[derive(Clone, Debug)]
pub struct Parted<const N: usize>(Box<[[f64; N]; PARTS]>);

impl<const N: usize> Default for Parted<N> {
    fn default() -> Self {
        Self(Box::new([[0.0; N]; PARTS]))
    }
}

impl<const N: usize> Parted<N> {
    #[inline]
    pub fn add(&mut self, part: usize, values: [f64; N]) {
        self.0[part].iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().enumerate().for_each(|(part, &values)| self.add(part, values));
    }

    pub fn without(&self, left_out: Option<usize>) -> [f64; N] {
        std::array::from_fn(|at| {
            (0..PARTS).filter(|&part| Some(part) != left_out).map(|part| self.0[part][at]).sum()
        })
    }

    pub fn has(&self, part: usize) -> bool {
        self.0[part] != [0.0; N]
    }

    pub fn replicates(&self) -> Replicates<[f64; N]> {
        Replicates::new(|part| self.has(part), |left_out| self.without(left_out))
    }
}

/// A result from all the data, and from all but each part that has any.
pub struct Replicates<T> {
    pub whole: T,
    rest: Vec<T>,
}

impl<T: Send> Replicates<T> {
    pub fn new(has: impl Fn(usize) -> bool, without: impl Fn(Option<usize>) -> T + Sync) -> Self {
        let parts: Vec<usize> = (0..PARTS).filter(|&part| has(part)).collect();
        Self { whole: without(None), rest: parts.par_iter().map(|&part| without(Some(part))).collect() }
    }

    /// The statistic of `n` observations. Its variance is taken to be at least `least_variance`.
    pub fn figure(&self, statistic: impl Fn(&T) -> f64, n: f64, least_variance: f64) -> Figure {
        let (value, values): (_, Vec<f64>) =
            (statistic(&self.whole), self.rest.iter().map(&statistic).collect());
        let (parts, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() * (parts - 1.0) / parts;
        if values.len() < FEWEST_PARTS || !(value + variance).is_finite() {
            return Figure::needs("more people, or more days");
        }
        Figure::Known(Measure::with_error(
            value,
            variance.max(least_variance).sqrt(),
            values.len(),
            n as usize,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_a_sample_in_each_part_it_is_students_interval() {
        let (mut sums, samples) = (Parted::default(), [3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0, 6.0, 5.0]);
        samples.iter().enumerate().for_each(|(part, &sample)| sums.add(part, [sample, 1.0]));
        let mean = sums.replicates().figure(|[sum, count]| sum / count, 9.0, 0.0).known().unwrap();
        assert_eq!(format!("{mean:.9}"), format!("{:.9}", Measure::of_mean(samples)));
    }
}
