//! What Prometheus reads.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

pub const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    seconds: Family<Labels<1>, Histogram, fn() -> Histogram>,
    pub events: Counter,
    pub trainings: Counter,
    pub failures: Counter,
    pub model: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let (requests, events, trainings, failures, model) = Default::default();
        let seconds =
            Family::new_with_constructor((|| Histogram::new(exponential_buckets(0.000_25, 2.0, 16))) as _);
        let mut all = Self {
            registry: Registry::with_prefix("sought"),
            requests,
            seconds,
            events,
            trainings,
            failures,
            model,
        };
        all.registry.register("requests", "Requests answered", all.requests.clone());
        all.registry.register("request_seconds", "Time to answer", all.seconds.clone());
        all.registry.register("events", "Events stored", all.events.clone());
        all.registry.register("trainings", "Models published", all.trainings.clone());
        all.registry.register(
            "background_failures",
            "Failures to train, record slates or prune",
            all.failures.clone(),
        );
        all.registry.register("model", "The number of the model in use", all.model.clone());
        all
    }

    pub fn count_request(&self, route: &str, status: u16, seconds: f64) {
        self.requests.get_or_create(&[("route", route.into()), ("status", status.to_string())]).inc();
        self.seconds.get_or_create(&[("route", route.into())]).observe(seconds);
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}
