//! The kinds that scalegate reads, family by family.
//!
//! A family reads an object once, into a typed model. Its rules, claims, defaults and explanation are methods of that
//! model: see [`Autoscaler`].

mod api_kinds;
mod apis;
mod bounds;

mod common_rules;
pub mod defaults;
mod dials;
mod explanation;
mod family;
mod hpa;
mod keda;
mod knative;
mod names;
mod neighbours;
mod patch;
mod pod;
mod reader;
mod redaction;
pub mod simple;
mod status;
mod surge;
mod target;
mod vpa;
mod workloads;

pub use api_kinds::{HPA, MADE_KINDS, SCALED_OBJECT, SIMPLE_AUTOSCALER};
pub use dials::{Control, Dial, Filling, Place};
pub use explanation::{Explanation, Question, Scenario, Table, span};
pub use family::{Autoscaler, Extent, Family, Inputs, Intake, Kind, Read, Validation};
pub use keda::{describe_trigger_type, trigger_types};
pub use names::check_metadata;
pub use patch::Patch;
pub use pod::read_labels;
pub use reader::{MISSING_FIELD, Reader, UNKNOWN_VALUE};
pub use status::Status;
pub use surge::{Step, Surge, Timeline};

use crate::{model::rule::Rule, values::text};

pub static FAMILIES: &[&Family] = &[
    &simple::FAMILY,
    &keda::FAMILY,
    &knative::FAMILY,
    &hpa::FAMILY,
    &vpa::FAMILY,
    &workloads::FAMILY,
    &neighbours::FAMILY,
    &apis::FAMILY,
];

/// The faults that any family's objects can have.
pub static SHARED_RULES: &[&Rule] = &[
    &reader::WRONG_TYPE,
    &reader::MISSING_FIELD,
    &reader::UNKNOWN_FIELD,
    &reader::UNKNOWN_VALUE,
    &reader::VALUE_OUT_OF_RANGE,
    &reader::MALFORMED_NUMBER,
    &reader::MALFORMED_QUANTITY,
    &reader::MALFORMED_DURATION,
    &names::MALFORMED_NAME,
    &bounds::MIN_ABOVE_MAX,
    &bounds::COUNT_ABOVE_MAX,
    &common_rules::DUPLICATE_ENTRY,
    &common_rules::CONTRADICTORY_FIELDS,
    &common_rules::INEFFECTIVE_SETTING,
    &common_rules::UNKNOWN_ANNOTATION,
    &common_rules::NEEDS_FEATURE_GATE,
    &target::TARGET_NOT_SCALABLE,
    &target::UNKNOWN_TARGET_KIND,
    &hpa::IMPLAUSIBLE_TARGET,
];

/// The registry: every kind that we read.
pub fn kinds() -> impl Iterator<Item = &'static Kind> {
    FAMILIES.iter().flat_map(|family| family.kinds)
}

/// The kind that is, or once was, served in this group.
pub fn find_kind(group: &str, kind: &str) -> Option<&'static Kind> {
    kinds().find(|known| known.api.kind == kind && known.groups().any(|served| served == group))
}

/// The same, but also an autoscaler whose manifest has a slip in its group or in its kind.
pub fn find_meant_kind(group: &str, kind: &str) -> Option<&'static Kind> {
    // A custom resource's group has a dot. Any other dotted group may be a fork's, with a schema of its own.
    let is_slip = |known: &Kind| {
        !group.contains('.')
            || kinds().any(|other| other.api.group == group)
            || text::nearest(group, [known.api.group]).is_some_and(|near| group.len() <= near.len() + 2)
    };
    find_kind(group, kind)
        .or_else(|| kinds().find(|known| known.api.kind == kind && known.has_unique_name && is_slip(known)))
        .or_else(|| kinds().find(|known| known.api.group == group && known.may_be_misspelt_as(kind)))
}
