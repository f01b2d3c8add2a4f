//! The patch that fills in an autoscaler's defaults: a guardrail's first, then its family's own.

use std::cell::LazyCell;

use super::{Engine, Occasion, Report, Write, guarding::is_made, guardrails::Choice, provisional, reading::Reading};
use crate::{
    document::{Field, Value},
    families::{Autoscaler, Extent, Filling, Patch},
    model::view::{Content, Entry, Origin, SharedView, View},
};

impl Engine {
    /// The patch, and the warnings that validation could no longer give.
    pub fn mutate(&self, write: &Write, view: Option<&SharedView>) -> (Option<Vec<u8>>, Report) {
        let &Write { kind, object, occasion, .. } = write;
        let mut report = Report::default();
        let entry = LazyCell::new(|| Entry::new(kind.api, object, Origin::Cluster, Content::Opaque));
        // The patch must not cure an error, or validation would never see it.
        let mut patch = Patch::new(|finding| {
            let cured = Report::new([finding], kind, &entry, &self.config, occasion);
            let is_error = cured.has_errors();
            if !is_error {
                report.append(cured);
            }
            !is_error
        });
        let settings = view.and_then(|view| kind.settings_in(&view.read()));
        let reading = Reading::of(kind, object, &self.config, settings, Extent::Defaults);
        if let Some(model) = reading.model
            && !object.is_being_deleted()
            && !reading.findings.is_past_limit()
        {
            if self.config.guardrails.has_defaults && !kind.reshaped_versions.contains(&object.api_version) {
                self.add_guardrail_defaults(write, &*model, view, &mut patch);
            }
            model.add_defaults(&mut patch);
        }
        (patch.into_json(), report)
    }

    fn add_guardrail_defaults(
        &self,
        write: &Write,
        model: &dyn Autoscaler,
        view: Option<&SharedView>,
        patch: &mut Patch,
    ) {
        let choice = match view {
            Some(view) => self.choose_guardrail(write.object, &view.read()),
            None => self.choose_guardrail(write.object, &View::default()),
        };
        let mut controls = model.controls(Origin::Cluster);
        if !matches!(choice, Choice::Undecided(_)) {
            provisional::reopen(write.object, &mut controls, patch);
        }
        match choice {
            Choice::Applies(guardrail) => {
                let mut fills = guardrail.fills(&controls);
                let by_family = fills.list.extract_if(.., |fill| fill.dial.filling == Filling::ByFamily);
                by_family.for_each(|fill| patch.overrule(&fill.dial.place, fill.json()));
                if fills.list.is_empty() || is_made(model) {
                    return;
                }
                // A patch could change what runs, as with a new Knative Revision. So an update that changes nothing
                // only gets back the values that the stored object has.
                if write.occasion == Occasion::Update
                    && let Some(old) = (write.old)()
                    && holds(template_or_spec(old.root()), template_or_spec(write.object.root))
                {
                    fills.list.retain(|fill| fill.dial.place.is_written_in(old.root()));
                }
                fills.additions().into_iter().for_each(|addition| patch.insert(addition));
            }
            Choice::Undecided(pending) if self.watches_cluster && view.is_none() => {
                provisional::mark(write.object, &controls, &pending, patch);
            }
            Choice::Undecided(_) | Choice::None => {}
        }
    }
}

/// Of a Knative Service, the traffic can change without a new Revision.
fn template_or_spec(object: Field) -> Field {
    let spec = object.get("spec");
    if spec.get("template").is_written() { spec.get("template") } else { spec }
}

/// Whether all that is written is stored already. What is stored also has the defaults of other webhooks.
fn holds(stored: Field, written: Field) -> bool {
    match (written.value(), stored.value()) {
        (Value::Absent, _) => true,
        (Value::Map, Value::Map | Value::Absent) => {
            let entries: foldhash::HashMap<_, _> = stored.entries().collect();
            let is_empty =
                |field: Field| field.is_absent() || (field.value() == Value::Map && field.value_count() == 1);
            written
                .entries()
                .all(|(key, value)| entries.get(key).map_or(is_empty(value), |stored| holds(*stored, value)))
        }
        (Value::List, Value::List) => {
            stored.items().count() == written.items().count()
                && stored.items().zip(written.items()).all(|(stored, written)| holds(stored, written))
        }
        (written, stored) => written == stored,
    }
}
