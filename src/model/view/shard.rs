//! The objects of one kind, and their index.

use std::sync::Arc;

use super::{
    entry::{Content, Entry, Origin},
    index::Index,
};
use crate::{
    model::{claims::Choice, kind::ApiKind},
    values::{Name, Selector},
};

/// How much of a kind the view holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// What some files hold. Others may hold more.
    Partial,
    /// All of it, from a synced watch.
    Complete,
    /// Nothing, because its watch does not work.
    Unsynced,
}

/// What an entry can be found by, within its namespace.
#[derive(Clone, Copy, Hash)]
pub enum IndexKey<'a> {
    Namespace,
    Name(&'a str),
    TargetName(&'a str),
    HpaName(&'a str),
    TemplateSource(&'a str),
    UsesAuthentication(&'a str),
    ApiGroup(&'a str),
    /// What follows the last dash in the name of an object from a file, if others refer to its kind.
    LastWord(&'a str),
    Label(&'a str, &'a str),
    PodLabel(&'a str, &'a str),
    /// A pair that the entry's selector requires.
    Selects(&'a str, &'a str),
    /// The entry's selector requires no particular pair.
    SelectsAny,
}

impl<'a> IndexKey<'a> {
    pub fn last_word(name: &'a str) -> Self {
        Self::LastWord(name.rsplit('-').next().unwrap_or(name))
    }
}

#[derive(Clone, Debug)]
pub struct Shard {
    pub kind: &'static ApiKind,
    pub coverage: Coverage,
    slots: Vec<Option<Arc<Entry>>>,
    free_slots: Vec<u32>,
    index: Index,
    selectors: usize,
}

impl Shard {
    pub fn new(kind: &'static ApiKind, coverage: Coverage) -> Self {
        Self { kind, coverage, slots: Vec::new(), free_slots: Vec::new(), index: Index::default(), selectors: 0 }
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.slots.iter().flatten()
    }

    pub fn get(&self, namespace: &str, name: &str) -> Option<&Arc<Entry>> {
        self.entry(self.slot_of(namespace, name)?)
    }

    /// Returns the entry of the same name that it replaces.
    pub fn insert(&mut self, entry: Arc<Entry>) -> Option<Arc<Entry>> {
        let replaced = if entry.is_named { self.remove(&entry.namespace, &entry.name) } else { None };
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let mut keys = fixed_keys(&entry);
        if let Some(selector) = entry.selector() {
            // Any one requirement would do. The emptiest keeps lookups short when all objects share some labels.
            match self.rarest_choice(&entry.namespace, selector, IndexKey::Selects) {
                Some((key, values)) => keys.extend(values.iter().map(|value| IndexKey::Selects(key, value))),
                None => keys.push(IndexKey::SelectsAny),
            }
            self.selectors += 1;
        }

        keys.into_iter().for_each(|key| self.index.insert((entry.namespace.as_str(), key), slot));
        self.slots[slot as usize] = Some(entry);
        replaced
    }

    pub(super) fn remove(&mut self, namespace: &str, name: &str) -> Option<Arc<Entry>> {
        self.vacate(self.slot_of(namespace, name)?)
    }

    /// Removes this very entry, which need have no name.
    pub(super) fn remove_entry(&mut self, entry: &Arc<Entry>) {
        let mut slots = self.bucket(&entry.namespace, IndexKey::Name(&entry.name)).iter().rev().copied();
        if let Some(slot) = slots.find(|slot| self.entry(*slot).is_some_and(|known| Arc::ptr_eq(known, entry))) {
            self.vacate(slot);
        }
    }

    fn vacate(&mut self, slot: u32) -> Option<Arc<Entry>> {
        let entry = self.slots[slot as usize].take()?;
        self.free_slots.push(slot);
        let mut keys = fixed_keys(&entry);
        if let Some(selector) = entry.selector() {
            keys.extend(
                selector
                    .choices()
                    .flat_map(|(key, values)| values.iter().map(move |value| IndexKey::Selects(key, value))),
            );
            keys.push(IndexKey::SelectsAny);
            self.selectors -= 1;
        }

        keys.into_iter().for_each(|key| self.index.remove((entry.namespace.as_str(), key), slot));
        Some(entry)
    }

    pub(super) fn in_namespace<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = &'a Arc<Entry>> {
        self.find(namespace, IndexKey::Namespace)
    }

    pub(super) fn holds_selectors(&self) -> bool {
        self.selectors > 0
    }

    pub(super) fn find<'a>(
        &'a self,
        namespace: &'a str,
        key: IndexKey<'_>,
    ) -> impl Iterator<Item = &'a Arc<Entry>> + use<'a> {
        self.bucket(namespace, key)
            .iter()
            .filter_map(|slot| self.entry(*slot))
            .filter(move |entry| entry.namespace == namespace)
    }

    /// The entries that meet the selector's rarest requirement. The caller tests the rest.
    pub(super) fn candidates<'a>(
        &'a self,
        namespace: &'a str,
        selector: &'a Selector,
        pair: fn(&'a str, &'a str) -> IndexKey<'a>,
    ) -> impl Iterator<Item = &'a Arc<Entry>> {
        let choice = self.rarest_choice(namespace, selector, pair);
        let keys = choice.into_iter().flat_map(move |(key, values)| values.iter().map(move |value| pair(key, value)));
        let unindexed = choice.is_none().then(|| self.find(namespace, IndexKey::Namespace));
        keys.flat_map(move |key| self.find(namespace, key)).chain(unindexed.into_iter().flatten())
    }

    fn rarest_choice<'a>(
        &self,
        namespace: &str,
        selector: &'a Selector,
        pair: fn(&'a str, &'a str) -> IndexKey<'a>,
    ) -> Option<(&'a str, &'a [Name])> {
        selector.choices().min_by_key(|(key, values)| {
            values.iter().map(|value| self.bucket(namespace, pair(key, value)).len()).sum::<usize>()
        })
    }

    fn slot_of(&self, namespace: &str, name: &str) -> Option<u32> {
        let is_it = |slot: &u32| {
            self.entry(*slot).is_some_and(|entry| entry.is_named && entry.name == name && entry.namespace == namespace)
        };
        self.bucket(namespace, IndexKey::Name(name)).iter().copied().find(is_it)
    }

    fn entry(&self, slot: u32) -> Option<&Arc<Entry>> {
        self.slots.get(slot as usize)?.as_ref()
    }

    fn bucket(&self, namespace: &str, key: IndexKey<'_>) -> &[u32] {
        self.index.slots((namespace, key))
    }
}

fn fixed_keys(entry: &Entry) -> Vec<IndexKey<'_>> {
    let mut keys = vec![IndexKey::Namespace, IndexKey::Name(&entry.name)];
    keys.extend(entry.hpa_name().map(IndexKey::HpaName));
    if let Some(Choice::Named(target)) = entry.claims().map(|claims| &claims.target.choice) {
        keys.push(IndexKey::TargetName(target));
    }
    // These serve guesses at what a name in a file means.
    if entry.origin == Origin::File {
        let authentications = entry.claims().into_iter().flat_map(|claims| claims.authentications());
        keys.extend(authentications.map(|used| IndexKey::UsesAuthentication(&used.name)));
        let is_referred_to = matches!(entry.content, Content::Workload(_) | Content::Authentication(_));
        keys.extend(is_referred_to.then(|| IndexKey::last_word(&entry.name)));
    }
    keys.extend(entry.api_group().map(IndexKey::ApiGroup));
    if let Some(workload) = entry.workload() {
        keys.extend(entry.template_source().map(|source| IndexKey::TemplateSource(&source.name)));

        keys.extend(workload.labels.iter().map(|(key, value)| IndexKey::Label(key, value)));
        keys.extend(workload.pod_labels.iter().map(|(key, value)| IndexKey::PodLabel(key, value)));
    }
    keys
}
