//! The least-squares solver for one row, shared by training and serving.
//!
//! It solves `(Λ + λI + Σ |c| y yᵀ) x = Σ wanted(c) y` by preconditioned conjugate gradients,
//! where `Λ` is the diagonal Gram matrix and the sums run over the observed entries.

use pulp::{Arch, Simd, WithSimd};

use crate::vector::{add_scaled, dot, lanes, lanes_mut};
use crate::{Entry, Factors, Vector, prefetch};

/// Entries handled together, so that their loads and horizontal sums overlap.
const GROUP: usize = 4;
const GROUPS_AHEAD: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Stop {
    pub steps: usize,
    /// As a share of the first residual.
    pub residual: f32,
}

/// An entry's confidence times its preference.
#[inline(always)]
pub(crate) fn wanted(confidence: f32) -> f32 {
    if confidence > 0.0 { 1.0 + confidence } else { 0.0 }
}

pub(crate) struct RowSolver<'a> {
    arch: Arch,
    fixed: &'a Factors,
    regularisation: f32,
    spectrum: Vector,
    preconditioner: Vector,
    residual: Vector,
    direction: Vector,
    product: Vector,
}

impl<'a> RowSolver<'a> {
    pub fn new(arch: Arch, fixed: &'a Factors, spectrum: &[f32], regularisation: f32) -> Self {
        let zeros = || Vector::zeros(fixed.dimensions());
        let mut padded = zeros();
        padded.add_scaled(1.0, spectrum);
        Self {
            arch,
            fixed,
            regularisation,
            spectrum: padded,
            preconditioner: zeros(),
            residual: zeros(),
            direction: zeros(),
            product: zeros(),
        }
    }

    /// Moves `row` toward the solution. A `right_side` replaces the one that `observed` implies.
    pub fn improve(&mut self, row: &mut [f32], observed: &[Entry], right_side: Option<&[f32]>, stop: Stop) {
        self.arch.dispatch(Solve { solver: self, row, observed, right_side, stop });
    }
}

struct Solve<'s, 'a> {
    solver: &'s mut RowSolver<'a>,
    row: &'s mut [f32],
    observed: &'s [Entry],
    right_side: Option<&'s [f32]>,
    stop: Stop,
}

impl WithSimd for Solve<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // A width known at compile time unrolls the inner loops.
        match self.solver.fixed.stride() {
            32 => self.run(simd, 32),
            64 => self.run(simd, 64),
            128 => self.run(simd, 128),
            stride => self.run(simd, stride),
        }
    }
}

impl Solve<'_, '_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, stride: usize) {
        let Self { solver, observed, right_side, stop, .. } = self;
        let width = stride / S::F32_LANES;
        let fixed = lanes::<S>(solver.fixed.values());
        let spectrum = &lanes::<S>(&solver.spectrum)[..width];
        let row = &mut lanes_mut::<S>(self.row)[..width];
        let preconditioner = &mut lanes_mut::<S>(&mut solver.preconditioner)[..width];
        let residual = &mut lanes_mut::<S>(&mut solver.residual)[..width];
        let direction = &mut lanes_mut::<S>(&mut solver.direction)[..width];
        let product = &mut lanes_mut::<S>(&mut solver.product)[..width];
        let ridge = simd.splat_f32s(solver.regularisation);

        // The observed rows are taken to spread like all the rows.
        let confidence: f32 = observed.iter().map(|entry| entry.value.abs()).sum();
        let stretch = simd.splat_f32s(1.0 + confidence / solver.fixed.rows().max(1) as f32);
        for i in 0..width {
            let diagonal = simd.mul_add_e_f32s(spectrum[i], stretch, ridge);
            preconditioner[i] = simd.div_f32s(simd.splat_f32s(1.0), diagonal);
            residual[i] = simd.neg_f32s(simd.mul_f32s(simd.add_f32s(spectrum[i], ridge), row[i]));
            direction[i] = simd.splat_f32s(0.0);
        }
        let implied = if right_side.is_some() { 0.0 } else { 1.0 };
        accumulate(simd, fixed, observed, row, residual, |c, dot| implied * wanted(c) - c.abs() * dot);
        add_scaled(simd, residual, 1.0, lanes::<S>(right_side.unwrap_or_default()));

        let (mut previous, mut enough) = (f32::INFINITY, 1e-30);
        for step in 0..stop.steps {
            for i in 0..width {
                product[i] = simd.mul_f32s(preconditioner[i], residual[i]);
            }
            let size = dot(simd, residual, product);
            if size <= enough {
                break;
            }
            if step == 0 {
                enough = enough.max(size * stop.residual * stop.residual);
            }
            let momentum = simd.splat_f32s(size / previous);
            previous = size;
            for i in 0..width {
                direction[i] = simd.mul_add_e_f32s(momentum, direction[i], product[i]);
                product[i] = simd.mul_f32s(simd.add_f32s(spectrum[i], ridge), direction[i]);
            }
            accumulate(simd, fixed, observed, direction, product, |c, dot| c.abs() * dot);
            let length = size / dot(simd, direction, product);
            add_scaled(simd, row, length, direction);
            add_scaled(simd, residual, -length, product);
        }
    }
}

/// Adds `coefficient(confidence, y · vector) × y` to `sum` for each observed row `y`.
#[inline(always)]
fn accumulate<S: Simd>(
    simd: S,
    fixed: &[S::f32s],
    observed: &[Entry],
    vector: &[S::f32s],
    sum: &mut [S::f32s],
    coefficient: impl Fn(f32, f32) -> f32,
) {
    let width = vector.len();
    let sum = &mut sum[..width];
    let (groups, rest) = observed.as_chunks::<GROUP>();
    for (number, group) in groups.iter().enumerate() {
        if let Some(later) = groups.get(number + GROUPS_AHEAD) {
            for entry in later {
                prefetch(&fixed[entry.index as usize * width..][..width]);
            }
        }
        let mut rows = [vector; GROUP];
        for g in 0..GROUP {
            rows[g] = &fixed[group[g].index as usize * width..][..width];
        }
        let mut scales = [simd.splat_f32s(0.0); GROUP];
        for i in 0..width {
            for g in 0..GROUP {
                scales[g] = simd.mul_add_e_f32s(rows[g][i], vector[i], scales[g]);
            }
        }
        for g in 0..GROUP {
            scales[g] = simd.splat_f32s(coefficient(group[g].value, simd.reduce_sum_f32s(scales[g])));
        }
        for i in 0..width {
            for g in 0..GROUP {
                sum[i] = simd.mul_add_e_f32s(scales[g], rows[g][i], sum[i]);
            }
        }
    }
    for entry in rest {
        let row = &fixed[entry.index as usize * width..][..width];
        add_scaled(simd, sum, coefficient(entry.value, dot(simd, row, vector)), row);
    }
}

#[cfg(test)]
mod tests {
    use faer::linalg::solvers::Solve;
    use faer::{Col, Mat, Side};

    use super::*;
    use crate::basis::principal_axes;
    use crate::vector::every_arch;

    #[test]
    fn every_instruction_set_agrees_with_a_direct_solution() {
        for size in [3, 32, 50, 64, 128] {
            let mut fixed = Factors::random(90, size, 1.0, 7);
            let (axes, spectrum) = principal_axes(&fixed);
            fixed.rotate(&axes);
            let observed: Vec<_> = (0..23).map(|n| Entry { index: n * 3, value: n as f32 - 4.5 }).collect();

            let mut matrix = fixed.gram() + Mat::<f64>::identity(size, size) * 2.0;
            let mut right_side = Col::<f64>::zeros(size);
            for entry in &observed {
                let y = Col::from_fn(size, |i| f64::from(fixed.row(entry.index as usize)[i]));
                matrix += &y * y.transpose() * f64::from(entry.value.abs());
                right_side += &y * f64::from(wanted(entry.value));
            }
            let exact = matrix.llt(Side::Lower).unwrap().solve(&right_side);

            for arch in every_arch() {
                let mut row = Vector::zeros(size);
                let stop = Stop { steps: 100, residual: 1e-6 };
                RowSolver::new(arch, &fixed, &spectrum, 2.0).improve(&mut row, &observed, None, stop);
                for i in 0..size {
                    assert!((f64::from(row[i]) - exact[i]).abs() < 1e-4, "{arch:?}, {size} factors");
                }
            }
        }
    }
}
