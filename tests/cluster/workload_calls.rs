//! Which writes of a workload reach the webhook. It counts calls, so it has an installation to itself.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    installation::install,
    support::{
        cluster::Cluster,
        eventually,
        objects::{self, with},
        webhook::Webhook,
    },
    workload_writes::{busy_deployment, pod_patch, try_patch},
};

#[test]
fn only_what_a_rule_reads_makes_a_call_and_an_outage_blocks_no_write() {
    let Some(cluster) = Cluster::start() else { return };
    let (cluster, webhook) = install(cluster, &["--set=keepScaledValues={hpa,keda}"]);
    let web = busy_deployment(&cluster, "default");
    eventually("the replicas are kept", || try_patch(&cluster, &web, &replicas(2)).body["spec"]["replicas"] == 30);

    let calls = Calls { cluster: &cluster, webhook: &webhook };
    calls.check_deployment(&web);
    calls.check_rollout_without_template();
    calls.check_crowded_pod();
    calls.check_neighbours();
    let before = calls.so_far();
    cluster.call(Method::PATCH, &format!("{}/scale", objects::path(&web)), Some(&replicas(20))).success();
    let status = json!({"status": {"replicas": 20}});
    cluster.call(Method::PATCH, &format!("{}/status", objects::path(&web)), Some(&status)).success();
    assert_eq!(calls.so_far(), before, "a subresource made a call");

    drop(webhook);
    assert_eq!(cluster.patch(&web, &replicas(2)).success().body["spec"]["replicas"], 2);
    cluster.create(&objects::deployment("default", "another")).success();
    cluster.create(&objects::object("v1", "ResourceQuota", "default", "one", json!({"hard": {"pods": "1"}}))).success();
}

fn replicas(count: u32) -> Value {
    json!({"spec": {"replicas": count}})
}

struct Calls<'a> {
    cluster: &'a Cluster,
    webhook: &'a Webhook,
}

impl Calls<'_> {
    fn so_far(&self) -> f64 {
        self.webhook.metric("scalegate_reviews_total", &[]).unwrap()
    }

    #[track_caller]
    fn expect(&self, count: u8, object: &Value, patch: Value) {
        let before = self.so_far();
        try_patch(self.cluster, object, &patch).success();
        assert_eq!(self.so_far() - before, f64::from(count), "{patch}");
    }

    fn check_deployment(&self, web: &Value) {
        let app = |change: Value| with(web["spec"]["template"]["spec"]["containers"][0].clone(), change);
        let with_app = |change: Value| pod_patch(json!({"containers": [app(change)]}));
        let in_template = |metadata: Value| json!({"spec": {"template": {"metadata": metadata}}});
        self.expect(0, web, with_app(json!({"image": "registry.example.com/app:2"})));
        self.expect(0, web, with_app(json!({"env": [{"name": "COLOUR", "value": "blue"}]})));
        self.expect(0, web, json!({"metadata": {"annotations": {"deployment.kubernetes.io/revision": "2"}}}));
        self.expect(0, web, in_template(json!({"annotations": {"kubectl.kubernetes.io/restartedAt": "now"}})));

        let owner =
            json!({"apiVersion": "example.com/v1", "kind": "Broker", "name": "b", "uid": "1", "controller": true});
        self.expect(1, web, json!({"metadata": {"ownerReferences": [owner]}}));
        self.expect(1, web, json!({"metadata": {"labels": {"tier": "front"}}}));
        self.expect(1, web, in_template(json!({"labels": {"tier": "front"}})));
        self.expect(1, web, with_app(json!({"name": "renamed"})));
        self.expect(1, web, with_app(json!({"resources": {"limits": {"cpu": "1"}}})));
        self.expect(1, web, pod_patch(json!({"initContainers": [app(json!({"name": "setup"}))]})));
        // The mutating call puts the count back, which leaves nothing to validate.
        self.expect(1, web, replicas(2));
    }

    fn check_rollout_without_template(&self) {
        let spec = json!({"workloadRef": objects::deployment_ref("template")});
        let rollout = objects::object("argoproj.io/v1alpha1", "Rollout", "default", "canary", spec);
        self.cluster.create(&rollout).success();
        self.expect(0, &rollout, json!({"spec": {"paused": true}}));
        self.expect(1, &rollout, json!({"spec": {"workloadRef": {"scaleDown": "onsuccess"}}}));
        self.expect(1, &rollout, json!({"spec": {"selector": {"matchLabels": {"app": "canary"}}}}));
        self.expect(1, &rollout, pod_patch(json!({"containers": [{"name": "app"}]})));
        // An older API server would drop this field from a Deployment.
        self.expect(1, &rollout, pod_patch(json!({"resources": {"requests": {"cpu": "1"}}})));
        self.expect(2, &rollout, replicas(3));
    }

    /// A condition that ran over its cost limit would skip the call.
    fn check_crowded_pod(&self) {
        let containers = |last: &str| {
            let names = (0..500).map(|number| format!("c{number}")).chain([last.to_owned()]);
            pod_patch(json!({"containers": names.map(|name| json!({"name": name, "image": "app"})).collect::<Value>()}))
        };
        let crowded = with(objects::deployment("default", "crowded"), containers("last"));
        self.cluster.create(&crowded).success();
        self.expect(1, &crowded, containers("renamed"));
    }

    fn check_neighbours(&self) {
        let limits = |cpu: &str| json!({"limits": [{"type": "Container", "max": {"cpu": cpu}}]});
        for (api_version, kind, spec, changed) in [
            ("v1", "LimitRange", limits("4"), limits("2")),
            ("v1", "ResourceQuota", json!({}), json!({"hard": {"pods": "90"}})),
            ("policy/v1", "PodDisruptionBudget", json!({"maxUnavailable": 1}), json!({"maxUnavailable": 0})),
        ] {
            let object = objects::object(api_version, kind, "default", "neighbour", spec);
            self.cluster.create(&object).success();
            self.expect(0, &object, json!({"metadata": {"annotations": {"note": "new"}}}));
            self.expect(1, &object, json!({"spec": changed}));
        }
    }
}
