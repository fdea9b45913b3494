//! Factors turned to their principal axes.

use faer::{Mat, Side};
use pulp::Arch;
use serde::{Deserialize, Serialize};

use crate::row_solver::{RowSolver, Stop};
use crate::{Entry, Factors, Vector};

/// Tight enough that scores agree with an exact solution to about three digits.
const CONVERGED: Stop = Stop { steps: 40, residual: 1e-3 };

/// The fixed side of a least-squares problem, rotated so that its Gram matrix is diagonal.
///
/// A rotation changes neither the predictions nor the penalty. It makes the dense term of the
/// problem cost `k` and not `k²`, and gives conjugate gradients a good preconditioner for free.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    factors: Factors,
    /// The diagonal of the Gram matrix.
    spectrum: Vec<f32>,
    regularisation: f32,
}

impl Basis {
    pub fn new(mut factors: Factors, regularisation: f32) -> Self {
        let (axes, spectrum) = principal_axes(&factors);
        factors.rotate(&axes);
        Self { factors, spectrum, regularisation }
    }

    pub fn factors(&self) -> &Factors {
        &self.factors
    }

    /// The row that best explains `observed`. See [`Als`](crate::Als) for what an entry means.
    pub fn solve(&self, observed: &[Entry]) -> Vector {
        self.solve_for(observed, None)
    }

    /// Splits the product of the solved row with `target` into one share for each observed entry.
    pub fn contributions(&self, observed: &[Entry], target: &[f32]) -> Vec<f32> {
        let pull = self.solve_for(observed, Some(target));
        let share = |entry: &Entry| {
            crate::row_solver::wanted(entry.value) * pull.dot(self.factors.row(entry.index as usize))
        };
        observed.iter().map(share).collect()
    }

    /// What [`solve`](Self::solve) would give if no entry had any extra confidence, with each
    /// entry's value as its target. It needs no iteration.
    pub fn project(&self, targets: &[Entry]) -> Vector {
        let mut sum = Vector::zeros(self.factors.dimensions());
        for entry in targets {
            sum.add_scaled(entry.value, self.factors.row(entry.index as usize));
        }
        for (value, spread) in sum.iter_mut().zip(&self.spectrum) {
            *value /= spread + self.regularisation;
        }
        sum
    }

    /// The Euclidean length of `vector`'s products with all the rows.
    pub fn score_norm(&self, vector: &Vector) -> f32 {
        let squares = vector.iter().zip(&self.spectrum).map(|(value, spread)| value * value * spread);
        squares.sum::<f32>().sqrt()
    }

    fn solve_for(&self, observed: &[Entry], right_side: Option<&[f32]>) -> Vector {
        let mut row = Vector::zeros(self.factors.dimensions());
        RowSolver::new(Arch::new(), &self.factors, &self.spectrum, self.regularisation)
            .improve(&mut row, observed, right_side, CONVERGED);
        row
    }
}

/// The eigenvectors and eigenvalues of the Gram matrix, greatest first.
pub(crate) fn principal_axes(factors: &Factors) -> (Mat<f32>, Vec<f32>) {
    let size = factors.dimensions();
    let Ok(eigen) = factors.gram().self_adjoint_eigen(Side::Lower) else {
        // Only factors that are not finite fail. They stay so, for the caller to find.
        return (Mat::full(size, size, f32::NAN), vec![f32::NAN; size]);
    };
    let axes = Mat::from_fn(size, size, |row, axis| eigen.U()[(row, size - 1 - axis)] as f32);
    let spectrum = (0..size).rev().map(|axis| eigen.S()[axis].max(0.0) as f32).collect();
    (axes, spectrum)
}
