//! What an HPA is doing now, from its status.

use serde_json::Value;

use super::{
    behavior::SelectPolicy,
    controller::{HpaController, Pace},
    explain::show,
    gauge::{Basis, Gauge, Tolerance},
    metric::{Goal, Metric, MetricSource},
    spec::HpaSpec,
};
use crate::families::{
    explanation::{MAX_LISTED, so_many, span},
    status::{self, NO_REPORT, Status},
    surge::Fleet,
};

/// One metric as the controller last read it.
struct Reading {
    /// Such as `cpu at 190% (target 70%)`.
    text: String,
    wanted: i64,
    /// Only the tolerance keeps it from wanting another count.
    is_tolerated: bool,
}

pub fn describe(spec: &HpaSpec, status: &Status) -> Vec<String> {
    let count = |key: &str| status.fields[key].as_i64().map(|count| count.clamp(0, i32::MAX.into()));
    let current = count("currentReplicas").unwrap_or(0);
    if status.conditions().next().is_none() && current == 0 {
        return vec![NO_REPORT.into()];
    }
    if let Some(unable) = status.failing("AbleToScale") {
        return vec![format!("Cannot scale{}{}.", status.since(unable.changed()), unable.redacted_cause())];
    }
    if let Some(inactive) = status.failing("ScalingActive") {
        let since = status.since(inactive.changed());
        return vec![match inactive.reason() {
            "ScalingDisabled" => format!("Off{since}, because {} has 0 replicas.", spec.target.label()),
            reason if reason.starts_with("FailedGet") => {
                format!(
                    "Stuck at {}{since}, because a metric is failing{}.",
                    so_many(current, "replica"),
                    inactive.redacted_cause()
                )
            }
            _ => format!("Stuck at {}{since}{}.", so_many(current, "replica"), inactive.redacted_cause()),
        }];
    }

    let controller = HpaController::of(spec);
    let tolerance = controller.as_ref().map_or(Tolerance::DEFAULT, |controller| controller.tolerance);
    let (mut readings, mut silent) = (Vec::new(), Vec::new());
    for (index, metric) in spec.metrics.iter().enumerate().take(MAX_LISTED) {
        match read(metric, index, status::items(&status.fields["currentMetrics"]), current, tolerance) {
            Some(reading) => readings.push(reading),
            None => silent.push(metric.source),
        }
    }
    readings.sort_by_key(|reading| std::cmp::Reverse(reading.wanted));
    let desired = count("desiredReplicas").unwrap_or(current);
    let state = held_state(status, controller.as_ref(), desired);
    // The status does not say how many pods were ready. Where nothing held the controller back, its own count does.
    let most = if state.is_some() { i64::MAX } else { desired };
    let state = state.unwrap_or_else(|| match desired == current {
        true => format!("Steady at {}{}", so_many(current, "replica"), status.since(status.time("lastScaleTime"))),
        false => format!("Going from {current} to {}", so_many(desired, "replica")),
    });

    let mut wishes = readings.iter().map(|it| match it.is_tolerated {
        true => format!("{} is within the tolerance", it.text),
        false => format!("{} wants {}", it.text, it.wanted.min(most)),
    });
    let mut lines = vec![wishes.next().map_or(format!("{state}."), |wish| format!("{state}, while {wish}."))];
    lines.extend(silent.iter().map(|source| format!("There is no reading of {source}, so it does not scale down.")));
    lines.extend(wishes.map(|wish| format!("Also, {wish}.")));
    lines
}

/// What keeps the count from following the metrics, if anything does.
fn held_state(status: &Status, controller: Option<&HpaController>, desired: i64) -> Option<String> {
    let count = so_many(desired, "replica");
    if let Some(limited) = status.holding("ScalingLimited") {
        // The condition keeps its time when a rate limit hands over to a bound.
        let since = status.since(limited.changed().max(status.time("lastScaleTime")));
        return Some(match limited.reason() {
            "TooManyReplicas" => format!("At its maximum of {count}{since}"),
            "TooFewReplicas" => format!("At its minimum of {count}{since}"),
            "ScaleUpLimit" => format!("Held at {count} {}", rate_limit("up", controller.map(|it| &it.up))),
            "ScaleDownLimit" => format!("Held at {count} {}", rate_limit("down", controller.map(|it| &it.down))),
            _ => format!("Held at {count}{since}{}", limited.redacted_cause()),
        });
    }
    let pace = match status.holding("AbleToScale")?.reason() {
        "ScaleUpStabilized" => &controller?.up,
        "ScaleDownStabilized" => &controller?.down,
        _ => return None,
    };
    Some(format!("Waiting at {count} for its scale-{} window of {}", pace.way(), span(pace.window_seconds)))
}

fn rate_limit(way: &str, pace: Option<&Pace>) -> String {
    match pace.map(|pace| pace.select) {
        Some(SelectPolicy::Disabled) => format!("because scaling {way} is turned off"),
        _ => format!("by its limit on how fast it scales {way}"),
    }
}

fn read(metric: &Metric, index: usize, reported: &[Value], replicas: i64, tolerance: Tolerance) -> Option<Reading> {
    let gauge = Gauge::of(metric)?;
    // The controller keeps the order of the spec, which tells two metrics of one name apart.
    let current = reported.get(index).into_iter().chain(reported).find_map(|entry| current_of(metric.source, entry))?;
    let value = match metric.goal? {
        Goal::Utilization(_) => current["averageUtilization"].as_f64()?,
        Goal::AverageValue(_) => status::quantity(&current["averageValue"])?.approximate(),
        Goal::Value(_) => status::quantity(&current["value"])?.approximate(),
    };
    // A total is reported as each replica's share, rounded up to a thousandth.
    let reading = match gauge.basis {
        Basis::Shared => (value * replicas as f64 - 0.001 * (replicas - 1).max(0) as f64).max(0.0),
        Basis::PerPod | Basis::Whole => value,
    };
    let basis = match (metric.goal?, gauge.basis) {
        (Goal::Utilization(_), _) => "",
        (_, Basis::Whole) => " in total",
        _ => " per pod",
    };
    let [wanted, exact] = [tolerance, Tolerance::NONE].map(|it| gauge.wanted(reading, Fleet::all_ready(replicas), it));
    Some(Reading {
        text: format!("{} at {}{basis} (target {})", metric.source, show(metric, value), show(metric, gauge.target)),
        wanted,
        is_tolerated: wanted != exact,
    })
}

/// The values of an entry of `currentMetrics`, if it is about this metric.
fn current_of<'v>(source: MetricSource, entry: &'v Value) -> Option<&'v Value> {
    let named = |key: &str, name: &str| (entry[key]["metric"]["name"] == name).then(|| &entry[key]["current"]);
    match source {
        MetricSource::Resource(name) => (entry["resource"]["name"] == name).then(|| &entry["resource"]["current"]),
        MetricSource::Container { resource, name, .. } => {
            let body = &entry["containerResource"];
            (body["name"] == resource && body["container"] == name).then(|| &body["current"])
        }
        MetricSource::Pods(name) => named("pods", name),
        MetricSource::Object(name) => named("object", name),
        MetricSource::External(name) => named("external", name),
        MetricSource::Unknown => None,
    }
}
