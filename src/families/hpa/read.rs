//! Reads a written HPA, and reports what the API server's validation would.

use super::{
    behavior::{Behavior, Holder},
    metric::{Goal, Metric, MetricSource},
    read_metric::{REFUSED, read_metric},
    spec::HpaSpec,
};
use crate::{
    document::{Field, Value},
    families::{
        bounds::Effective,
        reader::{MAX_INT32, Reader, UNKNOWN_FIELD, record},
        target::TargetRef,
    },
    model::{finding::Finding, object::Object},
};

/// Where `autoscaling/v1` keeps the metrics that it has no field for.
const V1_METRICS_ANNOTATION: &str = "autoscaling.alpha.kubernetes.io/metrics";

pub fn read_spec<'a>(object: &Object<'a>, reader: &mut Reader) -> HpaSpec<'a> {
    let spec = object.spec();
    let (metrics, behavior) = match object.api_version {
        "autoscaling/v1" => (read_v1_metrics(object, reader), Behavior::default()),
        "autoscaling/v2beta1" => (vec![Metric::unknown_at(spec)], Behavior::default()),
        _ => read_v2(spec, reader),
    };
    let (min, max) = (spec.get("minReplicas"), spec.get("maxReplicas"));
    let may_reach_zero = metrics.iter().any(|metric| {
        matches!(metric.source, MetricSource::Object(_) | MetricSource::External(_) | MetricSource::Unknown)
    });
    let least_minimum = if may_reach_zero { 0 } else { 1 };
    HpaSpec {
        min: Effective::or_default(min, reader.integer(min, least_minimum..=MAX_INT32), 1),
        max: Effective::written(max, reader.required_integer(max, 1..=MAX_INT32, REFUSED)),
        target: TargetRef::read(spec.get("scaleTargetRef"), reader).scalable(&mut reader.findings),
        metrics,
        behavior,
    }
}

fn read_v2<'a>(spec: Field<'a>, reader: &mut Reader) -> (Vec<Metric<'a>>, Behavior) {
    record!(reader, spec => {
        _target: "scaleTargetRef",
        _min: "minReplicas",
        _max: "maxReplicas",
        metrics: "metrics",
        behavior: "behavior",
    });
    let behavior = Behavior::read(behavior, Holder::Hpa, reader);
    let written: Vec<Metric> = reader.list(metrics).map(|item| read_metric(item, reader)).collect();
    let is_defaulted = written.is_empty() && matches!(metrics.value(), Value::Absent | Value::List);
    (if is_defaulted { vec![Metric::default_at(metrics)] } else { written }, behavior)
}

fn read_v1_metrics<'a>(object: &Object<'a>, reader: &mut Reader) -> Vec<Metric<'a>> {
    let percent = reader.amending(point_to_v2, |reader| {
        record!(reader, object.spec() => {
            _target: "scaleTargetRef",
            _min: "minReplicas",
            _max: "maxReplicas",
            percent: "targetCPUUtilizationPercentage",
        });
        percent
    });
    let given = reader.integer(percent, i64::MIN..=i64::MAX);
    let default = Metric::default_at(percent);
    let cpu =
        if given.is_absent() { default } else { Metric { goal: given.known().map(Goal::Utilization), ..default } };
    match (object.annotation(V1_METRICS_ANNOTATION).is_written(), given.is_absent()) {
        (false, _) => vec![cpu],
        (true, false) => vec![cpu, Metric::unknown_at(object.spec())],
        (true, true) => vec![Metric::unknown_at(object.spec())],
    }
}

/// Whoever writes a field of `autoscaling/v2` wants it, and has forgotten to change the version.
fn point_to_v2(finding: &mut Finding) {
    if *finding.rule == UNKNOWN_FIELD && matches!(finding.field.as_str(), "spec.metrics" | "spec.behavior") {
        finding.help = "set apiVersion to autoscaling/v2, which has this field".into();
    }
}
