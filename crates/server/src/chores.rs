//! What the server does by itself: recording slates, training and pruning.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};
use sought_engine::{Error, ModelSummary, TrainRequest};

use crate::App;

const SLATES_EVERY: Duration = Duration::from_millis(250);
const TRAINING_CHECK_EVERY: Duration = Duration::from_secs(2);
const PRUNE_EVERY: Duration = Duration::from_secs(3600);
/// After each run, training rests for this many times as long.
const REST: u32 = 3;

pub struct Trainer {
    threads: ThreadPool,
    one_at_a_time: Mutex<()>,
}

impl Trainer {
    pub fn new() -> std::io::Result<Self> {
        let threads = ThreadPoolBuilder::new().start_handler(|_| give_way_to_requests()).build();
        Ok(Self { threads: threads.map_err(std::io::Error::other)?, one_at_a_time: Mutex::default() })
    }
}

/// Elsewhere than on Linux, this call would slow the whole process.
fn give_way_to_requests() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

impl App {
    /// Trains as `plan` says once no other run is under way, if it says to.
    pub fn train(
        &self,
        plan: impl FnOnce() -> Result<Option<TrainRequest>, Error>,
    ) -> Result<Option<ModelSummary>, Error> {
        let _turn = self.trainer.one_at_a_time.lock();
        let (Some(request), start) = (plan()?, Instant::now()) else { return Ok(None) };
        // Publishing holds up other writers, so it is done at full priority.
        let summary = self.engine.publish(self.trainer.threads.install(|| self.engine.learn(&request))?)?;
        tracing::info!(
            model = summary.model,
            events = summary.events,
            seconds = start.elapsed().as_secs_f64(),
            "trained"
        );
        self.metrics.trainings.inc();
        Ok(Some(summary))
    }
}

pub fn start(app: &Arc<App>) {
    repeat(app, "record slates", |app| app.engine.flush_slates().map(|()| SLATES_EVERY));
    repeat(app, "train", |app| {
        let start = Instant::now();
        // This also loads a model that the command line published, before a request has to.
        app.engine.warm_up()?;
        if app.engine.config().server.train_automatically && app.engine.training_due()?.is_some() {
            app.train(|| app.engine.training_due())?;
        }
        Ok(TRAINING_CHECK_EVERY + REST * start.elapsed())
    });
    repeat(app, "prune", |app| {
        app.doorkeeper.tidy();
        let pruned = app.engine.prune(None)?;
        if pruned != Default::default() {
            tracing::info!(
                events = pruned.events,
                declarations = pruned.declarations,
                slates = pruned.slates,
                "pruned"
            );
        }
        Ok(PRUNE_EVERY)
    });
}

/// `chore` says how long to wait before the next time. One that fails is tried ever less often.
fn repeat(app: &Arc<App>, name: &'static str, chore: fn(&App) -> Result<Duration, Error>) {
    let (app, mut failures) = (app.clone(), 0);
    std::thread::spawn(move || {
        loop {
            let outcome = catch_unwind(AssertUnwindSafe(|| chore(&app).map_err(|error| error.to_string())));
            std::thread::sleep(match outcome.unwrap_or_else(|_| Err("a fault in Sought".into())) {
                Ok(wait) => {
                    failures = 0;
                    wait
                }
                Err(error) => {
                    tracing::error!(error, "cannot {name}");
                    app.metrics.failures.inc();
                    failures += 1;
                    Duration::from_secs(failures.min(60))
                }
            });
        }
    });
}
