//! Numbering for ids.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// A hash that is the same on every machine and in every release, for orders and derived ids.
#[inline]
pub fn stable_hash(bytes: impl AsRef<[u8]>, seed: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(bytes.as_ref(), seed)
}

/// Gives each distinct text a number, counting from 0.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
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
        slice(&self.text, &self.ends, number)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as u32).map(|number| self.name(number))
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        self.numbers.find(self.hasher.hash_one(name), |&number| self.name(number) == name).copied()
    }

    #[inline]
    pub fn intern(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.push(name))
    }

    /// From now on, its name is not found.
    pub fn retire(&mut self, number: u32) {
        let hash = self.hasher.hash_one(self.name(number));
        if let Ok(entry) = self.numbers.find_entry(hash, |&other| other == number) {
            entry.remove();
        }
    }

    /// Gives `name` the next number, without looking for it.
    pub fn push(&mut self, name: &str) -> u32 {
        let number = self.len() as u32;
        self.text.push_str(name);
        self.ends.push(self.text.len());
        if !name.is_empty() {
            let hash = |&number: &u32| self.hasher.hash_one(slice(&self.text, &self.ends, number));
            self.numbers.insert_unique(hash(&number), number, hash);
        }
        number
    }
}

#[inline]
fn slice<'a>(text: &'a str, ends: &[usize], number: u32) -> &'a str {
    let start = number.checked_sub(1).map_or(0, |before| ends[before as usize]);
    &text[start..ends[number as usize]]
}
