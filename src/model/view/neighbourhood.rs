//! One namespace of the view, as the rules about one subject may search it.

use std::{cell::Cell, sync::Arc};

use super::{
    entry::{ApiService, Content, DisruptionBudget, Entry, Origin},
    minimums::{Minimums, QuotaKey},
    shard::{Coverage, IndexKey, Shard},
    store::View,
};
use crate::{
    model::{
        claims::{Choice, Claims, Target},
        kind::{ApiKind, GroupKind, Reference, Role, Scope},
        known_kinds::{API_SERVICE, CUSTOM_RESOURCE_DEFINITION},
        workload::Workload,
    },
    values::{Labels, Quantity, Selector, names},
};

/// A view, perhaps with one object as it is about to be, or as it was.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    view: &'a View,
    overlay: Option<Overlay<'a>>,
    minimums: &'a Minimums,
}

#[derive(Clone, Copy)]
struct Overlay<'a> {
    /// The view's own copy of this object is hidden.
    object: &'a Entry,
    version: Option<&'a Arc<Entry>>,
}

impl<'a> Sight<'a> {
    /// Sees `version` in place of what the view holds of `object`, which is no autoscaler. `None` hides it.
    pub fn with(view: &'a View, object: &'a Entry, version: Option<&'a Arc<Entry>>) -> Self {
        Self { overlay: Some(Overlay { object, version }), ..view.into() }
    }

    /// Takes these sums in place of the view's, if there are any.
    pub fn with_minimums(self, minimums: Option<&'a Minimums>) -> Self {
        Self { minimums: minimums.unwrap_or(self.minimums), ..self }
    }
}

impl<'a> From<&'a View> for Sight<'a> {
    fn from(view: &'a View) -> Self {
        Self { view, overlay: None, minimums: &view.minimums }
    }
}

/// Every search and comparison is paid for in steps, so that no set of objects can make a judgement slow. A usual
/// autoscaler needs about twenty. Whoever runs the rules must say so if the steps ran out.
pub struct Neighbourhood<'a> {
    view: &'a View,
    overlay: Option<Overlay<'a>>,
    minimums: &'a Minimums,
    namespace: &'a str,
    /// `None` once something was left unexamined.
    steps_left: Cell<Option<usize>>,
}

impl<'a> Neighbourhood<'a> {
    pub fn new(sight: impl Into<Sight<'a>>, namespace: &'a str, steps: usize) -> Self {
        let Sight { view, overlay, minimums } = sight.into();
        Self { view, overlay, minimums, namespace, steps_left: Cell::new(Some(steps)) }
    }

    pub fn steps_left(&self) -> usize {
        self.steps_left.get().unwrap_or(0)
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
        let shard = self.view.shard(kind).filter(|shard| !matches!(shard.kind.scope, Scope::OneObject { .. }));
        match shard.map(|shard| shard.coverage) {
            Some(Coverage::Complete) if !names::is_dns_label(self.namespace) => Coverage::Partial,
            coverage => coverage.unwrap_or(Coverage::Partial),
        }
    }

    pub fn role(&self, kind: &GroupKind) -> Option<Role> {
        self.view.shard(kind).map(|shard| shard.kind.role)
    }

    pub fn get(&self, reference: &Reference) -> Option<&'a Arc<Entry>> {
        self.named(self.view.shard(&reference.kind)?, &reference.name)
    }

    pub fn is_known_to_lack(&self, reference: &Reference) -> bool {
        self.get(reference).is_none() && self.coverage(&reference.kind) == Coverage::Complete
    }

    /// Every object of a kind. Meant for kinds that have few, such as quotas.
    pub fn all(&self, kind: &'static ApiKind) -> impl Iterator<Item = &'a Arc<Entry>> {
        let entries = self.shard_of(kind).flat_map(|shard| self.find(shard, IndexKey::Namespace));
        self.paid(entries, 1).inspect(|entry| self.note_if_unread(entry))
    }

    /// For a write that concerns each of them.
    pub fn all_autoscalers(&self) -> impl Iterator<Item = &'a Arc<Entry>> {
        self.autoscalers(IndexKey::Namespace)
    }

    /// The workloads of any kind that have this name.
    pub fn workloads_named(&self, name: &str) -> impl Iterator<Item = &'a Arc<Entry>> {
        self.shards(Role::Workload).filter_map(move |shard| self.named(shard, name))
    }

    /// The authentications of any kind that have this name.
    pub fn authentications_named(&self, name: &str) -> impl Iterator<Item = &'a Arc<Entry>> {
        let named = self.shards(Role::Autoscaler).filter_map(move |shard| self.named(shard, name));
        named.filter(|entry| matches!(entry.content, Content::Authentication(_)))
    }

    /// The autoscalers from files that name an authentication.
    pub fn users_of_authentication(&self, authentication: &Reference) -> impl Iterator<Item = &'a Arc<Entry>> {
        let uses_it = move |claims: &Claims| claims.authentications().any(|used| used == authentication);
        self.autoscalers(IndexKey::UsesAuthentication(&authentication.name))
            .filter(move |entry| entry.claims().is_some_and(uses_it))
    }

    /// Some objects of a kind, for a guess at what a name means: those that end in its last word, and the first few.
    pub fn objects_like(&self, reference: &Reference) -> impl Iterator<Item = &'a Arc<Entry>> {
        const MAX_OF_EACH: usize = 256;
        let keys = [IndexKey::last_word(&reference.name), IndexKey::Namespace];
        let shard = self.view.shard(&reference.kind).into_iter();
        shard.flat_map(move |shard| keys.into_iter().flat_map(|key| self.find(shard, key).take(MAX_OF_EACH)))
    }

    /// The workloads that run this one's pod template.
    pub fn borrowers_of(&self, workload: &Reference) -> impl Iterator<Item = &'a Arc<Entry>> {
        let key = IndexKey::TemplateSource(&workload.name);
        let candidates = self.shards(Role::Workload).flat_map(move |shard| self.find(shard, key));
        self.paid(candidates, 1).filter(move |entry| entry.template_source() == Some(workload))
    }

    /// The workload whose pod template this one runs: as a rule, itself.
    pub fn template_of(&self, workload: &'a Arc<Entry>) -> Option<&'a Arc<Entry>> {
        workload.template_source().map_or(Some(workload), |source| self.get(source))
    }

    /// What the workloads take of a quota at their fewest replicas, at the least.
    pub fn sums_of_minimums(&self, without: Option<&'a Entry>) -> impl Fn(QuotaKey) -> Quantity + use<'a> {
        let sight = Sight { view: self.view, overlay: self.overlay, minimums: self.minimums };
        let changed = self.overlay.map(|overlay| overlay.object).filter(|object| object.kind.role == Role::Workload);
        self.minimums.sums(sight, self.namespace, without, changed)
    }

    /// The versions of a metrics API.
    pub fn api_services(&self, group: &str) -> impl Iterator<Item = (&'a Arc<Entry>, &'a ApiService)> {
        self.in_api_group(&API_SERVICE, group).filter_map(|entry| match &entry.content {
            Content::MetricsApi(service) => Some((entry, &**service)),
            _ => None,
        })
    }

    /// Whether a custom kind has the scale subresource, if we see its definition. A file outranks the cluster.
    pub fn has_scale(&self, kind: &GroupKind) -> Option<bool> {
        let definitions = self.in_api_group(&CUSTOM_RESOURCE_DEFINITION, &kind.group);
        let answers = definitions.filter_map(|entry| match &entry.content {
            Content::CustomKind(custom) if custom.kind == *kind => {
                Some((entry.origin == Origin::File, custom.has_scale))
            }
            _ => None,
        });
        answers.max().map(|(_, has_scale)| has_scale)
    }

    /// For an entry whose content a rule is about to use.
    pub fn note_if_unread(&self, entry: &Entry) {
        if matches!(entry.content, Content::TooLarge) {
            self.give_up();
        }
    }

    /// The workloads that a target names or selects.
    pub fn workloads_of(&self, target: &'a Target) -> impl Iterator<Item = (&'a Arc<Entry>, &'a Workload)> {
        let shard = self.view.shard(&target.kind);
        let (named, selector) = match &target.choice {
            Choice::Named(name) => (shard.and_then(|shard| self.named(shard, name)), None),
            Choice::Labelled(selector) => (None, Some(selector)),
        };
        let selected = shard.zip(selector).into_iter().flat_map(|(shard, selector)| {
            let candidates = self.overlaid(shard, shard.candidates(self.namespace, selector, IndexKey::Label));
            self.paid(candidates, selector.size())
        });
        let workloads = named.into_iter().chain(selected).filter_map(|entry| Some((entry, entry.workload()?)));
        workloads.filter(move |(_, workload)| selector.is_none_or(|selector| selector.matches(&workload.labels)))
    }

    /// The workloads of any kind whose pods match.
    pub fn workloads_with_pods(&self, selector: &'a Selector) -> impl Iterator<Item = &'a Arc<Entry>> {
        let shards = self.shards(Role::Workload);
        let candidates = shards
            .flat_map(|shard| self.overlaid(shard, shard.candidates(self.namespace, selector, IndexKey::PodLabel)));
        // One that borrows its template is found as the workload that holds it.
        let matches =
            |workload: &Workload| workload.template_source.is_none() && selector.matches(&workload.pod_labels);
        self.paid(candidates, selector.size()).filter(move |entry| entry.workload().is_some_and(matches))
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
            Content::DisruptionBudget(budget) => Some((entry, &**budget)),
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
        by_name.chain(by_labels).filter(|entry| entry.claims().is_some_and(|claims| *claims.target.kind == object.kind))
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
        let may_hold = |shard: &Shard| shard.holds_selectors() || self.overlay_on(shard).is_some();
        let shards = self.shards(role).filter(move |shard| may_hold(shard) && self.spend(labels.len()));
        let candidates = shards.flat_map(|shard| {
            let keys = labels.iter().map(|(key, value)| IndexKey::Selects(key, value)).chain([IndexKey::SelectsAny]);
            self.overlaid(shard, keys.flat_map(|key| shard.find(self.namespace, key)))
        });
        candidates
            .take_while(|entry| self.spend(entry.selector().map_or(1, Selector::size)))
            .filter(|entry| entry.selector().is_some_and(|selector| selector.matches(labels)))
    }

    fn in_api_group(&self, kind: &'static ApiKind, group: &str) -> impl Iterator<Item = &'a Arc<Entry>> {
        let candidates = self.shard_of(kind).flat_map(move |shard| shard.find("", IndexKey::ApiGroup(group)));
        self.paid(candidates, 1).filter(move |entry| entry.api_group() == Some(group))
    }

    fn shards(&self, role: Role) -> impl Iterator<Item = &'a Shard> {
        let is_worth_a_search = |shard: &Shard| !shard.is_empty() || self.overlay_on(shard).is_some();
        self.view.shards().iter().filter(move |shard| shard.kind.role == role && is_worth_a_search(shard))
    }

    fn shard_of(&self, kind: &'static ApiKind) -> impl Iterator<Item = &'a Shard> + use<'a> {
        self.view.shards().iter().filter(move |shard| std::ptr::eq(shard.kind, kind))
    }

    fn named(&self, shard: &'a Shard, name: &str) -> Option<&'a Arc<Entry>> {
        let candidates = shard.get(self.namespace_in(shard), name).into_iter();
        self.overlaid(shard, candidates).find(|entry| entry.is_named && entry.name == name)
    }

    fn find(&self, shard: &'a Shard, key: IndexKey) -> impl Iterator<Item = &'a Arc<Entry>> + use<'a> {
        self.overlaid(shard, shard.find(self.namespace_in(shard), key))
    }

    fn namespace_in(&self, shard: &Shard) -> &'a str {
        if shard.kind.scope == Scope::Cluster { "" } else { self.namespace }
    }

    /// The overlay is in no index, so it is a candidate in every search of its kind.
    fn overlaid<I>(&self, shard: &Shard, candidates: I) -> impl Iterator<Item = &'a Arc<Entry>> + use<'a, I>
    where
        I: Iterator<Item = &'a Arc<Entry>>,
    {
        let overlay = self.overlay_on(shard);
        let stored = candidates.filter(move |entry| overlay.is_none_or(|overlay| !entry.is_version_of(overlay.object)));
        overlay.and_then(|overlay| overlay.version).into_iter().chain(stored)
    }

    fn overlay_on(&self, shard: &Shard) -> Option<Overlay<'a>> {
        self.overlay.filter(|overlay| std::ptr::eq(overlay.object.kind, shard.kind))
    }

    fn paid<I: Iterator>(&self, candidates: I, steps_each: usize) -> impl Iterator<Item = I::Item> {
        candidates.take_while(move |_| self.spend(steps_each))
    }
}
