//! What a ScaledObject or a ScaledJob is doing now, from its status.

use super::{
    annotations::{PAUSED_SCALE_IN, PAUSED_SCALE_OUT},
    controller::Sleep,
    scaled_object::ScaledObject,
};
use crate::{
    families::{
        explanation::{MAX_LISTED, or_unknown, so_many, span},
        hpa::{Direction, HpaController},
        status::{NO_REPORT, Status},
    },
    values::text::plain,
};

pub fn of_scaled_object(scaled: &ScaledObject, status: &Status) -> Vec<String> {
    let directions = &scaled.switches.paused_directions;
    // KEDA also sets the condition for a pause of one direction.
    if scaled.switches.is_paused || (status.holding("Paused").is_some() && directions.is_empty()) {
        let count = scaled.switches.paused_replicas.or(status.fields["pausedReplicaCount"].as_i64());
        let at = count.map(|count| format!(" at {}", so_many(count, "replica"))).unwrap_or_default();
        return vec![format!("Paused{at}, so nothing scales {}.", scaled.hpa.target.label())];
    }
    let mut lines = Vec::new();
    if status.holding("Fallback").is_some() {
        let controller = HpaController::of(&scaled.hpa);
        let count = scaled.fallback.as_ref().map(|fallback| fallback.describe_count(controller.as_ref()));
        lines.push(format!("In fallback: a trigger keeps failing, so it falls back to {}.", or_unknown(count)));
    }
    lines.extend(faults(status));
    if let Some((inactive, Sleep::At(count))) = status.failing("Active").map(|it| (it, scaled.sleep()))
        && lines.is_empty()
    {
        let (last, count) = (status.time("lastActiveTime"), so_many(count, "replica"));
        let quiet_seconds = last.map(|last| (status.clock - last).whole_seconds());
        let left = scaled.cooldown_seconds.value.zip(quiet_seconds).map(|(cooldown, quiet)| cooldown - quiet);
        lines.push(match left {
            Some(left @ 1..) => {
                format!("No trigger is active{}. It drops to {count} in {}.", status.since(last), span(left))
            }
            _ if inactive.reason() == "ScalerCooldown" => {
                format!("No trigger is active. It is about to drop to {count}.")
            }
            _ => format!("Asleep at {count}: no trigger is active{}.", status.since(last)),
        });
    }
    lines.extend(directions.iter().map(|direction| match direction {
        Direction::Up => format!("Scaling up is paused by the annotation {PAUSED_SCALE_OUT}."),
        Direction::Down => format!("Scaling down is paused by the annotation {PAUSED_SCALE_IN}."),
    }));
    lines
}

pub fn of_scaled_job(is_paused: bool, status: &Status) -> Vec<String> {
    if is_paused || status.holding("Paused").is_some() {
        return vec!["Paused, so it starts no job.".into()];
    }
    let mut lines = faults(status);
    if status.holding("Active").is_some() {
        lines.push("A trigger is active, so it starts jobs as its strategy allows.".into());
    } else if status.failing("Active").is_some() {
        lines.push(format!("Starts no job: no trigger is active{}.", status.since(status.time("lastActiveTime"))));
    }
    lines
}

fn faults(status: &Status) -> Vec<String> {
    let mut lines = Vec::from_iter(match status.condition("Ready") {
        None if status.conditions().next().is_none() => Some(NO_REPORT.into()),
        Some(ready) if !ready.is("true") => Some(format!("KEDA reports it as not ready{}.", ready.redacted_cause())),
        _ => None,
    });
    let health = status.fields["health"].as_object().into_iter().flatten();
    let failing = health.filter(|(_, health)| health["status"] == "Failing").map(|(metric, health)| {
        let failures = health["numberOfFailures"].as_i64().unwrap_or(1);
        format!("The metric {} has failed {} in a row.", plain(metric), so_many(failures, "time"))
    });
    lines.extend(failing.take(MAX_LISTED));
    lines
}
