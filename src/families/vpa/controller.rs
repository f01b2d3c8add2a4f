//! What the VPA makes of a recommendation, and when it applies one.
//!
//! It follows `pkg/utils/vpa/capping.go`, `pkg/utils/vpa/limit_and_request_scaling.go`,
//! `pkg/admission-controller/resource/pod/patch/resource_updates.go` and `pkg/updater` of the VPA at 55c37cd, with
//! their default flags. They were read and not run.

use super::{
    container_policy::{ContainerPolicy, ResourcePolicy},
    read::Vpa,
};
use crate::{document::Field, model::footprint::Size, values::Quantity};

/// A pod within the recommended range is updated only if it is this old, and this far from the recommendation.
pub const SETTLED_POD_SECONDS: i64 = 12 * 3600;
pub const LEAST_CHANGE: f64 = 0.1;

/// What a container gets of one resource.
pub struct Allotment {
    pub request: Quantity,
    pub limit: Option<Quantity>,
}

/// More cpu for a pod that is starting.
#[derive(Clone, Copy)]
pub enum Boost {
    Times(i64),
    Plus(Quantity),
}

impl<'a> Vpa<'a> {
    pub fn policy_of(&self, container: &str) -> &ContainerPolicy<'a> {
        self.named.iter().find(|policy| policy.name.literal() == container).unwrap_or(&self.others)
    }

    /// The `cpu` of the `startupBoost` that applies under a policy. Its own replaces the VPA's.
    pub fn boost_field(&self, policy: &ContainerPolicy<'a>) -> Option<Field<'a>> {
        let holders = policy.item.into_iter().chain([self.root.get("spec")]);
        let boost = holders.map(|holder| holder.get("startupBoost")).find(|boost| boost.is_written())?;
        (!policy.is_off && boost.get("cpu").is_written()).then(|| boost.get("cpu"))
    }

    /// How many of so many pods it disturbs at one time: half, and none below its minimum.
    pub fn updates_at_once(&self, replicas: i64) -> Option<i64> {
        Some(if replicas < self.min_replicas.value? { 0 } else { (replicas / 2).max(1) })
    }
}

impl ResourcePolicy<'_> {
    /// The VPA takes a maximum of 0 for none.
    pub fn cap(&self) -> Option<Quantity> {
        self.max.value.filter(|max| *max != Quantity::ZERO)
    }
}

impl ContainerPolicy<'_> {
    /// `None` if the policy leaves this resource alone.
    pub fn allot(&self, size: &Size, recommended: Quantity) -> Option<Allotment> {
        let resource = self.resources.iter().find(|it| it.name == size.resource && it.is_controlled)?;
        let in_range = size.proportion().zip(size.highest_limit).and_then(|(today, most)| today.request_at(most));
        let mut request = in_range.map_or(recommended, |most| recommended.min(most));
        request = resource.min.value.map_or(request, |min| request.max(min));
        request = resource.cap().map_or(request, |max| request.min(max));
        Some(self.with_limit(size, request))
    }

    /// The limit keeps its ratio to the request. One that the VPA may not move caps the request instead.
    pub fn with_limit(&self, size: &Size, request: Quantity) -> Allotment {
        match size.proportion() {
            Some(today) if self.controls_limits => Allotment { request, limit: today.limit_at(request) },
            Some(today) => Allotment { request: request.min(today.limit), limit: size.limit },
            None => Allotment { request, limit: None },
        }
    }
}

impl Boost {
    pub fn read(cpu: Field) -> Option<Self> {
        match cpu.get("type").text()? {
            "Factor" => cpu.get("factor").literal().parse().ok().map(Self::Times),
            "Quantity" => cpu.get("quantity").literal().parse().ok().map(Self::Plus),
            _ => None,
        }
    }

    /// The cpu request of a new pod, whose usual one would be the size's.
    pub fn request(self, policy: &ContainerPolicy, size: &Size) -> Quantity {
        let boosted = match self {
            Self::Times(factor) => size.request.saturating_mul(factor),
            Self::Plus(more) => size.request.saturating_add(more),
        };
        match policy.with_limit(size, boosted).request {
            // It stays under a fixed limit, so that the pod's QoS class does not change.
            capped if capped < boosted => capped.saturating_sub(Quantity::millis(1)),
            _ => boosted,
        }
    }
}
