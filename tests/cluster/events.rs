//! Stored faults become Events on their autoscalers.

use serde_json::{Value, json};

use crate::{
    installation::{Installation, assert_printed, broken_hpa, set_mode, shared},
    support::{
        chart::{self, NAME},
        cluster::Cluster,
        eventually, eventually_some,
        objects::{self, with},
        webhook::Webhook,
    },
};

fn events(cluster: &Cluster, namespace: &str, name: &str, reason: &str) -> Vec<Value> {
    let path =
        format!("/api/v1/namespaces/{namespace}/events?fieldSelector=involvedObject.name={name},reason={reason}");
    serde_json::from_value(cluster.get(&path).success().body["items"].take()).unwrap()
}

#[test]
fn describe_shows_a_fault_of_the_object_itself_and_again_after_it_is_replaced() {
    let Some(Installation { cluster, .. }) = shared("described") else { return };
    let hpa = broken_hpa("described", "web");
    set_mode(cluster, "described", Some("warn"));
    for made in 1..=2 {
        cluster.create(&hpa).success();
        eventually("the Event is there", || events(cluster, "described", "web", "TargetNotScalable").len() == made);
        let described = cluster.kubectl(&["describe", "hpa", "web", "--namespace=described"]).success();
        assert_printed(&described, &["Warning  TargetNotScalable", "scalegate  [target-not-scalable] spec.scale"]);
        cluster.delete(&hpa).success();
    }
}

#[test]
fn two_replicas_keep_one_event_while_a_fault_lasts_unless_events_are_off() {
    let Some(cluster) = &Cluster::start() else { return };
    chart::install(cluster, &["--set=extraArgs={--event-renewal=2s}"]).success();
    let config = "{rules: {overlapping-selectors: 'off'}, exempt: {namespaces: [exempt]}}";
    let config = format!("--config={}", cluster.folder.write("config.yaml", config).display());
    let replica = || chart::replica(cluster).args([&config]);
    let replicas = [replica().listen(cluster.service_address(NAME, NAME)).start(), replica().start()];
    let store = |object: &Value| eventually("the object is stored", || cluster.create(object).succeeded());

    cluster.create_namespace("exempt");
    store(&objects::hpa("exempt", "web", "web"));
    store(&with(objects::namespace("off"), json!({"metadata": {"labels": {"scalegate/mode": "off"}}})));
    store(&objects::hpa("off", "web", "web"));
    store(&objects::hpa("kube-system", "web", "web"));
    let ignore = json!({"metadata": {"annotations": {"scalegate/ignore": "target-not-found"}}});
    store(&with(objects::hpa("default", "ignored", "ignored"), ignore));
    store(&objects::hpa("default", "web", "web"));
    store(&objects::hpa("default", "witness", "witness"));
    let count = |name| events(cluster, "default", name, "TargetNotFound").first().and_then(|it| it["count"].as_u64());
    // The lasting fault is the clock: while it is renewed, any other would have been.
    let await_renewals = || {
        let before = eventually_some("the witness has its Event", || count("witness"));
        eventually("it is renewed", || count("witness") >= Some(before + 3));
    };
    await_renewals();
    assert_eq!(events(cluster, "default", "web", "TargetNotFound").len(), 1);
    assert_eq!(count("ignored"), None);
    for namespace in ["exempt", "off", "kube-system"] {
        assert!(events(cluster, namespace, "web", "TargetNotFound").is_empty(), "{namespace}");
    }

    // A second workload with the same pods breaks only the rule that is off.
    store(&with(objects::deployment("default", "web"), json!({"metadata": {"name": "twin"}})));
    store(&objects::deployment("default", "web"));
    let harmful = |replica: &Webhook| {
        replica.metric("scalegate_view_harmful_findings", &[("rule", "target-not-found"), ("namespace", "default")])
    };
    eventually("the fault is mended", || replicas.iter().all(|replica| harmful(replica) == Some(1.0)));
    await_renewals();
    let last_count = count("web");
    await_renewals();
    assert_eq!(count("web"), last_count);
    assert!(events(cluster, "default", "web", "OverlappingSelectors").is_empty());
    for replica in replicas {
        assert_eq!(replica.metric("scalegate_event_failures_total", &[]), Some(0.0), "{}", replica.process.log());
    }

    chart::install(cluster, &["--set=cluster.events=false"]).success();
    assert!(!chart::server_args(cluster).contains(&"--events".into()));
    let can_create = ["auth", "can-i", "create", "events", "--as=system:serviceaccount:scalegate:scalegate"];
    eventually("the right is gone", || cluster.kubectl(&can_create).stdout.trim() == "no");
    cluster.create_namespace("second");
    let switched_off = chart::replica(cluster).listen(cluster.service_address(NAME, NAME)).start();
    store(&objects::hpa("second", "web", "web"));
    let forbidden = chart::replica(cluster).args(["--events"]).start();
    let failures = |replica: &Webhook| replica.metric("scalegate_event_failures_total", &[]);
    eventually("the failures are counted", || failures(&forbidden) >= Some(2.0));
    assert_eq!(forbidden.process.log().matches("cannot write Events").count(), 1);
    assert_eq!(failures(&switched_off), Some(0.0));
}
