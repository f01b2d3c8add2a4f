//! Lists any kind as documents.

use std::borrow::Cow;

use kube::{
    Api, Client,
    api::{ApiResource, ListParams, ObjectList, ObjectMeta, Request},
};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::failure::{Failure, answer};
use crate::{
    document::{Document, json},
    model::{
        kind::{ApiKind, Scope},
        object::Object,
    },
};

/// A page is in memory twice while it is decoded, and one object can be megabytes. So the first page is short, and each
/// page's largest object sets the length of the next.
const FIRST_PAGE_LENGTH: u32 = 8;
const MAX_PAGE_LENGTH: u32 = 64;
const PAGE_BYTES: usize = 4 << 20;

/// An object from the API server. It always decodes, so no single object can stop a watch.
#[derive(Clone, Debug)]
pub struct Stored {
    /// Only what a watch needs.
    metadata: ObjectMeta,
    /// Empty if the object nests too deep.
    pub document: Document,
    pub json_bytes: usize,
}

/// Objects that are yet to be decoded. Decode one at a time, since a document can be several times the size of its JSON.
pub type Page = Vec<Box<RawValue>>;

/// One list of a kind, read page by page.
pub struct Listing {
    pub api: Api<Stored>,
    pub params: ListParams,
    /// Where a watch goes on from, once a page has been read.
    pub resource_version: String,
    has_ended: bool,
}

impl Stored {
    pub fn object(&self) -> Object<'_> {
        let object = Object::new(self.document.root(), self.metadata.namespace.as_deref());
        Object { name: self.metadata.name.as_deref().unwrap_or_default(), ..object }
    }
}

pub fn api(client: Client, kind: &ApiKind, namespace: Option<&str>) -> Api<Stored> {
    let (group, version, plural) = (kind.group.into(), kind.version.into(), kind.plural.into());
    let resource = ApiResource { group, version, api_version: kind.api_version(), kind: kind.kind.into(), plural };
    match (kind.scope, namespace) {
        (Scope::OneObject { namespace, .. }, _) | (Scope::Namespaced, Some(namespace)) => {
            Api::namespaced_with(client, namespace, &resource)
        }
        (Scope::Namespaced, None) | (Scope::Cluster, _) => Api::all_with(client, &resource),
    }
}

impl Listing {
    pub fn new(client: Client, kind: &ApiKind, namespace: Option<&str>) -> Self {
        let mut params = ListParams::default().limit(FIRST_PAGE_LENGTH);
        if let Scope::OneObject { name, .. } = kind.scope {
            params.field_selector = Some(format!("metadata.name={name}"));
        }
        Self { api: api(client, kind, namespace), params, resource_version: String::new(), has_ended: false }
    }

    pub async fn next_page(&mut self) -> Result<Option<Page>, Failure> {
        if self.has_ended {
            return Ok(None);
        }
        let request = Request::new(self.api.resource_url()).list(&self.params).map_err(Failure::other)?;
        let page: ObjectList<Box<RawValue>> = answer(self.api.clone().into_client().request(request)).await?;
        self.resource_version = page.metadata.resource_version.unwrap_or_default();
        self.params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        self.has_ended = self.params.continue_token.is_none();
        let largest = page.items.iter().map(|raw| raw.get().len()).max().unwrap_or(1);
        self.params.limit = Some(((PAGE_BYTES / largest) as u32).clamp(1, MAX_PAGE_LENGTH));
        Ok(Some(page.items))
    }
}

impl<'de> Deserialize<'de> for Stored {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer).map(|raw| Self::decode(&raw))
    }
}

impl Stored {
    pub(super) fn decode(raw: &RawValue) -> Self {
        #[derive(Deserialize)]
        struct Header {
            metadata: ObjectMeta,
        }
        let json_bytes = raw.get().len();
        let Some(document) = json::read_stored(raw.get().as_bytes()) else {
            let metadata = serde_json::from_str::<Header>(raw.get()).map(|header| header.metadata).unwrap_or_default();
            return Self { metadata, document: Document::default(), json_bytes };
        };
        let text = |key| document.root().get("metadata").get(key).text().map(String::from);
        let metadata = ObjectMeta {
            name: text("name"),
            namespace: text("namespace"),
            resource_version: text("resourceVersion"),
            ..ObjectMeta::default()
        };
        Self { metadata, document, json_bytes }
    }
}

impl kube::Resource for Stored {
    type DynamicType = ApiResource;
    type Scope = kube::core::DynamicResourceScope;

    fn kind(resource: &ApiResource) -> Cow<'_, str> {
        resource.kind.as_str().into()
    }

    fn group(resource: &ApiResource) -> Cow<'_, str> {
        resource.group.as_str().into()
    }

    fn version(resource: &ApiResource) -> Cow<'_, str> {
        resource.version.as_str().into()
    }

    fn plural(resource: &ApiResource) -> Cow<'_, str> {
        resource.plural.as_str().into()
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}
