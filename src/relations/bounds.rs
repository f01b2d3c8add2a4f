//! The bounds of a field that is multiplied, against the workload's values today.

use std::cell::LazyCell;

use foldhash::HashSet;
use indoc::indoc;

use super::subject::{Scaled, Subject};
use crate::model::{
    claims::{Containers, Slot, UpdateMode, Write},
    finding::{Finding, Findings},
    kind::Reference,
    rule::{Reach, Rule, Severity},
    workload::{Amount, Side, Workload},
};

pub fn check(subject: &Subject, target: &Scaled, findings: &mut Findings) {
    let Some(workload) = target.workload else { return };
    let written_slots = LazyCell::new(|| subject.claims.writes.iter().map(|write| &write.slot).collect::<HashSet<_>>());
    for write in subject.claims.writes.iter().filter(|write| write.mode == UpdateMode::Multiplies) {
        findings.extend(excluded_current_value(write, &target.reference, workload));
        findings.extend(maximum_above_limit(write, workload, |slot| written_slots.contains(slot)));
    }
}

pub static BOUNDS_EXCLUDE_CURRENT_VALUE: Rule = Rule {
    id: "bounds-exclude-current-value",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "The value that a SimpleAutoScaler's policy scales is outside the policy's bounds today, or is not set at \
        all.",
    why: "If a Deployment has 8 replicas and the policy has the default maximum of 2, the first change drops it to 2, \
        whatever the load. If the request or limit is not set, the policy has nothing to multiply.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {field: spec.replicas, type: replicas}
        ---
        kind: Deployment
        spec: {replicas: 8}
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {field: spec.replicas, type: replicas, update: {maxAllowed: 20}}
        ---
        kind: Deployment
        spec: {replicas: 8}
    "},
};

fn excluded_current_value(write: &Write, target: &Reference, workload: &Workload) -> Option<Finding> {
    let current = match write.slot.value_in(workload) {
        Amount::Unknown => return None,
        Amount::Is(current) => current,
        Amount::Unset => {
            let message = format!("{target} does not set {}, so there is nothing to multiply", write.slot);
            return Some(Finding::new(
                &BOUNDS_EXCLUDE_CURRENT_VALUE,
                &write.field,
                message,
                "give the workload a starting value",
            ));
        }
    };
    let (which, bound) = match (&write.min, &write.max) {
        (Some(min), _) if current < min.value => ("minimum", min),
        (_, Some(max)) if current > max.value => ("maximum", max),
        _ => return None,
    };
    let (current, value, note) = (write.slot.show(current), write.slot.show(bound.value), bound.provenance.note());
    let message = format!("{target} has {current} today, so the first change jumps to the {which} {value}{note}");
    let help = format!("set a {which} that includes {current}");
    Some(Finding::new(&BOUNDS_EXCLUDE_CURRENT_VALUE, &bound.field, message, help).about(value))
}

pub static BOUND_EXCEEDS_LIMIT: Rule = Rule {
    id: "bound-exceeds-limit",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "An autoscaler may raise a container's request above its limit, or raise the limit above a LimitRange's \
        `max`.",
    why: "The API server refuses a request above the limit, so a SimpleAutoScaler fails just when load is high. This \
        is not reported if another of its policies scales the limit too. A VPA does not fail, but never reaches its \
        maximum. With `RequestsOnly` it stops at the limit. Otherwise it raises the limit along with the request, and \
        stops where the limit reaches the LimitRange's `max`.",
    bad: indoc! {r#"
        kind: SimpleAutoScaler
        spec:
          policy:
          - update: {maxAllowed: "2"} # for the cpu request
        ---
        kind: Deployment
        spec:
          template:
            spec:
              containers:
              - resources: {limits: {cpu: 500m}}
    "#},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - update: {maxAllowed: 500m} # for the cpu request
        ---
        kind: Deployment
        spec:
          template:
            spec:
              containers:
              - resources: {limits: {cpu: 500m}}
    "},
};

fn maximum_above_limit(write: &Write, workload: &Workload, is_written: impl Fn(&Slot) -> bool) -> Option<Finding> {
    let Slot::Resource { containers: containers @ Containers::One(_), side: Side::Request, resource } = &write.slot
    else {
        return None;
    };
    let max = write.max.as_ref()?;
    let limit_slot = Slot::Resource { containers: containers.clone(), side: Side::Limit, resource: resource.clone() };
    let limit = limit_slot.value_in(workload).known()?;
    // A limit that another policy scales may rise with the request.
    (max.value > limit && !is_written(&limit_slot)).then(|| {
        let (value, note) = (max.value, max.provenance.note());
        let message = format!(
            "the maximum {value}{note} is above the container's limit of {limit}, and the API server refuses a request above the limit"
        );
        let help = format!("lower the maximum to {limit}, or raise the limit");
        Finding::new(&BOUND_EXCEEDS_LIMIT, &max.field, message, help).about(value)
    })
}
