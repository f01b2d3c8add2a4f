//! What an autoscaler's replicas take of their namespace, for `explain`.

use crate::values::{Name, Quantity};

#[derive(Default)]
pub struct Footprint {
    /// The target's count, if it is seen.
    pub replicas: Option<i64>,
    /// What one pod requests. `None` if that is not known.
    pub cpu: Option<Quantity>,
    pub memory: Option<Quantity>,
    /// The tightest quota.
    pub room: Option<Room>,
    pub sizes: Vec<Size>,
}

/// How many pods a quota leaves room for, beside the other workloads at their minimums.
pub struct Room {
    pub pods: i64,
    /// Such as `ResourceQuota/team requests.cpu`.
    pub quota: String,
}

/// The cpu or the memory of one container, once its pod is admitted.
pub struct Size {
    pub container: Name,
    pub resource: &'static str,
    pub request: Quantity,
    pub limit: Option<Quantity>,
    /// The highest limit that the namespace's LimitRanges allow.
    pub highest_limit: Option<Quantity>,
}
