//! Writes of workloads, budgets, quotas and LimitRanges are judged by what they do to autoscalers.

use proptest::{collection::vec, prelude::*};
use scalegate::server::review::Route;
use serde_json::{Value, json};

use crate::{
    gate::{Gate, clean, list, patch_of, refused, verdict, warned},
    severity::annotated,
    support::objects::{self, with},
    values::seeded,
};

fn web(replicas: i64, containers: Value) -> Value {
    let spec = json!({"replicas": replicas, "template": {"spec": {"containers": containers}}});
    with(objects::deployment("shop", "web"), json!({"spec": spec}))
}

fn app(resources: Value) -> Value {
    json!({"name": "app", "resources": resources})
}

fn sound(replicas: i64) -> Value {
    web(replicas, json!([app(json!({"requests": {"cpu": "100m"}}))]))
}

fn hpa(name: &str, min: i64, max: i64) -> Value {
    with(objects::hpa("shop", name, name), json!({"spec": {"minReplicas": min, "maxReplicas": max}}))
}

fn quota(pods: i64) -> Value {
    objects::object("v1", "ResourceQuota", "shop", "team", json!({"hard": {"pods": pods.to_string()}}))
}

/// An update as kubectl sends it.
fn deploy(old: &Value, new: &Value) -> Value {
    with(objects::review(new, Some(old)), json!({"request": {"options": {"fieldManager": "kubectl"}}}))
}

/// The object as `/mutate` leaves it.
fn mutated(gate: &Gate, review: &Value) -> Value {
    let (mut object, response) = (review["request"]["object"].clone(), gate.response(Route::Mutate, review));
    let patch = patch_of(&response);
    assert_eq!(verdict(&response).warnings.is_empty(), patch.0.is_empty(), "a kept value is always told: {response}");
    json_patch::patch(&mut object, &patch).unwrap();
    object
}

#[test]
fn a_write_is_warned_of_the_fault_that_it_brings_and_of_no_older_one() {
    let gate = Gate::synced(&[sound(3), hpa("web", 2, 10)]);
    let bare = web(3, json!([app(json!({}))]));
    assert_eq!(gate.update(&sound(3), &bare), warned("missing-requests"));
    assert_eq!(gate.update(&bare, &web(3, json!([app(json!({})), {"name": "proxy"}]))), clean());
    assert_eq!(gate.update(&bare, &sound(3)), clean());

    let response = gate.response(Route::Validate, &deploy(&sound(3), &bare));
    let expected = "[missing-requests] spec.template.spec.containers: this write affects HorizontalPodAutoscaler/web: \
        Deployment/web has no cpu request for container \"app\", so the workload is not scaled at all; set \
        resources.requests.cpu";
    assert_eq!(list(&response["warnings"]), [expected]);
}

#[test]
fn a_budget_a_quota_and_a_limit_range_are_judged_too() {
    let budget = |available: i64| {
        let spec = json!({"selector": {"matchLabels": {"app": "web"}}, "minAvailable": available});
        objects::object("policy/v1", "PodDisruptionBudget", "shop", "web", spec)
    };
    let range = |limits| objects::object("v1", "LimitRange", "shop", "team", json!({"limits": limits}));
    let supplying = range(json!([{"type": "Container", "defaultRequest": {"cpu": "1"}}]));
    let gate = Gate::synced(&[web(3, json!([app(json!({}))])), hpa("web", 2, 20), budget(1), supplying.clone()]);
    assert_eq!(gate.update(&budget(1), &budget(2)), warned("budget-blocks-drain"));
    assert_eq!(gate.create(&quota(10)), warned("max-exceeds-quota"));
    assert_eq!(gate.update(&quota(10), &quota(9)), clean());
    assert_eq!(gate.update(&supplying, &range(json!([]))), warned("missing-requests"));
}

#[test]
fn a_first_quota_and_a_workload_without_an_autoscaler_count_against_the_minimums() {
    let api = |replicas: i64| with(objects::deployment("shop", "api"), json!({"spec": {"replicas": replicas}}));
    let stored = |others: &[Value]| Gate::synced(&[sound(4), hpa("web", 4, 4)]).add(others);
    assert_eq!(stored(&[api(5)]).create(&quota(8)), warned("minimums-exceed-quota"));
    assert_eq!(stored(&[api(1), quota(8)]).update(&api(1), &api(7)), warned("minimums-exceed-quota"));
    assert_eq!(stored(&[api(1), quota(8)]).update(&api(1), &api(4)), clean());
    assert_eq!(stored(&[api(7), quota(8)]).update(&api(7), &api(6)), clean());
}

#[test]
fn a_value_is_not_kept_in_a_list_item_that_has_become_another() {
    let with_env = |env: Value| web(1, json!([{"name": "app", "env": env}]));
    let mut autoscaler = objects::simple_autoscaler("shop", "web", "web");
    let policy = json!({"field": "spec.template.spec.containers.0.env.0.value", "type": "other"});
    autoscaler["spec"]["policy"][0] = with(autoscaler["spec"]["policy"][0].take(), policy);
    let scaled = with_env(json!([{"name": "WORKERS", "value": "16"}]));
    let gate = Gate::synced(&[scaled.clone(), autoscaler]).with_config("keepScaledValues: [simplescale]");
    assert_eq!(mutated(&gate, &deploy(&scaled, &with_env(json!([{"name": "WORKERS", "value": "4"}])))), scaled);
    for first in [json!({"name": "HOST", "value": "db"}), json!({"name": "WORKERS", "valueFrom": {}})] {
        let written = with_env(json!([first]));
        assert_eq!(mutated(&gate, &deploy(&scaled, &written)), written);
    }
}

#[test]
fn a_template_is_judged_for_the_autoscaler_of_its_rollout() {
    let spec = json!({"workloadRef": objects::deployment_ref("web")});
    let rollout = objects::object("argoproj.io/v1alpha1", "Rollout", "shop", "web", spec);
    let target = json!({"spec": {"scaleTargetRef": {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout"}}});
    let gate = Gate::synced(&[sound(0), rollout.clone(), with(hpa("web", 2, 10), target)]);
    assert_eq!(gate.update(&sound(0), &web(0, json!([app(json!({}))]))), warned("missing-requests"));
    assert_eq!(gate.update(&sound(0), &sound(2)), warned("pods-behind-rollout"));
    assert_eq!(Gate::synced(&[sound(3), hpa("web", 2, 10)]).create(&rollout), warned("target-behind-rollout"));
}

#[test]
fn only_the_config_file_makes_a_refusal_of_a_workload() {
    let by_label = json!({"spec": {"targetRef": {"name": null, "selector": {"size": "auto"}}, "policy": [
        {"field": "spec.replicas", "type": "replicas", "update": {"minAllowed": 1, "maxAllowed": 9},
         "scaleFactorObject": objects::simple_autoscaler("shop", "all", "web")["spec"]["policy"][0]["scaleFactorObject"]}
    ]}});
    let stored = [sound(3), hpa("web", 2, 10), with(objects::simple_autoscaler("shop", "all", "web"), by_label)];
    let labelled = with(sound(3), json!({"metadata": {"labels": {"size": "auto"}}}));
    let verdict = Gate::seeing(&stored).update(&sound(3), &labelled);
    assert_eq!((verdict.errors.len(), verdict.warnings[0].as_str()), (0, "competing-autoscalers"));

    let strict = Gate::seeing(&stored).with_config("rules: {missing-requests: error}");
    assert_eq!(strict.update(&sound(3), &web(3, json!([app(json!({}))]))), refused("missing-requests"));
}

#[test]
fn a_write_that_concerns_too_many_autoscalers_says_so() {
    let stored: Vec<_> = (0..4000).map(|number| hpa(&format!("web-{number}"), 1, 2)).collect();
    assert_eq!(Gate::seeing(&stored).create(&quota(1_000_000)), warned("not-fully-examined"));
}

#[test]
fn replicas_are_kept_only_for_a_listed_family_and_never_against_a_stop() {
    let gate = |config| Gate::synced(&[sound(9), hpa("web", 2, 10)]).with_config(config);
    let replicas =
        |config, old: i64, new: &Value| mutated(&gate(config), &deploy(&sound(old), new))["spec"]["replicas"].clone();
    assert_eq!(replicas("keepScaledValues: [hpa]", 9, &sound(2)), 9);
    assert_eq!(replicas("{keepScaledValues: [hpa], rules: {scaled-value-reset: error}}", 9, &sound(2)), 9);
    assert_eq!(replicas("keepScaledValues: [keda]", 9, &sound(2)), 2);
    assert_eq!(replicas("keepScaledValues: [hpa]", 9, &sound(0)), 0);
    assert_eq!(replicas("keepScaledValues: [hpa]", 0, &sound(2)), 2);
    assert_eq!(
        replicas("keepScaledValues: [hpa]", 9, &annotated(sound(2), "scalegate/ignore", "scaled-value-reset")),
        2
    );
}

#[test]
fn a_scaled_request_is_kept_unless_it_would_pass_its_limit_or_is_the_autoscalers_own() {
    let scaled = web(1, json!([app(json!({"requests": {"cpu": "800m"}}))]));
    let gate = Gate::synced(&[scaled.clone(), objects::simple_autoscaler("shop", "web", "web")])
        .with_config("keepScaledValues: [simplescale]");
    let request = |review: Value| {
        mutated(&gate, &review)["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]["cpu"].clone()
    };
    assert_eq!(request(deploy(&scaled, &sound(1))), "800m");
    assert_eq!(request(deploy(&scaled, &web(1, json!([{"name": "app"}])))), "800m");
    let limited = web(1, json!([app(json!({"requests": {"cpu": "100m"}, "limits": {"cpu": "500m"}}))]));
    assert_eq!(request(deploy(&scaled, &limited)), "100m");

    let own_user = json!({"request": {"userInfo": {"username": "system:serviceaccount:tools:simplescaler"}}});
    assert_eq!(request(with(deploy(&scaled, &sound(1)), own_user)), "100m");
    assert_eq!(request(objects::review(&sound(1), Some(&scaled))), "100m");
}

proptest! {
    #![proptest_config(seeded())]

    /// Each step writes one of three Deployments or its HPA, or the quota.
    #[test]
    fn the_sums_of_minimums_do_not_depend_on_how_the_view_got_there(steps in vec((0..7_usize, 1..6_i64), 1..20)) {
        let object = |&(which, count): &(usize, i64)| match (which / 3, format!("other-{}", which % 3)) {
            (0, name) => with(objects::deployment("shop", &name), json!({"spec": {"replicas": count}})),
            (1, name) => hpa(&name, count, 9),
            _ => quota(1),
        };
        let last = |which: usize| steps.iter().rfind(|(other, _)| *other == which).map(|(_, count)| *count);
        let expected: i64 = (0..3).filter_map(|which| last(which).map(|replicas| last(which + 3).unwrap_or(replicas))).sum();

        let gate = Gate::synced(&steps.iter().map(object).chain([sound(1), with(objects::deployment("shop", "fixed"), json!({"spec": {"replicas": 1}})), quota(1)]).collect::<Vec<_>>());
        let response = gate.response(Route::Validate, &objects::review(&hpa("web", 2, 2), None)).to_string();
        prop_assert!(response.contains(&format!("need at least {} pods", expected + 3)), "{response}");
    }
}
