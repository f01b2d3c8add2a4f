//! The faults that each family finds in its own way, and that therefore have no logic of their own to stand beside.

use indoc::indoc;

use crate::model::rule::{Reach, Rule, Severity};

pub static DUPLICATE_ENTRY: Rule = Rule {
    id: "duplicate-entry",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "Two policies or triggers have one name, or two policies change one field.",
    why: "They share one state, or undo each other. Two VPA policies for one container give a warning: only one of \
        them is used.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {name: a, type: replicas, field: spec.replicas}
          - {name: b, type: replicas, field: spec.replicas}
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {name: a, type: replicas, field: spec.replicas}
    "},
};

pub static CONTRADICTORY_FIELDS: Rule = Rule {
    id: "contradictory-fields",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "Two fields are set that exclude each other.",
    why: "The autoscaler's own validation refuses the pair. It is a warning where the pair is accepted and one of \
        the two is ignored.",
    bad: indoc! {r#"
        kind: VerticalPodAutoscaler
        spec:
          resourcePolicy:
            containerPolicies:
            - {containerName: app, mode: "Off", controlledValues: RequestsAndLimits}
    "#},
    good: indoc! {r#"
        kind: VerticalPodAutoscaler
        spec:
          resourcePolicy:
            containerPolicies:
            - {containerName: app, mode: "Off"}
    "#},
};

pub static INEFFECTIVE_SETTING: Rule = Rule {
    id: "ineffective-setting",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A setting is valid, but the rest of the object cancels it.",
    why: "Whoever wrote it expects an effect that will not come. Examples: KEDA's `cooldownPeriod` on a workload \
        that never reaches zero, a kpa annotation under Knative's hpa class, or a concurrency target above \
        `containerConcurrency`. A setting that equals its default gives no finding.",
    bad: indoc! {"
        kind: ScaledObject
        spec: {minReplicaCount: 2, cooldownPeriod: 120}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec: {minReplicaCount: 2}
    "},
};

pub static UNKNOWN_ANNOTATION: Rule = Rule {
    id: "unknown-annotation",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "An annotation looks like one of KEDA's or Knative's, but nothing reads it.",
    why: "The default applies without a word. This covers misspelt keys, a wrong domain, and keys that only \
        Knative's ConfigMap takes.",
    bad: indoc! {r#"
        kind: Service
        spec:
          template:
            metadata:
              annotations: {autoscaling.knative.dev/scale-max: "10"}
    "#},
    good: indoc! {r#"
        kind: Service
        spec:
          template:
            metadata:
              annotations: {autoscaling.knative.dev/max-scale: "10"}
    "#},
};

pub static NEEDS_FEATURE_GATE: Rule = Rule {
    id: "needs-feature-gate",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A setting is refused unless a feature gate is on.",
    why: "scalegate cannot see feature gates. Turn this rule off if yours are on.",
    bad: indoc! {"
        kind: VerticalPodAutoscaler
        spec:
          updatePolicy: {updateMode: InPlace}
    "},
    good: indoc! {"
        kind: VerticalPodAutoscaler
        spec:
          updatePolicy: {updateMode: InPlaceOrRecreate}
    "},
};
