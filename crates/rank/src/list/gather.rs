//! The exact best items of the blend, with the gate inside the search.

use sought_linalg::{Entry, Query, TopK, prefetch};

use super::Taste;
use crate::Model;

/// How many items before its turn a vector is fetched from memory.
const AHEAD: usize = 8;

pub struct Search<'a> {
    pub taste: &'a Taste,
    pub n: usize,
    /// Items that are judged whatever the models say of them, in order, each once.
    pub named: &'a [u32],
    /// No other item can be listed. It is in order too.
    pub shortlist: Option<&'a [u32]>,
}

impl<'a> Search<'a> {
    pub fn of(taste: &'a Taste, n: usize) -> Self {
        Self { taste, n, named: &[], shortlist: None }
    }
}

/// The best items of each search by `worth(its place in searches, item, the models' score)`, which
/// is `None` for an item that may not be listed. It must rise with the score, and must not exceed
/// it unless the item is named.
///
/// The items that the intent model lifts are scored first. That sets a high bar, at which the scan
/// of all the others can stop early.
pub fn best_items(
    model: &Model,
    searches: &[Search],
    worth: impl Fn(usize, u32, f32) -> Option<f32>,
) -> Vec<Vec<Entry>> {
    let (index, factors) = (model.index(), model.interest.basis.factors());
    let offer = |search, item, score, top: &mut TopK| {
        if let Some(worth) = worth(search, item, score) {
            top.offer(item, worth);
        }
    };
    let start = |(number, search): (usize, &Search)| {
        let weights = search.taste.weights(model);
        let mut query = Query::new(search.taste.vector(&weights), weights.popularity, search.n);
        let score = |query: &Query, item: u32| {
            query.vector().dot(factors.row(item as usize))
                + weights.popularity * model.popularity[item as usize]
        };
        let consider = |query: &mut Query, item: u32, lift: f32| {
            if index.ceiling(query, item) + lift >= query.top.threshold() {
                let score = score(query, item) + lift;
                if score >= query.top.threshold() && !query.top.contains(item) {
                    offer(number, item, score, &mut query.top);
                }
            }
        };
        let mut named_lifts = vec![0.0; search.named.len()];
        for next in search.taste.next() {
            let (item, lift) = (next.index, weights.next * next.value);
            if let Ok(place) = search.named.binary_search(&item) {
                named_lifts[place] = lift;
            } else if search.shortlist.is_none_or(|items| items.binary_search(&item).is_ok()) {
                consider(&mut query, item, lift);
            }
        }
        for (&item, lift) in search.named.iter().zip(named_lifts) {
            offer(number, item, score(&query, item) + lift, &mut query.top);
        }
        let shortlist = search.shortlist.unwrap_or_default();
        for (place, &item) in shortlist.iter().enumerate() {
            prefetch(shortlist.get(place + AHEAD).map_or(&[], |&item| factors.row(item as usize)));
            consider(&mut query, item, 0.0);
        }
        query.is_finished = search.shortlist.is_some();
        query
    };
    let mut queries: Vec<Query> = searches.iter().enumerate().map(start).collect();
    index.scan(&mut queries, |search, item, score, top| {
        // An item that was offered with its lift and did not stay cannot enter without it.
        if let Some(worth) =
            worth(search, item, score).filter(|&worth| worth >= top.threshold() && !top.contains(item))
        {
            top.offer(item, worth);
        }
    });
    queries.iter().map(|query| query.top.best().to_vec()).collect()
}
