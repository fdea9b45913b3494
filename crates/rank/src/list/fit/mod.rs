//! From the best items to a list that is varied and fits the budget.

mod knapsack;
mod variety;

use foldhash::HashSet;
use sought_core::ItemId;

use self::knapsack::{Company, Offer};
pub(super) use self::knapsack::{Shares, WHOLE_BUDGET, fits};
pub(super) use self::variety::Variety;
use super::{Listed, Ranker, Seeker, Slate};

/// A budget chooses among at least this many of the best items, and among the best of each cheaper tier.
const SMALLEST_POOL: usize = 64;

impl Ranker<'_> {
    /// Takes the best items in order, but for those over their creator's cap. These come back only
    /// if nothing else can fill the list. `best` is the best `n`.
    pub(super) fn varied(&self, seeker: &Seeker, best: Slate) -> Slate {
        let (catalogue, n) = (self.occasion.fold.catalogue, self.occasion.request.n);
        if !catalogue.has_groups() || best.len() < n {
            return best;
        }
        let mut variety = Variety::new(catalogue, self.occasion.creator_cap);
        let (mut slate, mut over_cap): (Slate, Slate) =
            best.into_iter().partition(|listed| variety.take(listed.item()));
        let mut is_exhausted = false;
        while slate.len() < n && !is_exhausted {
            let taken: HashSet<ItemId> = slate.iter().map(Listed::item).collect();
            let wanted = 2 * (n - slate.len());
            let more = self
                .gather(&[seeker], wanted, |_, item| variety.has_room_for(item) && !taken.contains(&item))
                .concat();
            is_exhausted = more.len() < wanted;
            let room = n - slate.len();
            slate.extend(more.into_iter().filter(|listed| variety.take(listed.item())).take(room));
        }
        over_cap.truncate(n - slate.len());
        slate.append(&mut over_cap);
        self.sort(&mut slate);
        slate
    }

    /// The set of greatest utility that the budget affords.
    pub(super) fn afforded(&self, seeker: &Seeker) -> Slate {
        let (catalogue, request) = (self.occasion.fold.catalogue, self.occasion.request);
        // Each tier costs at most half as much as the one before. The last could fill every slot.
        let tiers = vec![seeker; request.n.ilog2() as usize + 3];
        let is_in_tier =
            |tier: usize, item| request.budget.strain(catalogue.item(item)) * (1 << tier) as f64 <= 1.0;
        let mut pool = self.gather(&tiers, SMALLEST_POOL.max(2 * request.n), is_in_tier).concat();
        self.sort(&mut pool);
        pool.dedup_by_key(|listed| listed.item());

        let offer = |listed: &Listed| Offer {
            utility: listed.parts.score(),
            shares: request.budget.shares(catalogue.item(listed.item())),
        };
        let offers: Vec<Offer> = pool.iter().map(offer).collect();
        let mut cap = self.occasion.creator_cap;
        loop {
            let mut company = Creators { pool: &pool, variety: Variety::new(catalogue, cap) };
            let (mut chosen, left) = knapsack::best_set(&offers, request.n, &mut company);
            chosen.sort_unstable();
            let is_left_over = |place: usize| {
                chosen.binary_search(&place).is_err() && knapsack::fits(&offers[place].shares, &left)
            };
            // The cap gives way when it alone keeps the list short.
            if cap >= request.n || chosen.len() == request.n || !(0..pool.len()).any(is_left_over) {
                return chosen.into_iter().map(|place| pool[place].clone()).collect();
            }
            cap += cap.div_ceil(3);
        }
    }
}

struct Creators<'a> {
    pool: &'a [Listed],
    variety: Variety<'a>,
}

impl Company for Creators<'_> {
    fn take(&mut self, offer: usize) -> bool {
        self.variety.take(self.pool[offer].item())
    }

    fn give_back(&mut self, offer: usize) {
        self.variety.give_back(self.pool[offer].item());
    }
}
