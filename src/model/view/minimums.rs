//! What each namespace's workloads take of its quotas at their fewest replicas. The sums follow each change to the
//! view, so that no review adds up a namespace. Only namespaces with a quota have any.

use std::{cell::LazyCell, sync::Arc};

use foldhash::HashMap;

use super::{
    entry::Entry,
    neighbourhood::{Neighbourhood, Sight},
    store::View,
};
use crate::{
    model::{
        claims::Claims,
        kind::Role,
        known_kinds::RESOURCE_QUOTA,
        workload::{Pod, Side},
    },
    values::{Name, Quantity},
};

/// For the search for the workloads that one change concerns.
const STEPS: usize = 50_000;
/// For the search for one workload's autoscaler. One that needs more counts as nothing.
const STEPS_PER_WORKLOAD: usize = 200;
/// Two that set its replicas are a conflict already.
const MAX_AUTOSCALERS: usize = 4;
/// One workload adds no more than this, so that no sum overflows and each part can be taken out again.
const MAX_PART: Quantity = Quantity::whole(i64::MAX);

/// What a key of a quota counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuotaKey<'a> {
    Pods,
    Resource(Side, &'a str),
}

const SUMMED: [QuotaKey; 7] = [
    QuotaKey::Pods,
    QuotaKey::Resource(Side::Request, "cpu"),
    QuotaKey::Resource(Side::Limit, "cpu"),
    QuotaKey::Resource(Side::Request, "memory"),
    QuotaKey::Resource(Side::Limit, "memory"),
    QuotaKey::Resource(Side::Request, "ephemeral-storage"),
    QuotaKey::Resource(Side::Limit, "ephemeral-storage"),
];

impl<'a> QuotaKey<'a> {
    /// `None` if the key counts nothing that grows with replicas.
    pub fn parse(key: &'a str) -> Option<Self> {
        Some(match (key, key.split_once('.')) {
            ("pods" | "count/pods", _) => Self::Pods,
            ("cpu" | "memory" | "ephemeral-storage", _) => Self::Resource(Side::Request, key),
            (_, Some(("requests", resource))) => Self::Resource(Side::Request, resource),
            (_, Some(("limits", resource))) => Self::Resource(Side::Limit, resource),
            _ if key.starts_with("hugepages-") => Self::Resource(Side::Request, key),
            _ => return None,
        })
    }

    pub fn resource(self) -> &'a str {
        if let Self::Resource(_, resource) = self { resource } else { "pods" }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Minimums(HashMap<Name, Sums>);

#[derive(Clone, Debug)]
struct Sums {
    /// In the order of `SUMMED`.
    totals: [Quantity; SUMMED.len()],
    /// What each workload has added, by its kind and name.
    parts: HashMap<(&'static str, Name), Part>,
}

#[derive(Clone, Debug)]
struct Part {
    template: Arc<Entry>,
    replicas: i64,
}

impl Minimums {
    pub(super) fn of<'a>(view: &View, namespaces: impl Iterator<Item = &'a Name>) -> Self {
        let mut all = Self::default();
        namespaces.for_each(|name| _ = all.0.entry(name.clone()).or_insert_with(|| Sums::of_namespace(view, name)));
        all
    }

    pub(super) fn cover(&self, namespace: &str) -> bool {
        self.0.contains_key(namespace)
    }

    /// The sums but for one workload, and with another as `sight` has it. A key that is not summed gives zero.
    pub(super) fn sums<'a>(
        &'a self,
        sight: Sight<'a>,
        namespace: &str,
        without: Option<&'a Entry>,
        changed: Option<&'a Entry>,
    ) -> impl Fn(QuotaKey) -> Quantity + use<'a> {
        let sums = self.0.get(namespace);
        let changed = changed.filter(|changed| without.is_none_or(|without| !without.is_version_of(changed)));
        let counted = [without, changed].map(|entry| sums?.parts.get(&(entry?.kind.kind, entry?.name.clone())));
        let added = LazyCell::new(move || Part::of(sight, changed?));
        move |key| {
            let at = SUMMED.iter().position(|summed| *summed == key);
            let Some((sums, at)) = sums.zip(at) else { return Quantity::ZERO };
            let rest = counted.iter().flatten().fold(sums.totals[at], |sum, part| sum.saturating_sub(part.amount(key)));
            added.as_ref().map_or(rest, |part| rest.saturating_add(part.amount(key)))
        }
    }

    /// `changed` has just entered or left the view.
    pub(super) fn update(&mut self, view: &View, changed: &Arc<Entry>) {
        let namespace = &changed.namespace;
        let around = || Neighbourhood::new(view, namespace, STEPS);
        if std::ptr::eq(changed.kind, &RESOURCE_QUOTA) {
            if around().all(&RESOURCE_QUOTA).next().is_none() {
                self.0.remove(namespace);
            } else {
                self.0.entry(namespace.clone()).or_insert_with(|| Sums::of_namespace(view, namespace));
            }
        } else if let Some(sums) = self.0.get_mut(namespace) {
            let around = around();
            if changed.kind.role == Role::Workload {
                sums.recount(view, changed);
                changed
                    .template_source()
                    .and_then(|source| around.get(source))
                    .inspect(|lender| sums.recount(view, lender));
                around.borrowers_of(&changed.reference()).for_each(|borrower| sums.recount(view, borrower));
            } else if let Some(claims) = changed.claims() {
                around.workloads_of(&claims.target).for_each(|(workload, _)| sums.recount(view, workload));
            }
        }
    }
}

impl Sums {
    fn of_namespace(view: &View, namespace: &str) -> Self {
        let mut sums = Self { totals: [Quantity::ZERO; SUMMED.len()], parts: HashMap::default() };
        let shards = view.shards().iter().filter(|shard| shard.kind.role == Role::Workload);
        shards.flat_map(|shard| shard.in_namespace(namespace)).for_each(|workload| sums.recount(view, workload));
        sums
    }

    /// Counts whatever the view now holds under this workload's name.
    fn recount(&mut self, view: &View, workload: &Entry) {
        let identity = (workload.kind.kind, workload.name.clone());
        let (old, new) = (self.parts.remove(&identity), Part::of(view.into(), workload));
        for (total, key) in self.totals.iter_mut().zip(SUMMED) {
            let [old, new] = [&old, &new].map(|part| part.as_ref().map_or(Quantity::ZERO, |part| part.amount(key)));
            *total = total.saturating_sub(old).saturating_add(new);
        }
        self.parts.extend(new.map(|part| (identity, part)));
    }
}

impl Part {
    fn of(sight: Sight, workload: &Entry) -> Option<Self> {
        let (around, reference) =
            (Neighbourhood::new(sight, &workload.namespace, STEPS_PER_WORKLOAD), workload.reference());
        let entry = around.get(&reference).filter(|entry| !entry.metadata.is_being_deleted)?;
        let workload = entry.workload()?;
        let minimum = |claims: &Claims| {
            let min = claims.replicas()?.min.as_ref().and_then(|min| min.value.to_whole());
            Some(if claims.idles_at_zero { 0 } else { min.unwrap_or(0) })
        };
        let autoscalers = around.autoscalers_of(&reference, Some(&workload.labels)).take(MAX_AUTOSCALERS);
        let takes_it_down =
            |borrower: &Arc<Entry>| borrower.workload()?.template_source.as_ref().map(|it| it.is_scaled_down);
        if around.borrowers_of(&reference).any(|borrower| takes_it_down(borrower) == Some(true)) {
            return None;
        }
        // A workload that was stopped stays so. Without a count, a manifest says nothing that we could add.
        let replicas = match workload.replicas {
            Some(0) => 0,
            written => autoscalers.filter_map(|autoscaler| minimum(autoscaler.claims()?)).min().or(written)?,
        };
        around.is_fully_examined().then_some(Self { template: Arc::clone(around.template_of(entry)?), replicas })
    }

    /// What a LimitRange adds is left out, so that the sum stays a lower bound when the range changes.
    fn amount(&self, key: QuotaKey) -> Quantity {
        let total = |pod: &Pod, side, resource| pod.total(side, resource, |it| it.resources.effective(side, resource));
        let each = match (key, self.template.workload().and_then(|workload| workload.pod.as_ref())) {
            (QuotaKey::Pods, _) => Quantity::whole(1),
            (QuotaKey::Resource(side, resource), Some(pod)) => total(pod, side, resource),
            (QuotaKey::Resource(..), None) => Quantity::ZERO,
        };
        each.saturating_mul(self.replicas).clamp(Quantity::ZERO, MAX_PART)
    }
}
