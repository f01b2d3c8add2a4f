//! The right key in the wrong place.

use indoc::indoc;

use super::annotations::{DOMAIN, foreign_domain};
use crate::{
    document::Field,
    model::{
        finding::{Doubt, Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
};

pub static MISPLACED_ANNOTATION: Rule = Rule {
    id: "misplaced-annotation",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A Knative autoscaling annotation is not in `spec.template.metadata.annotations`.",
    why: "Knative refuses one in a Service's or Configuration's own `metadata`. It ignores one among the labels, or \
        directly under the template's `metadata`, and those two are warnings.",
    bad: indoc! {r#"
        kind: Service
        metadata:
          annotations: {autoscaling.knative.dev/min-scale: "1"}
    "#},
    good: indoc! {r#"
        kind: Service
        spec:
          template:
            metadata:
              annotations: {autoscaling.knative.dev/min-scale: "1"}
    "#},
};

const MOVE_TO_TEMPLATE: &str = "move it to spec.template.metadata.annotations";

/// Judges a Service's or Configuration's own metadata.
pub fn check_owner(metadata: Field, findings: &mut Findings) {
    for (key, field) in metadata.get("annotations").entries().filter(|(_, field)| field.is_written()) {
        if key.starts_with(DOMAIN) {
            let message = "Knative refuses autoscaling annotations outside the template";
            findings.add(Finding::new(&MISPLACED_ANNOTATION, field, message, MOVE_TO_TEMPLATE));
        } else {
            findings.extend(foreign_domain(key, field));
        }
    }
    check_ignored(metadata.get("labels"), MOVE_TO_TEMPLATE, findings);
}

/// Judges the metadata whose annotations Knative reads.
pub fn check_carrier(metadata: Field, findings: &mut Findings) {
    for map in [metadata, metadata.get("labels")] {
        check_ignored(map, "move it into the annotations of the same metadata", findings);
    }
}

fn check_ignored(map: Field, help: &'static str, findings: &mut Findings) {
    for (_, field) in map.entries().filter(|(key, _)| key.starts_with(DOMAIN)) {
        let message = "Knative reads this key only as an annotation, so it has no effect here";
        findings.add(Finding::new(&MISPLACED_ANNOTATION, field, message, help).with_doubt(Doubt::Tolerated));
    }
}
