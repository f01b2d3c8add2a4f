//! The families' kinds. They stand together because one family's controller makes another's objects.

use crate::model::kind::{ApiKind, Role, Scope};

pub static SIMPLE_AUTOSCALER: ApiKind =
    autoscaler("autoscale.scale.shikanon.com", "v1alpha1", "SimpleAutoScaler", "simpleautoscalers");
pub static SCALE_FACTOR: ApiKind =
    autoscaler("autoscale.scale.shikanon.com", "v1alpha1", "RecommendationScaleFactor", "recommendationscalefactors");
pub static SCALED_OBJECT: ApiKind = autoscaler("keda.sh", "v1alpha1", "ScaledObject", "scaledobjects");
pub static SCALED_JOB: ApiKind = autoscaler("keda.sh", "v1alpha1", "ScaledJob", "scaledjobs");
pub static TRIGGER_AUTHENTICATION: ApiKind =
    autoscaler("keda.sh", "v1alpha1", "TriggerAuthentication", "triggerauthentications");
pub static CLUSTER_TRIGGER_AUTHENTICATION: ApiKind = ApiKind {
    scope: Scope::Cluster,
    ..autoscaler("keda.sh", "v1alpha1", "ClusterTriggerAuthentication", "clustertriggerauthentications")
};
pub static KNATIVE_SERVICE: ApiKind = autoscaler("serving.knative.dev", "v1", "Service", "services");
pub static KNATIVE_CONFIGURATION: ApiKind = autoscaler("serving.knative.dev", "v1", "Configuration", "configurations");
pub static KNATIVE_REVISION: ApiKind = autoscaler("serving.knative.dev", "v1", "Revision", "revisions");
pub static POD_AUTOSCALER: ApiKind =
    autoscaler("autoscaling.internal.knative.dev", "v1alpha1", "PodAutoscaler", "podautoscalers");
pub static HPA: ApiKind = autoscaler("autoscaling", "v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers");
pub static VPA: ApiKind = autoscaler("autoscaling.k8s.io", "v1", "VerticalPodAutoscaler", "verticalpodautoscalers");

/// The kinds that a controller makes for another autoscaler. Each comes before those that it is made for.
pub static MADE_KINDS: [&ApiKind; 5] =
    [&HPA, &SCALED_OBJECT, &POD_AUTOSCALER, &KNATIVE_REVISION, &KNATIVE_CONFIGURATION];

pub static KNATIVE_CONFIG_MAP: ApiKind = ApiKind {
    group: "",
    version: "v1",
    kind: "ConfigMap",
    plural: "configmaps",
    role: Role::Settings,
    scope: Scope::OneObject { namespace: "knative-serving", name: "config-autoscaler" },
};

const fn autoscaler(group: &'static str, version: &'static str, kind: &'static str, plural: &'static str) -> ApiKind {
    ApiKind { group, version, kind, plural, role: Role::Autoscaler, scope: Scope::Namespaced }
}
