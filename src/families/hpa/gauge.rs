//! How the HPA's controller turns one metric into a count.
//!
//! It follows `pkg/controller/podautoscaler/replica_calculator.go` of Kubernetes 1.34, down to the order of its
//! floating-point operations. A test runs that controller and compares.

use super::metric::{Goal, Metric, MetricSource};
use crate::families::{explanation::denoised, reader::MAX_INT32, surge::Fleet};

/// How far a metric may be from its target before the count moves, as fractions.
#[derive(Clone, Copy, PartialEq)]
pub struct Tolerance {
    pub down: f64,
    pub up: f64,
}

/// What a metric's value stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// Each pod has its own, and the average counts.
    PerPod,
    /// One total, and each pod may take the target.
    Shared,
    /// One value, which the target is for. Its ratio to the target multiplies the ready pods.
    Whole,
}

/// A metric whose target is known.
#[derive(Clone, Copy)]
pub struct Gauge {
    pub basis: Basis,
    /// In the unit of the metric: a percentage, cores, bytes or the user's own.
    pub target: f64,
    /// The controller counts in whole percents, or in thousandths of any other unit.
    ticks_per_unit: f64,
}

impl Tolerance {
    /// The default of `--horizontal-pod-autoscaler-tolerance`.
    pub const DEFAULT: Self = Self { down: 0.1, up: 0.1 };
    pub const NONE: Self = Self { down: 0.0, up: 0.0 };

    pub fn ignores(self, ratio: f64) -> bool {
        (1.0 - self.down..=1.0 + self.up).contains(&ratio)
    }

    /// The fewest replicas above `from` that a total can ask for and get.
    pub fn least_rise(self, from: i64) -> i64 {
        let near = (from as f64 * (1.0 + self.up)) as i64;
        (near..near + 2).find(|count| !self.ignores(*count as f64 / from as f64)).unwrap_or(near + 2)
    }
}

impl Gauge {
    pub fn of(metric: &Metric) -> Option<Self> {
        let (basis, target, ticks_per_unit) = match (metric.source, metric.goal?) {
            (MetricSource::Unknown, _) => return None,
            (_, Goal::Utilization(percent)) => (Basis::PerPod, percent as f64, 1.0),
            (MetricSource::Object(_) | MetricSource::External(_), Goal::AverageValue(value)) => {
                (Basis::Shared, value.approximate(), 1000.0)
            }
            (_, Goal::AverageValue(value)) => (Basis::PerPod, value.approximate(), 1000.0),
            (_, Goal::Value(value)) => (Basis::Whole, value.approximate(), 1000.0),
        };
        // The controller rounds a target up to a tick, and holds that in 64 bits.
        let ticks = denoised(target * ticks_per_unit).ceil();
        (1.0..i64::MAX as f64).contains(&ticks).then_some(Self {
            basis,
            target: ticks / ticks_per_unit,
            ticks_per_unit,
        })
    }

    /// A total of which each pod takes `target`.
    pub fn shared(target: f64) -> Self {
        Self { basis: Basis::Shared, target, ticks_per_unit: 1000.0 }
    }

    /// What the metric reads under a load that would keep `pods_worth` pods exactly at the target.
    pub fn reading(self, pods_worth: f64, ready: i64) -> f64 {
        let total = pods_worth * self.target;
        if self.basis == Basis::Shared { total } else { total / ready.max(1) as f64 }
    }

    /// The count that this metric asks for, before any window, policy or bound.
    pub fn wanted(self, reading: f64, fleet: Fleet, tolerance: Tolerance) -> i64 {
        let usage = denoised(reading * self.ticks_per_unit).floor();
        let target = (self.target * self.ticks_per_unit).round();
        let (existing, ready) = (fleet.existing as f64, fleet.ready as f64);
        let ratio = usage / target;
        let wanted = match self.basis {
            Basis::Shared if tolerance.ignores(usage / (target * existing)) => return fleet.existing,
            Basis::Shared => ratio,
            Basis::Whole if fleet.replicas == 0 => ratio,
            // On the way up, the pods that are still starting count as idle.
            Basis::PerPod if ready < existing && ratio > 1.0 => {
                let diluted = (usage * ready / existing).floor() / target;
                if tolerance.ignores(diluted) || diluted < 1.0 {
                    return fleet.replicas;
                }
                (diluted * existing).max(fleet.replicas as f64)
            }
            _ if tolerance.ignores(ratio) => return fleet.replicas,
            _ => ratio * ready,
        };
        (wanted.ceil() as i64).clamp(0, MAX_INT32)
    }
}
