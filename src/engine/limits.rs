//! The limits on one object, which bound the time and memory of a review.

use indoc::indoc;

use crate::{
    document::{Field, json::MAX_VALUES},
    model::{
        finding::{Finding, MAX_FINDINGS},
        kind::Role,
        object::Object,
        rule::{Reach, Rule, Severity},
    },
};

/// Of any one list or map.
const MAX_ENTRIES: usize = 10_000;

pub static OBJECT_TOO_LARGE: Rule = Rule {
    id: "object-too-large",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "An autoscaler is too large to check: a list or map in its `spec` has over 10,000 entries, or it has over \
        300,000 values or 100,000 findings.",
    why: "These limits bound the time and memory that one request can take. Such an object gets no defaults and no \
        other finding. If it is already stored, it can still be updated and deleted. The webhook also refuses an \
        autoscaler that is over 7 MiB as JSON; a stored one of that size can only be made smaller or deleted.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {type: cpu} # 10001 times
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {type: cpu}
    "},
};

pub fn too_many_values(role: Role, object: &Object) -> Option<Finding> {
    if object.root.value_count() > MAX_VALUES {
        return Some(too_large(object.spec(), format!("the object holds more than {MAX_VALUES} values")));
    }
    // The view keeps a workload's labels, and nothing of an autoscaler's.
    let limited = if role == Role::Autoscaler { object.spec() } else { object.root };
    let (field, count) = limited.find_longer_than(MAX_ENTRIES)?;
    Some(too_large(field, format!("this has {count} entries, and the limit is {MAX_ENTRIES}")))
}

pub fn too_many_findings(object: &Object) -> Finding {
    too_large(object.spec(), format!("the object has more than {MAX_FINDINGS} faults"))
}

pub fn too_large(field: Field, cause: impl std::fmt::Display) -> Finding {
    Finding::new(&OBJECT_TOO_LARGE, field, format!("{cause}, so nothing else in it is examined"), "split the object")
}
