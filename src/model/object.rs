//! What every Kubernetes object has, whatever its kind.

use super::kind::{GroupKind, Reference};
use crate::document::{Field, Value};

/// One object under review, in a file, or from a watch.
#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    pub root: Field<'a>,
    pub metadata: Field<'a>,
    pub api_version: &'a str,
    /// Empty if it has none yet.
    pub name: &'a str,
    /// Unknown for a manifest that leaves it to `kubectl apply --namespace`.
    pub namespace: Option<&'a str>,
}

pub struct OwnerReference {
    pub owner: Reference,
    pub is_controller: bool,
}

impl<'a> Object<'a> {
    /// `fallback_namespace` serves if the object names none.
    pub fn new(root: Field<'a>, fallback_namespace: Option<&'a str>) -> Self {
        let metadata = root.get("metadata");
        let written = metadata.get("namespace").literal();
        Self {
            root,
            metadata,
            api_version: root.api_version().literal(),
            name: metadata.get("name").literal(),
            namespace: if written.is_empty() { fallback_namespace } else { Some(written) },
        }
    }

    pub fn namespace_or_default(&self) -> &'a str {
        self.namespace.unwrap_or("default")
    }

    /// The namespace, unless it is a placeholder or left to kubectl.
    pub fn known_namespace(&self) -> Option<&'a str> {
        if self.metadata.get("namespace").value() == Value::Unknown { None } else { self.namespace }
    }

    /// The name, unless it is a placeholder or yet to be generated.
    pub fn known_name(&self) -> Option<&'a str> {
        self.metadata.get("name").text().filter(|name| !name.is_empty())
    }

    pub fn spec(&self) -> Field<'a> {
        self.root.get("spec")
    }

    pub fn annotation(&self, key: &'static str) -> Field<'a> {
        self.metadata.get("annotations").get(key)
    }

    pub fn label(&self, key: &'static str) -> Field<'a> {
        self.metadata.get("labels").get(key)
    }

    pub fn is_being_deleted(&self) -> bool {
        self.metadata.get("deletionTimestamp").text().is_some()
    }

    pub fn owner_references(&self) -> impl Iterator<Item = OwnerReference> + use<'a> {
        self.metadata.get("ownerReferences").items().map(|item| OwnerReference {
            owner: Reference {
                kind: GroupKind::new(item.get("apiVersion").literal(), item.get("kind").literal()),
                name: item.get("name").literal().into(),
            },
            is_controller: item.get("controller").value() == Value::Bool(true),
        })
    }
}
