//! Which kinds the cluster serves. Asking needs no rights, so it tells an absent kind from a forbidden one.

mod wire;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use hyper::header::HeaderValue;
use kube::Client;
use tokio::sync::watch;

use super::failure::{Failure, catching_panics};
use crate::{
    model::{
        kind::{ApiKind, GroupKind},
        known_kinds::{API_SERVICE, CUSTOM_RESOURCE_DEFINITION},
        metadata::Metadata,
        view::{Content, Coverage, CustomKind, Entry, Origin, Shard},
    },
    values::Name,
};

/// How soon a CRD that was just installed is noticed. An unchanged answer is one request and no body.
const REFRESH_PERIOD: Duration = Duration::from_secs(4);

/// The default knows nothing.
#[derive(Debug, Default)]
pub struct Discovery {
    /// By group and kind.
    kinds: BTreeMap<(Name, Name), ServedKind>,
    /// These exist, but may have more kinds than we know: their server is down, or we did not ask.
    unread_groups: BTreeSet<Name>,
    has_every_group: bool,
    etag: Option<HeaderValue>,
}

#[derive(Debug, PartialEq)]
pub struct ServedKind {
    pub group: Name,
    pub kind: Name,
    pub versions: Vec<Name>,
    /// Whether any version has the scale subresource.
    pub has_scale: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Served,
    /// Served, but not in the version that we read.
    OtherVersion,
    Absent,
    Unknown,
}

impl Discovery {
    pub async fn read(client: &Client) -> Result<Self, Failure> {
        Ok(wire::read_if_changed(client, None).await?.unwrap_or_default())
    }

    pub fn kinds(&self) -> impl Iterator<Item = &ServedKind> {
        self.kinds.values()
    }

    /// What the view would hold if we listed the definitions of the custom kinds.
    pub(super) fn custom_kinds(&self) -> Shard {
        let mut shard = Shard::new(&CUSTOM_RESOURCE_DEFINITION, Coverage::Partial);
        for ServedKind { group, kind, has_scale, .. } in self.kinds().filter(|served| served.group.contains('.')) {
            let custom =
                CustomKind { kind: GroupKind { group: group.clone(), kind: kind.clone() }, has_scale: *has_scale };
            shard.insert(Arc::new(Entry {
                kind: &CUSTOM_RESOURCE_DEFINITION,
                namespace: Name::default(),
                name: smol_str::format_smolstr!("{kind}.{group}"),
                is_named: true,
                origin: Origin::Cluster,
                metadata: Metadata::default(),
                content: Content::CustomKind(Box::new(custom)),
                guarded: None,
                own_findings: Default::default(),
            }));
        }
        shard
    }

    /// Whether a kind of this group that [`Self::kinds`] lacks is surely not served.
    pub fn knows_all_of(&self, group: &str) -> bool {
        self.has_every_group && !self.unread_groups.contains(group)
    }

    pub fn presence(&self, kind: &ApiKind) -> Presence {
        match self.kinds.get(&(kind.group.into(), kind.kind.into())) {
            Some(served) if served.versions.iter().any(|version| version == kind.version) => Presence::Served,
            _ if !self.knows_all_of(kind.group) => Presence::Unknown,
            Some(_) => Presence::OtherVersion,
            None => Presence::Absent,
        }
    }

    /// Whether there is nothing to list. A kind that every cluster has is listed whatever discovery says.
    pub(super) fn rules_out(&self, kind: &ApiKind) -> bool {
        is_custom(kind) && self.presence(kind) == Presence::Absent
    }

    /// Why a list of a kind gave 404, if that is not simply because the kind is not installed.
    pub(super) fn explain_not_found(&self, kind: &ApiKind) -> Option<Failure> {
        let is_expected = !is_custom(kind) || matches!(self.presence(kind), Presence::Served | Presence::OtherVersion);
        is_expected.then(|| Failure::Other(format!("it does not serve {} in {}", kind.plural, kind.api_version())))
    }

    fn add(&mut self, group: &str, version: &str, kind: &str) -> &mut ServedKind {
        let new = || ServedKind { group: group.into(), kind: kind.into(), versions: Vec::new(), has_scale: false };
        let served = self.kinds.entry((group.into(), kind.into())).or_insert_with(new);
        served.versions.push(version.into());
        served
    }
}

/// Whether a kind comes from a CRD, whose group must have a dot.
pub fn is_custom(kind: &ApiKind) -> bool {
    kind.group.contains('.') && *kind != API_SERVICE
}

/// `None` until the first attempt has ended.
pub type SharedDiscovery = watch::Sender<Option<Arc<Discovery>>>;

/// Never returns. While the API server does not answer, nothing is known: an old answer could hide a new CRD.
pub async fn keep_current(client: &Client, shared: &SharedDiscovery) {
    let mut last_problem = None;
    loop {
        let etag = shared.borrow().as_ref().and_then(|known| known.etag.clone());
        match catching_panics(wire::read_if_changed(client, etag)).await {
            Ok(None) => {}
            Ok(Some(discovery)) => {
                last_problem = None;
                shared.send_replace(Some(Arc::new(discovery)));
            }
            Err(failure) => {
                let problem = failure.to_string();
                if last_problem.replace(problem.clone()).as_ref() != Some(&problem) {
                    tracing::warn!(problem, "cannot discover which kinds are installed, so each is tried");
                    shared.send_replace(Some(Arc::default()));
                }
            }
        }
        tokio::time::sleep(REFRESH_PERIOD).await;
    }
}
