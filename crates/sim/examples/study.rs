//! Runs one study for some seeds, and prints a line of JSON for each: `study NAME RUNS`.

use rayon::prelude::*;
use serde_json::{Value, json};
use sought_engine::Config;
use sought_sim::{Error, Scenario, World, study};

/// Small and untuned, so that hundreds of runs take minutes.
const SIZE: &str = "people = 300\nitems = 600\nrounds = 10\ntrain_every = 5\n";
const LOGGING: &str = "training.reception = false";
/// The list holds the whole catalogue, so that a candidate can only reorder it.
const TINY: [&str; 5] = ["items=12", "site.list=12", "people=1200", "history=1", "rounds=2"];
const CANDIDATES: [(&str, &str); 2] = [
    ("more popular", "training.reception = false\ntraining.popularity_weight = 0.4"),
    ("with reception", ""),
];
const RIVALS: [(&str, &str); 2] = [
    (
        "mostly popular",
        "training.reception = false\ntraining.popularity_weight = 1\ntraining.intent_weight = 0.2",
    ),
    ("with reception", ""),
];
const REORDERING: &str = "training.popularity_weight = 1\ntraining.intent_weight = 0";

fn config(text: &str) -> Config {
    toml::from_str(&format!("training.tune = false\ntraining.factors = 16\n{text}")).expect("a valid config")
}

fn run(name: &str, seed: u64) -> Result<Vec<(&'static str, Value)>, Error> {
    let pages = |changes: &[&str]| {
        let changes: Vec<String> = changes.iter().map(|change| change.to_string()).collect();
        Scenario::parse(name, &format!("{SIZE}{}", study::PAGES), &changes)
            .map(|it| World::new(&it, seed, None))
    };
    let estimates = |world: World, candidates: &[(&'static str, &str)]| {
        let configs: Vec<_> = candidates.iter().map(|(_, change)| config(change)).collect();
        let trials = candidates.iter().zip(study::estimates(&world, &config(LOGGING), &configs)?);
        Ok(trials.map(|((name, _), it)| (*name, json!({"truth": it.truth, "result": it.estimate}))).collect())
    };
    match name {
        "estimates" => estimates(pages(&[])?, &CANDIDATES),
        "reordering" => estimates(pages(&TINY)?, &[("only reorders", REORDERING)]),
        "interleaving" => {
            let compare = |(name, change)| {
                let (result, truth) =
                    study::interleaving(&pages(&["people=1000"])?, [config(LOGGING), config(change)])?;
                Ok((name, json!({"truth": truth, "result": result})))
            };
            RIVALS.into_iter().map(compare).collect()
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
