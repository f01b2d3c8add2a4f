//! What the writer of a workload, a budget or a quota is told about the autoscalers around it.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    installation::{Installation, assert_printed, set_mode, shared},
    support::{
        cluster::{Cluster, Reply},
        eventually, eventually_some,
        objects::{self, with},
        scalegate,
    },
};

/// Stores and returns the Deployment `web`, which its HPA of 2 to 40 has taken to 30 replicas.
pub fn busy_deployment(cluster: &Cluster, namespace: &str) -> Value {
    let web = with(objects::deployment(namespace, "web"), json!({"spec": {"replicas": 30}}));
    cluster.create(&web).success();
    cluster.create(&wide_hpa(namespace)).success();
    eventually("the webhook sees both", || {
        let lowered = try_patch(cluster, &wide_hpa(namespace), &json!({"spec": {"maxReplicas": 10}}));
        lowered.warned_of("max-below-running")
    });
    web
}

pub fn wide_hpa(namespace: &str) -> Value {
    with(objects::hpa(namespace, "web", "web"), json!({"spec": {"maxReplicas": 40}}))
}

/// A merge patch that passes admission and stores nothing.
pub fn try_patch(cluster: &Cluster, object: &Value, patch: &Value) -> Reply {
    cluster.call(Method::PATCH, &format!("{}?dryRun=All&fieldManager=deploy", objects::path(object)), Some(patch))
}

pub fn pod_patch(pod_spec: Value) -> Value {
    json!({"spec": {"template": {"spec": pod_spec}}})
}

fn container_without_requests(name: &str) -> Value {
    json!({"name": name, "image": "registry.example.com/app:1"})
}

/// The repeat gets a new label, or the API server would not ask at all.
#[track_caller]
fn assert_warns_once(cluster: &Cluster, object: &Value, patch: Value, rule: &str) {
    let first = cluster.patch(object, &patch);
    assert!(first.warned_of(rule) && first.warnings.len() == 1, "{first:?}");
    assert!(first.warnings[0].contains("this write"), "{first:?}");
    let repeat = cluster.patch(object, &with(patch, json!({"metadata": {"labels": {"release": "next"}}}))).success();
    assert!(repeat.warnings.is_empty(), "{repeat:?}");
}

#[test]
fn removing_the_cpu_request_warns_once() {
    let Some(Installation { cluster, .. }) = shared("no-request") else { return };
    let web = busy_deployment(cluster, "no-request");
    let patch = pod_patch(json!({"containers": [container_without_requests("app")]}));
    assert_warns_once(cluster, &web, patch, "missing-requests");
}

#[test]
fn adding_a_sidecar_without_a_request_warns_once() {
    let Some(Installation { cluster, .. }) = shared("sidecar") else { return };
    let web = busy_deployment(cluster, "sidecar");
    let sidecar = with(container_without_requests("proxy"), json!({"restartPolicy": "Always"}));
    assert_warns_once(cluster, &web, pod_patch(json!({"initContainers": [sidecar]})), "missing-requests");
}

#[test]
fn resetting_the_replicas_warns_once_in_warn_mode_too() {
    let Some(Installation { cluster, .. }) = shared("reset") else { return };
    let (web, reset) = (busy_deployment(cluster, "reset"), json!({"spec": {"replicas": 2}}));
    assert!(try_patch(cluster, &web, &reset).warned_of("scaled-value-reset"));
    set_mode(cluster, "reset", Some("off"));
    assert!(try_patch(cluster, &web, &reset).success().warnings.is_empty());
    set_mode(cluster, "reset", Some("warn"));
    assert_warns_once(cluster, &web, reset, "scaled-value-reset");
    assert_eq!(cluster.stored(&web).body["spec"]["replicas"], 2);
}

#[test]
fn tightening_the_budget_warns_once() {
    let Some(Installation { cluster, .. }) = shared("tight-budget") else { return };
    busy_deployment(cluster, "tight-budget");
    let spec = json!({"selector": {"matchLabels": {"app": "web"}}, "minAvailable": 1});
    let budget = objects::object("policy/v1", "PodDisruptionBudget", "tight-budget", "web", spec);
    assert!(cluster.create(&budget).success().warnings.is_empty());
    assert_warns_once(cluster, &budget, json!({"spec": {"minAvailable": 2}}), "budget-blocks-drain");
}

#[test]
fn a_quota_of_ten_pods_warns_once() {
    let Some(Installation { cluster, .. }) = shared("ten-pods") else { return };
    busy_deployment(cluster, "ten-pods");
    let quota = |pods| objects::object("v1", "ResourceQuota", "ten-pods", "pods", json!({"hard": {"pods": pods}}));
    assert!(cluster.dry_run(&quota("10")).warned_of("max-exceeds-quota"));
    assert!(cluster.create(&quota("100")).success().warnings.is_empty());
    assert_warns_once(cluster, &quota("100"), quota("10"), "max-exceeds-quota");
}

#[test]
fn lowering_a_maximum_says_how_many_pods_go() {
    let Some(Installation { cluster, .. }) = shared("lowered") else { return };
    busy_deployment(cluster, "lowered");
    let lowered = cluster.apply(&with(wide_hpa("lowered"), json!({"spec": {"maxReplicas": 12}}))).success();
    assert_printed(&lowered, &["[max-below-running]", "runs 30 replicas", "removes 18 pods"]);
}

#[test]
fn a_rollout_is_judged_with_the_template_that_it_borrows() {
    let Some(Installation { cluster, .. }) = shared("rollout") else { return };
    let lender = with(objects::deployment("rollout", "template"), json!({"spec": {"replicas": 0}}));
    let spec = json!({"replicas": 6, "selector": lender["spec"]["selector"], "workloadRef": objects::deployment_ref("template")});
    let rollout = objects::object("argoproj.io/v1alpha1", "Rollout", "rollout", "web", spec);
    let target = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout"});
    let hpa = with(objects::hpa("rollout", "web", "web"), json!({"spec": {"scaleTargetRef": target}}));
    for object in [&lender, &rollout, &hpa] {
        cluster.create(object).success();
    }
    let no_requests = pod_patch(json!({"containers": [container_without_requests("app")]}));
    eventually("the lender's requests count", || {
        try_patch(cluster, &lender, &no_requests).warned_of("missing-requests")
    });

    assert!(try_patch(cluster, &lender, &json!({"spec": {"replicas": 3}})).warned_of("pods-behind-rollout"));
    assert!(cluster.dry_run(&objects::hpa("rollout", "wrong", "template")).warned_of("target-behind-rollout"));
    assert_warns_once(cluster, &rollout, json!({"spec": {"replicas": 2}}), "scaled-value-reset");
}

#[test]
fn discovery_tells_that_a_kind_has_no_scale_subresource() {
    let Some(Installation { cluster, .. }) = shared("no-scale") else { return };
    let target = json!({"apiVersion": "example.com/v1", "kind": "Broker"});
    let hpa = with(objects::hpa("no-scale", "queue", "queue"), json!({"spec": {"scaleTargetRef": target}}));
    let reply = eventually_some("discovery is read", || {
        let reply = cluster.dry_run(&hpa);
        reply.warned_of("no-scale-subresource").then_some(reply)
    });
    assert!(reply.warnings[0].contains("the kind Broker"), "{reply:?}");
}

#[test]
fn check_reports_what_a_file_does_to_a_live_autoscaler() {
    let Some(Installation { cluster, .. }) = shared("planned-write") else { return };
    let web = with(busy_deployment(cluster, "planned-write"), json!({"spec": {"replicas": null}}));
    let check = |file: &Value| cluster.run(scalegate(), &["check", "--cluster", "--strict", "-"], &file.to_string());
    assert_printed(&check(&web).success(), &["Checked 1 autoscaler"]);
    let dropped = with(web, pod_patch(json!({"containers": [container_without_requests("app")]})));
    assert_printed(&check(&dropped).failure(), &["missing-requests", "this write affects", "Checked 1 autoscaler"]);
}
