//! Keeps the view current, one watch for each kind.

#[cfg(test)]
mod tests;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::future::join_all;
use kube::Client;
use tokio::sync::{mpsc, oneshot, watch};

use super::{
    census,
    changes::{Change, Changes},
    connection::Cluster,
    discovery::{self, Discovery, SharedDiscovery},
    events::{EventOptions, Reporter},
    failure::{Failure, catching_panics},
    health::Health,
    listing::{Listing, Stored},
    metrics::WatchMetrics,
};
use crate::{
    engine::Engine,
    families::Kind,
    model::{
        kind::Role,
        view::{Coverage, Entry, Origin, Shard, SharedView},
    },
};

/// A watch that is still heard from after this long is taken to work.
const STEADY_AFTER: Duration = Duration::from_secs(10);
/// A larger object is judged on another thread, so that it holds up no other kind.
const MAX_INLINE_BYTES: usize = 64 << 10;

/// Starts the watches on a thread of their own, so that decoding a list delays no review.
/// The receiver completes once every kind is synced or known to be unavailable.
pub async fn start_watches(
    cluster: Cluster,
    engine: Arc<Engine>,
    view: SharedView,
    metrics: WatchMetrics,
    events: Option<EventOptions>,
) -> anyhow::Result<oneshot::Receiver<()>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    tracing::info!("watching {cluster}");
    let connecting = runtime.spawn(async move { cluster.client() });
    let handle = runtime.handle().clone();
    std::thread::Builder::new().name("watches".into()).spawn(move || runtime.block_on(std::future::pending::<()>()))?;

    let watches = Watches::new(connecting.await??, engine, view, metrics);
    let (settled, first_sync) = oneshot::channel();
    handle.spawn(watches.run(settled, events));
    Ok(first_sync)
}

struct Watches {
    client: Client,
    engine: Arc<Engine>,
    view: SharedView,
    metrics: WatchMetrics,
    discovery: SharedDiscovery,
    changes: watch::Sender<()>,
    settings_changes: watch::Sender<()>,
}

/// The first sync is over when every kind has dropped its own.
type Pending = Option<mpsc::Sender<()>>;

impl Watches {
    fn new(client: Client, engine: Arc<Engine>, view: SharedView, metrics: WatchMetrics) -> Self {
        let (discovery, changes, settings_changes) = Default::default();
        let watches = Self { client, engine, view, metrics, discovery, changes, settings_changes };
        for kind in watches.engine.watched_kinds() {
            watches.swap_in(Shard::new(kind.api, Coverage::Unsynced));
        }
        watches
    }

    async fn run(self, settled: oneshot::Sender<()>, events: Option<EventOptions>) {
        let (pending, mut none_pending) = mpsc::channel::<()>(1);
        let follow_all = join_all(self.engine.watched_kinds().map(|kind| self.follow(kind, Some(pending.clone()))));
        drop(pending);
        let (found_faults, faults) = watch::channel(Vec::new());
        let report = async {
            if let Some(options) = events {
                let Self { client, engine, view, metrics, .. } = &self;
                Reporter { client, engine, view, metrics, options }.keep_reporting(faults).await;
            }
        };
        let count = async {
            none_pending.recv().await;
            _ = settled.send(());
            census::keep_counting(&self.engine, &self.view, &self.metrics, self.changes.subscribe(), found_faults)
                .await;
        };
        tokio::join!(
            discovery::keep_current(&self.client, &self.discovery),
            self.follow_discovery(),
            follow_all,
            count,
            report
        );
    }

    async fn follow_discovery(&self) {
        let mut answers = self.discovery.subscribe();
        loop {
            let answer = answers.borrow_and_update().clone().unwrap_or_default();
            self.view.replace(answer.custom_kinds());
            self.changes.send_replace(());
            if answers.changed().await.is_err() {
                return;
            }
        }
    }

    /// Never returns. It drops `pending` after its first attempt that the API server answers.
    async fn follow(&self, kind: &'static Kind, mut pending: Pending) {
        let mut health = Health::new(kind.api, &self.metrics);
        loop {
            if discovery::is_custom(kind.api) && self.discovered(|_| true).await.rules_out(kind.api) {
                self.swap_in(Shard::new(kind.api, Coverage::Unsynced));
                health.is_absent();
                pending.take();
                self.discovered(|discovery| !discovery.rules_out(kind.api)).await;
            }
            let Err(failure) = catching_panics(self.list_and_watch(kind, &mut health, &mut pending)).await else {
                continue;
            };
            if !matches!(failure, Failure::Silent | Failure::Other(_)) {
                pending.take();
            }
            if health.forgives(&failure) {
                continue;
            }
            self.swap_in(Shard::new(kind.api, Coverage::Unsynced));
            let discovery = self.discovery.borrow().clone().unwrap_or_default();
            tokio::time::sleep(health.has_failed(failure, &discovery)).await;
        }
    }

    /// Waits for an answer of discovery that meets a condition.
    async fn discovered(&self, condition: impl Fn(&Discovery) -> bool) -> Arc<Discovery> {
        let mut answers = self.discovery.subscribe();
        let answer = answers.wait_for(|answer| answer.as_deref().is_some_and(&condition)).await;
        answer.ok().and_then(|answer| answer.clone()).unwrap_or_default()
    }

    /// Ends well only if the kind's settings change: claims are derived under those, so that needs a new list.
    async fn list_and_watch(
        &self,
        kind: &'static Kind,
        health: &mut Health,
        pending: &mut Pending,
    ) -> Result<(), Failure> {
        let (mut settings_changes, has_settings) = (self.settings_changes.subscribe(), kind.settings.is_some());
        health.is_listing();
        let (shard, listing) = self.list(kind).await?;
        if has_settings && settings_changes.has_changed().unwrap_or_default() {
            return Ok(());
        }
        health.has_listed();
        // A list without a watch would go stale at once, so it is not used.
        let changes = Changes::after(listing).await?;
        self.swap_in(shard);
        health.is_watching();
        pending.take();
        tokio::select! {
            result = self.apply_changes(kind, changes, health) => result,
            _ = settings_changes.changed(), if has_settings => Ok(()),
        }
    }

    /// Builds a kind's shard aside.
    async fn list(&self, kind: &'static Kind) -> Result<(Shard, Listing), Failure> {
        let mut shard = Shard::new(kind.api, Coverage::Complete);
        let mut listing = Listing::new(self.client.clone(), kind.api, None);
        while let Some(page) = listing.next_page().await? {
            for raw in page {
                let entry = self.entry(kind, Stored::decode(&raw)).await?;
                // An unchanged entry is shared, so a relist needs little memory.
                shard.insert(self.known_copy(&entry).unwrap_or(entry));
            }
        }
        Ok((shard, listing))
    }

    async fn apply_changes(
        &self,
        kind: &'static Kind,
        mut changes: Changes,
        health: &mut Health,
    ) -> Result<(), Failure> {
        let started = Instant::now();
        loop {
            match changes.next().await? {
                Change::Written(stored) => {
                    let entry = self.entry(kind, stored).await?;
                    // Most events change only a status.
                    if self.known_copy(&entry).is_none() {
                        self.view.write().insert(entry);
                        self.announce(kind.api.role);
                    }
                }
                Change::Deleted(stored) => {
                    let object = stored.object();
                    self.view.write().remove(kind.api, Entry::namespace_of(kind.api, &object), object.name);
                    self.announce(kind.api.role);
                }
                Change::Nothing => {}
            }
            if started.elapsed() > STEADY_AFTER {
                health.is_steady();
            }
        }
    }

    async fn entry(&self, kind: &'static Kind, stored: Stored) -> Result<Arc<Entry>, Failure> {
        let (engine, settings) = (Arc::clone(&self.engine), kind.settings_in(&self.view.read()));
        let is_small = stored.json_bytes <= MAX_INLINE_BYTES;
        let inspect = move || engine.inspect(kind, &stored.object(), settings, Origin::Cluster).entry;
        if is_small { Ok(inspect()) } else { tokio::task::spawn_blocking(inspect).await.map_err(|_| Failure::Panic) }
    }

    /// The view's entry, if it equals this one.
    fn known_copy(&self, entry: &Entry) -> Option<Arc<Entry>> {
        let view = self.view.read();
        view.shard(&entry.kind.group_kind())?
            .get(&entry.namespace, &entry.name)
            .filter(|known| ***known == *entry)
            .cloned()
    }

    fn swap_in(&self, shard: Shard) {
        let (kind, coverage, is_empty) = (shard.kind, shard.coverage, shard.is_empty());
        let old = self.view.replace(shard);
        self.metrics.synced.get_or_create(&[("kind", kind.kind)]).set((coverage == Coverage::Complete).into());
        if !old.is_empty() || !is_empty {
            self.announce(kind.role);
        } else if old.coverage != coverage {
            self.changes.send_replace(());
        }
    }

    /// Says that objects of a kind with this role have changed.
    fn announce(&self, role: Role) {
        self.changes.send_replace(());
        if role == Role::Settings {
            self.settings_changes.send_replace(());
        }
    }
}
