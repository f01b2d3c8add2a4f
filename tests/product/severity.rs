//! When an error is only a warning, and when it is nothing.

use serde_json::{Value, json};

use crate::{
    gate::{Gate, clean, refused, warned},
    support::objects::{self, with},
};

pub fn hpa(name: &str) -> Value {
    objects::hpa("default", name, "web")
}

pub fn annotated(object: Value, key: &str, value: &str) -> Value {
    with(object, json!({"metadata": {"annotations": {key: value}}}))
}

pub fn labelled(object: Value, key: &str, value: &str) -> Value {
    with(object, json!({"metadata": {"labels": {key: value}}}))
}

pub fn owned(object: Value, api_version: &str, kind: &str, name: &str) -> Value {
    with(
        object,
        json!({"metadata": {"ownerReferences": [{"apiVersion": api_version, "kind": kind, "name": name, "controller": true}]}}),
    )
}

pub fn with_windows(windows: &[&str]) -> Value {
    let mut object = objects::simple_autoscaler("default", "web", "web");
    let policy = |(index, window)| {
        with(
            object["spec"]["policy"][0].clone(),
            json!({"field": format!("spec.f{index}"), "update": {"upscaleWindow": window}}),
        )
    };
    object["spec"]["policy"] = windows.iter().enumerate().map(policy).collect();
    object
}

fn inverted_hpa() -> Value {
    with(hpa("web"), json!({"spec": {"minReplicas": 20}}))
}

pub fn deleted(object: Value) -> Value {
    with(object, json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}))
}

#[test]
fn an_update_may_keep_a_fault_even_at_another_index() {
    assert_eq!(
        Gate::default().update(&with_windows(&["1d"]), &with_windows(&["5m", "1d"])),
        warned("malformed-duration")
    );
}

#[test]
fn an_update_may_not_bring_another_offending_value() {
    assert_eq!(Gate::default().update(&with_windows(&["1d"]), &with_windows(&["2d"])), refused("malformed-duration"));
    assert_eq!(Gate::default().update(&hpa("web"), &inverted_hpa()), refused("min-above-max"));
}

#[test]
fn an_update_may_not_add_more_of_an_old_fault() {
    let verdict = Gate::default().update(&with_windows(&["5m", "1d"]), &with_windows(&["1d", "1d", "1d"]));
    assert_eq!(verdict.errors, ["malformed-duration"; 2]);
    assert_eq!(verdict.warnings, ["malformed-duration"]);
}

#[test]
fn a_restore_label_excuses_only_the_create() {
    let restored = |object| labelled(object, "velero.io/restore-name", "nightly");
    assert_eq!(Gate::default().update(&restored(hpa("web")), &restored(inverted_hpa())), refused("min-above-max"));
}

#[test]
fn releases_of_one_name_in_two_namespaces_are_no_hand_over() {
    let of_team = |name, team| {
        let object = labelled(hpa(name), "kustomize.toolkit.fluxcd.io/name", "apps");
        // Charts set this label too, and it must not pass for Argo CD's.
        labelled(labelled(object, "kustomize.toolkit.fluxcd.io/namespace", team), "app.kubernetes.io/instance", "web")
    };
    let gate = Gate::seeing(&[of_team("old", "shop")]);
    assert_eq!(gate.create(&of_team("new", "shop")), warned("competing-autoscalers"));
    assert_eq!(gate.create(&of_team("new", "blog")), refused("competing-autoscalers"));
}

#[test]
fn an_update_may_keep_its_rival_but_not_gain_one() {
    let gate = Gate::seeing(&[hpa("first"), objects::hpa("default", "other", "api")]);
    assert_eq!(gate.update(&hpa("second"), &labelled(hpa("second"), "a", "b")), warned("competing-autoscalers"));
    assert_eq!(
        gate.update(&hpa("second"), &objects::hpa("default", "second", "api")),
        refused("competing-autoscalers")
    );
}

#[test]
fn a_controller_or_a_restore_is_only_warned() {
    assert_eq!(Gate::default().create(&owned(inverted_hpa(), "example.com/v1", "App", "web")), warned("min-above-max"));
    assert_eq!(
        Gate::default().create(&labelled(inverted_hpa(), "velero.io/restore-name", "nightly")),
        warned("min-above-max")
    );
}

#[test]
fn a_simplescale_kind_keeps_its_own_errors_whoever_writes_it() {
    assert_eq!(
        Gate::default().create(&owned(with_windows(&["1d"]), "example.com/v1", "App", "web")),
        refused("malformed-duration")
    );
    assert_eq!(
        Gate::default().create(&labelled(with_windows(&["1d"]), "velero.io/restore-name", "nightly")),
        refused("malformed-duration")
    );
}

#[test]
fn an_object_being_deleted_is_not_judged() {
    assert_eq!(Gate::default().update(&hpa("web"), &deleted(inverted_hpa())), clean());
}

#[test]
fn a_rival_on_its_way_out_only_warns() {
    assert_eq!(Gate::seeing(&[deleted(hpa("old"))]).create(&hpa("new")), warned("competing-autoscalers"));
}

#[test]
fn a_rival_of_the_same_release_is_a_hand_over() {
    type Mark = fn(Value, &str) -> Value;
    let marks: [Mark; 6] = [
        |object, release| labelled(object, "app.kubernetes.io/instance", release),
        |object, release| labelled(object, "kapp.k14s.io/app", release),
        |object, release| labelled(object, "applyset.kubernetes.io/part-of", release),
        |object, release| annotated(object, "meta.helm.sh/release-name", release),
        |object, release| {
            annotated(
                object.clone(),
                "argocd.argoproj.io/tracking-id",
                &format!("{release}:{}", object["metadata"]["name"]),
            )
        },
        |object, release| labelled(object, "kustomize.toolkit.fluxcd.io/name", release),
    ];
    for mark in marks {
        let gate = Gate::seeing(&[mark(hpa("old"), "shop")]);
        assert_eq!(gate.create(&mark(hpa("new"), "shop")), warned("competing-autoscalers"));
        assert_eq!(gate.create(&mark(hpa("new"), "blog")), refused("competing-autoscalers"));
    }
}

#[test]
fn the_ignore_annotation_works_from_either_side_of_a_pair() {
    let ignoring = |name| annotated(hpa(name), "scalegate/ignore", "unknown-field, competing-autoscalers");
    assert_eq!(Gate::seeing(&[hpa("old")]).create(&ignoring("new")), clean());
    assert_eq!(Gate::seeing(&[ignoring("old")]).create(&hpa("new")), clean());
    assert_eq!(Gate::default().create(&with(ignoring("new"), json!({"spec": {"typo": 1}}))), clean());
}

#[test]
fn the_ignore_annotation_hides_no_other_error() {
    assert_eq!(
        Gate::default().create(&annotated(inverted_hpa(), "scalegate/ignore", "min-above-max")),
        refused("min-above-max")
    );
}

#[test]
fn a_faulty_trigger_is_a_warning_until_its_pause_ends() {
    let mut faulty = objects::scaled_object("default", "web", "web");
    faulty["spec"]["triggers"][0]["metadata"]["value"] = "70%".into();
    let paused = annotated(faulty.clone(), "autoscaling.keda.sh/paused", "true");
    for gate in [Gate::default(), Gate::configured("rules: {malformed-number: error}")] {
        assert_eq!(gate.create(&paused), warned("malformed-number"));
        assert_eq!(gate.update(&faulty, &paused), warned("malformed-number"));
        assert_eq!(gate.update(&paused, &faulty), refused("malformed-number"));
    }
}
