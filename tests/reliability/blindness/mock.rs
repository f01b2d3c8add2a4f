//! An API server with no objects, whose Deployments and discovery misbehave on request.

use std::{convert::Infallible, sync::Arc, time::Duration};

use axum::{
    Router,
    body::Body,
    extract::Request,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{net::TcpListener, runtime::Runtime};

use crate::support::{net, process::Scratch, webhook::Webhook};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Deployments {
    #[default]
    Healthy,
    NotFound,
    WatchForbidden,
    WatchFailsSoon,
    WatchEndsAtOnce,
    WatchSilent,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Discovery {
    #[default]
    Aggregated,
    GroupByGroup,
    Broken,
}

#[derive(Clone, Copy, Default)]
pub struct Behaviour {
    pub deployments: Deployments,
    pub discovery: Discovery,
    /// The version in which ScaledObjects are served, if any.
    pub keda: Option<&'static str>,
}

pub struct Call {
    pub path: String,
    pub user_agent: String,
    pub status: StatusCode,
}

pub struct Mock {
    pub behaviour: Arc<Mutex<Behaviour>>,
    pub calls: Arc<Mutex<Vec<Call>>>,
    pub webhook: Webhook,
    _runtime: Runtime,
}

impl Mock {
    /// Also starts a server that watches it.
    pub fn start(behaviour: Behaviour) -> Self {
        let (behaviour, calls) = (Arc::new(Mutex::new(behaviour)), Arc::<Mutex<Vec<Call>>>::default());
        let (current, log) = (behaviour.clone(), calls.clone());
        let router = Router::new().fallback(async move |request: Request| {
            let response = respond(*current.lock(), &request);
            let agent = request.headers().get(header::USER_AGENT);
            let user_agent = agent.map_or("", |agent| agent.to_str().unwrap()).into();
            log.lock().push(Call { path: request.uri().path().into(), user_agent, status: response.status() });
            response
        });
        let (runtime, address) = (Runtime::new().unwrap(), net::free_address());
        let listener = runtime.block_on(TcpListener::bind(address)).unwrap();
        runtime.spawn(axum::serve(listener, router).into_future());

        let kubeconfig = json!({
            "current-context": "mock",
            "clusters": [{"name": "mock", "cluster": {"server": format!("http://{address}")}}],
            "contexts": [{"name": "mock", "context": {"cluster": "mock"}}],
        });
        let folder = Scratch::create();
        let kubeconfig = folder.write("kubeconfig", kubeconfig.to_string());
        let mut webhook = Webhook::options().args(["--cluster"]).kubeconfig(kubeconfig).spawn();
        crate::support::eventually("the watches have started", || {
            webhook.process.assert_running();
            !calls.lock().is_empty() && webhook.admin("/metrics").is_ok()
        });
        Self { behaviour, calls, webhook, _runtime: runtime }
    }
}

fn respond(behaviour: Behaviour, request: &Request) -> Response {
    let query = request.uri().query().unwrap_or_default();
    let deployments = match request.uri().path().split('/').skip(1).collect::<Vec<_>>()[..] {
        ["api" | "apis"] => return groups(behaviour, request),
        ["apis", "keda.sh", version] => {
            let resource = json!({"name": "scaledobjects", "kind": "ScaledObject"});
            return reply(json!({"groupVersion": format!("keda.sh/{version}"), "resources": [resource]}));
        }
        ["apis", "keda.sh", version, _] if behaviour.keda == Some(version) => Deployments::Healthy,
        ["apis", group, ..] if group.contains('.') && group != "apiregistration.k8s.io" => {
            return StatusCode::NOT_FOUND.into_response();
        }
        [.., "deployments"] => behaviour.deployments,
        _ => Deployments::Healthy,
    };
    let seconds = query.split('&').find_map(|pair| pair.strip_prefix("timeoutSeconds=")?.parse().ok());
    let expired = r#"{"type": "ERROR", "object": {"code": 410, "message": "too old resource version"}}"#;
    match deployments {
        Deployments::NotFound => StatusCode::NOT_FOUND.into_response(),
        _ if !query.contains("watch=true") => reply(json!({"metadata": {"resourceVersion": "1"}, "items": []})),
        Deployments::WatchForbidden => (StatusCode::FORBIDDEN, "may not watch").into_response(),
        Deployments::WatchFailsSoon => watch_ending(Duration::from_millis(300), expired),
        Deployments::WatchEndsAtOnce => watch_ending(Duration::ZERO, ""),
        Deployments::WatchSilent => watch_ending(Duration::from_secs(3600), ""),
        Deployments::Healthy => watch_ending(Duration::from_secs(seconds.unwrap()), ""),
    }
}

fn groups(behaviour: Behaviour, request: &Request) -> Response {
    let etag = format!("\"{}\"", behaviour.keda.unwrap_or_default());
    let resources = json!([{"responseKind": {"kind": "ScaledObject"}}]);
    let keda = behaviour.keda.map(|version| {
        json!([{"name": "keda.sh", "metadata": {"name": "keda.sh"}, "versions": [{"version": version, "resources": resources}]}])
    });
    match behaviour.discovery {
        Discovery::Broken => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        Discovery::GroupByGroup => reply(json!({"kind": "APIGroupList", "groups": keda})),
        Discovery::Aggregated if request.headers().get(header::IF_NONE_MATCH).is_some_and(|known| *known == etag) => {
            StatusCode::NOT_MODIFIED.into_response()
        }
        Discovery::Aggregated => {
            ([(header::ETAG, etag)], reply(json!({"kind": "APIGroupDiscoveryList", "items": keda}))).into_response()
        }
    }
}

fn reply(body: Value) -> Response {
    body.to_string().into_response()
}

fn watch_ending(after: Duration, last_event: &'static str) -> Response {
    let event = async move {
        tokio::time::sleep(after).await;
        Ok::<_, Infallible>(last_event)
    };
    Body::from_stream(futures::stream::once(event)).into_response()
}
