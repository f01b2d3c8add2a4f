//! The metrics of the watches and of the view.

use prometheus_client::{
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};

type ByKind<M> = Family<[(&'static str, &'static str); 1], M>;
pub type ByFinding = Family<[(&'static str, String); 3], Gauge>;

#[derive(Clone, Default)]
pub struct WatchMetrics {
    pub synced: ByKind<Gauge>,
    pub failing: ByKind<Gauge>,
    pub failures: ByKind<Counter>,
    pub lists: ByKind<Counter>,
    pub objects: ByKind<Gauge>,
    /// By rule, severity and namespace.
    pub findings: ByFinding,
    /// Those that stop or harm scaling, with the same labels.
    pub harmful_findings: ByFinding,
    pub event_writes: Counter,
    pub event_failures: Counter,
}

impl WatchMetrics {
    pub fn register(&self, registry: &mut Registry) {
        registry.register("watch_synced", "Whether all objects of a kind have been read", self.synced.clone());
        registry.register("watch_failing", "Whether an installed kind cannot be watched", self.failing.clone());
        registry.register("watch_failures", "Failed lists and watches of an installed kind", self.failures.clone());
        registry.register("watch_lists", "Completed lists of a kind", self.lists.clone());
        registry.register("view_objects", "Watched objects held in memory", self.objects.clone());
        registry.register("view_findings", "Findings about the stored autoscalers", self.findings.clone());
        registry.register(
            "view_harmful_findings",
            "Stored findings that stop or harm scaling",
            self.harmful_findings.clone(),
        );
        registry.register("event_writes", "Events created or renewed", self.event_writes.clone());
        registry.register("event_failures", "Events that could not be written", self.event_failures.clone());
    }
}
