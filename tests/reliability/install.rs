//! From `helm install` to `helm uninstall`.

use serde_json::json;

use crate::{
    rig::{
        Size,
        caller::ordinary_object,
        installation::{Installation, REGISTRATIONS, is_defaulted},
        timed,
    },
    support::{chart::NAME, eventually, objects},
};

in_both_sizes!(three_replicas_share_one_ca_and_uninstall_blocks_nothing);

fn three_replicas_share_one_ca_and_uninstall_blocks_nothing(size: Size) {
    let Some(installation) = Installation::create(&[]) else { return };
    let cluster = &installation.cluster;
    let mut replicas = Vec::new();
    let mut starts = Vec::new();
    // Each round after the first repeats the race for the Secret.
    for round in 0..size.pick(1, 10) {
        if round > 0 {
            replicas.clear();
            cluster.kubectl(&["delete", "secret", "scalegate-tls", "--namespace", NAME]).success();
        }
        starts.push(timed(|| replicas.extend(installation.start_replicas::<3>())));
        let ca = installation.secret_entry("ca.crt");
        assert_eq!(ca.matches("BEGIN CERTIFICATE").count(), 1);
        eventually("both registrations trust that CA alone", || installation.trusts_only(&ca));
        for replica in &replicas {
            installation.certificate_at(replica.address).unwrap();
            assert_eq!(replica.metric("scalegate_watch_failing", &[]), Some(0.0), "{}", replica.process.log());
        }
    }
    println!("{} starts, one CA each; first write within {:.1?}", starts.len(), starts.iter().max().unwrap());

    cluster.apply(&ordinary_object()).success();
    assert!(is_defaulted(&cluster.stored(&ordinary_object()).body));
    let hpa = |name| objects::hpa("default", name, "api");
    cluster.apply(&hpa("first")).success();
    eventually("every replica sees the first HPA", || {
        let seen = [("kind", "HorizontalPodAutoscaler")];
        replicas.iter().all(|replica| replica.metric("scalegate_view_objects", &seen) == Some(1.0))
    });
    eventually("the token is registered", || cluster.dry_run(&hpa("second")).refused_for("competing-autoscalers"));
    let refusal = cluster.apply(&hpa("second")).failure().stderr;
    assert!(refusal.contains("[competing-autoscalers]") && refusal.contains("first"), "{refusal}");

    // Pods outlive their release by the shutdown delay, and must not bring the registrations back.
    cluster.helm(&["uninstall", NAME, "--namespace", NAME]).success();
    eventually("the refused HPA is admitted", || cluster.apply(&hpa("second")).succeeded());
    replicas.clear();
    assert_eq!(REGISTRATIONS.map(|path| cluster.get(path).status), [404; 2]);
    let kept = cluster.patch(&ordinary_object(), &json!({"metadata": {"labels": {"changed": "yes"}}})).success().body;
    assert!(is_defaulted(&kept));
    cluster
        .apply(&objects::with(ordinary_object(), json!({"metadata": {"name": "later"}, "spec": kept["spec"]})))
        .success();
}
