//! Whether the watch of one kind works: what the metrics and the log say, and when to try again.

use std::time::{Duration, Instant};

use prometheus_client::metrics::{counter::Counter, gauge::Gauge};

use super::{
    discovery::{self, Discovery},
    failure::Failure,
    metrics::WatchMetrics,
};
use crate::model::kind::ApiKind;

const FIRST_RETRY: Duration = Duration::from_millis(250);
/// How soon a right that was just granted, or an API server that is back, is noticed.
const LAST_RETRY: Duration = Duration::from_secs(4);
/// A list that works, followed by a watch that does not or by a panic, is costly to repeat.
const LAST_COSTLY_RETRY: Duration = Duration::from_secs(60);
/// While a CRD comes or goes, discovery and lists disagree for a moment.
const DISCOVERY_LAG: Duration = Duration::from_secs(10);

pub struct Health {
    kind: &'static ApiKind,
    failing: Gauge,
    failures: Counter,
    lists: Counter,
    stage: Stage,
    record: Record,
    delay: Duration,
    not_found_since: Option<Instant>,
    /// What the log last said, which it does not repeat.
    logged: Option<Problem>,
}

/// How far the current attempt has come.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Listing,
    Listed,
    Watching,
}

/// How the watches have fared since one last ran steadily.
#[derive(Clone, Copy, PartialEq)]
enum Record {
    Clean,
    BrokenOnce,
    /// A new list proves nothing, so the kind counts as failing until a watch runs steadily.
    Unreliable,
}

#[derive(PartialEq)]
enum Problem {
    NotInstalled,
    Failing(String),
}

impl Health {
    pub fn new(kind: &'static ApiKind, metrics: &WatchMetrics) -> Self {
        let labels = [("kind", kind.kind)];
        Self {
            kind,
            failing: metrics.failing.get_or_create(&labels).clone(),
            failures: metrics.failures.get_or_create(&labels).clone(),
            lists: metrics.lists.get_or_create(&labels).clone(),
            stage: Stage::Listing,
            record: Record::Clean,
            delay: FIRST_RETRY,
            not_found_since: None,
            logged: None,
        }
    }

    pub fn is_absent(&mut self) {
        (self.record, self.delay, self.not_found_since) = (Record::Clean, FIRST_RETRY, None);
        self.show(Some(Problem::NotInstalled));
    }

    pub fn is_listing(&mut self) {
        self.stage = Stage::Listing;
    }

    pub fn has_listed(&mut self) {
        self.stage = Stage::Listed;
        self.lists.inc();
    }

    pub fn is_watching(&mut self) {
        (self.stage, self.not_found_since) = (Stage::Watching, None);
        if self.record != Record::Unreliable {
            self.delay = FIRST_RETRY;
            self.show(None);
        }
    }

    pub fn is_steady(&mut self) {
        (self.record, self.delay) = (Record::Clean, FIRST_RETRY);
        self.show(None);
    }

    /// One broken watch is routine, as when its resource version expires. The old objects serve during the new list.
    pub fn forgives(&mut self, failure: &Failure) -> bool {
        let is_routine =
            self.stage != Stage::Listing && self.record == Record::Clean && matches!(failure, Failure::Other(_));
        if is_routine {
            self.record = Record::BrokenOnce;
            tracing::info!(kind = self.kind.kind, problem = failure.to_string(), "the watch ended, so listing again");
        }
        is_routine
    }

    /// Returns how long to wait before the next attempt.
    pub fn has_failed(&mut self, failure: Failure, discovery: &Discovery) -> Duration {
        let is_costly = match failure {
            Failure::NotFound if discovery::is_custom(self.kind) && self.stage == Stage::Watching => false,
            Failure::Panic => true,
            _ => self.stage != Stage::Listing,
        };
        if is_costly && self.stage != Stage::Listing {
            self.record = Record::Unreliable;
        }
        let failure = match failure {
            Failure::NotFound => self.unexpected_absence(discovery),
            other => Some(other),
        };
        if failure.is_some() {
            self.failures.inc();
        }
        self.show(Some(failure.map_or(Problem::NotInstalled, |failure| Problem::Failing(failure.to_string()))));
        let delay = self.delay.min(if is_costly { LAST_COSTLY_RETRY } else { LAST_RETRY });
        self.delay = delay * 2;
        delay
    }

    fn unexpected_absence(&mut self, discovery: &Discovery) -> Option<Failure> {
        let since = self.not_found_since.get_or_insert_with(Instant::now);
        if discovery::is_custom(self.kind) && since.elapsed() < DISCOVERY_LAG {
            return None;
        }
        discovery.explain_not_found(self.kind)
    }

    fn show(&mut self, problem: Option<Problem>) {
        if problem == self.logged {
            return;
        }
        let kind = self.kind.kind;
        match &problem {
            None => tracing::info!(kind, "now watched"),
            Some(Problem::NotInstalled) => tracing::info!(kind, "not installed, so not watched yet"),
            Some(Problem::Failing(problem)) => {
                tracing::warn!(kind, problem, "cannot watch this kind, so the rules that need it are skipped");
            }
        }
        self.failing.set(matches!(problem, Some(Problem::Failing(_))).into());
        self.logged = problem;
    }
}
