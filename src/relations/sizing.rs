//! An autoscaler that sizes pods as they start, against its workload and the namespace's limits.

use foldhash::{HashMap, HashSet};
use indoc::indoc;

use super::{
    bounds::BOUND_EXCEEDS_LIMIT,
    quotas::{MAX_EXCEEDS_QUOTA, for_each_limit},
    subject::{Scaled, Subject},
};
use crate::{
    model::{
        claims::{Bound, Provenance, Slot, UpdateMode, Write},
        finding::{Doubt, Finding, Findings},
        footprint::Proportion,
        known_kinds::LIMIT_RANGE,
        rule::{Reach, Rule, Severity},
        view::{Content, QuotaKey},
        workload::{Amount, Container, Pod, Side},
    },
    values::{
        Quantity,
        text::{counted, quoted},
    },
};

pub fn check<'a>(subject: &Subject<'a>, target: &Scaled<'a>, findings: &mut Findings) {
    findings.extend(too_few_to_evict(subject, target));
    let Some(pod) = target.pod else { return };
    let mut largest = largest_sizes(subject, pod);
    findings.extend(largest.iter().filter_map(capped_by_own_limit));
    // What a LimitRange holds back never reaches the quota.
    largest.retain(|size| capped_by_limit_range(subject, size).map(|finding| findings.add(finding)).is_none());
    if !largest.is_empty() {
        check_quotas(subject, target, pod, &largest, findings);
    }
}

pub static TOO_FEW_REPLICAS_TO_EVICT: Rule = Rule {
    id: "too-few-replicas-to-evict",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "A VPA resizes pods by evicting them, but the workload has too few replicas for it to evict any.",
    why: "The VPA evicts only from a workload with at least `updatePolicy.minReplicas` pods, which is 2 by default. \
        With fewer, a pod gets its new size only when something else restarts it. If the workload also has a \
        horizontal autoscaler, scalegate compares with that one's maximum.",
    bad: indoc! {"
        kind: VerticalPodAutoscaler
        spec:
          updatePolicy: {updateMode: Recreate}
        ---
        kind: Deployment
        spec: {replicas: 1}
    "},
    good: indoc! {"
        kind: VerticalPodAutoscaler
        spec:
          updatePolicy: {updateMode: Recreate, minReplicas: 1}
        ---
        kind: Deployment
        spec: {replicas: 1}
    "},
};

fn too_few_to_evict<'a>(subject: &Subject<'a>, target: &Scaled<'a>) -> Option<Finding> {
    let fewest = subject.claims.evicts_from.as_ref()?;
    let most = replicas(subject, target, |write| write.max.as_ref())?;
    (most > 0 && Quantity::whole(most) < fewest.value).then(|| {
        let running = counted(most as usize, "replica");
        let message = format!(
            "{} has {running}, and the VPA evicts pods only if there are at least {}",
            target.reference,
            fewest.value.as_count()
        );
        let help = format!("set minReplicas to {most} if a restart is acceptable");
        let doubt = (fewest.provenance == Provenance::Default).then_some(Doubt::Version("the VPA"));
        Finding::new(&TOO_FEW_REPLICAS_TO_EVICT, &fewest.field, message, help).with_doubt(doubt)
    })
}

/// That bound of whichever autoscaler sets the replicas, or else the workload's own count.
fn replicas<'a>(subject: &Subject<'a>, target: &Scaled<'a>, bound: fn(&Write) -> Option<&Bound>) -> Option<i64> {
    match subject.peers(target).find_map(|(_, claims)| claims.replicas()) {
        Some(write) => bound(write)?.value.to_whole(),
        None => target.workload?.starting_replicas(),
    }
}

/// One resource of one container, at the largest request that the autoscaler may give it.
struct LargestSize<'a> {
    container: &'a Container,
    resource: &'a str,
    max: &'a Bound,
    limit: Limit,
}

#[derive(Clone, Copy)]
enum Limit {
    None,
    Fixed(Quantity),
    /// It keeps its ratio to the request, and so grows to this.
    InProportion(Quantity),
}

fn largest_sizes<'a>(subject: &Subject<'a>, pod: &'a Pod) -> Vec<LargestSize<'a>> {
    let writes = || subject.claims.writes.iter().filter(|write| write.mode == UpdateMode::OverridesInPods);
    let slots = std::cell::LazyCell::new(|| writes().map(|write| &write.slot).collect::<HashSet<_>>());
    let mut sizes = Vec::new();
    for write in writes() {
        let (Slot::Resource { containers, side: Side::Request, resource }, Some(max)) = (&write.slot, &write.max)
        else {
            continue;
        };
        let limit_slot =
            Slot::Resource { containers: containers.clone(), side: Side::Limit, resource: resource.clone() };
        let moves_limit = slots.contains(&limit_slot);
        for container in containers.among(pod).take_while(|_| subject.neighbourhood.spend(1)) {
            let amount = |side| subject.admitted_amount(container, side, resource).known();
            let limit = match amount(Side::Limit).filter(|limit| *limit > Quantity::ZERO) {
                Some(limit) if moves_limit => amount(Side::Request)
                    .and_then(|request| Proportion { resource, request, limit }.limit_at(max.value))
                    .map_or(Limit::None, Limit::InProportion),
                limit => limit.map_or(Limit::None, Limit::Fixed),
            };
            sizes.push(LargestSize { container, resource, max, limit });
        }
    }
    sizes
}

fn capped_by_own_limit(&LargestSize { container, resource, max, limit }: &LargestSize) -> Option<Finding> {
    let Limit::Fixed(limit) = limit else { return None };
    (max.value > limit).then(|| {
        let (value, name) = (max.value, quoted(&container.name));
        let message =
            format!("container {name} keeps its {resource} limit of {limit}, so the maximum {value} is never reached");
        let help = "raise the limit, or set controlledValues to RequestsAndLimits";
        Finding::new(&BOUND_EXCEEDS_LIMIT, &max.field, message, help).about(format_args!("{name} {value}"))
    })
}

fn capped_by_limit_range(subject: &Subject, size: &LargestSize) -> Option<Finding> {
    let &LargestSize { container, resource, max, limit: Limit::InProportion(limit) } = size else { return None };
    let (range, allowed) = subject.neighbourhood.all(&LIMIT_RANGE).find_map(|entry| match &entry.content {
        Content::ContainerRange(range) => {
            Some((entry, range.max.get(Side::Limit, resource).known().filter(|it| limit > *it)?))
        }
        _ => None,
    })?;
    let (value, name) = (max.value, quoted(&container.name));
    let message = format!(
        "at the maximum {value}, the {resource} limit of container {name} grows to {limit}, and {range} allows {allowed}"
    );
    let help = "lower the maximum, or bring the limit nearer to the request";
    Some(Finding::new(&BOUND_EXCEEDS_LIMIT, &max.field, message, help).about(format_args!("{name} {value}")))
}

fn check_quotas<'a>(
    subject: &Subject<'a>,
    target: &Scaled<'a>,
    pod: &Pod,
    largest: &[LargestSize],
    findings: &mut Findings,
) {
    let count = replicas(subject, target, |write| write.min.as_ref()).unwrap_or(1);
    let sizes: HashMap<_, _> =
        largest.iter().map(|size| ((size.container.name.as_str(), size.resource), size)).collect();
    for_each_limit(subject, Some(pod), |limit| {
        let QuotaKey::Resource(side, resource) = limit.key else { return };
        let size_of = |container: &Container| sizes.get(&(container.name.as_str(), resource)).copied();
        let grown = |container: &Container| {
            size_of(container).and_then(|size| match (side, size.limit) {
                (Side::Request, Limit::Fixed(fixed)) => Some(size.max.value.min(fixed)),
                (Side::Request, _) => Some(size.max.value),
                (Side::Limit, Limit::InProportion(limit)) => Some(limit),
                (Side::Limit, _) => None,
            })
        };
        let Some(first) = pod.containers.iter().filter(|container| grown(container).is_some()).find_map(size_of) else {
            return;
        };
        let amount = |it: &Container| grown(it).map_or_else(|| subject.admitted_amount(it, side, resource), Amount::Is);
        let needed = pod.total(side, resource, amount).saturating_mul(count);
        if needed > limit.allowed {
            let (pods, cause) = (
                counted(count as usize, "pod"),
                if side == Side::Limit { ", with limits raised in proportion" } else { "" },
            );
            let message = format!("at their maximum size{cause}, {pods} would need {}", limit.exceeded_by(needed));
            let finding =
                Finding::new(&MAX_EXCEEDS_QUOTA, &first.max.field, message, "lower the maximum, or raise the quota");
            findings.add(finding.about(limit));
        }
    });
}
