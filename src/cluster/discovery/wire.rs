//! Reads discovery in its aggregated form, or group by group from a server that lacks that.

use http_body_util::BodyExt;
use hyper::{
    Request, StatusCode,
    header::{ACCEPT, ETAG, HeaderValue, IF_NONE_MATCH},
};
use kube::{Client, client::Body, core::discovery::v2::ACCEPT_AGGREGATED_DISCOVERY_V2};
use serde::Deserialize;

use super::Discovery;
use crate::{
    cluster::failure::{Failure, answer},
    families,
};

/// The answer at `/api` or `/apis`, in either form. Go writes an empty list as null.
#[derive(Deserialize)]
struct Root {
    kind: String,
    items: Option<Vec<Group>>,
    groups: Option<Vec<PlainGroup>>,
}

#[derive(Deserialize)]
struct Group {
    #[serde(default)]
    metadata: GroupName,
    versions: Option<Vec<Version>>,
}

#[derive(Default, Deserialize)]
struct GroupName {
    #[serde(default)]
    name: String,
}

#[derive(Deserialize)]
struct Version {
    version: String,
    resources: Option<Vec<Resource>>,
    freshness: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Resource {
    response_kind: Option<ResponseKind>,
    subresources: Option<Vec<Subresource>>,
}

#[derive(Deserialize)]
struct ResponseKind {
    #[serde(default)]
    kind: String,
}

#[derive(Deserialize)]
struct Subresource {
    subresource: String,
}

#[derive(Deserialize)]
struct PlainGroup {
    name: String,
    versions: Option<Vec<Version>>,
}

/// `None` if the answer still has this `etag`.
pub async fn read_if_changed(client: &Client, etag: Option<HeaderValue>) -> Result<Option<Discovery>, Failure> {
    let Some((named, etag)) = answer(get_root(client, "/apis", etag)).await? else { return Ok(None) };
    let mut discovery = Discovery { has_every_group: true, ..Discovery::default() };
    match named.kind.as_str() {
        "APIGroupDiscoveryList" => {
            // The core group changes only with a new release of Kubernetes, and then so do the others.
            let core = answer(get_root(client, "/api", None)).await?.and_then(|(core, _)| core.items);
            if core.is_none() {
                discovery.unread_groups.insert("".into());
            }
            core.into_iter().chain(named.items).flatten().for_each(|group| add_group(&mut discovery, group));
            discovery.etag = etag;
        }
        "APIGroupList" => {
            discovery.unread_groups.insert("".into());
            for group in named.groups.into_iter().flatten() {
                if add_plain_group(&mut discovery, client, &group).await.is_none() {
                    discovery.unread_groups.insert(group.name.into());
                }
            }
        }
        _ => return Err(Failure::Other("it does not answer as an API server does".into())),
    }
    Ok(Some(discovery))
}

async fn get_root(
    client: &Client,
    path: &str,
    etag: Option<HeaderValue>,
) -> Result<Option<(Root, Option<HeaderValue>)>, Failure> {
    let mut request = Request::get(path).header(ACCEPT, ACCEPT_AGGREGATED_DISCOVERY_V2);
    if let Some(etag) = etag {
        request = request.header(IF_NONE_MATCH, etag);
    }
    let (head, body) = client.send(request.body(Body::empty()).map_err(Failure::other)?).await?.into_parts();
    let body = body.collect().await?.to_bytes();
    match head.status {
        StatusCode::NOT_MODIFIED => Ok(None),
        StatusCode::OK => {
            Ok(Some((serde_json::from_slice(&body).map_err(Failure::other)?, head.headers.get(ETAG).cloned())))
        }
        status => Err(Failure::of_status(status.as_u16(), format!("{path} answers {status}"))),
    }
}

fn add_group(discovery: &mut Discovery, group: Group) {
    let name = group.metadata.name;
    for Version { version, resources, freshness } in group.versions.into_iter().flatten() {
        if freshness.as_deref() == Some("Stale") {
            discovery.unread_groups.insert(name.as_str().into());
        }
        for Resource { response_kind, subresources } in resources.into_iter().flatten() {
            if let Some(ResponseKind { kind }) = response_kind.filter(|it| !it.kind.is_empty()) {
                discovery.add(&name, &version, &kind).has_scale |=
                    subresources.iter().flatten().any(|it| it.subresource == "scale");
            }
        }
    }
}

/// Each version costs a request, so only the groups of the CRDs that we watch are read.
async fn add_plain_group(discovery: &mut Discovery, client: &Client, group: &PlainGroup) -> Option<()> {
    families::kinds().find(|kind| {
        kind.intake > families::Intake::Files && kind.api.group == group.name && super::is_custom(kind.api)
    })?;
    for Version { version, .. } in group.versions.iter().flatten() {
        let api_version = format!("{}/{version}", group.name);
        let resources = answer(client.list_api_group_resources(&api_version)).await.ok()?.resources;
        for resource in resources.iter().filter(|it| !it.name.contains('/')) {
            discovery.add(&group.name, version, &resource.kind).has_scale |=
                resources.iter().any(|it| it.name.strip_suffix("/scale") == Some(&resource.name));
        }
    }
    Some(())
}
