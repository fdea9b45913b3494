//! How often two items are chosen near each other.

use sought_linalg::{Sparse, prefetch};

use super::Lesson;
use crate::acts::{Act, shares};

/// An item keeps as many partners as its share of this allows, which bounds the memory.
const PAIRS: f32 = 20e6;
const FEWEST_PARTNERS: usize = 10;
pub const MOST_PARTNERS: usize = 200;
const NARROWEST_WINDOW: usize = 8;
const WIDEST_WINDOW: usize = 64;

pub struct Pairs {
    /// For each item, the items most often near it.
    pub partners: Sparse<Partner>,
    /// For each item, the saturated number of people who chose it.
    pub counts: Vec<f32>,
}

#[derive(Clone, Copy)]
pub struct Partner {
    pub item: u32,
    /// How much it came before the row's item, or at the same time.
    pub before: f32,
    pub after: f32,
}

#[derive(Clone, Copy, Default)]
struct Stop {
    item: u32,
    /// The root of the act's share, so that a product of two is a share again.
    pull: f32,
    /// In half steps. Acts at one time share the middle of their places, since their order is chance.
    position: u32,
}

impl Pairs {
    pub fn count(Lesson { corpus, progress, .. }: Lesson, reach: f32) -> Self {
        progress("Counting what follows what", 0, 0);
        let items = corpus.items.ids.len();
        let trails = Sparse::build(corpus.people(), || (), |(), person| stops(corpus.trails.row(person)));
        let visits = (0..).zip(trails.iter()).flat_map(|(person, trail): (u32, _)| {
            (0..).zip(trail).map(move |(step, stop): (u32, _)| (stop.item, (person, step)))
        });
        let visits = Sparse::from_pairs(items, visits);
        let mut counts = vec![0.0; items];
        trails
            .entries()
            .iter()
            .for_each(|stop| counts[stop.item as usize] += f64::from(stop.pull * stop.pull));
        let counts: Vec<f32> = counts.into_iter().map(|count| count as f32).collect();

        let window = ((3.0 * reach).ceil() as usize).clamp(NARROWEST_WINDOW, WIDEST_WINDOW);
        let closeness: Vec<f32> =
            (0..=4 * window).map(|half_steps| (-(half_steps as f32) / (2.0 * reach)).exp2()).collect();
        let allowance = PAIRS / trails.entries().len().max(1) as f32;
        let damping: Vec<f32> = counts.iter().map(|count| (count + 10.0).sqrt().recip()).collect();
        let around = |&(person, step): &(u32, u32)| {
            let (trail, step) = (trails.row(person as usize), step as usize);
            &trail[step.saturating_sub(window)..trail.len().min(step + window + 1)]
        };
        let partners = Sparse::build(
            items,
            || Neighbours::new(items),
            |neighbours, item| {
                for (number, &(person, step)) in visits.row(item).iter().enumerate() {
                    prefetch(visits.row(item).get(number + 2).map_or(&[], around));
                    let (trail, step) = (trails.row(person as usize), step as usize);
                    neighbours.add(trail[step], near(trail, step, window), &closeness);
                }
                let keep = ((allowance * visits.row(item).len() as f32) as usize)
                    .clamp(FEWEST_PARTNERS, MOST_PARTNERS);
                strongest(neighbours.take(item as u32), keep, &damping)
            },
        );
        Self { partners, counts }
    }
}

/// The stops within `window` steps, and beyond it, those at the same time.
#[inline]
fn near(trail: &[Stop], step: usize, window: usize) -> &[Stop] {
    let within = |width: usize| (step.saturating_sub(width), trail.len().min(step + width + 1));
    let ((start, end), (first, last)) = (within(window), within(WIDEST_WINDOW));
    let is_same_time = |stop: &&Stop| stop.position == trail[step].position;
    let before = trail[first..start].iter().rev().take_while(is_same_time).count();
    let after = trail[end..last].iter().take_while(is_same_time).count();
    &trail[start - before..end + after]
}

fn stops(acts: &[Act]) -> Vec<Stop> {
    let mut stops = Vec::with_capacity(acts.len());
    for same_time in shares(acts).chunk_by(|a, b| a.time == b.time) {
        let position = (2 * stops.len() + same_time.len()) as u32;
        stops.extend(same_time.iter().map(|act| Stop { item: act.item, pull: act.weight.sqrt(), position }));
    }
    stops
}

fn strongest(mut partners: Vec<Partner>, keep: usize, damping: &[f32]) -> Vec<Partner> {
    // The bits of a positive number sort as it does.
    let strength =
        |partner: &Partner| ((partner.before + partner.after) * damping[partner.item as usize]).to_bits();
    let mut order: Vec<u64> =
        (0..).zip(&partners).map(|(place, partner)| u64::from(!strength(partner)) << 32 | place).collect();
    if order.len() > keep {
        order.select_nth_unstable(keep);
        order.truncate(keep);
    }
    order.sort_unstable();
    partners = order.iter().map(|&key| partners[key as u32 as usize]).collect();
    partners
}

/// Sums for every item, of which a row costs only those that it touches.
struct Neighbours {
    sums: Vec<[f32; 2]>,
    touched: Vec<u32>,
    count: usize,
}

impl Neighbours {
    fn new(items: usize) -> Self {
        Self { sums: vec![[0.0; 2]; items], touched: vec![0; items + 1], count: 0 }
    }

    #[inline]
    fn add(&mut self, own: Stop, near: &[Stop], closeness: &[f32]) {
        let (all, touched, mut count) = (&mut self.sums[..], &mut self.touched[..], self.count);
        for other in near {
            let distance = (own.position.abs_diff(other.position) as usize).min(closeness.len() - 1);
            let sums = &mut all[other.item as usize];
            // Written ahead and kept if it is new, because a branch here is never predicted.
            touched[count] = other.item;
            count += usize::from(sums[0].to_bits() | sums[1].to_bits() == 0);
            sums[usize::from(other.position > own.position)] +=
                own.pull * other.pull * closeness[distance] + f32::MIN_POSITIVE;
        }
        self.count = count;
    }

    fn take(&mut self, except: u32) -> Vec<Partner> {
        let touched = self.touched[..std::mem::take(&mut self.count)].iter().map(|&item| {
            let [before, after] = std::mem::take(&mut self.sums[item as usize]);
            Partner { item, before, after }
        });
        touched.filter(|partner| partner.item != except).collect()
    }
}
