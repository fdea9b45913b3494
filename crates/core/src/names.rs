//! Numbering for ids.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// A hash that is the same on every machine and in every release, for orders and derived ids.
#[inline]
pub fn stable_hash(bytes: impl AsRef<[u8]>, seed: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(bytes.as_ref(), seed)
}

/// A number from 0 up to 1 that is as good as random, for taking a stable share of things.
#[inline]
pub fn stable_lot(bytes: impl AsRef<[u8]>, seed: u64) -> f64 {
    (stable_hash(bytes, seed) >> 11) as f64 / (1u64 << 53) as f64
}

/// Gives each distinct text a number, counting from 0.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
    /// Each with its name's hash, so that the table grows without reading the names.
    numbers: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Names {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline]
    pub fn name(&self, number: u32) -> &str {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[number as usize]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as u32).map(|number| self.name(number))
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        let hash = self.hash(name);
        let is_it = |&(number, other): &(u32, u32)| other == hash && self.name(number) == name;
        self.numbers.find(spread(hash), is_it).map(|&(number, _)| number)
    }

    #[inline]
    pub fn intern(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.push(name))
    }

    /// From now on, its name is not found.
    pub fn retire(&mut self, number: u32) {
        let hash = spread(self.hash(self.name(number)));
        if let Ok(entry) = self.numbers.find_entry(hash, |&(other, _)| other == number) {
            entry.remove();
        }
    }

    /// Gives `name` the next number, without looking for it.
    pub fn push(&mut self, name: &str) -> u32 {
        let number = self.len() as u32;
        self.text.push_str(name);
        self.ends.push(self.text.len());
        if !name.is_empty() {
            let hash = self.hash(name);
            self.numbers.insert_unique(spread(hash), (number, hash), |&(_, hash)| spread(hash));
        }
        number
    }

    #[inline]
    fn hash(&self, name: &str) -> u32 {
        self.hasher.hash_one(name) as u32
    }
}

/// The table reads a hash from both of its ends.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
