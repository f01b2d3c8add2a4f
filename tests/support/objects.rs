//! Small objects that give no finding of their own. Change them with [`with`].

use serde_json::{Value, json};

const SIMPLESCALE: &str = "autoscale.scale.shikanon.com/v1alpha1";

/// The object after a JSON merge patch: maps are merged, lists are replaced, and null removes.
pub fn with(mut object: Value, merge_patch: Value) -> Value {
    json_patch::merge(&mut object, &merge_patch);
    object
}

pub fn object(api_version: &str, kind: &str, namespace: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"namespace": namespace, "name": name}, "spec": spec})
}

pub fn namespace(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}

pub fn deployment(namespace: &str, name: &str) -> Value {
    let labels = json!({"app": name});
    let template = json!({"metadata": {"labels": labels}, "spec": pod_spec()});
    object("apps/v1", "Deployment", namespace, name, json!({"selector": {"matchLabels": labels}, "template": template}))
}

pub fn hpa(namespace: &str, name: &str, target: &str) -> Value {
    let cpu = json!({"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 70}});
    let spec = json!({
        "scaleTargetRef": deployment_ref(target), "minReplicas": 2, "maxReplicas": 10,
        "metrics": [{"type": "Resource", "resource": cpu}],
    });
    object("autoscaling/v2", "HorizontalPodAutoscaler", namespace, name, spec)
}

pub fn scaled_object(namespace: &str, name: &str, target: &str) -> Value {
    let spec = json!({
        "scaleTargetRef": {"name": target}, "minReplicaCount": 2, "maxReplicaCount": 10,
        "triggers": [{"type": "cpu", "metricType": "Utilization", "metadata": {"value": "70"}}],
    });
    object("keda.sh/v1alpha1", "ScaledObject", namespace, name, spec)
}

pub fn scaled_job(namespace: &str, name: &str) -> Value {
    let queue =
        json!({"type": "azure-queue", "metadata": {"queueName": "orders"}, "authenticationRef": {"name": name}});
    let spec = json!({"jobTargetRef": {"template": {"spec": pod_spec()}}, "maxReplicaCount": 10, "triggers": [queue]});
    object("keda.sh/v1alpha1", "ScaledJob", namespace, name, spec)
}

/// One cpu policy that is left to the defaults. It reads the factor named like the target.
pub fn simple_autoscaler(namespace: &str, name: &str, target: &str) -> Value {
    let policy = json!({
        "field": "spec.template.spec.containers.0.resources.requests.cpu", "type": "cpu",
        "scaleFactorObject": {
            "apiVersion": SIMPLESCALE, "kind": "RecommendationScaleFactor", "name": target, "field": "status.scaleFactor",
        },
    });
    let spec = json!({"targetRef": deployment_ref(target), "policy": [policy]});
    object(SIMPLESCALE, "SimpleAutoScaler", namespace, name, spec)
}

pub fn scale_factor(namespace: &str, name: &str) -> Value {
    object(SIMPLESCALE, "RecommendationScaleFactor", namespace, name, json!({"query": "sum(queue_length)"}))
}

pub fn knative_service(namespace: &str, name: &str) -> Value {
    let annotations = json!({"autoscaling.knative.dev/min-scale": "1", "autoscaling.knative.dev/max-scale": "10"});
    let template = json!({"metadata": {"annotations": annotations}, "spec": pod_spec()});
    object("serving.knative.dev/v1", "Service", namespace, name, json!({"template": template}))
}

pub fn vpa(namespace: &str, name: &str, target: &str) -> Value {
    let spec = json!({"targetRef": deployment_ref(target), "updatePolicy": {"updateMode": "Recreate"}});
    object("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", namespace, name, spec)
}

pub fn deployment_ref(name: &str) -> Value {
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": name})
}

fn pod_spec() -> Value {
    let resources = json!({"requests": {"cpu": "100m", "memory": "128Mi"}});
    json!({"containers": [{"name": "app", "image": "registry.example.com/app:1", "resources": resources}]})
}

/// Right for every kind that the tests name.
pub fn plural(kind: &str) -> String {
    format!("{}s", kind.to_lowercase())
}

/// The REST path at which the object is created.
pub fn collection_path(object: &Value) -> String {
    let api_version = object["apiVersion"].as_str().unwrap();
    let root = if api_version.contains('/') { "apis" } else { "api" };
    let scope = object["metadata"]["namespace"].as_str().map(|name| format!("/namespaces/{name}")).unwrap_or_default();
    format!("/{root}/{api_version}{scope}/{}", plural(object["kind"].as_str().unwrap()))
}

pub fn path(object: &Value) -> String {
    format!("{}/{}", collection_path(object), object["metadata"]["name"].as_str().unwrap())
}

/// The AdmissionReview of a CREATE, or with `old` of an UPDATE.
pub fn review(object: &Value, old: Option<&Value>) -> Value {
    let api_version = object["apiVersion"].as_str().unwrap();
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    let kind = object["kind"].as_str().unwrap();
    json!({
        "apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
        "request": {
            "uid": "5b1f6c0e-7d55-4c0a-9b1e-2f6a3d8c4e10",
            "kind": {"group": group, "version": version, "kind": kind},
            "resource": {"group": group, "version": version, "resource": plural(kind)},
            "namespace": object["metadata"]["namespace"], "name": object["metadata"]["name"],
            "operation": if old.is_some() { "UPDATE" } else { "CREATE" },
            "userInfo": {"username": "tester"}, "object": object, "oldObject": old, "dryRun": false,
        },
    })
}
