//! The cases in `tests/cases`, through `check`, `explain` and a review. That folder's README gives the format.

use scalegate::{server::review::Route, values::Factor};
use serde_json::{Value, json};

use crate::{
    gate::{Gate, about, command, list, verdict},
    support::{objects, project_path},
};

const OBJECT_FILES: [&str; 4] = ["simpleautoscaler", "keda", "knative", "namespaces"];

pub fn read(file: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(project_path(&format!("tests/cases/{file}.jsonl"))).unwrap();
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!cases.is_empty());
    cases
}

fn all_objects(case: &Value) -> Vec<Value> {
    [list(&case["context"]), std::slice::from_ref(&case["object"])].concat()
}

/// Each finding is a rule and, where it is known, a field.
fn judge(case: &Value, errors: &[(&str, Option<&str>)], warnings: &[(&str, Option<&str>)]) {
    let (expect, story) = (case["expect"].as_str().unwrap(), format!("{}: {errors:?} {warnings:?}", case["name"]));
    assert!(errors.is_empty() || matches!(expect, "deny" | "flag"), "false error in {story}");
    assert!(warnings.is_empty() || expect != "clean", "false warning in {story}");
    let found = match expect {
        "deny" => errors.to_vec(),
        "warn" => warnings.to_vec(),
        "flag" => [errors, warnings].concat(),
        _ => return,
    };
    let wanted = case["rule"].as_str().unwrap_or_else(|| panic!("no rule is named for {story}"));
    let is_near = |field: &str| case["field"].as_str().is_none_or(|wanted| field.starts_with(wanted));
    assert!(found.iter().any(|(rule, field)| *rule == wanted && field.is_none_or(is_near)), "wrong finding in {story}");
}

#[test]
fn check_gives_each_case_its_verdict() {
    for case in OBJECT_FILES.into_iter().flat_map(read) {
        let args: Vec<&str> = list(&case["args"]).iter().filter_map(Value::as_str).collect();
        let report = command("check", &all_objects(&case), &args);
        let rows = if case["filesOnly"] == true {
            list(&report["findings"]).iter().collect()
        } else {
            about(&case["object"], &report["findings"])
        };
        let with = |severity: &str| {
            let rows = rows.iter().filter(|row| row["severity"] == severity);
            rows.map(|row| (row["rule"].as_str().unwrap(), row["field"].as_str())).collect::<Vec<_>>()
        };
        judge(&case, &with("error"), &with("warning"));
    }
}

#[test]
fn a_review_gives_each_case_its_verdict() {
    for case in
        OBJECT_FILES.into_iter().flat_map(read).filter(|case| case["args"].is_null() && case["filesOnly"] != true)
    {
        let gate = Gate::seeing(list(&case["context"]));
        let (patched, first) = gate.mutate(&case["object"]);
        if let Some(spec) = case.get("spec") {
            assert_eq!(patched["spec"], *spec, "{}", case["name"]);
        }
        assert!(gate.mutate(&patched).1["patch"].is_null(), "{} is patched twice", case["name"]);

        let response = gate.response(Route::Validate, &objects::review(&patched, None));
        let (earlier, verdict) = (verdict(&first), verdict(&response));
        let fields = list(&response["status"]["details"]["causes"]).iter().map(|cause| cause["field"].as_str());
        let errors: Vec<_> = verdict.errors.iter().map(String::as_str).zip(fields).collect();
        let warnings: Vec<_> =
            earlier.warnings.iter().chain(&verdict.warnings).map(|rule| (rule.as_str(), None)).collect();
        judge(&case, &errors, &warnings);
    }
}

#[test]
fn explain_derives_what_the_owners_derive() {
    for case in OBJECT_FILES.into_iter().flat_map(read) {
        for key in ["spec", "hpa", "decider"].into_iter().filter(|key| !case[key].is_null()) {
            let report = command("explain", &all_objects(&case), &[]);
            let derived = &about(&case["object"], &report["autoscalers"])[0][key];
            assert!(same(derived, &case[key]), "{}: {derived} is not {}", case["name"], case[key]);
        }
    }
}

#[test]
fn a_factor_scales_exactly() {
    for case in read("scaling") {
        let text = |key: &str| case[key].as_str().unwrap();
        let product = text("factor").parse::<Factor>().unwrap().scale(text("value").parse().unwrap(), text("resource"));
        assert_eq!(product.unwrap().to_string(), text("result"), "{case}");
    }
}

#[test]
fn explain_gives_the_exact_product() {
    // No policy can have a minimum of zero, so those products are out of its reach.
    for case in read("scaling").into_iter().filter(|case| case["result"] != "0") {
        let [resource, value, factor, result] =
            ["resource", "value", "factor", "result"].map(|key| case[key].as_str().unwrap());
        let (mut workload, mut autoscaler) =
            (objects::deployment("default", "web"), objects::simple_autoscaler("default", "web", "web"));
        let policy = &mut autoscaler["spec"]["policy"][0];
        policy["type"] = resource.into();
        policy["update"] = json!({"minAllowed": if resource == "cpu" { "1m" } else { "1" }, "maxAllowed": "1T"});
        if resource == "replicas" {
            policy["field"] = "spec.replicas".into();
            workload["spec"]["replicas"] = value.parse::<i64>().unwrap().into();
        } else {
            policy["field"] = format!("spec.template.spec.containers.0.resources.requests.{resource}").into();
            workload["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"][resource] = value.into();
        }
        let report = command("explain", &[workload, autoscaler], &["--factor", factor]);
        assert_eq!(report["autoscalers"][0]["changes"][0]["next"], result, "{case}");
    }
}

/// Equality, except for the last digits of a float.
fn same(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Object(first), Value::Object(second)) => {
            first.keys().eq(second.keys()) && first.values().zip(second.values()).all(|(a, b)| same(a, b))
        }
        _ => first.as_f64().zip(second.as_f64()).map_or(first == second, |(a, b)| (a - b).abs() <= 1e-9 * b.abs()),
    }
}
