//! `keepScaledValues` against the tools that deploy, and the controllers that scale.

use std::sync::OnceLock;

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    installation::{assert_printed, install},
    support::{
        cluster::{Cluster, PROGRAMS},
        eventually,
        objects::{self, with},
        process::{Process, Ran, Scratch},
        tools,
        webhook::Webhook,
    },
    workload_writes::{busy_deployment, pod_patch, try_patch, wide_hpa},
};

const CPU_REQUEST: &str = "/spec/template/spec/containers/0/resources/requests/cpu";

/// One installation that keeps the values of every family, with a new namespace. `None` is a skip.
fn keeping(namespace: &str) -> Option<&'static Cluster> {
    static SHARED: OnceLock<(Cluster, Webhook)> = OnceLock::new();
    let start = || install(Cluster::start().unwrap(), &["--set=keepScaledValues={hpa,keda,simplescale}"]);
    let (cluster, _) = tools::available(&PROGRAMS).then(|| SHARED.get_or_init(start))?;
    cluster.create_namespace(namespace);
    Some(cluster)
}

fn replicas(count: impl Into<Value>) -> Value {
    json!({"spec": {"replicas": count.into()}})
}

fn app(version: u32, cpu_request: Option<&str>) -> Value {
    let resources = cpu_request.map(|cpu| json!({"requests": {"cpu": cpu}}));
    let app = json!({"name": "app", "image": format!("registry.example.com/app:{version}")});
    pod_patch(json!({"containers": [with(app, json!({"resources": resources}))]}))
}

/// As the HPA controller does it.
fn scale(cluster: &Cluster, workload: &Value, count: u32) {
    cluster.call(Method::PATCH, &format!("{}/scale", objects::path(workload)), Some(&replicas(count))).success();
}

fn wait_until_replicas_are_kept(cluster: &Cluster, workload: &Value) {
    eventually("the replicas are kept", || try_patch(cluster, workload, &replicas(7)).body["spec"]["replicas"] != 7);
}

/// As simplescale's controller does it: a merge patch of the whole object, by its ServiceAccount.
fn resize(cluster: &Cluster, workload: &Value, cpu: &str, query: &str) -> Value {
    let namespace = workload["metadata"]["namespace"].as_str().unwrap();
    let mut whole = cluster.stored(workload).success().body;
    *whole.pointer_mut(CPU_REQUEST).unwrap() = cpu.into();
    whole["metadata"]["resourceVersion"].take();
    let request = cluster.request(Method::PATCH, &format!("{}{query}", objects::path(workload)));
    let request = request.header("impersonate-user", format!("system:serviceaccount:{namespace}:simplescaler"));
    let request = request.header("impersonate-group", "system:masters");
    let request = request.header("content-type", "application/merge-patch+json").body(whole.to_string());
    request.send().unwrap().error_for_status().unwrap().json().unwrap()
}

fn add_simple_autoscaler(cluster: &Cluster, namespace: &str) {
    let web = objects::deployment(namespace, "web");
    cluster.create(&objects::simple_autoscaler(namespace, "web", "web")).success();
    eventually("the request is kept", || {
        try_patch(cluster, &web, &app(1, Some("7m"))).success().body.pointer(CPU_REQUEST).unwrap() != "7m"
    });
}

/// Deploys with 2 replicas and 100m, lets autoscalers set 30 and 300m, and deploys again in each way.
fn assert_deploys_keep_values(cluster: &Cluster, namespace: &str, deploy: impl Fn(&Value) -> Ran) {
    let web = objects::deployment(namespace, "web");
    let manifest = |version, count: Option<u32>, cpu| with(with(web.clone(), replicas(count)), app(version, cpu));
    deploy(&manifest(1, Some(2), Some("100m"))).success();
    let queue = json!({"metric": {"name": "queue"}, "target": {"type": "AverageValue", "averageValue": "5"}});
    let metrics = json!({"spec": {"metrics": [{"type": "External", "external": queue}]}});
    cluster.create(&with(wide_hpa(namespace), metrics)).success();
    add_simple_autoscaler(cluster, namespace);
    wait_until_replicas_are_kept(cluster, &web);
    scale(cluster, &web, 30);
    resize(cluster, &web, "300m", "");

    let (unchanged, changed) = (manifest(2, Some(2), Some("100m")), manifest(3, Some(3), Some("150m")));
    for manifest in [unchanged, changed, manifest(4, None, None)] {
        assert_printed(&deploy(&manifest).success(), &["[scaled-value-reset]", "30 was kept", "300m was kept"]);
        let stored = cluster.stored(&web).body;
        let image = "/spec/template/spec/containers/0/image";
        assert_eq!(stored["spec"]["replicas"], 30, "{manifest}");
        assert_eq!(stored.pointer(CPU_REQUEST), Some(&json!("300m")), "{manifest}");
        assert_eq!(stored.pointer(image), manifest.pointer(image));

        let second = deploy(&manifest).success();
        assert_eq!(cluster.stored(&web).body["spec"], stored["spec"], "a second deploy of {manifest}");
        let names_the_fields = !manifest["spec"]["replicas"].is_null();
        assert_eq!(format!("{second:?}").contains("was kept"), names_the_fields, "{second:?}");
    }
}

#[test]
fn client_side_apply_keeps_them() {
    let Some(cluster) = keeping("client-side") else { return };
    assert_deploys_keep_values(cluster, "client-side", |manifest| cluster.apply(manifest));
}

#[test]
fn forced_server_side_apply_keeps_them() {
    let Some(cluster) = keeping("server-side") else { return };
    assert_deploys_keep_values(cluster, "server-side", |manifest| {
        cluster
            .kubectl_with_input(&["apply", "--server-side", "--force-conflicts", "--filename=-"], &manifest.to_string())
    });
}

#[test]
fn unforced_server_side_apply_meets_a_conflict_first() {
    let Some(cluster) = keeping("conflict") else { return };
    let web = busy_deployment(cluster, "conflict");
    wait_until_replicas_are_kept(cluster, &web);
    scale(cluster, &web, 35);
    let ran = cluster.kubectl_with_input(&["apply", "--server-side", "--filename=-"], &web.to_string());
    assert_printed(&ran.failure(), &["conflict", ".spec.replicas"]);
}

#[test]
fn helm_upgrade_keeps_them() {
    for (namespace, method) in [("helm-patch", "--server-side=false"), ("helm-apply", "--force-conflicts")] {
        let Some(cluster) = keeping(namespace) else { return };
        let chart = Scratch::create();
        chart.write("Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}");
        std::fs::create_dir(chart.join("templates")).unwrap();
        assert_deploys_keep_values(cluster, namespace, |manifest| {
            chart.write("templates/web.yaml", format!("{manifest:#}"));
            cluster.helm(&[
                "upgrade",
                "--install",
                "web",
                chart.path().to_str().unwrap(),
                "--namespace",
                namespace,
                method,
            ])
        });
    }
}

#[test]
fn a_scaled_objects_replicas_are_kept() {
    let Some(cluster) = keeping("keda") else { return };
    let web = with(objects::deployment("keda", "web"), replicas(9));
    cluster.create(&web).success();
    cluster.create(&objects::scaled_object("keda", "web", "web")).success();
    wait_until_replicas_are_kept(cluster, &web);
    assert_eq!(cluster.patch(&web, &replicas(Value::Null)).success().body["spec"]["replicas"], 9);
}

#[test]
fn the_hpa_controllers_writes_go_through() {
    let Some(cluster) = keeping("controller") else { return };
    if !tools::available(&["kube-controller-manager"]) {
        return;
    }
    let web = busy_deployment(cluster, "controller");
    wait_until_replicas_are_kept(cluster, &web);
    // The controller enforces the bounds without any metric, and leaves the other tests' workloads as they are.
    cluster.patch(&wide_hpa("controller"), &json!({"spec": {"minReplicas": 35}})).success();
    let mut command = tools::command("kube-controller-manager");
    command.arg("--kubeconfig").arg(cluster.kubeconfig());
    command.args(["--controllers=horizontalpodautoscaling", "--horizontal-pod-autoscaler-sync-period=1s"]);
    command.args(["--leader-elect=false", "--secure-port=0"]);
    let mut controller = Process::spawn(&mut command, cluster.folder.join("controller.log"));
    eventually("the controller raises the workload to its minimum", || {
        controller.assert_running();
        cluster.stored(&web).body["spec"]["replicas"] == 35
    });
    assert_printed(&cluster.apply(&web).success(), &["35 was kept in place of 30"]);
}

#[test]
fn simplescales_own_write_goes_through_and_a_deploys_does_not() {
    let Some(cluster) = keeping("own-write") else { return };
    let web = objects::deployment("own-write", "web");
    cluster.create(&web).success();
    add_simple_autoscaler(cluster, "own-write");
    let request = |workload: Value| workload.pointer(CPU_REQUEST).unwrap().clone();

    assert_eq!(request(try_patch(cluster, &web, &app(1, Some("200m"))).body), "100m");
    assert_eq!(request(resize(cluster, &web, "200m", "")), "200m");
    // Either sign is enough: its ServiceAccount, or no field manager.
    assert_eq!(request(resize(cluster, &web, "300m", "?fieldManager=simplescale")), "300m");
    assert_eq!(request(cluster.patch(&web, &app(1, Some("400m"))).body), "400m");
}

#[test]
fn a_stop_a_restart_and_an_annotated_write_are_never_undone() {
    let Some(cluster) = keeping("stop") else { return };
    let web = busy_deployment(cluster, "stop");
    wait_until_replicas_are_kept(cluster, &web);
    let overruled = json!({"metadata": {"annotations": {"scalegate/ignore": "scaled-value-reset"}}});
    for write in [replicas(0), replicas(3), with(replicas(5), overruled)] {
        let ran = cluster.apply(&with(web.clone(), write.clone())).success();
        assert_eq!(cluster.stored(&web).body["spec"]["replicas"], write["spec"]["replicas"]);
        assert!(!ran.stderr.contains("scaled-value-reset"), "{ran:?}");
    }
}
