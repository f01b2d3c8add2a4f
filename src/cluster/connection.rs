//! A cluster, and the clients that reach it.

use std::{
    fmt,
    sync::Arc,
    task::{self, Poll},
};

use anyhow::{Context, anyhow};
use futures::{FutureExt, future::BoxFuture};
use hyper::{
    Request, Response, StatusCode, Uri,
    header::{HeaderValue, USER_AGENT},
};
use kube::{Client, Config, client::Body};
use parking_lot::Mutex;

use super::{
    exec_plugin::{Credential, ExecPlugin},
    kubeconfig::{self, Access, Chosen},
};

const AGENT: &str = concat!("scalegate/", env!("CARGO_PKG_VERSION"));

/// A cluster with its credentials, loaded once for the whole process. It displays as its server and context.
#[derive(Clone)]
pub struct Cluster {
    config: Config,
    context: Option<String>,
    plugin: Option<Arc<ExecPlugin>>,
}

impl Cluster {
    pub async fn find(access: &Access) -> anyhow::Result<Self> {
        let Chosen { mut config, context } = kubeconfig::choose(access).context("cannot find a cluster")?;
        config.headers.push((USER_AGENT, HeaderValue::from_static(AGENT)));
        let plugin = ExecPlugin::take_from(&mut config.auth_info).map(Arc::new);
        let cluster = Self { config, context, plugin };
        // A login may take a person minutes, so it comes before any request and its timeout.
        if let Some(plugin) = &cluster.plugin {
            plugin.credential().await.with_context(|| format!("cannot log in to {cluster}"))?;
        }
        Ok(cluster)
    }

    pub fn default_namespace(&self) -> &str {
        &self.config.default_namespace
    }

    /// A client whose connections belong to the runtime that calls this.
    pub fn client(&self) -> anyhow::Result<Client> {
        let Some(plugin) = self.plugin.clone() else {
            return build(self.config.clone()).with_context(|| format!("cannot connect to {self}"));
        };
        let transport = PluginTransport { config: self.config.clone(), plugin, current: Mutex::default() };
        Ok(Client::new(SharedTransport(Arc::new(transport)), &self.config.default_namespace))
    }
}

impl fmt::Display for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the cluster at {}", origin(&self.config.cluster_url))?;
        if let Some(proxy) = &self.config.proxy_url {
            write!(f, " through the proxy {}", origin(proxy))?;
        }
        match &self.context {
            Some(context) => write!(f, " (context {context:?})"),
            None => f.write_str(" (this pod's own)"),
        }
    }
}

/// A URL without its password and path.
fn origin(url: &Uri) -> String {
    let address = url.authority().and_then(|authority| authority.as_str().rsplit('@').next());
    format!("{}://{}", url.scheme_str().unwrap_or_default(), address.unwrap_or_default())
}

fn build(config: Config) -> anyhow::Result<Client> {
    Client::try_from(config).map_err(|error| match error {
        // kube's message has the proxy's password.
        kube::Error::ProxyProtocolUnsupported { .. } => anyhow!("a proxy must be http, https or socks5"),
        other => anyhow!("{other}"),
    })
}

/// Sends each request with the plugin's current credential. That may be a certificate, so each gets its own connections.
struct PluginTransport {
    config: Config,
    plugin: Arc<ExecPlugin>,
    current: Mutex<Option<(Arc<Credential>, Client)>>,
}

impl PluginTransport {
    async fn send(self: Arc<Self>, request: Request<Body>) -> anyhow::Result<Response<Body>> {
        let credential = self.plugin.credential().await?;
        let response = self.client_for(&credential)?.send(request).await?;
        if response.status() == StatusCode::UNAUTHORIZED {
            credential.reject();
        }
        Ok(response)
    }

    fn client_for(&self, credential: &Arc<Credential>) -> anyhow::Result<Client> {
        let mut current = self.current.lock();
        if let Some((used, client)) = &*current
            && Arc::ptr_eq(used, credential)
        {
            return Ok(client.clone());
        }
        let mut config = self.config.clone();
        credential.fill_in(&mut config.auth_info);
        let client = build(config)?;
        *current = Some((Arc::clone(credential), client.clone()));
        Ok(client)
    }
}

struct SharedTransport(Arc<PluginTransport>);

impl tower_service::Service<Request<Body>> for SharedTransport {
    type Response = Response<Body>;
    type Error = anyhow::Error;
    type Future = BoxFuture<'static, anyhow::Result<Response<Body>>>;

    fn poll_ready(&mut self, _: &mut task::Context<'_>) -> Poll<anyhow::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        Arc::clone(&self.0).send(request).boxed()
    }
}
