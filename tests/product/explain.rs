//! What `scalegate explain` tells people.

use std::fs;

use serde_json::{Value, json};

use crate::{
    cases,
    gate::{command, list},
    support::{
        objects::{self, with},
        process::run,
        project_path, scalegate,
    },
};

fn factor(value: &str) -> Value {
    with(objects::scale_factor("default", "web"), json!({"status": {"scaleFactor": value}}))
}

fn next_cpu(update: Value, published: &str, args: &[&str]) -> Value {
    let mut autoscaler = objects::simple_autoscaler("default", "web", "web");
    autoscaler["spec"]["policy"][0]["update"] = update;
    command("explain", &[autoscaler, objects::deployment("default", "web"), factor(published)], args)["autoscalers"][0]
        ["changes"]
        .pointer("/0/next")
        .cloned()
        .unwrap_or_default()
}

#[test]
fn each_family_gets_a_short_account_that_names_its_neighbours() {
    let cron = json!({"type": "cron", "metadata": {"timezone": "UTC", "start": "0 8 * * *", "end": "0 18 * * *", "desiredReplicas": "5"}});
    let set = [
        objects::deployment("default", "web"),
        objects::simple_autoscaler("default", "web", "web"),
        factor("1.5"),
        objects::hpa("default", "web", "web"),
        objects::vpa("default", "api", "api"),
        objects::scaled_object("default", "api", "api"),
        with(
            objects::scaled_object("default", "batch", "batch"),
            json!({"spec": {"minReplicaCount": 0, "triggers": [cron]}}),
        ),
        objects::knative_service("default", "shop"),
    ];
    insta::assert_snapshot!(
        run(scalegate().args(["explain", "-"]), &set.map(|object| object.to_string()).concat()).success().stdout
    );
}

#[test]
fn the_next_value_follows_the_factor_within_bounds_and_mode() {
    assert_eq!(next_cpu(json!({}), "1.5", &[]), "150m");
    assert_eq!(next_cpu(json!({}), "1.5", &["--factor=2"]), "200m");
    assert_eq!(next_cpu(json!({}), "1e40", &[]), "1");
    assert_eq!(next_cpu(json!({"minAllowed": "80m"}), "0.5", &[]), "80m");
    assert_eq!(next_cpu(json!({"mode": "onlyUpScale"}), "0.5", &[]), "100m");
    assert_eq!(next_cpu(json!({"mode": "onlyDownScale"}), "1.5", &[]), "100m");
    assert_eq!(next_cpu(json!({}), "", &[]), Value::Null);
}

fn steps(surge: &Value) -> Vec<[i64; 2]> {
    list(&surge["steps"]).iter().map(|step| ["seconds", "replicas"].map(|key| step[key].as_i64().unwrap())).collect()
}

#[test]
fn each_fixture_gets_the_account_that_its_header_states() {
    let files = fs::read_dir(project_path("tests/explain")).unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "yaml")) {
        let input = fs::read_to_string(&file).unwrap();
        let header: Vec<_> = input.lines().filter_map(|line| line.strip_prefix("# ")?.split_once(": ")).collect();
        let args = || header.iter().filter(|(key, _)| *key == "args").flat_map(|(_, args)| args.split(' '));
        let explain = |format| run(scalegate().args(["explain", "-", "--format", format]).args(args()), &input);
        let (text, account) = (explain("text").success().stdout, explain("json").json()["autoscalers"][0].take());
        assert!(header.len() > 1, "{file:?} expects nothing");
        for &(key, expected) in &header {
            let holds = match key {
                "why" | "args" => true,
                "says" => text.contains(expected),
                "never" => !text.contains(expected),
                "steps" => steps(&account["surge"]) == serde_json::from_str::<Vec<[i64; 2]>>(expected).unwrap(),
                "row" => {
                    let end: Vec<Value> = serde_json::from_str(expected).unwrap();
                    list(&account["whatIf"]).iter().any(|row| list(row).ends_with(&end))
                }
                _ => false,
            };
            assert!(holds, "{file:?}: {key}: {expected}\n{text}");
        }
    }
}

#[test]
fn a_surge_takes_the_steps_that_the_real_controller_took() {
    for case in cases::read("surges") {
        let objects = [case["object"].clone(), case["context"][0].clone()];
        let report = command("explain", &objects, &["--surge", case["surge"].as_str().unwrap()]);
        let (modelled, real) = (steps(&report["autoscalers"][0]["surge"]), steps(&case));
        // The real controller takes a step that is due exactly at a sync either then or at the next one.
        let is_close = |(syncs, (ours, its)): (i64, (&[i64; 2], &[i64; 2]))| {
            ours[1] == its[1] && (ours[0] - its[0]).abs() <= 15 * syncs
        };
        let are_close = modelled.len() == real.len() && (1..).zip(modelled.iter().zip(&real)).all(is_close);
        assert!(are_close, "{}: {modelled:?} is not {real:?}", case["name"]);
    }
}

#[test]
fn bad_arguments_get_a_clear_error() {
    let mistakes = [
        ("- --surge NaN", "a number from 0"),
        ("- --surge -1", "a number from 0"),
        ("- --surge inf", "a number from 0"),
        ("- --surge 5x", "a number from 0"),
        ("- --surge 2 --startup 40", "with its unit"),
        ("- --surge 2 --startup -5s", "with its unit"),
        ("- --startup 40s", "--surge"),
        ("deploy/checkout", "add --cluster"),
        ("deploy/checkout - --cluster", "not both"),
    ];
    for (args, advice) in mistakes {
        let ran = run(scalegate().arg("explain").args(args.split(' ')), "");
        assert!(ran.code == Some(2) && ran.stderr.contains(advice), "{args}: {ran:?}");
    }
}

#[test]
fn every_case_survives_the_extremes_of_a_surge() {
    for file in ["keda", "knative", "namespaces", "surges"] {
        let objects: Vec<Value> = cases::read(file).iter().map(|case| case["object"].clone()).collect();
        for factor in ["0", "1000000"] {
            let report = command("explain", &objects, &["--surge", factor, "--startup", "10m"]);
            for account in list(&report["autoscalers"]) {
                let has_answer = account["surge"]["steps"].is_array()
                    || account["summary"].to_string().contains("--surge does not apply");
                assert!(has_answer, "{account}");
            }
        }
    }
}
