//! Reads one object through its family, within the size limits, and runs the rules that need no other object.

use super::{catalog, config::Config, limits, manifest_rules};
use crate::{
    families::{Autoscaler, Extent, Inputs, Kind, Read, Reader},
    model::{finding::Findings, kind::Role, object::Object, view::Content},
    values::Labels,
};

pub struct Reading<'a> {
    pub model: Option<Box<dyn Autoscaler + 'a>>,
    /// For an object without a model.
    content: Content,
    pub findings: Findings,
}

impl<'a> Reading<'a> {
    pub fn of(
        kind: &'static Kind,
        object: &Object<'a>,
        config: &'a Config,
        settings: Option<Labels>,
        extent: Extent,
    ) -> Self {
        let mut reader = Reader::default();
        if let Some(finding) = limits::too_many_values(kind.api.role, object) {
            // A workload's size is none of our business. Its autoscaler is told that it was not examined.
            reader.findings.extend((kind.api.role == Role::Autoscaler).then_some(finding));
            return Self { model: None, content: Content::TooLarge, findings: reader.findings };
        }
        let (model, content) = match kind.read {
            Read::Autoscaler(read) => {
                let inputs = Inputs {
                    kind: kind.api,
                    defaults: &config.defaults,
                    extra_trigger_types: &config.extra_trigger_types,
                    settings,
                    extent,
                };
                (Some(read(object, inputs, &mut reader)), Content::Opaque)
            }
            Read::Content(read) => (None, read(object, &mut reader)),
        };
        Self { model, content, findings: reader.findings }
    }

    /// Adds the findings of the model's rules, and of those that hold for every autoscaler.
    pub fn checked(mut self, kind: &Kind, object: &Object) -> Self {
        if let Some(model) = &self.model {
            model.check(&mut self.findings);
            if kind.reshaped_versions.contains(&object.api_version) {
                self.findings = Findings::default();
            }
            self.findings.extend(manifest_rules::unserved_api_version(kind, object));
            manifest_rules::check_ignored_rules(object, || catalog::rules().map(|rule| rule.id), &mut self.findings);
        }
        if self.findings.is_past_limit() {
            self = Self { model: None, content: Content::TooLarge, findings: Findings::default() };
            self.findings.add(limits::too_many_findings(object));
        }
        self
    }

    /// What the view keeps of the object.
    pub fn take_content(&mut self) -> Content {
        match &self.model {
            Some(model) => model.content(),
            None => std::mem::replace(&mut self.content, Content::Opaque),
        }
    }
}
