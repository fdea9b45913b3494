//! Scores where there is a reception model. It takes the other models' score as one of its signals.

use sought_core::ItemId;

use super::{Part, Parts, Search, best_items};
use crate::Model;
use crate::reception::{Outlook, Signal, Signals};

/// For each slot, this many of the other models' best items are scored.
const DEPTH: usize = 2;

/// What each part adds to those before it.
const STEPS: [(Part, &[Signal]); 4] = {
    use Signal::*;
    [
        (
            Part::Affinity,
            &[
                OwnMakerUptake,
                OwnMakerSatisfaction,
                OwnMakerChoices,
                OwnSubjectUptake,
                OwnSubjectSatisfaction,
                OwnSubjectChoices,
            ],
        ),
        (Part::Uptake, &[ItemUptake, MakerUptake, SubjectUptake]),
        (Part::Satisfaction, &[ItemSatisfaction, MakerSatisfaction, SubjectSatisfaction]),
        (Part::Fatigue, &[NotIgnored, NotSampled]),
    ]
};

/// Splits the item's worth. The parts of the `models` keep their proportions.
pub fn parts(outlook: &Outlook, item: ItemId, mut models: Parts) -> Parts {
    let (score, mut known) = (models.sum(), Signals::default());
    let signals = outlook.signals(item, score as f32);
    let baseline = f64::from(outlook.worth(&known));
    let mut worth = baseline;
    let mut gain_from = |more: &[Signal]| {
        more.iter().for_each(|&signal| known[signal as usize] = signals[signal as usize]);
        let before = std::mem::replace(&mut worth, outlook.worth(&known).into());
        worth - before
    };
    models.multiply(if score > 0.0 { gain_from(&[Signal::Models]) / score } else { 0.0 });
    models.add(Part::Baseline, baseline);
    STEPS.iter().for_each(|&(part, more)| models.add(part, gain_from(more)));
    models
}

/// The items that are worth scoring for a list of `n`, each once and with its worth. `favour` is
/// `None` for an item that may not be listed, and less than 1 for one that is held back.
pub fn candidates(
    model: &Model,
    outlook: &Outlook,
    search: Search,
    mut named: Vec<ItemId>,
    favour: impl Fn(ItemId) -> Option<f32>,
) -> impl Iterator<Item = (ItemId, f32)> {
    let (ids, taste, n) = (&model.items.ids, search.taste, search.n.max(10));
    let best = best_items(model, &[Search { n: DEPTH * n, ..search }], |_, place, score| {
        let item = ids[place as usize];
        favour(item).map(|favour| score.min(score * favour * outlook.novelty(item)))
    });
    named.retain(|&item| favour(item).is_some());
    named.extend(best[0].iter().map(|entry| ids[entry.index as usize]));
    named.extend(outlook.prospects(n, |item| favour(item) == Some(1.0)));
    named.sort_unstable();
    named.dedup();
    named.into_iter().map(move |item| (item, outlook.worth(&outlook.signals(item, taste.score(model, item)))))
}
