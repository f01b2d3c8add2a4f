//! The rules about a trigger's settings that no other family shares.

use indoc::indoc;

use crate::model::rule::{Reach, Rule, Severity};

pub static MALFORMED_SETTING: Rule = Rule {
    id: "malformed-setting",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A trigger's setting is not the URL, JSON or list that its scaler reads.",
    why: "KEDA stores the object and then cannot build the scaler. `scalegate triggers TYPE` shows each form. It is \
        a warning where an older KEDA may take the value.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - type: prometheus
            metadata: {serverAddress: "http://prometheus", query: sum(jobs), threshold: "5", customHeaders: "Team: a"}
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - type: prometheus
            metadata: {serverAddress: "http://prometheus", query: sum(jobs), threshold: "5", customHeaders: Team=a}
    "#},
};

pub static REMOVED_SETTING: Rule = Rule {
    id: "removed-setting",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A trigger has a setting that KEDA 2.20 refuses.",
    why: "The object works on an older KEDA, and stops scaling at the upgrade.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - {type: gcp-pubsub, metadata: {subscriptionName: orders, credentialsFromEnv: KEY, subscriptionSize: "5"}}
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          triggers:
          - {type: gcp-pubsub, metadata: {subscriptionName: orders, credentialsFromEnv: KEY, value: "5"}}
    "#},
};

pub static SETTING_WITHOUT_SOURCE: Rule = Rule {
    id: "setting-without-source",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A trigger needs a setting that may come from credentials or the environment, and refers to neither.",
    why: "KEDA stores the object and then cannot build the scaler. It is a warning because credentials are often \
        added by a later step.",
    bad: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - {type: rabbitmq, metadata: {queueName: orders}}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - {type: rabbitmq, metadata: {queueName: orders, hostFromEnv: BROKER_URL}}
    "},
};
