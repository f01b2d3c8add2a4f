//! Counts and logs an answered review.

use std::time::Instant;

use super::{
    review::{Answer, Route},
    state::State,
};
use crate::{
    model::rule::Severity,
    values::text::{one_line, shortened},
};

/// A user name or an object name in the log is cut to this.
const MAX_LOGGED_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enforcement {
    Refuse,
    WarnOnly,
}

pub fn record(state: &State, route: Route, enforcement: Enforcement, answer: &Answer, started: Instant) {
    let may_refuse = enforcement == Enforcement::Refuse;
    let route = if route == Route::Mutate { "mutate" } else { "validate" };
    let verdict = match answer.kind {
        None => "skipped",
        Some(_) if may_refuse && answer.report.has_errors() => "refused",
        Some(_) if answer.patch.is_some() => "patched",
        Some(_) => "allowed",
    };
    let (metrics, kind) = (&state.metrics, answer.kind.unwrap_or("other"));
    metrics.reviews.get_or_create(&[("route", route), ("kind", kind), ("verdict", verdict)]).inc();
    metrics.review_duration.get_or_create(&[("route", route)]).observe(started.elapsed().as_secs_f64());
    for ruling in answer.report.rulings() {
        metrics
            .findings
            .get_or_create(&[("rule", ruling.finding.rule.id), ("severity", ruling.severity().as_str())])
            .inc();
    }
    if answer.report.has_errors() {
        let mut rules: Vec<&str> = answer.report.with(Severity::Error).map(|error| error.finding.rule.id).collect();
        rules.sort_unstable();
        rules.dedup();
        let header = &answer.header;
        let [user, namespace, name, uid] = [&*header.user, &header.namespace, &header.name, &header.uid]
            .map(|text| one_line(&shortened(text, MAX_LOGGED_BYTES)).into_owned());
        tracing::info!(
            user,
            kind,
            namespace,
            name,
            rules = rules.join(","),
            uid,
            "{}",
            if may_refuse { "refused" } else { "admitted with errors" }
        );
    }
}
