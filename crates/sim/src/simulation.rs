//! Every policy in every seed's world, and what they come to.

use std::path::Path;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use indexmap::IndexMap;
use serde::Serialize;
use sought_core::{Config, Measure, Progress, SILENT};

use crate::export::write_world;
use crate::metrics::{Readings, mean};
use crate::policy::{Plan, Setup};
use crate::run::run;
use crate::{Error, Metric, Policy, Result, Scenario, Tastes, World};

/// A run holds its whole log in memory, and takes about 150 bytes for each slot at its peak.
const MOST_SLOTS: usize = 30_000_000;

pub struct Options<'a> {
    /// The first. The others follow it.
    pub seed: u64,
    /// For the policy `sought` and its ablations.
    pub config: Config,
    pub tastes: Option<Tastes>,
    /// The directory for the first seed's logs and truth.
    pub export: Option<&'a Path>,
    pub progress: Progress<'a>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { seed: 0, config: Config::default(), tastes: None, export: None, progress: SILENT }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Simulation {
    pub scenario: Scenario,
    pub seed: u64,
    pub policies: IndexMap<String, Outcome>,
    /// There is one if `sought`, `oracle` and a baseline ran.
    pub gap: Option<Gap>,
}

/// Every interval is over seeds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    /// The mean of all rounds.
    #[serde(flatten)]
    pub overall: IndexMap<Metric, Measure>,
    /// Its utility less that of the first policy, world by world.
    pub difference: Measure,
    pub rounds: IndexMap<Metric, Vec<Measure>>,
}

/// How much of the way from the best baseline's utility to the oracle's Sought goes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gap {
    pub baseline: Policy,
    pub closed: Measure,
}

/// By seed, and then by round.
type Runs = [Vec<Readings>];

pub fn simulate(scenario: &Scenario, options: &Options) -> Result<Simulation> {
    let built_in = scenario.policies.iter().map(|policy| (policy.to_string(), policy.plan(&options.config)));
    let own = scenario
        .configs
        .iter()
        .map(|(name, config)| (name.0.clone(), Plan::Engine(Setup::of(config.0.clone()).into())));
    let plans: IndexMap<String, Plan> = built_in.chain(own).collect();
    if plans.is_empty() {
        return Err(Error::Scenario("`policies` must name at least one".into()));
    }
    if scenario.people.0 * (scenario.history.0 + scenario.rounds.0) * scenario.site.list.0 > MOST_SLOTS {
        return Err(Error::Scenario(
            "`people` × (`history` + `rounds`) × `site.list` is over the limit of 30 million".into(),
        ));
    }

    let (seeds, done) = (scenario.seeds.0, AtomicU64::new(0));
    let total = (plans.len() * seeds * scenario.rounds.0) as u64;
    let runs = each_on_its_own_cores(plans.len() * seeds, |number| {
        let ((name, plan), later) =
            (plans.get_index(number / seeds).expect("it is in range"), number % seeds);
        let world = World::new(scenario, options.seed.wrapping_add(later as u64), options.tastes.as_ref());
        options.export.filter(|_| number == 0).map_or(Ok(()), |directory| write_world(&world, directory))?;
        let export = options.export.filter(|_| later == 0).map(|directory| directory.join(name));
        run(&world, plan, export.as_deref(), || {
            (options.progress)("Simulating", done.fetch_add(1, Relaxed) + 1, total)
        })
    })?;

    let runs: IndexMap<&String, &Runs> = plans.keys().zip(runs.chunks(seeds)).collect();
    let policies = runs.iter().map(|(&name, own)| (name.clone(), Outcome::of(own, runs[0]))).collect();
    let gap = Gap::of(|policy| Some(utilities(runs.get(&policy.to_string())?).collect()));
    Ok(Simulation { scenario: scenario.clone(), seed: options.seed, policies, gap })
}

impl Simulation {
    /// Which policy served people best, in a sentence or two.
    pub fn verdict(&self) -> String {
        let utility = |outcome: &Outcome| outcome.overall[&Metric::Utility].value;
        let real = self.policies.iter().filter(|(name, _)| name.parse() != Ok(Policy::Oracle));
        let best = real.max_by(|a, b| utility(a.1).total_cmp(&utility(b.1)));
        let best = best.map(|(name, _)| {
            format!("Of the policies that a site could run, {name} gave the most true utility.")
        });
        let gap = self.gap.as_ref().map(|Gap { baseline, closed }| {
            format!("Sought closed {closed:.2} of the gap from the best baseline, {baseline}, to the oracle.")
        });
        best.into_iter().chain(gap).collect::<Vec<_>>().join(" ")
    }

    pub fn method(&self) -> String {
        let Scenario { people, rounds, seeds, .. } = &self.scenario;
        let seeds = match seeds.0 {
            1 => format!("Seed {} alone gives no intervals.", self.seed),
            seeds => format!("Intervals are 95%, over {seeds} seeds from {}.", self.seed),
        };
        format!("Simulated: means over {} people and {} rounds. {seeds}", people.0, rounds.0)
    }
}

impl Outcome {
    fn of(runs: &Runs, first: &Runs) -> Self {
        let by_round = |metric: Metric| {
            let in_round =
                |round: usize| Measure::of_mean(runs.iter().map(|run| run[round][metric as usize]));
            (0..runs[0].len()).map(in_round).collect()
        };
        Self {
            overall: Metric::ALL
                .iter()
                .map(|&metric| (metric, Measure::of_mean(overall(runs, metric))))
                .collect(),
            difference: Measure::of_mean(
                utilities(runs).zip(utilities(first)).map(|(own, first)| own - first),
            ),
            rounds: Metric::ALL.iter().map(|&metric| (metric, by_round(metric))).collect(),
        }
    }
}

impl Gap {
    fn of(utilities: impl Fn(Policy) -> Option<Vec<f64>>) -> Option<Self> {
        let level = |utilities: &[f64]| mean(utilities.iter().copied());
        let baselines = Policy::BASELINES.into_iter().filter_map(|policy| Some((policy, utilities(policy)?)));
        let (baseline, theirs) = baselines.max_by(|a, b| level(&a.1).total_cmp(&level(&b.1)))?;
        let (ours, width) = (utilities(Policy::Sought)?, level(&utilities(Policy::Oracle)?) - level(&theirs));
        let shares = ours.iter().zip(&theirs).map(|(ours, theirs)| (ours - theirs) / width);
        (width > 0.0).then(|| Self { baseline, closed: Measure::of_mean(shares) })
    }
}

fn overall(runs: &Runs, metric: Metric) -> impl Iterator<Item = f64> {
    runs.iter().map(move |run| mean(run.iter().map(|round| round[metric as usize])))
}

fn utilities(runs: &Runs) -> impl Iterator<Item = f64> {
    overall(runs, Metric::Utility)
}

/// Shares the cores out among the jobs. In one shared pool, a thread that waited in the middle of a
/// job would begin another, and many would be in memory at once.
fn each_on_its_own_cores<T: Send>(jobs: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let (cores, next) = (rayon::current_num_threads(), AtomicUsize::new(0));
    let workers = cores.min(jobs);
    let take_jobs = || {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(cores / workers)
            .build()
            .expect("threads can be started");
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&job| job < jobs);
        let done = taken.map(|job| Ok((job, pool.install(|| work(job))?))).collect::<Result<Vec<_>>>();
        done.inspect_err(|_| next.store(jobs, Relaxed))
    };
    let shares = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..workers).map(|_| scope.spawn(take_jobs)).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("a job does not panic"))
            .collect::<Result<Vec<_>>>()
    })?;
    let mut results: Vec<_> = shares.into_iter().flatten().collect();
    results.sort_by_key(|&(job, _)| job);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
