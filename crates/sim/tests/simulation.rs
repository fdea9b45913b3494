//! The loop, in worlds small enough to be quick.

use sought_sim::{Metric, Options, Policy, Scenario, Simulation, World, simulate, study};

fn small(name: &str, changes: &[&str], policies: &[Policy]) -> Scenario {
    let changes = ["people=120", "items=300", "rounds=9", "seeds=2"].iter().chain(changes);
    let scenario = Scenario::load(name, &changes.map(|change| change.to_string()).collect::<Vec<_>>());
    Scenario { policies: policies.into(), ..scenario.unwrap() }
}

fn run(name: &str, changes: &[&str], policies: &[Policy]) -> Simulation {
    simulate(&small(name, changes, policies), &Options::default()).unwrap()
}

fn figure(simulation: &Simulation, policy: Policy, metric: Metric) -> f64 {
    simulation.policies[&policy.to_string()].overall[&metric].value
}

#[test]
fn a_seed_gives_the_same_run_on_any_number_of_threads() {
    let scenario = small("declarations", &["seeds=1", "rounds=4"], &[Policy::Sought]);
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| simulate(&scenario, &Options { seed, ..Options::default() }).unwrap().policies)
    };
    assert_eq!(on(1, 3), on(4, 3));
    assert_ne!(on(1, 3), on(1, 4));
}

#[test]
fn a_config_in_the_scenario_meets_the_same_world() {
    let changes = ["rounds=3", "configs.same={}", "configs.plain.ranking.creator_cap=1"];
    let policies = run("autoplay", &changes, &[Policy::Sought]).policies;
    assert_eq!(policies["same"], policies["sought"]);
    assert_ne!(policies["plain"].difference.value, 0.0);
}

#[test]
fn knowing_more_gives_more_utility() {
    let order = [Policy::Random, Policy::WatchHistory, Policy::Sought, Policy::Oracle];
    let simulation = run("autoplay", &[], &order);
    let utilities = order.map(|policy| figure(&simulation, policy, Metric::Utility));
    assert!(utilities.is_sorted_by(|a, b| a < b), "{utilities:?}");
    let gap = simulation.gap.unwrap();
    let closed = (utilities[2] - utilities[1]) / (utilities[3] - utilities[1]);
    assert!(gap.baseline == Policy::WatchHistory && (gap.closed.value - closed).abs() < 1e-12);
}

#[test]
fn a_feed_is_personalised_from_skips_seeks_and_likes() {
    let simulation = run("lean-back", &[], &[Policy::Sought, Policy::WatchTime]);
    let utility = |policy| figure(&simulation, policy, Metric::Utility);
    assert!(utility(Policy::Sought) > 1.3 * utility(Policy::WatchTime));
    assert_eq!(figure(&simulation, Policy::Sought, Metric::Clicks), 0.0);
}

#[test]
fn typed_declarations_keep_more_out_than_refusing_single_videos() {
    let simulation = run("declarations", &[], &[Policy::Sought, Policy::NoDeclarations]);
    let unwelcome = |policy| figure(&simulation, policy, Metric::Unwelcome);
    assert!(unwelcome(Policy::Sought) < 0.7 * unwelcome(Policy::NoDeclarations));
}

#[test]
fn listing_what_is_popular_makes_people_alike() {
    let simulation = run("matthew", &[], &[Policy::Popular, Policy::Random]);
    for metric in [Metric::Homogenisation, Metric::Amplification, Metric::Gini] {
        assert!(figure(&simulation, Policy::Popular, metric) > figure(&simulation, Policy::Random, metric));
    }
}

#[test]
fn bait_draws_clicks_and_disappoints() {
    let [plain, baited] =
        ["catalogue.bait=0", "catalogue.bait=1"].map(|bait| run("clickbait", &[bait], &[Policy::Random]));
    let change = |metric| figure(&baited, Policy::Random, metric) - figure(&plain, Policy::Random, metric);
    assert!(change(Metric::Clicks) > 0.0 && change(Metric::Utility) < 0.0);
}

#[test]
fn the_smallest_world_has_finite_figures() {
    let changes = ["people=2", "items=10", "history=0", "catalogue.new=1", "site.list=100"];
    for outcome in run("autoplay", &changes, &Policy::USUAL).policies.values() {
        assert!(outcome.rounds.values().flatten().all(|measure| measure.value.is_finite()));
    }
}

#[test]
fn a_candidate_is_estimated_from_the_log_of_another_config() {
    let scenario =
        Scenario::parse("pages", &format!("items = 600\nrounds = 8\n{}", study::PAGES), &[]).unwrap();
    let config = |more: &str| {
        toml::from_str(&format!(
            "training.tune = false\ntraining.factors = 16\ntraining.reception = false\n{more}"
        ))
        .unwrap()
    };
    let (logging, candidate) = (config("exploration.rate = 0.5"), config("training.popularity_weight = 0.2"));
    let trial = study::estimates(&World::new(&scenario, 0, None), &logging, &[candidate]).unwrap().remove(0);
    let (found, logged) =
        (trial.estimate.estimates.dr.known().unwrap(), trial.estimate.logged.all.known().unwrap());
    assert!(found.low < Some(trial.truth) && Some(trial.truth) < found.high, "{found} for {}", trial.truth);
    assert!(
        logged.value < trial.truth.min(found.value),
        "random slots cost clicks, and the candidate has none"
    );
}
