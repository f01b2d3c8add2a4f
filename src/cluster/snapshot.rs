//! One list of every kind, for the commands that run once.

use anyhow::bail;
use kube::Client;

use super::listing::{self, Failure};
use crate::{
    document::Document,
    engine::Engine,
    families::{self, Kind},
    model::{
        kind::Role,
        view::{Coverage, Origin, Shard, View},
    },
};

#[derive(Default)]
pub struct Snapshot {
    pub view: View,
    /// The objects that have rules of their own.
    pub objects: Vec<(&'static Kind, Document)>,
    /// Each kind that we may not list, and the API server's reason.
    pub forbidden: Vec<(&'static Kind, String)>,
}

impl Snapshot {
    /// Reads one namespace, or all. `on_progress` gets the kind being read and the count of objects so far.
    pub async fn take(
        client: &Client,
        engine: &Engine,
        namespace: Option<&str>,
        mut on_progress: impl FnMut(&Kind, usize),
    ) -> anyhow::Result<Self> {
        let (mut snapshot, mut count) = (Self::default(), 0);
        let (settings, others): (Vec<_>, Vec<_>) = families::kinds().partition(|kind| kind.api.role == Role::Settings);
        for kind in settings.into_iter().chain(others) {
            on_progress(kind, count);
            let mut shard = Shard::new(kind.api, Coverage::Complete);
            let listed = listing::list(client.clone(), kind.api, namespace, |stored| {
                shard.insert(
                    engine.inspect(kind, &stored.object(), kind.settings_in(&snapshot.view), Origin::Cluster).entry,
                );
                if matches!(kind.api.role, Role::Autoscaler | Role::Settings) {
                    snapshot.objects.push((kind, stored.document));
                }
                count += 1;
                on_progress(kind, count);
            });
            match listed.await {
                Ok(_) => {}
                Err(Failure::NotServed) => shard.coverage = Coverage::Unsynced,
                Err(Failure::Forbidden(reason)) => {
                    shard.coverage = Coverage::Unsynced;
                    snapshot.forbidden.push((kind, reason));
                }
                Err(Failure::Other(cause)) => bail!("cannot read the cluster: {cause}"),
            }
            snapshot.view.replace(shard);
        }
        Ok(snapshot)
    }
}
