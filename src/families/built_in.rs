//! The built-in kinds around an autoscaler. They have no rules of their own: what cannot be read is unknown.

use super::{
    family::{Family, Kind},
    pod::{read_amounts, read_labels, read_pod, read_selector},
    reader::{Reader, whole_number},
};
use crate::{
    document::{Field, Value},
    model::{
        built_in_kinds::{DAEMON_SET, DEPLOYMENT, DISRUPTION_BUDGET, LIMIT_RANGE, RESOURCE_QUOTA, STATEFUL_SET},
        object::Object,
        view::{Content, Disruption, DisruptionBudget},
        workload::{Side, Workload},
    },
};

pub(super) static FAMILY: Family = Family {
    title: "Workloads, quotas and budgets",
    kinds: &[
        Kind { removed_versions: &["extensions/v1beta1"], ..Kind::content(&DEPLOYMENT, workload) },
        Kind::content(&STATEFUL_SET, workload),
        Kind { removed_versions: &["extensions/v1beta1"], ..Kind::content(&DAEMON_SET, workload) },
        Kind::content(&LIMIT_RANGE, limit_range),
        Kind::content(&RESOURCE_QUOTA, quota),
        Kind::content(&DISRUPTION_BUDGET, disruption_budget),
    ],
    rules: &[],
};

fn workload(object: &Object, _: &mut Reader) -> Content {
    let (spec, template) = (object.spec(), object.spec().get("template"));
    let (own_labels, pod_labels) = (read_labels(object.metadata), read_labels(template.get("metadata")));
    Content::Workload(Workload {
        // The two are mostly equal, and then stored once.
        labels: if own_labels == pod_labels { pod_labels.clone() } else { own_labels },
        selector: read_selector(spec.get("selector")).filter(|selector| !selector.0.is_empty()),
        pod_labels,
        replicas: integer(spec.get("replicas")).filter(|count| i32::try_from(*count).is_ok()),
        pod: read_pod(template.get("spec")),
    })
}

/// The first amount for a resource wins, so each list follows the order in which the API server fills gaps.
fn limit_range(object: &Object, _: &mut Reader) -> Content {
    const SOURCES: [(Side, &str); 6] = [
        (Side::Limit, "default"),
        (Side::Limit, "max"),
        (Side::Request, "defaultRequest"),
        (Side::Request, "default"),
        (Side::Request, "max"),
        (Side::Request, "min"),
    ];
    let items = object.spec().get("limits").items().filter(|item| item.get("type").text() == Some("Container"));
    let defaults =
        items.flat_map(|item| SOURCES.into_iter().flat_map(move |(side, key)| read_amounts(side, item.get(key))));
    Content::ContainerDefaults(defaults.collect())
}

fn quota(object: &Object, _: &mut Reader) -> Content {
    let spec = object.spec();
    if spec.get("scopes").items().chain(spec.get("scopeSelector").get("matchExpressions").items()).next().is_some() {
        return Content::Opaque;
    }
    let hard = spec.get("hard").entries();
    Content::Quota(hard.filter_map(|(key, field)| Some((key.into(), field.literal().parse().ok()?))).collect())
}

fn disruption_budget(object: &Object, _: &mut Reader) -> Content {
    let spec = object.spec();
    let (min, max) = (spec.get("minAvailable"), spec.get("maxUnavailable"));
    let percent = |field: Field| field.text()?.strip_suffix('%')?.parse::<i32>().ok().map(i64::from);
    let disruption = (integer(min).map(Disruption::MinAvailable))
        .or(percent(min).map(Disruption::MinAvailablePercent))
        .or((integer(max).or(percent(max)) == Some(0)).then_some(Disruption::NoneUnavailable));
    match (read_selector(spec.get("selector")), disruption) {
        // Before policy/v1 an empty selector matched no pod.
        (Some(selector), _) if selector.0.is_empty() && object.api_version == "policy/v1beta1" => Content::Opaque,
        (Some(selector), Some(disruption)) => Content::DisruptionBudget(DisruptionBudget { selector, disruption }),
        _ => Content::Opaque,
    }
}

fn integer(field: Field) -> Option<i64> {
    if let Value::Number(number) = field.value() { whole_number(number) } else { None }
}
