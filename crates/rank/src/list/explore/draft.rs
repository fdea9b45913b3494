//! Team-draft interleaving of two lists (Radlinski, Kurup and Joachims, 2008).

use foldhash::HashSet;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use sought_core::ItemId;

use super::Pick;
use super::room::Room;
use crate::Occasion;

/// One list from two. In each round a coin says which takes its best remaining item first. Each
/// pick comes with the list that it is from, and with whether that list earns the credit for it,
/// which neither does if both wanted the same or only one had anything left.
pub fn draft(occasion: &Occasion, lists: [&[ItemId]; 2], seed: u64) -> Vec<(usize, bool, Pick)> {
    let mut room = Room::new(occasion.fold.catalogue, occasion.request.budget, occasion.creator_cap, &lists);
    let (mut rng, mut taken) = (Xoshiro256PlusPlus::seed_from_u64(seed), HashSet::default());
    let (mut picks, mut owed) = (Vec::new(), None);
    while picks.len() < occasion.request.n {
        let next = lists.map(|list| {
            let left = || {
                (0..list.len()).filter(|&place| !taken.contains(&list[place]) && room.affords(list[place]))
            };
            left().find(|&place| room.is_under_cap(list[place])).or_else(|| left().next())
        });
        let (side, earns, propensity) = match (owed.take().filter(|&side: &usize| next[side].is_some()), next)
        {
            (Some(side), _) => (side, true, 1.0),
            (None, [Some(a), Some(b)]) if lists[0][a] != lists[1][b] => {
                let side = rng.random_range(0..2);
                owed = Some(1 - side);
                (side, true, 0.5)
            }
            (None, [None, None]) => break,
            (None, [first, _]) => (usize::from(first.is_none()), false, 1.0),
        };
        let place = next[side].expect("that side has an item");
        taken.insert(lists[side][place]);
        room.take(lists[side][place]);
        picks.push((side, earns, Pick { place, propensity, is_random: false }));
    }
    picks
}
