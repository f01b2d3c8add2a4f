//! The Revision that an object is, describes or scales, and the HPA that Knative would derive for it.

use super::{
    annotations::{self, AnnotationKey, Annotations, ReadBy},
    class::{Class, HPA_CLASS, KPA_CLASS, Scaler},
    config_map::{self, ConfigKey, ConfigMap},
    placement, template,
};
use crate::{
    document::Field,
    families::{
        api_kinds::{KNATIVE_CONFIGURATION, KNATIVE_SERVICE, POD_AUTOSCALER},
        bounds::Effective,
        family::Inputs,
        hpa::{Behavior, Goal, HpaSpec, Metric, MetricSource},
        names::MALFORMED_NAME,
        reader::{Given, MAX_INT32, Reader, VALUE_OUT_OF_RANGE, missing, record, unknown_value},
        target::TargetRef,
    },
    model::{
        claims::Provenance,
        finding::{Doubt, Finding},
        object::Object,
    },
    values::{Quantity, go, names, text::quoted},
};

/// Knative's `config-defaults` can raise it.
const DEFAULT_CONCURRENCY_LIMIT: i64 = 1000;
/// The usual controller leaves the cpu target to Kubernetes, whose default is 80.
const EXTENSION_CPU_PERCENT: i64 = 70;
pub const CONFIG_UNSEEN: Doubt = Doubt::Unseen("Knative's config-autoscaler");

pub struct Revision<'a> {
    pub object: Object<'a>,
    pub name: Option<String>,
    /// It is the template of a Service or a Configuration.
    pub is_template: bool,
    pub annotations: Annotations<'a>,
    pub config_map: ConfigMap,
    pub class: Class,
    pub scaler: Scaler,
    /// 0 means no limit.
    pub container_concurrency: Option<i64>,
    pub is_reachable: bool,
    /// A PodAutoscaler has none.
    pub pod_spec: Option<Field<'a>>,
    /// The Deployment that Knative makes from the pod spec.
    deployment: Option<String>,
    /// Only a PodAutoscaler names its target.
    written_target: TargetRef<'a>,
}

impl<'a> Revision<'a> {
    pub fn read(object: &Object<'a>, inputs: Inputs<'a>, reader: &mut Reader) -> Self {
        let (mut metadata, mut spec) = (object.metadata, reader.map(object.spec()));
        let mut name = object.known_name().map(String::from);
        let is_template = [&KNATIVE_SERVICE, &KNATIVE_CONFIGURATION].contains(&inputs.kind);
        if is_template {
            placement::check_owner(metadata, &mut reader.findings);
            (metadata, spec) = template::read_template(spec, reader);
            name = template::read_revision_name(object, metadata.get("name"), reader);
        }
        placement::check_carrier(metadata, &mut reader.findings);

        let annotations = Annotations::read(metadata.get("annotations"), reader);
        let config = ConfigMap(inputs.settings);
        // The KEDA extension serves only the hpa class, so its annotations tell what an unseen ConfigMap chooses.
        let is_for_extension = annotations.read_only_by(ReadBy::KedaExtension).next().is_some();
        let default_class =
            if is_for_extension && !config.is_seen() { HPA_CLASS } else { config.class().unwrap_or(KPA_CLASS) };
        let class = match annotations.get(&annotations::CLASS).text.or(default_class) {
            Some(KPA_CLASS) => Class::Kpa,
            Some(HPA_CLASS) => Class::Hpa,
            _ => Class::Other,
        };
        let container_concurrency = read_container_concurrency(spec.get(template::CONCURRENCY_KEY), reader);
        let (pod_spec, written_target) = if inputs.kind == &POD_AUTOSCALER {
            (None, read_autoscaler_spec(spec, reader))
        } else {
            template::check_concurrency_spelling(spec, reader);
            (Some(spec), TargetRef::unknown(metadata))
        };
        Self {
            object: *object,
            deployment: pod_spec.and(name.as_deref()).map(|name| template::child_name(name, "-deployment")),
            name,
            is_template,
            scaler: scaler(class, &annotations),
            annotations,
            config_map: config,
            class,
            container_concurrency,
            is_reachable: pod_spec.is_some() || spec.get("reachability").text() != Some("Unreachable"),
            pod_spec,
            written_target,
        }
    }

    /// The doubt about the class, if a ConfigMap that we cannot see could choose another.
    pub fn class_doubt(&self) -> Option<Doubt> {
        (!self.annotations.has(&annotations::CLASS) && !self.config_map.is_seen()).then_some(CONFIG_UNSEEN)
    }

    /// The annotation, else the ConfigMap's value.
    pub fn setting(&self, annotation: &'static AnnotationKey, fallback: ConfigKey) -> Option<f64> {
        self.annotations.number(annotation).or(self.config_map.get(fallback))
    }

    pub fn metric(&self) -> Option<&'a str> {
        self.annotations.get(&annotations::METRIC).text.or(if self.class == Class::Hpa { "cpu" } else { "concurrency" })
    }

    /// The target and the bounds for any class, and the metric and behavior for the hpa class.
    pub fn hpa_spec(&self) -> HpaSpec<'_> {
        let bound = |key, fallback| {
            let annotation = self.annotations.get(key);
            Effective::or_default(
                annotation.field,
                annotation.number.map(|count| count as i64),
                self.config_map.get(fallback) as i64,
            )
        };
        let mut min = bound(&annotations::MIN_SCALE, config_map::MIN_SCALE);
        if !self.is_reachable {
            min.value = Some(0);
        }
        let mut max = bound(&annotations::MAX_SCALE, config_map::MAX_SCALE);
        if max.value == Some(0) {
            max = Effective { value: Some(MAX_INT32), provenance: Provenance::Default, ..max };
        }
        let mut target = self.written_target;
        if self.pod_spec.is_some() {
            target = TargetRef {
                api_version: Some("apps/v1"),
                kind: Some("Deployment"),
                name: self.deployment.as_deref(),
                ..target
            };
        }
        let window = self.annotations.number(&annotations::WINDOW).known();
        let behavior = window.map(|seconds| Behavior::with_window(seconds as i64)).unwrap_or_default();
        HpaSpec { target, min, max, metrics: self.hpa_metrics(), behavior }
    }

    fn hpa_metrics(&self) -> Vec<Metric<'a>> {
        let target = self.annotations.get(&annotations::TARGET);
        let unknown = Metric::unknown_at(target.field);
        let first = match (self.scaler, target.text, self.metric()) {
            (Scaler::Kpa | Scaler::Others, ..) => return Vec::new(),
            _ if self.annotations.has(&annotations::OVERRIDE) => unknown,
            (Scaler::Hpa, Given::Absent, _) => Metric::default_at(target.field),
            (_, Given::Absent, Some("cpu")) => {
                Metric { goal: Some(Goal::Utilization(EXTENSION_CPU_PERCENT)), ..Metric::default_at(target.field) }
            }
            (_, Given::Absent, _) | (_, _, None) => unknown,
            (_, _, Some(metric)) => {
                let (source, goal): (_, fn(f64) -> Goal) = match metric {
                    "cpu" => (MetricSource::Resource(metric), |value| Goal::Utilization(value.ceil() as i64)),
                    "memory" => {
                        (MetricSource::Resource(metric), |value| Goal::AverageValue(Quantity::mebibytes(value as i64)))
                    }
                    _ => (MetricSource::Pods(metric), |value| Goal::AverageValue(Quantity::whole(value as i64))),
                };
                Metric { source, goal: target.number.known().map(goal), field: target.field }
            }
        };
        if self.annotations.has(&annotations::EXTRA_TRIGGERS) { vec![first, unknown] } else { vec![first] }
    }
}

fn scaler(class: Class, annotations: &Annotations) -> Scaler {
    // The extension ignores a value that is no boolean. A placeholder may be false, which claims less.
    let creates = annotations
        .get(&annotations::AUTO_CREATE)
        .text
        .or("true")
        .is_some_and(|text| go::parse_bool(text) != Some(false));
    match class {
        Class::Kpa => Scaler::Kpa,
        Class::Hpa if annotations.read_only_by(ReadBy::KedaExtension).next().is_none() => Scaler::Hpa,
        Class::Hpa if creates => Scaler::KedaExtension,
        Class::Hpa | Class::Other => Scaler::Others,
    }
}

fn read_container_concurrency(field: Field, reader: &mut Reader) -> Option<i64> {
    let count = reader.integer(field, 0..=i64::MAX).or(0)?;
    if count > DEFAULT_CONCURRENCY_LIMIT {
        let message = format!("Knative refuses {count} unless its limit of {DEFAULT_CONCURRENCY_LIMIT} is raised");
        let finding = Finding::new(&VALUE_OUT_OF_RANGE, field, message, "lower it, or write 0 for no limit");
        reader.add(finding.with_doubt(Doubt::Unseen("Knative's config-defaults")));
    }
    Some(count)
}

fn read_autoscaler_spec<'a>(spec: Field<'a>, reader: &mut Reader) -> TargetRef<'a> {
    record!(reader, spec => {
        target: "scaleTargetRef",
        protocol: "protocolType",
        reachability: "reachability",
        _concurrency: "containerConcurrency",
    });
    let effect = "Knative refuses the PodAutoscaler";
    if let Some(text) = reader.required_text(protocol, effect) {
        reader.one_of(protocol, text, &["http1", "h2c"]);
    }
    let reachabilities = ["Reachable", "Unreachable"];
    if let Given::Known(text) = reader.text(reachability).non_empty()
        && !reachabilities.contains(&text)
    {
        reader.add(unknown_value(reachability, text, &reachabilities, &reader.findings).with_doubt(Doubt::Tolerated));
    }
    let mut target = TargetRef::read(target, reader);
    if target.api_version == Some("") {
        reader.add(missing(target.field.get("apiVersion"), effect));
        target.api_version = None;
    }
    if let Some(name) = target.name.filter(|name| !names::is_dns_label(name)) {
        let message = format!("{} is not a DNS label, so {effect}", quoted(name));
        let help = "use at most 63 lower-case letters, digits and dashes";
        reader.add(Finding::new(&MALFORMED_NAME, target.field.get("name"), message, help));
    }
    target.scalable(&mut reader.findings)
}
