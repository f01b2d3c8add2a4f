//! The kinds that constrain a workload. They have no rules of their own: what cannot be read is unknown.

use super::{
    family::{Family, Intake, Kind},
    pod::{integer, read_amounts, read_selector},
    reader::Reader,
};
use crate::{
    document::Field,
    model::{
        known_kinds::{DISRUPTION_BUDGET, LIMIT_RANGE, RESOURCE_QUOTA, VOLUME_CLAIM},
        object::Object,
        view::{ContainerRange, Content, Disruption, DisruptionBudget, Sharing},
        workload::Side,
    },
};

pub(super) static FAMILY: Family = Family {
    title: "Quotas, budgets and volumes",
    kinds: &[
        Kind::content(&LIMIT_RANGE, limit_range),
        Kind::content(&RESOURCE_QUOTA, quota),
        Kind::content(&DISRUPTION_BUDGET, disruption_budget),
        Kind { intake: Intake::Files, ..Kind::content(&VOLUME_CLAIM, volume_claim) },
    ],
    rules: &[],
};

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
    let items = || object.spec().get("limits").items().filter(|item| item.get("type").text() == Some("Container"));
    let max = items().flat_map(|item| read_amounts(Side::Limit, item.get("max")));
    let defaults =
        items().flat_map(|item| SOURCES.into_iter().flat_map(move |(side, key)| read_amounts(side, item.get(key))));
    Content::ContainerRange(ContainerRange { defaults: defaults.collect(), max: max.collect() })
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
        (Some(selector), _) if selector.is_empty() && object.api_version == "policy/v1beta1" => Content::Opaque,
        (Some(selector), Some(disruption)) => {
            Content::DisruptionBudget(Box::new(DisruptionBudget { selector, disruption }))
        }
        _ => Content::Opaque,
    }
}

fn volume_claim(object: &Object, _: &mut Reader) -> Content {
    let sharing = |mode: Field| match mode.text()? {
        "ReadWriteOnce" => Some(Sharing::OneNode),
        "ReadWriteOncePod" => Some(Sharing::OnePod),
        _ => None,
    };
    // Any other mode may let several nodes mount it.
    let modes: Option<Vec<_>> = object.spec().get("accessModes").items().map(sharing).collect();
    modes.and_then(|modes| modes.first().copied()).map_or(Content::Opaque, Content::VolumeClaim)
}
