//! `explain --cluster`: what is happening now, from statuses that the tests write as the controllers would.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    installation::{Installation, assert_printed, shared},
    support::{
        cluster::Cluster,
        eventually,
        objects::{self, with},
        process::Ran,
        scalegate,
    },
};

const NOON: &str = "2024-03-01T12:00:00Z";

fn store(cluster: &Cluster, object: &Value, status: Value) {
    cluster.create(object).success();
    let path = format!("{}/status", objects::path(object));
    cluster.call(Method::PATCH, &path, Some(&json!({"status": status}))).success();
}

fn condition(name: &str, status: &str, reason: &str, message: &str) -> Value {
    json!({"type": name, "status": status, "reason": reason, "message": message, "lastTransitionTime": NOON})
}

fn deployment(namespace: &str, name: &str, replicas: i64) -> Value {
    with(objects::deployment(namespace, name), json!({"spec": {"replicas": replicas}}))
}

fn owned_by(object: Value, owner: &Value) -> Value {
    let reference = json!({
        "apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": owner["metadata"]["name"],
        "uid": "1", "controller": true,
    });
    with(object, json!({"metadata": {"ownerReferences": [reference]}}))
}

fn explain(cluster: &Cluster, namespace: &str, args: &[&str]) -> Ran {
    cluster.run(scalegate(), &[&["explain", "--cluster", "--namespace", namespace], args].concat(), "")
}

/// What the only account says is happening.
#[track_caller]
fn now(cluster: &Cluster, namespace: &str, object: &str) -> Vec<String> {
    let report = explain(cluster, namespace, &[object, "--format=json"]).success().json();
    let [account] = report["autoscalers"].as_array().unwrap().as_slice() else { panic!("{report}") };
    serde_json::from_value(account["now"].clone()).unwrap()
}

#[test]
fn an_hpa_at_its_maximum_leads_with_that_and_then_its_findings() {
    let Some(Installation { cluster, .. }) = shared("peak") else { return };
    let refused = condition("ReplicaFailure", "True", "FailedCreate", "exceeded quota: team");
    let pods = json!({"replicas": 30, "readyReplicas": 30, "conditions": [refused]});
    store(cluster, &deployment("peak", "checkout", 40), pods);
    cluster.create(&objects::object("v1", "ResourceQuota", "peak", "team", json!({"hard": {"pods": "30"}}))).success();
    let cpu = json!({"type": "Resource", "resource": {"name": "cpu", "current": {"averageUtilization": 190}}});
    let status = json!({
        "currentReplicas": 40, "desiredReplicas": 40, "currentMetrics": [cpu],
        "conditions": [condition("ScalingLimited", "True", "TooManyReplicas", "")],
    });
    store(cluster, &with(objects::hpa("peak", "shop", "checkout"), json!({"spec": {"maxReplicas": 40}})), status);
    cluster.create(&objects::hpa("peak", "unrelated", "search")).success();

    for object in ["deploy/checkout", "deployments.apps/checkout", "hpa/shop"] {
        let text = explain(cluster, "peak", &[object]).success().stdout;
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        assert!(lines[1].starts_with("At its maximum of 40 replicas since 2024-03-01 12:00 UTC"), "{text}");
        assert!(lines[1].ends_with("while cpu at 190% (target 70%) wants 109."), "{text}");
        assert_eq!(lines[2], "Deployment/checkout has 30 of its 40 pods ready: exceeded quota: team (FailedCreate).");
        assert!(lines[3].starts_with("warning[max-exceeds-quota]"), "{text}");
        assert!(!text.contains("unrelated"), "{text}");
    }
    assert_printed(&explain(cluster, "peak", &[]).success(), &["wants 109", "unrelated", "has not reported"]);

    let slip = explain(cluster, "peak", &["deploy/chekout"]);
    assert_eq!(slip.code, Some(2));
    assert_printed(&slip, &["there is no Deployment/chekout", "did you mean \"checkout\"?"]);
    assert_printed(&explain(cluster, "peak", &["deploy/search"]).success(), &["target-not-found"]);
}

#[test]
fn a_scaled_object_tells_of_its_fallback_its_hpa_and_its_pause() {
    let Some(Installation { cluster, .. }) = shared("failing") else { return };
    cluster.create(&deployment("failing", "web", 7)).success();
    let metadata = json!({"serverAddress": "http://metrics.invalid", "query": "sum(jobs)", "threshold": "100"});
    let spec = json!({
        "triggers": [{"type": "prometheus", "metadata": metadata}], "fallback": {"failureThreshold": 3, "replicas": 7},
    });
    let scaled = with(objects::scaled_object("failing", "web", "web"), json!({"spec": spec}));
    let status = json!({
        "conditions": [condition("Ready", "True", "", ""), condition("Fallback", "True", "FallbackExists", "")],
        "health": {"s0-prometheus": {"status": "Failing", "numberOfFailures": 12}},
    });
    store(cluster, &scaled, status);
    let failing = condition("ScalingActive", "False", "FailedGetExternalMetric", "no answer from\u{1b}[2J the adapter");
    let status = json!({"currentReplicas": 7, "desiredReplicas": 7, "conditions": [failing]});
    store(cluster, &owned_by(objects::hpa("failing", "keda-hpa-web", "web"), &scaled), status);

    let lines = now(cluster, "failing", "deploy/web");
    assert_eq!(lines[0], "In fallback: a trigger keeps failing, so it falls back to 7 replicas.");
    assert_eq!(lines[1], "The metric s0-prometheus has failed 12 times in a row.");
    assert!(lines[2].starts_with("HorizontalPodAutoscaler/keda-hpa-web: Stuck at 7 replicas since"), "{lines:?}");
    assert!(lines[2].ends_with("the adapter (FailedGetExternalMetric)."), "{lines:?}");
    let both = explain(cluster, "failing", &["hpa/keda-hpa-web"]).success();
    assert_printed(&both, &["HorizontalPodAutoscaler/keda-hpa-web in namespace", "ScaledObject/web in namespace"]);
    assert!(!both.stdout.contains('\u{1b}'));

    let pause = json!({"metadata": {"annotations": {"autoscaling.keda.sh/paused-replicas": "2"}}});
    cluster.patch(&scaled, &pause).success();
    assert_eq!(now(cluster, "failing", "so/web")[0], "Paused at 2 replicas, so nothing scales Deployment/web.");
}

#[test]
fn knative_a_vpa_and_a_simple_autoscaler_tell_what_their_controllers_report() {
    let Some(Installation { cluster, .. }) = shared("reports") else { return };
    let ready = json!({"conditions": [condition("Ready", "True", "", "")]});
    let service = objects::knative_service("reports", "shop");
    let template = &service["spec"]["template"];
    let made = |api_version, kind, name, spec: &Value, owner| {
        let object = objects::object(api_version, kind, "reports", name, spec.clone());
        owned_by(
            if kind == "Configuration" { object } else { with(object, json!({"metadata": template["metadata"]})) },
            owner,
        )
    };
    let configuration = made("serving.knative.dev/v1", "Configuration", "shop", &service["spec"], &service);
    let revision = made("serving.knative.dev/v1", "Revision", "shop-00001", &template["spec"], &configuration);
    let spec = json!({"protocolType": "http1", "scaleTargetRef": objects::deployment_ref("shop-00001-deployment")});
    let autoscaler = made("autoscaling.internal.knative.dev/v1alpha1", "PodAutoscaler", "shop-00001", &spec, &revision);
    [&service, &configuration, &revision].into_iter().for_each(|object| store(cluster, object, ready.clone()));
    store(cluster, &autoscaler, with(ready, json!({"desiredScale": 10, "actualScale": 8})));
    assert_eq!(
        now(cluster, "reports", "ksvc/shop"),
        ["PodAutoscaler/shop-00001: At its maximum of 10 pods, with 8 ready."]
    );

    let app = json!({"containerName": "app", "target": {"cpu": "1", "memory": "262144k"}, "uncappedTarget": {"cpu": "2500m"}});
    store(
        cluster,
        &objects::vpa("reports", "api", "api"),
        json!({"recommendation": {"containerRecommendations": [app]}}),
    );
    let recommendation = "Recommends cpu 1 (2.5 without its bounds) and memory 250Mi for container \"app\".";
    assert_eq!(now(cluster, "reports", "vpa/api"), [recommendation]);

    let failed = json!({"type": "GetScaleFactor", "status": "false", "message": "not found resource"});
    store(
        cluster,
        &objects::simple_autoscaler("reports", "web", "web"),
        json!({"conditions": [failed], "resources": []}),
    );
    let failure = "The controller's step GetScaleFactor failed: not found resource.";
    assert_eq!(now(cluster, "reports", "simpleautoscaler/web"), [failure]);
}

#[test]
fn one_object_needs_rights_in_its_own_namespace_alone() {
    let Some(Installation { cluster, .. }) = shared("tenant") else { return };
    cluster.create(&objects::hpa("tenant", "web", "web")).success();
    for command in [
        "serviceaccount on-call",
        "role reader --verb=list --resource=hpa",
        "rolebinding reader --role=reader --serviceaccount=tenant:on-call",
    ] {
        let args: Vec<&str> = ["create", "--namespace=tenant"].into_iter().chain(command.split(' ')).collect();
        cluster.kubectl(&args).success();
    }
    let kubeconfig = cluster.kubeconfig_of("tenant", "on-call");
    let kubeconfig = kubeconfig.to_str().unwrap();
    cluster.kubectl(&["config", "set-context", "test", "--namespace=tenant", "--kubeconfig", kubeconfig]).success();
    eventually("the role applies", || {
        let ran = cluster.run(scalegate(), &["explain", "hpa/web", "--cluster", "--kubeconfig", kubeconfig], "");
        ran.stdout.contains("HorizontalPodAutoscaler/web in namespace tenant")
    });
}
