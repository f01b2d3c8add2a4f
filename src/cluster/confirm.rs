//! The live read before a conflict refuses a write. The view may lag a delete by some milliseconds, or by an outage.

use std::{collections::hash_map, sync::Arc, time::Duration};

use foldhash::HashMap;
use futures::future::join_all;
use kube::Client;
use parking_lot::Mutex;
use tokio::{
    sync::{Semaphore, watch},
    task::spawn_blocking,
    time::timeout,
};

use super::listing;
use crate::{
    engine::{Engine, Report, RivalState},
    families::{self, Kind},
    model::{
        rule::Severity,
        view::{Entry, Origin, SharedView},
    },
};

const TIMEOUT: Duration = Duration::from_secs(1);
const MAX_READS: usize = 8;
const UNCONFIRMED: RivalState = RivalState::Passing("the API server did not confirm the other object");

/// Makes the live reads of all reviews.
///
/// A rival has one read under way at most. Reviews that come meanwhile share the next one, since the rival may have
/// been deleted after the running one was answered.
pub struct Confirmer {
    reads: Arc<Reads>,
}

struct Reads {
    client: Client,
    turns: Semaphore,
    /// For each rival that has a task, by the address of its entry, those who wait for a read that has not begun.
    next: Mutex<HashMap<usize, Waiters>>,
}

type Waiters = watch::Sender<RivalState>;

impl Confirmer {
    pub fn new(client: Client) -> Self {
        Self { reads: Arc::new(Reads { client, turns: Semaphore::new(MAX_READS), next: Mutex::default() }) }
    }

    /// Decides each error again, by what the API server says of its rival.
    pub async fn confirm_rivals(&self, engine: &Arc<Engine>, view: &SharedView, report: &mut Report) {
        let mut rivals: Vec<Arc<Entry>> =
            report.with(Severity::Error).filter_map(|error| error.finding.rival.clone()).collect();
        rivals.sort_by_key(Arc::as_ptr);
        rivals.dedup_by(|later, earlier| Arc::ptr_eq(later, earlier));
        let states = join_all(rivals.iter().map(|rival| self.state_of(engine, view, rival))).await;
        report.reconsider_errors(|finding, circumstances| {
            if let Some(rival) = &finding.rival
                && let Ok(at) = rivals.binary_search_by_key(&Arc::as_ptr(rival), Arc::as_ptr)
            {
                circumstances.rival = states[at];
            }
        });
    }

    async fn state_of(&self, engine: &Arc<Engine>, view: &SharedView, rival: &Arc<Entry>) -> RivalState {
        let mut state = match self.reads.next.lock().entry(Arc::as_ptr(rival).addr()) {
            hash_map::Entry::Occupied(waiters) => waiters.get().subscribe(),
            hash_map::Entry::Vacant(place) => {
                let reads = Arc::clone(&self.reads);
                tokio::spawn(reads.repeat_while_wanted(Arc::clone(engine), view.clone(), Arc::clone(rival)));
                place.insert(Waiters::new(UNCONFIRMED)).subscribe()
            }
        };
        _ = timeout(TIMEOUT, state.changed()).await;
        *state.borrow()
    }
}

impl Reads {
    async fn repeat_while_wanted(self: Arc<Self>, engine: Arc<Engine>, view: SharedView, rival: Arc<Entry>) {
        while let Ok(_turn) = self.turns.acquire().await
            && let Some(waiters) = self.take_waiters(&rival)
        {
            waiters.send_replace(read(&self.client, &engine, &view, &rival).await.unwrap_or(UNCONFIRMED));
        }
    }

    /// `None`, and the rival is forgotten, if nobody waits.
    fn take_waiters(&self, rival: &Arc<Entry>) -> Option<Waiters> {
        let (mut next, key) = (self.next.lock(), Arc::as_ptr(rival).addr());
        let waiters = next.remove(&key).filter(|waiters| !waiters.is_closed())?;
        next.insert(key, Waiters::new(UNCONFIRMED));
        Some(waiters)
    }
}

async fn read(client: &Client, engine: &Arc<Engine>, view: &SharedView, known: &Entry) -> anyhow::Result<RivalState> {
    let get = async |kind: &Kind, name: &str| {
        let api = listing::api(client.clone(), kind.api, Some(&known.namespace));
        anyhow::Ok(timeout(TIMEOUT, api.get_opt(name)).await??)
    };
    let Some(kind) = families::find_kind(known.kind.group, known.kind.kind) else { return Ok(RivalState::Gone) };
    let Some(stored) = get(kind, &known.name).await? else { return Ok(RivalState::Gone) };
    let (engine, settings) = (Arc::clone(engine), kind.settings_in(&view.read()));
    // A stored object can be as costly as any review.
    let live = spawn_blocking(move || engine.inspect(kind, &stored.object(), settings, Origin::Cluster).entry).await?;
    if live.metadata.is_being_deleted {
        return Ok(RivalState::BEING_DELETED);
    }
    if *live != *known {
        return Ok(RivalState::Passing("the other object has just changed"));
    }
    // What a deleted autoscaler made stays until the garbage collector comes by.
    if let Some(maker) = known.claims().and_then(|claims| claims.maker.as_ref())
        && let Some(maker_kind) = families::find_kind(&maker.kind.group, &maker.kind.kind)
        && get(maker_kind, &maker.name).await?.is_none_or(|maker| maker.object().is_being_deleted())
    {
        return Ok(RivalState::Passing("the other object's owner is deleted"));
    }
    Ok(RivalState::Present)
}
