//! What the ServiceAccount may write.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    installation::{Installation, shared},
    support::{cluster::Cluster, eventually, objects::with},
};

const ACCOUNT: &str = "system:serviceaccount:scalegate:scalegate";

/// A dry run in the account's name. Gives the refusal, if there is one.
fn refusal(cluster: &Cluster, method: Method, path: &str, object: &Value) -> Option<String> {
    let request = cluster.request(method, &format!("{path}?dryRun=All")).header("impersonate-user", ACCOUNT);
    let response = request.json(object).send().unwrap();
    (!response.status().is_success()).then(|| response.text().unwrap())
}

#[test]
fn the_account_can_change_nothing_in_a_registration_but_the_bundle_and_the_path() {
    let Some(Installation { cluster, .. }) = shared("confined-registrations") else { return };
    for kind in ["mutating", "validating"] {
        let path = format!("/apis/admissionregistration.k8s.io/v1/{kind}webhookconfigurations/scalegate");
        let stored = cluster.get(&path).success().body;
        let entry = &stored["webhooks"][0];
        let update = |object: Value| refusal(cluster, Method::PUT, &path, &object);
        let with_entry = |patch: Value| {
            let mut object = stored.clone();
            object["webhooks"][0] = with(entry.clone(), patch);
            object
        };
        let mut with_one_more = stored.clone();
        with_one_more["webhooks"].as_array_mut().unwrap().push(with(entry.clone(), json!({"name": "a.example.com"})));
        let pods = json!({"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]});
        let forbidden = [
            with_entry(json!({"rules": [pods]})),
            with_entry(json!({"name": "a.example.com"})),
            with_entry(json!({"timeoutSeconds": 1})),
            with_entry(json!({"failurePolicy": if entry["failurePolicy"] == "Fail" { "Ignore" } else { "Fail" }})),
            with_entry(json!({"namespaceSelector": null})),
            with_entry(json!({"objectSelector": {"matchLabels": {"a": "b"}}})),
            with_entry(json!({"matchConditions": [{"name": "never", "expression": "false"}]})),
            with_entry(json!({"clientConfig": {"service": null, "url": "https://example.com"}})),
            with_entry(json!({"clientConfig": {"service": {"name": "other"}}})),
            with_entry(json!({"clientConfig": {"service": {"namespace": "other"}}})),
            with_entry(json!({"clientConfig": {"service": {"port": 1}}})),
            with_one_more,
            with(stored.clone(), json!({"webhooks": null})),
            with(stored.clone(), json!({"metadata": {"labels": {"a": "b"}}})),
            with(stored.clone(), json!({"metadata": {"annotations": {"scalegate/token-routes": "{}"}}})),
            with(stored.clone(), json!({"metadata": {"finalizers": ["example.com/hold"]}})),
        ];
        eventually("the policy is in force", || update(forbidden[0].clone()).is_some());
        for object in forbidden {
            let refusal = update(object.clone()).unwrap_or_default();
            assert!(refusal.contains("scalegate may"), "{object}\n{refusal}");
        }
        assert_eq!(update(with_entry(json!({"clientConfig": {"caBundle": "YQ==", "service": {"path": "/a"}}}))), None);
    }
}

#[test]
fn the_account_can_create_no_secret_but_its_own_two() {
    let Some(Installation { cluster, .. }) = shared("confined-secrets") else { return };
    let is_denied = |name: &str, secret_type: &str| {
        let metadata = json!({"name": name, "annotations": {"kubernetes.io/service-account.name": "default"}});
        let secret = json!({"metadata": metadata, "type": secret_type, "data": {"tls.crt": "", "tls.key": ""}});
        let refusal = refusal(cluster, Method::POST, "/api/v1/namespaces/scalegate/secrets", &secret);
        refusal.is_some_and(|text| text.contains("scalegate may create only its own Secrets"))
    };
    eventually("the policy is in force", || is_denied("other", "Opaque"));
    assert!(is_denied("other", "kubernetes.io/tls"));
    assert!(is_denied("scalegate-token", "kubernetes.io/service-account-token"));
    assert!(!is_denied("scalegate-token", "Opaque") && !is_denied("scalegate-tls", "kubernetes.io/tls"));
}

#[test]
fn the_account_can_write_no_event_but_its_own_warnings_about_autoscalers() {
    let Some(Installation { cluster, .. }) = shared("confined-events") else { return };
    let path = "/api/v1/namespaces/confined-events/events";
    let own = json!({
        "apiVersion": "v1", "kind": "Event", "metadata": {"name": "scalegate.a", "namespace": "confined-events"},
        "involvedObject": {"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "namespace": "confined-events"},
        "type": "Warning", "source": {"component": "scalegate"}, "reportingComponent": "scalegate",
    });
    let create = |patch: Value| refusal(cluster, Method::POST, path, &with(own.clone(), patch));
    eventually("the policy is in force", || create(json!({"type": "Normal"})).is_some());
    assert_eq!(create(json!({})), None);
    for patch in [
        json!({"type": "Normal"}),
        json!({"source": {"component": "kubelet"}}),
        json!({"source": {"host": "node-1"}}),
        json!({"source": null}),
        json!({"reportingComponent": "kubelet"}),
        json!({"metadata": {"name": "web.1"}}),
        json!({"metadata": {"finalizers": ["example.com/hold"]}}),
        json!({"involvedObject": {"apiVersion": "v1", "kind": "Pod"}}),
    ] {
        let refusal = create(patch.clone()).unwrap_or_default();
        assert!(refusal.contains("scalegate may"), "{patch}\n{refusal}");
    }

    cluster.create(&with(own.clone(), json!({"source": {"component": "kubelet"}}))).success();
    let takeover = refusal(cluster, Method::PUT, &format!("{path}/scalegate.a"), &own).unwrap_or_default();
    assert!(takeover.contains("scalegate may not change the Events of others"), "{takeover}");
}
