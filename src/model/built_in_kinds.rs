//! Kubernetes' own kinds around an autoscaler.

use super::kind::{ApiKind, Role, Scope};

pub static DEPLOYMENT: ApiKind = ApiKind {
    group: "apps",
    version: "v1",
    kind: "Deployment",
    plural: "deployments",
    role: Role::Workload,
    scope: Scope::Namespaced,
};

pub static STATEFUL_SET: ApiKind = ApiKind {
    group: "apps",
    version: "v1",
    kind: "StatefulSet",
    plural: "statefulsets",
    role: Role::Workload,
    scope: Scope::Namespaced,
};

pub static DAEMON_SET: ApiKind = ApiKind {
    group: "apps",
    version: "v1",
    kind: "DaemonSet",
    plural: "daemonsets",
    role: Role::Workload,
    scope: Scope::Namespaced,
};

pub static LIMIT_RANGE: ApiKind = ApiKind {
    group: "",
    version: "v1",
    kind: "LimitRange",
    plural: "limitranges",
    role: Role::Neighbour,
    scope: Scope::Namespaced,
};

pub static RESOURCE_QUOTA: ApiKind = ApiKind {
    group: "",
    version: "v1",
    kind: "ResourceQuota",
    plural: "resourcequotas",
    role: Role::Neighbour,
    scope: Scope::Namespaced,
};

pub static DISRUPTION_BUDGET: ApiKind = ApiKind {
    group: "policy",
    version: "v1",
    kind: "PodDisruptionBudget",
    plural: "poddisruptionbudgets",
    role: Role::Neighbour,
    scope: Scope::Namespaced,
};
