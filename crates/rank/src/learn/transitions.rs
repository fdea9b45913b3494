//! The intent model: what each item leads to.
//!
//! Plain counts credit an item for everything that its usual company leads to. So for each item we
//! ask which of its partners foretell it, given the others: a small non-negative ridge regression.

use sought_core::Progress;
use sought_linalg::{Entry, Factors, Sparse, non_negative_solve};

use super::pairs::{MOST_PARTNERS, Pairs};
use crate::Settings;

const MOST_SUCCESSORS: usize = 200;

pub fn regress(pairs: &Pairs, settings: &Settings, progress: Progress) -> Sparse {
    let items = pairs.counts.len();
    let predictors = Sparse::build(
        items,
        || vec![u8::MAX; items],
        |slots, item| {
            if item % 1024 == 0 {
                progress("Learning what follows what", 0, 0);
            }
            predictors(pairs, item, settings, slots)
        },
    );
    let successors = predictors.transpose(items);
    let most = crate::x("SUCC", MOST_SUCCESSORS as f32) as usize;
    Sparse::build(
        items,
        || (),
        |(), item| {
            let mut links = successors.row(item).to_vec();
            links.sort_by(|a, b| b.value.total_cmp(&a.value));
            links.truncate(most);
            links
        },
    )
}

/// `slots` has `u8::MAX` for every item, and is left so.
fn predictors(pairs: &Pairs, item: usize, settings: &Settings, slots: &mut [u8]) -> Vec<Entry> {
    const _: () = assert!(MOST_PARTNERS < u8::MAX as usize);
    let partners = pairs.partners.row(item);
    if partners.is_empty() {
        return Vec::new();
    }
    (0..).zip(partners).for_each(|(slot, partner)| slots[partner.item as usize] = slot);
    let size = partners.len();
    let mut gram = Factors::zeros(size, size);
    for (slot, partner) in partners.iter().enumerate() {
        // Every other item lands in the last cell, which saves a branch.
        let mut row = [0.0; 256];
        for other in pairs.partners.row(partner.item as usize) {
            row[slots[other.item as usize] as usize] = other.before + other.after;
        }
        gram.row_mut(slot)[..size].copy_from_slice(&row[..size]);
    }
    // A rare item remembers a popular one that has forgotten it.
    if crate::x("SYM", 1.0) > 0.0 {
        gram.mirror_greater();
    }
    partners.iter().for_each(|partner| slots[partner.item as usize] = u8::MAX);

    let own_weight = crate::x("MUL", 1.0) * (pairs.reach / 3.0).powf(crate::x("MULP", 0.5));
    let diagonal: Vec<f32> = partners
        .iter()
        .map(|partner| own_weight * pairs.counts[partner.item as usize] + settings.shrinkage)
        .collect();
    let target: Vec<f32> =
        partners.iter().map(|partner| partner.before + settings.backward * partner.after).collect();
    let discount = (pairs.counts[item] + 3.0).powf(-settings.rarity);
    let weights = non_negative_solve(&gram, &diagonal, &target);
    let links = partners
        .iter()
        .zip(weights)
        .map(|(partner, weight)| Entry { index: partner.item, value: weight * discount });
    links.filter(|link| link.value > 0.0).collect()
}
