//! How many jobs a ScaledJob starts at one poll.
//!
//! It follows `pkg/scaling/executor/scale_jobs.go`, `pkg/scaling/scaledjob/metrics.go` and
//! `apis/keda/v1alpha1/scaledjob_types.go` of KEDA 2.20, which were read and not run.

use super::controller::Activation;
use crate::families::{
    explanation::denoised,
    surge::{Cause, Controller, Decision, Fleet, Hold, Unit},
};

/// The strategy that KEDA uses.
#[derive(Clone, Copy, PartialEq)]
pub enum JobRule {
    Default,
    Custom { deduction: i64, share_of_running: f64 },
    Accurate,
    Eager,
}

#[derive(Clone, Copy)]
pub struct JobLimits {
    /// The jobs that run whatever the load.
    pub standing: i64,
    /// How many the load may add.
    pub for_load: i64,
}

/// What decides how many jobs a queue starts.
#[derive(Clone, Copy)]
pub struct JobStarter {
    pub limits: JobLimits,
    pub rule: JobRule,
    /// How much of the queue one job is for.
    pub target: f64,
    pub activation: Activation,
}

/// The first poll that sees a queue. Later ones depend on how fast jobs finish, which no manifest says.
pub struct FirstPoll {
    pub starter: JobStarter,
    pub queue: f64,
}

impl JobLimits {
    /// KEDA lowers a minimum that is above the maximum, and then does not take it out of the maximum.
    pub fn new(min: i64, max: i64) -> Self {
        Self { standing: min.min(max), for_load: if min > max { max } else { max - min } }
    }

    pub fn most(self) -> i64 {
        self.standing + self.for_load
    }

    /// For an active trigger that reads `queue`, while `busy` jobs run beside the standing ones and none is pending.
    pub fn starts(self, rule: JobRule, queue: f64, target: f64, busy: i64) -> i64 {
        let asked = jobs_for(queue, target).min(self.for_load);
        let allowed = match rule {
            JobRule::Default => asked - busy,
            JobRule::Custom { deduction, share_of_running } => {
                (asked - deduction).saturating_sub((busy as f64 * share_of_running) as i64).min(self.for_load)
            }
            JobRule::Accurate => asked.min(self.for_load - busy),
            JobRule::Eager => return asked.min(self.for_load - busy).max(0),
        };
        allowed.min(queue.ceil() as i64).max(0)
    }
}

fn jobs_for(queue: f64, target: f64) -> i64 {
    denoised(queue / target).ceil() as i64
}

impl JobStarter {
    pub fn starts(self, queue: f64, busy: i64) -> i64 {
        if self.ignores(queue) { 0 } else { self.limits.starts(self.rule, queue, self.target, busy) }
    }

    fn ignores(self, queue: f64) -> bool {
        self.activation.is_active(queue) == Some(false)
    }
}

impl Controller for FirstPoll {
    fn next_decision(&self, after_seconds: i64) -> i64 {
        after_seconds + 1
    }

    fn patience_seconds(&self) -> i64 {
        0
    }

    fn decide(&mut self, seconds: i64, fleet: Fleet) -> Decision {
        if seconds > 0 {
            return Decision { replicas: fleet.replicas, holds: Vec::new() };
        }
        let Self { starter, queue } = *self;
        let replicas = fleet.replicas + starter.starts(queue, fleet.replicas - starter.limits.standing);
        let needed = starter.limits.standing.saturating_add(jobs_for(queue, starter.target));
        let allowed = needed.min(starter.limits.most());
        let holds = if starter.ignores(queue) {
            vec![Hold::new(Cause::Off, "the trigger, which is not active at that load")]
        } else {
            let strategy = (replicas < allowed).then(|| Hold::new(Cause::Policy, "its scaling strategy"));
            strategy.into_iter().chain(Hold::of_bounds(needed, allowed)).collect()
        };
        Decision { replicas, holds }
    }

    fn unit(&self) -> Unit {
        Unit::Job { standing: self.starter.limits.standing }
    }
}
