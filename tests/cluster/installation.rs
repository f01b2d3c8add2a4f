//! One installed chart that most tests share, each in a namespace of its own.

use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::support::{
    chart::{self, NAME},
    cluster::{Cluster, PROGRAMS},
    eventually,
    objects::{self, with},
    process::Ran,
    stand_ins, tools,
    webhook::Webhook,
};

pub struct Installation {
    pub cluster: &'static Cluster,
    /// Runs as the chart's pod would, at the Service's address.
    pub webhook: &'static Webhook,
}

/// The shared installation, with a new namespace. `None` is a skip, as for [`Cluster::start`].
pub fn shared(namespace: &str) -> Option<Installation> {
    static SHARED: OnceLock<(Cluster, Webhook)> = OnceLock::new();
    let (cluster, webhook) =
        tools::available(&PROGRAMS).then(|| SHARED.get_or_init(|| install(Cluster::start().unwrap(), &[])))?;
    cluster.create_namespace(namespace);
    Some(Installation { cluster, webhook })
}

/// Installs the stand-ins and the chart, with further helm arguments, and starts one replica.
pub fn install(cluster: Cluster, args: &[&str]) -> (Cluster, Webhook) {
    let without_scale = stand_ins::definition("example.com", "v1", "Broker");
    cluster.install_crds(&[stand_ins::all(), vec![stand_ins::rollout(), without_scale]].concat());
    chart::install(&cluster, args).success();
    let webhook = chart::replica(&cluster).listen(cluster.service_address(NAME, NAME)).start();
    eventually("both registrations reach the webhook", || {
        cluster.dry_run(&objects::simple_autoscaler("default", "probe", "probe")).warned_of("scale-factor-not-found")
    });
    (cluster, webhook)
}

/// An HPA that the API server's own validation admits, and `target-not-scalable` refuses.
pub fn broken_hpa(namespace: &str, name: &str) -> Value {
    with(objects::hpa(namespace, name, name), json!({"spec": {"scaleTargetRef": {"kind": "DaemonSet"}}}))
}

/// Labels the namespace, or with `None` unlabels it, and waits until the API server acts on that.
pub fn set_mode(cluster: &Cluster, namespace: &str, mode: Option<&str>) {
    cluster.patch(&objects::namespace(namespace), &json!({"metadata": {"labels": {"scalegate/mode": mode}}})).success();
    eventually(&format!("the mode is {mode:?}"), || {
        let reply = cluster.dry_run(&broken_hpa(namespace, "probe"));
        match mode {
            Some("off") => reply.succeeded() && reply.warnings.is_empty(),
            Some("warn") => reply.warned_of("target-not-scalable"),
            _ => reply.refused_for("target-not-scalable"),
        }
    });
}

/// Stores objects that the webhook would refuse, as if they were older than it.
pub fn store_unchecked(cluster: &Cluster, namespace: &str, objects: &[&Value]) {
    set_mode(cluster, namespace, Some("off"));
    for object in objects {
        cluster.create(object).success();
    }
    set_mode(cluster, namespace, None);
}

#[track_caller]
pub fn assert_printed(ran: &Ran, parts: &[&str]) {
    for part in parts {
        assert!(ran.stderr.contains(part) || ran.stdout.contains(part), "no {part:?} in\n{}{}", ran.stdout, ran.stderr);
    }
}
