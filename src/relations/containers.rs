//! An autoscaler against the containers of its target.

use foldhash::HashMap;
use indoc::indoc;

use super::subject::{Scaled, Subject};
use crate::{
    model::{
        claims::Utilization,
        finding::{Finding, Findings},
        rule::{Reach, Rule, Severity},
        view::Coverage,
        workload::{Amount, Container, ContainerRef, Phase, Pod, Side},
    },
    values::{
        Quantity,
        text::{self, quoted},
    },
};

/// A message lists no more containers than this.
const MAX_NAMES: usize = 4;
/// A misspelt name is compared with so many containers.
const MAX_SUGGESTION_CANDIDATES: usize = 32;

pub static MISSING_REQUESTS: Rule = Rule {
    id: "missing-requests",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "An autoscaler scales on cpu or memory utilization, and a container has no request for that resource.",
    why: "Utilization is a percentage of the request, so one container without it makes the metric fail for the whole \
        workload. That includes native sidecars. A limit, a LimitRange default or a pod-level request can stand in \
        for the request.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler # on cpu utilization
        ---
        kind: Deployment
        spec:
          template:
            spec:
              containers:
              - {name: app, resources: {requests: {cpu: 100m}}}
              - {name: proxy}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler # on cpu utilization
        ---
        kind: Deployment
        spec:
          template:
            spec:
              containers:
              - {name: app, resources: {requests: {cpu: 100m}}}
              - {name: proxy, resources: {requests: {cpu: 10m}}}
    "},
};

pub fn check_requests(subject: &Subject, target: &Scaled, findings: &mut Findings) {
    let Some(pod) = target.pod else { return };
    let mut lacking_by_resource = HashMap::default();
    let failing = subject.claims.reads.iter().filter_map(|read| {
        let lacking = match &read.container {
            Some(_) => lacking_requests(subject, pod, read),
            None => lacking_by_resource
                .entry(&read.resource)
                .or_insert_with(|| lacking_requests(subject, pod, read))
                .clone(),
        };
        Some((read, lacking?))
    });
    let failing: Vec<_> = failing.collect();
    let effect = if failing.len() < subject.claims.metric_count {
        "this metric fails and the workload never scales down"
    } else {
        "the workload is not scaled at all"
    };
    for (read, containers) in failing {
        let resource = text::plain(&read.resource);
        let message = format!("{} has no {resource} request for {containers}, so {effect}", target.reference);
        let caveat =
            if subject.limit_range_coverage() == Coverage::Complete { "" } else { ", unless a LimitRange supplies it" };
        let help = format!("set resources.requests.{resource}{caveat}");
        findings.add(Finding::new(&MISSING_REQUESTS, &read.field, message, help).about(containers));
    }
}

/// The containers that keep a utilization from being computed, in words.
fn lacking_requests(subject: &Subject, pod: &Pod, read: &Utilization) -> Option<String> {
    let amount = |container: &Container| subject.admitted_amount(container, Side::Request, &read.resource);
    let is_zero = |container: &Container| amount(container) == Amount::Is(Quantity::ZERO);
    if let Some(name) = &read.container {
        let container = pod.find(&ContainerRef::Named(name.clone())).filter(|found| found.phase != Phase::Init)?;
        return (is_zero(container) || amount(container) == Amount::Unset).then(|| names([container].into_iter()));
    }
    if pod.resources.effective(Side::Request, &read.resource) != Amount::Unset
        || !subject.neighbourhood.spend(pod.containers.len())
    {
        return None;
    }
    // A request of zero is harmless while another container adds to the sum.
    let is_sum_zero = pod.running().all(is_zero);
    let mut lacking = pod.running().filter(|container| is_sum_zero || amount(container) == Amount::Unset).peekable();
    lacking.peek().is_some().then(|| names(lacking))
}

pub static CONTAINER_NOT_FOUND: Rule = Rule {
    id: "container-not-found",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "An autoscaler names a container that its workload does not have.",
    why: "The metric fails, or the policy or `envSourceContainerName` does nothing. It is a warning because the \
        container may be injected, or come with the next deploy.",
    bad: indoc! {"
        kind: ScaledObject
        spec:
          scaleTargetRef: {envSourceContainerName: application}
        ---
        kind: Deployment # with the container app
    "},
    good: indoc! {"
        kind: ScaledObject
        spec:
          scaleTargetRef: {envSourceContainerName: app}
        ---
        kind: Deployment # with the container app
    "},
};

pub fn check_names(subject: &Subject, target: &Scaled, findings: &mut Findings) {
    let Some(pod) = target.pod else { return };
    // A path can reach an init container. A running pod has none to measure.
    let is_usable = |found: &Container| found.phase != Phase::Init || !subject.claims.selects_pods;
    let mut help = None;
    for (container, field) in
        subject.claims.containers.iter().filter(|(container, _)| !pod.find(container).is_some_and(is_usable))
    {
        let candidates = pod.containers.iter().take(MAX_SUGGESTION_CANDIDATES).filter(|it| it.phase != Phase::Init);
        let near = match container {
            ContainerRef::Named(name) => findings.suggest(name, candidates.map(|container| container.name.as_str())),
            _ => None,
        };
        let help = help.get_or_insert_with(|| {
            format!("it has {}; ignore this if the container is injected", names(pod.running()))
        });
        let message = format!("{} has no {container}, so this setting cannot work", target.reference);
        let help = near.map_or_else(|| help.clone(), text::did_you_mean);
        findings.add(Finding::new(&CONTAINER_NOT_FOUND, field, message, help).about(container));
    }
}

fn names<'a>(containers: impl Iterator<Item = &'a Container>) -> String {
    let mut names: Vec<String> =
        containers.take(MAX_NAMES + 1).map(|container| quoted(&container.name).to_string()).collect();
    if let Some(last) = names.get_mut(MAX_NAMES) {
        *last = "others".into();
    }
    format!("container{} {}", if names.len() == 1 { "" } else { "s" }, text::listed(&names, "and"))
}
