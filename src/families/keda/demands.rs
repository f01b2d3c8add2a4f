//! What triggers ask of their authentications and of a container's environment.

use super::trigger::Trigger;
use crate::{
    document::Field,
    families::api_kinds::{CLUSTER_TRIGGER_AUTHENTICATION, TRIGGER_AUTHENTICATION},
    model::{
        claims::Claims,
        kind::Reference,
        supplies::{Demands, Need, TriggerDemand},
        workload::ContainerRef,
    },
    values::{FieldPath, List},
};

/// `env_source` is the field `envSourceContainerName`. Without it KEDA reads the first container.
pub fn add_demands(triggers: &[Trigger], env_source: Field, claims: &mut Claims) {
    let named = env_source.text().filter(|name| !name.is_empty()).map(|name| ContainerRef::Named(name.into()));
    claims.containers.extend(named.clone().map(|container| (container, env_source.path())));
    // A placeholder names no container, so nothing is said of its environment.
    let container = match named {
        None if env_source.text().is_none() && env_source.is_written() => ContainerRef::Named("".into()),
        named => named.unwrap_or(ContainerRef::Main(0)),
    };
    let triggers: List<_> = triggers.iter().filter_map(demand).collect();
    claims.demands = (!triggers.is_empty()).then(|| Box::new(Demands { container, triggers }));
}

fn demand(trigger: &Trigger) -> Option<TriggerDemand> {
    let authentication =
        if trigger.authentication.is_written() { Some(reference(trigger.authentication)?) } else { None };
    let needs = trigger.open_needs.iter().map(|need| Need {
        field: need.field.path(),
        what: need.what.as_str().into(),
        parameters: need.parameters.as_slice().into(),
        is_met_by_identity: need.is_met_by_identity,
        variables: need.variables.iter().copied().map(Into::into).collect(),
    });
    (authentication.is_some() || !trigger.open_needs.is_empty())
        .then(|| TriggerDemand { authentication, needs: needs.collect() })
}

/// `None` if it is faulty or unknown.
fn reference(field: Field) -> Option<(Reference, FieldPath)> {
    let kind = match field.get("kind").literal() {
        "" | "TriggerAuthentication" => &TRIGGER_AUTHENTICATION,
        "ClusterTriggerAuthentication" => &CLUSTER_TRIGGER_AUTHENTICATION,
        _ => return None,
    };
    let name = field.get("name");
    Some((kind.named(name.text().filter(|name| !name.is_empty())?), name.path()))
}
