//! Logistic regression on a few signals, none of which may count against the outcome.

const NEWTON_STEPS: usize = 12;
const SWEEPS: usize = 30;
/// Keeps the intercept finite when every outcome is the same.
const INTERCEPT_FIRMNESS: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub struct Example<const N: usize> {
    pub signals: [f32; N],
    /// Log-odds that are known without the signals.
    pub offset: f32,
    pub outcome: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Logistic<const N: usize> {
    pub weights: [f32; N],
    pub intercept: f32,
}

#[inline]
pub fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl<const N: usize> Logistic<N> {
    #[inline]
    pub fn log_odds(&self, signals: &[f32; N]) -> f32 {
        self.intercept + self.weights.iter().zip(signals).map(|(weight, signal)| weight * signal).sum::<f32>()
    }

    /// The likeliest weights of 0 or more, under a normal prior around `self` with precision `firmness`.
    pub fn fit(&self, examples: &[Example<N>], firmness: f64) -> Self {
        let prior: Vec<f64> = self.coefficients().collect();
        let mut fitted = *self;
        for _ in 0..NEWTON_STEPS {
            let now: Vec<f64> = fitted.coefficients().collect();
            let (mut slope, mut curvature) = fitted.derivatives(examples);
            for i in 0..=N {
                let firmness = if i < N { firmness } else { INTERCEPT_FIRMNESS };
                slope[i] -= firmness * (now[i] - prior[i]);
                curvature[i][i] += firmness;
            }
            let mut step = vec![0.0; N + 1];
            for i in (0..SWEEPS).flat_map(|_| 0..=N) {
                let met: f64 = curvature[i].iter().zip(&step).map(|(a, b)| a * b).sum();
                let least = if i < N { -now[i] } else { f64::MIN };
                step[i] = (step[i] + (slope[i] - met) / curvature[i][i]).max(least);
            }
            // A long step can overshoot where the curve is flat.
            let length = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
            let moved = |i: usize| (now[i] + step[i] / length.max(1.0)) as f32;
            fitted = Self { weights: std::array::from_fn(moved), intercept: moved(N) };
            if length < 1e-3 {
                break;
            }
        }
        fitted
    }

    fn coefficients(&self) -> impl Iterator<Item = f64> {
        self.weights.into_iter().chain([self.intercept]).map(f64::from)
    }

    /// The gradient of the log-likelihood, and its Hessian with the sign turned. The intercept is last.
    fn derivatives(&self, examples: &[Example<N>]) -> (Vec<f64>, Vec<Vec<f64>>) {
        let (mut slope, mut curvature) = (vec![0.0; N + 1], vec![vec![0.0; N + 1]; N + 1]);
        let mut signals = vec![1.0; N + 1];
        for example in examples {
            let chance = f64::from(chance(self.log_odds(&example.signals) + example.offset));
            signals.iter_mut().zip(example.signals).for_each(|(wide, signal)| *wide = signal.into());
            for ((slope, row), signal) in slope.iter_mut().zip(&mut curvature).zip(&signals) {
                *slope += signal * (f64::from(example.outcome) - chance);
                let weight = signal * chance * (1.0 - chance);
                row.iter_mut().zip(&signals).for_each(|(cell, other)| *cell += weight * other);
            }
        }
        (slope, curvature)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn it_finds_the_truth_keeps_to_zero_and_leaves_the_unseen_at_its_prior() {
        let truth = Logistic { weights: [1.5, -1.0, 0.0], intercept: -2.0 };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let example = |_| {
            let (signals, offset) = ([rng.random_range(-1.0..1.0), rng.random_range(-0.3..0.3), 0.0], 1.0);
            let outcome = rng.random::<f32>() < chance(truth.log_odds(&signals) + offset);
            Example { signals, offset, outcome }
        };
        let examples: Vec<_> = (0..40_000).map(example).collect();
        let fitted = Logistic { weights: [0.2, 0.2, 3.0], intercept: 0.0 }.fit(&examples, 1.0);
        assert!(
            (fitted.weights[0] - 1.5).abs() < 0.08 && (fitted.intercept + 2.0).abs() < 0.05,
            "{fitted:?}"
        );
        assert_eq!(fitted.weights[1..], [0.0, 3.0]);
    }
}
