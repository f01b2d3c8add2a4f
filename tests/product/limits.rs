//! A limit may cut a list. Where it cuts what is examined, a finding says so.

use serde_json::{Value, json};

use crate::{
    gate::{Gate, clean, refused, warned},
    severity::{annotated, deleted, hpa, with_windows},
    support::{
        objects::{self, with},
        process::{Scratch, run},
        scalegate,
    },
};

/// Two faults in each of 6,000 policies.
fn many_faults() -> Value {
    let mut object = with_windows(&["1d"; 6_000]);
    for policy in object["spec"]["policy"].as_array_mut().unwrap() {
        policy["update"]["downscaleWindow"] = "2d".into();
    }
    object
}

#[test]
fn harmless_neighbours_hide_no_rival_and_no_blocking_budget() {
    let off = |index| {
        with(
            objects::vpa("default", &format!("a{index}"), "web"),
            json!({"spec": {"updatePolicy": {"updateMode": "Off"}}}),
        )
    };
    let bystanders: Vec<Value> = (0..2_000).map(off).collect();
    assert_eq!(Gate::seeing(&bystanders).add(&[hpa("old")]).create(&hpa("new")), refused("competing-autoscalers"));

    let budget = |name: &str, unavailable: u8| {
        let spec = json!({"selector": {"matchLabels": {"app": "web"}}, "maxUnavailable": unavailable});
        objects::object("policy/v1", "PodDisruptionBudget", "default", name, spec)
    };
    let bystanders: Vec<Value> = (0..2_000).map(|index| budget(&format!("a{index}"), 1)).collect();
    let gate = Gate::seeing(&bystanders).add(&[budget("z", 0), objects::deployment("default", "web")]);
    assert_eq!(gate.create(&hpa("web")), warned("budget-blocks-drain"));
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    let waived = |index| annotated(hpa(&format!("a{index}")), "scalegate/ignore", "competing-autoscalers");
    let rivals: Vec<Value> = (0..40).map(waived).collect();
    assert_eq!(Gate::seeing(&rivals[..30]).create(&hpa("new")), clean());
    assert_eq!(Gate::seeing(&rivals).create(&hpa("new")), warned("not-fully-examined"));
    assert_eq!(Gate::seeing(&rivals).add(&[hpa("z")]).create(&hpa("new")).errors, ["competing-autoscalers"]);
}

#[test]
fn what_the_view_keeps_only_in_part_is_not_passed_as_clean() {
    let labels: Value = (0..1_000).map(|index| (format!("label-{index}"), "a")).collect();
    let labelled = with(objects::deployment("default", "web"), json!({"metadata": {"labels": labels}}));
    assert_eq!(Gate::seeing(&[labelled]).create(&hpa("web")), warned("not-fully-examined"));

    let with_replicas_at = |position: usize| {
        let mut object = with_windows(&["1m"; 1_001]);
        object["spec"]["policy"][position]["field"] = "spec.replicas".into();
        Gate::seeing(&[object]).create(&hpa("web"))
    };
    assert_eq!(with_replicas_at(999).errors, ["competing-autoscalers"]);
    assert_eq!(with_replicas_at(1_000), warned("not-fully-examined"));
}

#[test]
fn a_rule_that_is_off_fails_nothing_however_often_it_fires() {
    let folder = Scratch::create();
    let config = folder.write("config.yaml", "rules: {malformed-duration: off}");
    let ran = run(scalegate().args(["check", "-", "--config"]).arg(config), &many_faults().to_string());
    assert!(ran.success().stdout.ends_with("0 errors, 0 warnings.\n"));
}

#[test]
fn a_new_fault_is_refused_behind_any_number_of_old_ones() {
    let (old, mut new) = (many_faults(), many_faults());
    new["spec"]["policy"][5_999]["update"]["mode"] = "up".into();
    assert_eq!(Gate::default().update(&old, &new).errors, ["unknown-value"]);
}

#[test]
fn an_oversized_object_goes_through_the_same_decision() {
    let lists: Value = (0..40).map(|index| (format!("list{index}"), json!(vec![0; 9_000]))).collect();
    // In the last, the limit is passed before the name and the deletion timestamp are read.
    for change in
        [json!({"spec": {"metrics": vec![json!({}); 10_001]}}), json!({"spec": lists}), json!({"data": lists})]
    {
        let object = with(hpa("web"), change);
        assert_eq!(Gate::default().create(&object), refused("object-too-large"));
        assert_eq!(Gate::default().update(&hpa("web"), &object), refused("object-too-large"));
        assert_eq!(Gate::default().update(&object, &object), warned("object-too-large"));
        assert_eq!(Gate::default().update(&object, &deleted(object.clone())), clean());
        assert_eq!(Gate::configured("rules: {object-too-large: warning}").create(&object), warned("object-too-large"));
    }
}

#[test]
fn an_object_with_too_many_faults_gets_one_error() {
    let unknown_keys: Value = (0..12).map(|index| (format!("key{index}"), json!(0))).collect();
    let object = with(hpa("web"), json!({"spec": {"metrics": vec![unknown_keys; 9_000]}}));
    assert_eq!(Gate::default().create(&object), refused("object-too-large"));
}
