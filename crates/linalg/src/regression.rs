//! Small non-negative least-squares problems.

use pulp::{Arch, Simd, WithSimd};

use crate::vector::{add_scaled, lanes, lanes_mut};
use crate::{Factors, Vector};

/// Stopping this early costs no accuracy: the inputs are noisy counts.
const SWEEPS: usize = 4;

/// Finds `x ≥ 0` with `(gram + diagonal) x ≈ target`, by coordinate descent.
pub struct NonNegativeSolver {
    gram: Factors,
}

impl NonNegativeSolver {
    /// For problems of up to `size` unknowns.
    pub fn new(size: usize) -> Self {
        Self { gram: Factors::zeros(size, size + 1) }
    }

    /// `fill(i, zeros)` writes row `i` of `gram`, and is called only if `x[i]` ever leaves 0. The
    /// row has a spare cell at `size`, which is ignored.
    ///
    /// `gram` has no negative entry, and zeros on its own diagonal. Then no `x[i]` can exceed
    /// `target[i] / diagonal[i]`, even where `gram` is not positive definite.
    pub fn solve(
        &mut self,
        diagonal: &[f32],
        target: &[f32],
        mut fill: impl FnMut(usize, &mut [f32]),
    ) -> Vec<f32> {
        Arch::new().dispatch(Descent { gram: &mut self.gram, diagonal, target, fill: &mut fill })
    }
}

struct Descent<'a> {
    gram: &'a mut Factors,
    diagonal: &'a [f32],
    target: &'a [f32],
    fill: &'a mut dyn FnMut(usize, &mut [f32]),
}

impl WithSimd for Descent<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f32> {
        let size = self.target.len();
        let mut unexplained = Vector::zeros(size);
        unexplained.add_scaled(1.0, self.target);
        let (mut solution, mut is_filled) = (vec![0.0; size], vec![false; size]);
        for _ in 0..SWEEPS {
            for (i, value) in solution.iter_mut().enumerate() {
                let better = (unexplained[i] / self.diagonal[i]).max(0.0);
                if better != *value {
                    let row = self.gram.row_mut(i);
                    if !std::mem::replace(&mut is_filled[i], true) {
                        row.fill(0.0);
                        (self.fill)(i, row);
                    }
                    add_scaled(simd, lanes_mut::<S>(&mut unexplained), *value - better, lanes::<S>(row));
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
        let gram = [[0.0, 3.0, 0.0], [3.0, 0.0, 0.0], [0.0; 3]];
        let fill = |i: usize, row: &mut [f32]| row[..3].copy_from_slice(&gram[i]);
        assert_eq!(
            NonNegativeSolver::new(3).solve(&[4.0, 4.0, 2.0], &[4.0, 2.0, 1.0], fill),
            [1.0, 0.0, 0.5]
        );
    }
}
