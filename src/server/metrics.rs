//! The Prometheus metrics. Every label value comes from a closed set, or is a namespace that the API server gave us.

use std::hash::{Hash, Hasher};

use prometheus_client::{
    encoding::EncodeLabelSet,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Metric, Registry},
};

use crate::cluster::WatchMetrics;

type Label = (&'static str, &'static str);

#[derive(Clone, Debug, PartialEq, Eq, EncodeLabelSet)]
pub struct ReviewLabels {
    pub route: &'static str,
    pub kind: &'static str,
    pub verdict: &'static str,
}

impl Hash for ReviewLabels {
    /// Every review looks these up, and the lengths tell most of them apart at a third of the cost.
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(&[self.route, self.kind, self.verdict].map(|word| word.len() as u8));
    }
}

pub struct Metrics {
    registry: Registry,
    pub reviews: Family<ReviewLabels, Counter>,
    pub mutate_duration: Histogram,
    pub validate_duration: Histogram,
    pub findings: Family<[Label; 2], Counter>,
    pub rejected_requests: Family<[Label; 1], Counter>,
    reviews_in_flight: Gauge,
    pub open_connections: Gauge,
    pub refused_connections: Counter,
    pub certificate_expiry: Gauge,
    pub certificate_failures: Counter,
    pub token_failures: Counter,
    pub watches: WatchMetrics,
}

impl Default for Metrics {
    fn default() -> Self {
        fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("scalegate");
        // From 10 microseconds to 2.6 seconds.
        let review_duration: Family<[Label; 1], _> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(1e-5, 4.0, 10)));
        registry.register(
            "review_duration_seconds",
            "Time from a review's last byte to its verdict",
            review_duration.clone(),
        );
        let watches = WatchMetrics::default();
        watches.register(&mut registry);
        Self {
            watches,
            mutate_duration: review_duration.get_or_create_owned(&[("route", "mutate")]),
            validate_duration: review_duration.get_or_create_owned(&[("route", "validate")]),
            reviews: add(&mut registry, "reviews", "Reviews answered"),
            findings: add(&mut registry, "findings", "Findings in answered reviews"),
            rejected_requests: add(&mut registry, "rejected_requests", "Requests that got no review answer"),
            reviews_in_flight: add(&mut registry, "reviews_in_flight", "Reviews that are being read or judged"),
            open_connections: add(&mut registry, "open_connections", "Connections to the webhook port"),
            refused_connections: add(&mut registry, "refused_connections", "Connections closed at the limit"),
            certificate_expiry: add(
                &mut registry,
                "certificate_expiry_timestamp_seconds",
                "When the served certificate expires",
            ),
            certificate_failures: add(
                &mut registry,
                "certificate_failures",
                "Failures to load or maintain the certificate",
            ),
            token_failures: add(&mut registry, "token_failures", "Failures to load or maintain the token"),
            registry,
        }
    }
}

/// Counts a review as in flight until it is dropped, as it is when the caller hangs up.
pub struct InFlight<'a>(&'a Gauge);

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub fn start_review(&self) -> InFlight<'_> {
        self.reviews_in_flight.inc();
        InFlight(&self.reviews_in_flight)
    }

    /// The OpenMetrics text.
    pub fn encode(&self) -> Result<String, std::fmt::Error> {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)?;
        Ok(text)
    }
}
