//! `--cluster` works wherever kubectl does. These tests share a cluster that has KEDA's CRD and no other.

mod credentials;
mod proxies;
mod rights;

use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use serde_json::{Value, json};

use crate::{
    installation::assert_printed,
    support::{
        cluster::{ADMIN_TOKEN, Cluster, PROGRAMS},
        net, objects,
        process::{Ran, Scratch, run},
        scalegate, stand_ins, tools,
    },
};

struct Site {
    cluster: Cluster,
    /// Signs the client certificates that the API server accepts.
    authority: CertifiedIssuer<'static, KeyPair>,
    folder: Scratch,
}

/// Its namespace `shop` holds one HPA, whose target is missing.
fn site() -> Option<&'static Site> {
    static SITE: OnceLock<Site> = OnceLock::new();
    let start = || {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        let folder = Scratch::create();
        let flag = format!("--client-ca-file={}", folder.write("ca.crt", authority.pem()).display());
        let cluster = Cluster::start_with(&[&flag]).unwrap();
        cluster.install_crds(&[stand_ins::keda()]);
        cluster.create_namespace("shop");
        cluster.create(&objects::hpa("shop", "orphan", "gone")).success();
        Site { cluster, authority, folder }
    };
    tools::available(&PROGRAMS).then(|| SITE.get_or_init(start))
}

impl Site {
    /// Its one context is `name`. `cluster_changes` is a merge patch of the entry that reaches this cluster.
    fn kubeconfig(&self, name: &str, cluster_changes: Value, user: Value) -> PathBuf {
        let server = format!("https://{}", self.cluster.address);
        let cluster = json!({"server": server, "certificate-authority": self.cluster.folder.join("tls.crt")});
        let config = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": name,
            "clusters": [{"name": name, "cluster": objects::with(cluster, cluster_changes)}],
            "users": [{"name": name, "user": user}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        });
        self.folder.write(&format!("{name}.kubeconfig"), config.to_string())
    }
}

fn administrator() -> Value {
    json!({"token": ADMIN_TOKEN})
}

fn audit_of_shop(kubeconfig: impl AsRef<Path>) -> Command {
    let mut command = scalegate();
    command.args(["check", "--cluster", "--namespace=shop"]).env("KUBECONFIG", kubeconfig.as_ref());
    command
}

#[track_caller]
fn assert_reads_shop(command: &mut Command) -> Ran {
    let ran = run(command, "").success();
    assert_printed(&ran, &["target-not-found"]);
    ran
}

#[track_caller]
fn assert_unreadable(command: &mut Command, parts: &[&str]) -> Ran {
    let ran = run(command, "");
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""), "{ran:?}");
    assert_printed(&ran, parts);
    ran
}

#[test]
fn the_flags_and_the_files_of_kubeconfig_choose_the_cluster() {
    let Some(site) = site() else { return };
    let nowhere = format!("https://{}", net::free_address());
    let dead = site.kubeconfig("dead", json!({"server": nowhere}), administrator());
    let live = site.kubeconfig("live", json!({}), administrator());
    let all = std::env::join_paths([&site.folder.join("missing"), &dead, &live]).unwrap();

    assert_unreadable(&mut audit_of_shop(&all), &[&nowhere, r#"context "dead""#, "refused"]);
    assert_reads_shop(audit_of_shop(&all).arg("--context=live"));
    assert_reads_shop(audit_of_shop(&dead).arg("--kubeconfig").arg(&live));
    assert_unreadable(audit_of_shop(&all).arg("--context=liev"), &[r#"context "liev""#]);
}

#[test]
fn a_mistake_in_a_kubeconfig_never_leads_to_the_pods_own_cluster() {
    let folder = Scratch::create();
    let garbled = folder.write("garbled", "users:\n- name: me\n  user: {token: hunter2\n");
    let no_current = folder.write("no-current", "contexts: [{name: a, context: {cluster: a}}]");
    for (kubeconfig, cause) in [
        (garbled, "is not a valid kubeconfig"),
        (no_current, "no current context"),
        (folder.join("missing"), "no file in KUBECONFIG exists"),
    ] {
        let mut in_a_pod = audit_of_shop(kubeconfig);
        in_a_pod.env("KUBERNETES_SERVICE_HOST", "127.0.0.1");
        in_a_pod.env("KUBERNETES_SERVICE_PORT", net::free_address().port().to_string());
        assert!(!assert_unreadable(&mut in_a_pod, &[cause]).stderr.contains("hunter2"));
    }
}

#[test]
fn a_context_without_cluster_is_a_mistake() {
    assert_unreadable(scalegate().args(["check", "-", "--context=live"]), &["need --cluster"]);
}
