//! The `sought` command, as a shell runs it.

mod commands;
mod declarations;
mod estimates;
mod mapping;
mod public_data;
mod service;
mod shell;
mod simulation;
mod store;
