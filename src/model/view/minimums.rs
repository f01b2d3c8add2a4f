//! What each namespace's workloads take of its quotas at their fewest replicas. The sums follow each change to the
//! view, so that no review adds up a namespace. Only namespaces with a quota have any.

use std::sync::Arc;

use foldhash::HashMap;

use super::{entry::Entry, neighbourhood::Neighbourhood, store::View};
use crate::{
    model::{
        claims::Claims,
        kind::Role,
        known_kinds::RESOURCE_QUOTA,
        workload::{Pod, Side},
    },
    values::{Name, Quantity},
};

/// Bounds the work of one change, as it does that of one review.
const STEPS: usize = 50_000;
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
pub(super) struct Minimums(HashMap<Name, Sums>);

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
    /// Zero for a key that is not summed.
    pub fn without(&self, workload: &Entry, key: QuotaKey) -> Quantity {
        let at = SUMMED.iter().position(|summed| *summed == key);
        let Some((sums, at)) = self.0.get(&workload.namespace).zip(at) else { return Quantity::ZERO };
        let own = sums.parts.get(&(workload.kind.kind, workload.name.clone()));
        sums.totals[at].saturating_sub(own.map_or(Quantity::ZERO, |part| part.amount(key)))
    }

    /// `changed` has just entered or left the view.
    pub fn update(&mut self, view: &View, changed: &Arc<Entry>) {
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
        let (old, new) = (self.parts.remove(&identity), Part::of(view, workload));
        for (total, key) in self.totals.iter_mut().zip(SUMMED) {
            let [old, new] = [&old, &new].map(|part| part.as_ref().map_or(Quantity::ZERO, |part| part.amount(key)));
            *total = total.saturating_sub(old).saturating_add(new);
        }
        self.parts.extend(new.map(|part| (identity, part)));
    }
}

impl Part {
    fn of(view: &View, workload: &Entry) -> Option<Self> {
        let (around, reference) = (Neighbourhood::new(view, &workload.namespace, STEPS), workload.reference());
        let entry = around.get(&reference).filter(|entry| !entry.metadata.is_being_deleted)?;
        let workload = entry.workload()?;
        let minimum = |claims: &Claims| {
            let min = claims.replicas()?.min.as_ref().and_then(|min| min.value.to_whole());
            Some(if claims.idles_at_zero { 0 } else { min.unwrap_or(0) })
        };
        let autoscalers = around.autoscalers_of(&reference, Some(&workload.labels));
        // A workload that was stopped stays so. Without a count, a manifest says nothing that we could add.
        let replicas = match workload.replicas {
            Some(0) => 0,
            written => autoscalers.filter_map(|autoscaler| minimum(autoscaler.claims()?)).min().or(written)?,
        };
        Some(Self { template: Arc::clone(around.template_of(entry)?), replicas })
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
