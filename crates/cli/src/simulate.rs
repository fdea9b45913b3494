//! Running a scenario.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use sought_engine::{Config, Engine, ImportRequest};
use sought_sim::{Options, Policy, Scenario, Simulation, Tastes};

use crate::mapping_flags::MappingFlags;
use crate::{Failure, progress};

#[derive(Args)]
pub struct SimulateFlags {
    /// autoplay, declarations, clickbait, matthew, lean-back, or a TOML file
    scenario: String,
    /// The first seed
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Change a key of the scenario, such as site.autoplay=0.5
    #[arg(long, value_name = "KEY=VALUE")]
    with: Vec<String>,
    /// Run these and not the scenario's. `sought` uses --config
    #[arg(long, value_delimiter = ',', value_name = "NAME,...")]
    #[arg(value_parser = |word: &str| sought_engine::choose::<Policy>("policy", word))]
    policies: Option<Vec<Policy>>,
    /// Also run Sought with each of its mechanisms off in turn
    #[arg(long)]
    ablations: bool,
    /// Write a report with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the first seed's logs, and the truth behind them
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Fit people's tastes to the events in this file
    #[arg(long, value_name = "FILE")]
    tastes: Option<PathBuf>,
    #[command(flatten)]
    mapping: MappingFlags,
}

impl SimulateFlags {
    pub fn run(self, config: Config) -> Result<Simulation, Failure> {
        let mut scenario = Scenario::load(&self.scenario, &self.with)?;
        scenario.policies = self.policies.unwrap_or(scenario.policies);
        scenario.policies.extend(Policy::ABLATIONS.iter().filter(|_| self.ablations));
        let fit = |file| -> Result<Tastes, Failure> {
            let log = Engine::in_memory(Config::default())?.on_progress(progress::show);
            let preset = self.mapping.into_preset()?;
            log.import_events(&ImportRequest { files: vec![file], preset, ..ImportRequest::default() })?;
            Ok(Tastes::fit(&log, &scenario)?)
        };
        let tastes = self.tastes.map(fit).transpose()?;
        // Opened first, so that a wrong path does not cost a whole run.
        let report = self
            .html
            .map(|path| {
                sought_formats::Destination::create(&path, "")
                    .map_err(|error| Failure::Usage(format!("{}: {error}", path.display())))
            })
            .transpose()?;

        let options = Options {
            seed: self.seed,
            config,
            tastes,
            export: self.export.as_deref(),
            progress: &progress::show,
        };
        let simulation = sought_sim::simulate(&scenario, &options)?;
        if let Some(mut report) = report {
            report.write_all(sought_report::simulation(&self.scenario, &simulation).as_bytes())?;
            report.publish()?;
        }
        Ok(simulation)
    }
}
