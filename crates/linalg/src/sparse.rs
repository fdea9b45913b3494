//! Sparse rows, and a scratch space for adding them up.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub index: u32,
    pub value: f32,
}

/// Rows of different lengths, stored end to end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "T: Pod")]
pub struct Sparse<T = Entry> {
    starts: Vec<usize>,
    #[serde(with = "plain_bytes")]
    entries: Vec<T>,
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }
}

impl<T: Copy> Sparse<T> {
    pub fn push_row(&mut self, entries: impl IntoIterator<Item = T>) {
        self.entries.extend(entries);
        self.starts.push(self.entries.len());
    }

    /// Adds the rows of `other` below these.
    pub fn append(&mut self, other: &Self) {
        let offset = self.entries.len();
        self.starts.extend(other.starts[1..].iter().map(|start| start + offset));
        self.entries.extend_from_slice(&other.entries);
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.entries[self.starts[row]..self.starts[row + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.rows()).map(|row| self.row(row))
    }

    pub fn entries(&self) -> &[T] {
        &self.entries
    }

    pub fn entries_mut(&mut self) -> &mut [T] {
        &mut self.entries
    }

    /// Sorts `(row, entry)` pairs into rows, keeping their order within each.
    pub fn from_pairs(rows: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self
    where
        T: Default,
    {
        let mut starts = vec![0; rows + 1];
        pairs.clone().for_each(|(row, _)| starts[row as usize + 1] += 1);
        for row in 0..rows {
            starts[row + 1] += starts[row];
        }
        let mut entries = vec![T::default(); starts[rows]];
        let mut next = starts.clone();
        pairs.for_each(|(row, entry)| {
            entries[next[row as usize]] = entry;
            next[row as usize] += 1;
        });
        Self { starts, entries }
    }
}

impl<T: Copy + Send + Sync> Sparse<T> {
    /// Makes the rows on all cores. A thread reuses one `scratch` for many rows.
    pub fn build<S>(
        rows: usize,
        scratch: impl Fn() -> S + Sync,
        row: impl Fn(&mut S, usize) -> Vec<T> + Sync,
    ) -> Self {
        let mut all = Self::default();
        // In rounds, so that the rows are never all in memory twice.
        let round = rows.div_ceil(8).max(4096);
        for first in (0..rows).step_by(round) {
            let numbers = (first..rows.min(first + round)).into_par_iter().with_min_len(16);
            let made: Vec<Vec<T>> = numbers.map_init(&scratch, &row).collect();
            made.into_iter().for_each(|entries| all.push_row(entries));
        }
        all
    }

    /// Cuts the rows into a few shares, whatever the number of threads, and works on all at once.
    pub fn map_shares<R: Send>(&self, work: impl Fn(&mut dyn Iterator<Item = &[T]>) -> R + Sync) -> Vec<R> {
        const SHARES: usize = 8;
        let start = |share| self.rows() * share / SHARES;
        let rows = |share| (start(share)..start(share + 1)).map(|row| self.row(row));
        (0..SHARES).into_par_iter().map(|share| work(&mut rows(share))).collect()
    }
}

impl Sparse {
    pub fn transpose(&self, columns: usize) -> Self {
        let flipped = (0..).zip(self.iter()).flat_map(|(index, row)| {
            row.iter().map(move |entry| (entry.index, Entry { index, value: entry.value }))
        });
        Self::from_pairs(columns, flipped)
    }
}

/// A sum of sparse rows with positive values, which costs only what it touches.
#[derive(Clone, Debug)]
pub struct SparseSum {
    values: Vec<f32>,
    /// One longer than `values`, so that adding can write ahead without a branch.
    touched: Vec<u32>,
    count: usize,
}

impl SparseSum {
    pub fn new(length: usize) -> Self {
        Self { values: vec![0.0; length], touched: vec![0; length + 1], count: 0 }
    }

    pub fn length(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn add_scaled(&mut self, scale: f32, row: &[Entry]) {
        let (values, touched, mut count) = (&mut self.values[..], &mut self.touched[..], self.count);
        for entry in row {
            let sum = &mut values[entry.index as usize];
            touched[count] = entry.index;
            count += usize::from(sum.to_bits() == 0);
            // An underflow must not make a touched place look untouched.
            *sum += scale * entry.value + f32::MIN_POSITIVE;
        }
        self.count = count;
    }

    /// Takes the sums, in the order that they were first touched, and leaves zeros.
    pub fn take(&mut self) -> Vec<Entry> {
        let touched = &self.touched[..std::mem::take(&mut self.count)];
        let take = |&index: &u32| Entry { index, value: std::mem::take(&mut self.values[index as usize]) };
        touched.iter().map(take).collect()
    }
}

/// Stores a long array as its little-endian bytes, so that loading it is one copy.
pub(crate) mod plain_bytes {
    use bytemuck::Pod;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    const _: () = assert!(cfg!(target_endian = "little"));

    pub fn serialize<T: Pod, S: Serializer>(values: &[T], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(values))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error> {
        let bytes = <&[u8]>::deserialize(from)?;
        if !bytes.len().is_multiple_of(size_of::<T>()) {
            return Err(Error::custom("an array ends inside a value"));
        }
        Ok(bytemuck::pod_collect_to_vec(bytes))
    }
}
