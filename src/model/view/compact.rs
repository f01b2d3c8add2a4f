//! Readies an entry for the view, where hundreds of thousands stay for long.

use super::entry::{Content, Entry};

/// The most labels, containers, amounts or claims that are kept of one object, so that none takes a megabyte.
const MAX_KEPT: usize = 1000;

impl Entry {
    /// For an entry from a file. Nothing is cut, and its fields keep their places in its document.
    pub fn compact_keeping_places(&mut self) {
        self.metadata.share();
        match &mut self.content {
            Content::Autoscaler(claims) => {
                let mut shared = (**claims).clone();
                shared.share();
                if shared.shared_nodes().eq(claims.shared_nodes()) {
                    **claims = shared;
                }
            }
            Content::Workload(workload) => workload.share(),
            _ => {}
        }
    }

    /// Not for an entry from a file: a shared field path no longer knows its place in the document.
    pub fn compact(&mut self) {
        self.metadata.share();
        if self.content.size() > MAX_KEPT {
            self.content = Content::TooLarge;
        }
        match &mut self.content {
            Content::Autoscaler(claims) => {
                claims.cut_to(MAX_KEPT);
                claims.share();
            }
            Content::Workload(workload) => workload.share(),
            _ => {}
        }
    }
}

impl Content {
    fn size(&self) -> usize {
        match self {
            Self::Workload(workload) => workload.size(),
            Self::ContainerRange(range) => range.defaults.amounts().len() + range.max.amounts().len(),
            Self::Quota(limits) => limits.len(),
            Self::DisruptionBudget(budget) => budget.selector.size(),
            Self::Namespace(labels) | Self::Settings(labels) => labels.len(),
            // An autoscaler is cut instead, since its rivals must still find it.
            _ => 0,
        }
    }
}
