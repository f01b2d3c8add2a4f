//! Reads pod specs and label selectors. They are never judged: what cannot be read is unknown.

use super::reader::whole_number;
use crate::{
    document::{Field, Value},
    model::{
        supplies::Supplied,
        workload::{Container, Phase, Pod, Resources, Side},
    },
    values::{Labels, Name, Quantity, Requirement, Selector, Test},
};

pub fn read_pod(spec: Field) -> Option<Pod> {
    let (main, init) = (spec.get("containers"), spec.get("initContainers"));
    main.items().next()?;
    let init_phase =
        |item: Field| if item.get("restartPolicy").text() == Some("Always") { Phase::Sidecar } else { Phase::Init };
    let container = |item: Field, phase: Phase| {
        // Only Knative lets a container go without a name, and gives it this one.
        let name = if item.get("name").is_absent() { "user-container" } else { item.get("name").text()? };
        Some(Container {
            name: name.into(),
            phase,
            variables: read_variables(item),
            resources: read_resources(item.get("resources"))?,
        })
    };
    let mut containers = Vec::with_capacity(main.items().count() + init.items().count());
    for item in main.items() {
        containers.push(container(item, Phase::Main)?);
    }
    for item in init.items() {
        containers.push(container(item, init_phase(item))?);
    }
    Some(Pod::new(containers.into(), read_resources(spec.get("resources"))?))
}

fn read_variables(container: Field) -> Supplied {
    let listed = container.get("env");
    if container.get("envFrom").is_written() || listed.value() == Value::Unknown {
        return Supplied::ANYTHING;
    }
    listed.items().map(|variable| variable.get("name").text()).collect()
}

fn read_resources(field: Field) -> Option<Resources> {
    let sides = [(Side::Request, field.get("requests")), (Side::Limit, field.get("limits"))];
    let is_readable = sides.iter().all(|(_, amounts)| matches!(amounts.value(), Value::Map | Value::Absent));
    let [requests, limits] = sides.map(|(side, field)| read_amounts(side, field));
    is_readable.then(|| requests.chain(limits).collect())
}

pub fn read_amounts(side: Side, map: Field<'_>) -> impl Iterator<Item = (Name, Side, Option<Quantity>)> {
    let written = map.entries().filter(|(_, field)| field.is_written());
    written.map(move |(resource, field)| (resource.into(), side, field.literal().parse().ok()))
}

pub fn read_labels(metadata: Field) -> Labels {
    metadata.get("labels").entries().map(|(key, value)| (key, value.literal())).collect()
}

pub fn read_selector(field: Field) -> Option<Selector> {
    let labels = field.get("matchLabels");
    if field.value() != Value::Map || labels.value() == Value::Unknown {
        return None;
    }
    let pairs = labels.entries().map(|(key, value)| Some((key, value.text()?)));
    let expressions = field.get("matchExpressions").items().map(|item| {
        let values = || {
            let mut values: Vec<Name> =
                item.get("values").items().map(|it| it.text().map(Name::from)).collect::<Option<_>>()?;
            // The index is searched once for each value, so a repeated one would find an object twice.
            values.sort_unstable();
            values.dedup();
            Some(values.into())
        };
        let test = match item.get("operator").text()? {
            "In" => Test::In(values()?),
            "NotIn" => Test::NotIn(values()?),
            "Exists" => Test::Exists,
            "DoesNotExist" => Test::DoesNotExist,
            _ => return None,
        };
        Some(Requirement { key: item.get("key").text()?.into(), test })
    });
    Some(Selector { labels: pairs.collect::<Option<_>>()?, expressions: expressions.collect::<Option<_>>()? })
}

pub fn integer(field: Field) -> Option<i64> {
    if let Value::Number(number) = field.value() { whole_number(number) } else { None }
}
