//! The config file.

use scalegate::{engine::Config, server::review::Route};
use serde_json::json;

use crate::{
    gate::{Gate, clean, refused, warned},
    severity::{annotated, hpa, with_windows},
    support::objects::{self, with},
};

#[test]
fn a_rule_can_be_raised_lowered_or_turned_off() {
    let misspelt = with(hpa("web"), json!({"spec": {"minReplica": 1}}));
    let strict = Gate::configured("rules: {unknown-field: error}");
    assert_eq!(strict.create(&misspelt), refused("unknown-field"));
    assert_eq!(
        strict.create(&annotated(misspelt.clone(), "scalegate/ignore", "unknown-field")),
        refused("unknown-field")
    );
    assert_eq!(strict.update(&misspelt, &misspelt), warned("unknown-field"));
    assert_eq!(
        Gate::configured("rules: {malformed-duration: warning}").create(&with_windows(&["1d"])),
        warned("malformed-duration")
    );
    for off in ["off", "\"off\"", "false"] {
        assert_eq!(Gate::configured(&format!("rules: {{unknown-field: {off}}}")).create(&misspelt), clean());
    }
}

#[test]
fn exempt_namespaces_and_users_are_neither_patched_nor_judged() {
    for config in ["exempt: {namespaces: [default]}", "exempt: {users: [tester]}"] {
        let gate = Gate::configured(config);
        assert_eq!(gate.create(&with_windows(&["1d"])), clean());
        assert!(gate.response(Route::Mutate, &objects::review(&with_windows(&["5m"]), None))["patch"].is_null());
    }
    assert_eq!(
        Gate::configured("exempt: {namespaces: [other]}").create(&with_windows(&["1d"])),
        refused("malformed-duration")
    );
}

#[test]
fn defaults_can_be_overridden() {
    let gate =
        Gate::configured("defaults: {upscaleWindow: 1m, mode: onlyUpScale, cpu: {minAllowed: 0.5, maxAllowed: 4}}");
    let (patched, _) = gate.mutate(&objects::simple_autoscaler("default", "web", "web"));
    let expected = json!({"upscaleWindow": "1m", "downscaleWindow": "5m", "mode": "onlyUpScale", "minAllowed": "0.5", "maxAllowed": "4"});
    assert_eq!(patched["spec"]["policy"][0]["update"], expected);
}

#[test]
fn a_file_of_comments_is_the_default_config() {
    assert_eq!(Gate::configured("# nothing yet\n").create(&with_windows(&["1d"])), refused("malformed-duration"));
}

#[test]
fn a_faulty_config_names_its_fault() {
    for (yaml, cause) in [
        ("rule: {}", "unknown field `rule`"),
        ("rules: {unknown-feild: off}", "did you mean \"unknown-field\"?"),
        ("rules: {unknown-field: fatal}", "fatal"),
        ("defaults: {upscaleWindow: 1d}", "is not a duration"),
        ("defaults: {cpu: {minAllowed: 2}}", "the cpu minimum 2 is above the maximum 1"),
        ("defaults: {replicas: {maxAllowed: 2.5}}", "must be a whole number"),
        ("defaults: {other: {minAllowed: 0}}", "must be above 0"),
    ] {
        let error = Config::parse(yaml).unwrap_err().to_string();
        assert!(error.contains(cause), "{yaml}: {error}");
    }
}
