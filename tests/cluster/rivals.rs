//! Rules about several objects, at admission.

use std::fs;

use serde_json::{Value, json};

use crate::{
    installation::{Installation, assert_printed, shared, store_unchecked},
    support::{
        cluster::Cluster,
        eventually, eventually_some,
        objects::{self, with},
        process::Scratch,
    },
};

const COMPETING: &str = "competing-autoscalers";

/// Polls, since the rival reaches the view through a watch, and a slow live read only warns.
#[track_caller]
fn wait_until_refused(cluster: &Cluster, newcomer: &Value) {
    eventually("the newcomer is refused", || cluster.dry_run(newcomer).refused_for(COMPETING));
}

#[test]
fn a_second_hpa_is_refused_and_the_message_names_the_first() {
    let Some(Installation { cluster, .. }) = shared("two-hpas") else { return };
    cluster.apply(&objects::hpa("two-hpas", "incumbent", "web")).success();
    let second = objects::hpa("two-hpas", "second", "web").to_string();
    let refusal = eventually_some("the second HPA is refused", || {
        let ran = cluster.kubectl_with_input(&["apply", "--dry-run=server", "--filename=-"], &second);
        (!ran.succeeded()).then_some(ran)
    });
    assert_printed(&refusal, &["[competing-autoscalers]", "incumbent"]);
    cluster.apply(&objects::hpa("two-hpas", "elsewhere", "api")).success();
}

#[test]
fn delete_then_create_is_admitted_at_once() {
    let Some(Installation { cluster, .. }) = shared("replace") else { return };
    let generation = |number: u32| objects::hpa("replace", &format!("web-{number}"), "web");
    cluster.create(&generation(0)).success();
    // Several rounds, since each is a race with the watch.
    for number in 1..=10 {
        wait_until_refused(cluster, &generation(number));
        cluster.delete(&generation(number - 1)).success();
        cluster.create(&generation(number)).success();
    }
}

#[test]
fn a_helm_upgrade_may_move_from_an_hpa_to_keda() {
    let Some(Installation { cluster, .. }) = shared("move") else { return };
    let chart = Scratch::create();
    chart.write("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
    fs::create_dir(chart.join("templates")).unwrap();
    let release = |autoscaler: &Value| {
        chart.write("templates/autoscaler.yaml", autoscaler.to_string());
        cluster.helm(&["upgrade", "--install", "shop", chart.path().to_str().unwrap(), "--namespace=move"]).success();
    };
    let (hpa, scaled_object) = (objects::hpa("move", "web", "web"), objects::scaled_object("move", "web", "web"));
    release(&hpa);
    // From outside the release, the same object is a rival.
    wait_until_refused(cluster, &scaled_object);

    release(&scaled_object);
    cluster.stored(&scaled_object).success();
    assert_eq!(cluster.stored(&hpa).status, 404);
}

#[test]
fn an_autoscaler_before_its_workload_is_admitted_with_a_warning() {
    let Some(Installation { cluster, .. }) = shared("early") else { return };
    let hpa = objects::hpa("early", "web", "web");
    assert_printed(&cluster.apply(&hpa).success(), &["Warning: [target-not-found]"]);

    cluster.create(&objects::deployment("early", "web")).success();
    let touch = json!({"spec": {"maxReplicas": 11}});
    eventually("the warning is gone", || cluster.patch(&hpa, &touch).success().warnings.is_empty());
}

#[test]
fn a_faulty_object_can_be_paused_and_lose_its_finalizer_but_not_gain_a_fault() {
    let Some(Installation { cluster, .. }) = shared("faulty") else { return };
    let fault =
        json!({"metadata": {"finalizers": ["example.com/a", "example.com/b"]}, "spec": {"minReplicaCount": 20}});
    let object = with(objects::scaled_object("faulty", "web", "web"), fault);
    store_unchecked(cluster, "faulty", &[&object]);

    let reply = cluster.patch(&object, &json!({"spec": {"idleReplicaCount": 30}}));
    assert!(reply.refused_for("idle-not-below-min"), "{reply:?}");

    let pause = json!({"annotations": {"autoscaling.keda.sh/paused": "true"}});
    for metadata in [pause, json!({"finalizers": ["example.com/a"]})] {
        let reply = cluster.patch(&object, &json!({"metadata": metadata}));
        assert!(reply.warned_of("min-above-max"), "{reply:?}");
    }
    cluster.delete(&object).success();
    cluster.patch(&object, &json!({"metadata": {"finalizers": null}})).success();
    assert_eq!(cluster.stored(&object).status, 404);
}

#[test]
fn stored_rivals_can_be_updated_and_are_counted_until_one_goes() {
    let Some(Installation { cluster, webhook }) = shared("stored-rivals") else { return };
    let [first, second] = ["first", "second"].map(|name| objects::hpa("stored-rivals", name, "web"));
    store_unchecked(cluster, "stored-rivals", &[&first, &second]);

    let labels = [("rule", COMPETING), ("severity", "error"), ("namespace", "stored-rivals")];
    let counted = || webhook.metric("scalegate_view_findings", &labels).unwrap_or_default();
    eventually("the conflict is counted once", || counted() == 1.0);
    let reply = cluster.patch(&second, &json!({"spec": {"maxReplicas": 11}}));
    assert!(reply.warned_of(COMPETING), "{reply:?}");

    cluster.delete(&second).success();
    eventually("it is no longer counted", || counted() == 0.0);
}

#[test]
fn quotas_and_budgets_reach_the_view() {
    let Some(Installation { cluster, .. }) = shared("context") else { return };
    let quota = json!({"hard": {"requests.cpu": "500m"}});
    let budget = json!({"minAvailable": 2, "selector": {"matchLabels": {"app": "web"}}});
    cluster.create(&objects::deployment("context", "web")).success();
    cluster.create(&objects::object("v1", "ResourceQuota", "context", "team", quota)).success();
    cluster.create(&objects::object("policy/v1", "PodDisruptionBudget", "context", "web", budget)).success();
    eventually("both rules warn", || {
        let reply = cluster.dry_run(&objects::hpa("context", "web", "web"));
        reply.warned_of("max-exceeds-quota") && reply.warned_of("budget-blocks-drain")
    });
}
