//! Asking what another policy would have done.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use sought_engine::{Engine, EstimateRequest, Invalid, Time};

use crate::mapping_flags::MappingFlags;
use crate::output::print;
use crate::{Failure, config};

#[derive(Args)]
#[command(group = ArgGroup::new("subject").required(true))]
pub struct EstimateFlags {
    /// A log to read in place of the store, for --policy
    #[arg(value_name = "FILE", conflicts_with_all = ["candidate", "interleaved"])]
    files: Vec<PathBuf>,
    /// A table of item, rank, probability and perhaps user
    #[arg(long, group = "subject", value_name = "FILE")]
    policy: Option<PathBuf>,
    /// A config to train on the earlier slates and judge by the later ones
    #[arg(long, group = "subject", value_name = "CONFIG")]
    candidate: Option<PathBuf>,
    /// Give the verdict of the latest [experiment]
    #[arg(long, group = "subject")]
    interleaved: bool,
    /// Your own reward model, as a table of item, rank, reward and perhaps user
    #[arg(long, conflicts_with_all = ["candidate", "interleaved"], value_name = "FILE")]
    rewards: Option<PathBuf>,
    /// The greatest weight that switch-DR uses
    #[arg(long, default_value_t = EstimateRequest::default().switch, value_name = "X")]
    switch: f64,
    /// Where the candidate's training ends [default: after half of the slates]
    #[arg(long, conflicts_with_all = ["policy", "interleaved"], value_name = "TIME")]
    since: Option<Time>,
    #[command(flatten)]
    mapping: MappingFlags,
}

impl EstimateFlags {
    pub fn reads_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn run(self, engine: &Engine, at: Option<Time>, json: bool) -> Result<(), Failure> {
        let Self { files, policy, candidate, rewards, switch, since, mapping, .. } = self;
        Invalid::unless(switch >= 0.0, "switch", "must not be negative")
            .map_err(sought_engine::Error::from)?;
        let request = EstimateRequest { files, preset: mapping.into_preset()?, rewards, switch, since, at };
        match (policy, candidate) {
            (Some(policy), _) => print(&engine.estimate_policy(&policy, &request)?, json),
            (_, Some(candidate)) => {
                print(&engine.estimate_candidate(&config::read(&candidate)?, &request)?, json)
            }
            _ => print(&engine.compare_interleaved(at)?, json),
        }
    }
}
