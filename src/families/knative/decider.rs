//! The settings of the kpa class, with Knative's defaults applied.

use serde::Serialize;

use super::{annotations, config_map, revision::Revision};
use crate::families::reader::MAX_INT32;

/// No ConfigMap key changes it.
const RPS_UTILIZATION: f64 = 0.7;
pub const TICK_SECONDS: i64 = 2;

/// What Knative's own autoscaler holds in memory for a Revision.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Decider<'a> {
    pub scaling_metric: &'a str,
    pub total_value: f64,
    pub target_value: f64,
    pub panic_threshold: f64,
    /// The target times the threshold. The real load per pod that starts a panic nears it as the pods grow many.
    panic_value: f64,
    pub target_burst_capacity: f64,
    activator_capacity: f64,
    pub max_scale_up_rate: f64,
    pub max_scale_down_rate: f64,
    pub stable_window_seconds: i64,
    pub scale_down_delay_seconds: i64,
    tick_interval_seconds: i64,
    pub initial_scale: i64,
    pub activation_scale: i64,
    pub reachable: bool,
}

impl<'a> Decider<'a> {
    pub fn new(revision: &Revision<'a>) -> Option<Self> {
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
            tick_interval_seconds: TICK_SECONDS,
            initial_scale: initial_scale.unwrap_or(config.get(config_map::INITIAL_SCALE)) as i64,
            activation_scale: annotations.number(&annotations::ACTIVATION_SCALE).or(0.0)? as i64,
            reachable: revision.is_reachable,
        })
    }
}
