//! Kinds, and references to objects.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

use crate::values::{Name, names::split_api_version, shared_name, text};

/// No object has a longer name.
pub const MAX_NAME_BYTES: usize = 253;

/// A kind as the API server serves it.
#[derive(Debug, PartialEq, Eq)]
pub struct ApiKind {
    pub group: &'static str,
    /// The version that we watch.
    pub version: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    pub role: Role,
    pub scope: Scope,
}

/// What a kind is to autoscaling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It scales something, or feeds an object that does.
    Autoscaler,
    /// It runs pods.
    Workload,
    /// It constrains workloads, as a quota does.
    Neighbour,
    /// It configures a family for the whole cluster.
    Settings,
    /// Its labels choose the guardrail.
    Namespace,
    /// It says what the cluster serves.
    Api,
}

/// Which objects of a kind we read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Those of every namespace.
    Namespaced,
    /// All of them. They belong to no namespace.
    Cluster,
    /// Just this one. We know nothing of the others, not even whether they exist.
    OneObject { namespace: &'static str, name: &'static str },
}

impl ApiKind {
    pub fn is(&self, kind: &GroupKind) -> bool {
        resolves_to(&kind.kind, self.kind) && self.group == kind.group
    }

    pub fn named(&self, name: &str) -> Reference {
        Reference { kind: self.group_kind(), name: name.into() }
    }

    pub fn group_kind(&self) -> GroupKind {
        GroupKind { group: Name::new_static(self.group), kind: Name::new_static(self.kind) }
    }

    pub fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.into() } else { format!("{}/{}", self.group, self.version) }
    }
}

/// A kind as a reference spells it. The version does not count.
#[derive(Clone, Debug)]
pub struct GroupKind {
    pub group: Name,
    pub kind: Name,
}

impl GroupKind {
    pub fn new(api_version: &str, kind: &str) -> Self {
        Self { group: shared_name(split_api_version(api_version).0), kind: shared_name(kind) }
    }
}

impl PartialEq for GroupKind {
    fn eq(&self, other: &Self) -> bool {
        (resolves_to(&self.kind, &other.kind) || resolves_to(&other.kind, &self.kind)) && self.group == other.group
    }
}

/// For [`crate::values::share`] alone, which must keep the spelling.
impl Hash for GroupKind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.group, &self.kind).hash(state);
    }
}

/// The API server also resolves a kind in all lower case, and no other spelling.
pub fn resolves_to(written: &str, kind: &str) -> bool {
    written == kind || (written.eq_ignore_ascii_case(kind) && !written.contains(char::is_uppercase))
}

/// An object in the namespace of whatever refers to it.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Reference {
    pub name: Name,
    pub kind: GroupKind,
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&label(&self.kind.kind, &self.name))
    }
}

/// `Deployment/web`, as kubectl takes it.
pub fn label(kind: &str, name: &str) -> String {
    let [kind, name] = [kind, name].map(|part| text::shortened(part, MAX_NAME_BYTES));
    [&text::one_line(&kind), "/", &text::one_line(&name)].concat()
}
