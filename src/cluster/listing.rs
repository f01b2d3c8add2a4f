//! Lists and watches any kind as documents.

use std::{borrow::Cow, time::Duration};

use futures::{StreamExt, stream::BoxStream};
use kube::{
    Api, Client,
    api::{ApiResource, ObjectMeta},
    runtime::watcher::{self, Event},
};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::{
    document::{Document, json},
    model::{
        kind::{ApiKind, Scope},
        object::Object,
    },
};

/// A page is in memory three times while it is decoded, and a Deployment can be tens of kilobytes.
const PAGE_SIZE: u32 = 64;
const PAGE_TIMEOUT: Duration = Duration::from_secs(30);

pub type Events = BoxStream<'static, watcher::Result<Event<Stored>>>;

/// An object from the API server. It always decodes, so no single object can stop a watch.
#[derive(Clone, Debug)]
pub struct Stored {
    /// Only what kube's watcher needs.
    metadata: ObjectMeta,
    /// Empty if the object nests too deep.
    pub document: Document,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the cluster does not serve it")]
    NotServed,
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    Other(String),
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
        (Scope::OneObject { namespace, .. }, _) | (_, Some(namespace)) => {
            Api::namespaced_with(client, namespace, &resource)
        }
        (Scope::Namespaced, None) => Api::all_with(client, &resource),
    }
}

/// Shows each object of a kind to `on_object`, and returns the changes that follow.
pub async fn list(
    client: Client,
    kind: &ApiKind,
    namespace: Option<&str>,
    mut on_object: impl FnMut(Stored),
) -> Result<Events, Failure> {
    let mut config = watcher::Config::default().page_size(PAGE_SIZE);
    if let Scope::OneObject { name, .. } = kind.scope {
        config.field_selector = Some(format!("metadata.name={name}"));
    }
    let mut events = watcher::watcher(api(client, kind, namespace), config).boxed();
    loop {
        let Ok(Some(event)) = tokio::time::timeout(PAGE_TIMEOUT, events.next()).await else {
            return Err(Failure::Other("the API server does not answer".into()));
        };
        match event? {
            Event::InitApply(stored) => on_object(stored),
            Event::InitDone => return Ok(events),
            Event::Init | Event::Apply(_) | Event::Delete(_) => {}
        }
    }
}

impl From<watcher::Error> for Failure {
    fn from(error: watcher::Error) -> Self {
        use watcher::Error::{InitialListFailed, WatchError, WatchFailed, WatchStartFailed};
        let (InitialListFailed(kube::Error::Api(status))
        | WatchStartFailed(kube::Error::Api(status))
        | WatchFailed(kube::Error::Api(status))
        | WatchError(status)) = &error
        else {
            return Self::Other(anyhow::Error::from(error).root_cause().to_string());
        };
        match status.code {
            404 => Self::NotServed,
            403 => Self::Forbidden(status.message.clone()),
            _ => Self::Other(status.message.clone()),
        }
    }
}

impl<'de> Deserialize<'de> for Stored {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Header {
            metadata: ObjectMeta,
        }
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        let Some(document) = json::read_stored(raw.get().as_bytes()) else {
            let metadata = serde_json::from_str::<Header>(raw.get()).map(|header| header.metadata).unwrap_or_default();
            return Ok(Self { metadata, document: Document::default() });
        };
        let text = |key| document.root().get("metadata").get(key).text().map(String::from);
        let metadata = ObjectMeta {
            name: text("name"),
            namespace: text("namespace"),
            resource_version: text("resourceVersion"),
            ..ObjectMeta::default()
        };
        Ok(Self { metadata, document })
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
