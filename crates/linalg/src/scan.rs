//! Exact maximum-inner-product search.
//!
//! Rows are visited from the longest to the shortest, and a query stops once no remaining row is
//! long enough to reach its top k. Popular items have long vectors, so most queries stop early.

use pulp::{Arch, Simd, WithSimd};

use crate::vector::lanes;
use crate::{Factors, TopK, Vector};

/// Rows stored side by side, one to a lane, so that a product needs no horizontal sum.
const PANEL: usize = 32;
/// Queries that share each load of a panel. With two registers each, six fill an AVX2 core.
const TILE: usize = 6;
/// Widens every bound past what rounding can add to a product.
const ROUNDING: f32 = 1.001;

/// Scores each row as `vector · row + bias_weight × bias`.
pub struct Query {
    vector: Vector,
    bias_weight: f32,
    length: f32,
    pub top: TopK,
    /// The scan passes it by.
    pub is_finished: bool,
}

impl Query {
    /// `bias_weight` is not negative.
    pub fn new(vector: Vector, bias_weight: f32, k: usize) -> Self {
        let length = vector.dot(&vector).sqrt() * ROUNDING;
        Self { vector, bias_weight, length, top: TopK::new(k), is_finished: false }
    }

    pub fn vector(&self) -> &Vector {
        &self.vector
    }

    #[inline(always)]
    fn ceiling(&self, reach: Reach) -> f32 {
        self.length * reach.length + self.bias_weight * reach.bias * ROUNDING
    }
}

/// What bounds the score of a row, or of many.
#[derive(Clone, Copy, Default)]
struct Reach {
    length: f32,
    bias: f32,
}

pub struct ScanIndex {
    dimensions: usize,
    /// For each panel, a line of `PANEL` numbers for each dimension and then one of biases.
    panels: Factors,
    /// The row in each lane.
    order: Vec<u32>,
    by_row: Vec<Reach>,
    from_panel_on: Vec<Reach>,
}

impl ScanIndex {
    /// No bias is negative.
    pub fn new(factors: &Factors, biases: &[f32]) -> Self {
        let dimensions = factors.dimensions();
        let length = |row| factors.row(row).iter().map(|value| value * value).sum::<f32>().sqrt();
        let by_row: Vec<_> =
            (0..factors.rows()).map(|row| Reach { length: length(row), bias: biases[row] }).collect();
        let mut order: Vec<u32> = (0..factors.rows() as u32).collect();
        order.sort_by(|&a, &b| by_row[b as usize].length.total_cmp(&by_row[a as usize].length));

        let count = order.len().div_ceil(PANEL);
        let mut panels = Factors::zeros(count, (dimensions + 1) * PANEL);
        let mut from_panel_on = vec![Reach::default(); count];
        let mut reach = Reach::default();
        for (place, &row) in order.iter().enumerate().rev() {
            let own = by_row[row as usize];
            let values = factors.row(row as usize)[..dimensions].iter().chain([&own.bias]);
            for (line, &value) in panels.row_mut(place / PANEL).chunks_mut(PANEL).zip(values) {
                line[place % PANEL] = value;
            }
            reach = Reach { length: own.length, bias: reach.bias.max(own.bias) };
            from_panel_on[place / PANEL] = reach;
        }
        Self { dimensions, panels, order, by_row, from_panel_on }
    }

    /// A number that the query's score for `row` cannot exceed.
    #[inline]
    pub fn ceiling(&self, query: &Query, row: u32) -> f32 {
        query.ceiling(self.by_row[row as usize])
    }

    /// Calls `found(query's position, row, score, its top k)` for every row that could enter a
    /// query's top k. The caller may offer the row with that score or a lower one, or leave it out.
    pub fn scan(&self, queries: &mut [Query], mut found: impl FnMut(usize, u32, f32, &mut TopK)) {
        Arch::new().dispatch(Scan { index: self, queries, found: &mut found });
    }
}

struct Scan<'a> {
    index: &'a ScanIndex,
    queries: &'a mut [Query],
    // Not generic, so that the kernel is compiled in this crate, which is always optimised.
    found: &'a mut dyn FnMut(usize, u32, f32, &mut TopK),
}

impl WithSimd for Scan<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let mut active: Vec<usize> =
            (0..self.queries.len()).filter(|&query| !self.queries[query].is_finished).collect();
        for (panel, &reach) in self.index.from_panel_on.iter().enumerate() {
            active.retain(|&query| self.queries[query].ceiling(reach) >= self.queries[query].top.threshold());
            if active.is_empty() {
                break;
            }
            let (tiles, rest) = active.as_chunks::<TILE>();
            for tile in tiles {
                for part in 0..PANEL / S::F32_LANES / 2 {
                    self.score::<S, TILE, 2>(simd, panel, part * 2, tile);
                }
            }
            for &query in rest {
                if S::F32_LANES * 4 > PANEL {
                    self.score::<S, 1, 2>(simd, panel, 0, &[query]);
                }
                for part in 0..PANEL / S::F32_LANES / 4 {
                    self.score::<S, 1, 4>(simd, panel, part * 4, &[query]);
                }
            }
        }
    }
}

impl Scan<'_> {
    /// Scores `Q` queries against `R` registers of a panel, from register `first` on. Each lane
    /// sums its dimensions in order, so a score does not depend on the shape of the tile.
    #[inline(always)]
    fn score<S: Simd, const Q: usize, const R: usize>(
        &mut self,
        simd: S,
        panel: usize,
        first: usize,
        tile: &[usize; Q],
    ) {
        let (dimensions, width) = (self.index.dimensions, PANEL / S::F32_LANES);
        let lines = lanes::<S>(self.index.panels.row(panel));
        let biases = &lines[dimensions * width + first..][..R];
        let mut vectors = [&[0.0f32][..]; Q];
        let mut scores = [[simd.splat_f32s(0.0); R]; Q];
        for q in 0..Q {
            let query = &self.queries[tile[q]];
            vectors[q] = &query.vector[..dimensions];
            for r in 0..R {
                scores[q][r] = simd.mul_f32s(simd.splat_f32s(query.bias_weight), biases[r]);
            }
        }
        for (dimension, line) in (0..dimensions).zip(lines.chunks_exact(width)) {
            let line = &line[first..][..R];
            for q in 0..Q {
                let value = simd.splat_f32s(vectors[q][dimension]);
                for r in 0..R {
                    scores[q][r] = simd.mul_add_e_f32s(value, line[r], scores[q][r]);
                }
            }
        }
        for q in 0..Q {
            let mut best = scores[q][0];
            for &more in &scores[q][1..] {
                best = simd.max_f32s(best, more);
            }
            if simd.reduce_max_f32s(best) >= self.queries[tile[q]].top.threshold() {
                let scores = scores[q];
                self.report(tile[q], panel * PANEL + first * S::F32_LANES, bytemuck::cast_slice(&scores));
            }
        }
    }

    #[inline(never)]
    fn report(&mut self, query: usize, first_place: usize, scores: &[f32]) {
        let top = &mut self.queries[query].top;
        for (&row, &score) in self.index.order.iter().skip(first_place).zip(scores) {
            if score >= top.threshold() {
                (self.found)(query, row, score, top);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vector::every_arch;

    #[test]
    fn every_instruction_set_finds_what_sorting_finds() {
        for (rows, size, k) in [(500, 20, 10), (33, 64, 50), (1, 1, 3), (0, 8, 3)] {
            let mut factors = Factors::random(rows, size, 1.0, 3);
            for row in 0..rows {
                factors.row_mut(row).iter_mut().for_each(|value| *value /= (1 + row % 97) as f32);
            }
            let biases: Vec<_> = (0..rows).map(|row| (row % 13) as f32 / 13.0).collect();
            let (index, people) = (ScanIndex::new(&factors, &biases), Factors::random(15, size, 1.0, 4));
            let allowed = |query: usize, row: u32| !(query + row as usize).is_multiple_of(3);

            for arch in every_arch() {
                let query = |n| {
                    let mut vector = Vector::zeros(size);
                    vector.add_scaled(1.0, people.row(n));
                    Query::new(vector, (n % 2) as f32 / 4.0, k)
                };
                let mut queries: Vec<_> = (0..15).map(query).collect();
                let found = &mut |query, row, score, top: &mut TopK| {
                    if allowed(query, row) {
                        top.offer(row, score);
                    }
                };
                arch.dispatch(Scan { index: &index, queries: &mut queries, found });

                for (n, query) in queries.iter().enumerate() {
                    let score = |row: u32| {
                        query.vector.dot(factors.row(row as usize)) + query.bias_weight * biases[row as usize]
                    };
                    let mut sorted: Vec<_> = (0..rows as u32).filter(|&row| allowed(n, row)).collect();
                    sorted.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
                    sorted.truncate(k);
                    let best: Vec<_> = query.top.best().iter().map(|entry| entry.index).collect();
                    assert_eq!(best, sorted, "{arch:?}");
                }
            }
        }
    }
}
