//! The exact best items of the blend, with the gate inside the search.

use std::borrow::Borrow;

use sought_linalg::Query;

use super::Taste;
use crate::Model;

/// The best `n` for each taste, of the items for which `admits(its place in tastes, item)`.
///
/// The items that the intent model lifts are scored first. That sets a high bar, at which the scan
/// of all the others can stop early.
pub fn best_items(
    model: &Model,
    tastes: &[impl Borrow<Taste>],
    n: usize,
    admits: impl Fn(usize, u32) -> bool,
) -> Vec<Vec<u32>> {
    let (index, factors) = (model.index(), model.interest.basis.factors());
    let start = |(person, taste): (usize, &Taste)| {
        let weights = taste.weights(model);
        let mut query = Query::new(taste.vector(&weights), weights.popularity, n);
        for next in taste.next() {
            let (item, lift) = (next.index, weights.next * next.value);
            if index.ceiling(&query, item) + lift >= query.top.threshold() {
                let popularity = weights.popularity * model.popularity[item as usize];
                let score = query.vector().dot(factors.row(item as usize)) + popularity + lift;
                if score >= query.top.threshold() && admits(person, item) {
                    query.top.offer(item, score);
                }
            }
        }
        query
    };
    let mut queries: Vec<Query> = tastes.iter().map(Borrow::borrow).enumerate().map(start).collect();
    index.scan(&mut queries, |person, item, score, top| {
        if !top.contains(item) && admits(person, item) {
            top.offer(item, score);
        }
    });
    queries.iter().map(|query| query.top.best().iter().map(|entry| entry.index).collect()).collect()
}
