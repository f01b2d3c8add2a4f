//! The shipped registration covers each family.

use serde_json::{Value, json};

use crate::{
    installation::{Installation, assert_printed, shared},
    support::{
        eventually,
        objects::{self, with},
    },
};

/// The object is refused with the fault and stored without it.
#[track_caller]
fn assert_guarded(good: Value, fault: Value, rule: &str) {
    let Some(Installation { cluster, .. }) = shared(good["metadata"]["namespace"].as_str().unwrap()) else { return };
    let bad = with(good.clone(), fault);
    let expected = ["is invalid", &format!("[{rule}]")];
    assert_printed(&cluster.apply(&bad).failure(), &expected);
    assert_eq!(cluster.stored(&bad).status, 404);

    cluster.apply(&good).success();
    assert_printed(&cluster.apply(&bad).failure(), &expected);
    assert_eq!(cluster.stored(&good).body["spec"], good["spec"]);
}

fn bad_window() -> Value {
    json!({"metadata": {"annotations": {"autoscaling.knative.dev/window": "1d"}}})
}

#[test]
fn keda() {
    let fault = json!({"spec": {"idleReplicaCount": 2}});
    assert_guarded(objects::scaled_object("keda", "web", "web"), fault, "idle-not-below-min");
}

#[test]
fn keda_job() {
    assert_guarded(objects::scaled_job("keda-job", "batch"), json!({"spec": {"triggers": []}}), "missing-field");
}

#[test]
fn keda_authentications() {
    let good = objects::object(
        "keda.sh/v1alpha1",
        "TriggerAuthentication",
        "keda-auth",
        "queue",
        json!({"podIdentity": {"provider": "aws"}}),
    );
    let fault = json!({"spec": {"podIdentity": {"provider": "amazon"}}});
    assert_guarded(good.clone(), fault.clone(), "unknown-value");

    let Some(Installation { cluster, .. }) = shared("keda-cluster-auth") else { return };
    let cluster_wide = with(good, json!({"kind": "ClusterTriggerAuthentication", "metadata": {"namespace": null}}));
    assert!(cluster.create(&with(cluster_wide.clone(), fault)).refused_for("unknown-value"));
    let mut job = objects::scaled_job("keda-cluster-auth", "queue");
    job["spec"]["triggers"][0]["authenticationRef"]["kind"] = "ClusterTriggerAuthentication".into();
    eventually("the missing one is seen", || cluster.dry_run(&job).warned_of("authentication-not-found"));
    cluster.create(&cluster_wide).success();
    eventually("the new one is seen", || !cluster.dry_run(&job).warned_of("authentication-not-found"));
}

#[test]
fn knative_service() {
    let fault = json!({"spec": {"template": bad_window()}});
    assert_guarded(objects::knative_service("knative-service", "web"), fault, "malformed-duration");
}

#[test]
fn knative_configuration() {
    let good = with(objects::knative_service("knative-configuration", "web"), json!({"kind": "Configuration"}));
    assert_guarded(good, json!({"spec": {"template": bad_window()}}), "malformed-duration");
}

#[test]
fn knative_revision() {
    let spec = objects::knative_service("", "")["spec"]["template"]["spec"].take();
    let good = objects::object("serving.knative.dev/v1", "Revision", "knative-revision", "web", spec);
    assert_guarded(good, bad_window(), "malformed-duration");
}

#[test]
fn knative_pod_autoscaler() {
    let spec = json!({"protocolType": "http1", "scaleTargetRef": objects::deployment_ref("web")});
    let good = objects::object("autoscaling.internal.knative.dev/v1alpha1", "PodAutoscaler", "knative-pa", "web", spec);
    assert_guarded(good, bad_window(), "malformed-duration");
}

#[test]
fn hpa_v2() {
    let fault = json!({"spec": {"scaleTargetRef": {"kind": "DaemonSet"}}});
    assert_guarded(objects::hpa("hpa-v2", "web", "web"), fault, "target-not-scalable");
}

#[test]
fn hpa_v1() {
    let v1 = json!({"apiVersion": "autoscaling/v1", "spec": {"metrics": null, "targetCPUUtilizationPercentage": 70}});
    let fault = json!({"spec": {"scaleTargetRef": {"kind": "DaemonSet"}}});
    assert_guarded(with(objects::hpa("hpa-v1", "web", "web"), v1), fault, "target-not-scalable");
}

#[test]
fn vpa() {
    let fault = json!({"spec": {"updatePolicy": {"updateMode": "recreate"}}});
    assert_guarded(objects::vpa("vpa", "web", "web"), fault, "unknown-value");
}

#[test]
fn knatives_config_map_turns_a_warning_into_an_error() {
    let Some(Installation { cluster, .. }) = shared("knative-serving") else { return };
    let template = json!({"metadata": {"annotations": {"autoscaling.knative.dev/initial-scale": "0"}}});
    let service = with(objects::knative_service("default", "cold"), json!({"spec": {"template": template}}));
    let reply = cluster.dry_run(&service);
    assert!(reply.warned_of("forbidden-by-config"), "{reply:?}");

    let create = ["create", "configmap", "config-autoscaler", "--namespace=knative-serving"];
    cluster.kubectl(&[&create[..], &["--from-literal=allow-zero-initial-scale=false"]].concat()).success();
    eventually("the ConfigMap is seen", || cluster.dry_run(&service).refused_for("forbidden-by-config"));
}
