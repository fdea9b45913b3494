//! Taking on only as much as can be done, and refusing the rest at once.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;
use sought_engine::Engine;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Semaphore;

use crate::App;
use crate::problem::{Code, Problem};

/// Requests that may wait for each lane.
const MOST_WAITING: usize = 512;
/// Writers mostly wait for the disk, and the more there are, the more share each commit.
const WRITERS: usize = 16;
const BODY_BYTES: usize = 128 << 20;
const LONGEST_STALL: Duration = Duration::from_millis(20);

/// Each kind of work has its own, so that a queue of one kind does not hold up another.
#[derive(Clone, Copy)]
pub enum Lane {
    /// Usually so short that handing it to another thread would cost a good part of it.
    Read,
    Write,
    /// Work that grows with the store.
    Slow,
    Train,
}

pub struct Capacity {
    /// For each lane, places for all its requests, and for those at work.
    lanes: [(Semaphore, Semaphore); 4],
    pub body_bytes: Arc<Semaphore>,
}

impl Default for Capacity {
    fn default() -> Self {
        let lane = |workers| (Semaphore::new(workers + MOST_WAITING), Semaphore::new(workers));
        Self { lanes: [readers(), WRITERS, 2, 1].map(lane), body_bytes: Arc::new(Semaphore::new(BODY_BYTES)) }
    }
}

fn readers() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from) + 1
}

/// It has one thread more than reads can occupy.
pub fn runtime() -> std::io::Result<Runtime> {
    let runtime = Builder::new_multi_thread().worker_threads(readers() + 1).enable_all().build()?;
    // A long read may hold the thread that was watching the sockets. A new task wakes another.
    let handle = runtime.handle().clone();
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(LONGEST_STALL);
            handle.spawn(async {});
        }
    });
    Ok(runtime)
}

pub fn overloaded() -> Problem {
    Code::Overloaded.because("the server has more requests than it can take; try again shortly")
}

impl App {
    /// Calls the engine, when there is room in the lane.
    pub async fn work<T>(
        &self,
        lane: Lane,
        work: impl FnOnce(&Engine) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let (places, workers) = &self.capacity.lanes[lane as usize];
        let _place = places.try_acquire().map_err(|_| overloaded())?;
        let _worker = workers.acquire().await;
        let call = || catch_unwind(AssertUnwindSafe(|| work(&self.engine)));
        let outcome = if let Lane::Read = lane { call() } else { tokio::task::block_in_place(call) };
        outcome.unwrap_or_else(|_| Err(Code::Internal.because("the request met a fault in Sought")))
    }
}

/// Counts and logs each request by its route, never by its path, which may name a person.
pub async fn observe(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (start, method) = (Instant::now(), request.method().clone());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    let (route, status) = (route.as_ref().map_or("other", MatchedPath::as_str), response.status().as_u16());
    let seconds = start.elapsed().as_secs_f64();
    tracing::debug!(%method, route, status, seconds, "request");
    app.metrics.count_request(route, status, seconds);
    response
}
