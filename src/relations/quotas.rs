//! An autoscaler's maximum against the namespace's quotas.

use indoc::indoc;

use super::subject::{Scaled, Subject};
use crate::{
    model::{
        built_in_kinds::RESOURCE_QUOTA,
        claims::Provenance,
        finding::{Finding, Findings},
        rule::{Reach, Rule, Severity},
        view::Content,
        workload::{Amount, Phase, Pod, Side},
    },
    values::{Quantity, text},
};

pub static MAX_EXCEEDS_QUOTA: Rule = Rule {
    id: "max-exceeds-quota",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "A written maximum, times one pod, exceeds a ResourceQuota or the share of it that `--quota-share` allows.",
    why: "Pods are refused at peak load, and a full quota also stalls rollouts. Quotas with scopes and default \
        maximums are not judged.",
    bad: indoc! {r#"
        kind: HorizontalPodAutoscaler
        spec: {maxReplicas: 10}
        ---
        kind: Deployment
        ---
        kind: ResourceQuota
        spec:
          hard: {pods: "8"}
    "#},
    good: indoc! {r#"
        kind: HorizontalPodAutoscaler
        spec: {maxReplicas: 8}
        ---
        kind: Deployment
        ---
        kind: ResourceQuota
        spec:
          hard: {pods: "8"}
    "#},
};

pub fn check(subject: &Subject, target: &Scaled, findings: &mut Findings) {
    let share = subject.quota_share;
    let Some(max) = subject.claims.replicas().and_then(|write| write.max.as_ref()) else { return };
    let Some(replicas) = max.value.to_whole() else { return };
    // Nobody chose a default, and a replica of a custom kind need not be one pod.
    if max.provenance != Provenance::Written || target.reference.kind.group != "apps" {
        return;
    }
    let steps_per_key = target.pod.map_or(1, |pod| pod.containers.len());
    for quota in subject.neighbourhood.all(&RESOURCE_QUOTA) {
        let Content::Quota(limits) = &quota.content else { continue };
        for (key, hard) in limits.iter().take_while(|_| subject.neighbourhood.spend(steps_per_key)) {
            let Some((resource, each)) = use_of_one_pod(subject, target.pod, key) else { continue };
            let (needed, allowed) =
                (each.saturating_mul(replicas), share.and_then(|share| share.scale(*hard, resource)).unwrap_or(*hard));
            if needed > allowed {
                let part = share.map(|share| format!(" (a share of {share} of {hard})")).unwrap_or_default();
                let key = text::plain(key);
                let message = format!(
                    "{replicas} replicas need {needed} of {key}, and {quota} allows {allowed}{part}, so pods will be refused"
                );
                let finding =
                    Finding::new(&MAX_EXCEEDS_QUOTA, &max.field, message, "lower the maximum, or raise the quota");
                findings.add(finding.about(format_args!("{quota} {key} {replicas}")));
            }
        }
    }
}

/// The resource that a quota's key counts, and how much of it one pod is known to take.
fn use_of_one_pod<'a>(subject: &Subject, pod: Option<&Pod>, key: &'a str) -> Option<(&'a str, Quantity)> {
    let (side, resource) = match (key, key.split_once('.')) {
        ("pods" | "count/pods", _) => return Some(("pods", Quantity::whole(1))),
        ("cpu" | "memory" | "ephemeral-storage", _) => (Side::Request, key),
        (_, Some(("requests", resource))) => (Side::Request, resource),
        (_, Some(("limits", resource))) => (Side::Limit, resource),
        _ if key.starts_with("hugepages-") => (Side::Request, key),
        _ => return None,
    };
    let pod = pod?;
    if let Amount::Is(amount) = pod.resources.get(side, resource) {
        return Some((resource, amount));
    }
    // An init container runs alone, beside the sidecars that started before it.
    let (mut running, mut sidecars, mut peak_of_init) = (Quantity::ZERO, Quantity::ZERO, Quantity::ZERO);
    for container in &pod.containers {
        let amount = subject.admitted_amount(container, side, resource).known().unwrap_or(Quantity::ZERO);
        match container.phase {
            Phase::Main => running = running.saturating_add(amount),
            Phase::Sidecar => sidecars = sidecars.saturating_add(amount),
            Phase::Init => peak_of_init = peak_of_init.max(amount.saturating_add(sidecars)),
        }
    }
    let total = running.saturating_add(sidecars).max(peak_of_init);
    match pod.resources.effective(side, resource) {
        Amount::Is(pod_limit) if total == Quantity::ZERO => Some((resource, pod_limit)),
        _ => Some((resource, total)),
    }
}
