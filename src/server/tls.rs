//! Loads the serving certificate, and reloads it while the server runs.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, anyhow, bail};
use axum_server::tls_rustls::RustlsConfig;
use rustls::{
    RootCertStore, ServerConfig,
    crypto::{CryptoProvider, ring},
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::WebPkiClientVerifier,
};
use time::OffsetDateTime;
use tokio::sync::watch;

use super::metrics::Metrics;
use crate::certs::{self, Keeper, Pair};

/// Contents are compared, since a file watch misses the kubelet's swap of a symbolic link.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub enum Certificate {
    Files { chain: PathBuf, key: PathBuf },
    SelfManaged(Keeper),
}

pub(super) struct Loader {
    supply: Supply,
    client_ca: Option<PathBuf>,
    metrics: Arc<Metrics>,
    served: Option<Material>,
    /// The last poll's problem, and how many polls in a row have had it.
    problem: (String, u32),
}

enum Supply {
    Files { chain: PathBuf, key: PathBuf },
    Secret(watch::Receiver<Option<Pair>>),
}

#[derive(PartialEq)]
struct Material {
    pair: Pair,
    client_ca: Option<String>,
}

impl Loader {
    /// Fails if a file is unusable now, since nobody may be reading the log yet.
    pub fn start(
        certificate: Certificate,
        client_ca: Option<PathBuf>,
        client: Option<kube::Client>,
        metrics: &Arc<Metrics>,
    ) -> anyhow::Result<Self> {
        let supply = match certificate {
            Certificate::Files { chain, key } => Supply::Files { chain, key },
            Certificate::SelfManaged(keeper) => {
                let (sender, receiver) = watch::channel(None);
                tokio::spawn(keeper.run(
                    client.context("self-managed certificates need a cluster")?,
                    sender,
                    metrics.certificate_failures.clone(),
                ));
                Supply::Secret(receiver)
            }
        };
        let mut loader =
            Self { supply, client_ca, metrics: Arc::clone(metrics), served: None, problem: Default::default() };
        loader.load()?;
        loader.served = None;
        Ok(loader)
    }

    /// Waits for the first certificate, unless the server stops first.
    pub async fn first(&mut self, is_stopping: &AtomicBool) -> Option<RustlsConfig> {
        while !is_stopping.load(Ordering::Relaxed) {
            if let Some(config) = self.poll() {
                return Some(RustlsConfig::from_config(config));
            }
            tokio::time::sleep(POLL_INTERVAL / 5).await;
        }
        None
    }

    pub async fn keep_reloading(mut self, served: RustlsConfig) {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            if let Some(config) = self.poll() {
                served.reload_from_config(config);
                tracing::info!("reloaded the certificate");
            }
        }
    }

    fn poll(&mut self) -> Option<Arc<ServerConfig>> {
        let result = self.load();
        let problem = result.as_ref().err().map(|error| format!("{error:#}")).unwrap_or_default();
        let polls = if problem == self.problem.0 { self.problem.1.saturating_add(1) } else { 1 };
        // One bad poll may have fallen between the writes of the two files.
        if result.is_err() && polls == 2 {
            self.metrics.certificate_failures.inc();
            tracing::error!(problem, "cannot reload the certificate, so the last good one stays");
        }
        self.problem = (problem, polls);
        result.ok().flatten()
    }

    /// A new configuration, if anything has changed.
    fn load(&mut self) -> anyhow::Result<Option<Arc<ServerConfig>>> {
        let client_ca = self.client_ca.as_deref().map(|path| read(path, "")).transpose()?;
        let (pair, origin) = match &self.supply {
            Supply::Files { chain, key } => {
                let hint = " (`scalegate certs` writes a development set)";
                (
                    Some(Pair { certificate: read(chain, hint)?, key: read(key, hint)? }),
                    format!("{} with {}", chain.display(), key.display()),
                )
            }
            Supply::Secret(leaf) => (leaf.borrow().clone(), "the Secret's certificate".into()),
        };
        let material = pair.map(|pair| Material { pair, client_ca });
        let Some(material) = material.filter(|material| Some(material) != self.served.as_ref()) else {
            return Ok(None);
        };
        let build = || {
            let expiry = certs::expiry(&material.pair.certificate)?;
            if expiry < OffsetDateTime::now_utc() {
                bail!("the certificate expired on {}", expiry.date());
            }
            Ok((config(&material.pair, material.client_ca.as_deref())?, expiry))
        };
        let (config, expiry) = build().with_context(|| format!("cannot serve {origin}"))?;
        self.metrics.certificate_expiry.set(expiry.unix_timestamp());
        self.served = Some(material);
        Ok(Some(config))
    }
}

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but kube and rcgen use it and it builds anywhere")]
pub fn provider() -> CryptoProvider {
    ring::default_provider()
}

/// With a `client_ca`, only callers whose certificate it signed are admitted.
pub fn config(pair: &Pair, client_ca: Option<&str>) -> anyhow::Result<Arc<ServerConfig>> {
    let certificates = |pem: &str| CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Vec<_>, _>>();
    // Given P-384, rustls insists on it, which costs a second round trip and most of a handshake's CPU.
    let kx_groups = vec![ring::kx_group::X25519, ring::kx_group::SECP256R1];
    let provider = Arc::new(CryptoProvider { kx_groups, ..provider() });
    let builder = ServerConfig::builder_with_provider(Arc::clone(&provider)).with_safe_default_protocol_versions()?;
    let builder = match client_ca {
        None => builder.with_no_client_auth(),
        Some(pem) => {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(certificates(pem).context("the client CA is not PEM")?);
            let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider)
                .build()
                .map_err(|_| anyhow!("the client CA file holds no certificate"))?;
            builder.with_client_cert_verifier(verifier)
        }
    };
    let key = PrivateKeyDer::from_pem_slice(pair.key.as_bytes())
        .map_err(|_| anyhow!("the key file holds no PEM private key"))?;
    let mut config = builder.with_single_cert(certificates(&pair.certificate)?, key).map_err(|error| match error {
        rustls::Error::InconsistentKeys(_) => anyhow!("the key does not match the certificate"),
        other => other.into(),
    })?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(Arc::new(config))
}

fn read(path: &Path, hint: &str) -> anyhow::Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}{hint}", path.display()))
}
