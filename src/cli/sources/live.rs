//! Sets that are judged in a live cluster.

use std::collections::BTreeSet;

use anyhow::bail;
use tokio::runtime::Runtime;

use super::{
    files,
    member::{Inspector, Member},
    outcome::Outcome,
    set::{self, Set, Surroundings},
};
use crate::{
    cli::{input::Planned, output::show_progress},
    cluster::{Access, Cluster, Extent, Snapshot},
    document::parallel,
    engine::Engine,
    families::Kind,
    model::{
        kind::{Role, Scope},
        view::View,
    },
    values::text::counted,
};

/// What is to be judged.
#[derive(Clone, Copy)]
pub enum LiveSelection<'a> {
    /// What the cluster holds.
    Stored,
    /// Each of these sets, laid over the cluster.
    Files(&'a [Vec<Planned>]),
}

pub fn run<T: Send>(
    inspector: Inspector,
    access: &Access,
    selection: LiveSelection,
    work: impl Fn(&Set) -> T,
) -> anyhow::Result<Outcome<T>> {
    let Inspector { engine, namespace, .. } = inspector;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let cluster = runtime.block_on(Cluster::find(access))?;
    let default_namespace = namespace.unwrap_or(cluster.default_namespace());
    let inspector = Inspector { namespace: Some(default_namespace), ..inspector };
    let sets = match selection {
        LiveSelection::Stored => Vec::new(),
        LiveSelection::Files(sets) => parallel::map(sets, |inputs| files::read(inspector, inputs)),
    };
    let namespaces = match selection {
        LiveSelection::Stored => namespace.map(|only| vec![only]),
        LiveSelection::Files(_) => Some(namespaces_of(sets.iter().flat_map(|(members, _)| members), default_namespace)),
    };
    let extent = namespaces.as_deref().map_or(Extent::Everything, Extent::Namespaces);
    let snapshot = runtime.block_on(take_snapshot(&cluster, engine, selection, extent, namespace))?;

    let mut outcome = Outcome::default();
    outcome.cluster_gaps = gaps(&snapshot);
    let Snapshot { mut view, objects, .. } = snapshot;
    if let LiveSelection::Stored = selection {
        let members: Vec<_> = objects.into_iter().map(Member::from).collect();
        return Ok(outcome.with_result(work(&Set::new(inspector, &members, &view))));
    }
    let stored = view.clone();
    Ok(sets.into_iter().fold(outcome, |all, (mut members, outcome)| {
        let result = set::lay_over(&mut view, Surroundings::Cluster(&stored), inspector, &mut members, &work);
        all.joined(outcome.with_result(result))
    }))
}

/// The cluster's view, for a caller who reads the objects that it wants again.
pub struct StoredView {
    pub runtime: Runtime,
    pub cluster: Cluster,
    pub view: View,
    /// The only one that was read.
    pub namespace: Option<String>,
    pub gaps: Vec<String>,
}

/// What is read if `--namespace` names none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unnamed {
    AllNamespaces,
    OwnNamespace,
}

pub fn stored_view(
    engine: &Engine,
    access: &Access,
    namespace: Option<&str>,
    unnamed: Unnamed,
) -> anyhow::Result<StoredView> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let cluster = runtime.block_on(Cluster::find(access))?;
    let namespace = namespace.or((unnamed == Unnamed::OwnNamespace).then(|| cluster.default_namespace()));
    let extent = if namespace.is_some() { Extent::Namespaces(namespace.as_slice()) } else { Extent::Everything };
    let snapshot = runtime.block_on(take_snapshot(&cluster, engine, LiveSelection::Stored, extent, namespace))?;
    Ok(StoredView {
        namespace: namespace.map(String::from),
        gaps: gaps(&snapshot),
        view: snapshot.view,
        runtime,
        cluster,
    })
}

/// `namespace` is one that must exist.
async fn take_snapshot(
    cluster: &Cluster,
    engine: &Engine,
    selection: LiveSelection<'_>,
    extent: Extent<'_>,
    namespace: Option<&str>,
) -> anyhow::Result<Snapshot> {
    let mut progress = Progress::default();
    let show = |kind: &Kind, count| progress.show(kind, count);
    let snapshot = Snapshot::take(cluster, engine, extent, show).await;
    drop(progress);
    let snapshot = snapshot?;
    // One that only the files name may be among what they create.
    if let Some(missing) = snapshot.missing_namespaces.iter().find(|name| Some(name.as_str()) == namespace) {
        bail!("there is no namespace {missing:?} in {cluster}");
    }
    ensure_useful(&snapshot, cluster, selection, extent)?;
    Ok(snapshot)
}

/// Files need no right to read other namespaces than their own.
fn namespaces_of<'a>(members: impl Iterator<Item = &'a Member>, default: &'a str) -> Vec<&'a str> {
    let namespaced = members.filter(|member| member.kind.api.scope == Scope::Namespaced);
    let used: BTreeSet<_> = namespaced.map(|member| member.entry.namespace.as_str()).collect();
    if used.is_empty() { vec![default] } else { used.into_iter().collect() }
}

/// Fails where a result would only seem to be about the cluster.
fn ensure_useful(
    snapshot: &Snapshot,
    cluster: &Cluster,
    selection: LiveSelection,
    extent: Extent,
) -> anyhow::Result<()> {
    let is_needed = |kind: &Kind| match selection {
        LiveSelection::Stored => kind.api.role == Role::Autoscaler,
        LiveSelection::Files(_) => kind.api.scope == Scope::Namespaced,
    };
    if snapshot.listed.iter().any(|kind| is_needed(kind)) || !snapshot.forbidden.iter().any(|(kind, _)| is_needed(kind))
    {
        return Ok(());
    }
    match extent {
        Extent::Everything => {
            bail!("you may not list autoscalers in all namespaces of {cluster}; name one with --namespace")
        }
        Extent::Namespaces(names) => {
            bail!("you may not list autoscalers in namespace {} of {cluster}", names.join(", "))
        }
    }
}

/// A sentence for each part of the cluster that the result does not cover.
fn gaps(snapshot: &Snapshot) -> Vec<String> {
    let forbidden = snapshot.forbidden.iter().filter_map(|(kind, namespace)| match kind.api.scope {
        Scope::OneObject { name, .. } => {
            let mut installed = snapshot.listed.iter().chain(snapshot.forbidden.iter().map(|(kind, _)| kind));
            let matters = installed.any(|other| other.settings == Some(kind.api));
            matters.then(|| format!("{name} is not readable, so its defaults are assumed"))
        }
        Scope::Cluster => Some(format!("you may not list {}, so they were not examined", kind.api.plural)),
        Scope::Namespaced => {
            let resource = [kind.api.plural, kind.api.group].join(".");
            let place = namespace.as_ref().map_or("all namespaces".into(), |name| format!("namespace {name}"));
            Some(format!("you may not list {} in {place}, so they were not examined", resource.trim_end_matches('.')))
        }
    });
    let missing = snapshot.missing_namespaces.iter();
    let missing = missing
        .map(|name| format!("the cluster has no namespace {name:?}, so the files for it were checked on their own"));
    missing.chain(forbidden).collect()
}

/// One line on a terminal, which is cleared when this is dropped.
#[derive(Default)]
struct Progress {
    /// The kind and the hundreds of objects that the line shows.
    shown: Option<(&'static str, usize)>,
}

impl Progress {
    fn show(&mut self, kind: &Kind, count: usize) {
        let step = Some((kind.api.plural, count / 100));
        if std::mem::replace(&mut self.shown, step) != step {
            show_progress(&format!("Reading {} ({} so far)", kind.api.plural, counted(count, "object")));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        show_progress("");
    }
}
