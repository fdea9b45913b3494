//! Weighted alternating least squares for implicit feedback (Hu, Koren and Volinsky, 2008).

use pulp::Arch;
use rayon::prelude::*;

use crate::basis::principal_axes;
use crate::row_solver::{RowSolver, Stop};
use crate::{Basis, Factors, Sparse};

/// Each row starts from its last value. With the preconditioner, a third step lowers the loss no
/// further.
const WARM: Stop = Stop { steps: 2, residual: 1e-4 };

/// A factorisation in progress.
///
/// A missing entry asks for 0 with confidence 1. An entry of value `c` asks, with confidence
/// `1 + |c|`, for 1 if `c` is positive and for 0 if not.
pub struct Als<'a> {
    by_row: &'a Sparse,
    by_column: &'a Sparse,
    rows: Factors,
    columns: Factors,
    regularisation: f32,
}

impl<'a> Als<'a> {
    /// `by_column` is the transpose of `by_row`, and `regularisation` is positive.
    pub fn new(
        by_row: &'a Sparse,
        by_column: &'a Sparse,
        factors: usize,
        regularisation: f32,
        seed: u64,
    ) -> Self {
        Self {
            by_row,
            by_column,
            rows: Factors::zeros(by_row.rows(), factors),
            columns: Factors::random(by_column.rows(), factors, 0.1, seed),
            regularisation,
        }
    }

    pub fn iterate(&mut self) {
        half_step(&mut self.rows, &mut self.columns, self.by_row, self.regularisation);
        half_step(&mut self.columns, &mut self.rows, self.by_column, self.regularisation);
    }

    /// The objective: weighted squared error over all pairs, plus the penalty.
    pub fn loss(&self) -> f64 {
        let (rows, columns) = (self.rows.gram(), self.columns.gram());
        let mut loss = 0.0;
        for i in 0..rows.nrows() {
            loss += rows.row(i) * columns.col(i);
            loss += f64::from(self.regularisation) * (rows[(i, i)] + columns[(i, i)]);
        }
        for (row, observed) in self.by_row.iter().enumerate() {
            for entry in observed {
                let pairs = self.rows.row(row).iter().zip(self.columns.row(entry.index as usize));
                let predicted = f64::from(pairs.map(|(a, b)| a * b).sum::<f32>());
                let error = f64::from(entry.value > 0.0) - predicted;
                loss += f64::from(1.0 + entry.value.abs()) * error * error - predicted * predicted;
            }
        }
        loss
    }

    /// The column factors, from which any row can be solved again.
    pub fn finish(self) -> Basis {
        Basis::new(self.columns, self.regularisation)
    }
}

fn half_step(moving: &mut Factors, fixed: &mut Factors, observed: &Sparse, regularisation: f32) {
    let (axes, spectrum) = principal_axes(fixed);
    fixed.rotate(&axes);
    moving.rotate(&axes);
    let stride = moving.stride();
    // Rows differ in length a thousandfold, so the shares must be small enough to steal.
    moving.values_mut().par_chunks_mut(stride).enumerate().with_max_len(128).for_each_init(
        || RowSolver::new(Arch::new(), fixed, &spectrum, regularisation),
        |solver, (index, row)| solver.improve(row, observed.row(index), None, WARM),
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Entry;

    /// Sixty rows in three groups, each taking most of its own ten columns.
    fn three_groups() -> (Sparse, Sparse) {
        let mut by_row = Sparse::default();
        for row in 0..60 {
            let taken = (0..10).filter(|column| column != &(row % 10));
            by_row.push_row(taken.map(|column| Entry { index: row % 3 * 10 + column, value: 4.0 }));
        }
        let by_column = by_row.transpose(30);
        (by_row, by_column)
    }

    #[test]
    fn the_loss_falls_and_the_groups_are_found() {
        let (by_row, by_column) = three_groups();
        let mut als = Als::new(&by_row, &by_column, 3, 1.0, 1);
        for _ in 0..6 {
            let before = als.loss();
            als.iterate();
            assert!(als.loss() < before);
        }
        let basis = als.finish();
        let row = basis.solve(by_row.row(0));
        assert!(row.dot(basis.factors().row(0)) > 0.8, "the one column that its group takes and it did not");
        assert!(row.dot(basis.factors().row(15)).abs() < 0.1);
    }

    #[test]
    fn contributions_add_up_to_the_score() {
        let (by_row, by_column) = three_groups();
        let mut als = Als::new(&by_row, &by_column, 100, 1.0, 1);
        als.iterate();
        let basis = als.finish();
        let target = basis.factors().row(0);
        let total: f32 = basis.contributions(by_row.row(0), target).iter().sum();
        assert!((total - basis.solve(by_row.row(0)).dot(target)).abs() < 5e-3);
    }
}
