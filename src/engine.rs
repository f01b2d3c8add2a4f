//! Runs the rules on an object. The server, the command line and the watches all come through here.

pub mod catalog;
mod circumstances;
mod config;
mod explaining;
mod guarding;
mod guardrails;
mod kept_values;
mod limits;
mod manifest_rules;
mod mutation;
mod old_faults;
mod provisional;
mod reading;
mod report;
mod severity;
mod writes;

use std::sync::Arc;

pub use crate::relations::Writer;
pub use circumstances::{Circumstances, Occasion, RivalState};
pub use config::Config;
pub use explaining::maker_in;
pub use guarding::Defaulted;
use guarding::Vantage;
use guardrails::Choice;
pub use manifest_rules::{Manifest, Namesakes};
use reading::Reading;
pub use report::{Report, Ruling, SeenConflicts};
pub use writes::{Effects, Write};

use crate::{
    families::{self, Autoscaler, Extent, Intake, Kind, check_metadata},
    model::{
        finding::{Finding, Findings},
        kind::Role,
        object::Object,
        view::{Content, Entry, Origin, SharedView, Sight, View},
    },
    relations::{self, Subject},
    values::{Factor, Labels},
};

#[derive(Debug, Default)]
pub struct Engine {
    pub config: Config,
    /// The part of each quota that autoscalers may fill, if not all of it.
    pub quota_share: Option<Factor>,
    /// It serves with a view, so a review without one is a stranger's, or the first of two.
    pub watches_cluster: bool,
}

/// An object at rest, judged alone.
pub struct Inspection<'a> {
    pub entry: Arc<Entry>,
    pub report: Report,
    /// For an autoscaler that is within the limits.
    pub model: Option<Box<dyn Autoscaler + 'a>>,
}

impl Engine {
    /// The kinds that a view of a cluster needs.
    pub fn watched_kinds(&self) -> impl Iterator<Item = &'static Kind> + use<> {
        let needs_namespaces = self.config.guardrails.read_namespace_labels;
        families::kinds().filter(move |kind| {
            kind.intake >= Intake::Watched || (needs_namespaces && kind.api.role == Role::Namespace)
        })
    }

    /// Judges the write of an autoscaler. Without a `view`, it is judged alone. The stored object is decoded only if
    /// there is an error to compare.
    pub fn validate(&self, write: &Write, view: Option<&SharedView>) -> Report {
        let &Write { kind, object, occasion, .. } = write;
        let vantage = Vantage {
            is_blinkered: self.watches_cluster && view.is_none(),
            may_be_controller: write.writer.service_account().is_some(),
        };
        let Some((entry, findings)) = self.all_findings(kind, object, view, vantage) else { return Report::default() };
        let mut report = Report::new(findings, kind, &entry, &self.config, occasion);
        if report.has_errors()
            && let Some(old) = (write.old)()
            && let Some((old_entry, old_findings)) =
                self.all_findings(kind, &Object::new(old.root(), object.namespace), view, vantage)
        {
            old_faults::mark(&mut report, old_findings, &self.config);
            guardrails::excuse_lesser_breaches(&mut report, &old_entry, &entry);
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
            reading.findings.extend(manifest_rules::misspelt_kind(kind, object));
        }
        let mut entry = Entry::new(kind.api, object, origin, reading.take_content());
        if origin == Origin::Cluster {
            entry.compact();
        }
        entry.guarded = reading.model.as_ref().and_then(|model| self.guarded(object, &**model, None));
        let report = Report::new(reading.findings, kind, &entry, &self.config, Occasion::AtRest);
        entry.own_findings = report.rulings().iter().map(|ruling| (ruling.finding.rule, ruling.severity())).collect();
        Inspection { entry: Arc::new(entry), report, model: reading.model }
    }

    /// Judges an entry at rest against the others in the view. `manifest` is given if it came from a file.
    pub fn relate(&self, kind: &Kind, entry: &Entry, manifest: Option<Manifest>, view: &View) -> Report {
        let mut findings = Findings::default();
        self.judge_guardrails(kind, entry, view, Vantage::default(), &mut findings);
        let own_target = manifest.and_then(|manifest| manifest.own_target);
        let sight = own_target.map_or(view.into(), |target| Sight::with(view, target, Some(target)));
        self.add_relations(entry, sight, &mut findings);
        if let Some(manifest) = manifest {
            findings.extend(manifest.namesakes.and_then(|it| manifest_rules::duplicate_object(&it, entry)));
            if let Some(replicas) = manifest.pinned_replicas {
                let neighbourhood = relations::neighbourhood_of(entry, view);
                findings.extend(relations::check_pinned_replicas(entry, replicas, &neighbourhood));
            }
        }
        Report::new(findings, kind, entry, &self.config, Occasion::AtRest)
    }

    /// `None` for a faultless object that has nothing to be compared with, which spares most reviews the entry.
    fn all_findings(
        &self,
        kind: &'static Kind,
        object: &Object,
        view: Option<&SharedView>,
        vantage: Vantage,
    ) -> Option<(Entry, Findings)> {
        let settings = view.and_then(|view| kind.settings_in(&view.read()));
        let mut reading = Reading::of(kind, object, &self.config, settings, Extent::Whole).checked(kind, object);
        // The lock is held for the guardrails and the relations alone, whose work is limited.
        let (lock, no_view) = (view.map(SharedView::read), View::default());
        let seen = lock.as_deref().unwrap_or(&no_view);
        let guarded = reading.model.as_deref().filter(|_| !self.config.guardrails.is_empty()).and_then(|model| {
            match self.choose_guardrail(object, seen) {
                Choice::Applies(guardrail) => self.guarded(object, model, Some(guardrail)),
                Choice::Undecided(_) if !vantage.is_blinkered => self.guarded(object, model, None),
                Choice::Undecided(_) | Choice::None => None,
            }
        });
        let measures_own_pod = || reading.model.as_ref().is_some_and(|model| model.measures_own_pod());
        let has_relations = view.is_some() || guarded.is_some() || measures_own_pod();
        if !has_relations && reading.findings.as_slice().is_empty() {
            return None;
        }
        let content = if has_relations { reading.take_content() } else { Content::Opaque };
        let entry = Entry { guarded, ..Entry::new(kind.api, object, Origin::Cluster, content) };
        self.judge_guardrails(kind, &entry, seen, vantage, &mut reading.findings);
        self.add_relations(&entry, seen.into(), &mut reading.findings);
        let stored = relations::neighbourhood_of(&entry, seen);
        let subject = Subject::new(&entry, &stored, None);
        reading.findings.extend(subject.and_then(|it| relations::check_lowered_maximum(&it, &stored)));
        Some((entry, reading.findings))
    }

    fn add_relations(&self, entry: &Entry, sight: Sight, findings: &mut Findings) {
        let neighbourhood = relations::neighbourhood_of(entry, sight);
        if let Some(subject) = Subject::new(entry, &neighbourhood, self.quota_share.as_ref()) {
            let mut related = Findings::default();
            relations::check(&subject, &mut related);
            findings.append(related);
        }
    }
}
