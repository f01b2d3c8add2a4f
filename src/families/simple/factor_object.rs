//! A policy's `scaleFactorObject`: where it reads its ratio.

use indoc::indoc;

use super::{factor::PUBLISHED_AT, path::PolicyPath};
use crate::{
    document::Field,
    families::{
        names::check_api_version,
        reader::{Given, Reader, record},
    },
    model::{
        finding::Finding,
        kind::{GroupKind, Reference},
        rule::{Reach, Rule, Severity},
    },
    values::text::quoted,
};

pub static INCOMPLETE_SCALE_FACTOR: Rule = Rule {
    id: "incomplete-scale-factor",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A policy's `scaleFactorObject` has no `name` or no `field`.",
    why: "The controller cannot read a scale factor, so the policy never changes anything.",
    bad: indoc! {r#"
        kind: SimpleAutoScaler
        spec:
          policy:
          - scaleFactorObject: {name: load, field: ""}
    "#},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - scaleFactorObject: {name: load, field: status.scaleFactor}
    "},
};

pub static FOREIGN_SCALE_FACTOR: Rule = Rule {
    id: "foreign-scale-factor",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A policy's `scaleFactorObject` names a namespace other than the autoscaler's.",
    why: "The controller ignores that namespace, and looks in the autoscaler's own.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        metadata: {namespace: shop}
        spec:
          policy:
          - scaleFactorObject: {name: load, namespace: metrics}
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        metadata: {namespace: shop}
        spec:
          policy:
          - scaleFactorObject: {name: load}
    "},
};

/// A part is `None` if it is absent, faulty or unknown.
#[derive(Clone, Copy)]
pub struct FactorObject<'a> {
    api_version: Option<&'a str>,
    kind: Option<&'a str>,
    pub name: Field<'a>,
    /// Whether its path is where a RecommendationScaleFactor publishes.
    pub reads_published: bool,
}

impl<'a> FactorObject<'a> {
    pub fn read(field: Field<'a>, own_namespace: Option<&str>, reader: &mut Reader) -> Option<Self> {
        let effect = "the controller cannot read a scale factor and stops";
        if !reader.require(field, effect) {
            return None;
        }
        record!(reader, field => { api_version: "apiVersion", path: "field", kind: "kind", name: "name", namespace: "namespace" });
        let api_version = reader
            .required_text(api_version, effect)
            .filter(|text| check_api_version(api_version, text, &mut reader.findings));
        let kind = reader.required_text(kind, effect);
        let mut read_part = |part: Field<'a>, help: &'static str| {
            let text = reader.text(part).non_empty();
            if text.is_absent() {
                let message = format!("{} is missing, so no factor is read and the policy changes nothing", part.key());
                reader.add(Finding::new(&INCOMPLETE_SCALE_FACTOR, part, message, help));
            }
            text.known()
        };
        read_part(name, "name the object that publishes the factor");
        let path_text = read_part(path, "name its field, such as status.scaleFactor");
        let reads_published = path_text == Some(PUBLISHED_AT);
        if !reads_published && let Some(text) = path_text {
            PolicyPath::read(path, text, &mut reader.findings);
        }
        if let (Given::Known(written), Some(own)) = (reader.text(namespace).non_empty(), own_namespace)
            && written != own
        {
            let message =
                format!("the namespace {} is ignored, and the factor is read in {}", quoted(written), quoted(own));
            let help = "keep the factor object in the autoscaler's namespace";
            reader.add(Finding::new(&FOREIGN_SCALE_FACTOR, namespace, message, help));
        }
        Some(Self { api_version, kind, name, reads_published })
    }

    pub fn reference(&self) -> Option<Reference> {
        let name = self.name.text().filter(|name| !name.is_empty())?;
        Some(Reference { kind: GroupKind::new(self.api_version?, self.kind?), name: name.into() })
    }
}
