//! `metrics-api-unavailable`, from the APIServices of a real API server.

use serde_json::json;

use crate::{
    installation::install,
    support::{cluster::Cluster, eventually, objects, scalegate, stand_ins},
};

#[test]
fn an_absent_or_broken_metrics_server_warns_each_writer_and_is_one_finding_in_an_audit() {
    let Some(cluster) = Cluster::start_without_metrics_apis(&[]) else { return };
    let (cluster, _webhook) = install(cluster, &[]);
    for name in ["cart", "search", "web"] {
        cluster.create(&objects::deployment("default", name)).success();
        cluster.create(&objects::hpa("default", name, name)).success();
    }
    cluster.create(&objects::deployment("default", "new")).success();
    let warnings = || cluster.dry_run(&objects::hpa("default", "new", "new")).success().warnings.concat();
    let assert_reported = |cause: &str| {
        eventually(cause, || warnings().contains("[metrics-api-unavailable]") && warnings().contains(cause));
        let audit = cluster.run(scalegate(), &["check", "--cluster", "--format=json"], "").success().json();
        let [finding] = audit["findings"].as_array().unwrap().as_slice() else { panic!("{audit}") };
        assert_eq!(finding["rule"], "metrics-api-unavailable");
        assert!(finding["message"].as_str().unwrap().contains(cause), "{finding}");
    };
    assert_reported("metrics.k8s.io is not installed");

    let api_service = json!({
        "apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": {"name": "v1beta1.metrics.k8s.io"},
        "spec": {
            "group": "metrics.k8s.io", "version": "v1beta1", "groupPriorityMinimum": 100, "versionPriority": 100,
            "service": {"namespace": "kube-system", "name": "metrics-server"},
        },
    });
    cluster.create(&api_service).success();
    assert_reported("metrics.k8s.io is down (ServiceNotFound)");

    cluster.delete(&api_service).success();
    cluster.install_crds(&stand_ins::metrics_apis());
    eventually("the warning ends with the outage", || warnings().is_empty());
}
