//! Runs a kubeconfig's credential plugin, and keeps its answer for the whole process.
//!
//! kube would run it three times for each client, and each run may be a login in a browser.

use std::{
    io::{self, IsTerminal},
    process::{Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use serde::Deserialize;
use serde_json::json;
use time::{OffsetDateTime, format_description::well_known::Rfc3339};
use tokio::sync::Mutex;

/// A plugin that fails, or whose credential is of no use, is not run again for each request.
const MIN_INTERVAL: Duration = Duration::from_secs(5);

pub struct ExecPlugin {
    config: ExecConfig,
    last_run: Arc<Mutex<Option<Run>>>,
}

struct Run {
    ended: Instant,
    outcome: Result<Arc<Credential>, String>,
}

pub struct Credential {
    status: Status,
    expiry: Option<OffsetDateTime>,
    is_rejected: AtomicBool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    token: Option<String>,
    client_certificate_data: Option<String>,
    client_key_data: Option<String>,
    expiration_timestamp: Option<String>,
}

impl ExecPlugin {
    /// Takes the plugin out of a user's entry. As in kubectl, a credential that stands beside it wins.
    pub fn take_from(user: &mut AuthInfo) -> Option<Self> {
        let config = user.exec.take()?;
        let others = [&user.token_file, &user.username, &user.client_certificate, &user.client_certificate_data];
        let stands_alone = user.token.is_none() && others.into_iter().all(Option::is_none);
        stands_alone.then(|| Self { config, last_run: Arc::default() })
    }

    pub async fn credential(&self) -> anyhow::Result<Arc<Credential>> {
        let mut last_run = Arc::clone(&self.last_run).lock_owned().await;
        let outcome = match &*last_run {
            Some(run) if run.still_holds() => run.outcome.clone(),
            _ => {
                let config = self.config.clone();
                // The lock goes along, so that a caller who gives up does not waste the run.
                let running = tokio::task::spawn_blocking(move || {
                    let outcome = run(&config).map(Arc::new).map_err(|error| format!("{error:#}"));
                    last_run.insert(Run { ended: Instant::now(), outcome }).outcome.clone()
                });
                running.await?
            }
        };
        let command = self.config.command.as_deref().unwrap_or_default();
        outcome.map_err(|cause| anyhow!("the credential plugin {command:?} failed: {cause}"))
    }
}

impl Run {
    fn still_holds(&self) -> bool {
        self.ended.elapsed() < MIN_INTERVAL || self.outcome.as_ref().is_ok_and(|credential| credential.is_valid())
    }
}

impl Credential {
    pub fn fill_in(&self, user: &mut AuthInfo) {
        let encoded = |pem: &Option<String>| pem.as_ref().map(|pem| BASE64_STANDARD.encode(pem));
        user.token = self.status.token.clone().map(Into::into);
        user.client_certificate_data = encoded(&self.status.client_certificate_data);
        user.client_key_data = encoded(&self.status.client_key_data).map(Into::into);
    }

    /// The API server has answered 401, so the plugin is to be asked again.
    pub fn reject(&self) {
        self.is_rejected.store(true, Ordering::Relaxed);
    }

    fn is_valid(&self) -> bool {
        !self.is_rejected.load(Ordering::Relaxed) && self.expiry.is_none_or(|expiry| OffsetDateTime::now_utc() < expiry)
    }
}

fn run(config: &ExecConfig) -> anyhow::Result<Credential> {
    let is_interactive = config.interactive_mode != Some(ExecInteractiveMode::Never) && io::stdin().is_terminal();
    ensure!(is_interactive || config.interactive_mode != Some(ExecInteractiveMode::Always), "it needs a terminal");
    let mut request =
        json!({"apiVersion": config.api_version, "kind": "ExecCredential", "spec": {"interactive": is_interactive}});
    if let Some(cluster) = &config.cluster {
        request["spec"]["cluster"] = serde_json::to_value(cluster)?;
    }
    let output = Command::new(config.command.as_ref().context("it has no command")?)
        .args(config.args.iter().flatten())
        .envs(config.env.iter().flatten().filter_map(|variable| variable.get("name").zip(variable.get("value"))))
        .env("KUBERNETES_EXEC_INFO", request.to_string())
        .stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() })
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| match &config.install_hint {
            Some(hint) => anyhow!("{error}. {hint}"),
            None => error.into(),
        })?;
    ensure!(output.status.success(), "{}", output.status);
    read_answer(&output.stdout)
}

fn read_answer(output: &[u8]) -> anyhow::Result<Credential> {
    #[derive(Deserialize)]
    struct Answer {
        status: Status,
    }
    // The parser's own message could quote the credential.
    let Answer { mut status } = serde_saphyr::from_slice(output).ok().context("it printed no ExecCredential")?;
    for field in [&mut status.token, &mut status.client_certificate_data, &mut status.client_key_data] {
        field.take_if(|text| text.is_empty());
    }
    ensure!(status.token.is_some() || status.client_key_data.is_some(), "it gave neither a token nor a key");
    let expiry = status.expiration_timestamp.as_ref().map(|time| OffsetDateTime::parse(time, &Rfc3339)).transpose();
    Ok(Credential { status, expiry: expiry.context("its expirationTimestamp")?, is_rejected: AtomicBool::new(false) })
}
