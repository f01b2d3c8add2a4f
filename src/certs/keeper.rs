//! Maintains the certificate Secret, and the `caBundle` of our two registrations.

use std::time::Duration;

use anyhow::Context;
use base64::{Engine as _, prelude::BASE64_STANDARD};
use k8s_openapi::api::core::v1::Secret;
use kube::Client;
use prometheus_client::metrics::counter::Counter;
use serde_json::Value;
use time::OffsetDateTime;
use tokio::sync::watch;

use super::{
    Lifetimes, Names, Pair,
    keyring::Keyring,
    overlap::Publication,
    upkeep::{Store, Task},
};

pub struct Keeper {
    pub names: Names,
    /// In the Secret's namespace.
    pub service: String,
    pub lifetimes: Lifetimes,
}

struct Upkeep {
    host: String,
    lifetimes: Lifetimes,
    leaf: watch::Sender<Option<Pair>>,
    /// What a deleted Secret is restored from.
    last_known: Option<Keyring>,
}

impl Keeper {
    /// Never returns. It sends the pair to serve to `leaf`.
    pub async fn run(self, client: Client, leaf: watch::Sender<Option<Pair>>, failures: Counter) {
        let host = format!("{}.{}.svc", self.service, self.names.namespace);
        let upkeep = Upkeep { host, lifetimes: self.lifetimes, leaf, last_known: None };
        Store::new(client, self.names).keep(upkeep, failures).await;
    }
}

impl Task for Upkeep {
    const SUBJECT: &str = "certificate";

    async fn reconcile(&mut self, store: &Store) -> anyhow::Result<Duration> {
        let registrations = store.registrations().await;
        let (lifetimes, now) = (self.lifetimes, OffsetDateTime::now_utc());
        let new_secret = || {
            let mut secret = Secret { type_: Some("kubernetes.io/tls".into()), ..Secret::default() };
            self.last_known.clone().map_or_else(|| Keyring::new(&self.host, lifetimes, now), Ok)?.write(&mut secret);
            Ok(secret)
        };
        let mut secret = store.secret(new_secret).await?;
        let keyring = self.last_known.insert(Keyring::read(&secret).context("cannot use the Secret")?);

        let bundle = Value::from(BASE64_STANDARD.encode(keyring.bundle()));
        let set_bundle = |entry: &mut Value| {
            if let Some(Value::Object(config)) = entry.get_mut("clientConfig") {
                config.insert("caBundle".into(), bundle.clone());
            }
        };
        let mut published = Ok(());
        for registration in registrations {
            let result = async { registration?.edit("caBundle", set_bundle).await }.await;
            published = published.and(result.context("cannot set the caBundle"));
        }
        self.leaf.send_replace(Some(keyring.leaf.clone()));
        if let Some(next) = keyring.step(&self.host, lifetimes, now, Publication::of(&published))? {
            next.write(&mut secret);
            store.update_secret(&secret).await?;
            tracing::info!(
                new_leaf = next.leaf != keyring.leaf,
                new_bundle = next.bundle() != keyring.bundle(),
                "updated the certificate Secret"
            );
        }
        let shortest = lifetimes.overlap.min(lifetimes.certificate / 3).min(lifetimes.authority / 3);
        published.map(|()| (shortest / 4i32).unsigned_abs())
    }
}
