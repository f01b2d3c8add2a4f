//! The shards of all kinds, and the lock under which a server shares them.

use std::sync::Arc;

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::{
    entry::{Content, Entry},
    minimums::Minimums,
    shard::{Coverage, Shard},
};
use crate::{
    model::{
        kind::{ApiKind, GroupKind, Role, Scope},
        known_kinds::{NAMESPACE, RESOURCE_QUOTA},
    },
    values::{Labels, Name},
};

#[derive(Clone, Debug, Default)]
pub struct View {
    shards: Vec<Shard>,
    pub(super) minimums: Minimums,
}

impl View {
    /// Returns the entry of the same name that it replaces.
    pub fn insert(&mut self, entry: Arc<Entry>) -> Option<Arc<Entry>> {
        let replaced = self.shard_mut(entry.kind).insert(Arc::clone(&entry));
        self.update_minimums(replaced.iter().chain([&entry]));
        replaced
    }

    pub fn remove(&mut self, kind: &'static ApiKind, namespace: &str, name: &str) -> Option<Arc<Entry>> {
        let removed = self.shard_mut(kind).remove(namespace, name);
        self.update_minimums(removed.iter());
        removed
    }

    /// Removes this very entry, which need have no name.
    pub fn remove_entry(&mut self, entry: &Arc<Entry>) {
        self.shard_mut(entry.kind).remove_entry(entry);
        self.update_minimums([entry].into_iter());
    }

    /// Swaps a kind's shard, and returns the old one.
    pub fn replace(&mut self, shard: Shard) -> Shard {
        let old = self.swap(shard);
        if let Some(minimums) = self.minimums_after_swap_of(old.kind) {
            self.minimums = minimums;
        }
        old
    }

    fn swap(&mut self, shard: Shard) -> Shard {
        std::mem::replace(self.shard_mut(shard.kind), shard)
    }

    /// `None` if the kind has no part in them.
    fn minimums_after_swap_of(&self, kind: &ApiKind) -> Option<Minimums> {
        (matches!(kind.role, Role::Workload | Role::Autoscaler) || *kind == RESOURCE_QUOTA).then(|| {
            let quotas = self.shard(&RESOURCE_QUOTA.group_kind()).into_iter().flat_map(Shard::entries);
            Minimums::of(self, quotas.map(|quota| &quota.namespace))
        })
    }

    /// The sums for a namespace that is about to get its first quota. Any other has them already.
    pub fn minimums_for_first_quota(&self, namespace: &Name) -> Option<Minimums> {
        (!self.minimums.cover(namespace)).then(|| Minimums::of(self, [namespace].into_iter()))
    }

    fn update_minimums<'a>(&mut self, changed: impl Iterator<Item = &'a Arc<Entry>>) {
        let mut minimums = std::mem::take(&mut self.minimums);
        changed.for_each(|entry| minimums.update(self, entry));
        self.minimums = minimums;
    }

    fn shard_mut(&mut self, kind: &'static ApiKind) -> &mut Shard {
        let at = self.shards.iter().position(|shard| std::ptr::eq(shard.kind, kind)).unwrap_or_else(|| {
            self.shards.push(Shard::new(kind, Coverage::Partial));
            self.shards.len() - 1
        });
        &mut self.shards[at]
    }

    pub fn shards(&self) -> &[Shard] {
        &self.shards
    }

    pub fn shard(&self, kind: &GroupKind) -> Option<&Shard> {
        self.shards.iter().find(|shard| shard.kind.is(kind))
    }

    pub fn namespace_labels(&self, name: &str) -> Option<&Labels> {
        let shard = self.shards.iter().find(|shard| std::ptr::eq(shard.kind, &NAMESPACE))?;
        if let Content::Namespace(labels) = &shard.get("", name)?.content { Some(labels) } else { None }
    }

    /// The data of a kind whose role is settings, if its object is there and valid.
    pub fn settings(&self, kind: &ApiKind) -> Option<Labels> {
        let Scope::OneObject { namespace, name } = kind.scope else { return None };
        match &self.shard(&kind.group_kind())?.get(namespace, name)?.content {
            Content::Settings(data) => Some(data.clone()),
            _ => None,
        }
    }
}

/// The view of a server: reviews read it while the watches write it.
#[derive(Clone, Debug, Default)]
pub struct SharedView(Arc<RwLock<View>>);

impl SharedView {
    /// Does not queue behind a waiting writer. That writer may be waiting for one slow review, and every other review
    /// would then wait for it too.
    pub fn read(&self) -> RwLockReadGuard<'_, View> {
        self.0.read_recursive()
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, View> {
        self.0.write()
    }

    /// As [`View::replace`], but reviews go on with the old sums while the new ones are added up.
    pub fn replace(&self, shard: Shard) -> Shard {
        let mut view = self.0.upgradable_read();
        let old = view.with_upgraded(|view| view.swap(shard));
        let minimums = view.minimums_after_swap_of(old.kind);
        let _dropped_outside_the_lock =
            minimums.map(|minimums| view.with_upgraded(|view| std::mem::replace(&mut view.minimums, minimums)));
        old
    }
}
