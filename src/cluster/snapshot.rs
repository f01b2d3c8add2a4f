//! One list of every kind, for the commands that run once.

use std::sync::Arc;

use anyhow::{anyhow, bail};
use futures::future::join_all;
use kube::Client;

use super::{
    connection::Cluster,
    discovery::Discovery,
    failure::{Failure, answer},
    listing::{self, Listing, Page, Stored},
};
use crate::{
    engine::{Engine, Inspection, Report},
    families::Kind,
    model::{
        kind::{Role, Scope},
        known_kinds::NAMESPACE,
        view::{Coverage, Entry, Origin, Shard, View},
    },
    values::names::is_dns_label,
};

/// For more namespaces than this, one list of the whole cluster is tried first.
const MAX_SEPARATE_LISTS: usize = 4;

/// How much of a cluster is needed.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Everything,
    Namespaces(&'a [&'a str]),
}

/// A stored object, judged alone.
pub struct Inspected {
    pub kind: &'static Kind,
    pub entry: Arc<Entry>,
    pub report: Report,
}

#[derive(Default)]
pub struct Snapshot {
    pub view: View,
    /// The objects that have rules of their own.
    pub objects: Vec<Inspected>,
    /// The kinds that could be listed, in some namespace at least.
    pub listed: Vec<&'static Kind>,
    /// Each kind that the cluster serves and we may not list, with the namespace if we asked for one.
    pub forbidden: Vec<(&'static Kind, Option<String>)>,
    /// Those of the extent that do not exist.
    pub missing_namespaces: Vec<String>,
}

struct Reader<'a, P> {
    client: Client,
    engine: &'a Engine,
    discovery: Discovery,
    /// The lists that were begun ahead of their turn.
    begun: Vec<(&'static Kind, Begun)>,
    snapshot: Snapshot,
    count: usize,
    on_progress: P,
}

struct Begun {
    listing: Listing,
    first_page: Result<Option<Page>, Failure>,
}

impl Begun {
    async fn new(client: Client, kind: &Kind, namespace: Option<&str>) -> Self {
        let mut listing = Listing::new(client, kind.api, namespace);
        Self { first_page: listing.next_page().await, listing }
    }
}

impl Snapshot {
    /// `on_progress` gets the kind being read and the count of objects so far.
    pub async fn take(
        cluster: &Cluster,
        engine: &Engine,
        extent: Extent<'_>,
        on_progress: impl FnMut(&Kind, usize),
    ) -> anyhow::Result<Self> {
        let client = cluster.client()?;
        let reading = async {
            let discovery = match Discovery::read(&client).await {
                Err(Failure::Forbidden(_) | Failure::NotFound) => Discovery::default(),
                other => other?,
            };
            Reader { client, engine, discovery, begun: Vec::new(), snapshot: Self::default(), count: 0, on_progress }
                .read(extent)
                .await
        };
        reading.await.map_err(|cause| anyhow!("cannot read {cluster}: {cause}"))
    }
}

impl<P: FnMut(&Kind, usize)> Reader<'_, P> {
    async fn read(mut self, extent: Extent<'_>) -> anyhow::Result<Snapshot> {
        let (mut namespaces, mut stored_namespaces) = (Vec::new(), Vec::new());
        if let Extent::Namespaces(wanted) = extent {
            for name in wanted {
                match self.get_namespace(name).await {
                    Ok(stored) => stored_namespaces.push(stored),
                    Err(Failure::Forbidden(_)) => {}
                    Err(Failure::NotFound) => self.snapshot.missing_namespaces.push((*name).into()),
                    Err(other) => bail!(other),
                }
                // Other text, such as a placeholder in a file, must not become part of a URL.
                namespaces.extend(is_dns_label(name).then_some(*name));
            }
        }
        if let [only] = namespaces[..] {
            self.begin_lists(only).await;
        }
        let (settings, others): (Vec<_>, Vec<_>) =
            self.engine.watched_kinds().partition(|kind| kind.api.role == Role::Settings);
        for kind in settings.into_iter().chain(others) {
            let mut shard = Shard::new(kind.api, Coverage::Complete);
            match (extent, kind.api.scope) {
                _ if self.discovery.rules_out(kind.api) => shard.coverage = Coverage::Unsynced,
                // A namespace's admin may read it, and may not list the others.
                (Extent::Namespaces(_), _) if kind.api.role == Role::Namespace => {
                    for stored in &stored_namespaces {
                        shard.insert(self.engine.inspect(kind, &stored.object(), None, Origin::Cluster).entry);
                    }
                }
                (Extent::Namespaces(_), Scope::Namespaced) => self.add_each(kind, &namespaces, &mut shard).await?,
                _ => self.add(kind, None, &mut shard).await?,
            }
            self.snapshot.view.replace(shard);
        }
        self.snapshot.view.replace(self.discovery.custom_kinds());
        Ok(self.snapshot)
    }

    /// One namespace has few objects of many kinds, so round trips would take most of the time.
    async fn begin_lists(&mut self, namespace: &str) {
        let is_listed = |kind: &&Kind| kind.api.role != Role::Namespace && !self.discovery.rules_out(kind.api);
        let begin = async |kind| (kind, Begun::new(self.client.clone(), kind, Some(namespace)).await);
        self.begun = join_all(self.engine.watched_kinds().filter(is_listed).map(begin)).await;
    }

    /// A list in a namespace that does not exist is empty and no error, so we have to ask.
    async fn get_namespace(&self, name: &str) -> Result<Stored, Failure> {
        if !is_dns_label(name) {
            return Err(Failure::NotFound);
        }
        answer(listing::api(self.client.clone(), &NAMESPACE, None).get(name)).await
    }

    async fn add_each(&mut self, kind: &'static Kind, namespaces: &[&str], shard: &mut Shard) -> anyhow::Result<()> {
        if namespaces.len() > MAX_SEPARATE_LISTS {
            match self.list(kind, None, shard).await {
                Err(Failure::Forbidden(_)) => {}
                result => return self.record(kind, None, shard, result),
            }
        }
        for namespace in namespaces {
            self.add(kind, Some(namespace), shard).await?;
        }
        Ok(())
    }

    async fn add(&mut self, kind: &'static Kind, namespace: Option<&str>, shard: &mut Shard) -> anyhow::Result<()> {
        let result = self.list(kind, namespace, shard).await;
        self.record(kind, namespace, shard, result)
    }

    fn record(
        &mut self,
        kind: &'static Kind,
        namespace: Option<&str>,
        shard: &mut Shard,
        result: Result<(), Failure>,
    ) -> anyhow::Result<()> {
        match result {
            Ok(()) => {
                self.snapshot.listed.push(kind);
                return Ok(());
            }
            Err(Failure::Forbidden(_)) => self.snapshot.forbidden.push((kind, namespace.map(String::from))),
            Err(Failure::NotFound) => self.discovery.explain_not_found(kind.api).map_or(Ok(()), Err)?,
            Err(other) => bail!(other),
        }
        shard.coverage = Coverage::Unsynced;
        Ok(())
    }

    async fn list(&mut self, kind: &'static Kind, namespace: Option<&str>, shard: &mut Shard) -> Result<(), Failure> {
        (self.on_progress)(kind, self.count);
        let Begun { mut listing, first_page } = match self.begun.iter().position(|(begun, _)| begun.api == kind.api) {
            Some(index) => self.begun.swap_remove(index).1,
            None => Begun::new(self.client.clone(), kind, namespace).await,
        };
        let mut next_page = first_page?;
        while let Some(page) = next_page {
            self.count += page.len();
            for raw in page {
                let stored = Stored::decode(&raw);
                let settings = kind.settings_in(&self.snapshot.view);
                let Inspection { entry, report, model } =
                    self.engine.inspect(kind, &stored.object(), settings, Origin::Cluster);
                drop(model);
                shard.insert(Arc::clone(&entry));
                if matches!(kind.api.role, Role::Autoscaler | Role::Settings) {
                    self.snapshot.objects.push(Inspected { kind, entry, report });
                }
            }
            (self.on_progress)(kind, self.count);
            next_page = listing.next_page().await?;
        }
        Ok(())
    }
}
