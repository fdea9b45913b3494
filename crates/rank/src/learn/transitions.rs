//! The intent model: what each item leads to.
//!
//! Plain counts credit an item for everything that its usual company leads to. So for each item we
//! ask which of its partners foretell it, given the others: a small non-negative ridge regression.

use sought_linalg::{Entry, NonNegativeSolver, Sparse, prefetch};

use super::Lesson;
use super::pairs::{MOST_PARTNERS, Pairs};
use crate::Settings;

const MOST_SUCCESSORS: usize = 200;
/// The slot of every item that is not a partner, which saves a branch.
const SPARE: u8 = MOST_PARTNERS as u8;
const _: () = assert!(SPARE as usize == MOST_PARTNERS);

/// For each item, all the items that it helps to foretell.
pub fn regress(Lesson { progress, .. }: Lesson, pairs: &Pairs, settings: &Settings) -> Sparse {
    let items = pairs.counts.len();
    let scratch = || Regression { slots: vec![SPARE; items], solver: NonNegativeSolver::new(MOST_PARTNERS) };
    let predictors = Sparse::build(items, scratch, |regression, item| {
        if item % 1024 == 0 {
            progress("Learning what follows what", 0, 0);
        }
        regression.predictors(pairs, item, settings)
    });
    predictors.transpose(items)
}

/// Discounts the links to popular items, and keeps each item's strongest.
pub fn strongest(links: &Sparse, pairs: &Pairs, rarity: f32) -> Sparse {
    let discounts: Vec<f32> = pairs.counts.iter().map(|count| (count + 3.0).powf(-rarity)).collect();
    let discounted = |link: &Entry| Entry { value: link.value * discounts[link.index as usize], ..*link };
    Sparse::build(links.rows(), Vec::new, |kept, item| {
        kept.clear();
        kept.extend(links.row(item).iter().map(discounted));
        if kept.len() > MOST_SUCCESSORS {
            kept.select_nth_unstable_by(MOST_SUCCESSORS, |a, b| b.value.total_cmp(&a.value));
            kept.truncate(MOST_SUCCESSORS);
        }
        kept.clone()
    })
}

struct Regression {
    /// For each item, its place among the partners of the item in hand.
    slots: Vec<u8>,
    solver: NonNegativeSolver,
}

impl Regression {
    fn predictors(&mut self, pairs: &Pairs, item: usize, settings: &Settings) -> Vec<Entry> {
        let (partners, slots) = (pairs.partners.row(item), &mut self.slots[..]);
        let company = |slot: usize| pairs.partners.row(partners[slot].item as usize);
        // A longer reach makes every pair's count greater, but not an item's own.
        let own_weight = (settings.reach / 3.0).sqrt();
        let diagonal = partners
            .iter()
            .map(|partner| own_weight * pairs.counts[partner.item as usize] + settings.shrinkage);
        let target = partners.iter().map(|partner| partner.before + settings.backward * partner.after);

        (0..).zip(partners).for_each(|(slot, partner)| slots[partner.item as usize] = slot);
        let weights =
            self.solver.solve(&diagonal.collect::<Vec<_>>(), &target.collect::<Vec<_>>(), |slot, row| {
                prefetch(company((slot + 1).min(partners.len() - 1)));
                for other in company(slot) {
                    row[usize::from(slots[other.item as usize])] = other.before + other.after;
                }
            });
        partners.iter().for_each(|partner| slots[partner.item as usize] = SPARE);

        let links = partners.iter().zip(weights).map(|(partner, value)| Entry { index: partner.item, value });
        links.filter(|link| link.value > 0.0).collect()
    }
}
