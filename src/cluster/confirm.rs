//! The live read before a conflict refuses a write. The view may lag a delete by some milliseconds, or by an outage.

use std::{sync::Arc, time::Duration};

use futures::future::join_all;
use kube::Client;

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

/// Makes the live reads of all reviews.
pub struct Confirmer {
    client: Client,
}

impl Confirmer {
    pub fn new(client: Client) -> Self {
        Self { client }
    }

    /// Decides each error again, by what the API server says of its rival.
    pub async fn confirm_rivals(&self, engine: &Arc<Engine>, view: &SharedView, report: &mut Report) {
        confirm_rivals(&self.client, engine, view, report).await;
    }
}

async fn confirm_rivals(client: &Client, engine: &Engine, view: &SharedView, report: &mut Report) {
    let mut rivals: Vec<Arc<Entry>> =
        report.with(Severity::Error).filter_map(|error| error.finding.rival.clone()).collect();
    rivals.sort_by_key(Arc::as_ptr);
    rivals.dedup_by(|later, earlier| Arc::ptr_eq(later, earlier));
    let reads = rivals.iter().map(|rival| async {
        let answer = tokio::time::timeout(TIMEOUT, read(client, engine, view, rival)).await;
        answer.ok().and_then(Result::ok).unwrap_or(RivalState::Passing("the API server did not confirm it"))
    });
    let states = join_all(reads).await;
    report.reconsider_errors(|finding, circumstances| {
        if let Some(rival) = &finding.rival
            && let Ok(at) = rivals.binary_search_by_key(&Arc::as_ptr(rival), Arc::as_ptr)
        {
            circumstances.rival = states[at];
        }
    });
}

async fn read(client: &Client, engine: &Engine, view: &SharedView, known: &Entry) -> kube::Result<RivalState> {
    let get = async |kind: &Kind, name: &str| {
        listing::api(client.clone(), kind.api, Some(&known.namespace)).get_opt(name).await
    };
    let Some(kind) = families::find_kind(known.kind.group, known.kind.kind) else { return Ok(RivalState::Gone) };
    let Some(stored) = get(kind, &known.name).await? else { return Ok(RivalState::Gone) };
    let settings = kind.settings_in(&view.read());
    let live = engine.inspect(kind, &stored.object(), settings, Origin::Cluster).entry;
    if live.metadata.is_being_deleted {
        return Ok(RivalState::BEING_DELETED);
    }
    if *live != *known {
        return Ok(RivalState::Passing("it has just changed"));
    }
    // What a deleted autoscaler made stays until the garbage collector comes by.
    if let Some(maker) = known.claims().and_then(|claims| claims.maker.as_ref())
        && let Some(maker_kind) = families::find_kind(&maker.kind.group, &maker.kind.kind)
        && get(maker_kind, &maker.name).await?.is_none_or(|maker| maker.object().is_being_deleted())
    {
        return Ok(RivalState::Passing("its owner is deleted"));
    }
    Ok(RivalState::Present)
}
