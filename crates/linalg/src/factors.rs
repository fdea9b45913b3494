//! A tall dense matrix whose rows are padded like a [`Vector`](crate::Vector).

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::vector::{BLOCK, Block};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Factors {
    dimensions: usize,
    #[serde(with = "crate::sparse::plain_bytes")]
    blocks: Vec<Block>,
}

impl Factors {
    pub fn zeros(rows: usize, dimensions: usize) -> Self {
        assert!(dimensions > 0, "factors need at least one dimension");
        let blocks = vec![Block::default(); rows * dimensions.div_ceil(BLOCK)];
        Self { dimensions, blocks }
    }

    /// Entries drawn uniformly from `-spread..spread`.
    pub fn random(rows: usize, dimensions: usize, spread: f32, seed: u64) -> Self {
        let mut factors = Self::zeros(rows, dimensions);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        for row in 0..rows {
            factors.row_mut(row)[..dimensions].fill_with(|| rng.random_range(-spread..spread));
        }
        factors
    }

    pub fn rows(&self) -> usize {
        self.values().len() / self.stride()
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values()[row * self.stride()..][..self.stride()]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let stride = self.stride();
        &mut self.values_mut()[row * stride..][..stride]
    }

    pub fn is_finite(&self) -> bool {
        self.values().iter().all(|value| value.is_finite())
    }

    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        self.dimensions.next_multiple_of(BLOCK)
    }

    #[inline(always)]
    pub(crate) fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.blocks)
    }

    pub(crate) fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.blocks)
    }

    /// The Gram matrix of the columns.
    pub(crate) fn gram(&self) -> Mat<f64> {
        let (size, stride) = (self.dimensions, self.stride());
        let share = self.rows().div_ceil(64).max(1024) * stride;
        let parts = self.values().par_chunks(share).map(|values| {
            let rows = as_columns(values, size, stride);
            let mut part = Mat::<f32>::zeros(size, size);
            matmul(&mut part, Accum::Replace, rows, rows.transpose(), 1.0, Par::Seq);
            part
        });
        let parts: Vec<_> = parts.collect();
        Mat::from_fn(size, size, |i, j| parts.iter().map(|part| f64::from(part[(i, j)])).sum())
    }

    /// Expresses every row along the columns of `axes`.
    pub(crate) fn rotate(&mut self, axes: &Mat<f32>) {
        let (size, stride) = (self.dimensions, self.stride());
        self.values_mut().par_chunks_mut(512 * stride).for_each_init(Vec::new, |before, values| {
            values.clone_into(before);
            let count = values.len() / stride;
            let after = MatMut::from_column_major_slice_with_stride_mut(values, size, count, stride);
            let before = as_columns(before, size, stride);
            matmul(after, Accum::Replace, axes.transpose(), before, 1.0, Par::Seq);
        });
    }
}

fn as_columns(values: &[f32], size: usize, stride: usize) -> MatRef<'_, f32> {
    MatRef::from_column_major_slice_with_stride(values, size, values.len() / stride, stride)
}
