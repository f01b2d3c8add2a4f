//! A stand-in API server with a large fleet of apps. A real one takes many minutes and gigabytes to hold as many.

use std::collections::HashMap;
use std::convert::Infallible;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::body::Body;
use axum::http::Uri;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::watch;

use crate::support::net;
use crate::support::process::Scratch;

/// Each app has one object of each.
pub const KINDS: [&str; 4] = ["Deployment", "ScaledObject", "HorizontalPodAutoscaler", "PodDisruptionBudget"];
const APPS_PER_NAMESPACE: usize = 100;

pub struct Fleet {
    pub kubeconfig: PathBuf,
    pub folder: Scratch,
    expiry: watch::Sender<()>,
    _runtime: Runtime,
}

impl Fleet {
    pub fn start(apps: usize) -> Result<Self> {
        let (runtime, address, expiry) = (Runtime::new()?, net::free_address(), watch::Sender::new(()));
        let expiries = expiry.clone();
        let router = Router::new().fallback(async move |uri: Uri| respond(&uri, apps, expiries.subscribe()));
        runtime.spawn(axum::serve(runtime.block_on(TcpListener::bind(address))?, router).into_future());
        let kubeconfig = json!({
            "current-context": "fleet",
            "clusters": [{"name": "fleet", "cluster": {"server": format!("http://{address}")}}],
            "contexts": [{"name": "fleet", "context": {"cluster": "fleet"}}],
        });
        let folder = Scratch::create();
        Ok(Self { kubeconfig: folder.write("kubeconfig", kubeconfig.to_string()), folder, expiry, _runtime: runtime })
    }

    /// Ends every watch in a way that calls for a new list.
    pub fn expire_watches(&self) {
        self.expiry.send_replace(());
    }
}

fn respond(uri: &Uri, apps: usize, mut expiry: watch::Receiver<()>) -> Response {
    let query: HashMap<_, _> = uri.query().unwrap_or_default().split('&').filter_map(|it| it.split_once('=')).collect();
    let number = |key| query.get(key).and_then(|text| text.parse::<usize>().ok()).unwrap_or(0);
    if query.contains_key("watch") {
        let timeout = Duration::from_secs(number("timeoutSeconds") as u64);
        let last_event = async move {
            let expired = r#"{"type": "ERROR", "object": {"code": 410, "message": "too old resource version"}}"#;
            Ok::<_, Infallible>(tokio::time::timeout(timeout, expiry.changed()).await.map_or("", |_| expired))
        };
        return Body::from_stream(futures::stream::once(last_event)).into_response();
    }
    let page = |object: fn(&App) -> Value| {
        let end = apps.min(number("continue") + number("limit"));
        let next = (end < apps).then(|| end.to_string());
        let items: Vec<Value> = (number("continue")..end).map(|number| object(&App::numbered(number))).collect();
        json!({"metadata": {"resourceVersion": "1", "continue": next}, "items": items})
    };
    let body = match uri.path().rsplit('/').next().unwrap_or_default() {
        "api" | "apis" => {
            let version = json!({"version": "v1alpha1", "resources": [{"responseKind": {"kind": "ScaledObject"}}]});
            json!({"kind": "APIGroupDiscoveryList", "items": [{"metadata": {"name": "keda.sh"}, "versions": [version]}]})
        }
        "deployments" => page(App::deployment),
        "scaledobjects" => page(App::scaled_object),
        "horizontalpodautoscalers" => page(App::hpa),
        "poddisruptionbudgets" => page(App::disruption_budget),
        "apiservices" => {
            let services = ["metrics.k8s.io", "external.metrics.k8s.io"].map(|group| {
                let spec = json!({"group": group, "service": {"namespace": "keda", "name": "metrics"}});
                json!({"metadata": {"name": format!("v1beta1.{group}")}, "spec": spec})
            });
            json!({"metadata": {"resourceVersion": "1"}, "items": services})
        }
        _ => json!({"metadata": {"resourceVersion": "1"}, "items": []}),
    };
    body.to_string().into_response()
}

/// A Helm release. Its requests, bounds and targets differ from its neighbours'.
struct App {
    number: usize,
    name: String,
}

impl App {
    fn numbered(number: usize) -> Self {
        Self { number, name: format!("service-{number}") }
    }

    fn object(&self, api_version: &str, kind: &str, spec: Value) -> Value {
        let (name, namespace) = (&self.name, format!("team-{}", self.number / APPS_PER_NAMESPACE));
        let mut labels = self.selector();
        labels["app.kubernetes.io/managed-by"] = "Helm".into();
        let annotations = json!({"meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": namespace});
        let metadata = json!({"name": name, "namespace": namespace, "labels": labels, "annotations": annotations});
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec})
    }

    fn selector(&self) -> Value {
        json!({"app.kubernetes.io/name": self.name, "app.kubernetes.io/component": "server"})
    }

    fn target(&self) -> Value {
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": self.name})
    }

    fn min_replicas(&self) -> usize {
        2 + self.number % 3
    }

    fn max_replicas(&self) -> usize {
        10 + 2 * (self.number % 23)
    }

    fn cpu_percent(&self) -> usize {
        50 + 5 * (self.number % 7)
    }

    fn deployment(&self) -> Value {
        let container = |name: &str, scale: usize| {
            let (cpu, memory) = (scale * (1 + self.number % 19), scale * (1 + self.number % 11));
            let requests = json!({"cpu": format!("{cpu}m"), "memory": format!("{memory}Mi")});
            let env = ["LOG_LEVEL", "PORT", "REGION"].map(|name| json!({"name": name, "value": "1"}));
            let resources = json!({"requests": requests, "limits": {"memory": format!("{}Mi", 2 * memory)}});
            json!({"name": name, "image": "registry.example.com/shop:1.4.2", "env": env, "resources": resources})
        };
        let containers = [container(&self.name, 100), container("proxy", 20), container("logs", 5)];
        let template = json!({"metadata": {"labels": self.selector()}, "spec": {"containers": containers}});
        let spec = json!({"replicas": 4, "selector": {"matchLabels": self.selector()}, "template": template});
        self.object("apps/v1", "Deployment", spec)
    }

    fn scaled_object(&self) -> Value {
        let query = format!("sum(rate(requests{{app=\"{}\"}}[2m]))", self.name);
        let spec = json!({
            "scaleTargetRef": self.target(),
            "minReplicaCount": self.min_replicas(),
            "maxReplicaCount": self.max_replicas(),
            "triggers": [
                {"type": "cpu", "metricType": "Utilization", "metadata": {"value": self.cpu_percent().to_string()}},
                {"type": "prometheus", "metadata": {"serverAddress": "http://metrics", "query": query, "threshold": "9"}},
            ],
        });
        self.object("keda.sh/v1alpha1", "ScaledObject", spec)
    }

    fn hpa(&self) -> Value {
        let cpu = json!({"name": "cpu", "target": {"type": "Utilization", "averageUtilization": self.cpu_percent()}});
        let requests =
            json!({"metric": {"name": "s1-prometheus"}, "target": {"type": "AverageValue", "averageValue": "9"}});
        let spec = json!({
            "scaleTargetRef": self.target(),
            "minReplicas": self.min_replicas(),
            "maxReplicas": self.max_replicas(),
            "metrics": [{"type": "External", "external": requests}, {"type": "Resource", "resource": cpu}],
        });
        let mut hpa = self.object("autoscaling/v2", "HorizontalPodAutoscaler", spec);
        hpa["metadata"]["name"] = format!("keda-hpa-{}", self.name).into();
        hpa["metadata"]["labels"]["scaledobject.keda.sh/name"] = self.name.as_str().into();
        hpa["metadata"]["ownerReferences"] =
            json!([{"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "name": self.name, "controller": true}]);
        hpa
    }

    fn disruption_budget(&self) -> Value {
        let spec = json!({"minAvailable": 1, "selector": {"matchLabels": self.selector()}});
        self.object("policy/v1", "PodDisruptionBudget", spec)
    }
}
