//! The kinds that describe the cluster itself: its metrics APIs, its custom kinds and its namespaces.

use smol_str::format_smolstr;

use super::{
    family::{Family, Intake, Kind},
    reader::Reader,
};
use crate::model::{
    claims::MetricsApi,
    kind::GroupKind,
    known_kinds::{API_SERVICE, CUSTOM_RESOURCE_DEFINITION, NAMESPACE},
    object::Object,
    view::{ApiService, Content, CustomKind},
};

pub(super) static FAMILY: Family = Family {
    title: "APIs",
    kinds: &[
        Kind { intake: Intake::Watched, ..Kind::content(&API_SERVICE, api_service) },
        // In a cluster, discovery tells the same for a thousandth of the bytes.
        Kind { intake: Intake::Files, ..Kind::content(&CUSTOM_RESOURCE_DEFINITION, definition) },
        // The engine has them watched if a guardrail selects by their labels.
        Kind { intake: Intake::Files, ..Kind::content(&NAMESPACE, namespace) },
    ],
    rules: &[],
};

fn api_service(object: &Object, _: &mut Reader) -> Content {
    let written_group = object.spec().get("group").text();
    let Some(group) = MetricsApi::GROUPS.into_iter().find(|group| Some(*group) == written_group) else {
        return Content::Opaque;
    };
    let service = object.spec().get("service");
    let server = service.get("namespace").text().zip(service.get("name").text());
    let mut conditions = object.root.get("status").get("conditions").items();
    let outage = conditions.find(|it| it.get("type").literal() == "Available" && it.get("status").literal() == "False");
    Content::MetricsApi(Box::new(ApiService {
        group,
        server: server.map(|(namespace, name)| format_smolstr!("{namespace}/{name}")),
        outage: outage.map(|condition| condition.get("reason").literal().into()),
    }))
}

fn namespace(object: &Object, _: &mut Reader) -> Content {
    /// The API server sets it on each namespace.
    const NAME_LABEL: &str = "kubernetes.io/metadata.name";
    let written = object.metadata.get("labels").entries().filter(|(key, _)| *key != NAME_LABEL);
    Content::Namespace(written.map(|(key, value)| (key, value.literal())).chain([(NAME_LABEL, object.name)]).collect())
}

fn definition(object: &Object, _: &mut Reader) -> Content {
    let spec = object.spec();
    let names = spec.get("group").text().zip(spec.get("names").get("kind").text());
    // Without versions it is a patch for a definition, or one of the old form.
    let (Some((group, kind)), Some(_)) = (names, spec.get("versions").items().next()) else { return Content::Opaque };
    let has_scale =
        spec.get("versions").items().chain([spec]).any(|it| it.get("subresources").get("scale").is_written());
    Content::CustomKind(Box::new(CustomKind { kind: GroupKind { group: group.into(), kind: kind.into() }, has_scale }))
}
