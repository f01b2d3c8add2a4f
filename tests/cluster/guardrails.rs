//! Guardrails through the chart, on a real API server.

use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::{
    installation::{Installation, assert_printed, install, set_mode, store_unchecked},
    support::{
        chart::{self, NAME},
        cluster::{Cluster, PROGRAMS},
        eventually,
        objects::{self, with},
        process::{Scratch, run},
        scalegate, tools,
        webhook::Webhook,
    },
};

const RULE: &str = "outside-guardrail";
const HPA_WINDOW: &str = "/spec/behavior/scaleDown/stabilizationWindowSeconds";
const KNATIVE_MAX: &str = "/spec/template/metadata/annotations/autoscaling.knative.dev~1max-scale";
const POLICY_MAX: &str = "/spec/policy/0/update/maxAllowed";

fn config() -> Value {
    let guardrail = json!({
        "defaults": {
            "replicas": {"minAllowed": 2, "maxAllowed": 20}, "cpu": {"maxAllowed": 4},
            "upscaleWindow": "30s", "downscaleWindow": "10m",
        },
        "limits": {"replicas": {"minAllowed": 2, "maxAllowed": 200}, "cpu": {"maxAllowed": 16}},
    });
    json!({"guardrails": [
        with(guardrail.clone(), json!({"name": "production", "namespaces": ["prod-*"]})),
        with(guardrail, json!({"name": "pool", "namespaceSelector": {"matchLabels": {"pool": "shared"}}})),
    ]})
}

fn install_guarded() -> (Cluster, Webhook) {
    let values = format!("--set-json=config={}", config());
    let (cluster, webhook) = install(Cluster::start().unwrap(), &[&values]);
    cluster.create(&pooled("probe")).success();
    eventually("the mutating entries have the token", || is_defaulted(&cluster, "probe"));
    (cluster, webhook)
}

/// One installation with guardrails, and a new namespace. `None` is a skip.
fn guarded(namespace: &str) -> Option<Installation> {
    static SHARED: OnceLock<(Cluster, Webhook)> = OnceLock::new();
    let (cluster, webhook) = tools::available(&PROGRAMS).then(|| SHARED.get_or_init(install_guarded))?;
    cluster.create_namespace(namespace);
    Some(Installation { cluster, webhook })
}

fn pooled(namespace: &str) -> Value {
    with(objects::namespace(namespace), json!({"metadata": {"labels": {"pool": "shared"}}}))
}

fn is_defaulted(cluster: &Cluster, namespace: &str) -> bool {
    cluster.dry_run(&objects::hpa(namespace, "probe", "probe")).body.pointer(HPA_WINDOW) == Some(&json!(600))
}

fn oversized_hpa(namespace: &str) -> Value {
    with(objects::hpa(namespace, "big", "big"), json!({"spec": {"maxReplicas": 5000}}))
}

struct Case {
    /// An object that leaves a value open.
    object: Value,
    pointer: &'static str,
    default: Value,
    breach: Value,
}

fn each_family(namespace: &str) -> [Case; 6] {
    let case = |object, pointer, default, breach| Case { object, pointer, default, breach };
    let open_counts = json!({"spec": {"minReplicaCount": null, "maxReplicaCount": null}});
    let scaled = with(objects::scaled_object(namespace, "keda", "keda"), open_counts);
    let no_annotations = json!({"spec": {"template": {"metadata": null}}});
    let knative = with(objects::knative_service(namespace, "knative"), no_annotations);
    let job = with(objects::scaled_job(namespace, "job"), json!({"spec": {"maxReplicaCount": null}}));
    let vpa_max = "/spec/resourcePolicy/containerPolicies/0/maxAllowed/cpu";
    let open_max = with(objects::hpa(namespace, "hpa", "hpa"), json!({"spec": {"maxReplicas": null}}));
    [
        case(open_max, "/spec/maxReplicas", json!(20), json!(201)),
        case(scaled, "/spec/maxReplicaCount", json!(20), json!(201)),
        case(job, "/spec/maxReplicaCount", json!(20), json!(201)),
        case(knative, KNATIVE_MAX, json!("20"), json!("0")),
        case(objects::vpa(namespace, "vpa", "vpa"), vpa_max, json!("4"), json!("17")),
        case(objects::simple_autoscaler(namespace, "simple", "simple"), POLICY_MAX, json!("4"), json!("17")),
    ]
}

#[test]
fn each_family_is_defaulted_and_refused() {
    let Some(Installation { cluster, .. }) = guarded("prod-families") else { return };
    for Case { object, pointer, default, breach } in each_family("prod-families") {
        let mut defaulted = cluster.dry_run(&object).success().body;
        assert_eq!(defaulted.pointer(pointer), Some(&default), "{defaulted}");
        *defaulted.pointer_mut(pointer).unwrap() = breach;
        let reply = cluster.dry_run(&defaulted);
        assert!(reply.refused_for(RULE), "{reply:?}");
    }
}

#[test]
fn warn_mode_gives_defaults_and_warnings_and_off_gives_neither() {
    let Some(Installation { cluster, .. }) = guarded("prod-modes") else { return };
    set_mode(cluster, "prod-modes", Some("warn"));
    assert!(is_defaulted(cluster, "prod-modes"));
    assert!(cluster.dry_run(&oversized_hpa("prod-modes")).success().warned_of(RULE));
    set_mode(cluster, "prod-modes", Some("off"));
    assert!(!is_defaulted(cluster, "prod-modes"));
}

#[test]
fn the_api_server_fills_an_hpas_minimum_and_upscale_window_first() {
    let Some(Installation { cluster, .. }) = guarded("prod-hpa") else { return };
    let hpa = |spec| cluster.dry_run(&with(objects::hpa("prod-hpa", "web", "web"), json!({"spec": spec})));
    let no_minimum = hpa(json!({"minReplicas": null}));
    assert!(no_minimum.refused_for(RULE) && no_minimum.body.to_string().contains("minimum is 1"), "{no_minimum:?}");

    let scale_up = |spec| hpa(spec).success().body["spec"]["behavior"]["scaleUp"].take();
    assert_eq!(scale_up(json!({"behavior": {"scaleDown": {"selectPolicy": "Min"}}}))["stabilizationWindowSeconds"], 0);
    let rates = [("Pods", 4), ("Percent", 100)].map(|(kind, n)| json!({"type": kind, "value": n, "periodSeconds": 15}));
    assert_eq!(
        scale_up(json!({})),
        json!({"stabilizationWindowSeconds": 30, "selectPolicy": "Max", "policies": rates})
    );
}

#[test]
fn version_1_and_kubectl_autoscale_are_guarded_too() {
    let Some(Installation { cluster, .. }) = guarded("prod-v1") else { return };
    let old_style = |hpa| with(hpa, json!({"apiVersion": "autoscaling/v1", "spec": {"metrics": null}}));
    assert!(cluster.dry_run(&old_style(oversized_hpa("prod-v1"))).refused_for(RULE));
    let hpa = objects::hpa("prod-v1", "old", "old");
    cluster.create(&old_style(hpa.clone())).success();
    assert_eq!(cluster.stored(&hpa).body.pointer(HPA_WINDOW), Some(&json!(600)));

    cluster.create(&objects::deployment("prod-v1", "web")).success();
    let autoscale =
        |args: &[&str]| cluster.kubectl(&[&["autoscale", "deployment/web", "--namespace=prod-v1"], args].concat());
    // Without a cpu target, kubectl may print a complaint of its own in place of the refusal.
    autoscale(&["--min=1", "--max=5000"]).failure();
    // kubectl 1.34 brought the first flag, and hides the refusal with the second.
    let cpu = if autoscale(&["--help"]).stdout.contains("--cpu=") { "--cpu=70%" } else { "--cpu-percent=70" };
    let ran = autoscale(&["--min=1", "--max=5000", cpu]).failure();
    assert_printed(&ran, &[RULE, "at least 2", "at most 200"]);
    autoscale(&["--min=2", "--max=200"]).success();
}

#[test]
fn an_invented_owner_excuses_nothing() {
    let Some(Installation { cluster, .. }) = guarded("prod-owners") else { return };
    let knative = ("autoscaling.internal.knative.dev/v1alpha1", "PodAutoscaler");
    for (api_version, kind) in [("keda.sh/v1alpha1", "ScaledObject"), knative, ("example.com/v1", "Operator")] {
        let owner = json!({"apiVersion": api_version, "kind": kind, "name": "big", "uid": "1", "controller": true});
        let reply =
            cluster.dry_run(&with(oversized_hpa("prod-owners"), json!({"metadata": {"ownerReferences": [owner]}})));
        assert!(reply.refused_for(RULE), "{kind}: {reply:?}");
    }
}

#[test]
fn an_owner_of_a_kind_that_the_cluster_lacks_excuses_nothing() {
    let Some(cluster) = Cluster::start() else { return };
    let folder = Scratch::create();
    let config = format!("--config={}", folder.write("guardrails.yaml", config().to_string()).display());
    let webhook = Webhook::options().args(["--cluster", &config]).kubeconfig(cluster.kubeconfig()).start();
    let owner = json!({"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "name": "big", "uid": "1", "controller": true});
    let hpa = with(oversized_hpa("prod-shop"), json!({"metadata": {"ownerReferences": [owner]}}));
    let answer = webhook.review("/validate", &hpa, None);
    assert!(answer["allowed"] == false && answer.to_string().contains(RULE), "{answer}");
}

#[test]
fn a_guardrail_follows_the_labels_of_a_namespace() {
    let Some(Installation { cluster, .. }) = guarded("moving") else { return };
    for (pool, applies) in [("shared", true), ("own", false)] {
        cluster.patch(&objects::namespace("moving"), &json!({"metadata": {"labels": {"pool": pool}}})).success();
        eventually("the label is seen", || cluster.dry_run(&oversized_hpa("moving")).refused_for(RULE) == applies);
        assert_eq!(is_defaulted(cluster, "moving"), applies);
    }
}

#[test]
fn a_breach_in_a_namespace_of_this_moment_never_passes_in_silence() {
    let Some(Installation { cluster, .. }) = guarded("fresh") else { return };
    for namespace in (0..10).map(|number| format!("fresh-{number}")) {
        cluster.create(&pooled(&namespace)).success();
        let reply = cluster.dry_run(&oversized_hpa(&namespace));
        assert!(reply.refused_for(RULE) || reply.warned_of("guardrail-undecided"), "{reply:?}");
    }
}

/// Writes the objects again in each way, and expects every spec and generation to stay.
fn assert_rewrites_change_nothing(cluster: &Cluster, objects: &[&Value]) {
    let state = |object: &&Value| {
        let stored = cluster.stored(object).success().body;
        json!([stored["metadata"]["generation"], stored["spec"]])
    };
    let before: Vec<_> = objects.iter().map(state).collect();
    // kubectl checks a List itself, and would miss the required fields that admission fills in.
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string();
    for verb in [&["apply"][..], &["apply", "--server-side", "--force-conflicts"], &["replace"]] {
        cluster.kubectl_with_input(&[verb, &["--validate=false", "--filename=-"]].concat(), &list).success();
        for (object, before) in objects.iter().zip(&before) {
            assert_eq!(state(object), *before, "{verb:?}");
        }
    }
}

#[test]
fn writing_the_same_manifest_again_changes_nothing() {
    let Some(Installation { cluster, .. }) = guarded("prod-again") else { return };
    let manifests = each_family("prod-again").map(|case| case.object);
    for manifest in &manifests {
        cluster.apply(manifest).success();
    }
    assert_rewrites_change_nothing(cluster, &manifests.each_ref());
}

#[test]
fn an_object_older_than_its_guardrail_is_left_alone_until_it_changes() {
    let Some(Installation { cluster, .. }) = guarded("prod-older") else { return };
    let [_, scaled, _, knative, vpa, _] = each_family("prod-older").map(|case| case.object);
    let hpa = oversized_hpa("prod-older");
    store_unchecked(cluster, "prod-older", &[&hpa, &scaled, &knative, &vpa]);
    assert_rewrites_change_nothing(cluster, &[&hpa, &scaled, &knative, &vpa]);
    let lessened = cluster.patch(&hpa, &json!({"spec": {"maxReplicas": 4000}})).success();
    assert_eq!(lessened.body.pointer(HPA_WINDOW), Some(&json!(600)));
}

#[test]
fn a_simple_autoscaler_gets_the_same_defaults_in_either_order_of_the_entries() {
    if !tools::available(&PROGRAMS) {
        return;
    }
    let (cluster, webhook) = install_guarded();
    let count = |route, verdict| {
        let labels = [("route", route), ("kind", "SimpleAutoScaler"), ("verdict", verdict)];
        webhook.metric("scalegate_reviews_total", &labels).unwrap_or(0.0)
    };
    // The spec, and how many patches and validations were counted for it.
    let write = || {
        let (patches, validations) = (count("mutate", "patched"), count("validate", "allowed"));
        let spec = cluster.dry_run(&objects::simple_autoscaler("probe", "web", "web")).success().body["spec"].take();
        (spec, count("mutate", "patched") - patches, count("validate", "allowed") - validations)
    };
    let (spec, patches, validations) = write();
    assert_eq!((&spec["policy"][0]["update"]["maxAllowed"], patches, validations), (&json!("4"), 1.0, 1.0));

    let path = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/scalegate";
    let mut registration = cluster.get(path).success().body;
    registration["webhooks"].as_array_mut().unwrap().reverse();
    cluster.call(reqwest::Method::PUT, path, Some(&registration)).success();
    eventually("each entry gives a part", || write().1 == 2.0);
    assert_eq!(write().0, spec);
}

#[test]
fn an_upgrade_removes_and_adds_the_entries() {
    if !tools::available(&PROGRAMS) {
        return;
    }
    let (cluster, _webhook) = install_guarded();
    let same_port = format!("--set=service.port={}", cluster.service_address(NAME, NAME).port());
    chart::install(&cluster, &[&same_port]).success();
    eventually("the entries are gone", || !is_defaulted(&cluster, "probe"));
    chart::install(&cluster, &[&same_port, &format!("--set-json=config={}", config())]).success();
    eventually("the new entries have the token", || is_defaulted(&cluster, "probe"));
}

#[test]
fn a_namespaces_own_admin_can_try_the_guardrails() {
    let Some(Installation { cluster, .. }) = guarded("own") else { return };
    cluster.create(&oversized_hpa("own")).success();
    cluster.patch(&objects::namespace("own"), &pooled("own")).success();
    for args in [
        "serviceaccount lead",
        "role everything --verb=* --resource=*.*",
        "rolebinding lead --role=everything --serviceaccount=own:lead",
    ] {
        cluster.kubectl(&[vec!["create", "--namespace=own"], args.split(' ').collect()].concat()).success();
    }
    let folder = Scratch::create();
    let mut check = scalegate();
    check.args(["check", "--cluster", "--namespace=own", "--config"]);
    check.arg(folder.write("guardrails.yaml", config().to_string()));
    let ran = run(check.env("KUBECONFIG", cluster.kubeconfig_of("own", "lead")), "");
    assert_printed(&ran, &[RULE, "guardrail \"pool\" requires at most 200"]);
}
