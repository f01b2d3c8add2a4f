//! The three metrics APIs and a scalable kind, behind the API server. Each namespace has one target and one load.

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::{Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use axum_server::tls_rustls::RustlsConfig;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{runtime::Runtime, time::Instant};

use super::scenario::{Metric, SYNCS, Scenario, Source, TICK_SECONDS};
use crate::support::{cluster::Cluster, eventually, net, objects};

/// Each resource with its kind.
type Resources = &'static [(&'static str, &'static str)];

/// Each group with its version.
const APIS: [(&str, &str, Resources); 4] = [
    ("mock.example.com", "v1", &[("fleets", "Fleet"), ("fleets/scale", "Scale")]),
    ("metrics.k8s.io", "v1beta1", &[("pods", "PodMetrics")]),
    ("custom.metrics.k8s.io", "v1beta2", &[("pods/pods", "MetricValueList")]),
    ("external.metrics.k8s.io", "v1beta1", &[("externalaverage", "ExternalMetricValueList")]),
];
const SAMPLED_AT: &str = "2021-01-01T00:00:00Z";

type Targets = Arc<Mutex<HashMap<String, Target>>>;

pub struct Mock {
    targets: Targets,
    _runtime: Runtime,
}

struct Target {
    scenario: Scenario,
    replicas: i64,
    /// The count at the start of each sync. The first sync sees the old load.
    history: Vec<i64>,
    next_tick: Option<Instant>,
}

impl Mock {
    pub fn start(cluster: &Cluster) -> Self {
        let (targets, runtime, address) = (Targets::default(), Runtime::new().unwrap(), net::free_address());
        let identity = RustlsConfig::from_pem_file(cluster.folder.join("tls.crt"), cluster.folder.join("tls.key"));
        let router = Router::new().fallback(answer).with_state(Arc::clone(&targets));
        runtime.spawn(
            axum_server::bind_rustls(address, runtime.block_on(identity).unwrap()).serve(router.into_make_service()),
        );

        let spec = json!({"type": "ExternalName", "externalName": "localhost"});
        cluster.create(&objects::object("v1", "Service", "default", "mock", spec)).success();
        let path = |(group, version, _): (&str, &str, _)| format!("/apis/{group}/{version}");
        for (group, version, _) in APIS {
            let spec = json!({
                "group": group, "version": version, "groupPriorityMinimum": 100, "versionPriority": 100,
                "insecureSkipTLSVerify": true, "service": {"namespace": "default", "name": "mock", "port": address.port()},
            });
            let metadata = json!({"name": format!("{version}.{group}")});
            let api = json!({"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": metadata, "spec": spec});
            cluster.create(&api).success();
        }
        eventually("the mock's APIs are served and discovered", || {
            APIS.into_iter().all(|api| cluster.get(&path(api)).succeeded())
                && cluster.kubectl(&["api-resources", "--api-group=mock.example.com"]).stdout.contains("fleets")
        });
        Self { targets, _runtime: runtime }
    }

    pub fn add(&self, namespace: &str, scenario: &Scenario) {
        let target =
            Target { scenario: scenario.clone(), replicas: scenario.from, history: Vec::new(), next_tick: None };
        self.targets.lock().insert(namespace.into(), target);
    }

    /// The count after each sync that saw the surge, once there have been enough.
    pub fn counts(&self, namespace: &str) -> Option<Vec<i64>> {
        self.targets.lock()[namespace].history.get(2..2 + SYNCS).map(<[i64]>::to_vec)
    }
}

async fn answer(State(targets): State<Targets>, method: Method, uri: Uri, body: Bytes) -> Response {
    let parts: Vec<&str> = uri.path().split('/').skip(2).collect();
    let reply = match parts[..] {
        [group, _] => discovery(group),
        [_, _, "namespaces", namespace, ref rest @ ..] => {
            if method == Method::GET && rest.ends_with(&["scale"]) {
                begin_sync(&targets, namespace).await;
            }
            targets.lock().get_mut(namespace).and_then(|target| target.answer(namespace, rest, &body))
        }
        _ => None,
    };
    let json = |reply: Value| ([(header::CONTENT_TYPE, "application/json")], reply.to_string()).into_response();
    reply.map_or(StatusCode::NOT_FOUND.into_response(), json)
}

async fn begin_sync(targets: &Targets, namespace: &str) {
    let tick = targets.lock().get(namespace).and_then(|target| target.next_tick).unwrap_or_else(Instant::now);
    tokio::time::sleep_until(tick).await;
    if let Some(target) = targets.lock().get_mut(namespace) {
        target.next_tick = Some(tick + Duration::from_secs(TICK_SECONDS as u64));
        target.history.push(target.replicas);
    }
}

fn discovery(wanted: &str) -> Option<Value> {
    let (group, version, resources) = APIS.into_iter().find(|(group, ..)| *group == wanted)?;
    let resource = |&(name, kind): &(&str, &str)| {
        let resource =
            json!({"name": name, "singularName": "", "kind": kind, "namespaced": true, "verbs": ["get", "update"]});
        objects::with(
            resource,
            if kind == "Scale" { json!({"group": "autoscaling", "version": "v1"}) } else { json!({}) },
        )
    };
    let resources: Vec<Value> = resources.iter().map(resource).collect();
    Some(
        json!({"apiVersion": "v1", "kind": "APIResourceList", "groupVersion": format!("{group}/{version}"), "resources": resources}),
    )
}

impl Target {
    fn answer(&mut self, namespace: &str, path: &[&str], body: &[u8]) -> Option<Value> {
        let list = |api_version: &str, kind: &str, items: Vec<Value>| json!({"apiVersion": api_version, "kind": kind, "metadata": {}, "items": items});
        let ready_pods = (0..self.ready()).map(|index| format!("ready-{index}"));
        let custom = |object: String, name: &str| {
            let value = self.value_of(|metric| metric.name() == name, 1000);
            json!({"describedObject": {"name": object}, "metric": {"name": name}, "timestamp": SAMPLED_AT, "value": value})
        };
        Some(match *path {
            ["fleets", name, "scale"] => {
                if let Ok(scale) = serde_json::from_slice::<Value>(body) {
                    self.replicas = scale["spec"]["replicas"].as_i64()?;
                }
                let pending = (self.ready()..self.replicas).map(|index| format!("pending-{index}"));
                let selector = format!("pod in ({})", ready_pods.chain(pending).collect::<Vec<_>>().join(","));
                let scale =
                    objects::object("autoscaling/v1", "Scale", namespace, name, json!({"replicas": self.replicas}));
                objects::with(scale, json!({"status": {"replicas": self.replicas, "selector": selector}}))
            }
            ["pods"] => {
                let is_cpu =
                    |it: &Metric| matches!(it.source, Source::CpuUtilization | Source::ContainerCpuUtilization);
                // A pod requests one core, of which a percent is ten thousandths.
                let (cpu, memory) =
                    (self.value_of(is_cpu, 10), self.value_of(|it| it.source == Source::MemoryAverage, 1000 << 20));
                let containers = json!([{"name": "app", "usage": {"cpu": cpu, "memory": memory}}]);
                let pod = |name| json!({"metadata": {"name": name}, "timestamp": SAMPLED_AT, "window": "30s", "containers": containers});
                list("metrics.k8s.io/v1beta1", "PodMetricsList", ready_pods.map(pod).collect())
            }
            ["pods", _, name] => list(
                "custom.metrics.k8s.io/v1beta2",
                "MetricValueList",
                ready_pods.map(|pod| custom(pod, name)).collect(),
            ),
            ["services", service, name] => {
                list("custom.metrics.k8s.io/v1beta2", "MetricValueList", vec![custom(service.into(), name)])
            }
            [name] => {
                let value = self.value_of(|metric| metric.name() == name, 1000);
                let item = json!({"metricName": name, "timestamp": SAMPLED_AT, "value": value});
                list("external.metrics.k8s.io/v1beta1", "ExternalMetricValueList", vec![item])
            }
            _ => return None,
        })
    }

    /// Those that have been asked for during the whole of their startup.
    fn ready(&self) -> i64 {
        self.history.iter().rev().take(self.scenario.startup_syncs.max(1)).copied().min().unwrap_or(self.replicas)
    }

    /// As a quantity. All but the two averages of a total spread over the ready pods.
    fn value_of(&self, is_meant: impl Fn(&Metric) -> bool, thousandths_per_unit: i64) -> String {
        let Some(metric) = self.scenario.metrics.iter().find(|metric| is_meant(metric)) else { return "0".into() };
        let percent = if self.history.len() > 1 { self.scenario.percent } else { 100 };
        let total = self.scenario.from * metric.target * thousandths_per_unit * percent / 100;
        let is_total = matches!(metric.source, Source::ObjectAverage | Source::ExternalAverage);
        format!("{}m", if is_total { total } else { total / self.ready() })
    }
}
