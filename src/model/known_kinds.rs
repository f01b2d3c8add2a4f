//! The kinds around an autoscaler that the rules know by name.

use super::kind::{ApiKind, Role, Scope};

pub static DEPLOYMENT: ApiKind = in_v1("apps", "Deployment", "deployments", Role::Workload);
pub static STATEFUL_SET: ApiKind = in_v1("apps", "StatefulSet", "statefulsets", Role::Workload);
pub static DAEMON_SET: ApiKind = in_v1("apps", "DaemonSet", "daemonsets", Role::Workload);
pub static ROLLOUT: ApiKind =
    ApiKind { version: "v1alpha1", ..in_v1("argoproj.io", "Rollout", "rollouts", Role::Workload) };
pub static JOB: ApiKind = in_v1("batch", "Job", "jobs", Role::Workload);
pub static CRON_JOB: ApiKind = in_v1("batch", "CronJob", "cronjobs", Role::Workload);

pub static LIMIT_RANGE: ApiKind = in_v1("", "LimitRange", "limitranges", Role::Neighbour);
pub static RESOURCE_QUOTA: ApiKind = in_v1("", "ResourceQuota", "resourcequotas", Role::Neighbour);
pub static DISRUPTION_BUDGET: ApiKind = in_v1("policy", "PodDisruptionBudget", "poddisruptionbudgets", Role::Neighbour);
pub static VOLUME_CLAIM: ApiKind = in_v1("", "PersistentVolumeClaim", "persistentvolumeclaims", Role::Neighbour);

pub static NAMESPACE: ApiKind =
    ApiKind { scope: Scope::Cluster, ..in_v1("", "Namespace", "namespaces", Role::Namespace) };
pub static API_SERVICE: ApiKind =
    ApiKind { scope: Scope::Cluster, ..in_v1("apiregistration.k8s.io", "APIService", "apiservices", Role::Api) };
pub static CUSTOM_RESOURCE_DEFINITION: ApiKind = ApiKind {
    scope: Scope::Cluster,
    ..in_v1("apiextensions.k8s.io", "CustomResourceDefinition", "customresourcedefinitions", Role::Api)
};

const fn in_v1(group: &'static str, kind: &'static str, plural: &'static str, role: Role) -> ApiKind {
    ApiKind { group, version: "v1", kind, plural, role, scope: Scope::Namespaced }
}
