//! Our CRDs keep what simplescale writes, and outlive the installation.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    installation::{Installation, shared},
    support::{
        chart::{self, NAME},
        cluster::Cluster,
        eventually,
        objects::{self, with},
        project_path, stand_ins,
    },
};

const TIME: &str = "2025-03-01T12:00:00Z";

fn conditions() -> Value {
    json!([{"type": "Ready", "status": "True", "message": "fine", "lastTransitionTime": TIME}])
}

/// Stores the object and its status as a user and a controller would, and reads both back.
#[track_caller]
fn assert_stored_whole(object: Value, status: Value) {
    let Some(Installation { cluster, .. }) = shared(object["metadata"]["namespace"].as_str().unwrap()) else { return };
    cluster.apply(&object).success();
    let path = format!("{}/status", objects::path(&object));
    cluster.call(Method::PATCH, &path, Some(&json!({"status": status}))).success();
    let stored = cluster.stored(&object).body;
    assert_eq!([&stored["spec"], &stored["status"]], [&object["spec"], &status]);
}

#[test]
fn every_field_of_an_autoscaler_is_kept() {
    let mut object = objects::simple_autoscaler("whole-autoscaler", "web", "web");
    object["spec"]["targetRef"]["selector"] = json!({"app": "web"});
    let update = json!({
        "mode": "onlyUpScale", "upscaleWindow": "1m", "downscaleWindow": "1h", "minAllowed": "1e-1", "maxAllowed": 4,
    });
    let rest = json!({"name": "cpu", "update": update, "scaleFactorObject": {"namespace": "whole-autoscaler"}});
    json_patch::merge(&mut object["spec"]["policy"][0], &rest);
    let field = json!({
        "name": "cpu", "path": "spec.replicas", "scaleFactor": "1.5", "currentFieldValue": 2, "desiredFieldValue": "1.5Gi",
        "lastUpScaleTime": TIME, "lastDownScaleTime": TIME,
    });
    let resources = json!([{"target": objects::deployment_ref("web"), "resourceFields": [field]}]);
    assert_stored_whole(object, json!({"conditions": conditions(), "resources": resources}));
}

#[test]
fn every_field_of_a_scale_factor_is_kept() {
    let spec = json!({"desiredValue": "70", "cooldown": "1m", "minScope": 5, "ref": objects::deployment_ref("web")});
    let status =
        json!({"currentValue": "105", "scaleFactor": "1.5", "lastCoolDownTime": TIME, "conditions": conditions()});
    assert_stored_whole(with(objects::scale_factor("whole-factor", "load"), json!({"spec": spec})), status);
}

/// Stores an object in a namespace that is never reviewed, once its kind is served.
fn store_factor(cluster: &Cluster) -> Value {
    let factor = objects::scale_factor(NAME, "load");
    eventually("the kind is served", || cluster.create(&factor).succeeded());
    factor
}

#[track_caller]
fn assert_only_crds_are_left(cluster: &Cluster, factor: &Value) {
    let kinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations,deployments";
    assert_eq!(cluster.kubectl(&["get", kinds, "--all-namespaces", "--output=name"]).success().stdout, "");
    for definition in stand_ins::simplescale() {
        assert_eq!(cluster.stored(&definition).success().body["metadata"]["deletionTimestamp"], Value::Null);
    }
    cluster.stored(factor).success();
}

#[test]
fn helm_keeps_our_crds_on_uninstall_and_leaves_anothers_alone() {
    let Some(cluster) = Cluster::start() else { return };
    let [theirs, ours] = stand_ins::simplescale().try_into().unwrap();
    cluster.install_crds(std::slice::from_ref(&theirs));
    let their_spec = cluster.stored(&theirs).body["spec"].take();

    chart::install(&cluster, &[]).success();
    let factor = store_factor(&cluster);
    cluster.helm(&["uninstall", NAME, "--namespace", NAME]).success();
    assert_only_crds_are_left(&cluster, &factor);

    // A later release takes its own CRD back, and so keeps it up to date.
    chart::install(&cluster, &[]).success();
    let manifest = cluster.helm(&["get", "manifest", NAME, "--namespace", NAME]).success().stdout;
    let is_managed = |crd: &Value| manifest.contains(crd["metadata"]["name"].as_str().unwrap());
    assert!(is_managed(&ours) && !is_managed(&theirs));
    assert_eq!(cluster.stored(&theirs).body["spec"], their_spec);
}

#[test]
fn the_plain_manifests_apply_twice_and_uninstalling_leaves_the_crds() {
    let Some(cluster) = Cluster::start() else { return };
    let [crds, file] = ["crds", "install"]
        .map(|name| format!("--filename={}", project_path(&format!("manifests/{name}.yaml")).display()));
    for _ in 0..2 {
        // The API server would warn of a Deployment that breaks the namespace's Pod Security profile.
        assert_eq!(cluster.kubectl(&["apply", &crds, &file]).success().stderr, "");
    }
    let pod = objects::object("v1", "Pod", NAME, "replica", chart::pod_spec(&cluster));
    cluster.dry_run(&pod).success();
    let as_root = with(pod, json!({"spec": {"securityContext": null}}));
    assert!(cluster.dry_run(&as_root).body.to_string().contains("violates PodSecurity"));

    let factor = store_factor(&cluster);
    // No controller runs here, so the namespace never finishes terminating.
    cluster.kubectl(&["delete", &file, "--wait=false"]).success();
    assert_only_crds_are_left(&cluster, &factor);
}
