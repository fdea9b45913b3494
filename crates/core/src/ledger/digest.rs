//! A Bloom filter of a run's ids, so that a new event need not be compared with all the old ones.

use super::{Damaged, EventId, Fact};
use crate::stable_hash;

/// At about ten bits a fact, some 2% of absent ids seem present.
const FACTS_PER_WORD: u64 = 6;

/// The digest of a run that holds about `facts` facts. It is part of the stored format.
pub fn digest(run: &[u8], facts: u64) -> Result<Vec<u8>, Damaged> {
    let mut words = vec![0; facts.div_ceil(FACTS_PER_WORD).max(1) as usize];
    Fact::each_in(run, |fact| {
        let (word, bits) = mark(fact.id, words.len());
        words[word] |= bits;
    })?;
    Ok(words.into_iter().flat_map(u64::to_le_bytes).collect())
}

/// If not, the run does not hold the id.
pub fn may_hold(digest: &[u8], id: EventId) -> bool {
    let (words, _) = digest.as_chunks();
    let (word, bits) = mark(id, words.len());
    words.get(word).is_none_or(|&word| u64::from_le_bytes(word) & bits == bits)
}

/// One of the words, and four of its bits.
#[inline]
fn mark(id: EventId, words: usize) -> (usize, u64) {
    // A client's ids may count up.
    let hash = stable_hash(id.0.to_le_bytes(), 1);
    let bits = (0..4).fold(0, |bits, part| bits | 1 << (hash >> (6 * part) & 63));
    ((((hash >> 32) * words as u64) >> 32) as usize, bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ledger::History;

    #[test]
    fn it_holds_every_id_of_its_run_and_few_others() {
        let facts: Vec<_> =
            (0..600).map(|id| Fact { id: EventId(id), time: None, item: None, body: &[1] }).collect();
        let digest = digest(&History::pack(&facts), 600).unwrap();
        let held = |ids: std::ops::Range<u64>| ids.filter(|&id| may_hold(&digest, EventId(id))).count();
        assert_eq!(held(0..600), 600);
        assert!(held(600..10_600) < 300);
    }
}
