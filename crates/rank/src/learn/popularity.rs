//! What people have been choosing lately.

use sought_core::Span;

use super::Corpus;
use crate::acts::shares;

/// What an old act still counts for, so that a quiet month does not leave the order to chance.
const FLOOR: f64 = 0.05;

/// Ages run back from the log's end, so a log that stopped long ago still has an order.
pub fn count(corpus: &Corpus, half_life: Span) -> Vec<f32> {
    let end = corpus.trails.iter().filter_map(|trail| trail.last()?.time).max();
    let parts = corpus.trails.map_shares(|trails| {
        let mut sums = vec![0.0; corpus.items.ids.len()];
        for act in trails.flat_map(shares) {
            let recent =
                end.zip(act.time).map_or(0.0, |(end, time)| half_life.remaining_after(end.since(time)));
            sums[act.item as usize] += f64::from(act.weight) * (FLOOR + recent);
        }
        sums
    });
    let sums: Vec<f64> =
        (0..corpus.items.ids.len()).map(|item| parts.iter().map(|part| part[item]).sum()).collect();
    let length = sums.iter().map(|sum| sum * sum).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
    sums.iter().map(|sum| (sum / length) as f32).collect()
}
