//! An Argo Rollout that runs the pod template of a Deployment, through `workloadRef`.

use indoc::indoc;

use super::subject::{Scaled, Subject};
use crate::{
    model::{
        finding::Finding,
        rule::{Reach, Rule, Severity},
    },
    values::text::counted,
};

pub static TARGET_BEHIND_ROLLOUT: Rule = Rule {
    id: "target-behind-rollout",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "An autoscaler targets a Deployment that only supplies the pod template for an Argo Rollout.",
    why: "With `workloadRef` the Rollout runs the pods, so scaling the Deployment does not scale them. A \
        SimpleAutoScaler that changes only the template, such as a cpu request, is right to target the Deployment.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
        spec: {replicas: 0}
        ---
        kind: Rollout
        spec:
          workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout}
        ---
        kind: Deployment
        spec: {replicas: 0}
        ---
        kind: Rollout
        spec:
          workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    "},
};

/// If there is this finding, any other advice about the target would mislead.
pub fn names_lender(subject: &Subject, target: &Scaled) -> Option<Finding> {
    if !subject.claims.selects_pods && subject.claims.replicas().is_none() {
        return None;
    }
    let borrower = subject.neighbourhood.borrowers_of(&target.reference).min_by_key(|entry| &entry.name)?;
    let message = format!("{borrower} runs the pods for the template of {}, and they are not scaled", target.reference);
    let help = format!("target {borrower}, with apiVersion {}", borrower.kind.api_version());
    Some(Finding::new(&TARGET_BEHIND_ROLLOUT, &subject.claims.target.field, message, help).about(borrower))
}

pub static PODS_BEHIND_ROLLOUT: Rule = Rule {
    id: "pods-behind-rollout",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "A Deployment supplies the pod template for an autoscaled Argo Rollout, and still runs pods of its own.",
    why: "Those pods take traffic and quota, and the autoscaler cannot remove them. With `workloadRef.scaleDown` set \
        to `onsuccess` or `progressively` the Rollout removes them itself, but only during its first revision.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout}
        ---
        kind: Deployment
        spec: {replicas: 3}
        ---
        kind: Rollout
        spec:
          workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout}
        ---
        kind: Deployment
        spec: {replicas: 0}
        ---
        kind: Rollout
        spec:
          workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    "},
};

pub fn lender_runs_pods(subject: &Subject, target: &Scaled) -> Option<Finding> {
    subject.claims.replicas()?;
    let source = target.workload?.template_source.as_ref().filter(|source| !source.is_scaled_down)?;
    let count = usize::try_from(target.template?.starting_replicas()?).ok().filter(|count| *count > 0)?;
    let (lender, pods) = (&source.workload, counted(count, "pod"));
    let message = format!("{lender} supplies the template for {}, and still runs {pods} of its own", target.reference);
    let help = "once the Rollout is healthy, set the Deployment's replicas to 0";
    Some(Finding::new(&PODS_BEHIND_ROLLOUT, &subject.claims.target.field, message, help).about(lender))
}
