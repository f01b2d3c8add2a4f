//! Judges the write of a workload, a budget, a quota or a LimitRange by what it does to autoscalers.

use std::{cell::LazyCell, sync::Arc};

use super::{Engine, Occasion, Report, kept_values, reading::Reading};
use crate::{
    document::Document,
    families::{Extent, Intake, Kind},
    model::{
        finding::{Finding, Findings},
        kind::Role,
        known_kinds::RESOURCE_QUOTA,
        object::Object,
        view::{Entry, Origin, SharedView, Sight, View},
    },
    relations::{self, Change, SCALED_VALUE_RESET, Subject, Writer},
};

/// A create or update under review.
pub struct Write<'a> {
    pub kind: &'static Kind,
    pub object: &'a Object<'a>,
    pub occasion: Occasion,
    pub writer: Writer<'a>,
    /// Decodes the stored object of an update. Most reviews never need it.
    pub old: &'a dyn Fn() -> Option<Document>,
    /// Its `spec.replicas` alone, which is all that most deploys need of it.
    pub old_replicas: &'a dyn Fn() -> Option<i64>,
}

/// What a file does to the autoscalers of a cluster.
#[derive(Default)]
pub struct Effects {
    /// The faults that the other files would not bring about without it.
    pub own: Report,
    /// The new faults in which it may have a part.
    pub joint: Report,
    /// The stored autoscalers that were judged for it.
    pub autoscalers: Vec<Arc<Entry>>,
}

impl Engine {
    /// Warns of the faults that a write brings about.
    pub fn validate_write(&self, write: &Write, view: &SharedView) -> Report {
        let entry = self.entry_of(write.kind, write.object);
        let document = LazyCell::new(write.old);
        let old = LazyCell::new(|| self.stored_version(write, document.as_ref()));
        let view = view.read();
        let is_quota = *entry.kind == RESOURCE_QUOTA;
        let minimums = if is_quota { view.minimums_for_first_quota(&entry.namespace) } else { None };
        let after = Sight::with(&view, &entry, Some(&entry)).with_minimums(minimums.as_ref());
        let change = Change::new(write.object, &entry, after, self.quota_share.as_ref());
        let autoscalers = change.concerned_autoscalers();
        let mut findings = Findings::default();
        if !autoscalers.is_empty() {
            let resets = change
                .resets(&write.writer, write.old_replicas, || old.as_ref().map(|(object, entry)| (*object, &**entry)));
            findings.extend(resets.iter().map(|reset| reset.finding(write.object)));
        }
        let before = || match (write.occasion, &*old) {
            // The review was too large to hold the old object, and the view's copy has to do.
            (Occasion::Update, None) => Sight::from(&*view),
            (_, old) => Sight::with(&view, &entry, old.as_ref().map(|(_, entry)| entry)),
        };
        findings.append(change.new_faults(&autoscalers, before));
        Report::new(findings, write.kind, &entry, &self.config, write.occasion)
    }

    /// The patch that keeps what autoscalers have set in a workload, and the warnings that say so.
    pub fn keep_scaled_values(&self, write: &Write, view: &SharedView) -> (Option<Vec<u8>>, Report) {
        if !self.config.keeps_any_values() || write.kind.api.role != Role::Workload || write.object.is_being_deleted() {
            return Default::default();
        }
        let entry = self.entry_of(write.kind, write.object);
        let document = LazyCell::new(write.old);
        let old = LazyCell::new(|| self.stored_version(write, document.as_ref()));
        let view = view.read();
        let change = Change::new(write.object, &entry, Sight::with(&view, &entry, Some(&entry)), None);
        let mut resets = change
            .resets(&write.writer, write.old_replicas, || old.as_ref().map(|(object, entry)| (*object, &**entry)));
        resets.retain(|reset| {
            let is_let_through = [&entry, reset.autoscaler].iter().any(|it| it.metadata.ignores(&SCALED_VALUE_RESET));
            self.config.keeps_values_of(reset.autoscaler.kind) && !is_let_through
        });
        let patch = kept_values::patch(write.object, &mut resets);
        let notes = resets.iter().map(|reset| reset.kept_finding(write.object));
        (patch, Report::new(notes, write.kind, &entry, &self.config, write.occasion).into_notes())
    }

    /// Judges what an object from a file does to a cluster. `stored` is the cluster, and `view` has all files over it.
    pub fn effects(&self, kind: &Kind, object: &Object, entry: &Arc<Entry>, stored: &View, view: &View) -> Effects {
        let report = |findings: Vec<Finding>| Report::new(findings, kind, entry, &self.config, Occasion::AtRest);
        if kind.api.role == Role::Autoscaler {
            let around = relations::neighbourhood_of(entry, view);
            let subject = Subject::new(entry, &around, None);
            let lowered = subject
                .and_then(|it| relations::check_lowered_maximum(&it, &relations::neighbourhood_of(entry, stored)));
            return Effects { own: report(lowered.into_iter().collect()), ..Effects::default() };
        }
        if kind.intake != Intake::Reviewed && kind.api.role != Role::Workload {
            return Effects::default();
        }
        let change = || Change::new(object, entry, view.into(), self.quota_share.as_ref());
        let autoscalers = change().concerned_autoscalers();
        let old = relations::neighbourhood_of(entry, stored).get(&entry.reference());
        let new_faults = match old {
            Some(old) if old.content == entry.content => Findings::default(),
            _ => change().new_faults(&autoscalers, || stored.into()),
        };
        let needing_it = LazyCell::new(|| {
            let faults = change().new_faults(&autoscalers, || Sight::with(view, entry, old));
            faults.into_iter().map(|fault| fault.message).collect::<foldhash::HashSet<_>>()
        });
        let (own, joint): (Vec<_>, Vec<_>) =
            new_faults.into_iter().partition(|fault| needing_it.contains(&fault.message));
        Effects { own: report(own), joint: report(joint), autoscalers: autoscalers.into_iter().cloned().collect() }
    }

    fn stored_version<'a>(
        &self,
        write: &Write<'a>,
        document: Option<&'a Document>,
    ) -> Option<(Object<'a>, Arc<Entry>)> {
        let object = Object::new(document?.root(), write.object.namespace);
        Some((object, self.entry_of(write.kind, &object)))
    }

    fn entry_of(&self, kind: &'static Kind, object: &Object) -> Arc<Entry> {
        let content = Reading::of(kind, object, &self.config, None, Extent::Whole).take_content();
        Arc::new(Entry::new(kind.api, object, Origin::Cluster, content))
    }
}
