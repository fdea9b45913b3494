//! Judging lists by what people went on to choose.

use std::hash::Hash;

use foldhash::HashSet;

const MOST_HELD_OUT: usize = 5;

/// Where to cut a person's history so that their latest five choices, or a third if they have
/// few, come after the cut. `choices` has the item for each step that is a choice. An item that
/// they had chosen before counts only if `repeats`.
pub fn held_out_from<T: Eq + Hash>(choices: impl Iterator<Item = Option<T>>, repeats: bool) -> Option<usize> {
    let mut seen = HashSet::default();
    let counted =
        choices.enumerate().filter_map(|(step, item)| (seen.insert(item?) || repeats).then_some(step));
    let steps: Vec<usize> = counted.collect();
    steps.get(steps.len() - MOST_HELD_OUT.min(steps.len() / 3)).copied()
}

/// How well one list of up to `k` items foretold one person's choices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Accuracy {
    pub ndcg: f64,
    pub recall: f64,
}

impl Accuracy {
    /// `hits` says of each listed item whether it was among the `chosen`, who are at least one.
    pub fn of(hits: impl Iterator<Item = bool>, chosen: usize, k: usize) -> Self {
        let gain = |place: usize| 1.0 / (place as f64 + 2.0).log2();
        let (mut found, mut gained) = (0.0, 0.0);
        for (place, _) in hits.take(k).enumerate().filter(|&(_, hit)| hit) {
            found += 1.0;
            gained += gain(place);
        }
        Self { ndcg: gained / (0..chosen.min(k)).map(gain).sum::<f64>(), recall: found / chosen as f64 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_of_two_choices_in_third_place() {
        let accuracy = Accuracy::of([false, false, true].into_iter(), 2, 10);
        assert_eq!(accuracy.recall, 0.5);
        assert!((accuracy.ndcg - 0.5 / (1.0 + 1.0 / 3f64.log2())).abs() < 1e-12);
    }

    #[test]
    fn the_cut_holds_out_a_third_of_the_first_choices_up_to_five() {
        let cut =
            |items: &str, repeats| held_out_from(items.chars().map(|c| (c != '-').then_some(c)), repeats);
        assert_eq!(cut("ab", false), None);
        assert_eq!(cut("ab-caa", false), Some(3));
        assert_eq!(cut("ab-caa", true), Some(5));
        assert_eq!(cut("abcdefghijklmnopqrstuvwxyz", false), Some(21));
    }
}
