//! The rules about a trigger's settings that no other family shares.

use indoc::indoc;

use crate::model::rule::{Reach, Rule, Severity};

pub static MALFORMED_SETTING: Rule = Rule {
    id: "malformed-setting",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A trigger's setting should be a URL, JSON or a list, and is not written as one.",
    why: "KEDA stores the object, and the trigger then fails to start. `scalegate triggers TYPE` shows how to write \
        each setting. It is a warning where an older KEDA may accept the value.",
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
    what: "A trigger has a setting that KEDA 2.20 no longer accepts.",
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
    what: "A trigger lacks a required setting, such as RabbitMQ's `host`, and names no TriggerAuthentication or \
        environment variable that could supply it.",
    why: "KEDA stores the object, and the trigger then fails to start. It is a warning because a later deploy step \
        often adds the credentials.",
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
