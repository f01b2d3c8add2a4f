//! The corners of the rules about several objects that the case files leave out.

use serde_json::{Value, json};

use crate::{
    gate::{Gate, clean, refused, warned},
    severity::{annotated, hpa, labelled, owned},
    support::objects::{self, with},
};

fn scaled(name: &str) -> Value {
    objects::scaled_object("default", name, "web")
}

fn with_hpa_name(object: Value, name: &str) -> Value {
    with(object, json!({"spec": {"advanced": {"horizontalPodAutoscalerConfig": {"name": name}}}}))
}

fn web_with_pod(pod: Value) -> Value {
    with(objects::deployment("default", "web"), json!({"spec": {"template": {"spec": pod}}}))
}

#[test]
fn keda_may_take_over_only_the_hpa_that_it_names() {
    let transferring = annotated(scaled("web"), "scaledobject.keda.sh/transfer-hpa-ownership", "true");
    assert_eq!(Gate::seeing(&[hpa("old")]).create(&with_hpa_name(transferring.clone(), "old")), clean());
    assert_eq!(Gate::seeing(&[with_hpa_name(transferring.clone(), "old")]).create(&hpa("old")), clean());
    assert_eq!(Gate::seeing(&[hpa("old")]).create(&transferring), refused("competing-autoscalers"));
}

#[test]
fn an_hpa_that_waives_ownership_tolerates_keda_but_no_other_hpa() {
    let gate = Gate::seeing(&[annotated(hpa("old"), "validations.keda.sh/hpa-ownership", "false")]);
    assert_eq!(gate.create(&scaled("web")), clean());
    assert_eq!(gate.create(&hpa("new")), refused("competing-autoscalers"));
}

#[test]
fn a_scaled_object_and_its_hpa_are_one_rival() {
    let gate = Gate::seeing(&[owned(hpa("keda-hpa-web"), "keda.sh/v1alpha1", "ScaledObject", "web"), scaled("web")]);
    assert_eq!(gate.create(&hpa("mine")), refused("competing-autoscalers"));
}

#[test]
fn a_restored_hpa_with_a_custom_name_is_its_makers_own() {
    let gate = Gate::seeing(&[labelled(hpa("custom"), "scaledobject.keda.sh/name", "web")]);
    assert_eq!(gate.create(&with_hpa_name(scaled("web"), "custom")), clean());
}

#[test]
fn a_rival_that_also_holds_the_hpa_name_is_one_mistake() {
    assert_eq!(Gate::seeing(&[hpa("keda-hpa-web")]).create(&scaled("web")), refused("competing-autoscalers"));
}

#[test]
fn an_hpa_may_not_take_the_name_that_keda_will_use() {
    assert_eq!(
        Gate::seeing(&[scaled("web")]).create(&objects::hpa("default", "keda-hpa-web", "api")),
        refused("hpa-name-taken")
    );
}

#[test]
fn an_hpa_on_a_knative_deployment_competes_with_the_service() {
    let gate = Gate::seeing(&[objects::knative_service("default", "shop")]);
    assert_eq!(
        gate.create(&objects::hpa("default", "mine", "shop-00001-deployment")),
        refused("competing-autoscalers")
    );
}

fn hpa_class_service() -> Value {
    let class = json!({"autoscaling.knative.dev/class": "hpa.autoscaling.knative.dev"});
    with(
        objects::knative_service("default", "shop"),
        json!({"spec": {"template": {"metadata": {"annotations": class}}}}),
    )
}

fn scaled_object_of_revision() -> Value {
    with_hpa_name(objects::scaled_object("default", "shop-00001", "shop-00001-deployment"), "shop-00001")
}

#[test]
fn what_knatives_keda_extension_makes_is_one_autoscaler_with_the_service() {
    let scaled =
        owned(scaled_object_of_revision(), "autoscaling.internal.knative.dev/v1alpha1", "PodAutoscaler", "shop-00001");
    let hpa = owned(
        objects::hpa("default", "shop-00001", "shop-00001-deployment"),
        "keda.sh/v1alpha1",
        "ScaledObject",
        "shop-00001",
    );
    let chain = [hpa_class_service(), scaled, hpa];
    let gate = Gate::seeing(&chain);
    chain.iter().for_each(|object| assert_eq!(gate.create(object), clean(), "{}", object["kind"]));
    assert_eq!(
        gate.create(&objects::hpa("default", "mine", "shop-00001-deployment")),
        refused("competing-autoscalers")
    );
}

#[test]
fn a_scaled_object_that_the_extension_may_be_waiting_for_is_in_doubt() {
    let gate = Gate::seeing(&[hpa_class_service()]);
    assert_eq!(gate.create(&scaled_object_of_revision()), warned("competing-autoscalers"));
    assert_eq!(gate.create(&with_hpa_name(scaled_object_of_revision(), "other")), refused("competing-autoscalers"));
}

#[test]
fn overlapping_selectors_are_seen_from_both_sides() {
    let labels = json!({"app": "web", "track": "canary"});
    let narrow = json!({"spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}}});
    let workloads = [objects::deployment("default", "web"), with(objects::deployment("default", "canary"), narrow)];
    let canary = objects::hpa("default", "canary", "canary");
    assert_eq!(Gate::seeing(&workloads).create(&hpa("web")), warned("overlapping-selectors"));
    assert_eq!(Gate::seeing(&workloads).create(&canary), clean());
    assert_eq!(Gate::seeing(&workloads).add(&[hpa("web")]).create(&canary), warned("overlapping-selectors"));
}

#[test]
fn the_watch_of_one_config_map_proves_no_other_absent() {
    let mut autoscaler = objects::simple_autoscaler("default", "web", "web");
    json_patch::merge(
        &mut autoscaler["spec"]["policy"][0]["scaleFactorObject"],
        &json!({"apiVersion": "v1", "kind": "ConfigMap"}),
    );
    assert_eq!(Gate::synced(&[objects::deployment("default", "web")]).create(&autoscaler), clean());
}

#[test]
fn a_placeholder_namespace_is_foreign_to_no_scale_factor() {
    let mut autoscaler = objects::simple_autoscaler("${NS}", "web", "web");
    autoscaler["spec"]["policy"][0]["scaleFactorObject"]["namespace"] = "shop".into();
    assert_eq!(crate::gate::command("check", &[autoscaler], &[])["findings"], json!([]));
}

#[test]
fn a_written_bound_is_not_called_the_default() {
    let mut autoscaler = objects::simple_autoscaler("default", "web", "web");
    json_patch::merge(
        &mut autoscaler["spec"]["policy"][0],
        &json!({"field": "spec.replicas", "type": "replicas", "update": {"minAllowed": 3, "maxAllowed": 2}}),
    );
    assert_eq!(
        crate::gate::command("check", &[autoscaler], &[])["findings"][0]["message"],
        "the minimum 3 is above the maximum 2 (equal to the default), so no value fits"
    );
}

#[test]
fn only_a_synced_view_proves_absence() {
    assert_eq!(Gate::seeing(&[objects::deployment("default", "api")]).create(&hpa("web")), clean());
    assert_eq!(Gate::synced(&[]).create(&hpa("web")), warned("target-not-found"));
    assert_eq!(Gate::synced(&[]).create(&objects::knative_service("default", "shop")), clean());
    assert_eq!(
        Gate::synced(&[]).create(&with(hpa("web"), json!({"spec": {"scaleTargetRef": {"kind": "ReplicaSet"}}}))),
        clean()
    );
}

#[test]
fn a_retargeted_autoscaler_leaves_the_index_of_its_old_target() {
    assert_eq!(Gate::seeing(&[hpa("first"), objects::hpa("default", "first", "api")]).create(&hpa("second")), clean());
}

#[test]
fn a_knative_cpu_target_needs_a_request_even_without_a_view() {
    let class = json!({"autoscaling.knative.dev/class": "hpa.autoscaling.knative.dev"});
    let template = json!({"metadata": {"annotations": class}, "spec": {"containers": [{"image": "app"}]}});
    let service = with(objects::knative_service("default", "shop"), json!({"spec": {"template": template}}));
    assert_eq!(Gate::default().create(&service), warned("missing-requests"));
}

#[test]
fn a_startup_boost_moves_requests_even_when_the_vpa_is_off() {
    let spec = json!({"updatePolicy": {"updateMode": "Off"}, "startupBoost": {"cpu": {"type": "Factor", "factor": 2}}});
    let gate = Gate::seeing(&[with(objects::vpa("default", "web", "web"), json!({"spec": spec}))]);
    assert_eq!(gate.create(&hpa("web")), warned("vertical-horizontal-conflict"));
    assert_eq!(gate.create(&objects::vpa("default", "second", "web")), warned("competing-autoscalers"));
}

#[test]
fn a_quota_counts_the_largest_init_container() {
    let quota = objects::object("v1", "ResourceQuota", "default", "team", json!({"hard": {"requests.cpu": "2"}}));
    let with_init = |cpu: &str| {
        web_with_pod(json!({"initContainers": [{"name": "setup", "resources": {"requests": {"cpu": cpu}}}]}))
    };
    assert_eq!(Gate::seeing(&[quota.clone(), with_init("200m")]).create(&hpa("web")), clean());
    assert_eq!(Gate::seeing(&[quota, with_init("201m")]).create(&hpa("web")), warned("max-exceeds-quota"));
}

#[test]
fn a_default_maximum_is_not_held_against_a_quota() {
    let quota = objects::object("v1", "ResourceQuota", "default", "team", json!({"hard": {"pods": "20"}}));
    let unbounded = with(scaled("web"), json!({"spec": {"maxReplicaCount": null}}));
    assert_eq!(Gate::seeing(&[quota, objects::deployment("default", "web")]).create(&unbounded), clean());
}

#[test]
fn a_budget_matches_by_expression_and_may_count_other_pods() {
    let budget = |apps: &[&str]| {
        let selector = json!({"matchExpressions": [{"key": "app", "operator": "In", "values": apps}]});
        objects::object(
            "policy/v1",
            "PodDisruptionBudget",
            "default",
            "keep",
            json!({"selector": selector, "minAvailable": 2}),
        )
    };
    let gate = |apps| {
        Gate::seeing(&[budget(apps), objects::deployment("default", "web"), objects::deployment("default", "api")])
    };
    assert_eq!(gate(&["web"]).create(&hpa("web")), warned("budget-blocks-drain"));
    assert_eq!(gate(&["web", "api"]).create(&hpa("web")), clean());
}

#[test]
fn a_policy_on_an_unset_request_has_nothing_to_multiply() {
    let gate = Gate::seeing(&[web_with_pod(json!({"containers": [{"name": "app"}]}))]);
    assert_eq!(
        gate.create(&objects::simple_autoscaler("default", "web", "web")),
        warned("bounds-exclude-current-value")
    );
}

#[test]
fn only_the_all_lower_case_spelling_is_the_same_kind() {
    let on = |name, kind: &str| {
        with(hpa(name), json!({"spec": {"scaleTargetRef": {"apiVersion": "argoproj.io/v1alpha1", "kind": kind}}}))
    };
    assert_eq!(Gate::seeing(&[on("old", "rollout")]).create(&on("new", "Rollout")), refused("competing-autoscalers"));
    assert_eq!(Gate::seeing(&[on("old", "ROLLOUT")]).create(&on("new", "Rollout")), clean());
}

#[test]
fn a_pause_does_not_free_an_hpa_name() {
    let paused = annotated(
        with_hpa_name(objects::scaled_object("default", "api", "api"), "shared"),
        "autoscaling.keda.sh/paused",
        "true",
    );
    assert_eq!(Gate::seeing(&[paused]).create(&with_hpa_name(scaled("web"), "shared")), refused("hpa-name-taken"));
}

#[test]
fn a_transfer_of_an_unknown_hpa_is_no_conflict() {
    let transferring =
        annotated(with_hpa_name(scaled("web"), "${HPA}"), "scaledobject.keda.sh/transfer-hpa-ownership", "true");
    assert_eq!(crate::gate::command("check", &[transferring, hpa("old")], &[])["findings"], json!([]));
}

#[test]
fn a_quota_of_pods_needs_no_workload() {
    let quota = objects::object("v1", "ResourceQuota", "default", "team", json!({"hard": {"pods": "5"}}));
    assert_eq!(Gate::seeing(&[quota]).create(&hpa("web")), warned("max-exceeds-quota"));
}

#[test]
fn two_policies_may_not_reach_one_container_by_index_and_by_name() {
    let mut autoscaler = objects::simple_autoscaler("default", "web", "web");
    let by_index = autoscaler["spec"]["policy"][0].take();
    let by_name = with(
        by_index.clone(),
        json!({"field": "spec.template.spec.containers.#(name==\"app\").resources.requests.cpu"}),
    );
    autoscaler["spec"]["policy"] = json!([by_index, by_name]);
    assert_eq!(
        Gate::seeing(&[objects::deployment("default", "web")]).create(&autoscaler),
        warned("competing-autoscalers")
    );
}

#[test]
fn a_vpa_for_a_deployments_replica_set_is_not_topmost() {
    let gate = Gate::synced(&[objects::deployment("default", "web")]);
    let vpa = |name| with(objects::vpa("default", "web", name), json!({"spec": {"targetRef": {"kind": "ReplicaSet"}}}));
    assert_eq!(gate.create(&vpa("web-7d4b9c5f68")), warned("target-not-topmost"));
    assert_eq!(gate.create(&vpa("web-workers")), clean());
}
