//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use sought_engine::{Scope, Span, Target, Time, TrainRequest};

use crate::declare_flags::DeclareFlags;
use crate::estimate::EstimateFlags;
use crate::list_flags::{ListFlags, OccasionFlags};
use crate::mapping_flags::MappingFlags;
use crate::serve::ServeFlags;
use crate::simulate::SimulateFlags;

/// Recommendations from what people sought, not from what they were shown.
#[derive(Parser)]
#[command(name = "sought", version, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// The directory that holds the events and the models
    #[arg(long, global = true, env = "SOUGHT_STORE", default_value = "./sought-data", value_name = "DIR")]
    pub store: PathBuf,
    /// Settings, as TOML; `sought config` prints them all
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Print the result as one JSON value
    #[arg(long, global = true)]
    pub json: bool,
    /// Take this as the present: RFC 3339 or Unix time
    #[arg(long, global = true, value_name = "TIME")]
    pub at: Option<Time>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare Sought with a watch-history recommender on a made-up site, and serve it
    Demo {
        /// Print the comparison and stop
        #[arg(long)]
        no_serve: bool,
        #[command(flatten)]
        flags: ServeFlags,
    },
    /// Serve the HTTP API
    Serve(ServeFlags),
    /// Store events, items or declarations from CSV, TSV, JSON, JSON Lines or Parquet
    Import(Import),
    /// Write what the store holds to a file
    Export(Export),
    /// Learn from the stored events, and put the new model to use
    Train(Training),
    /// List what a person is likeliest to want
    Recommend(Recommend),
    /// List what goes with an item
    Similar {
        item: String,
        /// Leave out what this person must not be shown
        #[arg(long)]
        user: Option<String>,
        #[command(flatten)]
        list: ListFlags,
    },
    /// Record what a person says of an item, creator, topic or other group
    Declare(DeclareFlags),
    /// End a declaration, by its id or by that of a like, save or follow event
    Withdraw { user: String, id: String },
    /// Show where a person stands with a target, and which events brought them there
    State {
        user: String,
        /// KIND:NAME, such as topic:chess
        target: Target,
        #[command(flatten)]
        occasion: OccasionFlags,
    },
    /// Show why an item scores as it does for a person, or what keeps it out
    Explain {
        user: String,
        item: String,
        #[command(flatten)]
        list: ListFlags,
    },
    /// Give a visitor's events and declarations to the person who they turned out to be
    Merge {
        user: String,
        #[arg(long, value_name = "VISITOR")]
        from: String,
    },
    /// Measure lists against choices that the model has not seen
    Evaluate(Evaluate),
    /// Estimate from the log how another policy or config would have done
    Estimate(EstimateFlags),
    /// Learn intentionality weights from the log, and print them as a config
    Calibrate,
    /// See what policies do to simulated people over time
    Simulate(SimulateFlags),
    /// Erase a person for good
    Forget(Forget),
    /// Manage the server's API keys
    #[command(subcommand)]
    Keys(Keys),
    /// List the kept models, or go back to one
    #[command(subcommand)]
    Models(Models),
    /// Copy the store to a new file, even while it is being served
    Backup { file: PathBuf },
    /// Make the store, which must not exist yet, from a backup
    Restore { file: PathBuf },
    /// Show what the store holds
    Status,
    /// Print the settings in force, as TOML
    Config,
}

#[derive(Subcommand)]
pub enum Keys {
    /// Make a key, and print it this once
    Create {
        /// admin, serve or metrics
        #[arg(long, value_parser = |word: &str| sought_engine::choose::<Scope>("scope", word))]
        scope: Scope,
    },
    List,
    /// End a key, and the tokens that were made with it
    Revoke {
        id: String,
    },
}

#[derive(Subcommand)]
pub enum Models {
    List,
    /// Put a model to use, and stop automatic training until the next `train`
    Use {
        id: i64,
    },
}

#[derive(Args)]
pub struct Import {
    pub records: Importable,
    /// Plain, gzip or zstd; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Store the valid rows, and write the others to a file
    #[arg(long)]
    pub skip_invalid: bool,
    /// That file [default: the first FILE's name with .rejected.csv, in this directory]
    #[arg(long, requires = "skip_invalid", value_name = "FILE")]
    pub rejected: Option<PathBuf>,
    #[command(flatten)]
    pub mapping: MappingFlags,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Importable {
    Events,
    Items,
    Declarations,
}

#[derive(Args)]
pub struct Export {
    pub records: Exportable,
    /// Its extension gives the format; `-` is CSV on standard output
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Only this person's
    #[arg(long)]
    pub user: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Exportable {
    Events,
    Items,
    Declarations,
    Slates,
    Evidence,
    Erasures,
}

#[derive(Args)]
pub struct Training {
    /// The size of the interest model [default: tuned]
    #[arg(long, value_name = "N")]
    factors: Option<usize>,
    /// Passes of the interest model over the evidence
    #[arg(long, value_name = "N")]
    iterations: Option<usize>,
    /// Use the config's settings, and defaults for the rest
    #[arg(long)]
    no_tune: bool,
    /// For the interest model's starting point
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Training {
    pub fn request(&self, at: Option<Time>) -> TrainRequest {
        let Self { factors, iterations, no_tune, seed } = *self;
        TrainRequest {
            factors,
            iterations,
            tune: no_tune.then_some(false),
            seed,
            at,
            ..TrainRequest::default()
        }
    }
}

#[derive(Args)]
pub struct Recommend {
    #[arg(required_unless_present = "all")]
    pub user: Option<String>,
    /// Make a list for everyone, as rows of user, item, rank and score
    #[arg(long, conflicts_with = "user", requires = "out")]
    pub all: bool,
    /// Where those rows go; its extension gives the format
    #[arg(long, conflicts_with = "user", value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub list: ListFlags,
}

#[derive(Args)]
pub struct Evaluate {
    /// Judge the model in use by these events [default: hold out each person's latest choices]
    #[arg(long, value_name = "FILE", conflicts_with = "Training")]
    pub test: Option<PathBuf>,
    /// The length of the lists
    #[arg(short, default_value_t = 10, value_name = "N")]
    pub k: usize,
    /// Let an item come back this long after it was consumed, and count it as a choice again
    #[arg(long, value_name = "SPAN")]
    pub repeats: Option<Span>,
    #[command(flatten)]
    pub training: Training,
    #[command(flatten)]
    pub mapping: MappingFlags,
}

#[derive(Args)]
pub struct Forget {
    #[arg(required_unless_present = "from")]
    pub user: Option<String>,
    /// Forget everyone in a list of ids, or in a file from `export erasures`
    #[arg(long, conflicts_with = "user", value_name = "FILE")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub mapping: MappingFlags,
}
