//! Reviews that take long to judge, and objects that make a review too large.

use std::time::Duration;

use anyhow::ensure;
use serde_json::{Value, json};

use crate::{
    rig::{Size, caller::review_on_kept_connection, load, memory},
    support::{
        chart::{self, NAME},
        cluster::Cluster,
        eventually,
        objects::{self, with},
        stand_ins,
        webhook::Webhook,
    },
};

const TOO_LARGE: &str = "object-too-large";

in_both_sizes!(costly_reviews_delay_no_other);

fn costly_reviews_delay_no_other(size: Size) {
    let Some(cluster) = Cluster::start() else { return };
    let container = |number| json!({"name": format!("c{number}"), "image": "app"});
    let containers = json!({"spec": {"template": {"spec": {"containers": list(2_000, container)}}}});
    cluster.create(&with(objects::deployment("default", "web"), containers)).success();
    let options = Webhook::options().args(["--cluster"]).kubeconfig(cluster.kubeconfig());
    // With one request thread, a review that held it would hold up all others.
    let webhook = &options.prefix(&["taskset", "--cpu-list", "0"]).start();

    let idle = memory::resident(webhook);

    for (name, review) in costly_reviews() {
        let body = &*review.to_string().leak();
        let send = || anyhow::Ok(_ = webhook.post("/validate", body)?.error_for_status()?);
        let probe = || {
            ensure!(webhook.admin("/healthz")?.status() == 200, "the probe failed");
            Ok(())
        };
        let ordinary = load::during(&[&|| review_on_kept_connection(webhook), &probe], || {
            let senders = vec![&send as load::Request; size.pick(1, 8)];
            let costly = load::during(&senders, || std::thread::sleep(Duration::from_secs(size.pick(0, 3))));
            println!("{name}, {} kB: {}", body.len() / 1000, costly.none_failed());
        });
        println!("  ordinary reviews and probes: {ordinary}");
        size.assert_within(Duration::from_millis(100), ordinary.none_failed().slowest());
    }
    memory::assert_growth_within(memory::FLOOD_MIB, webhook, idle);
}

fn costly_reviews() -> [(&'static str, Value); 5] {
    let vpa = |count| {
        let policy = |number| json!({"containerName": format!("d{number}")});
        let spec = json!({"resourcePolicy": {"containerPolicies": list(count, policy)}});
        with(objects::vpa("default", "web", "web"), json!({"spec": spec}))
    };
    let faulty = |count| {
        let spec = json!({"policy": vec![json!({"a": 0, "b": 0, "c": 0, "d": 0, "e": 0}); count]});
        with(objects::simple_autoscaler("default", "web", "web"), json!({"spec": spec}))
    };
    let metric = |number| {
        let target = json!({"type": "Utilization", "averageUtilization": 70});
        let source = json!({"name": "cpu", "container": format!("d{number}"), "target": target});
        json!({"type": "ContainerResource", "containerResource": source})
    };
    let hpa = with(objects::hpa("default", "web", "web"), json!({"spec": {"metrics": list(3_000, metric)}}));
    [
        ("30,000 container policies", objects::review(&vpa(30_000), None)),
        ("9,999 container policies", objects::review(&vpa(9_999), None)),
        ("9,999 policies of several faults", objects::review(&faulty(9_999), None)),
        ("the same as an old object", objects::review(&faulty(1), Some(&faulty(9_999)))),
        ("3,000 metrics against 2,000 containers", objects::review(&hpa, None)),
    ]
}

fn list(count: usize, item: impl Fn(usize) -> Value) -> Vec<Value> {
    (0..count).map(item).collect()
}

#[test]
fn an_object_whose_review_is_too_large_is_refused_and_a_stored_one_can_go() {
    let Some(cluster) = Cluster::start() else { return };
    let with_text = |name, length| {
        let metric = json!({"metric": {"name": "<".repeat(length)}, "target": {"type": "Value", "value": "1"}});
        let spec = json!({"metrics": [{"type": "External", "external": metric}]});
        with(objects::hpa("default", name, name), json!({"metadata": {"finalizers": ["example.com/a"]}, "spec": spec}))
    };
    let (huge, halved, to_shrink) = (with_text("a", 1_300_000), with_text("b", 700_000), with_text("c", 1_300_000));
    for object in [&huge, &halved, &to_shrink] {
        cluster.create(object).success();
    }
    cluster.install_crds(&stand_ins::all());
    chart::install(&cluster, &[]).success();
    let _webhook = chart::replica(&cluster).listen(cluster.service_address(NAME, NAME)).start();
    eventually("a create is refused", || cluster.dry_run(&with_text("new", 1_300_000)).refused_for(TOO_LARGE));

    // Here only the old object is cut, so the new one is judged in full.
    let reply = cluster.patch(&halved, &json!({"spec": {"scaleTargetRef": {"kind": "DaemonSet"}}}));
    assert!(reply.refused_for("target-not-scalable"), "{}", reply.status);
    cluster.patch(&halved, &json!({"spec": {"maxReplicas": 11}})).success();
    cluster.patch(&to_shrink, &json!({"spec": {"metrics": null}})).success();

    cluster.delete(&huge).success();
    cluster.patch(&huge, &json!({"metadata": {"finalizers": null}})).success();
    assert_eq!(cluster.stored(&huge).status, 404);
}
