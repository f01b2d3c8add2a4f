//! The shards of all kinds, and the lock under which a server shares them.

use std::sync::Arc;

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::{
    entry::{Content, Entry},
    minimums::Minimums,
    shard::{Coverage, Shard},
};
use crate::{
    model::kind::{ApiKind, GroupKind, Scope},
    values::Labels,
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

    /// Swaps a kind's shard, and returns the old one for the caller to drop outside any lock.
    pub fn replace(&mut self, shard: Shard) -> Shard {
        let kind = shard.kind;
        let old = std::mem::replace(self.shard_mut(kind), shard);
        let mut minimums = std::mem::take(&mut self.minimums);
        let new = self.shards.iter().filter(|shard| std::ptr::eq(shard.kind, kind)).flat_map(Shard::entries);
        old.entries().chain(new).for_each(|changed| minimums.update(self, changed));
        self.minimums = minimums;
        old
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
}
