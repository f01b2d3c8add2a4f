//! How the HPA's controller moves the count: its windows, rate policies and bounds.
//!
//! It follows `pkg/controller/podautoscaler/horizontal.go` of Kubernetes 1.34 with its default flags, and the API
//! server's defaults for a `behavior`. A test runs that controller and compares.

use std::{collections::VecDeque, fmt};

use super::{
    behavior::{Direction, PolicyUnit, ScalingRules, SelectPolicy},
    gauge::{Gauge, Tolerance},
    spec::HpaSpec,
};
use crate::{
    families::{
        explanation::{percent, so_many, span},
        surge::{Cause, Controller, Decision, Fleet, Hold},
    },
    values::Quantity,
};

pub const SYNC_SECONDS: i64 = 15;
/// Without a `behavior`, one sync may double the count, or take it to this.
pub const LEAST_PLAIN_LIMIT: i64 = 4;

/// An HPA whose bounds and behavior are all known.
pub struct HpaController {
    pub min: i64,
    pub max: i64,
    pub tolerance: Tolerance,
    /// Without one the controller takes an older path, with a rate limit of its own.
    pub has_behavior: bool,
    pub up: Pace,
    pub down: Pace,
}

/// The rules of one direction, with their defaults.
pub struct Pace {
    pub direction: Direction,
    pub window_seconds: i64,
    pub select: SelectPolicy,
    pub policies: Vec<Policy>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Policy {
    unit: PolicyUnit,
    value: i64,
    period_seconds: i64,
}

#[derive(Clone, Copy)]
pub enum Load {
    /// It would keep so many pods exactly at the target, and spreads over those that are ready.
    PodsWorth(f64),
    /// The metric reads this, however many pods there are.
    Fixed(f64),
}

/// The controller at work on loads that do not change.
pub struct HpaRun<'c> {
    controller: &'c HpaController,
    loads: Vec<(Gauge, Load)>,
    /// What each recent sync wanted, by its time.
    wishes: VecDeque<(i64, i64)>,
    /// The count before each change, by its time.
    changes: Vec<(i64, i64)>,
}

impl HpaController {
    pub fn of(spec: &HpaSpec) -> Option<Self> {
        let (min, max) = spec.min.value.zip(spec.max.value).filter(|(min, max)| min <= max)?;
        let [up, down] = [&spec.behavior.scale_up, &spec.behavior.scale_down].map(|it| it.clone().unwrap_or_default());
        let tolerance = |rules: &ScalingRules, default| {
            rules.tolerance.map(Quantity::approximate).or(default).filter(|fraction| *fraction >= 0.0)
        };
        Some(Self {
            min,
            max,
            tolerance: Tolerance {
                down: tolerance(&down, Tolerance::DEFAULT.down)?,
                up: tolerance(&up, Tolerance::DEFAULT.up)?,
            },
            has_behavior: spec.behavior.is_written,
            up: Pace::of(&up, Direction::Up)?,
            down: Pace::of(&down, Direction::Down)?,
        })
    }

    pub fn bounded(&self, count: i64) -> i64 {
        count.min(self.max).max(self.min)
    }

    /// The count to reason from: the workload's own, once the controller has brought it within bounds.
    pub fn start(&self, replicas: Option<i64>) -> i64 {
        self.bounded(replicas.unwrap_or(self.min)).max(1)
    }

    /// It leaves a workload alone that somebody else has taken to zero.
    pub fn is_off_at(&self, replicas: Option<i64>) -> bool {
        replicas == Some(0) && self.min > 0
    }

    /// Where a reading sends the count, once windows and rate limits have let it.
    pub fn heads_for(&self, gauge: Gauge, reading: f64, from: i64) -> i64 {
        let wanted = self.bounded(gauge.wanted(reading, Fleet::all_ready(from), self.tolerance));
        if self.pace(from, wanted).select == SelectPolicy::Disabled { from } else { wanted }
    }

    /// The load has met `from` replicas exactly until now.
    pub fn run(&self, from: i64, loads: Vec<(Gauge, Load)>) -> HpaRun<'_> {
        HpaRun { controller: self, loads, wishes: [(-SYNC_SECONDS, from)].into(), changes: Vec::new() }
    }

    fn pace(&self, from: i64, to: i64) -> &Pace {
        if to > from { &self.up } else { &self.down }
    }
}

impl Pace {
    fn of(rules: &ScalingRules, direction: Direction) -> Option<Self> {
        let written = rules.policies.iter().map(|policy| {
            Some(Policy { unit: policy.unit?, value: policy.value?, period_seconds: policy.period_seconds? })
        });
        let policies: Vec<Policy> = written.collect::<Option<_>>()?;
        Some(Self {
            direction,
            window_seconds: rules.stabilization_window_seconds.or(direction.default_window_seconds())?,
            select: rules.select_policy.or(SelectPolicy::Max)?,
            policies: if policies.is_empty() { Policy::defaults(direction) } else { policies },
        })
    }

    pub fn is_unlimited(&self) -> bool {
        self.direction == Direction::Down && self.policies == Policy::defaults(Direction::Down)
    }

    pub fn way(&self) -> &'static str {
        if self.direction == Direction::Up { "up" } else { "down" }
    }
}

impl Policy {
    fn defaults(direction: Direction) -> Vec<Self> {
        let all = Self { unit: PolicyUnit::Percent, value: 100, period_seconds: 15 };
        match direction {
            Direction::Up => vec![Self { unit: PolicyUnit::Pods, value: 4, ..all }, all],
            Direction::Down => vec![all],
        }
    }

    /// How far the count may go from what it was a period ago.
    fn limit(self, direction: Direction, start: i64) -> i64 {
        let fraction = self.value as f64 / 100.0;
        match (direction, self.unit) {
            (Direction::Up, PolicyUnit::Pods) => start + self.value,
            (Direction::Down, PolicyUnit::Pods) => start - self.value,
            (Direction::Up, PolicyUnit::Percent) => (start as f64 * (1.0 + fraction)).ceil() as i64,
            (Direction::Down, PolicyUnit::Percent) => (start as f64 * (1.0 - fraction)) as i64,
        }
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.unit {
            PolicyUnit::Pods => write!(f, "{} every {}", so_many(self.value, "pod"), span(self.period_seconds)),
            PolicyUnit::Percent => write!(f, "{}% every {}", self.value, span(self.period_seconds)),
        }
    }
}

impl HpaRun<'_> {
    fn wanted(&self, fleet: Fleet, tolerance: Tolerance) -> i64 {
        let each = self.loads.iter().map(|&(gauge, load)| {
            let reading = match load {
                Load::PodsWorth(pods) => gauge.reading(pods, fleet.ready),
                Load::Fixed(reading) => reading,
            };
            gauge.wanted(reading, fleet, tolerance)
        });
        each.max().unwrap_or(fleet.replicas)
    }

    /// The count rises only to the lowest wish of one window, and falls only to the highest of the other.
    fn stabilized(&mut self, seconds: i64, current: i64, wanted: i64) -> i64 {
        let HpaController { up, down, has_behavior, .. } = self.controller;
        self.wishes.push_back((seconds, wanted));
        self.wishes.retain(|(at, _)| seconds - at <= up.window_seconds.max(down.window_seconds));
        let within = |pace: &Pace| {
            let oldest = seconds - pace.window_seconds;
            self.wishes.iter().filter(move |(at, _)| *at >= oldest).map(|(_, wish)| *wish)
        };
        let (lowest, highest) = (within(up).fold(wanted, i64::min), within(down).fold(wanted, i64::max));
        if *has_behavior { current.clamp(lowest, highest) } else { highest }
    }

    /// How far one sync may take the count, and what says so.
    fn rate_limit(&self, pace: &Pace, seconds: i64, current: i64) -> (i64, Hold) {
        let way = pace.way();
        if !self.controller.has_behavior && pace.direction == Direction::Up {
            let text = format!("the limit of an HPA without behavior, which is to double every {SYNC_SECONDS}s");
            return ((2 * current).max(LEAST_PLAIN_LIMIT), Hold::new(Cause::Policy, text));
        }
        let sign = if pace.direction == Direction::Up { 1 } else { -1 };
        let allowances = pace.policies.iter().map(|policy| {
            let first_in_period = self.changes.partition_point(|(at, _)| seconds - at >= policy.period_seconds);
            let start = self.changes.get(first_in_period).map_or(current, |(_, before)| *before);
            (sign * (policy.limit(pace.direction, start) - current), policy)
        });
        let chosen = match pace.select {
            SelectPolicy::Max => allowances.max_by_key(|(pods, _)| *pods),
            SelectPolicy::Min => allowances.min_by_key(|(pods, _)| *pods),
            SelectPolicy::Disabled => None,
        };
        match chosen {
            Some((pods, policy)) => {
                (current + sign * pods.max(0), Hold::new(Cause::Policy, format!("the scale-{way} policy of {policy}")))
            }
            None => (current, Hold::new(Cause::Off, format!("scaling {way} being turned off"))),
        }
    }
}

impl Controller for HpaRun<'_> {
    fn next_decision(&self, after_seconds: i64) -> i64 {
        (after_seconds / SYNC_SECONDS + 1) * SYNC_SECONDS
    }

    fn patience_seconds(&self) -> i64 {
        let paces = [&self.controller.up, &self.controller.down];
        let periods = paces.iter().flat_map(|pace| &pace.policies).map(|policy| policy.period_seconds);
        periods.chain(paces.map(|pace| pace.window_seconds)).fold(0, i64::max) + SYNC_SECONDS
    }

    fn decide(&mut self, seconds: i64, fleet: Fleet) -> Decision {
        let (controller, current) = (self.controller, fleet.replicas);
        let wanted = self.wanted(fleet, controller.tolerance);
        let aim = controller.bounded(wanted);
        let stabilized = controller.bounded(self.stabilized(seconds, current, wanted));
        let mut holds = Vec::new();

        let exact = controller.bounded(self.wanted(fleet, Tolerance::NONE));
        if aim == current && exact != current && fleet.ready == current {
            let fraction = if exact > current { controller.tolerance.up } else { controller.tolerance.down };
            let text = format!("the tolerance, which ignores a metric within {} of its target", percent(fraction));
            holds.push(Hold::new(Cause::Tolerance, text));
        }
        let pace = controller.pace(current, aim);
        if stabilized != aim && pace.select != SelectPolicy::Disabled && fleet.ready == fleet.existing {
            let text = format!("the scale-{} window of {}", pace.way(), span(pace.window_seconds));
            holds.push(Hold::new(Cause::Window, text));
        }
        let (limit, hold) = self.rate_limit(controller.pace(current, stabilized), seconds, current);
        let replicas = stabilized.clamp(limit.min(current), limit.max(current));
        holds.extend((replicas != stabilized).then_some(hold));
        if replicas == aim {
            holds.extend(Hold::of_bounds(wanted, aim));
        }
        if replicas != current {
            self.changes.push((seconds, current));
        }
        Decision { replicas, holds }
    }
}
