//! One object as the view keeps it.

use std::fmt;

use crate::{
    model::{
        claims::{Choice, Claims, HpaRole},
        dial::Guarded,
        kind::{self, ApiKind, GroupKind, Reference, Scope},
        metadata::Metadata,
        object::Object,
        rule::{Rule, Severity},
        supplies::Supplied,
        workload::{Resources, Workload},
    },
    values::{Factor, Labels, List, Name, Quantity, Selector, shared_name},
};

#[derive(Debug, PartialEq)]
pub struct Entry {
    pub kind: &'static ApiKind,
    pub namespace: Name,
    /// The `generateName` of an object without a name.
    pub name: Name,
    /// Without a name of its own, an object is distinct from every other and nothing can refer to it.
    pub is_named: bool,
    pub origin: Origin,
    pub metadata: Metadata,
    pub content: Content,
    /// For an autoscaler of which a guardrail may have something to say.
    pub guarded: Option<Box<Guarded>>,
    /// What its own rules found, for the metric of findings.
    pub own_findings: List<(&'static Rule, Severity)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Cluster,
    File,
}

#[derive(Debug, PartialEq)]
pub enum Content {
    Autoscaler(Box<Claims>),
    Workload(Box<Workload>),
    /// A scale-factor object, and the factor that it has published.
    Factor(Option<Factor>),
    /// The parameters that it gives a trigger.
    Authentication(Supplied),
    /// What a LimitRange says of each container.
    ContainerRange(ContainerRange),
    /// The hard limits of a ResourceQuota without scopes.
    Quota(Box<[(Name, Quantity)]>),
    DisruptionBudget(Box<DisruptionBudget>),
    /// A PersistentVolumeClaim, and who can mount it at one time.
    VolumeClaim(Sharing),
    Namespace(Labels),
    MetricsApi(Box<ApiService>),
    CustomKind(Box<CustomKind>),
    /// A family's cluster-wide configuration.
    Settings(Labels),
    /// It is past the limits of size, and was not read.
    TooLarge,
    /// It exists, and no rule can use more of it.
    Opaque,
}

#[derive(Debug, PartialEq)]
pub struct ContainerRange {
    /// What a container gets if it sets nothing.
    pub defaults: Resources,
    /// The highest limits that it may set.
    pub max: Resources,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    OnePod,
    OneNode,
}

/// One version of an API that the API server passes on to another server.
#[derive(Debug, PartialEq)]
pub struct ApiService {
    pub group: &'static str,
    /// `namespace/name` of its Service.
    pub server: Option<Name>,
    /// The reason that its status gives, if it is down.
    pub outage: Option<Name>,
}

#[derive(Debug, PartialEq)]
pub struct CustomKind {
    pub kind: GroupKind,
    /// Whether any version has the scale subresource.
    pub has_scale: bool,
}

#[derive(Debug, PartialEq)]
pub struct DisruptionBudget {
    pub selector: Selector,
    pub disruption: Disruption,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disruption {
    MinAvailable(i64),
    MinAvailablePercent(i64),
    /// `maxUnavailable` is zero. Any other value allows an eviction, as percentages round up.
    NoneUnavailable,
}

impl From<Option<Claims>> for Content {
    fn from(claims: Option<Claims>) -> Self {
        claims.map_or(Self::Opaque, |claims| Self::Autoscaler(Box::new(claims)))
    }
}

impl Content {
    pub fn claims(&self) -> Option<&Claims> {
        if let Self::Autoscaler(claims) = self { Some(claims) } else { None }
    }
}

impl Entry {
    pub fn new(kind: &'static ApiKind, object: &Object, origin: Origin, content: Content) -> Self {
        let is_named = !object.name.is_empty();
        Self {
            kind,
            namespace: shared_name(Self::namespace_of(kind, object)),
            name: if is_named { object.name } else { object.metadata.get("generateName").literal() }.into(),
            is_named,
            origin,
            metadata: Metadata::read(object),
            content,
            guarded: None,
            own_findings: List::default(),
        }
    }

    /// Empty for a kind that belongs to no namespace.
    pub fn namespace_of<'a>(kind: &ApiKind, object: &Object<'a>) -> &'a str {
        if kind.scope == Scope::Cluster { "" } else { object.namespace_or_default() }
    }

    pub fn claims(&self) -> Option<&Claims> {
        self.content.claims()
    }

    pub fn workload(&self) -> Option<&Workload> {
        if let Content::Workload(workload) = &self.content { Some(workload) } else { None }
    }

    pub fn reference(&self) -> Reference {
        self.kind.named(&self.name)
    }

    pub fn is(&self, reference: &Reference) -> bool {
        self.is_named && self.name == reference.name && self.kind.is(&reference.kind)
    }

    /// Whether both are one object, perhaps in two versions.
    pub fn is_version_of(&self, other: &Self) -> bool {
        let has_same_name = self.is_named && other.is_named && self.name == other.name;
        std::ptr::eq(self, other)
            || (has_same_name && std::ptr::eq(self.kind, other.kind) && self.namespace == other.namespace)
    }

    /// The name of the HPA that it is or makes.
    pub fn hpa_name(&self) -> Option<&str> {
        match self.claims()?.hpa.as_ref()? {
            HpaRole::Is { .. } if self.is_named => Some(&self.name),
            HpaRole::Makes { name, .. } => Some(name),
            HpaRole::Is { .. } | HpaRole::MayAwait { .. } => None,
        }
    }

    /// The workload whose pod template it runs, if that is not its own.
    pub fn template_source(&self) -> Option<&Reference> {
        Some(&self.workload()?.template_source.as_ref()?.workload)
    }

    /// The API group that it describes.
    pub fn api_group(&self) -> Option<&str> {
        match &self.content {
            Content::MetricsApi(service) => Some(service.group),
            Content::CustomKind(custom) => Some(&custom.kind.group),
            _ => None,
        }
    }

    /// The selector by which it chooses pods or workloads.
    pub fn selector(&self) -> Option<&Selector> {
        match &self.content {
            Content::DisruptionBudget(budget) => Some(&budget.selector),
            Content::Workload(workload) => workload.selector.as_ref(),
            Content::Autoscaler(claims) => match &claims.target.choice {
                Choice::Labelled(selector) => Some(selector),
                Choice::Named(_) => None,
            },
            _ => None,
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&kind::label(self.kind.kind, &self.name))
    }
}
