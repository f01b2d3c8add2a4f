//! Turns a manifest into what kubectl sends to the API server, and what that sends to a webhook.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::manifests::App;
use crate::support::cluster::Cluster;
use crate::support::objects;
use crate::support::process::Scratch;

/// The object as `kubectl apply` sends it, with a copy of itself in an annotation.
pub fn applied(manifest: &str, namespace: &str) -> Result<Value> {
    let mut object: Value = serde_saphyr::from_str(manifest)?;
    object["metadata"]["namespace"] = namespace.into();
    object["metadata"]["annotations"] = json!({"kubectl.kubernetes.io/last-applied-configuration": object.to_string()});
    Ok(object)
}

/// Writes the review of a create, with managed fields.
pub fn write(manifest: &str, namespace: &str, folder: &Scratch) -> Result<PathBuf> {
    let object = managed(manifest, namespace)?;
    Ok(folder.write(&format!("{namespace}.json"), objects::review(&object, None).to_string()))
}

/// Writes the review of a deploy that raises a Deployment's first cpu request, so that the call is not spared.
pub fn write_deploy(manifest: &str, namespace: &str, folder: &Scratch) -> Result<PathBuf> {
    let mut old = managed(manifest, namespace)?;
    let condition = |name: &str, reason: &str| {
        let time = "2026-01-01T00:00:00Z";
        json!({"type": name, "status": "True", "reason": reason, "lastUpdateTime": time, "lastTransitionTime": time})
    };
    let conditions =
        [condition("Available", "MinimumReplicasAvailable"), condition("Progressing", "NewReplicaSetAvailable")];
    old["spec"]["replicas"] = 4.into();
    old["status"] = json!({"replicas": 4, "readyReplicas": 4, "observedGeneration": 7, "conditions": conditions});
    let mut new = old.clone();
    new["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]["cpu"] = "150m".into();
    // A map would sort the keys, and the API server sends the old object last.
    let review = objects::review(&new, Some(&old));
    let keys =
        ["uid", "kind", "resource", "name", "namespace", "operation", "userInfo", "object", "oldObject", "dryRun"];
    let request = keys.map(|key| format!("\"{key}\":{}", review["request"][key])).join(",");
    let body = format!(r#"{{"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1","request":{{{request}}}}}"#);
    Ok(folder.write(&format!("deploy-{namespace}.json"), body))
}

fn managed(manifest: &str, namespace: &str) -> Result<Value> {
    let mut object = applied(manifest, namespace)?;
    object["metadata"]["managedFields"] = json!([{
        "apiVersion": object["apiVersion"], "fieldsType": "FieldsV1", "fieldsV1": field_set(&object),
        "manager": "kubectl-client-side-apply", "operation": "Update", "time": "2026-01-01T00:00:00Z",
    }]);
    Ok(object)
}

/// Lists count as one field, as they do in most custom resources.
fn field_set(value: &Value) -> Value {
    let fields = value.as_object().into_iter().flatten();
    fields.map(|(key, value)| (format!("f:{key}"), field_set(value))).collect::<Map<_, _>>().into()
}

/// Creates a namespace with all that the rules look up for an autoscaler of `app`.
pub fn furnish(cluster: &Cluster, namespace: &str, app: &App) -> Result<()> {
    cluster.create_namespace(namespace);
    for manifest in [app.deployment(), app.disruption_budget(), App::scale_factor(), App::quota()] {
        cluster.create(&applied(&manifest, namespace)?).success();
    }
    Ok(())
}
