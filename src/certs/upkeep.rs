//! The loop that keeps one Secret, and something in our two registrations, as they should be.

use std::time::Duration;

use anyhow::Context;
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
use serde_json::Value;

/// Watches bring changes at once. This pace serves the clock, and a watch that has silently stalled.
const MAX_PAUSE: Duration = Duration::from_secs(30);
const MIN_PAUSE: Duration = Duration::from_millis(200);
const RETRY_PAUSE: Duration = Duration::from_secs(1);
const ROUND_TIMEOUT: Duration = Duration::from_secs(10);

/// The objects in which the replicas share something.
pub struct Names {
    pub namespace: String,
    pub secret: String,
    /// The name of both webhook configurations.
    pub registration: String,
}

pub(super) trait Task {
    /// What is kept, for the log.
    const SUBJECT: &str;

    /// One round. It returns how soon the clock calls for the next.
    fn reconcile(&mut self, store: &Store) -> impl Future<Output = anyhow::Result<Duration>> + Send;
}

pub(super) struct Store {
    pub names: Names,
    pub client: Client,
    secrets: Api<Secret>,
    /// Untyped, so that an update keeps the fields of a newer Kubernetes.
    registrations: [Api<DynamicObject>; 2],
}

pub(super) struct Registration {
    api: Api<DynamicObject>,
    pub object: DynamicObject,
}

impl Store {
    pub fn new(client: Client, names: Names) -> Self {
        let kinds = [
            ApiResource::erase::<MutatingWebhookConfiguration>(&()),
            ApiResource::erase::<ValidatingWebhookConfiguration>(&()),
        ];
        Self {
            secrets: Api::namespaced(client.clone(), &names.namespace),
            registrations: kinds.map(|kind| Api::all_with(client.clone(), &kind)),
            names,
            client,
        }
    }

    /// Never returns.
    pub async fn keep<T: Task>(self, mut task: T, failures: Counter) {
        let names = &self.names;
        let secrets = Api::namespaced_with(self.client.clone(), &names.namespace, &ApiResource::erase::<Secret>(&()));
        let registrations = self.registrations.iter().map(|api| (api.clone(), &names.registration));
        let watches = registrations.chain([(secrets, &names.secret)]).map(|(api, name)| {
            watcher(api, watcher::Config::default().fields(&format!("metadata.name={name}"))).default_backoff().boxed()
        });
        let mut changes = stream::select_all(watches).ready_chunks(64);

        let mut last_problem = String::new();
        loop {
            let round = tokio::time::timeout(ROUND_TIMEOUT, task.reconcile(&self));
            let pause = match round.await.context("the API server does not answer").flatten() {
                Ok(pace) => {
                    last_problem.clear();
                    pace.clamp(MIN_PAUSE, MAX_PAUSE)
                }
                // Another replica wrote first, and its write is as good as ours.
                Err(error) if error.downcast_ref().is_some_and(is_conflict) => MIN_PAUSE,
                Err(error) => {
                    failures.inc();
                    let problem = format!("{error}: {}", error.root_cause());
                    if problem != last_problem {
                        tracing::error!(problem, "cannot maintain the {}", T::SUBJECT);
                    }
                    last_problem = problem;
                    RETRY_PAUSE
                }
            };
            _ = tokio::time::timeout(pause, changes.next()).await;
        }
    }

    /// Read them before the Secret: an update from an older Secret then meets a conflict.
    /// One that does not exist needs nothing, and its watch tells us when it appears.
    pub async fn registrations(&self) -> Vec<kube::Result<Registration>> {
        let mut found = Vec::new();
        for api in &self.registrations {
            let read = api.get_opt(&self.names.registration).await.transpose();
            found.extend(read.map(|read| read.map(|object| Registration { api: api.clone(), object })));
        }
        found
    }

    /// The Secret, which is created from `content` if there is none. The first create wins.
    pub async fn secret(&self, content: impl FnOnce() -> anyhow::Result<Secret>) -> anyhow::Result<Secret> {
        let name = &self.names.secret;
        if let Some(secret) = self.secrets.get_opt(name).await.context("cannot read the Secret")? {
            return Ok(secret);
        }
        let mut secret = content()?;
        secret.metadata.name = Some(name.clone());
        secret.labels_mut().insert("app.kubernetes.io/managed-by".into(), "scalegate".into());
        let secret = self.secrets.create(&PostParams::default(), &secret).await.context("cannot create the Secret")?;
        tracing::info!(secret = name, "created the Secret");
        Ok(secret)
    }

    pub async fn update_secret(&self, secret: &Secret) -> anyhow::Result<()> {
        let updated = self.secrets.replace(&self.names.secret, &PostParams::default(), secret).await;
        updated.map(drop).context("cannot update the Secret")
    }
}

impl Registration {
    /// Changes each entry, and stores the registration if that made a difference. `field` is for the log.
    pub async fn edit(mut self, field: &str, change: impl FnMut(&mut Value)) -> kube::Result<()> {
        let before = self.object.data.clone();
        self.object.data.get_mut("webhooks").and_then(Value::as_array_mut).into_iter().flatten().for_each(change);
        if self.object.data != before {
            self.api.replace(&self.object.name_any(), &PostParams::default(), &self.object).await?;
            tracing::info!(kind = self.object.types.map(|types| types.kind), "set the {field}");
        }
        Ok(())
    }
}

pub(super) fn is_conflict(error: &kube::Error) -> bool {
    matches!(error, kube::Error::Api(status) if status.code == 409)
}
