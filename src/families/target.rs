//! References to the object that an autoscaler changes.

use indoc::indoc;

use super::{
    names::{check_api_version, check_name},
    reader::{Reader, record},
};
use crate::{
    document::Field,
    model::{
        claims::{Choice, Target},
        finding::{Doubt, Finding, Findings, Fix},
        kind::{self, GroupKind, Reference, resolves_to},
        rule::{Reach, Rule, Severity},
    },
    values::{
        names,
        text::{self, quoted},
    },
};

pub static TARGET_NOT_SCALABLE: Rule = Rule {
    id: "target-not-scalable",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "The target is a built-in kind that has no replica count, such as a DaemonSet, or a kind that its \
        `apiVersion` does not have.",
    why: "The autoscaler is stored and never scales anything. Only Kubernetes' own API groups are checked, and the \
        version after the slash is not. For custom kinds, see `no-scale-subresource`.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment, name: web}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    "},
};

pub static UNKNOWN_TARGET_KIND: Rule = Rule {
    id: "unknown-target-kind",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "The target of a VPA or a SimpleAutoScaler looks like a built-in workload, but its kind or API group is \
        misspelt.",
    why: "The target is never found. These two autoscalers can target any kind, so only near misses are reported, \
        such as `Deployments`. The VPA is case-sensitive, so for it `deployment` is wrong too.",
    bad: indoc! {"
        kind: VerticalPodAutoscaler
        spec:
          targetRef: {apiVersion: apps/v1, kind: Deployments}
    "},
    good: indoc! {"
        kind: VerticalPodAutoscaler
        spec:
          targetRef: {apiVersion: apps/v1, kind: Deployment}
    "},
};

/// The built-in kinds with a scale subresource, and their `apiVersion`.
const SCALABLE: [(&str, &str); 4] =
    [("Deployment", "apps/v1"), ("StatefulSet", "apps/v1"), ("ReplicaSet", "apps/v1"), ("ReplicationController", "v1")];
const WORKLOADS: [&str; 4] = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"];
/// OpenShift resolves it even without its group.
const OPENSHIFT_KIND: &str = "DeploymentConfig";
const UNSCALABLE: [&str; 5] = ["DaemonSet", "Job", "CronJob", "Pod", "Service"];
/// A custom resource's group has a dot, so any group without one is built in or does not exist. These are built in too.
const DOTTED_BUILT_IN_GROUPS: [&str; 4] =
    ["networking.k8s.io", "storage.k8s.io", "rbac.authorization.k8s.io", "scheduling.k8s.io"];

/// A reference after its family's defaults. A part is `None` if it is faulty or unknown.
#[derive(Clone, Copy)]
pub struct TargetRef<'a> {
    pub field: Field<'a>,
    pub api_version: Option<&'a str>,
    pub kind: Option<&'a str>,
    pub name: Option<&'a str>,
}

impl<'a> TargetRef<'a> {
    pub fn unknown(field: Field<'a>) -> Self {
        Self { field, api_version: None, kind: None, name: None }
    }

    /// Reads Kubernetes' own reference type, in which the kind and the name are required.
    pub fn read(field: Field<'a>, reader: &mut Reader) -> Self {
        if !reader.require(field, "there is nothing to scale") {
            return Self::unknown(field);
        }
        record!(reader, field => { api_version: "apiVersion", kind: "kind", name: "name" });
        let effect = "the target cannot be looked up";
        let api_version_text = reader.text(api_version).or("");
        Self {
            field,
            api_version: api_version_text.filter(|text| check_api_version(api_version, text, &mut reader.findings)),
            kind: reader.required_text(kind, effect).filter(|text| check_name(kind, text, &mut reader.findings)),
            name: reader.required_text(name, effect).filter(|text| check_name(name, text, &mut reader.findings)),
        }
    }

    pub fn group_kind(&self) -> Option<GroupKind> {
        Some(GroupKind::new(self.api_version?, self.kind?))
    }

    pub fn reference(&self) -> Option<Reference> {
        Some(Reference { kind: self.group_kind()?, name: self.name?.into() })
    }

    pub fn claim(&self) -> Option<Target> {
        Some(Target {
            kind: self.group_kind()?.into(),
            choice: Choice::Named(self.name?.into()),
            field: self.field.path(),
        })
    }

    pub fn label(&self) -> String {
        kind::label(self.kind.unwrap_or("?"), self.name.unwrap_or("?"))
    }

    /// Reports a target whose replicas cannot be set, and forgets its kind so that nothing is claimed of it.
    pub fn scalable(self, findings: &mut Findings) -> Self {
        let Some(finding) = self.not_scalable() else { return self };
        let kind = if finding.doubt.is_some() { self.kind } else { None };
        findings.add(finding);
        Self { kind, ..self }
    }

    /// For an autoscaler that may change any kind: reports what looks like a slip for a workload.
    pub fn check_spelling(&self, findings: &mut Findings) {
        let Some((api_version, group, kind)) = self.built_in() else { return };
        let finding =
            |key, help| Finding::new(&UNKNOWN_TARGET_KIND, self.field.get(key), unserved(api_version, kind), help);
        if WORKLOADS.into_iter().any(|known| resolves_to(kind, known)) {
            if group != "apps" {
                findings.add(finding("apiVersion", "set apiVersion to apps/v1").with_fix(Fix::Value("apps/v1".into())));
            }
        } else if kind != OPENSHIFT_KIND
            && kind != "ReplicationController"
            && let Some(near) = text::nearest(kind, WORKLOADS)
        {
            findings.add(finding("kind", "").meaning_value(Some(near)));
        }
    }

    /// The `apiVersion`, group and kind, if the group is not a custom resource's.
    pub fn built_in(&self) -> Option<(&'a str, &'a str, &'a str)> {
        let (api_version, kind) = self.api_version.zip(self.kind)?;
        let group = names::split_api_version(api_version).0;
        (!group.contains('.') || DOTTED_BUILT_IN_GROUPS.contains(&group)).then_some((api_version, group, kind))
    }

    fn not_scalable(&self) -> Option<Finding> {
        let (api_version, group, kind) = self.built_in()?;
        let is_kind = |known: &str| resolves_to(kind, known);
        let home = SCALABLE.iter().find(|(known, _)| is_kind(known)).map(|(_, home)| *home);
        if home.is_some_and(|home| names::split_api_version(home).0 == group) {
            return None;
        }

        let (version_field, kind_field) = (self.field.get("apiVersion"), self.field.get("kind"));
        let unserved =
            |field, help: String| Finding::new(&TARGET_NOT_SCALABLE, field, unserved(api_version, kind), help);
        let finding = if let Some(home) = home {
            unserved(version_field, format!("set apiVersion to {home}")).with_fix(Fix::Value(home.into()))
        } else if let Some(known) = UNSCALABLE.into_iter().find(|known| is_kind(known)) {
            let message = format!("a {known} has no replica count, so nothing will be scaled");
            let help = "target a Deployment, a StatefulSet or a custom kind with a scale subresource";
            Finding::new(&TARGET_NOT_SCALABLE, kind_field, message, help)
        } else if kind != OPENSHIFT_KIND
            && let Some(near) = text::nearest(kind, SCALABLE.map(|(known, _)| known))
        {
            unserved(kind_field, String::new()).meaning_value(Some(near))
        } else {
            unserved(version_field, "set apiVersion to the group and version of that kind".into())
        };
        let is_openshifts = kind == OPENSHIFT_KIND && group.is_empty();
        let doubt = is_openshifts.then_some(Doubt::Unseen("whether this is OpenShift, where it works"));
        Some(finding.about(format_args!("{group}/{kind}")).with_doubt(doubt))
    }
}

fn unserved(api_version: &str, kind: &str) -> String {
    let place =
        if api_version.is_empty() { "without an apiVersion".into() } else { format!("in {}", quoted(api_version)) };
    format!("there is no kind {} {place}, so nothing will be scaled", quoted(kind))
}
