//! Guardrails: limits and defaults for every family. `tests/rules/outside-guardrail.yaml` pins the findings' words.

mod config;
mod properties;

use scalegate::server::review::Route;
use serde_json::{Value, json};

use crate::{
    gate::{Gate, clean, command, patch_of, refused, warned},
    severity::{annotated, owned},
    support::{
        objects::{self, with},
        process::Scratch,
    },
};

const BREACH: &str = "outside-guardrail";
const UP_TO_200: &str = "guardrails: [{name: all, limits: {replicas: {maxAllowed: 200}}}]";
const DEFAULTS: &str = "
guardrails:
- name: all
  defaults: {replicas: {minAllowed: 3, maxAllowed: 20}, memory: {maxAllowed: 8Gi}, downscaleWindow: 10m}";

fn hpa(max: i64) -> Value {
    with(objects::hpa("shop", "web", "web"), json!({"spec": {"maxReplicas": max}}))
}

fn scaled_object(counts: Value) -> Value {
    let bare = with(
        objects::scaled_object("shop", "web", "web"),
        json!({"spec": {"minReplicaCount": null, "maxReplicaCount": null}}),
    );
    with(bare, json!({"spec": counts}))
}

fn knative_service() -> Value {
    with(objects::knative_service("shop", "web"), json!({"spec": {"template": {"metadata": null}}}))
}

fn namespace(env: &str) -> Value {
    with(objects::namespace("shop"), json!({"metadata": {"labels": {"env": env}}}))
}

fn patched_update(gate: &Gate, old: &Value, new: &Value) -> Value {
    let mut patched = new.clone();
    json_patch::patch(&mut patched, &patch_of(&gate.response(Route::Mutate, &objects::review(new, Some(old)))))
        .unwrap();
    patched
}

#[test]
fn the_first_guardrail_that_matches_applies_and_unknown_labels_stop_the_search() {
    let config = "
guardrails:
- {name: large, selector: {matchLabels: {size: large}}, limits: {replicas: {maxAllowed: 900}}}
- {name: prod, namespaceSelector: {matchLabels: {env: prod}}, level: warning, limits: {replicas: {maxAllowed: 200}}}
- {name: rest, namespaces: [sh*], limits: {replicas: {maxAllowed: 5}}}";
    let gate = |env| Gate::seeing(&[namespace(env)]).with_config(config);
    assert_eq!(gate("prod").create(&with(hpa(500), json!({"metadata": {"labels": {"size": "large"}}}))), clean());
    assert_eq!(gate("prod").create(&hpa(500)), warned(BREACH));
    assert_eq!(gate("prod").create(&hpa(50)), clean());
    assert_eq!(gate("dev").create(&hpa(50)), refused(BREACH));
    assert_eq!(Gate::configured(config).create(&hpa(50)), warned("guardrail-undecided"));
    assert_eq!(Gate::blinkered(config).create(&hpa(50)), clean());
}

#[test]
fn no_mark_of_the_writer_excuses_a_breach() {
    let gate = Gate::configured(UP_TO_200);
    assert_eq!(gate.create(&annotated(hpa(500), "scalegate/ignore", BREACH)), refused(BREACH));
    assert_eq!(gate.create(&owned(hpa(500), "example.com/v1", "App", "shop")), refused(BREACH));
    assert_eq!(gate.create(&annotated(hpa(500), "velero.io/restore-name", "monday")), refused(BREACH));
    let paused = annotated(
        scaled_object(json!({"minReplicaCount": 1, "maxReplicaCount": 500})),
        "autoscaling.keda.sh/paused",
        "true",
    );
    assert_eq!(gate.create(&paused), refused(BREACH));
    assert_eq!(Gate::configured(&format!("exempt: {{namespaces: [s*]}}\n{UP_TO_200}")).create(&hpa(500)), clean());
}

#[test]
fn an_update_may_keep_or_lessen_a_breach() {
    let gate = Gate::configured(UP_TO_200);
    assert_eq!(gate.update(&hpa(500), &hpa(500)), warned(BREACH));
    assert_eq!(gate.update(&hpa(500), &hpa(300)), warned(BREACH));
    assert_eq!(gate.update(&hpa(500), &hpa(501)), refused(BREACH));
    assert_eq!(gate.update(&hpa(200), &hpa(201)), refused(BREACH));
}

#[test]
fn what_a_controller_makes_is_judged_through_its_maker_and_a_forged_owner_is_none() {
    let made = |name: &str| {
        owned(with(hpa(500), json!({"metadata": {"name": name}})), "keda.sh/v1alpha1", "ScaledObject", "web")
    };
    let deployment = objects::deployment("shop", "web");
    let with_maker =
        Gate::synced(&[deployment.clone(), scaled_object(json!({"maxReplicaCount": 500}))]).with_config(UP_TO_200);
    assert_eq!(with_maker.create(&made("keda-hpa-web")), clean());
    assert_eq!(with_maker.create(&made("mine")), refused(BREACH));
    assert_eq!(Gate::synced(&[deployment]).with_config(UP_TO_200).create(&made("keda-hpa-web")), refused(BREACH));
    assert_eq!(Gate::configured(UP_TO_200).create(&made("keda-hpa-web")), clean());
    assert_eq!(Gate::configured(DEFAULTS).mutate(&made("keda-hpa-web")).0, made("keda-hpa-web"));
}

#[test]
fn each_family_gets_its_defaults_where_it_keeps_them() {
    let spec = |object: Value| Gate::configured(DEFAULTS).mutate(&object).0["spec"].take();
    let behavior = json!({"scaleDown": {"stabilizationWindowSeconds": 600}});

    let hpa = spec(with(hpa(0), json!({"spec": {"minReplicas": null}})));
    assert_eq!([&hpa["minReplicas"], &hpa["maxReplicas"], &hpa["behavior"]], [&Value::Null, &json!(20), &behavior]);
    let keda = spec(scaled_object(json!({})));
    assert_eq!([&keda["minReplicaCount"], &keda["maxReplicaCount"]], [3, 20]);
    assert_eq!(keda["advanced"], json!({"horizontalPodAutoscalerConfig": {"behavior": behavior}}));
    let annotations = json!({
        "autoscaling.knative.dev/min-scale": "3", "autoscaling.knative.dev/max-scale": "20",
        "autoscaling.knative.dev/scale-down-delay": "10m",
    });
    assert_eq!(spec(knative_service())["template"]["metadata"]["annotations"], annotations);
    let named = json!({"spec": {"resourcePolicy": {"containerPolicies": [{"containerName": "app"}]}}});
    let policies = ["app", "*"].map(|name| json!({"containerName": name, "maxAllowed": {"memory": "8Gi"}}));
    assert_eq!(
        spec(with(objects::vpa("shop", "web", "web"), named))["resourcePolicy"]["containerPolicies"],
        json!(policies)
    );
    let update = &spec(objects::simple_autoscaler("shop", "web", "web"))["policy"][0]["update"];
    assert_eq!([&update["downscaleWindow"], &update["upscaleWindow"], &update["maxAllowed"]], ["10m", "5m", "1"]);
}

#[test]
fn a_default_yields_to_what_is_written() {
    let counts = |written| {
        let spec = Gate::configured(DEFAULTS).mutate(&scaled_object(written)).0["spec"].take();
        ["minReplicaCount", "maxReplicaCount"].map(|key| spec[key].as_i64().unwrap())
    };
    assert_eq!(counts(json!({"maxReplicaCount": 1})), [1, 1]);
    assert_eq!(counts(json!({"minReplicaCount": 40})), [40, 40]);
    assert_eq!(counts(json!({"fallback": {"failureThreshold": 3, "replicas": 30}})), [3, 30]);
}

#[test]
fn an_update_that_changes_nothing_gets_no_new_default_and_keeps_its_old_ones() {
    let (gate, manifest) = (Gate::configured(DEFAULTS), knative_service());
    let stored_before_the_guardrail =
        with(manifest.clone(), json!({"spec": {"template": {"spec": {"timeoutSeconds": 300}}}}));
    let new_traffic = with(manifest.clone(), json!({"spec": {"traffic": [{"latestRevision": true, "percent": 100}]}}));
    assert_eq!(patched_update(&gate, &stored_before_the_guardrail, &manifest), manifest);
    assert_eq!(patched_update(&gate, &manifest, &new_traffic), new_traffic);

    let stored = gate.mutate(&manifest).0;
    assert_eq!(patched_update(&gate, &stored, &manifest), stored);
    let changed = with(manifest.clone(), json!({"spec": {"template": {"spec": {"timeoutSeconds": 60}}}}));
    assert_eq!(patched_update(&gate, &manifest, &changed), gate.mutate(&changed).0);
}

#[test]
fn a_guardrails_default_comes_before_the_general_one_in_either_order_of_calls() {
    let config =
        "guardrails: [{name: prod, namespaceSelector: {matchLabels: {env: prod}}, defaults: {cpu: {maxAllowed: 4}}}]";
    let object = objects::simple_autoscaler("shop", "web", "web");
    for (env, expected) in [("prod", "4"), ("dev", "1")] {
        let (blind, seeing) = (Gate::blinkered(config), Gate::seeing(&[namespace(env)]).with_config(config));
        assert_eq!(
            blind.mutate(&object).0["spec"],
            Gate::default().mutate(&object).0["spec"],
            "the second call may fail"
        );
        for [first, second] in [[&blind, &seeing], [&seeing, &blind]] {
            let stored = second.mutate(&first.mutate(&object).0).0;
            assert_eq!(stored["spec"]["policy"][0]["update"]["maxAllowed"], expected);
            assert_eq!(stored["metadata"]["annotations"]["scalegate/provisional-defaults"], Value::Null);
        }
    }
}

#[test]
fn check_and_explain_see_the_defaults() {
    let folder = Scratch::create();
    let config = "
guardrails:
- name: prod
  namespaceSelector: {matchLabels: {env: prod}}
  defaults: {replicas: {minAllowed: 2, maxAllowed: 20}}
  limits: {replicas: {maxAllowed: 50}}";
    let path = folder.write("config.yaml", config);
    let (args, set) = (["--config", path.to_str().unwrap()], [scaled_object(json!({})), namespace("prod")]);
    assert_eq!(command("check", &set, &args)["findings"], json!([]));
    let account = &command("explain", &set, &args)["autoscalers"][0];
    assert_eq!(account["hpa"]["maxReplicas"], 20);
    let defaults = json!({"spec.minReplicaCount": 2, "spec.maxReplicaCount": 20});
    assert_eq!(account["guardrail"], json!({"name": "prod", "defaults": defaults}));
}

#[test]
fn a_vpas_maximum_of_zero_is_none_and_so_is_above_any_limit() {
    let gate = Gate::configured(r#"guardrails: [{name: all, limits: {cpu: {maxAllowed: "4"}}}]"#);
    let vpa = |cpu: &str| {
        let policies = json!([{"containerName": "*", "maxAllowed": {"cpu": cpu}}]);
        with(objects::vpa("shop", "web", "web"), json!({"spec": {"resourcePolicy": {"containerPolicies": policies}}}))
    };
    assert_eq!(gate.create(&vpa("4")), clean());
    assert_eq!(gate.create(&vpa("0")), refused(BREACH));
}
