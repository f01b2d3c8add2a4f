//! The settings of KEDA's triggers.

use scalegate::document::yaml;
use serde_json::{Value, json};

use crate::{
    gate::{Gate, clean, command, list, refused, warned},
    support::{
        objects::{self, with},
        process::run,
        scalegate,
    },
};

const KAFKA: &str = "kafka, metadata: {bootstrapServers: 'kafka:9092', consumerGroup: web";
const PROMETHEUS: &str = "prometheus, metadata: {serverAddress: 'http://prometheus', query: sum(jobs)";

const RABBITMQ: &str = "rabbitmq, metadata: {queueName: jobs";
const CRON: &str = "cron, metricType: Value, metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *";

/// The start of a trigger, from its type on, and the rest of its metadata.
fn scaled(start: &str, rest: &str) -> Value {
    let trigger = yaml::read_file(&format!("{{type: {start}, {rest}}}}}")).remove(0).unwrap().root().to_json();
    with(objects::scaled_object("default", "web", "web"), json!({"spec": {"triggers": [trigger]}}))
}

fn findings(object: Value) -> Vec<Value> {
    list(&command("check", &[object], &[])["findings"]).to_vec()
}

#[rustfmt::skip]
const VERDICTS: &[(&str, &str, &str)] = &[
    (KAFKA, "topic: orders, lagThreshold: ' 50 ', partitionLimitation: '1,4-6'", ""),
    (KAFKA, "topicFromEnv: TOPIC, limitToPartitionsWithLag: 'True'", ""),
    ("kafka, metadata: {consumerGroup: web", "topic: orders", "error missing-field bootstrapServers"),
    (KAFKA, "lagThreshold: '0'", "error value-out-of-range lagThreshold"),
    (KAFKA, "lagThreshold: many", "error malformed-number lagThreshold"),
    // Until 2.20 Kafka's numbers were not read as JSON.
    (KAFKA, "lagThreshold: '05'", "warning malformed-number lagThreshold"),
    (KAFKA, "offsetResetPolicy: oldest", "warning unknown-value offsetResetPolicy"),
    (KAFKA, "limitToPartitionsWithLag: 'true'", "warning missing-field topic"),
    (KAFKA, "topic: a, allowIdleConsumers: '1', limitToPartitionsWithLag: t", "warning contradictory-fields limitToPartitionsWithLag"),
    (PROMETHEUS, "threshold: '.5'", "error malformed-number threshold"),
    (PROMETHEUS, "threshold: '5', unsafeSsl: 'yes'", "error unknown-value unsafeSsl"),
    (PROMETHEUS, "threshold: '5', authModes: bearer", "warning setting-without-source bearerToken"),
    ("metrics-api, metadata: {url: 'http://api'", "valueLocation: jobs", "error missing-field targetValue"),
    ("redis, metadata: {listName: jobs", "host: redis, port: '6379'", ""),
    ("redis, metadata: {listName: jobs", "host: redis", "warning setting-without-source address"),
    (RABBITMQ, "host: 'amqp://mq', queueLength: '5', timeout: '1000'", ""),
    (RABBITMQ, "host: 'amqp://mq', mode: QueueLength, value: '5', timeout: '1000'", "warning contradictory-fields timeout"),
    (RABBITMQ, "host: 'amqp://mq', mode: QueueLength, value: '5', timeout: '0'", ""),
    (RABBITMQ, "host: 'mq:5672'", "warning contradictory-fields host"),
    (CRON, "desiredReplicas: '1'", ""),
    ("azure-data-explorer, metadata: {databaseName: a, endpoint: b, threshold: '5'", "tenantId: c, clientId: d, queryFromEnv: QUERY",
        "warning setting-without-source clientSecret; warning unknown-field queryFromEnv"),
    ("external, metadata: {scalerAddress: 'scaler:9090'", "anything: goes", ""),
];

#[test]
fn each_kind_of_fault_gives_exactly_its_finding() {
    for (start, rest, expected) in VERDICTS {
        let describe = |row: &Value| ["severity", "rule", "field"].map(|key| row[key].as_str().unwrap()).join(" ");
        let found: Vec<String> = findings(scaled(start, rest)).iter().map(describe).collect();
        assert_eq!(found.join("; ").replace("spec.triggers[0].metadata.", ""), *expected, "{start}, {rest}");
    }
}

#[test]
fn an_unknown_key_is_pointed_to_its_spelling_or_its_place() {
    for (key, help) in [
        ("topik", "did you mean \"topic\"?"),
        ("metricType", "beside the trigger's type"),
        ("maxReplicaCount", "into spec"),
        ("password", "through a TriggerAuthentication"),
    ] {
        let [finding] = &findings(scaled(KAFKA, &format!("{key}: x")))[..] else { panic!("{key}") };
        assert_eq!(finding["rule"], "unknown-field");
        assert!(finding["help"].as_str().unwrap().contains(help), "{finding}");
    }
}

#[test]
fn no_finding_quotes_a_credential() {
    for (start, key, value) in [
        (KAFKA, "password", "7654321"),
        (KAFKA, "lagThreshold", "'amqp://user:7654321@broker'"),
        (PROMETHEUS, "customHeaders", "'Authorization: 7654321'"),
        ("acme-queue, metadata: {queue: jobs", "pin", "7654321"),
        ("influxdb, metadata: {query: jobs", "authToken", "'7654321'"),
        ("ibmmq, metadata: {queueName: jobs", "host", "'7654321@broker'"),
    ] {
        let found = json!(findings(scaled(start, &format!("{key}: {value}")))).to_string();
        assert!(found.contains(&format!("metadata.{key}")), "{found}");
        assert!(!found.contains("7654321"), "{found}");
    }
}

#[test]
fn no_finding_quotes_a_credential_that_a_slip_has_moved() {
    for (start, rest) in [
        ("rabbitmq, host:amqp://bob:hunter2@mq, metadata: {queueName: jobs", "mode: QueueLength"),
        (RABBITMQ, "vhostName: ab,hunter2"),
        (PROMETHEUS, "authModes: Bearer hunter2"),
        (PROMETHEUS, "customHeaders: a=b,Bearer hunter2: x"),
        (KAFKA, "sasl: 'bob:hunter2'"),
    ] {
        let found = json!(findings(scaled(start, rest))).to_string();
        assert!(found.contains("\"unknown-") && !found.contains("hunter2"), "{found}");
    }
}

#[test]
fn a_pod_identity_stands_in_for_a_connection_but_not_for_where_the_queue_is() {
    for (provider, start, rest, lacking) in [
        ("azure-workload", "azure-servicebus", "queueName: jobs, namespace: shop", None),
        ("azure-workload", "azure-servicebus", "queueName: jobs", Some("connection and namespace")),
        ("none", "azure-servicebus", "queueName: jobs", Some("needs connection,")),
        ("azure-workload", "azure-queue", "queueName: jobs", Some("connection and accountName")),
        ("aws", "aws-sqs-queue", "queueURL: jobs, awsRegion: eu-west-1", None),
        ("aws", "aws-sqs-queue", "queueURL: jobs", Some("needs awsRegion")),
    ] {
        let authentication = json!({
            "apiVersion": "keda.sh/v1alpha1", "kind": "TriggerAuthentication",
            "metadata": {"name": "cloud", "namespace": "default"}, "spec": {"podIdentity": {"provider": provider}},
        });
        let object = scaled(start, &format!("authenticationRef: {{name: cloud}}, metadata: {{{rest}"));
        let report = command("check", &[object, objects::deployment("default", "web"), authentication], &[]);
        let rows = list(&report["findings"]).iter().filter(|row| row["rule"] == "setting-not-supplied");
        let messages: Vec<&str> = rows.map(|row| row["message"].as_str().unwrap()).collect();
        assert_eq!(messages.len(), usize::from(lacking.is_some()), "{rest}: {messages:?}");
        assert!(lacking.is_none_or(|words| messages[0].contains(words)), "{messages:?}");
    }
}

#[test]
fn only_a_cluster_wide_authentication_may_read_a_file() {
    for (kind, rules) in
        [("TriggerAuthentication", &["contradictory-fields"][..]), ("ClusterTriggerAuthentication", &[])]
    {
        let authentication = json!({
            "apiVersion": "keda.sh/v1alpha1", "kind": kind, "metadata": {"name": "queue"}, "spec": {"filePath": "queue.json"},
        });
        let found = findings(authentication);
        assert_eq!(found.iter().map(|row| row["rule"].as_str().unwrap()).collect::<Vec<_>>(), rules, "{kind}");
        assert!(found.iter().all(|row| row["severity"] == "warning"), "{found:?}");
    }
}

#[test]
fn a_scaled_job_starts_no_jobs_if_a_trigger_cannot_be_read_even_one_that_it_would_skip() {
    for trigger in [
        json!({"type": "cpu", "metadata": {"value": "50"}}),
        json!({"type": "cron", "metadata": {"timezone": "UTC", "start": "0 8 * * *", "end": "0 18 * * *"}}),
    ] {
        let pod = json!({"spec": {"containers": [{"name": "work", "image": "work"}], "restartPolicy": "Never"}});
        let job = json!({
            "apiVersion": "keda.sh/v1alpha1", "kind": "ScaledJob", "metadata": {"name": "work"},
            "spec": {"jobTargetRef": {"template": pod}, "triggers": [trigger]},
        });
        let error = findings(job).into_iter().find(|row| row["severity"] == "error").unwrap();
        assert!(error["message"].as_str().unwrap().contains("so KEDA starts no jobs"), "{error}");
    }
}

#[test]
fn the_names_in_a_formula_with_branches_are_checked() {
    for (formula, verdict) in [
        ("if load > 1 { load } else if !(load < 0) { 1 } else { 0 }", clean()),
        ("if load > 1 { lode } else { 0 }", refused("unknown-formula-name")),
    ] {
        let object = scaled(&PROMETHEUS.replace("metadata", "name: load, metadata"), "threshold: '5'");
        let modifiers = json!({"spec": {"advanced": {"scalingModifiers": {"formula": formula, "target": "2"}}}});
        assert_eq!(Gate::default().create(&with(object, modifiers)), verdict, "{formula}");
    }
}

#[test]
fn a_vendors_type_stops_warning_once_the_config_names_it() {
    let object = scaled("acme-queue, metadata: {queue: jobs", "depth: '5'");
    assert_eq!(Gate::configured("extraTriggerTypes: [other]").create(&object), warned("unknown-trigger-type"));
    assert_eq!(Gate::configured("extraTriggerTypes: [acme-queue]").create(&object), clean());
}

#[test]
fn explain_knows_the_default_target_and_the_activation() {
    let object = with(scaled(KAFKA, "activationLagThreshold: '3'"), json!({"spec": {"minReplicaCount": 0}}));
    let account = command("explain", &[object], &[]).to_string();
    assert!(account.contains("Follows kafka, with one replica for each 10 of its total."), "{account}");
    assert!(account.contains("in which the total of kafka is 3 or less."), "{account}");
}

#[test]
fn the_triggers_command_shows_one_scaler() {
    let page = run(scalegate().args(["triggers", "kafka"]), "").stdout;
    assert!(page.contains("The target is lagThreshold."), "{page}");
    assert!(page.contains("It needs username when sasl is gssapi."), "{page}");
    assert!(run(scalegate().args(["triggers", "kafak"]), "").stderr.contains("did you mean \"kafka\"?"));
}
