//! A number of pods is printed as `4000`, never in the canonical form of a quantity, `4k`.

use serde_json::{Value, json};

use crate::{
    gate::command,
    severity::hpa,
    support::objects::{self, with},
};

fn message(rule: &str, objects: &[Value]) -> String {
    let report = command("check", objects, &[]);
    let finding = report["findings"].as_array().unwrap().iter().find(|finding| finding["rule"] == rule);
    finding.unwrap_or_else(|| panic!("no {rule} in {report}"))["message"].as_str().unwrap().to_owned()
}

fn hpa_between(min: u32, max: u32) -> Value {
    with(hpa("web"), json!({"spec": {"minReplicas": min, "maxReplicas": max}}))
}

fn deployment(name: &str, replicas: u32) -> Value {
    with(objects::deployment("default", name), json!({"spec": {"replicas": replicas}}))
}

fn replica_policy(min: u32, max: u32) -> Value {
    let mut autoscaler = objects::simple_autoscaler("default", "web", "web");
    let policy =
        json!({"type": "replicas", "field": "spec.replicas", "update": {"minAllowed": min, "maxAllowed": max}});
    autoscaler["spec"]["policy"] = json!([with(autoscaler["spec"]["policy"][0].take(), policy)]);
    autoscaler
}

#[test]
fn a_quota_counts_pods_in_whole_numbers() {
    let quota = objects::object("v1", "ResourceQuota", "default", "team", json!({"hard": {"pods": "3k"}}));
    assert_eq!(
        message("max-exceeds-quota", &[hpa_between(1, 4000), quota.clone()]),
        "4000 replicas need 4000 pods, and ResourceQuota/team allows 3000, so pods will be refused"
    );
    let beside_api = |hpa| [hpa, deployment("web", 1), deployment("api", 2000), quota.clone()];
    assert_eq!(
        message("max-exceeds-quota", &beside_api(hpa_between(1, 2000))),
        "2000 replicas need 2000 pods, other workloads need at least 2000, and ResourceQuota/team allows 3000"
    );
    assert_eq!(
        message("minimums-exceed-quota", &beside_api(hpa_between(2000, 2000))),
        "at their minimums, the namespace's workloads need at least 4000 pods, and ResourceQuota/team allows 3000"
    );
}

#[test]
fn a_policy_on_replicas_counts_in_whole_numbers() {
    assert_eq!(
        message("min-above-max", &[replica_policy(2000, 1000)]),
        "the minimum 2000 is above the maximum 1000, so no value fits"
    );
    let objects = [replica_policy(1000, 2000), deployment("web", 3000)];
    assert_eq!(
        message("bounds-exclude-current-value", &objects),
        "Deployment/web has 3000 today, so the first change jumps to the maximum 2000"
    );
    let explanation = command("explain", &objects, &["--factor=0.5"]).to_string();
    assert!(explanation.contains("within 1000 to 2000"), "{explanation}");
    assert!(explanation.contains("goes from 3000 to 1500"), "{explanation}");
}
