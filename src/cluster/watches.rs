//! Keeps the view current, one watch for each kind.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::{StreamExt, future::join_all};
use kube::{Client, runtime::watcher::Event};
use tokio::sync::{mpsc, oneshot, watch};

use super::{
    census,
    listing::{self, Events, Failure, Stored},
    metrics::WatchMetrics,
};
use crate::{
    engine::Engine,
    families::{self, Kind},
    model::{
        kind::Role,
        view::{Coverage, Entry, Origin, Shard, SharedView},
    },
};

const FIRST_RETRY: Duration = Duration::from_millis(250);
/// How soon a CRD that was just installed, or an API server that is back, is noticed.
const LAST_RETRY: Duration = Duration::from_secs(4);
/// A list that works followed by a watch that never does is costly to repeat.
const LAST_RETRY_AFTER_LIST: Duration = Duration::from_secs(60);

/// Starts the watches on a thread of their own, so that decoding a list delays no review.
/// The receiver completes once every kind is synced or known to be unavailable.
pub async fn start_watches(
    cluster: super::Cluster,
    engine: Arc<Engine>,
    view: SharedView,
    metrics: WatchMetrics,
) -> anyhow::Result<oneshot::Receiver<()>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let connecting = runtime.spawn(async move { cluster.client() });
    let handle = runtime.handle().clone();
    std::thread::Builder::new().name("watches".into()).spawn(move || runtime.block_on(std::future::pending::<()>()))?;

    let watches = Watches {
        client: connecting.await??,
        engine,
        view,
        metrics,
        changes: watch::Sender::new(()),
        settings_changes: watch::Sender::new(()),
    };
    for kind in families::kinds() {
        watches.swap_in(Shard::new(kind.api, Coverage::Unsynced));
    }
    let (settled, first_sync) = oneshot::channel();
    handle.spawn(async move {
        let (pending, mut none_pending) = mpsc::channel::<()>(1);
        let follow_all = join_all(families::kinds().map(|kind| watches.follow(kind, pending.clone())));
        drop(pending);
        let count = async {
            none_pending.recv().await;
            _ = settled.send(());
            census::keep_counting(&watches.engine, &watches.view, &watches.metrics, watches.changes.subscribe()).await;
        };
        tokio::join!(follow_all, count);
    });
    Ok(first_sync)
}

struct Watches {
    client: Client,
    engine: Arc<Engine>,
    view: SharedView,
    metrics: WatchMetrics,
    changes: watch::Sender<()>,
    settings_changes: watch::Sender<()>,
}

/// Where the watch of one kind stands.
enum WatchState {
    Listing,
    /// The shard is complete, and these events keep it so.
    Following(Events),
    /// The watch ended after a healthy run, as when its resource version expires. The old objects serve meanwhile.
    Expired,
    /// The kind gives no finding until a retry works.
    Failed {
        failure: Failure,
        longest_delay: Duration,
    },
}

impl Watches {
    /// Never returns. It drops `pending` after its first attempt that the API server answers.
    async fn follow(&self, kind: &'static Kind, pending: mpsc::Sender<()>) {
        let (mut pending, mut delay, mut last_problem) = (Some(pending), FIRST_RETRY, String::new());
        // Claims are derived under the settings, so a change of those needs a new list.
        let (mut settings_changes, has_settings) = (self.settings_changes.subscribe(), kind.settings.is_some());
        let mut state = WatchState::Listing;
        loop {
            state = match state {
                WatchState::Listing => {
                    settings_changes.mark_unchanged();
                    match self.relist(kind).await {
                        Ok(_) if has_settings && settings_changes.has_changed().unwrap_or_default() => {
                            WatchState::Listing
                        }
                        Ok(events) => WatchState::Following(events),
                        Err(failure) => WatchState::Failed { failure, longest_delay: LAST_RETRY },
                    }
                }
                WatchState::Following(events) => {
                    pending.take();
                    let started = Instant::now();
                    tokio::select! {
                        failure = self.apply_changes(kind, events) => match failure {
                            Failure::Other(_) if started.elapsed() > FIRST_RETRY => WatchState::Expired,
                            failure => WatchState::Failed { failure, longest_delay: LAST_RETRY_AFTER_LIST },
                        },
                        _ = settings_changes.changed(), if has_settings => WatchState::Listing,
                    }
                }
                WatchState::Expired => {
                    (delay, last_problem) = (FIRST_RETRY, String::new());
                    tokio::time::sleep(delay).await;
                    WatchState::Listing
                }
                WatchState::Failed { failure, longest_delay } => {
                    self.record_failure(kind, &failure, &mut last_problem);
                    if !matches!(failure, Failure::Other(_)) {
                        pending.take();
                    }
                    tokio::time::sleep(delay.min(longest_delay)).await;
                    delay = (delay * 2).min(longest_delay);
                    WatchState::Listing
                }
            };
        }
    }

    fn record_failure(&self, kind: &'static Kind, failure: &Failure, last_problem: &mut String) {
        let (name, problem) = (kind.api.kind, failure.to_string());
        self.swap_in(Shard::new(kind.api, Coverage::Unsynced));
        self.metrics.failing.get_or_create(&[("kind", name)]).set((!matches!(failure, Failure::NotServed)).into());
        match failure {
            _ if problem == *last_problem => {}
            Failure::NotServed => tracing::info!(kind = name, "not installed, so not watched yet"),
            _ => tracing::warn!(kind = name, problem, "cannot watch, so this kind gives no finding"),
        }
        *last_problem = problem;
    }

    /// Builds a kind's shard aside and swaps it in.
    async fn relist(&self, kind: &'static Kind) -> Result<Events, Failure> {
        let mut shard = Shard::new(kind.api, Coverage::Complete);
        let events = listing::list(self.client.clone(), kind.api, None, |stored| {
            let entry = self.entry(kind, &stored);
            // An unchanged entry is shared, so a relist needs little memory.
            shard.insert(self.known_copy(&entry).unwrap_or(entry));
        })
        .await?;
        self.swap_in(shard);
        self.metrics.lists.get_or_create(&[("kind", kind.api.kind)]).inc();
        self.metrics.failing.get_or_create(&[("kind", kind.api.kind)]).set(0);
        Ok(events)
    }

    async fn apply_changes(&self, kind: &'static Kind, mut events: Events) -> Failure {
        while let Some(event) = events.next().await {
            match event {
                Ok(Event::Apply(stored)) => {
                    // Most events change only a status.
                    let entry = self.entry(kind, &stored);
                    if self.known_copy(&entry).is_some() {
                        continue;
                    }
                    self.view.write().shard_mut(kind.api).insert(entry);
                }
                Ok(Event::Delete(stored)) => {
                    let object = stored.object();
                    self.view.write().shard_mut(kind.api).remove(object.namespace_or_default(), object.name);
                }
                Ok(Event::Init | Event::InitApply(_) | Event::InitDone) => break,
                Err(error) => return error.into(),
            }
            self.announce(kind.api.role);
        }
        Failure::Other("the watch ended".into())
    }

    fn entry(&self, kind: &'static Kind, stored: &Stored) -> Arc<Entry> {
        let settings = kind.settings_in(&self.view.read());
        self.engine.inspect(kind, &stored.object(), settings, Origin::Cluster).entry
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
        let old = self.view.write().replace(shard);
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
