//! What a round did to people and to the catalogue.

use foldhash::HashSet;
use rayon::prelude::*;
use serde::Serialize;
use sought_engine::{Action, Trigger};
use strum::{EnumCount, VariantArray};

use crate::World;
use crate::visit::Trace;
use crate::world::Round;

/// The people whose histories are compared with their true favourites.
const PANEL: usize = 200;
const SATISFYING: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, EnumCount, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Utility,
    Satisfied,
    WatchTime,
    Plays,
    Clicks,
    Homogenisation,
    Amplification,
    Gini,
    Coverage,
    Bait,
    Unwelcome,
}

pub type Readings = [f64; Metric::COUNT];

impl Metric {
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its name, and what it means.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Utility => {
                ("True utility", "What a visit was really worth to the person. No site can see this.")
            }
            Self::Satisfied => {
                ("Satisfied plays", "Plays in a visit that were attended to and worth at least a half.")
            }
            Self::WatchTime => {
                ("Watch time", "Minutes that ran in a visit, whether or not anyone was watching.")
            }
            Self::Plays => ("Plays", "Videos that started in a visit, whoever started them."),
            Self::Clicks => ("Clicks", "Videos that were chosen from the list in a visit."),
            Self::Homogenisation => {
                ("Homogenisation", "How much more people's histories overlap than their true favourites do.")
            }
            Self::Amplification => (
                "Popularity amplification",
                "The views of what is listed, over those of people's true favourites.",
            ),
            Self::Gini => ("Gini", "How unequally the slots are shared among the videos, from 0 to 1."),
            Self::Coverage => ("Coverage", "The share of the videos that are in anyone's list in a round."),
            Self::Bait => ("Bait", "The share of the slots that hold bait."),
            Self::Unwelcome => ("Unwelcome", "The share of the slots that hold what the person is tired of."),
        }
    }
}

/// What has been played so far in one run.
pub struct Meter<'a> {
    world: &'a World,
    pub views: Vec<f64>,
    /// For each of the panel, what they have played, and the videos from their most valued down.
    panel: Vec<(HashSet<usize>, Vec<u32>)>,
}

impl<'a> Meter<'a> {
    pub fn new(world: &'a World) -> Self {
        let favourites = world.viewers.par_iter().take(PANEL).map(|viewer| {
            let mut order: Vec<u32> = (0..world.videos.len() as u32).collect();
            // The bits of a positive number sort as it does.
            order.sort_by_cached_key(|&video| !viewer.value(&world.videos[video as usize], false).to_bits());
            (HashSet::default(), order)
        });
        Self { world, views: vec![0.0; world.videos.len()], panel: favourites.collect() }
    }

    pub fn add(&mut self, traces: &[Trace]) {
        for trace in traces {
            let videos = trace.viewings.iter().map(|viewing| viewing.video);
            videos.clone().for_each(|video| self.views[video] += 1.0);
            self.panel
                .get_mut(trace.person)
                .into_iter()
                .for_each(|(played, _)| played.extend(videos.clone()));
        }
    }

    /// Reads a round that has been added.
    pub fn read(&self, round: Round, traces: &[Trace]) -> Readings {
        let videos = &self.world.videos;
        let per_visit = |of: &dyn Fn(&Trace) -> f64| mean(traces.iter().map(of));
        let of_plays = |of: fn(&crate::Act) -> f64| {
            per_visit(&|trace| trace.acts.iter().filter(|act| act.action == Action::Play).map(of).sum())
        };
        let listed = || traces.iter().flat_map(|trace| &trace.list).copied();
        let mut slots = vec![0.0; videos.len()];
        listed().for_each(|video| slots[video] += 1.0);
        let slots: Vec<f64> = self.world.on_offer(round).map(|(video, _)| slots[video]).collect();

        let histories = self.panel.iter().map(|(played, _)| played.iter().copied());
        // As many of each person's true favourites as they have played.
        let ideals = self.panel.iter().map(|(played, order)| {
            let order = order.iter().map(|&video| video as usize);
            order.filter(|&video| videos[video].arrival <= round).take(played.len())
        });
        let views = |video: usize| self.views[video];
        std::array::from_fn(|metric| match Metric::ALL[metric] {
            Metric::Utility => per_visit(&|trace| trace.utility),
            Metric::Satisfied => per_visit(&|trace| {
                trace.viewings.iter().filter(|it| it.is_attended && it.value >= SATISFYING).count() as f64
            }),
            Metric::WatchTime => of_plays(|play| play.seconds.unwrap_or_default() / 60.0),
            Metric::Plays => of_plays(|_| 1.0),
            Metric::Clicks => of_plays(|play| f64::from(play.trigger == Trigger::Recommendation)),
            Metric::Homogenisation => {
                overlap(histories.clone(), videos.len()) - overlap(ideals.clone(), videos.len())
            }
            Metric::Amplification => {
                ratio(mean(listed().map(views)), mean(ideals.clone().flatten().map(views)))
            }
            Metric::Gini => gini(slots.clone()),
            Metric::Coverage => mean(slots.iter().map(|&slots| f64::from(slots > 0.0))),
            Metric::Bait => mean(listed().map(|video| f64::from(videos[video].is_bait))),
            Metric::Unwelcome => {
                ratio(per_visit(&|trace| trace.unwelcome as f64), per_visit(&|trace| trace.list.len() as f64))
            }
        })
    }
}

/// The Jaccard index, pooled over all pairs of the sets: all intersections over all unions.
fn overlap(sets: impl ExactSizeIterator<Item = impl Iterator<Item = usize>>, videos: usize) -> f64 {
    let (others, mut holders) = (sets.len() as f64 - 1.0, vec![0.0; videos]);
    sets.flatten().for_each(|video| holders[video] += 1.0);
    let shared: f64 = holders.iter().map(|holders| holders * (holders - 1.0) / 2.0).sum();
    ratio(shared, others * holders.iter().sum::<f64>() - shared)
}

fn gini(mut amounts: Vec<f64>) -> f64 {
    amounts.sort_unstable_by(f64::total_cmp);
    let count = amounts.len() as f64;
    let weighted = (1..).zip(&amounts).map(|(place, amount)| (2.0 * f64::from(place) - count - 1.0) * amount);
    ratio(weighted.sum(), count * amounts.iter().sum::<f64>())
}

pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    ratio(sum, count)
}

/// In a tiny world, a round may have no visit at all.
fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlap_pools_the_pairs() {
        // The pairs share 2, 1 and 0 of 4, 4 and 5 videos.
        let sets = [vec![0, 1, 2], vec![1, 2, 3], vec![0, 4]];
        assert_eq!(overlap(sets.into_iter().map(Vec::into_iter), 5), 3.0 / 13.0);
    }

    #[test]
    fn gini_runs_from_equal_shares_to_one_holder() {
        assert_eq!(
            [gini(vec![2.0; 4]), gini(vec![3.0, 1.0]), gini(vec![0.0, 9.0, 0.0, 0.0])],
            [0.0, 0.25, 0.75]
        );
    }
}
