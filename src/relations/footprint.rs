//! Measures what an autoscaler's replicas take of their namespace, for `explain`.

use super::{
    quotas::for_each_limit,
    subject::{Scaled, Subject},
};
use crate::{
    model::{
        footprint::{Footprint, Room, Size},
        known_kinds::LIMIT_RANGE,
        view::{Content, QuotaKey},
        workload::{Amount, Container, Pod, Side},
    },
    values::Quantity,
};

pub fn footprint(subject: &Subject) -> Footprint {
    let targets = subject.scaled_objects();
    let [target] = &targets[..] else { return Footprint::default() };
    let request = |resource| total(subject, target.pod?, Side::Request, resource);
    Footprint {
        replicas: target.workload.and_then(|workload| workload.replicas),
        cpu: request("cpu"),
        memory: request("memory"),
        pods_each: subject.claims.makes.as_ref().map(|makes| makes.pods_each.max(1)),
        room: room(subject, target),
        sizes: target.pod.map(|pod| sizes(subject, pod)).unwrap_or_default(),
    }
}

fn total(subject: &Subject, pod: &Pod, side: Side, resource: &str) -> Option<Quantity> {
    let amount = |container: &Container| subject.admitted_amount(container, side, resource);
    pod.running().all(|container| amount(container) != Amount::Unknown).then(|| pod.total(side, resource, amount))
}

fn room(subject: &Subject, target: &Scaled) -> Option<Room> {
    let mut tightest: Option<Room> = None;
    for_each_limit(subject, target.pod, |limit| {
        let each = match limit.key {
            QuotaKey::Pods => Some(Quantity::whole(1)),
            QuotaKey::Resource(side, resource) => target.pod.and_then(|pod| total(subject, pod, side, resource)),
        };
        // A workload that we do not see may be one of the others, under another name.
        let others = target.entry.map(|own| subject.neighbourhood.sums_of_minimums(Some(own))(limit.key));
        let free = limit.allowed.saturating_sub(others.unwrap_or(Quantity::ZERO));
        let Some(pods) = each.and_then(|each| Quantity::whole(1).in_proportion(free, each)) else { return };
        let pods = (pods.approximate() as i64).max(0);
        if tightest.as_ref().is_none_or(|room| pods < room.pods) {
            tightest = Some(Room { pods, quota: limit.to_string() });
        }
    });
    tightest
}

fn sizes(subject: &Subject, pod: &Pod) -> Vec<Size> {
    let highest_limit = |resource| {
        let ranges = subject.neighbourhood.all(&LIMIT_RANGE).filter_map(|entry| match &entry.content {
            Content::ContainerRange(range) => range.max.get(Side::Limit, resource).known(),
            _ => None,
        });
        ranges.min()
    };
    let resources = ["cpu", "memory"].map(|resource| (resource, highest_limit(resource)));
    let sizes_of = |container: &Container| {
        resources.map(|(resource, highest_limit)| {
            let amount =
                |side| subject.admitted_amount(container, side, resource).known().filter(|it| *it > Quantity::ZERO);
            let (request, limit) = (amount(Side::Request)?, amount(Side::Limit));
            Some(Size { container: container.name.clone(), resource, request, limit, highest_limit })
        })
    };
    pod.main_containers().flat_map(sizes_of).flatten().collect()
}
