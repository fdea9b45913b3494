//! Dense vectors, padded and aligned so that kernels need no remainder loop.

use bytemuck::{Pod, Zeroable};
use pulp::{Arch, Simd, WithSimd};

/// Numbers in a [`Block`]: the lanes of the widest register.
pub(crate) const BLOCK: usize = 16;

/// One cache line of numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [f32; BLOCK]);

/// A dense vector. Its padding is zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vector(Vec<Block>);

impl Vector {
    pub fn zeros(dimensions: usize) -> Self {
        Self(vec![Block::default(); dimensions.div_ceil(BLOCK)])
    }

    /// Adds `scale` times `other`.
    pub fn add_scaled(&mut self, scale: f32, other: &[f32]) {
        for (sum, value) in self.iter_mut().zip(other) {
            *sum += scale * value;
        }
    }

    pub fn scale(&mut self, by: f32) {
        self.iter_mut().for_each(|value| *value *= by);
    }

    /// The dot product with another vector or a row of [`Factors`](crate::Factors).
    #[inline]
    pub fn dot(&self, other: &[f32]) -> f32 {
        Arch::new().dispatch(Dot(self, other))
    }
}

impl std::ops::Deref for Vector {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl std::ops::DerefMut for Vector {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

struct Dot<'a>(&'a [f32], &'a [f32]);

impl WithSimd for Dot<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f32 {
        dot(simd, lanes::<S>(self.0), lanes::<S>(self.1))
    }
}

#[inline(always)]
pub(crate) fn lanes<S: Simd>(padded: &[f32]) -> &[S::f32s] {
    S::as_simd_f32s(padded).0
}

#[inline(always)]
pub(crate) fn lanes_mut<S: Simd>(padded: &mut [f32]) -> &mut [S::f32s] {
    S::as_mut_simd_f32s(padded).0
}

#[inline(always)]
pub(crate) fn dot<S: Simd>(simd: S, a: &[S::f32s], b: &[S::f32s]) -> f32 {
    let mut sum = simd.splat_f32s(0.0);
    for (&a, &b) in a.iter().zip(b) {
        sum = simd.mul_add_e_f32s(a, b, sum);
    }
    simd.reduce_sum_f32s(sum)
}

#[inline(always)]
pub(crate) fn add_scaled<S: Simd>(simd: S, sum: &mut [S::f32s], scale: f32, other: &[S::f32s]) {
    let scale = simd.splat_f32s(scale);
    for (sum, &value) in sum.iter_mut().zip(other) {
        *sum = simd.mul_add_e_f32s(scale, value, *sum);
    }
}

/// The portable fallback and every instruction set that this processor has.
#[cfg(test)]
pub(crate) fn every_arch() -> Vec<Arch> {
    let mut all = vec![Arch::Scalar, Arch::new()];
    #[cfg(target_arch = "x86_64")]
    all.extend(pulp::x86::V3::try_new().map(Arch::V3));
    all
}
