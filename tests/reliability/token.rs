//! The token that the replicas make, and fill into their registrations.

use std::{thread::sleep, time::Duration};

use anyhow::{Result, ensure};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    rig::{
        Size,
        installation::{Installation, REGISTRATIONS, stop},
        load, timed,
    },
    support::{
        chart::{self, NAME, TOKEN_SECRET},
        cluster::Cluster,
        eventually, objects,
    },
};

const DEPLOYMENT: &str = "/apis/apps/v1/namespaces/scalegate/deployments/scalegate";

in_both_sizes!(it_is_restored_and_rotated_with_no_review_lost, paths_wait_for_the_last_pod_that_knows_no_token);

fn it_is_restored_and_rotated_with_no_review_lost(size: Size) {
    let Some(installation) = Installation::create(&["extraArgs={--token-overlap=4s}", "logLevel=debug"]) else {
        return;
    };
    let cluster = &installation.cluster;
    let replicas = installation.start_replicas::<2>();
    let mut tokens = vec![chart::token(cluster)];
    eventually("a write is judged with the view", || write_with_view(cluster).is_ok());

    let manifest = as_rendered(cluster.get(REGISTRATIONS[1]).success().body);
    cluster.kubectl_with_input(&["replace", "--filename=-"], &manifest.to_string()).success();
    let restored = timed(|| eventually("the paths are restored", || has_paths_under(cluster, &tokens[0])));
    eventually("a write is judged with the view again", || write_with_view(cluster).is_ok());

    let write = || write_with_view(cluster);
    let tally = load::during(&[&write, &write], || {
        cluster.call(Method::DELETE, TOKEN_SECRET, None).success();
        eventually("the Secret is back", || cluster.get(TOKEN_SECRET).status == 200);
        assert_eq!(chart::token(cluster), tokens[0]);
        for _ in 0..size.pick(1, 5) {
            tokens.push(rotate(cluster));
        }
    });
    println!("paths restored within {restored:.0?}; {} rotations: {}", tokens.len() - 1, tally.none_failed());
    for replica in &replicas {
        let log = replica.process.log();
        assert!(tokens.iter().all(|token| !log.contains(token)), "a token is in the log:\n{log}");
    }
}

/// Gives the new token, once the old one is dropped.
fn rotate(cluster: &Cluster) -> String {
    let old = chart::token(cluster);
    let annotation = json!({"metadata": {"annotations": {"scalegate/rotate-token": "true"}}});
    cluster.call(Method::PATCH, TOKEN_SECRET, Some(&annotation)).success();
    eventually("the token changes", || chart::token(cluster) != old);
    eventually("the old token is dropped", || cluster.get(TOKEN_SECRET).body["data"]["previous-token"].is_null());
    let new = chart::token(cluster);
    assert!(has_paths_under(cluster, &new));
    new
}

/// A release without `cluster.enabled` stands for one from before tokens: its paths are bare routes.
fn paths_wait_for_the_last_pod_that_knows_no_token(size: Size) {
    let Some(mut installation) = Installation::create(&["cluster.enabled=false", "shutdownDelaySeconds=1"]) else {
        return;
    };
    let [older] = installation.start_replicas();
    let ca = installation.secret_entry("ca.crt");
    installation.upgrade(&["shutdownDelaySeconds=0"]);
    let cluster = &installation.cluster;
    let set_pods = |all: u32, updated: u32| {
        let status = json!({"status": {"replicas": all, "updatedReplicas": updated}});
        cluster.call(Method::PATCH, &format!("{DEPLOYMENT}/status"), Some(&status)).success();
    };

    set_pods(2, 1);
    let [_newer] = installation.start_replicas();
    let tally = installation.under_load(|| {
        // Longer than the replicas wait after a rollout.
        sleep(Duration::from_secs(size.pick(4, 20)));
        assert_eq!(chart::paths(cluster)["hpa"], "/validate");
        assert_eq!(chart::paths(cluster)["warn"], "/validate/warn-only");
    });
    println!("during the rollout: {}", tally.none_failed());
    stop(older);
    set_pods(1, 1);
    let token = chart::token(cluster);
    eventually("the paths hold the token", || has_paths_under(cluster, &token));
    eventually("a write is judged with the view", || write_with_view(cluster).is_ok());
    assert!(installation.trusts_only(&ca), "the upgrade changed the CA");

    // Neither a plain upgrade nor a change of policy meets a conflict, or shows the token in a Fail entry.
    for values in [&[][..], &["families.hpa.failurePolicy=Fail", "families.simplescale.failurePolicy=Ignore"]] {
        installation.upgrade(values);
        eventually("the paths hold the token", || has_paths_under(&installation.cluster, &token));
    }
    let paths = chart::paths(&installation.cluster);
    assert_eq!(paths["hpa-required"], "/validate");
    assert!(!paths.contains_key("simplescale"));
    let release = installation.cluster.helm(&["get", "manifest", NAME, "--namespace", NAME]).success();
    assert!(!release.stdout.contains(&token));
}

/// Only a review that sees the cluster can know that the target is missing.
fn write_with_view(cluster: &Cluster) -> Result<()> {
    let reply = cluster.dry_run(&objects::hpa("default", "web", "absent"));
    ensure!(reply.warned_of("target-not-found"), "{reply:?}");
    Ok(())
}

fn has_paths_under(cluster: &Cluster, token: &str) -> bool {
    let paths = chart::paths(cluster);
    let expected = [("hpa", "/validate"), ("simplescale-cluster", "/validate"), ("warn", "/validate/warn-only")];
    expected.iter().all(|(entry, route)| paths[*entry] == format!("/{token}{route}"))
}

/// Without what the replicas filled in.
fn as_rendered(mut registration: Value) -> Value {
    registration["metadata"] = json!({"name": NAME, "annotations": registration["metadata"]["annotations"]});
    for entry in registration["webhooks"].as_array_mut().unwrap() {
        entry["clientConfig"]["caBundle"].take();
        if entry["failurePolicy"] == "Ignore" {
            entry["clientConfig"]["service"]["path"].take();
        }
    }
    registration
}
