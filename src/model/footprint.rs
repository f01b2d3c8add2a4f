//! What an autoscaler's replicas take of their namespace, and how a container's limit follows its request.

use crate::values::{Name, Quantity};

#[derive(Default)]
pub struct Footprint {
    /// The target's count, if it is seen.
    pub replicas: Option<i64>,
    /// What one pod requests. `None` if that is not known.
    pub cpu: Option<Quantity>,
    pub memory: Option<Quantity>,
    /// The pods of one replica, if the autoscaler makes them itself. A job may have several.
    pub pods_each: Option<i64>,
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

/// A container's request and limit of one resource, whose ratio the VPA keeps. It follows
/// `pkg/utils/vpa/limit_and_request_scaling.go`, for findings and accounts alike.
#[derive(Clone, Copy)]
pub struct Proportion<'a> {
    pub resource: &'a str,
    pub request: Quantity,
    pub limit: Quantity,
}

impl Size {
    pub fn proportion(&self) -> Option<Proportion<'_>> {
        Some(Proportion { resource: self.resource, request: self.request, limit: self.limit? })
    }
}

impl Proportion<'_> {
    pub fn limit_at(self, request: Quantity) -> Option<Quantity> {
        self.scale(request, self.limit, self.request)
    }

    pub fn request_at(self, limit: Quantity) -> Option<Quantity> {
        self.scale(limit, self.request, self.limit)
    }

    fn scale(self, amount: Quantity, part: Quantity, whole: Quantity) -> Option<Quantity> {
        // The VPA takes a request of 0 to be the limit.
        let scaled = if self.request == Quantity::ZERO { amount } else { amount.in_proportion(part, whole)? };
        Some(if self.resource == "cpu" { scaled } else { scaled.without_fraction() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_at(resource: &str, amounts: [&str; 3]) -> String {
        let [request, limit, new_request] = amounts.map(|text| text.parse().unwrap());
        Proportion { resource, request, limit }.limit_at(new_request).unwrap().to_string()
    }

    #[test]
    fn a_limit_is_rounded_down_to_a_millicore_or_a_byte() {
        assert_eq!(limit_at("cpu", ["300m", "500m", "1"]), "1666m");
        assert_eq!(limit_at("memory", ["300Mi", "500Mi", "1Gi"]), "1789569706");
    }

    #[test]
    fn after_a_request_of_zero_the_limit_equals_the_new_request() {
        assert_eq!(limit_at("cpu", ["0", "500m", "2"]), "2");
    }
}
