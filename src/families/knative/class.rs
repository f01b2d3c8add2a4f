//! Who scales a Revision.

use indoc::indoc;

use crate::{
    document::Field,
    families::reader::unknown_value,
    model::{
        finding::{Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
    values::text::{self, quoted},
};

pub const KPA_CLASS: &str = "kpa.autoscaling.knative.dev";
pub const HPA_CLASS: &str = "hpa.autoscaling.knative.dev";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Kpa,
    Hpa,
    /// A third party's, or one that we cannot read.
    Other,
}

/// What turns the annotations into a replica count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scaler {
    /// Knative's own autoscaler.
    Kpa,
    /// An HPA that Knative derives.
    Hpa,
    /// A ScaledObject that Knative's KEDA extension derives. It serves the hpa class in place of the usual controller,
    /// and only its annotations tell us that it is there.
    KedaExtension,
    /// Nothing of Knative's: a third party's class, or a ScaledObject that the user brings to the extension.
    Others,
}

pub static UNSERVED_CLASS: Rule = Rule {
    id: "unserved-class",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "Knative's `class` annotation is empty, or looks like a misspelling of the kpa or hpa class.",
    why: "Knative leaves an unknown class to a third party's autoscaler. There is none, so the Revision never becomes \
        ready.",
    bad: indoc! {"
        kind: Service
        spec:
          template:
            metadata:
              annotations: {autoscaling.knative.dev/class: kpa}
    "},
    good: indoc! {"
        kind: Service
        spec:
          template:
            metadata:
              annotations: {autoscaling.knative.dev/class: kpa.autoscaling.knative.dev}
    "},
};

/// For a class annotation that names neither of Knative's two.
pub fn check_annotation(field: Field, name: &str, findings: &Findings) -> Option<Finding> {
    if name.ends_with(".knative.dev") {
        return Some(unknown_value(field, name, &[KPA_CLASS, HPA_CLASS], findings));
    }
    unserved_class(field, name)
}

/// For a name that is not one of Knative's two classes.
pub fn unserved_class(field: Field, name: &str) -> Option<Finding> {
    let short = [KPA_CLASS, HPA_CLASS].into_iter().find(|known| known[..3].eq_ignore_ascii_case(name.trim()));
    let meant =
        short.or_else(|| text::nearest(name, [KPA_CLASS, HPA_CLASS])).or(name.is_empty().then_some(KPA_CLASS))?;
    let message = format!(
        "Knative leaves the class {} to a third party's autoscaler, so the Revision will never become ready",
        quoted(name)
    );
    Some(Finding::new(&UNSERVED_CLASS, field, message, "").meaning_value(Some(meant)))
}
