//! Callers who may see only a part of the cluster.

use super::*;
use crate::support::eventually;

/// No controller runs here to fill the `admin` role, so its parts are bound in its place.
const ADMIN_ROLE: [&str; 3] = ["system:aggregate-to-admin", "system:aggregate-to-edit", "system:aggregate-to-view"];

fn account(cluster: &Cluster, name: &str) -> PathBuf {
    cluster.kubectl(&["create", "serviceaccount", name, "--namespace=shop"]).success();
    cluster.kubeconfig_of("shop", name)
}

#[test]
fn a_namespaces_admin_gets_a_result_and_a_note_for_each_forbidden_kind() {
    let Some(Site { cluster, .. }) = site() else { return };
    let owner = account(cluster, "owner");
    for role in ADMIN_ROLE {
        let bind = ["create", "rolebinding", role, "--clusterrole", role, "--serviceaccount=shop:owner", "-n", "shop"];
        cluster.kubectl(&bind).success();
    }
    let as_owner = "--as=system:serviceaccount:shop:owner";
    eventually("the role holds", || {
        cluster.kubectl(&["auth", "can-i", "list", "limits", "-nshop", as_owner]).succeeded()
    });
    let note = "note: you may not list scaledobjects.keda.sh in namespace shop, so they were not examined\n\
        note: you may not list apiservices, so they were not examined\n";

    assert_eq!(assert_reads_shop(&mut audit_of_shop(&owner)).stderr, note);

    let check = || {
        let mut command = scalegate();
        command.args(["check", "--cluster"]).env("KUBECONFIG", &owner);
        command
    };
    let rival = objects::hpa("shop", "rival", "gone");
    let ran = run(check().arg("-"), &rival.to_string()).success();
    assert_printed(&ran, &["competing-autoscalers"]);
    assert_eq!(ran.stderr, note);

    let others = ["a", "b", "c", "d"].map(|namespace| format!("\n---\n{}", objects::hpa(namespace, "web", "web")));
    let ran = run(check().arg("-"), &format!("---\n{rival}{}", others.concat())).success();
    assert_printed(&ran, &["competing-autoscalers", "may not list deployments.apps in namespace d"]);

    assert_unreadable(&mut check(), &["all namespaces", "--namespace"]);
}

#[test]
fn a_caller_who_can_read_nothing_gets_no_result() {
    let Some(Site { cluster, .. }) = site() else { return };
    let nobody = account(cluster, "nobody");
    assert_unreadable(&mut audit_of_shop(&nobody), &["you may not list", "namespace shop"]);
    assert_unreadable(audit_of_shop(&nobody).arg("-"), &["you may not list", "namespace shop"]);
}

#[test]
fn a_missing_namespace_fails_an_audit_but_not_a_first_deploy() {
    let Some(Site { cluster, .. }) = site() else { return };
    for name in ["shpo", "no/name"] {
        let mut audit = scalegate();
        audit.args(["check", "--cluster", "--namespace", name]).env("KUBECONFIG", cluster.kubeconfig());
        assert_unreadable(&mut audit, &[&format!("there is no namespace {name:?}")]);
    }
    let first_deploy = objects::deployment("new", "web").to_string();
    let ran = cluster.run(scalegate(), &["check", "--cluster", "-"], &first_deploy).success();
    assert_printed(&ran, &[r#"note: the cluster has no namespace "new""#]);
}

#[test]
fn discovery_tells_which_kinds_can_be_scaled() {
    let Some(Site { cluster, .. }) = site() else { return };
    let access = scalegate::cluster::Access { kubeconfig: Some(cluster.kubeconfig()), context: None };
    let discovery = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let client = scalegate::cluster::Cluster::find(&access).await.unwrap().client().unwrap();
        scalegate::cluster::Discovery::read(&client).await.unwrap()
    });
    let scalable: Vec<_> = discovery.kinds().filter(|it| it.has_scale).map(|it| (&*it.group, &*it.kind)).collect();
    let apps = ["Deployment", "ReplicaSet", "StatefulSet"].map(|kind| ("apps", kind));
    assert_eq!(scalable, [&[("", "ReplicationController")][..], &apps].concat());
    assert!(discovery.kinds().any(|it| it.group == "keda.sh" && it.kind == "ScaledObject"));
}
