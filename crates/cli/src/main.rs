//! The `sought` command.

mod args;
mod commands;
mod config;
mod declare_flags;
mod estimate;
mod list_flags;
mod mapping_flags;
mod output;
mod progress;
mod render;
mod serve;
mod simulate;

use std::process::ExitCode;

use clap::Parser;

/// It asks for huge pages, which speed up the scattered reads of importing and training.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Engine(#[from] sought_engine::Error),
    #[error(transparent)]
    Server(#[from] sought_server::Error),
    #[error("cannot write the result: {0}")]
    Output(#[from] std::io::Error),
}

impl From<sought_sim::Error> for Failure {
    fn from(error: sought_sim::Error) -> Self {
        match error {
            sought_sim::Error::Scenario(problem) => Self::Usage(problem),
            sought_sim::Error::Engine(error) => Self::Engine(error),
        }
    }
}

fn main() -> ExitCode {
    let status = match commands::run(args::Cli::parse()) {
        Ok(()) => 0,
        // Whoever was reading, such as `head`, has all that they want.
        Err(Failure::Output(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => 0,
        Err(failure) => {
            output::tell("error", &failure.to_string());
            match failure {
                Failure::Usage(_) => 2,
                Failure::Engine(error) if error.is_bad_input() => 2,
                _ => 1,
            }
        }
    };
    ExitCode::from(status)
}
