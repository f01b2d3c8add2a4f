//! `check --cluster` and `explain --cluster`.

use serde_json::{Value, json};

use crate::{
    installation::{Installation, assert_printed, shared, store_unchecked},
    support::{
        cluster::{ADMIN_TOKEN, Cluster},
        net,
        objects::{self, with},
        process::{Ran, Scratch, run},
        scalegate, tools,
    },
};

/// Each finding about the namespace as "name severity rule", sorted.
fn findings(ran: &Ran, namespace: &str) -> Vec<String> {
    let report = ran.json();
    let all = report["findings"].as_array().unwrap().iter().filter(|finding| finding["namespace"] == namespace);
    let line = |finding: &Value| ["name", "severity", "rule"].map(|key| finding[key].as_str().unwrap()).join(" ");
    let mut lines: Vec<_> = all.map(line).collect();
    lines.sort();
    lines
}

fn check_over(cluster: &Cluster, object: &Value) -> Ran {
    cluster.run(scalegate(), &["check", "--cluster", "--format=json", "-"], &object.to_string())
}

#[test]
fn an_audit_reports_what_is_stored() {
    let Some(Installation { cluster, .. }) = shared("audit") else { return };
    let stored = [
        &objects::deployment("audit", "web"),
        &objects::hpa("audit", "by-hpa", "web"),
        &objects::scaled_object("audit", "by-keda", "web"),
        &objects::hpa("audit", "orphan", "gone"),
    ];
    store_unchecked(cluster, "audit", &stored);

    let ran = cluster.run(scalegate(), &["check", "--cluster", "--format=json"], "");
    let expected = ["by-hpa error competing-autoscalers", "orphan warning target-not-found"];
    assert_eq!(findings(&ran, "audit"), expected);
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(1), ""));

    let lead = "error[competing-autoscalers]: HorizontalPodAutoscaler/by-hpa in namespace audit: ";
    assert_printed(&cluster.run(scalegate(), &["check", "--cluster"], ""), &[lead, "by-keda"]);
}

#[test]
fn files_are_laid_over_the_cluster() {
    let Some(Installation { cluster, .. }) = shared("overlay") else { return };
    let live = objects::hpa("overlay", "live", "web");
    cluster.create(&objects::deployment("overlay", "web")).success();
    cluster.create(&live).success();

    let new_version = check_over(cluster, &with(live, json!({"spec": {"maxReplicas": 20}}))).success();
    assert_eq!(new_version.json()["findings"], json!([]));

    let rival = check_over(cluster, &objects::hpa("overlay", "planned", "web")).success();
    assert_eq!(findings(&rival, "overlay"), ["planned warning competing-autoscalers"]);
}

#[test]
fn an_overlay_without_an_autoscaler_is_rendered_for_those_of_the_cluster() {
    let Some(Installation { cluster, .. }) = shared("rendered") else { return };
    let workload = objects::deployment("rendered", "web");
    cluster.create(&workload).success();
    cluster.create(&objects::hpa("rendered", "live", "web")).success();

    let overlay = Scratch::create();
    let patch = "- {op: remove, path: /spec/template/spec/containers/0/resources}";
    let patches = [json!({"target": {"kind": "Deployment"}, "patch": patch})];
    overlay.write("kustomization.yaml", json!({"resources": ["web.json"], "patches": patches}).to_string());
    overlay.write("web.json", workload.to_string());
    let mut command = scalegate();
    command.env("PATH", tools::path("kubectl").parent().unwrap()).current_dir(overlay.path());
    let ran = cluster.run(command, &["check", ".", "--cluster", "--format=json"], "").success();
    assert_eq!(findings(&ran, "rendered"), ["web warning missing-requests"]);
}

#[test]
fn explain_reads_live_values_and_names_the_other_autoscalers() {
    let Some(Installation { cluster, .. }) = shared("explain") else { return };
    cluster.create(&objects::deployment("explain", "web")).success();
    cluster.create(&objects::hpa("explain", "neighbour", "web")).success();
    let planned = objects::simple_autoscaler("explain", "planned", "web").to_string();

    let ran = cluster.run(scalegate(), &["explain", "--cluster", "--factor=2", "--format=json", "-"], &planned);
    let report = ran.success().json();
    assert_eq!(report["autoscalers"].as_array().unwrap().len(), 1);
    let change = &report["autoscalers"][0]["changes"][0];
    assert_eq!([&change["current"], &change["next"]], ["100m", "200m"]);

    assert_printed(&cluster.run(scalegate(), &["explain", "--cluster", "-"], &planned).success(), &["neighbour"]);
    assert_printed(&cluster.run(scalegate(), &["explain", "--cluster"], "").success(), &["neighbour"]);
}

#[test]
fn a_cluster_that_cannot_be_read_is_no_clean_audit() {
    let Some(Installation { cluster, .. }) = shared("unreadable") else { return };
    let nobody_listens = cluster.write_kubeconfig("nobody-listens", ADMIN_TOKEN, net::free_address());
    let wrong_token = cluster.write_kubeconfig("wrong-token", "wrong", cluster.address);
    for kubeconfig in [nobody_listens, wrong_token] {
        let ran = run(scalegate().args(["check", "--cluster"]).env("KUBECONFIG", kubeconfig), "");
        assert_eq!(ran.code, Some(2), "{ran:?}");
        assert_ne!(ran.stderr, "");
    }
}
