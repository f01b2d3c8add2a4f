//! Minimal CRDs for other projects' kinds. They have no schema, so whatever is refused was refused by the webhook.

use serde_json::{Value, json};

pub fn keda() -> Value {
    definition("keda.sh", "v1alpha1", "ScaledObject")
}

pub fn vpa() -> Value {
    definition("autoscaling.k8s.io", "v1", "VerticalPodAutoscaler")
}

pub fn knative() -> Vec<Value> {
    let serving = ["Service", "Configuration", "Revision"].map(|kind| definition("serving.knative.dev", "v1", kind));
    serving.into_iter().chain([definition("autoscaling.internal.knative.dev", "v1alpha1", "PodAutoscaler")]).collect()
}

/// KEDA, VPA and Knative: all that the chart does not bring.
pub fn all() -> Vec<Value> {
    let mut cluster_wide = definition("keda.sh", "v1alpha1", "ClusterTriggerAuthentication");
    cluster_wide["spec"]["scope"] = "Cluster".into();
    let rest_of_keda = ["ScaledJob", "TriggerAuthentication"].map(|kind| definition("keda.sh", "v1alpha1", kind));
    [keda(), cluster_wide, vpa()].into_iter().chain(rest_of_keda).chain(knative()).collect()
}

pub fn rollout() -> Value {
    let mut rollout = definition("argoproj.io", "v1alpha1", "Rollout");
    rollout["spec"]["versions"][0]["subresources"]["scale"] =
        json!({"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"});
    rollout
}

/// The API server registers an available APIService for each, as if an adapter served the group.
pub fn metrics_apis() -> [Value; 3] {
    ["metrics.k8s.io", "custom.metrics.k8s.io", "external.metrics.k8s.io"]
        .map(|group| definition(group, "v1beta1", "Sample"))
}

/// For a cluster without the chart, or one where simplescale came first.
pub fn simplescale() -> Vec<Value> {
    let kinds = ["SimpleAutoScaler", "RecommendationScaleFactor"];
    kinds.map(|kind| definition("autoscale.scale.shikanon.com", "v1alpha1", kind)).into()
}

pub fn definition(group: &str, version: &str, kind: &str) -> Value {
    let plural = super::objects::plural(kind);
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {
            "name": format!("{plural}.{group}"),
            // Required for a group under k8s.io.
            "annotations": {"api-approved.kubernetes.io": "unapproved, a stand-in for tests"},
        },
        "spec": {
            "group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
            "versions": [{
                "name": version, "served": true, "storage": true, "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            }],
        },
    })
}
