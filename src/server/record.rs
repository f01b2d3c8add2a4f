//! Counts and logs an answered review.

use std::time::Instant;

use super::{
    metrics::ReviewLabels,
    review::{Answer, Route},
    state::State,
};
use crate::{
    model::rule::Severity,
    values::text::{one_line, shortened},
};

/// A user name or an object name in the log is cut to this.
const MAX_LOGGED_BYTES: usize = 256;

/// How a review came to us.
#[derive(Clone, Copy)]
pub struct Call {
    pub route: Route,
    pub enforcement: Enforcement,
    pub caller: Caller,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enforcement {
    Refuse,
    WarnOnly,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    TokenHolder,
    /// Admitted by `--client-ca`.
    CertificateHolder,
    Stranger,
}

pub fn record(state: &State, call: Call, answer: &Answer, started: Instant) {
    let may_refuse = call.enforcement == Enforcement::Refuse;
    let (route, duration) = match call.route {
        Route::Mutate => ("mutate", &state.metrics.mutate_duration),
        Route::Validate => ("validate", &state.metrics.validate_duration),
    };
    let verdict = match answer.kind {
        None => "skipped",
        Some(_) if may_refuse && answer.report.has_errors() => "refused",
        Some(_) if answer.patch.is_some() => "patched",
        Some(_) => "allowed",
    };
    let (metrics, kind, header) = (&state.metrics, answer.kind.unwrap_or("other"), &answer.header);
    let logged = |text: &str| one_line(&shortened(text, MAX_LOGGED_BYTES)).into_owned();
    // Without a view nobody needs a token, so the lack of one says nothing.
    let stranger = (call.caller == Caller::Stranger && state.view.is_some()).then_some(true);
    // The entry with the token sees the same write and more of its faults, so that call stands for both.
    let is_duplicate = call.route == Route::Validate
        && call.caller != Caller::TokenHolder
        && state.groups_reviewed_twice.iter().any(|group| **group == *header.group);

    tracing::debug!(
        route,
        kind,
        namespace = logged(&header.namespace),
        name = logged(&header.name),
        uid = logged(&header.uid),
        verdict,
        stranger,
        duplicate = is_duplicate.then_some(true),
        elapsed = ?started.elapsed(),
        "answered"
    );
    if is_duplicate {
        return;
    }
    metrics.reviews.get_or_create(&ReviewLabels { route, kind, verdict }).inc();
    duration.observe(started.elapsed().as_secs_f64());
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
        tracing::info!(
            user = logged(&header.user),
            kind,
            namespace = logged(&header.namespace),
            name = logged(&header.name),
            rules = rules.join(","),
            uid = logged(&header.uid),
            stranger,
            "{}",
            if may_refuse { "refused" } else { "admitted with errors" }
        );
    }
}
