//! Maintains the token Secret, and fills the token into the paths of our two registrations.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow};
use k8s_openapi::api::{apps::v1::Deployment, core::v1::Secret};
use kube::{Api, Client, ResourceExt};
use prometheus_client::metrics::counter::Counter;
use serde_json::Value;
use time::OffsetDateTime;
use tokio::sync::watch;

use super::{
    Names, Token,
    overlap::Publication,
    token_ring::TokenRing,
    upkeep::{Registration, Store, Task, is_conflict},
};

/// On a registration: a JSON map from the name of each entry that needs the view to its route.
const ROUTES_ANNOTATION: &str = "scalegate/token-routes";
/// How often a rollout is looked at, while paths wait for its end.
const ROLLOUT_PACE: Duration = Duration::from_secs(1);
/// For the kubelet to send SIGTERM to a pod that its Deployment no longer counts.
const SIGNAL_MARGIN: Duration = Duration::from_secs(2);

pub struct TokenKeeper {
    pub names: Names,
    /// How long two tokens are accepted, before the paths are switched and again after.
    pub overlap: time::Duration,
    /// How long a pod goes on answering after SIGTERM.
    pub shutdown_delay: Duration,
}

struct Upkeep {
    overlap: time::Duration,
    last_answer_delay: Duration,
    accepted: watch::Sender<Vec<Token>>,
    /// What a deleted Secret is restored from.
    last_known: Option<TokenRing>,
    rolled_out_since: Option<Instant>,
}

/// What becomes of a path that is a bare route. It was set for pods that know no token, and may answer 404 to one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BareRoute {
    Keep,
    Replace,
}

type Routes = BTreeMap<String, String>;

impl TokenKeeper {
    /// Never returns. It sends the tokens to accept to `accepted`.
    pub async fn run(self, client: Client, accepted: watch::Sender<Vec<Token>>, failures: Counter) {
        let upkeep = Upkeep {
            overlap: self.overlap,
            last_answer_delay: self.shutdown_delay + SIGNAL_MARGIN,
            accepted,
            last_known: None,
            rolled_out_since: None,
        };
        Store::new(client, self.names).keep(upkeep, failures).await;
    }
}

impl Task for Upkeep {
    const SUBJECT: &str = "token";

    async fn reconcile(&mut self, store: &Store) -> anyhow::Result<Duration> {
        let registrations = store.registrations().await;
        let new_secret = || {
            let mut secret = Secret::default();
            self.last_known.clone().map_or_else(TokenRing::new, Ok)?.write(&mut secret);
            Ok(secret)
        };
        let mut secret = store.secret(new_secret).await?;
        let ring = TokenRing::read(&secret).context("cannot use the Secret")?;
        self.last_known = Some(ring.clone());
        self.accepted.send_replace(ring.accepted());

        let (bare_route, pace) = if registrations.iter().flatten().any(has_bare_route) {
            (self.after_rollout(store).await?, ROLLOUT_PACE)
        } else {
            self.rolled_out_since = None;
            (BareRoute::Replace, (self.overlap / 4i32).unsigned_abs())
        };
        let mut published = Ok(());
        for registration in registrations {
            let result = async { publish(registration?, &ring.current, bare_route).await }.await;
            published = published.and(result.context("cannot set the paths"));
        }
        if let Some(next) = ring.step(self.overlap, OffsetDateTime::now_utc(), Publication::of(&published))? {
            next.write(&mut secret);
            store.update_secret(&secret).await?;
            tracing::info!(accepted = next.accepted().len(), "updated the token Secret");
        }
        published.map(|()| pace)
    }
}

impl Upkeep {
    /// Bare routes are kept until the last older pod of our Deployment, named like the registrations, has gone.
    async fn after_rollout(&mut self, store: &Store) -> anyhow::Result<BareRoute> {
        let deployments = Api::<Deployment>::namespaced(store.client.clone(), &store.names.namespace);
        let deployment = deployments.get_opt(&store.names.registration).await.context("cannot read our Deployment")?;
        if deployment.as_ref().is_some_and(has_older_pods) {
            self.rolled_out_since = None;
            return Ok(BareRoute::Keep);
        }
        let since = self.rolled_out_since.get_or_insert_with(Instant::now);
        Ok(if since.elapsed() < self.last_answer_delay { BareRoute::Keep } else { BareRoute::Replace })
    }
}

fn has_older_pods(deployment: &Deployment) -> bool {
    deployment.status.as_ref().is_some_and(|status| {
        let is_stale = status.observed_generation.is_some_and(|seen| Some(seen) < deployment.metadata.generation);
        is_stale || status.replicas.unwrap_or(0) > status.updated_replicas.unwrap_or(0)
    })
}

fn routes(registration: &Registration) -> anyhow::Result<Routes> {
    let Some(text) = registration.object.annotations().get(ROUTES_ANNOTATION) else { return Ok(Routes::new()) };
    serde_json::from_str(text)
        .with_context(|| format!("{ROUTES_ANNOTATION} is not a JSON map from webhook names to paths"))
}

fn route_of<'a>(entry: &Value, routes: &'a Routes) -> Option<&'a str> {
    routes.get(entry["name"].as_str()?).map(String::as_str)
}

/// The API server prints the URL of any other entry to the writer when a call fails.
fn may_hold_token(entry: &Value) -> bool {
    entry["failurePolicy"] == "Ignore"
}

fn is_bare(entry: &Value, route: &str) -> bool {
    entry["clientConfig"]["service"]["path"] == route
}

fn has_bare_route(registration: &Registration) -> bool {
    let routes = routes(registration).unwrap_or_default();
    let mut entries = registration.object.data["webhooks"].as_array().into_iter().flatten();
    entries.any(|entry| may_hold_token(entry) && route_of(entry, &routes).is_some_and(|route| is_bare(entry, route)))
}

async fn publish(registration: Registration, token: &Token, bare_route: BareRoute) -> anyhow::Result<()> {
    let routes = routes(&registration)?;
    let set_path = |entry: &mut Value| {
        let Some(route) = route_of(entry, &routes) else { return };
        let stays_bare = !may_hold_token(entry) || (bare_route == BareRoute::Keep && is_bare(entry, route));
        let path = if stays_bare { route.to_owned() } else { format!("/{}{route}", token.reveal()) };
        if let Some(Value::Object(service)) = entry.pointer_mut("/clientConfig/service") {
            service.insert("path".into(), path.into());
        }
    };
    match registration.edit("paths", set_path).await {
        // A refusal may quote the path.
        Err(error) if !is_conflict(&error) => Err(anyhow!(error.to_string().replace(token.reveal(), "TOKEN"))),
        result => Ok(result?),
    }
}
