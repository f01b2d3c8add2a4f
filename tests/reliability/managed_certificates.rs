//! Certificates that the replicas make and renew themselves.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::STANDARD};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    rig::{
        Size,
        authority::Authority,
        installation::{Installation, REGISTRATIONS, SECRET, stop},
        timed,
    },
    support::{eventually, webhook::Webhook},
};

in_both_sizes!(
    what_others_overwrite_is_restored,
    renewal_loses_no_review,
    a_ca_change_and_a_rolling_restart_lose_no_review
);

fn what_others_overwrite_is_restored(size: Size) {
    let Some(installation) = Installation::create(&["shutdownDelaySeconds=3"]) else { return };
    let cluster = &installation.cluster;
    let _replicas = installation.start_replicas::<2>();
    let ca = installation.secret_entry("ca.crt");
    let restored = || timed(|| eventually("caBundle is restored", || installation.trusts_only(&ca)));
    let foreign_ca = json!(STANDARD.encode(Authority::new("someone else").pem()));
    let mut slowest = Duration::ZERO;
    for path in REGISTRATIONS.repeat(size.pick(1, 5)) {
        let registration = cluster.get(path).success().body;
        for bundle in [&Value::Null, &foreign_ca] {
            let replacement = with_bundle(&registration, bundle).to_string();
            // With --force it is deleted and created anew.
            for flags in [&["replace", "--filename=-"][..], &["replace", "--filename=-", "--force"]] {
                cluster.kubectl_with_input(flags, &replacement).success();
                slowest = slowest.max(restored());
            }
        }
    }
    installation.wait_until_writes_pass();

    let tally = installation.under_load(|| {
        cluster.call(Method::DELETE, SECRET, None).success();
        let recreated = timed(|| eventually("the Secret is back", || cluster.get(SECRET).status == 200));
        println!("caBundle restored within {slowest:.0?}, the Secret within {recreated:.0?}");
        assert_eq!(installation.secret_entry("ca.crt"), ca);
        let [newcomer] = installation.start_replicas();
        installation.certificate_at(newcomer.address).unwrap();
        stop(newcomer);
    });
    println!("{}", tally.none_failed());
}

/// The registration as a manifest would hold it.
fn with_bundle(registration: &Value, bundle: &Value) -> Value {
    let mut manifest = registration.clone();
    manifest["metadata"] = json!({"name": registration["metadata"]["name"]});
    for webhook in manifest["webhooks"].as_array_mut().unwrap() {
        webhook["clientConfig"]["caBundle"] = bundle.clone();
    }
    manifest
}

fn renewal_loses_no_review(size: Size) {
    let Some(installation) = Installation::create(&["extraArgs={--certificate-lifetime=15s}"]) else { return };
    let replicas = installation.start_replicas::<2>();
    let (ca, renewals) = (installation.secret_entry("ca.crt"), size.pick(1, 3));
    let expiry = |replica: &Webhook| replica.metric("scalegate_certificate_expiry_timestamp_seconds", &[]).unwrap();
    let tally = installation.under_load(|| {
        for _ in 0..renewals {
            let old_expiry = expiry(&replicas[0]);
            wait_for_new_certificate(&installation, &replicas, || {});
            eventually("the expiry metric moves on", || replicas.iter().all(|replica| expiry(replica) > old_expiry));
        }
    });
    assert!(installation.trusts_only(&ca), "a renewal changed the CA");
    println!("{renewals} renewals of a 15 s certificate; {}", tally.none_failed());
}

fn a_ca_change_and_a_rolling_restart_lose_no_review(size: Size) {
    let values: &[_] =
        size.pick(&["extraArgs={--ca-overlap=4s}", "shutdownDelaySeconds=3"], &["extraArgs={--ca-overlap=5s}"]);
    let Some(installation) = Installation::create(values) else { return };
    let replicas = installation.start_replicas::<3>();
    let old_ca = installation.secret_entry("ca.crt");

    let tally = installation.under_load(|| {
        wait_for_new_certificate(&installation, &replicas, || {
            let annotation = json!({"metadata": {"annotations": {"scalegate/rotate-ca": "true"}}});
            installation.cluster.call(Method::PATCH, SECRET, Some(&annotation)).success();
        });
        let new_ca = installation.secret_entry("ca.crt");
        assert_ne!(new_ca, old_ca);
        eventually("the old CA is dropped", || installation.trusts_only(&new_ca));
    });
    println!("CA change: {}", tally.none_failed());

    let new_ca = installation.secret_entry("ca.crt");
    let mut successors = Vec::new();
    let tally = installation.under_load(|| {
        for replica in replicas {
            successors.extend(installation.start_replicas::<1>());
            stop(replica);
        }
    });
    println!("rolling restart of 3 replicas: {}", tally.none_failed());
    assert!(installation.trusts_only(&new_ca), "a restart changed the CA");
}

fn wait_for_new_certificate(installation: &Installation, replicas: &[Webhook], cause: impl FnOnce()) {
    let served = |replica: &Webhook| installation.certificate_at(replica.address).unwrap();
    let old = served(&replicas[0]);
    cause();
    eventually("every replica serves a new certificate", || replicas.iter().all(|replica| served(replica) != old));
}
