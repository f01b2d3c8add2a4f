//! Reads one entry of a written HPA's `metrics`.

use super::metric::{Goal, Metric, MetricSource};
use crate::{
    document::Field,
    families::{
        common_rules::CONTRADICTORY_FIELDS,
        names::check_name,
        reader::{Given, Reader, missing, record, unknown_value},
        target::TargetRef,
    },
    model::finding::{Doubt, Finding, Fix},
    values::text::quoted,
};

pub const REFUSED: &str = "Kubernetes refuses the HPA";

#[derive(Clone, Copy, PartialEq, Eq)]
enum MetricType {
    Resource,
    ContainerResource,
    Pods,
    Object,
    External,
}

/// One of the three values that a target can have.
#[derive(Clone, Copy)]
struct TargetValue<'a> {
    /// The target's `type` that goes with it.
    type_name: &'static str,
    field: Field<'a>,
    goal: Given<Goal>,
}

pub fn read_metric<'a>(item: Field<'a>, reader: &mut Reader) -> Metric<'a> {
    record!(reader, item => {
        type_field: "type",
        resource: "resource",
        container_resource: "containerResource",
        pods: "pods",
        object: "object",
        external: "external",
    });
    let types = [
        ("Resource", (MetricType::Resource, resource)),
        ("ContainerResource", (MetricType::ContainerResource, container_resource)),
        ("Pods", (MetricType::Pods, pods)),
        ("Object", (MetricType::Object, object)),
        ("External", (MetricType::External, external)),
    ];
    reader.require(type_field, REFUSED);
    let Some((metric_type, body)) = reader.variant(type_field, &types).known() else { return Metric::unknown_at(item) };
    for (_, (other_type, other)) in types {
        if other_type != metric_type && other.is_written() {
            let (written_type, key) = (type_field.literal(), other.key());
            let message = format!("the metric's type is {written_type}, so Kubernetes refuses it with {key} set too");
            let help = "give each metric its own list entry, with its own type";
            reader.add(Finding::new(&CONTRADICTORY_FIELDS, other, message, help));
        }
    }
    if !reader.require(body, REFUSED) {
        return Metric::unknown_at(item);
    }
    let (source, target) = read_source(metric_type, body, reader);
    let (goal, field) = read_goal(metric_type, target, reader);
    Metric { source: source.unwrap_or(MetricSource::Unknown), goal, field }
}

/// Returns the source and the field of its target.
fn read_source<'a>(
    metric_type: MetricType,
    body: Field<'a>,
    reader: &mut Reader,
) -> (Option<MetricSource<'a>>, Field<'a>) {
    match metric_type {
        MetricType::Resource => {
            record!(reader, body => { name: "name", target: "target" });
            // Kubernetes checks the name of a container's resource only. A pod's is stored, and may find no data.
            let doubt = Doubt::Unseen("which resources the metrics API serves");
            (read_resource_name(name, Some(doubt), reader).map(MetricSource::Resource), target)
        }
        MetricType::ContainerResource => {
            record!(reader, body => { name: "name", container: "container", target: "target" });
            let names = read_resource_name(name, None, reader).zip(reader.required_text(container, REFUSED));
            (names.map(|(resource, name)| MetricSource::Container { resource, name, field: container }), target)
        }
        MetricType::Object => {
            record!(reader, body => { described: "describedObject", metric: "metric", target: "target" });
            if reader.require(described, REFUSED) {
                TargetRef::read(described, reader);
            }
            (read_metric_name(metric, reader).map(MetricSource::Object), target)
        }
        MetricType::Pods | MetricType::External => {
            record!(reader, body => { metric: "metric", target: "target" });
            let source = if metric_type == MetricType::Pods { MetricSource::Pods } else { MetricSource::External };
            (read_metric_name(metric, reader).map(source), target)
        }
    }
}

fn read_resource_name<'a>(field: Field<'a>, doubt: Option<Doubt>, reader: &mut Reader) -> Option<&'a str> {
    let name = reader.required_text(field, REFUSED)?;
    if matches!(name, "cpu" | "memory" | "ephemeral-storage") || name.contains('/') || name.starts_with("hugepages-") {
        return Some(name);
    }
    reader.add(unknown_value(field, name, &["cpu", "memory"], &reader.findings).with_doubt(doubt));
    None
}

fn read_metric_name<'a>(identifier: Field<'a>, reader: &mut Reader) -> Option<&'a str> {
    record!(reader, identifier => { name: "name", selector: "selector" });
    record!(reader, selector => { labels: "matchLabels", expressions: "matchExpressions" });
    for expression in reader.list(expressions) {
        record!(reader, expression => { key: "key", operator: "operator", values: "values" });
        reader.list(values).chain([key, operator]).for_each(|field| _ = reader.text(field));
    }
    reader.string_map(labels);
    reader.required_text(name, REFUSED).filter(|text| check_name(name, text, &mut reader.findings))
}

/// Kubernetes demands a `type`. For an Object metric that picks the value; for the others, the value that is set counts.
fn read_goal<'a>(metric_type: MetricType, target: Field<'a>, reader: &mut Reader) -> (Option<Goal>, Field<'a>) {
    if !reader.require(target, REFUSED) {
        return (None, target);
    }
    record!(reader, target => {
        type_field: "type",
        utilization: "averageUtilization",
        average: "averageValue",
        total: "value",
    });
    reader.require(type_field, REFUSED);
    let declared = reader.choice(type_field, &["Utilization", "AverageValue", "Value"]).known();
    let percent = reader.integer(utilization, i64::MIN..=i64::MAX);
    let utilization =
        TargetValue { type_name: "Utilization", field: utilization, goal: percent.map(Goal::Utilization) };
    let goal = reader.built_in_quantity(average).map(Goal::AverageValue);
    let average = TargetValue { type_name: "AverageValue", field: average, goal };
    let total =
        TargetValue { type_name: "Value", field: total, goal: reader.built_in_quantity(total).map(Goal::Value) };
    let accepted: &[TargetValue] = match metric_type {
        MetricType::Resource | MetricType::ContainerResource => &[average, utilization],
        MetricType::Pods => &[average],
        MetricType::Object | MetricType::External => &[average, total],
    };

    let written = || accepted.iter().filter(|value| !value.goal.is_absent());
    let is_declared = |value: &&TargetValue| Some(value.type_name) == declared;
    let used = written().find(|value| metric_type == MetricType::Object && is_declared(value)).or(written().next());
    // A value that the metric does not use is validated all the same.
    for unused in [utilization, average, total] {
        if used.is_none_or(|used| used.type_name != unused.type_name) {
            Metric { goal: unused.goal.known(), ..Metric::unknown_at(unused.field) }.check(&mut reader.findings);
        }
    }
    let Some(used) = used else {
        reader.add(missing(accepted.iter().find(is_declared).unwrap_or(&average).field, REFUSED));
        return (None, target);
    };
    if let Some(second) = written().nth(1)
        && metric_type != MetricType::Object
        && used.field.is_written()
    {
        let message = format!("{} is set too, so {REFUSED}", used.field.key());
        reader.add(Finding::new(
            &CONTRADICTORY_FIELDS,
            second.field,
            message,
            "keep the one that the target's type names",
        ));
    } else if let Some(declared) = declared.filter(|declared| *declared != used.type_name) {
        let (declared, key) = (quoted(declared), used.field.key());
        let (message, doubt) = if metric_type == MetricType::Object {
            (format!("the type is {declared} but {key} is the value that is set, so the metric always fails"), None)
        } else {
            (format!("the type {declared} is ignored, because {key} is the value that is set"), Some(Doubt::Tolerated))
        };
        let finding =
            Finding::new(&CONTRADICTORY_FIELDS, type_field, message, format!("set type to {}", used.type_name));
        reader.add(finding.with_doubt(doubt).with_fix(Fix::Value(used.type_name.into())));
    }
    (used.goal.known(), used.field)
}
