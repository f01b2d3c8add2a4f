//! The faults of a manifest as such, whatever its family.

use std::sync::Arc;

use indoc::indoc;

use crate::{
    families::{Kind, UNKNOWN_VALUE},
    model::{
        finding::{Finding, Findings},
        metadata::{IGNORE_ANNOTATION, ignored_rule_ids},
        object::Object,
        rule::{Reach, Rule, Severity},
        view::Entry,
    },
    values::{
        FieldPath,
        text::{self, quoted},
    },
};

/// An object as a file has it.
#[derive(Clone, Copy)]
pub struct Manifest<'a> {
    pub namesakes: Option<Namesakes<'a>>,
    /// A workload's `spec.replicas`, if a person wrote it.
    pub pinned_replicas: Option<&'a FieldPath>,
    /// The copy of its target in the same file, which counts in place of any other.
    pub own_target: Option<&'a Arc<Entry>>,
}

/// An object, and the one of the same kind, namespace and name that stands earlier in the same file.
#[derive(Clone, Copy)]
pub struct Namesakes<'a> {
    pub own: Object<'a>,
    pub earlier: Object<'a>,
}

pub static REMOVED_API_VERSION: Rule = Rule {
    id: "removed-api-version",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "An autoscaler's `apiVersion` has been removed, or never existed.",
    why: "Applying it fails on a current cluster. scalegate still reports its conflicts with other autoscalers, and \
        checks its fields if the old version had the same ones as today's.",
    bad: indoc! {"
        apiVersion: autoscaling/v2beta2
        kind: HorizontalPodAutoscaler
    "},
    good: indoc! {"
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
    "},
};

pub fn unserved_api_version(kind: &Kind, object: &Object) -> Option<Finding> {
    let field = object.root.get("apiVersion");
    let written = object.root.api_version().text().filter(|written| !kind.serves(written))?;
    let message = format!("current clusters do not serve this kind as {}, so applying it fails", quoted(written));
    Some(Finding::new(&REMOVED_API_VERSION, field, message, format!("move it to {}", kind.api.api_version())))
}

/// Only a file can have one.
pub fn misspelt_kind(kind: &Kind, object: &Object) -> Option<Finding> {
    let field = object.root.get("kind");
    let written = field.text().filter(|written| *written != kind.api.kind)?;
    let message = format!("there is no kind {}, so applying it fails", quoted(written));
    Some(Finding::new(&UNKNOWN_VALUE, field, message, "").meaning_value(Some(kind.api.kind)))
}

pub static UNKNOWN_IGNORED_RULE: Rule = Rule {
    id: "unknown-ignored-rule",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "The annotation `scalegate/ignore` names a rule that does not exist.",
    why: "The misspelt name silences nothing, so the finding is still reported, and may refuse the next write.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        metadata:
          annotations: {scalegate/ignore: missing-request}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        metadata:
          annotations: {scalegate/ignore: missing-requests}
    "},
};

pub fn check_ignored_rules<I: Iterator<Item = &'static str>>(
    object: &Object,
    ids: impl Fn() -> I,
    findings: &mut Findings,
) {
    let mut seen = foldhash::HashSet::default();
    for id in ignored_rule_ids(object).filter(|id| ids().all(|known| known != *id) && seen.insert(*id)) {
        let message = format!("there is no rule {}, so this silences nothing", quoted(id));
        let help =
            findings.suggest(id, ids()).map_or_else(|| "`scalegate rules` lists them".into(), text::did_you_mean);
        findings
            .add(Finding::new(&UNKNOWN_IGNORED_RULE, object.annotation(IGNORE_ANNOTATION), message, help).about(id));
    }
}

pub static DUPLICATE_OBJECT: Rule = Rule {
    id: "duplicate-object",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "One file has two different objects with the same kind, namespace and name.",
    why: "Applying the file stores only the last one. An exact copy is not reported, and neither is a copy in another \
        file, which may be an alternative.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        ---
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec:
          scaleTargetRef: {name: api}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        ---
        kind: HorizontalPodAutoscaler
        metadata: {name: api}
        spec:
          scaleTargetRef: {name: api}
    "},
};

pub fn duplicate_object(Namesakes { own, earlier }: &Namesakes, entry: &Entry) -> Option<Finding> {
    own.known_name()?;
    let differs = earlier.root.to_json() != own.root.to_json();
    differs.then(|| {
        let message = format!("this file has another {entry} above, and applying it stores only the last");
        Finding::new(&DUPLICATE_OBJECT, own.metadata.get("name"), message, "rename one, or delete one")
    })
}
