//! One entry of `spec.triggers`.

use indoc::indoc;

use super::{
    cron::CronWindow,
    setting::{required_setting, setting},
    trigger_types::{IGNORE_METRIC_TYPE, TRIGGER_TYPES},
};
use crate::{
    document::{Field, Value},
    families::{
        common_rules::{CONTRADICTORY_FIELDS, DUPLICATE_ENTRY},
        family::Inputs,
        hpa::{Goal, Metric, MetricSource},
        reader::{Given, Reader, missing, out_of_range, record, unknown_value},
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
    what: "A trigger's type is not one of the 77 that KEDA 2.20 has.",
    why: "KEDA stores the object and then makes no HPA. It is a warning because your KEDA may be older or newer.",
    bad: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - {type: kafak}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - {type: kafka, metricType: AverageValue}
    "},
};

pub static OLD_METRIC_TYPE_KEY: Rule = Rule {
    id: "old-metric-type-key",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A cpu or memory trigger has `metadata.type`.",
    why: "Since KEDA 2.18 such an object applies cleanly and gets no HPA. Older versions read the key in place of \
        `metricType`, and so does scalegate.",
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
    pub cron: Option<CronWindow<'a>>,
    /// Its `authenticationRef`.
    #[allow(dead_code)]
    pub authentication: Field<'a>,
    #[allow(dead_code)]
    pub open_needs: Vec<OpenNeed<'a>>,
}

/// Something that the scaler needs and the metadata lacks, which may yet come from outside the object.
#[allow(dead_code)]
pub struct OpenNeed<'a> {
    pub field: Field<'a>,
    /// Such as `host`, or `one of host and address`.
    pub what: String,
    /// Any of these meets it, if the authentication supplies it.
    pub parameters: Vec<&'static str>,
    /// Any of these environment variables meets it. `KEYFromEnv` names them.
    pub variables: Vec<&'a str>,
}

/// The kind of object that a trigger stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TriggerHolder {
    ScaledObject,
    #[allow(dead_code)]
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
    #[allow(dead_code)]
    pub holder: TriggerHolder,
    /// The operator does not read it.
    pub is_paused: bool,
    /// It only supplies a variable, and its own target never reaches the HPA.
    pub feeds_formula: bool,
}

impl<'a> Trigger<'a> {
    pub fn read(item: Field<'a>, usage: TriggerUse, _inputs: &Inputs, reader: &mut Reader) -> Self {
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
        if let Some(unknown) = trigger_type.filter(|text| !is_known_type(text)) {
            let message = format!("KEDA 2.20 has no trigger type {}, and would make no HPA", quoted(unknown));
            let finding =
                Finding::new(&UNKNOWN_TRIGGER_TYPE, type_field, message, "check that your KEDA has this scaler");
            reader.add(finding.meaning_value(reader.findings.suggest(unknown, TRIGGER_TYPES)));
        }
        reader.text(name);
        reader.text(metric_type);
        reader.require(metadata, effect);
        reader.string_map(metadata);
        if authentication.is_written() {
            record!(reader, authentication => { name: "name", kind: "kind" });
            reader.require(name, effect);
            reader.text(name);
            reader.choice(kind, &["TriggerAuthentication", "ClusterTriggerAuthentication"]);
        }
        let uses_cache = reader.boolean(cache_field) == Given::Known(true);

        // From here on it is the operator that reads.
        let read_settings = |reader: &mut Reader| match trigger_type {
            _ if metadata.value() != Value::Map => (Metric::unknown_at(metadata), None),
            None => (Metric::unknown_at(metadata), None),
            Some(resource @ ("cpu" | "memory")) => {
                (read_resource_metric(resource, metadata, metric_type, reader), None)
            }
            Some(trigger_type) => {
                let is_total = read_is_total(trigger_type, metric_type, usage, reader);
                let threshold =
                    if trigger_type == "prometheus" { read_prometheus(metadata, usage, reader) } else { None };
                let metric = Metric {
                    source: MetricSource::External(name.text().filter(|name| !name.is_empty()).unwrap_or(trigger_type)),
                    goal: threshold.and_then(|text| text.parse().ok()).map(if is_total {
                        Goal::Value
                    } else {
                        Goal::AverageValue
                    }),
                    field: metadata.get("threshold"),
                };
                (metric, (trigger_type == "cron").then(|| CronWindow::read(metadata, reader)))
            }
        };
        let (metric, cron) = reader.amending(|finding| finding.waits_for_resume = usage.is_paused, read_settings);
        Self { trigger_type, name, uses_cache, cache_field, metric, cron, authentication, open_needs: Vec::new() }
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

fn is_known_type(trigger_type: &str) -> bool {
    TRIGGER_TYPES.binary_search(&trigger_type).is_ok()
}

/// Whether the `metricType` of a trigger other than cpu and memory is `Value`.
fn read_is_total(trigger_type: &str, field: Field, usage: TriggerUse, reader: &mut Reader) -> bool {
    // A type that we do not know may be a slip for cpu, or take other metric types.
    if !is_known_type(trigger_type) || IGNORE_METRIC_TYPE.contains(&trigger_type) {
        return false;
    }
    match field.text() {
        None | Some("" | "AverageValue") => false,
        Some("Value") => true,
        Some(other) => {
            // The scaler refuses Utilization itself. Any other word is refused only in the HPA.
            let doubt = (usage.feeds_formula && other != "Utilization").then_some(Doubt::Tolerated);
            reader.add(unknown_value(field, other, &["AverageValue", "Value"], &reader.findings).with_doubt(doubt));
            false
        }
    }
}

fn read_resource_metric<'a>(
    resource: &'a str,
    metadata: Field<'a>,
    metric_type: Field<'a>,
    reader: &mut Reader,
) -> Metric<'a> {
    record!(reader, metadata => { value: "value", container: "containerName", old_type: "type" });
    let (type_field, type_text) = if setting(old_type).is_absent() {
        (metric_type, metric_type.text().map_or(setting(metric_type), Given::Known).non_empty())
    } else {
        let message = "since KEDA 2.18 this key is an error in the operator, and no HPA is made";
        reader.add(Finding::new(
            &OLD_METRIC_TYPE_KEY,
            old_type,
            message,
            "remove it, and set metricType beside the trigger's type",
        ));
        (old_type, setting(old_type))
    };
    if type_text.is_absent() {
        reader
            .add(missing(metric_type, "KEDA makes no HPA: a cpu or memory trigger needs Utilization or AverageValue"));
    }
    let target_type =
        type_text.known().and_then(|text| reader.one_of(type_field, text, &["Utilization", "AverageValue"]));
    let goal = required_setting(value, reader).zip(target_type).and_then(|(text, target_type)| match target_type {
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

/// Returns the threshold, if it is above 0.
fn read_prometheus<'a>(metadata: Field<'a>, usage: TriggerUse, reader: &mut Reader) -> Option<&'a str> {
    required_setting(metadata.get("serverAddress"), reader);
    required_setting(metadata.get("query"), reader);
    let (threshold, activation) = (metadata.get("threshold"), metadata.get("activationThreshold"));
    if let Some(text) = setting(activation).known() {
        reader.parse_float(activation, text);
    }
    let text = required_setting(threshold, reader)?;
    let is_positive = reader.parse_float(threshold, text)? > 0.0;
    if !is_positive && !usage.feeds_formula {
        reader.add(out_of_range(threshold, "above 0"));
    }
    is_positive.then_some(text)
}
