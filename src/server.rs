//! `scalegate serve`: starts the parts, and stops them without losing a review.

mod admin;
mod body;
mod callers;
mod dispatch;
pub mod listener;
mod metrics;
mod record;
mod reply;
mod request;
pub mod review;
mod routes;
mod state;
pub mod tls;

use std::{
    net::SocketAddr,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::Duration,
};

use anyhow::Context;
use tokio::{
    runtime::{Builder, Runtime},
    signal::unix::{SignalKind, signal},
};

pub use self::{callers::TokenSource, tls::Certificate};
use self::{callers::Tokens, metrics::Metrics, state::State};
use crate::{
    cluster::{self, Access, Cluster, Confirmer, EventOptions},
    engine::Engine,
    model::view::SharedView,
};

/// After this the server is ready without a full view or a token, so that an API outage cannot keep it from starting.
const FIRST_SYNC_TIMEOUT: Duration = Duration::from_secs(30);
/// No webhook call outlasts the API server's default timeout.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);

const MAX_THREADS: usize = 4;

pub struct Options {
    pub listen: SocketAddr,
    pub admin_listen: SocketAddr,
    pub certificate: Certificate,
    pub client_ca: Option<PathBuf>,
    pub token: Option<TokenSource>,
    pub groups_reviewed_twice: Vec<String>,
    pub access: Access,
    pub watches_cluster: bool,
    /// `None` writes no Events.
    pub events: Option<EventOptions>,
    pub warn_only: bool,
    /// How long reviews are still answered after SIGTERM.
    pub shutdown_delay: Duration,
}

/// A review takes microseconds, so a few threads outrun any API server, and more would only cost memory.
/// With one core, handing work between threads is pure loss.
pub fn runtime() -> std::io::Result<Runtime> {
    match std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS) {
        1 => Builder::new_current_thread().enable_all().build(),
        threads => Builder::new_multi_thread().worker_threads(threads).enable_all().build(),
    }
}

pub async fn serve(engine: Engine, options: Options) -> anyhow::Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let metrics = Arc::new(Metrics::default());
    let (socket, admin_socket) = (listener::bind(options.listen)?, listener::bind(options.admin_listen)?);
    let (address, admin_address) = (socket.local_addr()?, admin_socket.local_addr()?);
    let needs_cluster = options.watches_cluster || matches!(options.certificate, Certificate::SelfManaged(_));
    let cluster = if needs_cluster { Some(Cluster::find(&options.access).await?) } else { None };
    let client = cluster.as_ref().map(Cluster::client).transpose()?;
    let checks_client_certificates = options.client_ca.is_some();
    if options.watches_cluster && options.token.is_none() && !checks_client_certificates {
        tracing::warn!("no review can use the cluster: pass --token-file, and register /TOKEN/validate");
    }
    let mut certificate = tls::Loader::start(options.certificate, options.client_ca, client.clone(), &metrics)?;
    let state = Arc::new(State {
        engine: Arc::new(engine),
        view: options.watches_cluster.then(SharedView::default),
        tokens: Tokens::start(options.token, client.clone(), metrics.token_failures.clone())?,
        checks_client_certificates,
        groups_reviewed_twice: options.groups_reviewed_twice,
        last_review_id: AtomicU64::new(0),
        confirmer: client.map(Confirmer::new),
        warn_only: options.warn_only,
        bodies: body::BodyAllowance::default(),
        connections: listener::Connections::new(metrics.refused_connections.clone()),
        has_started: AtomicBool::new(false),
        is_stopping: AtomicBool::new(false),
        metrics,
    });
    let first_sync = match (cluster, &state.view) {
        (Some(cluster), Some(view)) => Some(
            cluster::start_watches(
                cluster,
                Arc::clone(&state.engine),
                view.clone(),
                state.metrics.watches.clone(),
                options.events,
            )
            .await?,
        ),
        _ => None,
    };

    let (has_certificate, certificate_arrives) = tokio::sync::oneshot::channel();
    let reviews = async {
        let Some(config) = certificate.first(&state.is_stopping).await else { return Ok(()) };
        tokio::spawn(certificate.keep_reloading(config.clone()));
        _ = has_certificate.send(());
        listener::serve(socket, config, state.connections.clone(), routes::router(Arc::clone(&state))).await
    };
    let becoming_ready = async {
        if let Some(first_sync) = first_sync {
            _ = tokio::time::timeout(FIRST_SYNC_TIMEOUT, async { tokio::join!(first_sync, state.tokens.first()) })
                .await;
        }
        if certificate_arrives.await.is_ok() {
            state.has_started.store(true, Ordering::Relaxed);
            tracing::info!(%address, admin = %admin_address, "ready");
        }
        std::future::pending::<()>().await;
    };
    // The API server keeps calling a pod until the endpoint's removal reaches it, and does not retry.
    let stopping = async {
        terminate.recv().await;
        state.is_stopping.store(true, Ordering::Relaxed);
        tracing::info!(delay = ?options.shutdown_delay, "stopping");
        tokio::time::sleep(options.shutdown_delay).await;
        state.connections.drain(DRAIN_TIMEOUT);
    };
    tokio::select! {
        result = reviews => result.context("the webhook port failed"),
        result = admin::serve(admin_socket, Arc::clone(&state)) => result.context("the admin port failed"),
        _ = interrupt.recv() => Ok(()),
        _ = async { tokio::join!(becoming_ready, stopping) } => Ok(()),
    }
}
