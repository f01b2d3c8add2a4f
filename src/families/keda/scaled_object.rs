//! Reads a ScaledObject, and derives its HPA.

use super::{
    annotations::{PAUSED_REPLICAS, Switches},
    fallback::Fallback,
    hpa_name::HpaName,
    modifiers::Modifiers,
    trigger::{Trigger, TriggerHolder, TriggerUse},
};
use crate::{
    document::Field,
    families::{
        bounds::Effective,
        family::Inputs,
        hpa::{Behavior, Holder, HpaSpec},
        names::{check_api_version, check_name},
        reader::{Given, MAX_INT32, Reader, UNKNOWN_VALUE, WRONG_TYPE, record},
        target::TargetRef,
    },
    model::{finding::Finding, object::Object},
};

/// KEDA 1 had another shape. Only the target and the bounds carry over.
pub const KEDA_1: &str = "keda.k8s.io/v1alpha1";
const DEFAULT_MAX_REPLICAS: i64 = 100;
pub const DEFAULT_POLLING_SECONDS: i64 = 30;
pub const DEFAULT_COOLDOWN_SECONDS: i64 = 300;

pub struct ScaledObject<'a> {
    pub object: Object<'a>,
    /// What KEDA derives. Its minimum is at least 1, since KEDA itself moves between 0 and 1.
    pub hpa: HpaSpec<'a>,
    pub hpa_name: HpaName<'a>,
    pub env_source: Field<'a>,
    pub switches: Switches,
    pub triggers: Vec<Trigger<'a>>,
    pub modifiers: Modifiers<'a>,
    pub fallback: Option<Fallback<'a>>,
    pub min_replica_count: Given<i64>,
    pub idle_replica_count: Given<i64>,
    pub idle_field: Field<'a>,
    pub polling_seconds: Effective<'a, i64>,
    pub cooldown_seconds: Effective<'a, i64>,
    pub initial_cooldown_seconds: Option<i64>,
}

impl<'a> ScaledObject<'a> {
    pub fn read(object: &Object<'a>, inputs: &Inputs, reader: &mut Reader) -> Self {
        record!(reader, object.spec() => {
            target: "scaleTargetRef",
            triggers: "triggers",
            min: "minReplicaCount",
            max: "maxReplicaCount",
            idle: "idleReplicaCount",
            polling: "pollingInterval",
            cooldown: "cooldownPeriod",
            initial_cooldown: "initialCooldownPeriod",
            fallback: "fallback",
            advanced: "advanced",
        });
        record!(reader, advanced => {
            hpa_config: "horizontalPodAutoscalerConfig",
            restore: "restoreToOriginalReplicaCount",
            modifiers: "scalingModifiers",
        });
        record!(reader, hpa_config => { custom_name: "name", behavior: "behavior" });
        reader.boolean(restore);
        let initial_cooldown_seconds = reader.integer(initial_cooldown, 0..=MAX_INT32).or(0);

        let switches = Switches::read(object, reader);
        let is_paused = switches.is_paused;
        let (target, env_source) = read_target(object, target, reader);
        // A pause hides what only the operator would find, and nothing that the schema refuses.
        let mark_pause = |finding: &mut Finding| {
            finding.waits_for_resume = is_paused && ![&WRONG_TYPE, &UNKNOWN_VALUE].contains(&finding.rule);
        };
        let target = reader.amending(mark_pause, |reader| target.scalable(&mut reader.findings));
        let modifiers = reader.amending(mark_pause, |reader| Modifiers::read(modifiers, reader));
        let usage =
            TriggerUse { holder: TriggerHolder::ScaledObject, is_paused, feeds_formula: modifiers.has_formula() };
        let items = reader.required_list(triggers, "there is nothing to scale on");
        let triggers: Vec<Trigger> = items.map(|item| Trigger::read(item, usage, inputs, reader)).collect();
        let min_replica_count = reader.integer(min, 0..=MAX_INT32);
        let hpa = HpaSpec {
            target,
            min: Effective::or_default(min, min_replica_count.map(|count| count.max(1)), 1),
            max: Effective::or_default(max, read_maximum(max, reader), DEFAULT_MAX_REPLICAS),
            metrics: modifiers.metrics(&triggers),
            behavior: Behavior::read(
                behavior,
                Holder::Maker { is_paused, disabled: &switches.paused_directions },
                reader,
            ),
        };
        Self {
            object: *object,
            hpa,
            hpa_name: HpaName::read(object, custom_name, reader),
            env_source,
            switches,
            triggers,
            modifiers,
            fallback: Fallback::read(fallback, reader),
            min_replica_count,
            idle_replica_count: reader.integer(idle, 0..=MAX_INT32),
            idle_field: idle,
            initial_cooldown_seconds,
            polling_seconds: Effective::or_default(
                polling,
                reader.integer(polling, 1..=MAX_INT32),
                DEFAULT_POLLING_SECONDS,
            ),
            cooldown_seconds: Effective::or_default(
                cooldown,
                reader.integer(cooldown, 0..=MAX_INT32),
                DEFAULT_COOLDOWN_SECONDS,
            ),
        }
    }

    /// The count while no trigger is active, if that is below the HPA's minimum.
    pub fn resting_replicas(&self) -> Option<i64> {
        match (self.idle_replica_count, self.min_replica_count.or(0)) {
            (Given::Known(idle), _) => Some(idle),
            (_, Some(0)) => Some(0),
            _ => None,
        }
    }
}

fn read_maximum(field: Field, reader: &mut Reader) -> Given<i64> {
    // A maximum of 0 is how people try to park a workload.
    let point_to_pause = |finding: &mut Finding| {
        if field.literal() == "0" {
            finding.help =
                format!("it must be at least 1; to stop the workload, annotate {PAUSED_REPLICAS}: \"0\"").into();
        }
    };
    reader.amending(point_to_pause, |reader| reader.integer(field, 1..=MAX_INT32))
}

/// Returns the target and its `envSourceContainerName`.
fn read_target<'a>(object: &Object, field: Field<'a>, reader: &mut Reader) -> (TargetRef<'a>, Field<'a>) {
    record!(reader, field => { api_version: "apiVersion", kind: "kind", name: "name", env_source: "envSourceContainerName" });
    reader.text(env_source);
    let name = if object.api_version == KEDA_1 { field.get("deploymentName") } else { name };
    let api_version_text = reader.text(api_version).non_empty().or("apps/v1");
    let name_text = reader.required_text(name, "there is nothing to scale");
    let target = TargetRef {
        field,
        api_version: api_version_text.filter(|text| check_api_version(api_version, text, &mut reader.findings)),
        kind: reader.text(kind).non_empty().or("Deployment"),
        name: name_text.filter(|text| check_name(name, text, &mut reader.findings)),
    };
    (target, env_source)
}
