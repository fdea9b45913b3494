//! Sought over HTTP: a thin asynchronous shell around the engine's calls.
//!
//! A request passes `admission` (load, metrics), then `access` (who may call it), and then its
//! handler in `routes` parses it and calls the engine.

mod access;
mod admission;
mod body;
mod chores;
mod event_json;
mod listen;
mod metrics;
mod problem;
mod routes;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use sought_engine::Engine;

use self::access::Doorkeeper;
use self::admission::Capacity;
use self::chores::Trainer;
use self::metrics::Metrics;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot listen on {0}: {1}")]
    Listen(String, std::io::Error),
    #[error("cannot start the server: {0}")]
    Start(#[from] std::io::Error),
    #[error(transparent)]
    Engine(#[from] sought_engine::Error),
}

pub struct Server {
    app: Arc<App>,
    listener: TcpListener,
}

/// What every request shares.
struct App {
    engine: Engine,
    doorkeeper: Doorkeeper,
    capacity: Capacity,
    trainer: Trainer,
    metrics: Metrics,
}

impl Server {
    /// `admin_key` is accepted besides the keys in the store.
    pub fn bind(engine: Engine, address: &str, admin_key: Option<&str>) -> Result<Self, Error> {
        let listener = TcpListener::bind(address).map_err(|error| Error::Listen(address.into(), error))?;
        engine.warm_up()?;
        let (doorkeeper, trainer) = (Doorkeeper::new(&engine, admin_key), Trainer::new()?);
        let app = App { engine, doorkeeper, capacity: Capacity::default(), trainer, metrics: Metrics::new() };
        Ok(Self { app: Arc::new(app), listener })
    }

    /// Calls `ready`, serves until it is interrupted or terminated, and finishes the requests in hand.
    pub fn run(self, ready: impl FnOnce(SocketAddr)) -> Result<(), Error> {
        let runtime = admission::runtime()?;
        chores::start(&self.app);
        let served = runtime.block_on(listen::serve(self.listener, routes::router(&self.app), ready));
        // A training run may be under way, and is not worth waiting for.
        runtime.shutdown_background();
        self.app.engine.flush_slates()?;
        Ok(served?)
    }
}
