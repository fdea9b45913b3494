//! Runs one study for some seeds, and prints a line of JSON for each: `study NAME RUNS`.

use rayon::prelude::*;
use serde_json::{Value, json};
use sought_engine::Config;
use sought_sim::{Error, Scenario, World, study};

/// Small and untuned, so that hundreds of runs take minutes.
const SIZE: &str = "people = 300\nitems = 600\nrounds = 10\ntrain_every = 5\n";
const LOGGING: &str = "training.tune = false\ntraining.factors = 16\n";
/// The list holds the whole catalogue, so that a candidate can only reorder it.
const TINY: [&str; 5] = ["items=12", "site.list=12", "people=1200", "history=1", "rounds=2"];
/// What each candidate changes.
const CANDIDATES: [(&str, &str); 2] =
    [("no fatigue", "evidence.fatigue = 0"), ("more popular", "training.popularity_weight = 0.4")];
const REORDERING: &str =
    "ranking.opportunity_cost = 1\ntraining.popularity_weight = 1\ntraining.intent_weight = 0";

fn config(change: &str) -> Config {
    toml::from_str(&format!("{LOGGING}{change}")).expect("a valid config")
}

fn run(name: &str, seed: u64) -> Result<Vec<(&'static str, Value)>, Error> {
    let pages = |changes: &[&str]| {
        let changes: Vec<String> = changes.iter().map(|change| change.to_string()).collect();
        Scenario::parse(name, &format!("{SIZE}{}", study::PAGES), &changes)
            .map(|it| World::new(&it, seed, None))
    };
    let estimates = |world: World, candidates: &[(&'static str, &str)]| {
        let configs: Vec<_> = candidates.iter().map(|(_, change)| config(change)).collect();
        let trials = candidates.iter().zip(study::estimates(&world, &config(""), &configs)?);
        Ok(trials.map(|((name, _), it)| (*name, json!({"truth": it.truth, "result": it.estimate}))).collect())
    };
    match name {
        "estimates" => estimates(pages(&[])?, &CANDIDATES),
        "reordering" => estimates(pages(&TINY)?, &[("only reorders", REORDERING)]),
        "interleaving" => {
            let compare = |(name, change)| {
                let (result, truth) = study::interleaving(&pages(&[])?, [config(""), config(change)])?;
                Ok((name, json!({"truth": truth, "result": result})))
            };
            CANDIDATES.into_iter().map(compare).collect()
        }
        scenario => {
            let (result, truth) =
                study::calibration(&World::new(&Scenario::load(scenario, &[])?, seed, None))?;
            Ok(vec![("calibration", json!({"truth": truth, "result": result}))])
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, name, runs] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: study estimates|reordering|interleaving|SCENARIO RUNS".into());
    };
    let seeds: Vec<u64> = (0..runs.parse()?).collect();
    for few in seeds.chunks(8) {
        let runs: Vec<_> = few.par_iter().map(|&seed| run(name, seed)).collect::<Result<_, _>>()?;
        runs.into_iter().for_each(|cases| println!("{}", Value::from_iter(cases)));
    }
    Ok(())
}
