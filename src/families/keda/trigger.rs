//! One entry of `spec.triggers`.

use indoc::indoc;

pub use super::conditions::OpenNeed;
use super::{
    conditions::{ConditionCheck, TargetUse},
    cron::{self, CronWindow},
    metadata::{self, Metadata},
    query,
    scaler::Scaler,
    scaler_table,
    setting::setting,
};
use crate::{
    document::{Field, Value},
    families::{
        common_rules::{CONTRADICTORY_FIELDS, DUPLICATE_ENTRY},
        family::Inputs,
        hpa::{Goal, Metric, MetricSource},
        reader::{Given, Reader, missing, record, unknown_value},
    },
    model::{
        finding::{Doubt, Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
    values::text::quoted,
};

pub static UNKNOWN_TRIGGER_TYPE: Rule = Rule {
    id: "unknown-trigger-type",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A trigger has a `type` that KEDA does not know.",
    why: "KEDA stores the object and then makes no HPA. It is a warning because your KEDA may be newer, or a \
        vendor's. `scalegate triggers` lists the types, and `extraTriggerTypes` in the config file adds to them.",
    bad: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - {type: kafak}
    "},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - {type: kafka, metricType: AverageValue, metadata: {bootstrapServers: "kafka:9092", consumerGroup: web}}
    "#},
};

pub static OLD_METRIC_TYPE_KEY: Rule = Rule {
    id: "old-metric-type-key",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A cpu or memory trigger uses the old `metadata.type` in place of `metricType`.",
    why: "Since KEDA 2.18 such an object is stored without complaint, and gets no HPA. Older versions read the key in \
        place of `metricType`, and so does scalegate.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - {type: cpu, metadata: {type: Utilization, value: "70"}}
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "70"}}
    "#},
};

pub struct Trigger<'a> {
    /// `None` if it is faulty or a placeholder.
    pub trigger_type: Option<&'a str>,
    pub name: Field<'a>,
    pub uses_cache: bool,
    cache_field: Field<'a>,
    pub metric: Metric<'a>,
    /// It is active above this value.
    pub activation: Option<&'a str>,
    pub cron: Option<CronWindow<'a>>,
    /// Its `authenticationRef`.
    pub authentication: Field<'a>,
    pub open_needs: Vec<OpenNeed<'a>>,
}

/// The kind of object that a trigger stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TriggerHolder {
    ScaledObject,
    ScaledJob,
}

impl TriggerHolder {
    /// What follows from a trigger that KEDA cannot read. It completes "..., so ...".
    pub fn failure(self) -> &'static str {
        match self {
            Self::ScaledObject => super::setting::NO_HPA,
            Self::ScaledJob => "KEDA starts no jobs",
        }
    }
}

/// What the rest of the object means for a trigger.
#[derive(Clone, Copy)]
pub struct TriggerUse {
    pub holder: TriggerHolder,
    /// The operator does not read it.
    pub is_paused: bool,
    /// It only supplies a variable, and its own target never reaches the HPA.
    pub feeds_formula: bool,
}

impl TriggerUse {
    fn target_use(self) -> TargetUse {
        match self.holder {
            _ if self.feeds_formula => TargetUse::Unused,
            TriggerHolder::ScaledObject => TargetUse::InHpa,
            TriggerHolder::ScaledJob => TargetUse::CountsJobs,
        }
    }
}

impl<'a> Trigger<'a> {
    pub fn read(item: Field<'a>, usage: TriggerUse, inputs: &Inputs, reader: &mut Reader) -> Self {
        record!(reader, item => {
            type_field: "type",
            name: "name",
            metadata: "metadata",
            metric_type: "metricType",
            authentication: "authenticationRef",
            cache_field: "useCachedMetrics",
        });
        let effect = "KEDA's schema refuses the trigger";
        let trigger_type = reader.required_text(type_field, effect);
        let scaler = trigger_type.and_then(scaler_table::find);
        if let (Some(unknown), None) = (trigger_type, scaler)
            && !inputs.extra_trigger_types.iter().any(|extra| extra == unknown)
        {
            let message =
                format!("{} is not a trigger type of KEDA 2.20, so {}", quoted(unknown), usage.holder.failure());
            let help = "if your KEDA has this scaler, name it under extraTriggerTypes in scalegate's config file";
            let meant = reader.findings.suggest(unknown, scaler_table::trigger_types());
            reader.add(Finding::new(&UNKNOWN_TRIGGER_TYPE, type_field, message, help).meaning_value(meant));
        }
        reader.text(name);
        reader.text(metric_type);
        reader.require(metadata, effect);
        metadata::check_types(metadata, scaler, reader);
        if authentication.is_written() {
            record!(reader, authentication => { name: "name", kind: "kind" });
            reader.require(name, effect);
            reader.text(name);
            reader.choice_or_empty(kind, &["TriggerAuthentication", "ClusterTriggerAuthentication"], "KEDA");
        }
        let uses_cache = reader.boolean(cache_field) == Given::Known(true);
        match trigger_type {
            Some("prometheus") => query::check(metadata, reader),
            Some("cron") if usage.holder == TriggerHolder::ScaledObject && !usage.feeds_formula => {
                cron::check_metric_type(metric_type, metadata, reader)
            }
            _ => {}
        }

        let mut trigger = Self {
            trigger_type,
            name,
            uses_cache,
            cache_field,
            metric: Metric::unknown_at(metadata),
            activation: None,
            cron: None,
            authentication,
            open_needs: Vec::new(),
        };
        let (Some(trigger_type), Value::Map) = (trigger_type, metadata.value()) else { return trigger };

        // From here on it is the operator that reads.
        let read_settings = |reader: &mut Reader| match (trigger_type, scaler) {
            ("cpu" | "memory", Some(scaler)) => {
                trigger.check_settings(scaler, metadata, usage, reader);
                let metric = read_resource_metric(trigger_type, metadata, metric_type, usage.holder.failure(), reader);
                // A ScaledJob skips these, but only once it has read them.
                if usage.holder == TriggerHolder::ScaledObject {
                    trigger.metric = metric;
                }
            }
            _ => {
                trigger.metric.source =
                    MetricSource::External(name.text().filter(|name| !name.is_empty()).unwrap_or(trigger_type));
                // A type that we do not know may be a slip for cpu, or take other metric types.
                let Some(scaler) = scaler else { return };
                let is_total = !scaler.ignores_metric_type && read_is_total(metric_type, usage, reader);
                // This scaler has an older key for the same.
                let is_total = is_total
                    || (trigger_type == "datadog" && metadata.get("type").literal().eq_ignore_ascii_case("global"));
                if let Some((target, field)) = trigger.check_settings(scaler, metadata, usage, reader) {
                    trigger.metric.goal =
                        target.parse().ok().map(if is_total { Goal::Value } else { Goal::AverageValue });
                    trigger.metric.field = field;
                }
                trigger.cron =
                    (trigger_type == "cron").then(|| CronWindow::read(metadata, usage.holder.failure(), reader));
            }
        };
        reader.amending(|finding| finding.waits_for_resume = usage.is_paused, read_settings);
        trigger
    }

    /// Returns the target with its place, if it is known and above 0.
    fn check_settings(
        &mut self,
        scaler: &'static Scaler,
        field: Field<'a>,
        usage: TriggerUse,
        reader: &mut Reader,
    ) -> Option<(&'a str, Field<'a>)> {
        let findings = &mut reader.findings;
        let metadata = Metadata::read(scaler, field, self.authentication, usage.holder.failure(), findings);
        let mut check = ConditionCheck { metadata, findings, open_needs: Vec::new() };
        let target = check.check_target(usage.target_use());
        check.check_conditions();
        self.activation = check.activation();
        self.open_needs = check.open_needs;
        target
    }
}

pub fn are_all_resources(triggers: &[Trigger]) -> bool {
    !triggers.is_empty() && triggers.iter().all(|trigger| matches!(trigger.trigger_type, Some("cpu" | "memory")))
}

pub fn check_all(triggers: &[Trigger], holder: TriggerHolder, findings: &mut Findings) {
    let failure = holder.failure();
    let mut names = foldhash::HashSet::default();
    for trigger in triggers {
        if let Some(name) = trigger.name.text().filter(|name| !name.is_empty() && !names.insert(*name)) {
            let message = format!("an earlier trigger is also named {}, so {failure}", quoted(name));
            findings.add(Finding::new(&DUPLICATE_ENTRY, trigger.name, message, "give each trigger its own name"));
        }
        if trigger.uses_cache
            && let Some(uncached @ ("cpu" | "memory" | "cron")) = trigger.trigger_type
        {
            let message = format!("a {uncached} trigger cannot cache its metrics, so {failure}");
            findings.add(Finding::new(&CONTRADICTORY_FIELDS, trigger.cache_field, message, "remove useCachedMetrics"));
        }
    }
}

/// Whether the `metricType` of a trigger other than cpu and memory is `Value`.
fn read_is_total(field: Field, usage: TriggerUse, reader: &mut Reader) -> bool {
    match field.text() {
        None | Some("" | "AverageValue") => false,
        Some("Value") => true,
        Some(other) => {
            // The scaler refuses Utilization itself. Any other word is refused only in the HPA.
            let doubt = (usage.target_use() != TargetUse::InHpa && other != "Utilization").then_some(Doubt::Tolerated);
            reader.add(unknown_value(field, other, &["AverageValue", "Value"], &reader.findings).with_doubt(doubt));
            false
        }
    }
}

fn read_resource_metric<'a>(
    resource: &'a str,
    metadata: Field<'a>,
    metric_type: Field<'a>,
    failure: &str,
    reader: &mut Reader,
) -> Metric<'a> {
    let (value, container, old_type) = (metadata.get("value"), metadata.get("containerName"), metadata.get("type"));
    let (type_field, type_text) = if setting(old_type).is_absent() {
        (metric_type, metric_type.text().map_or(setting(metric_type), Given::Known).non_empty())
    } else {
        let message = format!("this key is rejected since KEDA 2.18, so on those versions {failure}");
        reader.add(Finding::new(
            &OLD_METRIC_TYPE_KEY,
            old_type,
            message,
            "remove it, and set metricType beside the trigger's type",
        ));
        (old_type, setting(old_type))
    };
    if type_text.is_absent() {
        reader.add(missing(
            metric_type,
            &format!("{failure}: a cpu or memory trigger needs Utilization or AverageValue"),
        ));
    }
    let target_type =
        type_text.known().and_then(|text| reader.one_of(type_field, text, &["Utilization", "AverageValue"]));
    let goal = setting(value).known().zip(target_type).and_then(|(text, target_type)| match target_type {
        "Utilization" => reader.parse_integer(value, text, i64::MIN..=i64::MAX).map(Goal::Utilization),
        _ => reader.parse_quantity(value, text).map(Goal::AverageValue),
    });
    let source = match setting(container) {
        Given::Absent => MetricSource::Resource(resource),
        Given::Known(name) => MetricSource::Container { resource, name, field: container },
        Given::Unknown => MetricSource::Unknown,
    };
    Metric { source, goal, field: value }
}
