//! How many jobs a ScaledJob starts at one poll.
//!
//! It follows `pkg/scaling/executor/scale_jobs.go`, `pkg/scaling/scaledjob/metrics.go` and
//! `apis/keda/v1alpha1/scaledjob_types.go` of KEDA 2.20, which were read and not run.

use crate::families::explanation::denoised;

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
        let asked = (denoised(queue / target).ceil() as i64).min(self.for_load);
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
