//! The plain port for probes and metrics.

use std::{
    io,
    net::TcpListener,
    sync::{Arc, atomic::Ordering},
};

use axum::{
    Router, extract,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
    routing::get,
};

use super::{listener, state::State};

pub async fn serve(socket: TcpListener, state: Arc<State>) -> io::Result<()> {
    let router =
        Router::new().route("/healthz", get("ok\n")).route("/readyz", get(readiness)).route("/metrics", get(metrics));
    listener::serve_plain(socket, router.with_state(state)).await
}

async fn readiness(state: extract::State<Arc<State>>) -> impl IntoResponse {
    match (state.has_started.load(Ordering::Relaxed), state.is_stopping.load(Ordering::Relaxed)) {
        (_, true) => (StatusCode::SERVICE_UNAVAILABLE, "stopping\n"),
        (false, _) => (StatusCode::SERVICE_UNAVAILABLE, "waiting for the certificate or the first sync\n"),
        (true, _) => (StatusCode::OK, "ok\n"),
    }
}

async fn metrics(state: extract::State<Arc<State>>) -> Result<impl IntoResponse, StatusCode> {
    state.metrics.open_connections.set(state.connections.count() as i64);
    let text = state.metrics.encode().map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
