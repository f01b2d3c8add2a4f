//! A bad guardrail stops the start with its line and cause.

use scalegate::engine::Config;

/// What follows `- name: a` on line 3, the cause, and the lines that the message may give.
const FAULTS: [(&str, &str); 12] = [
    ("limit: {}", "unknown field `limit`"),
    ("namespaces: ['prod-[']", "is not a valid pattern"),
    ("namespaces: ['prod-.*']", "name cannot contain '.'"),
    ("namespaces: []", "empty list of namespaces"),
    ("selector: {env: prod}", "unknown field `env`"),
    ("selector: {matchExpressions: [{key: env, operator: In}]}", "needs values"),
    ("namespaceSelector: {matchLabels: {env: 'prod*'}}", "no label can have the value"),
    ("level: fatal", "fatal"),
    ("limits: {replicas: {minAllowed: 9, maxAllowed: 2}}", "the minimum 9 is above the maximum 2"),
    ("limits: {memory: {maxAllowed: 512m}}", "not a whole number of bytes"),
    ("defaults: {downscaleWindow: 1d}", "is not a duration"),
    (
        "defaults: {cpu: {maxAllowed: 8}}\n  limits: {cpu: {maxAllowed: 4}}",
        "the default 8 for cpu is outside its own limit of 4",
    ),
];

#[test]
fn each_fault_is_named_with_a_line_of_its_guardrail() {
    for (lines, cause) in FAULTS {
        let text = format!("guardrails:\n- {{name: first, namespaces: [x]}}\n- name: a\n  {lines}\n- name: last\n");
        let message = format!("{:#}", Config::parse(&text).unwrap_err());
        assert!(message.contains(cause), "{lines}: {message}");
        assert!(["line 3", "line 4", "line 5"].iter().any(|line| message.contains(line)), "{lines}: {message}");
    }
}

#[test]
fn a_guardrail_is_called_hidden_only_if_an_earlier_one_always_matches_first() {
    let is_hidden = |earlier: &str, later: &str| {
        let config = Config::parse(&format!("guardrails: [{{name: a, {earlier}}}, {{name: b, {later}}}]")).unwrap();
        config.warnings().count() == 1
    };
    assert!(is_hidden("level: error", "namespaces: [shop]"));
    assert!(is_hidden("namespaces: [prod-*]", "namespaces: [prod-eu-*, prod-shop], selector: {matchLabels: {a: b}}"));
    assert!(is_hidden("selector: {matchExpressions: [{key: a, operator: Exists}]}", "selector: {matchLabels: {a: b}}"));
    assert!(!is_hidden("namespaces: [prod-*]", "namespaces: [prod-shop, dev]"));
    assert!(!is_hidden("namespaces: ['prod-?']", "namespaces: [prod-*]"));
    assert!(!is_hidden("selector: {matchLabels: {a: b}}", "namespaceSelector: {matchLabels: {a: b}}"));
}

#[test]
fn the_manuals_guardrails_are_valid() {
    let page = std::fs::read_to_string(crate::support::project_path("docs/guardrails.md")).unwrap();
    let blocks: Vec<_> = page.split("```yaml\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(blocks.len(), 3);
    blocks.iter().for_each(|block| assert_eq!(Config::parse(block).unwrap().warnings().count(), 0, "{block}"));
}
