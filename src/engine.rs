//! Runs the rules on an object. The server, the command line and the watches all come through here.

pub mod catalog;
mod circumstances;
mod config;
mod kept_values;
mod limits;
mod manifest_rules;
mod old_faults;
mod reading;
mod report;
mod severity;
mod writes;

use std::sync::Arc;

pub use crate::relations::Writer;
pub use circumstances::{Circumstances, Occasion, RivalState};
pub use config::Config;
pub use manifest_rules::Manifest;
use reading::Reading;
pub use report::{Report, Ruling, SeenConflicts};
pub use writes::{Effects, Write};

use crate::{
    document::Document,
    families::{Autoscaler, Explanation, Extent, Kind, Patch, Question, check_metadata},
    model::{
        finding::{Finding, Findings},
        kind::Role,
        object::Object,
        view::{Content, Entry, Origin, SharedView, View},
    },
    relations::{self, OtherAutoscaler, Subject},
    values::{Factor, Labels, text},
};

#[derive(Debug, Default)]
pub struct Engine {
    pub config: Config,
    /// The part of each quota that autoscalers may fill, if not all of it.
    pub quota_share: Option<Factor>,
}

/// An object at rest, judged alone.
pub struct Inspection<'a> {
    pub entry: Arc<Entry>,
    pub report: Report,
    /// For an autoscaler that is within the limits.
    pub model: Option<Box<dyn Autoscaler + 'a>>,
}

impl Engine {
    /// The patch that fills in an object's defaults, and the warnings that validation could no longer give.
    pub fn mutate(&self, kind: &'static Kind, object: &Object, occasion: Occasion) -> (Option<Vec<u8>>, Report) {
        let mut report = Report::default();
        let entry = std::cell::LazyCell::new(|| Entry::new(kind.api, object, Origin::Cluster, Content::Opaque));
        // The patch must not cure an error, or validation would never see it.
        let mut patch = Patch::new(|finding| {
            let cured = Report::new([finding], kind, &entry, &self.config, occasion);
            let is_error = cured.has_errors();
            if !is_error {
                report.append(cured);
            }
            !is_error
        });
        let reading = Reading::of(kind, object, &self.config, None, Extent::Defaults);
        if let Some(model) = reading.model
            && !object.is_being_deleted()
            && !reading.findings.is_past_limit()
        {
            model.add_defaults(&mut patch);
        }
        (patch.into_json(), report)
    }

    /// Judges a write. Without a `view`, the object is judged alone. `old` decodes the stored object of an update, and
    /// is called only if there is an error to compare.
    pub fn validate(
        &self,
        kind: &'static Kind,
        object: &Object,
        occasion: Occasion,
        view: Option<&SharedView>,
        old: impl FnOnce() -> Option<Document>,
    ) -> Report {
        let Some((entry, findings)) = self.all_findings(kind, object, view) else { return Report::default() };
        let mut report = Report::new(findings, kind, &entry, &self.config, occasion);
        if report.has_errors()
            && let Some(old) = old()
            && let Some((_, old_findings)) = self.all_findings(kind, &Object::new(old.root(), object.namespace), view)
        {
            old_faults::mark(&mut report, old_findings, &self.config);
        }
        report
    }

    /// The verdict on a write of which only the start could be read. `cause` names the limit.
    pub fn too_large(&self, kind: &'static Kind, start: &Object, occasion: Occasion, cause: &str) -> Report {
        let finding = limits::too_large(start.spec(), cause);
        // A workload's size is none of our business.
        let rule = if kind.api.role == Role::Autoscaler { finding.rule } else { &relations::NOT_FULLY_EXAMINED };
        let entry = Entry::new(kind.api, start, Origin::Cluster, Content::TooLarge);
        Report::new([Finding { rule, ..finding }], kind, &entry, &self.config, occasion)
    }

    /// Judges an object alone, and makes its entry for the view. `settings` is from [`Kind::settings_in`].
    pub fn inspect<'a>(
        &'a self,
        kind: &'static Kind,
        object: &Object<'a>,
        settings: Option<Labels>,
        origin: Origin,
    ) -> Inspection<'a> {
        let mut reading = Reading::of(kind, object, &self.config, settings, Extent::Whole).checked(kind, object);
        if origin == Origin::File && reading.model.is_some() {
            check_metadata(object, &mut reading.findings);
        }
        let mut content = reading.take_content();
        if let Content::Autoscaler(claims) = &mut content {
            claims.shrink();
        }
        let mut entry = Entry::new(kind.api, object, origin, content);
        let report = Report::new(reading.findings, kind, &entry, &self.config, Occasion::AtRest);
        entry.own_findings = report.rulings().iter().map(|ruling| (ruling.finding.rule, ruling.severity())).collect();
        Inspection { entry: Arc::new(entry), report, model: reading.model }
    }

    /// Judges an entry at rest against the others in the view. `manifest` is given if it came from a file.
    pub fn relate(&self, kind: &Kind, entry: &Entry, manifest: Option<Manifest>, view: &View) -> Report {
        let mut findings = Findings::default();
        self.add_relations(entry, view, &mut findings);
        if let Some(manifest) = manifest {
            findings.extend(manifest_rules::duplicate_object(&manifest, entry));
            // What has a resourceVersion was exported from a cluster, where every workload has replicas.
            if kind.api.role == Role::Workload && manifest.object.metadata.get("resourceVersion").is_absent() {
                let neighbourhood = relations::neighbourhood_of(entry, view);
                findings.extend(relations::check_pinned_replicas(
                    entry,
                    manifest.object.spec().get("replicas"),
                    &neighbourhood,
                ));
            }
        }
        Report::new(findings, kind, entry, &self.config, Occasion::AtRest)
    }

    /// `None` for an object that is no autoscaler.
    pub fn explain(&self, inspection: &Inspection, view: &View, factor: Option<&Factor>) -> Option<Explanation> {
        let entry = &inspection.entry;
        if entry.kind.role != Role::Autoscaler {
            return None;
        }
        let Some(model) = &inspection.model else {
            let lines = vec!["Cannot be explained: it is past the size limits.".into()];
            return Some(Explanation { lines, ..Explanation::default() });
        };
        let neighbourhood = &relations::neighbourhood_of(entry, view);
        let mut explanation = model.explain(&Question { neighbourhood, factor });
        let subject = Subject::new(entry, neighbourhood, self.quota_share.as_ref());
        let others = subject.as_ref().map(relations::other_autoscalers).unwrap_or_default();
        for OtherAutoscaler { kind, name, target, writes } in &others {
            let what = if writes.is_empty() { "nothing".into() } else { text::listed(writes, "and") };
            explanation.say(format!("{kind}/{name} also acts on {target}, and writes {what}."));
        }
        if !others.is_empty() {
            explanation.detail("others", serde_json::to_value(others).unwrap_or_default());
        }
        Some(explanation)
    }

    /// `None` for a faultless object that has nothing to be compared with, which spares most reviews the entry.
    fn all_findings(
        &self,
        kind: &'static Kind,
        object: &Object,
        view: Option<&SharedView>,
    ) -> Option<(Entry, Findings)> {
        let settings = view.and_then(|view| kind.settings_in(&view.read()));
        let mut reading = Reading::of(kind, object, &self.config, settings, Extent::Whole).checked(kind, object);
        let has_relations = view.is_some() || reading.model.as_ref().is_some_and(|model| model.measures_own_pod());
        if !has_relations && reading.findings.as_slice().is_empty() {
            return None;
        }
        let content = if has_relations { reading.take_content() } else { Content::Opaque };
        let entry = Entry::new(kind.api, object, Origin::Cluster, content);
        // The lock is held for the relations alone, whose work is limited.
        match view {
            Some(view) => {
                let view = view.read();
                self.add_relations(&entry, &view, &mut reading.findings);
                let stored = relations::neighbourhood_of(&entry, &view);
                let subject = Subject::new(&entry, &stored, None);
                reading.findings.extend(subject.and_then(|it| relations::check_lowered_maximum(&it, &stored)));
            }
            None => self.add_relations(&entry, &View::default(), &mut reading.findings),
        }
        Some((entry, reading.findings))
    }

    fn add_relations(&self, entry: &Entry, view: &View, findings: &mut Findings) {
        let neighbourhood = relations::neighbourhood_of(entry, view);
        if let Some(subject) = Subject::new(entry, &neighbourhood, self.quota_share.as_ref()) {
            let mut related = Findings::default();
            relations::check(&subject, &mut related);
            findings.append(related);
        }
    }
}
