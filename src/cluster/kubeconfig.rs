//! Chooses a cluster as kubectl does.
//!
//! kube's own loader turns to the pod's cluster on any mistake in a kubeconfig, and stops at a missing file or a
//! `NO_PROXY` that kubectl accepts.

use std::{env, fs, path::PathBuf};

use anyhow::{Context, bail, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use kube::{
    Config,
    config::{self, Kubeconfig},
};
use rustls::pki_types::{CertificateDer, pem::PemObject};

use super::proxy;

/// Which cluster to reach. The default finds it as kubectl does, or else from inside a pod.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Access {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
}

pub struct Chosen {
    pub config: Config,
    /// `None` for the cluster that this pod runs in.
    pub context: Option<String>,
}

pub fn choose(access: &Access) -> anyhow::Result<Chosen> {
    let named = named_files(access)?;
    let may_be_in_pod = named.is_none() && access.context.is_none();
    let kubeconfig = merge(&named.unwrap_or_else(|| home_file().into_iter().collect()))?;
    if may_be_in_pod && kubeconfig.contexts.is_empty() && kubeconfig.current_context.is_none() {
        ensure!(
            env::var_os("KUBERNETES_SERVICE_HOST").is_some(),
            "there is no kubeconfig, and scalegate is not running in a pod"
        );
        return Ok(Chosen { config: Config::incluster()?, context: None });
    }
    let Some(name) = access.context.clone().or_else(|| kubeconfig.current_context.clone()) else {
        bail!("the kubeconfig has no current context; choose one with --context");
    };
    let config = config_of(kubeconfig, &name).with_context(|| format!("context {name:?}"))?;
    Ok(Chosen { config, context: Some(name) })
}

/// The files that the user has named, if any.
fn named_files(access: &Access) -> anyhow::Result<Option<Vec<PathBuf>>> {
    if let Some(file) = &access.kubeconfig {
        return Ok(Some(vec![file.clone()]));
    }
    let list = env::var_os("KUBECONFIG").unwrap_or_default();
    if list.is_empty() {
        return Ok(None);
    }
    // A file that we may not even look for is kept, so that reading it gives the reason.
    let files: Vec<_> = env::split_paths(&list).filter(|file| file.try_exists().unwrap_or(true)).collect();
    ensure!(!files.is_empty(), "no file in KUBECONFIG exists: {}", list.display());
    Ok(Some(files))
}

fn home_file() -> Option<PathBuf> {
    let file = env::home_dir()?.join(".kube").join("config");
    file.exists().then_some(file)
}

fn merge(files: &[PathBuf]) -> anyhow::Result<Kubeconfig> {
    files.iter().try_fold(Kubeconfig::default(), |merged, file| {
        let mut next = Kubeconfig::read_from(file).map_err(|error| match error {
            config::KubeconfigError::ReadConfig(cause, _) => anyhow::anyhow!("{}: {cause}", file.display()),
            // The parser's message quotes the lines around the mistake, and those may hold a credential.
            config::KubeconfigError::Parse(cause) => {
                let place = cause.location().map(|at| format!(" (line {})", at.line())).unwrap_or_default();
                anyhow::anyhow!("{} is not a valid kubeconfig{place}", file.display())
            }
            other => anyhow::anyhow!("{}: {other}", file.display()),
        })?;
        next.current_context.take_if(|name| name.is_empty());
        Ok(merged.merge(next)?)
    })
}

fn config_of(kubeconfig: Kubeconfig, name: &str) -> anyhow::Result<Config> {
    let Kubeconfig { contexts, clusters, auth_infos, .. } = kubeconfig;
    let context = contexts.into_iter().find(|it| it.name == name).and_then(|it| it.context);
    let context = context.context("the kubeconfig does not have it")?;
    let cluster = clusters.into_iter().find(|it| it.name == context.cluster).and_then(|it| it.cluster);
    let cluster = cluster.with_context(|| format!("the kubeconfig has no cluster {:?}", context.cluster))?;
    let user = auth_infos.into_iter().find(|it| Some(&it.name) == context.user.as_ref()).and_then(|it| it.auth_info);

    let server = given(&cluster.server).context("its cluster has no server")?;
    let url = if server.contains("://") { server.into() } else { format!("https://{server}") };
    let mut config = Config::new(url.parse().with_context(|| format!("the server {server:?} is not a URL"))?);
    config.default_namespace = given(&context.namespace).unwrap_or("default").into();
    config.root_cert = authorities(&cluster).context("cannot read its certificate authority")?;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or_default();
    config.tls_server_name = given(&cluster.tls_server_name).map(String::from);
    config.proxy_url = proxy::choose(given(&cluster.proxy_url), &config.cluster_url, |name| env::var(name).ok())?;
    config.auth_info = user.unwrap_or_default();
    if let Some(exec) = &mut config.auth_info.exec
        && exec.provide_cluster_info
    {
        exec.cluster = Some((&cluster).try_into()?);
    }
    Ok(config)
}

fn authorities(cluster: &config::Cluster) -> anyhow::Result<Option<Vec<Vec<u8>>>> {
    let bundle = match (given(&cluster.certificate_authority_data), given(&cluster.certificate_authority)) {
        (Some(data), _) => BASE64_STANDARD.decode(data.split_whitespace().collect::<String>())?,
        (None, Some(file)) => fs::read(file).with_context(|| file.to_owned())?,
        (None, None) => return Ok(None),
    };
    let certificates = CertificateDer::pem_slice_iter(&bundle).map(|certificate| Ok(certificate?.to_vec()));
    certificates.collect::<anyhow::Result<_>>().map(Some)
}

/// To Go, an empty string is an absent one.
fn given(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.is_empty())
}
