//! A workload's manifest against the autoscaler that sets its replicas.

use indoc::indoc;

use crate::{
    model::{
        finding::Finding,
        rule::{Reach, Rule, Severity},
        view::{Entry, Neighbourhood},
    },
    values::FieldPath,
};

pub static REPLICAS_IN_MANIFEST: Rule = Rule {
    id: "replicas-in-manifest",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "The manifest of an autoscaled workload sets `spec.replicas`.",
    why: "Every apply resets the count to that number. Remove the field, and expect that the apply which removes it \
        can drop the count to 1, once. Objects exported from a cluster always have the field, so one with a \
        `resourceVersion` is not reported.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
        spec: {replicas: 3}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
    "},
};

/// For files only, since a live object always has the field. `replicas` is that field of the workload's manifest.
pub fn check_pinned_replicas<'a>(
    entry: &'a Entry,
    replicas: &FieldPath,
    neighbourhood: &Neighbourhood<'a>,
) -> Option<Finding> {
    let workload = entry.workload()?;
    let (count, reference) = (workload.replicas?, entry.reference());
    // The count of a workload that only lends its template is meant to be pinned, at zero.
    if neighbourhood.borrowers_of(&reference).next().is_some() {
        return None;
    }
    let autoscaler = neighbourhood
        .autoscalers_of(&reference, Some(&workload.labels))
        .filter(|other| other.claims().is_some_and(|claims| claims.replicas().is_some() && claims.makes.is_none()))
        .min_by_key(|other| (other.metadata.controller.is_some(), &other.name))?;
    let message = format!("{autoscaler} sets the replicas, and every apply resets them to {count}");
    let help = "remove spec.replicas; the apply that removes it can drop the count to 1, once";
    Some(Finding::new(&REPLICAS_IN_MANIFEST, replicas, message, help).against(autoscaler))
}
