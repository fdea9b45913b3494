//! Tastes from a real log. Plain ALS fits them, with none of the engine's weights.

use std::cmp::Reverse;

use rand::seq::SliceRandom;
use sought_core::Names;
use sought_engine::{Action, Engine, Trigger};
use sought_linalg::{Als, Entry, Sparse};

use super::tastes::{DIMENSIONS, Placed, Point, Tastes, add, dot, unit};
use crate::chance::stream;
use crate::{Error, Result, Scenario};

const CONFIDENCE: f32 = 10.0;
const REGULARISATION: f32 = 10.0;
const ITERATIONS: usize = 15;
const FEWEST_ITEMS: usize = 2 * DIMENSIONS;

impl Tastes {
    /// Takes the log's most chosen items, and a sample of its people, who recur if they are too few.
    pub fn fit(log: &Engine, scenario: &Scenario) -> Result<Self> {
        let (by_person, counts) = choices(log, scenario.items.0)?;
        if counts.len() < FEWEST_ITEMS {
            let problem = format!(
                "tastes need a log in which {FEWEST_ITEMS} items were chosen, and this has {}",
                counts.len()
            );
            return Err(Error::Scenario(problem));
        }
        let by_item = by_person.transpose(counts.len());
        let mut als = Als::new(&by_person, &by_item, DIMENSIONS, REGULARISATION, 0);
        (0..ITERATIONS).for_each(|_| als.iterate());
        let basis = als.finish();
        let point = |vector: &[f32]| unit(std::array::from_fn(|axis| vector[axis]));
        let points: Vec<Point> = (0..counts.len()).map(|item| point(basis.factors().row(item))).collect();

        let topics = clusters(&points, scenario.topics().min(points.len()));
        let mut sizes = vec![0; topics.len()];
        let video = |(point, count): (Point, usize)| {
            let topic = nearest(&topics, &point);
            sizes[topic] += 1;
            Placed { point, topic, place: sizes[topic] - 1, fame: count as f64 }
        };
        let videos = points.into_iter().zip(counts).map(video).collect();

        let mut rows: Vec<_> = by_person.iter().filter(|row| !row.is_empty()).collect();
        rows.shuffle(&mut stream(0, "fitted people", 0));
        let people =
            rows.iter().cycle().take(scenario.people.0).map(|row| point(&basis.solve(row))).collect();
        Ok(Self { topics, videos, people })
    }
}

/// Who chose which of the `most` most chosen items, and how many chose each.
fn choices(log: &Engine, most: usize) -> Result<(Sparse, Vec<usize>)> {
    let (mut people, mut items, mut pairs) = (Names::default(), Names::default(), Vec::new());
    log.events(None, |event| {
        let details = &event.details;
        let is_choice = matches!(details.action, Action::Play | Action::Rate | Action::Like | Action::Save)
            && details.trigger != Trigger::Autoplay
            && details.autoplay != Some(true)
            && details.private != Some(true);
        if let Some((user, item)) = event.user.zip(event.item).filter(|_| is_choice) {
            pairs.push((people.intern(user), items.intern(item) as usize));
        }
    })?;
    pairs.sort_unstable();
    pairs.dedup();
    let mut counts = vec![0; items.len()];
    pairs.iter().for_each(|&(_, item)| counts[item] += 1);
    let mut kept: Vec<usize> = (0..counts.len()).collect();
    kept.sort_by_key(|&item| Reverse(counts[item]));
    kept.truncate(most);
    let mut places = vec![None; counts.len()];
    (0..).zip(&kept).for_each(|(place, &item)| places[item] = Some(place));
    let entries = pairs
        .iter()
        .filter_map(|&(person, item)| Some((person, Entry { index: places[item]?, value: CONFIDENCE })));
    Ok((Sparse::from_pairs(people.len(), entries), kept.iter().map(|&item| counts[item]).collect()))
}

/// The centres that spherical k-means finds.
fn clusters(points: &[Point], count: usize) -> Vec<Point> {
    let mut centres: Vec<Point> = points.iter().step_by(points.len() / count).take(count).copied().collect();
    for _ in 0..ITERATIONS {
        let mut sums = vec![Point::default(); count];
        for point in points {
            let sum = &mut sums[nearest(&centres, point)];
            *sum = add(sum, 1.0, point);
        }
        centres = sums.into_iter().map(unit).collect();
    }
    centres
}

fn nearest(centres: &[Point], point: &Point) -> usize {
    let closeness = centres.iter().map(|centre| dot(centre, point)).enumerate();
    closeness.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place)
}
