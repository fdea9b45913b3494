//! Small non-negative least-squares problems.

use pulp::{Arch, Simd, WithSimd};

use crate::vector::{add_scaled, lanes, lanes_mut};
use crate::{Factors, Vector};

/// Stopping this early costs no accuracy: the inputs are noisy counts.
const SWEEPS: usize = 4;

/// Finds `x ≥ 0` with `(gram + diagonal) x ≈ target` by coordinate descent.
///
/// `gram` is square, with no negative entry and zeros on its own diagonal. Then no `x[i]` can
/// exceed `target[i] / diagonal[i]`, even where `gram` is not positive definite.
pub fn non_negative_solve(gram: &Factors, diagonal: &[f32], target: &[f32]) -> Vec<f32> {
    Arch::new().dispatch(Descent { gram, diagonal, target })
}

struct Descent<'a> {
    gram: &'a Factors,
    diagonal: &'a [f32],
    target: &'a [f32],
}

impl WithSimd for Descent<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f32> {
        let mut unexplained = Vector::zeros(self.target.len());
        unexplained.add_scaled(1.0, self.target);
        let mut solution = vec![0.0; self.target.len()];
        for _ in 0..SWEEPS {
            for (i, value) in solution.iter_mut().enumerate() {
                let better = (unexplained[i] / self.diagonal[i]).max(0.0);
                if better != *value {
                    let row = lanes::<S>(self.gram.row(i));
                    add_scaled(simd, lanes_mut::<S>(&mut unexplained), *value - better, row);
                    *value = better;
                }
            }
        }
        solution
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_predictor_that_adds_nothing_gets_no_weight() {
        let mut gram = Factors::zeros(3, 3);
        gram.row_mut(0)[1] = 3.0;
        gram.row_mut(1)[0] = 3.0;
        assert_eq!(non_negative_solve(&gram, &[4.0, 4.0, 2.0], &[4.0, 2.0, 1.0]), [1.0, 0.0, 0.5]);
    }
}
