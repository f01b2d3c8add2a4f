//! The faults that each family finds in its own way, and that therefore have no logic of their own to stand beside.

use indoc::indoc;

use crate::model::rule::{Reach, Rule, Severity};

pub static DUPLICATE_ENTRY: Rule = Rule {
    id: "duplicate-entry",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "Two policies or triggers have the same name, or two policies change the same field.",
    why: "KEDA makes no HPA if two triggers share a name. Two SimpleAutoScaler policies with one name share their \
        state, and two on one field undo each other. Two VPA policies for one container are only a warning: the VPA \
        uses one of them.",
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
    what: "Two fields are set that cannot be used together.",
    why: "The autoscaler's own validation refuses the pair. It is a warning where the autoscaler accepts both and \
        ignores one.",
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
    what: "A setting is valid, but has no effect because of another setting.",
    why: "For example, KEDA's `cooldownPeriod` only delays scaling to zero, so it does nothing with `minReplicaCount: \
        2`. Other cases are a kpa annotation under Knative's hpa class, and a concurrency target above \
        `containerConcurrency`. A setting that equals its default is not reported.",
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
    why: "The annotation is silently ignored, and the default applies. The cause is a misspelt key, a wrong domain, \
        or a key that belongs in Knative's ConfigMap.",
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
    what: "A setting works only if a feature gate is on.",
    why: "Without the gate the object is refused. scalegate cannot see feature gates, so turn this rule off if yours \
        are on.",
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
