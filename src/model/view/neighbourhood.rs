//! One namespace of the view, as the rules about one subject may search it.

use std::{cell::Cell, sync::Arc};

use super::{
    entry::{Content, DisruptionBudget, Entry},
    shard::{Coverage, IndexKey, Shard},
    store::View,
};
use crate::{
    model::{
        claims::{Choice, Target},
        kind::{ApiKind, GroupKind, Reference, Role, Scope},
        workload::Workload,
    },
    values::{Labels, Selector, names},
};

/// Every search and comparison is paid for in steps, so that no set of objects can make a judgement slow. A usual
/// autoscaler needs about twenty. Whoever runs the rules must say so if the steps ran out.
pub struct Neighbourhood<'a> {
    view: &'a View,
    namespace: &'a str,
    /// `None` once something was left unexamined.
    steps_left: Cell<Option<usize>>,
}

impl<'a> Neighbourhood<'a> {
    pub fn new(view: &'a View, namespace: &'a str, steps: usize) -> Self {
        Self { view, namespace, steps_left: Cell::new(Some(steps)) }
    }

    /// Pays for work that is about to be done. False means that it must be left undone.
    pub fn spend(&self, steps: usize) -> bool {
        self.steps_left.set(self.steps_left.get().and_then(|left| left.checked_sub(steps)));
        self.is_fully_examined()
    }

    pub fn give_up(&self) {
        self.steps_left.set(None);
    }

    /// Whether every search so far ran to its end. If not, that a search found nothing proves nothing.
    pub fn is_fully_examined(&self) -> bool {
        self.steps_left.get().is_some()
    }

    /// How much of a kind we hold in this namespace.
    pub fn coverage(&self, kind: &GroupKind) -> Coverage {
        // What is no namespace's name is a marker that a script will replace.
        let shard = self.view.shard(kind).filter(|shard| shard.kind.scope == Scope::Namespaced);
        match shard.map(|shard| shard.coverage) {
            Some(Coverage::Complete) if !names::is_dns_label(self.namespace) => Coverage::Partial,
            coverage => coverage.unwrap_or(Coverage::Partial),
        }
    }

    pub fn role(&self, kind: &GroupKind) -> Option<Role> {
        self.view.shard(kind).map(|shard| shard.kind.role)
    }

    pub fn get(&self, reference: &Reference) -> Option<&'a Arc<Entry>> {
        self.view.shard(&reference.kind)?.get(self.namespace, &reference.name)
    }

    pub fn is_known_to_lack(&self, reference: &Reference) -> bool {
        self.get(reference).is_none() && self.coverage(&reference.kind) == Coverage::Complete
    }

    /// Every object of a kind. Meant for kinds that have few, such as quotas.
    pub fn all(&self, kind: &'static ApiKind) -> impl Iterator<Item = &'a Arc<Entry>> {
        let shard = self.view.shards().iter().filter(move |shard| std::ptr::eq(shard.kind, kind));
        let entries = shard.flat_map(|shard| shard.find(self.namespace, IndexKey::Namespace));
        self.paid(entries, 1).inspect(|entry| self.note_if_unread(entry))
    }

    /// For an entry whose content a rule is about to use.
    pub fn note_if_unread(&self, entry: &Entry) {
        if entry.content == Content::TooLarge {
            self.give_up();
        }
    }

    /// The workloads that a target names or selects.
    pub fn workloads_of(&self, target: &'a Target) -> impl Iterator<Item = (&'a Arc<Entry>, &'a Workload)> {
        let shard = self.view.shard(&target.kind);
        let (named, selector) = match &target.choice {
            Choice::Named(name) => (shard.and_then(|shard| shard.get(self.namespace, name)), None),
            Choice::Labelled(selector) => (None, Some(selector)),
        };
        let selected = shard.zip(selector).into_iter().flat_map(|(shard, selector)| {
            self.paid(shard.candidates(self.namespace, selector, IndexKey::Label), selector.size())
        });
        let workloads = named.into_iter().chain(selected).filter_map(|entry| Some((entry, entry.workload()?)));
        workloads.filter(move |(_, workload)| selector.is_none_or(|selector| selector.matches(&workload.labels)))
    }

    /// The workloads of any kind whose pods match.
    pub fn workloads_with_pods(&self, selector: &'a Selector) -> impl Iterator<Item = &'a Arc<Entry>> {
        let shards = self.shards(Role::Workload);
        let candidates = shards.flat_map(|shard| shard.candidates(self.namespace, selector, IndexKey::PodLabel));
        self.paid(candidates, selector.size())
            .filter(|entry| entry.workload().is_some_and(|workload| selector.matches(&workload.pod_labels)))
    }

    /// The workloads of any kind whose selector matches pods with these labels.
    pub fn workloads_selecting(&self, pod_labels: &'a Labels) -> impl Iterator<Item = &'a Arc<Entry>> {
        self.selecting(Role::Workload, pod_labels)
    }

    /// The disruption budgets that cover pods with these labels.
    pub fn disruption_budgets_for(
        &self,
        pod_labels: &'a Labels,
    ) -> impl Iterator<Item = (&'a Arc<Entry>, &'a DisruptionBudget)> {
        self.selecting(Role::Neighbour, pod_labels).filter_map(|entry| match &entry.content {
            Content::DisruptionBudget(budget) => Some((entry, budget)),
            _ => None,
        })
    }

    /// The autoscalers that name an object or, given its labels, select it.
    pub fn autoscalers_of(
        &self,
        object: &Reference,
        labels: Option<&'a Labels>,
    ) -> impl Iterator<Item = &'a Arc<Entry>> {
        let names_it = |entry: &&Arc<Entry>| {
            entry
                .claims()
                .is_some_and(|claims| matches!(&claims.target.choice, Choice::Named(name) if *name == object.name))
        };
        let by_name = self.autoscalers(IndexKey::TargetName(&object.name)).filter(names_it);
        let by_labels = labels.into_iter().flat_map(|labels| self.selecting(Role::Autoscaler, labels));
        by_name.chain(by_labels).filter(|entry| entry.claims().is_some_and(|claims| claims.target.kind == object.kind))
    }

    /// The HPA of this name, and the autoscalers that would make it.
    pub fn users_of_hpa_name(&self, name: &str) -> impl Iterator<Item = &'a Arc<Entry>> {
        self.autoscalers(IndexKey::HpaName(name)).filter(move |entry| entry.hpa_name() == Some(name))
    }

    fn autoscalers(&self, key: IndexKey) -> impl Iterator<Item = &'a Arc<Entry>> {
        self.paid(self.shards(Role::Autoscaler).flat_map(move |shard| shard.find(self.namespace, key)), 1)
    }

    /// The objects of a role whose selector matches these labels.
    fn selecting(&self, role: Role, labels: &'a Labels) -> impl Iterator<Item = &'a Arc<Entry>> {
        let shards = self.shards(role).filter(|shard| shard.holds_selectors() && self.spend(labels.len()));
        let candidates = shards.flat_map(|shard| {
            let keys = labels.iter().map(|(key, value)| IndexKey::Selects(key, value)).chain([IndexKey::SelectsAny]);
            keys.flat_map(|key| shard.find(self.namespace, key))
        });
        candidates
            .take_while(|entry| self.spend(entry.selector().map_or(1, Selector::size)))
            .filter(|entry| entry.selector().is_some_and(|selector| selector.matches(labels)))
    }

    fn shards(&self, role: Role) -> impl Iterator<Item = &'a Shard> + use<'a> {
        self.view.shards().iter().filter(move |shard| shard.kind.role == role && !shard.is_empty())
    }

    fn paid<I: Iterator>(&self, candidates: I, steps_each: usize) -> impl Iterator<Item = I::Item> {
        candidates.take_while(move |_| self.spend(steps_each))
    }
}
