//! What the chart renders for guardrails: no more than they need.

use serde_json::{Value, json};

use crate::chart::{render, template, webhooks};

const BY_POOL: &str = "namespaceSelector: {matchLabels: {pool: shared}}";

fn values(guardrails: &str, others: &str) -> String {
    format!("{{config: {{guardrails: [{guardrails}]}}, {others}}}")
}

fn entries(rendered: &[Value]) -> Vec<String> {
    webhooks(rendered).into_iter().filter(|entry| entry.contains("guardrails")).collect()
}

#[test]
fn guardrails_that_need_nothing_change_no_byte_of_the_registrations_or_the_rights() {
    let documents = |values: &str| -> Option<Vec<String>> {
        let rendered = template(values)?.success().stdout;
        let holds_config = |text: &&str| text.contains("/config.yaml\n") || text.contains("/deployment.yaml\n");
        Some(rendered.split("---\n").filter(|text| !holds_config(text)).map(str::to_owned).collect())
    };
    let Some(plain) = documents("") else { return };
    assert!(!plain.concat().contains("guardrail"));
    for guardrails in [
        "",
        "{name: a, namespaces: ['prod-*'], limits: {replicas: {maxAllowed: 200}}}",
        "{name: a, namespaceSelector: {matchLabels: {}}, defaults: {cpu: {}, memory: {maxAllowed: null}}}",
    ] {
        assert_eq!(documents(&values(guardrails, "")).unwrap(), plain, "{guardrails}");
    }
}

#[test]
fn a_family_gets_an_entry_only_for_defaults_that_it_can_use() {
    let cases = [
        ("{name: a, defaults: {replicas: {minAllowed: 0}}}".into(), "", "keda knative"),
        ("{name: a, defaults: {replicas: {maxAllowed: 9}}}".into(), "", "hpa keda knative"),
        ("{name: a, defaults: {upscaleWindow: 1m}}".into(), "", "hpa keda"),
        ("{name: a, defaults: {downscaleWindow: 1m}}".into(), "families: {keda: {enabled: false}}", "hpa knative"),
        ("{name: a, defaults: {cpu: {maxAllowed: 0.5}}}".into(), "", "vpa"),
        (format!("{{name: a, {BY_POOL}, defaults: {{memory: {{maxAllowed: 1Gi}}}}}}"), "", "simplescale vpa"),
        // Whether the second applies depends on the first.
        (format!("{{name: a, {BY_POOL}}}, {{name: b, defaults: {{cpu: {{maxAllowed: 4}}}}}}"), "", "simplescale vpa"),
        (format!("{{name: a, defaults: {{cpu: {{maxAllowed: 4}}}}}}, {{name: b, {BY_POOL}}}"), "", "vpa"),
    ];
    for (guardrails, others, families) in cases {
        let Some(rendered) = render(&values(&guardrails, others)) else { return };
        let entries = entries(&rendered);
        let names: Vec<_> = entries.iter().filter_map(|entry| Some(entry.split_once("-guardrails ")?.0)).collect();
        assert_eq!(names.join(" "), families, "{guardrails}");
        assert_eq!(entries.last().unwrap(), "guardrails-warn Ignore 3 null");
    }
}

#[test]
fn the_entries_fail_open_and_leave_out_what_controllers_make() {
    let guardrail = format!("{{name: a, {BY_POOL}, defaults: {{downscaleWindow: 1m}}}}");
    let others = "cluster: {enabled: false}, families: {knative: {failurePolicy: Fail}, keda: {enabled: false}}";
    let Some(rendered) = render(&values(&guardrail, others)) else { return };
    let expected =
        ["hpa-guardrails", "knative-guardrails", "guardrails-warn"].map(|it| format!("{it} Ignore 3 /mutate"));
    assert_eq!(entries(&rendered), expected);
    let mutating = rendered.iter().find(|object| object["kind"] == "MutatingWebhookConfiguration").unwrap();
    let rules = mutating["webhooks"][1]["rules"].as_array().unwrap();
    assert_eq!(
        rules.iter().map(|rule| &rule["resources"]).collect::<Vec<_>>(),
        [&json!(["services", "configurations"])]
    );
}

#[test]
fn namespaces_may_be_watched_only_for_a_selector() {
    let right = json!({"apiGroups": [""], "resources": ["namespaces"], "verbs": ["get", "list", "watch"]});
    for (matcher, others, is_granted) in
        [(BY_POOL, "", true), (BY_POOL, "cluster: {enabled: false}", false), ("namespaces: [shop]", "", false)]
    {
        let Some(rendered) = render(&values(&format!("{{name: a, {matcher}}}"), others)) else { return };
        let mut rules = rendered.iter().filter_map(|object| object["rules"].as_array()).flatten();
        assert_eq!(rules.any(|rule| *rule == right), is_granted, "{matcher} {others}");
    }
}
