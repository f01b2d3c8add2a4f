//! Maintains the certificate Secret, and the `caBundle` of our two registrations.

use std::time::Duration;

use anyhow::Context;
use base64::{Engine as _, prelude::BASE64_STANDARD};
use futures::{StreamExt, stream};
use k8s_openapi::api::{
    admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration},
    core::v1::Secret,
};
use kube::{
    Api, Client, ResourceExt,
    api::{ApiResource, DynamicObject, PostParams},
    runtime::{WatchStreamExt, watcher},
};
use prometheus_client::metrics::counter::Counter;
use time::OffsetDateTime;
use tokio::sync::watch;

use super::{
    Lifetimes, Pair,
    keyring::{Bundle, Keyring},
};

/// Watches bring changes at once. This pace serves the clock, and a watch that has silently stalled.
const MAX_PAUSE: Duration = Duration::from_secs(30);
const MIN_PAUSE: Duration = Duration::from_millis(200);
const RETRY_PAUSE: Duration = Duration::from_secs(1);
const ROUND_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Keeper {
    pub namespace: String,
    pub secret: String,
    pub service: String,
    /// The name of both webhook configurations.
    pub registration: String,
    pub lifetimes: Lifetimes,
}

impl Keeper {
    /// Never returns. It sends the pair to serve to `leaf`.
    pub async fn run(self, client: Client, leaf: watch::Sender<Option<Pair>>, failures: Counter) {
        let secrets = Api::<Secret>::namespaced(client.clone(), &self.namespace);
        // Untyped, so that an update keeps the fields of a newer Kubernetes.
        let kinds = [
            ApiResource::erase::<MutatingWebhookConfiguration>(&()),
            ApiResource::erase::<ValidatingWebhookConfiguration>(&()),
        ];
        let registrations = kinds.map(|kind| Api::<DynamicObject>::all_with(client.clone(), &kind));
        let untyped_secrets = Api::namespaced_with(client, &self.namespace, &ApiResource::erase::<Secret>(&()));
        let watched =
            registrations.iter().map(|api| (api.clone(), &self.registration)).chain([(untyped_secrets, &self.secret)]);
        let watches = watched.map(|(api, name)| {
            watcher(api, watcher::Config::default().fields(&format!("metadata.name={name}"))).default_backoff().boxed()
        });
        let mut changes = stream::select_all(watches).ready_chunks(64);

        let shortest = self.lifetimes.overlap.min(self.lifetimes.certificate / 3).min(self.lifetimes.authority / 3);
        let pace = (shortest / 4i32).unsigned_abs().clamp(MIN_PAUSE, MAX_PAUSE);
        let (mut last_known, mut last_problem) = (None, String::new());
        loop {
            let round =
                tokio::time::timeout(ROUND_TIMEOUT, self.reconcile(&secrets, &registrations, &leaf, &mut last_known));
            let pause = match round.await.context("the API server does not answer").flatten() {
                Ok(()) => {
                    last_problem.clear();
                    pace
                }
                // Another replica wrote first, and its write is as good as ours.
                Err(error) if matches!(error.downcast_ref(), Some(kube::Error::Api(status)) if status.code == 409) => {
                    MIN_PAUSE
                }
                Err(error) => {
                    failures.inc();
                    let problem = format!("{error}: {}", error.root_cause());
                    if problem != last_problem {
                        tracing::error!(problem, "cannot maintain the certificate");
                    }
                    last_problem = problem;
                    RETRY_PAUSE
                }
            };
            _ = tokio::time::timeout(pause, changes.next()).await;
        }
    }

    async fn reconcile(
        &self,
        secrets: &Api<Secret>,
        registrations: &[Api<DynamicObject>],
        leaf: &watch::Sender<Option<Pair>>,
        last_known: &mut Option<Keyring>,
    ) -> anyhow::Result<()> {
        // The registrations are read before the Secret. An update from an older Secret then meets a conflict.
        let mut current = Vec::new();
        for api in registrations {
            current.push((api, api.get_opt(&self.registration).await));
        }
        let (host, now) = (format!("{}.{}.svc", self.service, self.namespace), OffsetDateTime::now_utc());
        let mut secret = match secrets.get_opt(&self.secret).await.context("cannot read the Secret")? {
            Some(secret) => secret,
            None => {
                self.create_secret(
                    secrets,
                    &last_known.clone().map_or_else(|| Keyring::new(&host, self.lifetimes, now), Ok)?,
                )
                .await?
            }
        };
        let keyring = last_known.insert(Keyring::read(&secret).context("cannot use the Secret")?);

        let mut published = Ok(());
        for (api, registration) in current {
            let result = async { publish(api, registration?, &keyring.bundle()).await }.await;
            published = published.and(result.context("cannot set the caBundle"));
        }
        leaf.send_replace(Some(keyring.leaf.clone()));
        let bundle = if published.is_ok() { Bundle::Published } else { Bundle::Unpublished };
        if let Some(next) = keyring.step(&host, self.lifetimes, now, bundle)? {
            next.write(&mut secret);
            secrets.replace(&self.secret, &PostParams::default(), &secret).await.context("cannot update the Secret")?;
            tracing::info!(
                new_leaf = next.leaf != keyring.leaf,
                new_bundle = next.bundle() != keyring.bundle(),
                "updated the certificate Secret"
            );
        }
        published
    }

    /// The first create wins.
    async fn create_secret(&self, secrets: &Api<Secret>, keyring: &Keyring) -> anyhow::Result<Secret> {
        let mut secret = Secret { type_: Some("kubernetes.io/tls".into()), ..Secret::default() };
        secret.metadata.name = Some(self.secret.clone());
        secret.labels_mut().insert("app.kubernetes.io/managed-by".into(), "scalegate".into());
        keyring.write(&mut secret);
        let secret = secrets.create(&PostParams::default(), &secret).await.context("cannot create the Secret")?;
        tracing::info!(secret = self.secret, "created the certificate Secret");
        Ok(secret)
    }
}

/// A registration that does not exist needs no bundle. Its watch tells us when it appears.
async fn publish(api: &Api<DynamicObject>, registration: Option<DynamicObject>, bundle: &str) -> kube::Result<()> {
    let Some(mut registration) = registration else { return Ok(()) };
    let bundle = serde_json::Value::from(BASE64_STANDARD.encode(bundle));
    let webhooks =
        registration.data.get_mut("webhooks").and_then(|webhooks| webhooks.as_array_mut()).into_iter().flatten();
    let configs = webhooks.filter_map(|webhook| webhook.get_mut("clientConfig")?.as_object_mut());
    let changed = configs
        .map(|config| config.insert("caBundle".into(), bundle.clone()))
        .filter(|old| old.as_ref() != Some(&bundle));
    if changed.count() > 0 {
        api.replace(&registration.name_any(), &PostParams::default(), &registration).await?;
        tracing::info!(kind = registration.types.map(|types| types.kind), "set the caBundle");
    }
    Ok(())
}
