//! The set of at most `n` items with the greatest utility that fits a budget, by branch and bound.

use sought_core::request::RESOURCES;

/// Small cases end long before this. Past it, the best set found so far stands.
const MOST_STEPS: usize = 400_000;
/// So that 0.1 and 0.2 fit in 0.3.
const ROUNDING: f64 = 1e-12;

/// A share of each resource's budget.
pub type Shares = [f64; RESOURCES.len()];

pub const WHOLE_BUDGET: Shares = [1.0 + ROUNDING; _];

#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub utility: f64,
    pub shares: Shares,
}

/// A rule on which offers may be in one set.
pub trait Company {
    /// Adds the offer to the set if the rule allows, and says whether it did.
    fn take(&mut self, offer: usize) -> bool;
    fn give_back(&mut self, offer: usize);
}

/// The places of the chosen offers, and the budget that is left.
pub fn best_set(offers: &[Offer], n: usize, company: &mut impl Company) -> (Vec<usize>, Shares) {
    let prices = prices(offers, n);
    let mut order: Vec<usize> = (0..offers.len()).collect();
    order.sort_by(|&a, &b| profit(&offers[b], &prices).total_cmp(&profit(&offers[a], &prices)));
    let mut profit_before = vec![0.0];
    for (place, &offer) in order.iter().enumerate() {
        profit_before.push(profit_before[place] + profit(&offers[offer], &prices).max(0.0));
    }
    let (chosen, best) = (Vec::new(), (0.0, Vec::new(), WHOLE_BUDGET));
    let mut search = Search { offers, n, company, prices, order, profit_before, chosen, best, steps: 0 };
    search.extend(0, 0.0, WHOLE_BUDGET);
    (search.best.1, search.best.2)
}

pub fn fits(shares: &Shares, left: &Shares) -> bool {
    shares.iter().zip(left).all(|(share, left)| share <= left)
}

struct Search<'a, C> {
    offers: &'a [Offer],
    n: usize,
    company: &'a mut C,
    prices: Shares,
    /// The most profitable first.
    order: Vec<usize>,
    /// For each place in `order`, the sum of the positive profits before it.
    profit_before: Vec<f64>,
    chosen: Vec<usize>,
    best: (f64, Vec<usize>, Shares),
    steps: usize,
}

impl<C: Company> Search<'_, C> {
    fn extend(&mut self, from: usize, utility: f64, left: Shares) {
        if utility > self.best.0 {
            self.best = (utility, self.chosen.clone(), left);
        }
        let slots = self.n - self.chosen.len();
        for place in from..self.order.len() {
            // No set can gain more than the price of what is left and the best profits still open.
            let open = self.profit_before[(place + slots).min(self.order.len())] - self.profit_before[place];
            let bound = utility + open + price(&left, &self.prices);
            self.steps += 1;
            if slots == 0 || bound <= self.best.0 * (1.0 + ROUNDING) || self.steps > MOST_STEPS {
                return;
            }
            let (number, offer) = (self.order[place], &self.offers[self.order[place]]);
            if fits(&offer.shares, &left) && self.company.take(number) {
                self.chosen.push(number);

                self.extend(
                    place + 1,
                    utility + offer.utility,
                    std::array::from_fn(|at| left[at] - offer.shares[at]),
                );
                self.company.give_back(number);
                self.chosen.pop();
            }
        }
    }
}

/// A price for each resource at which the `n` most profitable offers about use it up. Any prices
/// give a true bound, and these give a tight one.
fn prices(offers: &[Offer], n: usize) -> Shares {
    let most: f64 = offers.iter().map(|offer| offer.utility).sum();
    let mut prices = Shares::default();
    for resource in (0..RESOURCES.len()).cycle().take(3 * RESOURCES.len()) {
        if offers.iter().all(|offer| offer.shares[resource] == 0.0) {
            continue;
        }
        let (mut low, mut high) = (0.0, most);
        for _ in 0..24 {
            prices[resource] = (low + high) / 2.0;
            let wanted = offers.iter().map(|offer| (profit(offer, &prices), offer.shares[resource]));
            let mut wanted: Vec<_> = wanted.filter(|&(profit, _)| profit > 0.0).collect();
            if wanted.len() > n {
                wanted.select_nth_unstable_by(n, |a, b| b.0.total_cmp(&a.0));
            }
            let demand: f64 = wanted.iter().take(n).map(|&(_, share)| share).sum();
            *if demand > 1.0 { &mut low } else { &mut high } = prices[resource];
        }
        prices[resource] = low;
    }
    prices
}

fn price(shares: &Shares, prices: &Shares) -> f64 {
    shares.iter().zip(prices).map(|(share, price)| share * price).sum()
}

fn profit(offer: &Offer, prices: &Shares) -> f64 {
    offer.utility - price(&offer.shares, prices)
}
