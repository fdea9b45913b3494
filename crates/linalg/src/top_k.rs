//! The best `k` of a stream.

use crate::Entry;

/// Keeps the `k` greatest values in order. Of two equal values, the lower index is the better.
#[derive(Clone, Debug)]
pub struct TopK {
    k: usize,
    best: Vec<Entry>,
    threshold: f32,
}

impl TopK {
    pub fn new(k: usize) -> Self {
        let threshold = if k == 0 { f32::INFINITY } else { f32::NEG_INFINITY };
        Self { k, best: Vec::with_capacity(k + 1), threshold }
    }

    /// No value below this can enter.
    #[inline(always)]
    pub fn threshold(&self) -> f32 {
        self.threshold
    }

    pub fn contains(&self, index: u32) -> bool {
        self.best.iter().any(|entry| entry.index == index)
    }

    pub fn offer(&mut self, index: u32, value: f32) {
        if value >= self.threshold {
            let better = |other: &Entry| other.value > value || (other.value == value && other.index < index);
            self.best.insert(self.best.partition_point(better), Entry { index, value });
            self.best.truncate(self.k);
            if self.best.len() == self.k {
                self.threshold = self.best[self.k - 1].value;
            }
        }
    }

    pub fn best(&self) -> &[Entry] {
        &self.best
    }
}
