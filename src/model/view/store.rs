//! The shards of all kinds, and the lock under which a server shares them.

use std::sync::Arc;

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::{
    entry::Content,
    shard::{Coverage, Shard},
};
use crate::{
    model::kind::{ApiKind, GroupKind, Scope},
    values::Labels,
};

#[derive(Debug, Default)]
pub struct View {
    shards: Vec<Shard>,
}

impl View {
    /// Swaps a kind's shard, and returns the old one for the caller to drop outside any lock.
    pub fn replace(&mut self, shard: Shard) -> Shard {
        std::mem::replace(self.shard_mut(shard.kind), shard)
    }

    pub fn shard_mut(&mut self, kind: &'static ApiKind) -> &mut Shard {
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
