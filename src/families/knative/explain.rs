//! What Knative will do: the Decider of the kpa class, or the HPA of the hpa class.

use serde::Serialize;

use super::{annotations, class::Scaler, config_map, revision::Revision};
use crate::{
    families::{
        explanation::{Explanation, Question},
        hpa::HpaSpec,
        reader::MAX_INT32,
    },
    values::text::counted,
};

/// No ConfigMap key changes it.
const RPS_UTILIZATION: f64 = 0.7;
const TICK_INTERVAL_SECONDS: i64 = 2;
/// Loads for the what-if table, in pods' worth of the total value.
const WHAT_IF_LOADS: [f64; 5] = [0.0, 1.0, 2.0, 5.0, 20.0];

/// What Knative's own autoscaler holds in memory for a Revision.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Decider<'a> {
    scaling_metric: &'a str,
    total_value: f64,
    target_value: f64,
    panic_threshold: f64,
    /// The load a pod at which panic starts.
    panic_value: f64,
    target_burst_capacity: f64,
    activator_capacity: f64,
    max_scale_up_rate: f64,
    max_scale_down_rate: f64,
    stable_window_seconds: i64,
    scale_down_delay_seconds: i64,
    tick_interval_seconds: i64,
    initial_scale: i64,
    activation_scale: i64,
    reachable: bool,
}

pub fn explain(revision: &Revision, question: &Question) -> Explanation {
    let mut spec = revision.hpa_spec();
    let mut explanation = Explanation::default();
    match (revision.scaler, Decider::new(revision)) {
        (Scaler::Hpa, _) => {
            add_hpa(revision, &spec, &mut explanation);
            spec.min.value = spec.min.value.map(|min| min.max(1));
            spec.explain(question, &mut explanation);
        }
        (Scaler::KedaExtension, _) => {
            // The extension lets only a Prometheus trigger go to zero.
            if spec.metrics.iter().any(|metric| metric.resource().is_some()) {
                spec.min.value = spec.min.value.map(|min| min.max(1));
            }
            spec.explain(question, &mut explanation);
            explanation.say("Works through a ScaledObject that Knative's KEDA extension makes.");
        }
        (Scaler::Kpa, Some(decider)) => {
            if revision.config_map.get(config_map::SCALE_TO_ZERO) == 0.0 {
                spec.min.value = spec.min.value.map(|min| min.max(1));
            }
            decider.explain(revision, &spec, &mut explanation);
        }
        (Scaler::Kpa, None) => {
            explanation.say(format!("Scales {}, with settings that are faulty or not yet known.", spec.target.label()))
        }
        (Scaler::Others, _) => {
            explanation.say(format!("Leaves {} to an autoscaler that is not Knative's own.", spec.target.label()))
        }
    }
    if !revision.config_map.is_seen() {
        explanation.say("This assumes Knative's default config-autoscaler.");
    }
    explanation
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

impl<'a> Decider<'a> {
    fn new(revision: &Revision<'a>) -> Option<Self> {
        let (annotations, config, metric) = (&revision.annotations, &revision.config_map, revision.metric()?);
        let (total_value, default_utilization) = match (metric, revision.container_concurrency? as f64) {
            ("rps", _) => (revision.setting(&annotations::TARGET, config_map::RPS_TARGET)?, RPS_UTILIZATION),
            ("concurrency", 0.0) => {
                (revision.setting(&annotations::TARGET, config_map::CONCURRENCY_TARGET)?, config.concurrency_fraction())
            }
            ("concurrency", limit) => {
                (annotations.number(&annotations::TARGET).or(limit)?.min(limit), config.concurrency_fraction())
            }
            _ => return None,
        };
        let utilization = annotations
            .number(&annotations::UTILIZATION)
            .then(|percentage| Some(percentage / 100.0))
            .or(default_utilization)?;
        let target_value = (total_value * utilization).max(config_map::MIN_TARGET);
        let panic_threshold = revision.setting(&annotations::PANIC_THRESHOLD, config_map::PANIC_THRESHOLD)? / 100.0;
        let least_initial_scale = 1.0 - config.get(config_map::ALLOW_ZERO_INITIAL_SCALE);
        let initial_scale = revision
            .setting(&annotations::INITIAL_SCALE, config_map::INITIAL_SCALE)
            .filter(|count| (least_initial_scale..=MAX_INT32 as f64).contains(count));
        Some(Self {
            scaling_metric: metric,
            total_value,
            target_value,
            panic_threshold,
            panic_value: target_value * panic_threshold,
            target_burst_capacity: revision.setting(&annotations::BURST_CAPACITY, config_map::BURST_CAPACITY)?,
            activator_capacity: config.get(config_map::ACTIVATOR_CAPACITY),
            max_scale_up_rate: config.get(config_map::MAX_SCALE_UP_RATE),
            max_scale_down_rate: config.get(config_map::MAX_SCALE_DOWN_RATE),
            stable_window_seconds: revision.setting(&annotations::WINDOW, config_map::STABLE_WINDOW)? as i64,
            scale_down_delay_seconds: revision.setting(&annotations::SCALE_DOWN_DELAY, config_map::SCALE_DOWN_DELAY)?
                as i64,
            tick_interval_seconds: TICK_INTERVAL_SECONDS,
            initial_scale: initial_scale.unwrap_or(config.get(config_map::INITIAL_SCALE)) as i64,
            activation_scale: annotations.number(&annotations::ACTIVATION_SCALE).or(0.0)? as i64,
            reachable: revision.is_reachable,
        })
    }

    fn explain(&self, revision: &Revision, spec: &HpaSpec, explanation: &mut Explanation) {
        let unit = if self.scaling_metric == "rps" { "requests a second" } else { "concurrent requests" };
        let (target, window) = (rounded(self.target_value), self.stable_window_seconds);
        let share = rounded(100.0 * self.target_value / self.total_value);
        explanation.say(format!(
            "Scales {} {}, starting with {}.",
            spec.target.label(),
            spec.range(),
            counted(self.initial_scale as usize, "pod")
        ));
        explanation
            .say(format!("Aims at {target} {unit} a pod ({share}% of {}), averaged over {window}s.", self.total_value));
        if let Some(percentage) = revision.setting(&annotations::PANIC_WINDOW, config_map::PANIC_WINDOW) {
            let panic_window = (window as f64 * percentage / 100.0).round().max(1.0);
            explanation.say(format!(
                "Panics at {} a pod over {panic_window}s, and then does not shrink for {window}s.",
                rounded(self.panic_value)
            ));
        }
        if self.scale_down_delay_seconds > 0 {
            explanation.say(format!("Waits {}s before it scales down.", self.scale_down_delay_seconds));
        }
        let retention = revision.setting(&annotations::RETENTION_PERIOD, config_map::RETENTION_PERIOD);
        if let Some(seconds) = retention.filter(|seconds| *seconds > 0.0 && spec.min.value == Some(0)) {
            explanation.say(format!("Keeps the last pod for {seconds}s after the last request."));
        }
        explanation.detail("decider", serde_json::to_value(self).unwrap_or_default());

        let Some((min, max)) = spec.min.value.zip(spec.max.value) else { return };
        let loads = WHAT_IF_LOADS.map(|pods| pods * self.total_value);
        let replicas = loads.map(|load| {
            let wanted =
                if load > 0.0 { ((load / self.target_value).ceil() as i64).max(self.activation_scale) } else { 0 };
            (if wanted < min { min } else { wanted.min(max) }).to_string()
        });
        explanation.what_if = Some(vec![
            std::iter::once(unit.to_owned()).chain(loads.map(|load| rounded(load).to_string())).collect(),
            std::iter::once("replicas wanted".into()).chain(replicas).collect(),
        ]);
    }
}

/// Hides the noise of floating point.
fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
