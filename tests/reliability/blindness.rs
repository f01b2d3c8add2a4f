//! The view never looks healthy while it is blind.

mod mock;

use std::{thread::sleep, time::Duration};

use axum::http::StatusCode;
use mock::{Behaviour, Deployments, Discovery, Mock};
use serde_json::json;

use crate::{
    rig::{Size, timed},
    support::{cluster::Cluster, eventually, objects, stand_ins, webhook::Webhook},
};

in_both_sizes!(
    a_costly_stored_object_delays_neither_the_watches_nor_the_recount,
    a_watch_that_keeps_breaking_is_failing_and_backs_off,
    an_absent_crd_is_not_polled_and_is_found_once_installed
);

fn metric(mock: &Mock, name: &str, kind: &str) -> f64 {
    mock.webhook.metric(&format!("scalegate_watch_{name}"), &[("kind", kind)]).unwrap_or_default()
}

#[track_caller]
fn wait_until_failing(mock: &Mock, kind: &str) {
    eventually("the kind is failing", || metric(mock, "failing", kind) == 1.0);
    assert!(mock.webhook.process.log().contains("cannot watch"));
}

#[track_caller]
fn wait_until_healthy(mock: &Mock, kind: &str) {
    eventually("the kind is healthy", || metric(mock, "synced", kind) == 1.0 && metric(mock, "failing", kind) == 0.0);
}

fn a_watch_that_keeps_breaking_is_failing_and_backs_off(size: Size) {
    for deployments in [Deployments::WatchFailsSoon, Deployments::WatchEndsAtOnce, Deployments::WatchForbidden] {
        let mock = Mock::start(Behaviour { deployments, ..Behaviour::default() });
        wait_until_failing(&mock, "Deployment");
        let span = timed(|| {
            for _ in 0..size.pick(10, 600) {
                sleep(Duration::from_millis(100));
                assert_eq!(metric(&mock, "failing", "Deployment"), 1.0, "a list alone made it look healthy");
            }
        });
        let lists = metric(&mock, "lists_total", "Deployment");
        println!("{lists} lists in {span:.0?}");
        assert!(lists <= 12.0);
        assert_eq!(metric(&mock, "failing", "StatefulSet"), 0.0);
    }
}

fn an_absent_crd_is_not_polled_and_is_found_once_installed(size: Size) {
    for discovery in [Discovery::Aggregated, Discovery::GroupByGroup] {
        let mock = Mock::start(Behaviour { discovery, ..Behaviour::default() });
        wait_until_healthy(&mock, "Deployment");
        sleep(Duration::from_secs(size.pick(0, 60)));
        assert_eq!(mock.webhook.metric("scalegate_watch_failing", &[]), Some(0.0));

        mock.behaviour.lock().keda = Some("v1alpha1");
        let taken = timed(|| wait_until_healthy(&mock, "ScaledObject"));
        size.assert_within(Duration::from_secs(5), taken);
        let calls = mock.calls.lock();
        println!("{} requests; a new CRD was watched after {taken:.1?}", calls.len());
        for call in calls.iter() {
            assert_ne!(call.status, StatusCode::NOT_FOUND, "{}", call.path);
            assert!(call.user_agent.starts_with("scalegate/"), "{}", call.path);
        }
    }
}

#[test]
fn an_unchanged_discovery_is_not_sent_again() {
    let mock = Mock::start(Behaviour::default());
    eventually("the ETag is used", || mock.calls.lock().iter().any(|call| call.status == StatusCode::NOT_MODIFIED));
    assert_eq!(mock.webhook.metric("scalegate_watch_failing", &[]), Some(0.0));
}

#[test]
fn without_discovery_each_kind_is_tried() {
    let mock = Mock::start(Behaviour { discovery: Discovery::Broken, keda: Some("v1alpha1"), ..Behaviour::default() });
    wait_until_healthy(&mock, "ScaledObject");
    assert_eq!(mock.webhook.metric("scalegate_watch_failing", &[]), Some(0.0));
}

#[test]
fn a_404_for_deployments_is_failing() {
    let mock = Mock::start(Behaviour { deployments: Deployments::NotFound, ..Behaviour::default() });
    wait_until_failing(&mock, "Deployment");
    assert_eq!(metric(&mock, "synced", "Deployment"), 0.0);
    mock.behaviour.lock().deployments = Deployments::Healthy;
    wait_until_healthy(&mock, "Deployment");
}

#[test]
#[ignore = "waits out a grace period: make reliability"]
fn a_crd_in_another_version_is_failing() {
    wait_until_failing(&Mock::start(Behaviour { keda: Some("v2"), ..Behaviour::default() }), "ScaledObject");
}

#[test]
#[ignore = "waits out two watches: make reliability"]
fn a_silent_watch_is_noticed_within_a_minute_and_a_quiet_one_is_left_alone() {
    let mock = Mock::start(Behaviour { deployments: Deployments::WatchSilent, ..Behaviour::default() });
    wait_until_healthy(&mock, "Deployment");
    mock.behaviour.lock().deployments = Deployments::Healthy;
    let noticed = timed(|| wait_until_failing(&mock, "Deployment"));
    let recovered = timed(|| wait_until_healthy(&mock, "Deployment"));
    println!("a silent watch was noticed after {noticed:.0?}, and its successor trusted after {recovered:.0?}");
    Size::Long.assert_within(Duration::from_secs(60), noticed);
    assert_eq!(
        (metric(&mock, "lists_total", "StatefulSet"), metric(&mock, "failures_total", "StatefulSet")),
        (1.0, 0.0)
    );
}

fn a_costly_stored_object_delays_neither_the_watches_nor_the_recount(size: Size) {
    let Some(cluster) = Cluster::start() else { return };
    cluster.install_crds(&[stand_ins::vpa()]);
    cluster.create(&objects::deployment("default", "costly")).success();
    let webhook = Webhook::options().args(["--cluster"]).kubeconfig(cluster.kubeconfig()).start();
    let mut delays = Vec::new();
    // One is within the limits on an object's size, and one is past them.
    for count in [900, size.pick(3_000, 30_000)] {
        let namespace = format!("after-{count}");
        let policies: Vec<_> = (0..count).map(|index| json!({"containerName": format!("c{index}")})).collect();
        let mut costly = objects::vpa("default", &format!("costly-{count}"), "costly");
        costly["spec"]["resourcePolicy"] = json!({"containerPolicies": policies});
        cluster.create_namespace(&namespace);
        cluster.create(&costly).success();
        cluster.create(&objects::vpa(&namespace, "orphan", "gone")).success();
        let finding = [("rule", "target-not-found"), ("namespace", &namespace)];
        delays.push(timed(|| {
            eventually("the next object is counted", || webhook.metric("scalegate_view_findings", &finding).is_some());
        }));
    }
    println!("the next object was counted after {delays:.1?}");
    delays.into_iter().for_each(|delay| size.assert_within(Duration::from_secs(12), delay));
}
