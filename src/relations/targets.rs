//! Targets that exist, and that the autoscaler still cannot scale.

use indoc::indoc;

use super::subject::{Scaled, Subject};
use crate::{
    model::{
        claims::HpaRole,
        finding::{Finding, Findings},
        kind::{GroupKind, Reference},
        known_kinds::DEPLOYMENT,
        rule::{Reach, Rule, Severity},
    },
    values::{Quantity, text},
};

pub fn check(subject: &Subject, target: &Scaled, findings: &mut Findings) {
    findings.extend(no_scale_subresource(subject, target));
    findings.extend(not_topmost(subject, target));
    findings.extend(off_at_zero(subject, target));
}

pub static NO_SCALE_SUBRESOURCE: Rule = Rule {
    id: "no-scale-subresource",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "An HPA, a ScaledObject or a VPA targets a custom kind that has no scale subresource.",
    why: "All three find the pods through that subresource, so nothing is scaled or recommended. scalegate learns \
        about the kind from the cluster, or from its CustomResourceDefinition among the files.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {apiVersion: example.com/v1, kind: Broker}
        ---
        kind: CustomResourceDefinition
        spec:
          group: example.com
          names: {kind: Broker}
          versions:
          - {name: v1}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {apiVersion: example.com/v1, kind: Broker}
        ---
        kind: CustomResourceDefinition
        spec:
          group: example.com
          names: {kind: Broker}
          versions:
          - {name: v1, subresources: {scale: {specReplicasPath: .spec.replicas}}}
    "},
};

fn no_scale_subresource(subject: &Subject, target: &Scaled) -> Option<Finding> {
    let kind = &target.reference.kind;
    (subject.claims.selects_pods && subject.neighbourhood.has_scale(kind) == Some(false)).then(|| {
        let message =
            format!("the kind {} has no scale subresource, so its pods are never found", text::plain(&kind.kind));
        let help = "target the workload that it creates, or add subresources.scale to its CRD";
        Finding::new(&NO_SCALE_SUBRESOURCE, &subject.claims.target.field, message, help).about(&kind.kind)
    })
}

pub static TARGET_NOT_TOPMOST: Rule = Rule {
    id: "target-not-topmost",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "A VPA targets a workload that is owned by another scalable object, such as an operator's custom resource.",
    why: "The VPA acts on a pod only if it targets the pod's topmost scalable owner, so this one does nothing. An \
        owner without a scale subresource does not count.",
    bad: indoc! {"
        kind: VerticalPodAutoscaler
        ---
        kind: Deployment
        metadata:
          ownerReferences:
          - {apiVersion: example.com/v1, kind: Broker, name: web, controller: true}
        ---
        kind: CustomResourceDefinition
        spec:
          group: example.com
          names: {kind: Broker}
          versions:
          - {name: v1, subresources: {scale: {specReplicasPath: .spec.replicas}}}
    "},
    good: indoc! {"
        kind: VerticalPodAutoscaler
        spec:
          targetRef: {apiVersion: example.com/v1, kind: Broker}
    "},
};

fn not_topmost(subject: &Subject, target: &Scaled) -> Option<Finding> {
    if !subject.claims.needs_topmost_owner {
        return None;
    }
    let owner = match target.entry {
        Some(entry) => Reference::clone(entry.metadata.controller.as_ref()?),
        None => deployment_behind(subject, &target.reference)?,
    };
    let is_built_in_workload = ["apps", "batch"].contains(&owner.kind.group.as_str());
    (is_built_in_workload || subject.neighbourhood.has_scale(&owner.kind)?).then(|| {
        let message =
            format!("{} is owned by {owner}, and the VPA acts only on the topmost scalable owner", target.reference);
        Finding::new(&TARGET_NOT_TOPMOST, &subject.claims.target.field, message, format!("target {owner}")).about(owner)
    })
}

/// We read no ReplicaSets, but a Deployment names its own after itself and a hash.
fn deployment_behind(subject: &Subject, target: &Reference) -> Option<Reference> {
    const HASH_ALPHABET: &str = "bcdfghjklmnpqrstvwxz2456789";
    let (name, hash) = target.name.rsplit_once('-')?;
    let is_replica_set = target.kind == GroupKind::new("apps/v1", "ReplicaSet");
    let is_hash = (6..=10).contains(&hash.len()) && hash.chars().all(|character| HASH_ALPHABET.contains(character));
    let deployment = DEPLOYMENT.named(name);
    (is_replica_set && is_hash && subject.neighbourhood.get(&deployment).is_some()).then_some(deployment)
}

pub static TARGET_AT_ZERO: Rule = Rule {
    id: "target-at-zero",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "An HPA's target has 0 replicas, although the HPA's minimum is higher.",
    why: "Kubernetes takes 0 as a deliberate stop, and turns the HPA off until somebody scales the workload up. KEDA \
        and Knative wake their workloads themselves, so they are not reported.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
        spec: {replicas: 0}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
    "},
};

fn off_at_zero(subject: &Subject, target: &Scaled) -> Option<Finding> {
    let claims = subject.claims;
    let is_plain_hpa = !claims.names_a_maker() && matches!(claims.hpa, Some(HpaRole::Is { .. }));
    let is_off = target.workload?.replicas == Some(0) && claims.replicas()?.min.as_ref()?.value > Quantity::ZERO;
    // Flagger parks a canary at zero between releases, beside a copy of this name that serves.
    let primary =
        || Reference { name: format!("{}-primary", target.reference.name).into(), ..target.reference.clone() };
    (is_plain_hpa && is_off && subject.neighbourhood.get(&primary()).is_none()).then(|| {
        let message = format!("{} has 0 replicas, so the HPA is off, whatever its minimum", target.reference);
        Finding::new(&TARGET_AT_ZERO, &claims.target.field, message, "to turn it on again, scale the workload to 1")
    })
}
