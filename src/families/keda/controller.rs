//! What KEDA's operator does beside the HPA: when a workload sleeps and wakes, and what a cron window holds.
//!
//! It follows `pkg/scaling/executor/scale_scaledobjects.go`, `pkg/scaling/scale_handler.go`,
//! `pkg/scalers/cron_scaler.go` and `controllers/keda/hpa.go` of KEDA 2.20, which were read and not run.

use super::{
    annotations,
    cron::CronWindow,
    form::json_number,
    formula_value,
    scaled_object::ScaledObject,
    setting::setting,
    trigger::{self, Trigger},
};
use crate::{
    document::Field,
    families::{
        explanation::{denoised, span},
        hpa::{Basis, Direction, Gauge, Goal, HpaController, HpaRun, Load, Metric, MetricSource},
        surge::{Cause, Controller, Course, Decision, Delays, Fleet, Hold},
    },
};

/// One metric that KEDA gives the HPA, other than a cron window's.
#[derive(Clone, Copy)]
pub struct Signal<'a> {
    pub metric: Metric<'a>,
    pub activation: Activation,
}

/// When a metric keeps the workload awake.
#[derive(Clone, Copy, PartialEq)]
pub enum Activation {
    Above(f64),
    AtLeast(f64),
    /// Cpu and memory have no say.
    Never,
    Unknown,
}

/// Whether the workload goes below the HPA's minimum while no trigger is active.
#[derive(Clone, Copy, PartialEq)]
pub enum Sleep {
    At(i64),
    /// It would go to this count, but for an annotation.
    Prevented {
        count: i64,
        annotation: &'static str,
    },
    Never,
}

/// The HPA at work, until the operator puts the workload to sleep.
pub struct KedaRun<'c> {
    pub hpa: HpaRun<'c>,
    /// `None` while a trigger is active.
    pub bedtime: Option<Bedtime>,
}

#[derive(Clone, Copy)]
pub struct Bedtime {
    seconds: i64,
    cooldown_seconds: i64,
    count: i64,
}

/// What comes of a cron window while the other triggers read 0.
pub enum WindowOutcome {
    /// The HPA's way from its minimum.
    Climbs(Course),
    /// The formula's result is too low to wake the workload.
    Sleeps(i64),
}

impl Activation {
    pub fn is_active(self, reading: f64) -> Option<bool> {
        match self {
            Self::Above(least) => Some(reading > least),
            Self::AtLeast(least) => Some(reading >= least),
            Self::Never => Some(false),
            Self::Unknown => None,
        }
    }
}

impl Signal<'_> {
    /// The fewest pods whose worth of a shared load makes it active.
    fn fewest_active(&self) -> Option<i64> {
        let gauge = Gauge::of(&self.metric).filter(|gauge| gauge.basis == Basis::Shared)?;
        match self.activation {
            Activation::Above(least) => Some((denoised(least / gauge.target).floor() + 1.0) as i64),
            Activation::AtLeast(least) => Some(denoised(least / gauge.target).ceil() as i64),
            Activation::Never | Activation::Unknown => None,
        }
    }
}

impl<'a> Trigger<'a> {
    /// As a rule one. A cron trigger has none, and a Solace trigger one for each of its targets.
    pub fn signals(&self) -> Vec<Signal<'a>> {
        let target = Gauge::of(&self.metric).map(|gauge| gauge.target);
        let activation = match self.trigger_type {
            Some("cron") => return Vec::new(),
            Some("solace-event-queue" | "solace-direct-messaging") => return solace_signals(self.metric),
            Some("cpu" | "memory") => Some(Activation::Never),
            // These two have no setting for it.
            Some("github-runner") => target.map(Activation::AtLeast),
            Some("forgejo-runner") => Some(Activation::Above(0.0)),
            _ => self.activation.and_then(json_number).map(Activation::Above),
        };
        vec![Signal { metric: self.metric, activation: activation.unwrap_or(Activation::Unknown) }]
    }
}

/// `unknown` stands at the trigger's metadata.
fn solace_signals(unknown: Metric<'_>) -> Vec<Signal<'_>> {
    let metadata = unknown.field;
    let targets = metadata.entries().filter(|(key, field)| {
        key.ends_with("Target") && !key.starts_with("activation") && setting(*field).known() != Some("0")
    });
    let signals = targets.map(|(key, field)| {
        let is_its_activation =
            |other: &str| other.strip_prefix("activation").is_some_and(|rest| rest.eq_ignore_ascii_case(key));
        let written = metadata.entries().find(|(other, _)| is_its_activation(other));
        let least = written.map_or(Some("0"), |(_, field)| setting(field).or("0")).and_then(json_number);
        let goal = if is_whole(metadata) { Goal::Value } else { Goal::AverageValue };
        let goal = setting(field).known().and_then(|text| text.parse().ok()).map(goal);
        let source = MetricSource::External(key.trim_end_matches("Target"));
        Signal {
            metric: Metric { source, goal, field },
            activation: least.map_or(Activation::Unknown, Activation::Above),
        }
    });
    signals.collect()
}

/// Whether the trigger with this metadata has `metricType: Value`.
fn is_whole(metadata: Field) -> bool {
    metadata.parent().get("metricType").text() == Some("Value")
}

impl<'a> ScaledObject<'a> {
    pub fn signals(&self) -> Vec<Signal<'a>> {
        if !self.modifiers.has_formula() {
            return self.triggers.iter().flat_map(Trigger::signals).collect();
        }
        let signal = |metric: &Metric<'a>| Signal {
            metric: *metric,
            activation: if metric.resource().is_some() { Activation::Never } else { self.formula_activation() },
        };
        self.hpa.metrics.iter().map(signal).collect()
    }

    fn formula_activation(&self) -> Activation {
        self.modifiers.activation.map_or(Activation::Unknown, Activation::Above)
    }

    pub fn sleep(&self) -> Sleep {
        match self.resting_replicas() {
            None => Sleep::Never,
            // These count as always active.
            Some(_) if trigger::are_all_resources(&self.triggers) => Sleep::Never,
            Some(count) if annotations::forces_activation(&self.object) => {
                Sleep::Prevented { count, annotation: annotations::FORCE_ACTIVATION }
            }
            Some(count) if self.switches.paused_directions.contains(&Direction::Down) => {
                Sleep::Prevented { count, annotation: annotations::PAUSED_SCALE_IN }
            }
            Some(count) => Sleep::At(count),
        }
    }

    /// Whether no trigger is active under `pods_worth` of load, with so many pods.
    pub fn is_quiet(&self, pods_worth: f64, pods: i64) -> bool {
        self.signals().iter().all(|Signal { metric, activation }| {
            let reading = Gauge::of(metric).map(|gauge| gauge.reading(pods_worth, pods));
            *activation == Activation::Never || reading.and_then(|it| activation.is_active(it)) == Some(false)
        })
    }

    /// `from`, or more if the workload would be asleep under the load that so many pods meet.
    pub fn awake_from(&self, from: i64) -> i64 {
        if !matches!(self.sleep(), Sleep::At(_)) || !self.is_quiet(from as f64, from) {
            return from;
        }
        self.signals().iter().filter_map(Signal::fewest_active).min().unwrap_or(from)
    }

    /// When the workload sleeps if no trigger is active from second 0: at the first poll that is more than the
    /// cooldown after the last active one.
    pub fn bedtime(&self) -> Option<Bedtime> {
        let Sleep::At(count) = self.sleep() else { return None };
        let (polling, cooldown_seconds) = self.polling_seconds.value.zip(self.cooldown_seconds.value)?;
        Some(Bedtime { seconds: cooldown_seconds.checked_div(polling)? * polling, cooldown_seconds, count })
    }

    /// What the HPA's metric reads during the window of this trigger.
    pub fn window_reading(&self, trigger: &Trigger, window: &CronWindow) -> Option<f64> {
        let count = window.replicas? as f64;
        if !self.modifiers.has_formula() {
            return Some(count);
        }
        let names: foldhash::HashSet<&str> = self.triggers.iter().filter_map(|other| other.name.text()).collect();
        let value =
            |name: &str| names.contains(name).then(|| if trigger.name.text() == Some(name) { count } else { 0.0 });
        formula_value::evaluate(self.modifiers.formula.known()?, &value)
    }

    pub fn window_outcome(&self, hpa: &HpaController, trigger: &Trigger, reading: f64) -> Option<WindowOutcome> {
        let gauge = if self.modifiers.has_formula() {
            if let Sleep::At(count) = self.sleep()
                && !self.formula_activation().is_active(reading)?
            {
                return Some(WindowOutcome::Sleeps(count));
            }
            Gauge::of(&self.modifiers.composite)?
        } else {
            let mut gauge = Gauge::shared(1.0);
            if is_whole(trigger.metric.field) {
                gauge.basis = Basis::Whole;
            }
            gauge
        };
        let mut run = hpa.run(hpa.min, vec![(gauge, Load::Fixed(reading))]);
        Some(WindowOutcome::Climbs(Course::play(&mut run, hpa.min, Delays::default())))
    }
}

impl Controller for KedaRun<'_> {
    fn next_decision(&self, after_seconds: i64) -> i64 {
        let sync = self.hpa.next_decision(after_seconds);
        self.bedtime.map(|it| it.seconds).filter(|poll| (after_seconds + 1..sync).contains(poll)).unwrap_or(sync)
    }

    fn patience_seconds(&self) -> i64 {
        self.hpa.patience_seconds().max(self.bedtime.map_or(0, |bedtime| bedtime.seconds))
    }

    fn decide(&mut self, seconds: i64, fleet: Fleet) -> Decision {
        let Some(bedtime) = self.bedtime else { return self.hpa.decide(seconds, fleet) };
        if seconds >= bedtime.seconds {
            return Decision { replicas: bedtime.count, holds: Vec::new() };
        }
        let mut decision = self.hpa.decide(seconds, fleet);
        // The HPA's minimum is not where this ends.
        decision.holds.retain(|hold| hold.cause != Cause::Minimum);
        decision.holds.push(Hold::new(Cause::Window, format!("the cooldown of {}", span(bedtime.cooldown_seconds))));
        decision
    }
}
