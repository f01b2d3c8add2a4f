//! The VerticalPodAutoscaler, from VPA 1.3 to 1.7: what its CRD and its admission controller refuse, and what it claims.

mod boost;
mod container_policy;
mod controller;
mod dials;
mod explain;
mod fields;
mod read;
mod update_policy;

use std::sync::Arc;

use container_policy::ContainerPolicy;
use read::Vpa;
use update_policy::VpaMode;

use super::{
    api_kinds::VPA,
    dials::Control,
    explanation::{Explanation, Question},
    family::{Autoscaler, Family, Inputs, Kind},
    reader::Reader,
    status::Status,
};
use crate::{
    model::{
        claims::{Claims, Containers, Slot, UpdateMode, Write},
        finding::Findings,
        object::Object,
        view::{Content, Origin},
        workload::{ContainerRef, Side},
    },
    values::Name,
};

pub(super) static FAMILY: Family = Family {
    title: "VerticalPodAutoscaler",
    kinds: &[Kind {
        removed_versions: &["autoscaling.k8s.io/v1beta1", "autoscaling.k8s.io/v1beta2"],
        // It chose pods by a selector, and had no target.
        reshaped_versions: &["autoscaling.k8s.io/v1beta1"],
        ..Kind::autoscaler(&VPA, read)
    }],
    rules: &[&update_policy::DEPRECATED_UPDATE_MODE],
};

fn read<'a>(object: &Object<'a>, _: Inputs<'a>, reader: &mut Reader) -> Box<dyn Autoscaler + 'a> {
    Box::new(Vpa::read(object, reader))
}

impl Autoscaler for Vpa<'_> {
    fn check(&self, findings: &mut Findings) {
        for policy in self.named.iter().chain([&self.others]) {
            policy.check(self.webhook_doubt, findings);
        }
    }

    fn content(&self) -> Content {
        self.claims().into()
    }

    fn controls(&self, _: Origin) -> Vec<Control<'_>> {
        dials::controls(self)
    }

    fn explain(&self, question: &Question) -> Explanation {
        explain::explain(self, question)
    }

    fn describe_status(&self, status: &Status) -> Vec<String> {
        explain::describe_status(self, status)
    }
}

impl Vpa<'_> {
    fn claims(&self) -> Option<Claims> {
        let mut claims = Claims::new(self.target.claim()?);
        let field = claims.target.field.clone();
        let is_active = self.mode.is_some_and(|mode| mode != VpaMode::Off);
        // A pod goes to one VPA whole, and a boost enters that contest in any mode.
        if is_active || self.has_boost || self.named.iter().chain([&self.others]).any(|policy| policy.has_boost) {
            let mode = if is_active { UpdateMode::Sets } else { UpdateMode::BehindGate };
            claims.writes.push(Write::unbounded(Slot::PodSize, mode, field.clone()));
        }
        claims.needs_topmost_owner = true;
        if matches!(self.mode, Some(VpaMode::Recreate | VpaMode::InPlaceOrRecreate)) {
            claims.evicts_from = self.min_replicas.bound().map(Box::new);
        }
        let container = |policy: &ContainerPolicy| ContainerRef::Named(policy.name.literal().into());
        claims.containers = self.named.iter().map(|policy| (container(policy), policy.name.path())).collect();
        let mut names: Vec<Name> = self.named.iter().map(|policy| policy.name.literal().into()).collect();
        names.sort_unstable();
        let named = self.named.iter().map(|policy| (Containers::One(container(policy)), policy));
        for (containers, policy) in named.chain([(Containers::AllExcept(Arc::from(names)), &self.others)]) {
            let sides: &[Side] = if policy.controls_limits { &[Side::Request, Side::Limit] } else { &[Side::Request] };
            for resource in &policy.resources {
                let is_boosted = resource.name == "cpu" && !policy.is_off && (self.has_boost || policy.has_boost);
                let is_sized = is_active && resource.is_controlled;
                if !is_boosted && !is_sized {
                    continue;
                }
                for &side in sides {
                    let slot = Slot::Resource { containers: containers.clone(), side, resource: resource.name.into() };
                    let max =
                        if side == Side::Request && is_sized { resource.cap().and(resource.max.bound()) } else { None };
                    claims
                        .writes
                        .push(Write { max, ..Write::unbounded(slot, UpdateMode::OverridesInPods, field.clone()) });
                }
            }
        }
        Some(claims)
    }
}
