//! The annotations that pause a ScaledObject or hand an HPA over to it.

use indoc::indoc;

use crate::{
    document::{Field, Value},
    families::{
        common_rules::UNKNOWN_ANNOTATION,
        hpa::Direction,
        reader::{MAX_INT32, Reader},
    },
    model::{
        finding::Finding,
        object::Object,
        rule::{Reach, Rule, Severity},
    },
    values::{
        go,
        text::{self, quoted},
    },
};

pub static SURPRISING_PAUSE: Rule = Rule {
    id: "surprising-pause",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A KEDA pause annotation has a value other than true or false.",
    why: "KEDA pauses on any value except `false`, `f` and `0`. So `paused: \"no\"` pauses, and so does an empty \
        string.",
    bad: indoc! {r#"
        kind: ScaledObject
        metadata:
          annotations: {autoscaling.keda.sh/paused: "no"}
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        metadata:
          annotations: {autoscaling.keda.sh/paused: "false"}
    "#},
};

const PAUSED: &str = "autoscaling.keda.sh/paused";
pub const PAUSED_REPLICAS: &str = "autoscaling.keda.sh/paused-replicas";
pub const FORCE_ACTIVATION: &str = "autoscaling.keda.sh/force-activation";
pub const PAUSED_SCALE_IN: &str = "autoscaling.keda.sh/paused-scale-in";
pub const PAUSED_SCALE_OUT: &str = "autoscaling.keda.sh/paused-scale-out";
const TRANSFER_HPA: &str = "scaledobject.keda.sh/transfer-hpa-ownership";
const KEYS: [&str; 5] = [PAUSED, PAUSED_REPLICAS, PAUSED_SCALE_IN, PAUSED_SCALE_OUT, TRANSFER_HPA];

pub struct Switches {
    /// KEDA deletes the HPA. A placeholder counts as a pause, since that refuses less.
    pub is_paused: bool,
    pub paused_replicas: Option<i64>,
    pub paused_directions: Vec<Direction>,
    /// A placeholder counts as a transfer, for the same reason.
    pub transfers_hpa: bool,
}

impl Switches {
    pub fn read(object: &Object, reader: &mut Reader) -> Self {
        let annotations = object.metadata.get("annotations");
        for (key, field) in annotations.entries().filter(|(key, _)| !KEYS.contains(key)) {
            reader.findings.extend(misspelt_annotation(key, field));
        }
        let replicas = annotations.get(PAUSED_REPLICAS);
        let directions = [(Direction::Up, PAUSED_SCALE_OUT), (Direction::Down, PAUSED_SCALE_IN)];
        Self {
            is_paused: read_switch(annotations.get(PAUSED), reader) || replicas.is_written(),
            paused_replicas: reader
                .text(replicas)
                .known()
                .and_then(|text| reader.parse_integer(replicas, text, 0..=MAX_INT32)),
            paused_directions: directions
                .into_iter()
                .filter_map(|(direction, key)| read_switch(annotations.get(key), reader).then_some(direction))
                .collect(),
            transfers_hpa: reader.text(annotations.get(TRANSFER_HPA)).or("false").is_none_or(|text| text == "true"),
        }
    }
}

/// Whether a ScaledJob is paused. It knows none of the other switches.
pub fn read_job_pause(object: &Object, reader: &mut Reader) -> bool {
    for field in [PAUSED_REPLICAS, PAUSED_SCALE_IN, PAUSED_SCALE_OUT].map(|key| object.annotation(key)) {
        let finding =
            || Finding::new(&UNKNOWN_ANNOTATION, field, "a ScaledJob ignores this annotation", format!("use {PAUSED}"));
        reader.findings.extend(field.is_written().then(finding));
    }
    read_switch(object.annotation(PAUSED), reader)
}

/// Whether the triggers count as active whatever they read. No rule asks.
pub fn forces_activation(object: &Object) -> bool {
    read_switch(object.annotation(FORCE_ACTIVATION), &mut Reader::default())
}

/// Whether it is on.
fn read_switch(field: Field, reader: &mut Reader) -> bool {
    let Some(text) = reader.text(field).known() else { return field.value() == Value::Unknown && field.is_written() };
    go::parse_bool(text).unwrap_or_else(|| {
        let message = format!("KEDA reads {} as true, so it pauses", quoted(text));
        reader.add(Finding::new(&SURPRISING_PAUSE, field, message, "write \"true\" or \"false\""));
        true
    })
}

fn misspelt_annotation(key: &str, field: Field) -> Option<Finding> {
    fn name(key: &str) -> &str {
        key.rsplit('/').next().unwrap_or(key)
    }
    if !key.contains("keda") {
        return None;
    }
    let near = text::nearest(name(key), KEYS.map(name))?;
    let finding =
        Finding::new(&UNKNOWN_ANNOTATION, field, "KEDA does not know this annotation, so it has no effect", "");
    Some(finding.meaning_key(KEYS.into_iter().find(|known| name(known) == near)))
}
