//! Holds `explain --surge` against the real kube-controller-manager, on generated HPAs.
//!
//! A mock serves the metrics and the targets' scale. It answers each HPA's read of its scale only at the next tick, so
//! that one tick stands for one sync of 15 s.

mod mock;
mod scenario;

use std::thread;

use mock::Mock;
use reqwest::Method;
use scenario::{SYNCS, Scenario};
use serde_json::{Value, json};

use crate::support::{
    cluster::Cluster,
    eventually_some,
    objects::{self, with},
    process::{Process, run},
    scalegate, tools,
};

const SCENARIOS: usize = 40;
/// A busy machine can make a sync miss its tick. A fault of the model shows every time.
const ATTEMPTS: usize = 4;
const GATE: &str = "--feature-gates=HPAConfigurableTolerance=true";

#[test]
fn the_model_gives_the_counts_of_the_real_controller() {
    if !tools::available(&["kube-controller-manager"]) {
        return;
    }
    let Some(cluster) = Cluster::start_without_metrics_apis(&[GATE]) else { return };
    let mock = Mock::start(&cluster);
    let mut controller = start_controller(&cluster);

    let seed = std::env::var("SCALEGATE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut open: Vec<_> = scenario::generate(seed, SCENARIOS).into_iter().map(|it| (modelled(&it), it)).collect();
    let moving = open.iter().filter(|(counts, scenario)| counts.iter().any(|count| *count != scenario.from));
    assert!(moving.count() > SCENARIOS / 2, "too few scenarios scale at all");
    let mut differences = Vec::new();
    for attempt in 0..ATTEMPTS {
        let namespaces: Vec<String> = (0..open.len()).map(|index| format!("run-{attempt}-{index}")).collect();
        let runs = || namespaces.iter().zip(open.iter().map(|(_, scenario)| scenario));
        thread::scope(|scope| {
            runs().for_each(|(name, scenario)| _ = scope.spawn(|| add_pods(&cluster, name, scenario)))
        });
        for (namespace, scenario) in runs() {
            mock.add(namespace, scenario);
            cluster.create(&scenario.real_hpa(namespace)).success();
        }
        let real = namespaces.iter().map(|namespace| {
            eventually_some("the controller has synced often enough", || {
                controller.assert_running();
                mock.counts(namespace)
            })
        });
        let differing = open.into_iter().zip(real).filter(|((modelled, _), real)| modelled != real);
        (open, differences) = differing.unzip();
    }
    let describe = |((modelled, scenario), real): (&(Vec<i64>, Scenario), &Vec<i64>)| {
        format!("modelled {modelled:?}\n    real {real:?}\n{scenario:?}\n")
    };
    assert!(open.is_empty(), "{}", open.iter().zip(&differences).map(describe).collect::<String>());
}

/// The count after each sync, as `explain` has it.
fn modelled(scenario: &Scenario) -> Vec<i64> {
    let workload = with(objects::deployment("default", "web"), json!({"spec": {"replicas": scenario.from}}));
    let (surge, startup) =
        (format!("--surge={}e-2", scenario.percent), format!("--startup={}s", 15 * scenario.startup_syncs));
    let input = format!("{workload}\n---\n{}", scenario.modelled_hpa());
    let report = run(scalegate().args(["explain", "-", "--format=json", &surge, &startup]), &input).success().json();
    let steps = report["autoscalers"][0]["surge"]["steps"].as_array().unwrap();
    let count_after = |sync: usize| {
        let taken = steps.iter().rfind(|step| step["seconds"].as_u64().unwrap() <= 15 * sync as u64);
        taken.map_or(scenario.from, |step| step["replicas"].as_i64().unwrap())
    };
    (0..SYNCS).map(count_after).collect()
}

fn start_controller(cluster: &Cluster) -> Process {
    let mut command = tools::command("kube-controller-manager");
    command.arg("--kubeconfig").arg(cluster.kubeconfig()).args([
        "--controllers=horizontalpodautoscaling",
        "--horizontal-pod-autoscaler-sync-period=200ms",
        &format!("--concurrent-horizontal-pod-autoscaler-syncs={}", 2 * SCENARIOS),
        "--kube-api-qps=2000",
        "--kube-api-burst=2000",
        "--leader-elect=false",
        "--secure-port=0",
        GATE,
    ]);
    Process::spawn(&mut command, cluster.folder.join("controller.log"))
}

/// Every pod that the scenario could need, ready and pending. The scale's selector picks those that exist at a time.
fn add_pods(cluster: &Cluster, namespace: &str, scenario: &Scenario) {
    cluster.create_namespace(namespace);
    if !scenario.reads_pods() {
        return;
    }
    let create = |name: String| -> Value {
        let container =
            json!({"name": "app", "image": "app", "resources": {"requests": {"cpu": "1", "memory": "1000Mi"}}});
        let pod = objects::object("v1", "Pod", namespace, &name, json!({"containers": [container]}));
        cluster.create(&with(pod, json!({"metadata": {"labels": {"pod": name}}}))).success().body
    };
    let long_ago = "2020-01-01T00:00:00Z";
    let ready = json!({"type": "Ready", "status": "True", "lastTransitionTime": long_ago});
    let running = json!({"status": {"phase": "Running", "startTime": long_ago, "conditions": [ready]}});
    for index in 0..scenario.max {
        let path = format!("{}/status", objects::path(&create(format!("ready-{index}"))));
        cluster.call(Method::PATCH, &path, Some(&running)).success();
        if scenario.startup_syncs > 0 && index >= scenario.from {
            create(format!("pending-{index}"));
        }
    }
}
