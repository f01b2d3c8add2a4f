//! The other autoscalers that one rule finds fault with.

use std::sync::Arc;

use super::{lineage::Lineage, subject::Subject};
use crate::model::{claims::HpaRole, view::Entry};

/// Telling rivals apart takes quadratic time, so a rule keeps only so many.
const MAX_RIVALS: usize = 32;

/// Each rival with what the rule knows of it.
pub struct Rivals<'a, T> {
    found: Vec<(&'a Arc<Entry>, T)>,
    has_overflowed: bool,
}

impl<T> Default for Rivals<'_, T> {
    fn default() -> Self {
        Self { found: Vec::new(), has_overflowed: false }
    }
}

impl<'a, T> Rivals<'a, T> {
    pub fn add(&mut self, rival: &'a Arc<Entry>, detail: T) {
        if self.found.len() < MAX_RIVALS {
            self.found.push((rival, detail));
        } else {
            self.has_overflowed = true;
        }
    }

    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    pub fn joined(mut self, other: Self) -> Self {
        self.found.extend(other.found);
        Self { has_overflowed: self.has_overflowed || other.has_overflowed, ..self }
    }

    /// One object for each autoscaler, the one that somebody wrote, and none for the subject's own.
    pub fn distinct(self, subject: &Subject<'a>) -> Vec<(&'a Arc<Entry>, T)> {
        let mut rivals = self.found;
        if self.has_overflowed {
            subject.has_unjudged_rivals.set(true);
        }
        if rivals.is_empty() {
            return rivals;
        }
        rivals.sort_by_key(|(rival, _)| {
            let is_made = rival.claims().is_some_and(|claims| claims.maker.is_some());
            let is_hpa = rival.claims().is_some_and(|claims| matches!(claims.hpa, Some(HpaRole::Is { .. })));
            (is_made, is_hpa, rival.kind.kind, &rival.name)
        });
        let mut known = vec![Lineage::of(subject.entry, subject.neighbourhood)];
        rivals.retain(|(rival, _)| {
            let lineage = Lineage::of(rival, subject.neighbourhood);
            let is_new = !known.iter().any(|other| other.is_one_with(&lineage));
            known.push(lineage);
            is_new
        });
        rivals
    }
}
