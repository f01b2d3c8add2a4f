//! No verdict depends on the order of documents.

use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::{Value, json};

use crate::{
    gate::{command, list},
    severity::{annotated, owned},
    support::objects::{self, with},
    values::seeded,
};

/// One of many things that can stand around the Deployments `web` and `canary`, with a name of its own.
fn neighbour(variant: usize, name: &str, target: &str) -> Value {
    let (hpa, scaled) = (objects::hpa("default", name, target), objects::scaled_object("default", name, target));
    let budget = |rule| {
        objects::object(
            "policy/v1",
            "PodDisruptionBudget",
            "default",
            name,
            with(json!({"selector": {"matchLabels": {"app": "web"}}}), rule),
        )
    };
    let defaults = |cpu| {
        objects::object(
            "v1",
            "LimitRange",
            "default",
            name,
            json!({"limits": [{"type": "Container", "default": {"cpu": cpu}}]}),
        )
    };
    match variant {
        0 => hpa,
        1 => owned(hpa, "example.com/v1", "App", "shop"),
        2 => owned(hpa, "keda.sh/v1alpha1", "ScaledObject", "n0"),
        3 => annotated(hpa, "scalegate/ignore", "competing-autoscalers"),
        4 => scaled,
        5 => annotated(scaled, "autoscaling.keda.sh/paused", "true"),
        6 => objects::vpa("default", name, target),
        7 => with(objects::vpa("default", name, target), json!({"spec": {"updatePolicy": {"updateMode": "Off"}}})),
        8 => objects::simple_autoscaler("default", name, target),
        9 => budget(json!({"minAvailable": 2})),
        10 => budget(json!({"maxUnavailable": 1})),
        11 => defaults("50m"),
        12 => defaults("2"),
        _ => objects::object("v1", "ResourceQuota", "default", name, json!({"hard": {"limits.cpu": "5"}})),
    }
}

/// Small sets, and sets with more rivals than one search lists.
fn any_set() -> impl Strategy<Value = Vec<Value>> {
    let choices = |count| vec((0..14usize, select(&["web", "canary"][..])), count);
    prop_oneof![4 => choices(2..8), 1 => choices(150..200)].prop_map(|choices| {
        let labels = json!({"app": "web", "track": "canary"});
        let canary = json!({"spec": {"replicas": 1, "selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}}}});
        let workloads = [objects::deployment("default", "web"), with(objects::deployment("default", "canary"), canary)];
        let others = choices.into_iter().enumerate().map(|(index, (variant, target))| neighbour(variant, &format!("n{index}"), target));
        workloads.into_iter().chain(others).collect()
    })
}

/// Each finding's rule and severity, with the objects that it is about. A conflict stands at the later of its two
/// objects, so both are named.
fn verdicts(set: &[Value]) -> Vec<String> {
    let neighbour_name = regex::Regex::new(r"/(n\d+)\b").unwrap();
    let describe = |row: &Value| {
        // What stands in brackets is an excuse, and may name an owner.
        let fault = row["message"].as_str().unwrap().split(" (").next().unwrap();
        let mut names: Vec<&str> =
            neighbour_name.captures_iter(fault).map(|found| found.get(1).unwrap().as_str()).collect();
        names.push(row["name"].as_str().unwrap());
        names.sort_unstable();
        format!("{} {} {names:?}", row["rule"], row["severity"])
    };
    let mut verdicts: Vec<String> = list(&command("check", set, &[])["findings"]).iter().map(describe).collect();
    verdicts.sort();
    verdicts
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, max_shrink_iters: 50, ..seeded() })]

    #[test]
    fn a_shuffled_set_gets_the_same_verdicts((set, shuffled) in any_set().prop_flat_map(|set| (Just(set.clone()), Just(set).prop_shuffle()))) {
        prop_assert_eq!(verdicts(&set), verdicts(&shuffled));
    }
}
