//! What Knative will do, and what it is doing now. Every figure comes from the model of its class's controller.

use super::{annotations, class::Scaler, config_map, controller::Kpa, decider::Decider, revision::Revision};
use crate::families::{
    explanation::{Cell, Explanation, Question, decimal, percent, row, so_many, span},
    hpa::HpaSpec,
    status::{NO_REPORT, Status},
    surge::{Course, Delays, Surge},
};

/// Loads for the what-if table, in pods' worth of the total value.
const WHAT_IF_LOADS: [f64; 5] = [0.0, 1.0, 2.0, 5.0, 20.0];

pub fn explain(revision: &Revision, question: &Question) -> Explanation {
    let mut spec = revision.hpa_spec();
    let mut explanation = Explanation::default();
    match revision.scaler {
        Scaler::Hpa => {
            add_hpa(revision, &spec, &mut explanation);
            keep_one_pod(&mut spec);
            spec.explain(question, &mut explanation);
        }
        Scaler::KedaExtension => {
            // The extension lets only a Prometheus trigger go to zero.
            if spec.metrics.iter().any(|metric| metric.resource().is_some()) {
                keep_one_pod(&mut spec);
                explain_extension(revision, &spec, question, &mut explanation);
            } else {
                explanation.say(format!("{}.", spec.describe_range(spec.min.value)));
            }
            explanation.say("Works through a ScaledObject that Knative's KEDA extension makes.");
            explanation.surge_obstacle = Some("its ScaledObject decides, so ask about that");
        }
        Scaler::Kpa => {
            if revision.config_map.get(config_map::SCALE_TO_ZERO) == 0.0 {
                keep_one_pod(&mut spec);
            }
            explain_kpa(revision, &spec, question, &mut explanation);
        }
        Scaler::Others => {
            explanation.say(format!("Leaves {} to an autoscaler that is not Knative's own.", spec.target.label()));
            explanation.surge_obstacle = Some("another autoscaler decides");
        }
    }
    if let Some(timeline) = explanation.surge.as_mut()
        && revision.pod_spec.is_some()
    {
        timeline.assumptions.push("The requests leave out the sidecar that Knative adds to each pod.".into());
    }
    if !revision.config_map.is_seen() {
        explanation.say("This assumes Knative's default config-autoscaler.");
    }
    explanation
}

fn keep_one_pod(spec: &mut HpaSpec) {
    spec.min.value = spec.min.value.map(|min| min.max(1));
}

/// Some of the extension's annotations change the HPA in ways that are not read.
fn explain_extension(revision: &Revision, spec: &HpaSpec, question: &Question, explanation: &mut Explanation) {
    let unread = [&annotations::SCALE_UP_RULES, &annotations::SCALE_DOWN_RULES, &annotations::SCALING_MODIFIERS];
    if unread.into_iter().any(|key| revision.annotations.has(key)) {
        explanation.say(format!("{}.", spec.describe_range(spec.min.value)));
    } else {
        spec.explain(question, explanation);
    }
}

fn add_hpa(revision: &Revision, spec: &HpaSpec, explanation: &mut Explanation) {
    let Some((name, serde_json::Value::Object(mut hpa))) = revision.name.as_deref().zip(spec.to_json()) else { return };
    if spec.min.value == Some(0) {
        hpa.remove("minReplicas");
    }
    if revision.annotations.number(&annotations::TARGET).is_absent() {
        hpa.remove("metrics");
    }
    explanation.detail("hpaName", name);
    explanation.detail("hpa", hpa);
}

fn explain_kpa(revision: &Revision, spec: &HpaSpec, question: &Question, explanation: &mut Explanation) {
    let decider = Decider::new(revision);
    if let Some(decider) = &decider {
        explanation.detail("decider", serde_json::to_value(decider).unwrap_or_default());
    }
    let range = spec.describe_range(spec.min.value);
    let Some(kpa) = decider.as_ref().and_then(|decider| Kpa::new(decider, revision, spec)) else {
        return explanation.say(format!("{range}, with settings that are faulty or not yet known."));
    };
    let decider = kpa.decider;
    let unit = if decider.scaling_metric == "rps" { "requests a second" } else { "concurrent requests" };
    let (window, panic_window) = (span(decider.stable_window_seconds), span(kpa.panic_window_seconds));
    explanation.say(format!("{range}, starting with {}.", so_many(kpa.first_pods(), "pod")));
    explanation.say(format!(
        "Aims at {} {unit} per pod ({} of {}), averaged over {window}.",
        decimal(decider.target_value),
        percent(decider.target_value / decider.total_value),
        decimal(decider.total_value),
    ));
    let from = kpa.start(spec.replicas(question));
    let burst = kpa.panics_above(from);
    let each = if from > 1 { format!(" in total ({} per pod)", decimal(burst / from as f64)) } else { String::new() };
    explanation.say(format!(
        "With {}, more than {} {unit}{each} over {panic_window} count as a burst, which Knative calls a panic.",
        so_many(from, "pod"),
        decimal(burst),
    ));
    explanation
        .say(format!("In a burst it follows the last {panic_window}, and removes no pod until {window} after it."));
    if decider.activation_scale > kpa.min.max(1) {
        explanation.say(format!(
            "Runs at least {} while there is any request.",
            so_many(kpa.heads_for(decider.target_value), "pod")
        ));
    }
    if decider.scale_down_delay_seconds > 0 && decider.reachable {
        explanation.say(format!("Waits {} before it scales down.", span(decider.scale_down_delay_seconds)));
    }
    if kpa.min == 0 {
        let fewest = kpa.start(Some(1));
        let end = Course::play(&mut kpa.run(fewest, 0.0), fewest, Delays::default()).end();
        let when = if end.replicas == 0 { format!("about {}", span(end.seconds)) } else { "more than a day".into() };
        explanation.say(format!("Removes the last pod {when} after the last request."));
    }

    let loads = WHAT_IF_LOADS.map(|pods| pods * decider.total_value);
    explanation.what_if = Some(vec![
        row(format!("{unit} in total"), loads.map(|load| Cell::number(load, decimal(load)))),
        row("replicas wanted", loads.map(|load| Cell::count(kpa.heads_for(load)))),
    ]);
    let play = |surge: Surge| {
        let from = kpa.start(surge.origin(spec.replicas(question), kpa.max));
        surge.play(&mut kpa.run(from, surge.pods_worth(from)), from, &(question.footprint)())
    };
    explanation.surge = question.scenario.surge.map(play);
}

pub fn describe_status(revision: &Revision, status: &Status) -> Vec<String> {
    let count = |key: &str| status.fields[key].as_i64().filter(|count| *count >= 0);
    let (actual, desired) = (count("actualScale"), count("desiredScale"));
    // A Service keeps its old Revisions, which say nothing about today.
    if !revision.is_reachable && actual.unwrap_or(0) == 0 {
        return Vec::new();
    }
    if status.conditions().next().is_none() && actual.is_none() {
        return vec![NO_REPORT.into()];
    }
    let idle = status.failing("Active").filter(|active| active.reason() == "NoTraffic");
    let fault = status.condition("Ready").filter(|ready| !ready.is("true") && ready.reason() != "NoTraffic");
    let fault = fault.map(|ready| format!("Not ready{}{}.", status.since(ready.changed()), ready.cause()));
    let max = revision.hpa_spec().max.value;
    let scale = actual.zip(desired).map(|(actual, desired)| match idle {
        Some(idle) => {
            format!("No request has come{}, and it runs {}.", status.since(idle.changed()), so_many(actual, "pod"))
        }
        None if Some(desired) == max => format!("At its maximum of {}, with {actual} ready.", so_many(desired, "pod")),
        None => format!("Wants {}, and has {actual} ready.", so_many(desired, "pod")),
    });
    fault.into_iter().chain(scale).collect()
}
