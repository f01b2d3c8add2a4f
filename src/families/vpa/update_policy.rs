//! A VPA's `updatePolicy`: whether and how it changes pods.

use indoc::indoc;

use super::fields::{REFUSED, check_gate, read_mode};
use crate::{
    document::Field,
    families::{
        bounds::Effective,
        reader::{Given, MAX_INT32, Reader, VALUE_OUT_OF_RANGE, record},
    },
    model::{
        finding::{Doubt, Finding, Fix},
        rule::{Reach, Rule, Severity},
    },
};

pub static DEPRECATED_UPDATE_MODE: Rule = Rule {
    id: "deprecated-update-mode",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A VPA's `updateMode` is `Auto`.",
    why: "The VPA has deprecated it and will remove it. Today it means `Recreate`.",
    bad: indoc! {"
        kind: VerticalPodAutoscaler
        spec:
          updatePolicy: {updateMode: Auto}
    "},
    good: indoc! {"
        kind: VerticalPodAutoscaler
        spec:
          updatePolicy: {updateMode: Recreate}
    "},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VpaMode {
    Off,
    Initial,
    Recreate,
    InPlaceOrRecreate,
    InPlace,
}

const MODES: [(&str, VpaMode); 6] = [
    ("Off", VpaMode::Off),
    ("Initial", VpaMode::Initial),
    ("Recreate", VpaMode::Recreate),
    ("InPlaceOrRecreate", VpaMode::InPlaceOrRecreate),
    ("InPlace", VpaMode::InPlace),
    ("Auto", VpaMode::Recreate),
];

/// The doubt about whatever only the VPA's admission controller refuses. That controller is what sizes pods, so a
/// VPA that acts cannot do without it. One that only recommends can.
pub fn webhook_doubt(mode: Option<VpaMode>) -> Option<Doubt> {
    mode.is_none_or(|mode| mode == VpaMode::Off).then_some(Doubt::OptionalWebhook("the VPA's admission controller"))
}

/// The default of the updater's `--min-replicas`.
const DEFAULT_MIN_REPLICAS: i64 = 2;

/// Returns the mode and `minReplicas`. Without a mode the VPA is active.
pub fn read_update_policy<'a>(policy: Field<'a>, reader: &mut Reader) -> (Option<VpaMode>, Effective<'a, i64>) {
    if policy.is_absent() {
        let min_replicas = Effective::or_default(policy.get("minReplicas"), Given::Absent, DEFAULT_MIN_REPLICAS);
        return (Some(VpaMode::Recreate), min_replicas);
    }
    record!(reader, policy => {
        mode_field: "updateMode",
        min_replicas: "minReplicas",
        requirements: "evictionRequirements",
        evict_after: "evictAfterOOMSeconds",
    });
    reader.require(mode_field, REFUSED);
    let mode = read_mode(mode_field, &MODES, reader).or(VpaMode::Recreate);
    if mode_field.text() == Some("Auto") {
        let message = "the mode Auto is deprecated, and means Recreate";
        let finding = Finding::new(&DEPRECATED_UPDATE_MODE, mode_field, message, "write Recreate or InPlaceOrRecreate");
        reader.add(finding.with_fix(Fix::Value("Recreate".into())));
    } else if mode == Some(VpaMode::InPlace) {
        check_gate(mode_field, "InPlace", reader);
    }
    let doubt_range = |finding: &mut Finding| {
        if *finding.rule == VALUE_OUT_OF_RANGE {
            finding.doubt = webhook_doubt(mode);
        }
    };
    let fewest = reader.amending(doubt_range, |reader| reader.integer(min_replicas, 1..=MAX_INT32));
    reader.integer(evict_after, 1..=MAX_INT32);
    check_gate(evict_after, "PerVPAConfig", reader);
    for requirement in reader.list(requirements) {
        record!(reader, requirement => { change: "changeRequirement", resources: "resources" });
        reader.require(change, REFUSED);
        reader.choice(change, &["TargetHigherThanRequests", "TargetLowerThanRequests"]);
        reader.require(resources, REFUSED);
        reader.list(resources).for_each(|resource| _ = reader.text(resource));
    }
    (mode, Effective::or_default(min_replicas, fewest, DEFAULT_MIN_REPLICAS))
}
