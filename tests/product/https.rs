//! The server's contract on the wire, and how it starts.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::{Value, json};

use crate::{
    gate::{list, refused, verdict, warned},
    severity::{hpa, with_windows},
    support::{
        objects::{self, with},
        process::{Scratch, run},
        project_path, scalegate,
        webhook::{Webhook, write_certificates},
    },
};

fn post(webhook: &Webhook, route: &str, review: &Value) -> Value {
    webhook.post(route, review.to_string()).unwrap().error_for_status().unwrap().json().unwrap()
}

#[test]
fn the_sample_reviews_get_their_answers() {
    let webhook = Webhook::start(&[]);
    let answer = |route: &str, name: &str| {
        let review =
            serde_json::from_slice(&fs::read(project_path(&format!("tests/reviews/{name}.json"))).unwrap()).unwrap();
        post(&webhook, &format!("{route}?timeout=10s"), &review)["response"].take()
    };
    assert_eq!(answer("/mutate", "defaulted")["patchType"], "JSONPatch");
    assert_eq!(answer("/mutate", "complete"), json!({"uid": "00000000-0000-4000-8000-000000000002", "allowed": true}));
    assert_eq!(verdict(&answer("/validate", "bad-scale-factor-object")), refused("missing-field"));
    insta::assert_snapshot!(format!("{:#}", answer("/validate", "bad-target-ref")));
}

#[test]
fn each_review_version_is_answered_in_kind_over_either_protocol() {
    let webhook = Webhook::start(&[]);
    let http2 = webhook.client_builder().http2_prior_knowledge().build().unwrap();
    for version in ["admission.k8s.io/v1", "admission.k8s.io/v1beta1"] {
        let review = with(objects::review(&hpa("web"), None), json!({"apiVersion": version}));
        let expected = json!({"apiVersion": version, "kind": "AdmissionReview", "response": {"uid": review["request"]["uid"], "allowed": true}});
        assert_eq!(post(&webhook, "/validate", &review), expected);
        assert_eq!(
            http2.post(webhook.url("/validate")).json(&review).send().unwrap().json::<Value>().unwrap(),
            expected
        );
    }
}

#[test]
fn other_kinds_subresources_and_operations_pass_untouched() {
    let webhook = Webhook::start(&[]);
    for change in [
        json!({"subResource": "status"}),
        json!({"operation": "DELETE", "object": null}),
        json!({"kind": {"group": "example.com"}}),
    ] {
        let review = with(objects::review(&with_windows(&["1d"]), None), json!({"request": change}));
        for route in ["/mutate", "/validate"] {
            assert_eq!(
                post(&webhook, route, &review)["response"],
                json!({"uid": review["request"]["uid"], "allowed": true})
            );
        }
    }
}

#[test]
fn the_order_of_a_reviews_keys_changes_no_answer() {
    let (webhook, faulty) = (Webhook::start(&[]), with_windows(&["1d"]));
    let in_the_api_servers_order = |old: &Value, tail: &str| {
        let kind = json!({"group": "autoscale.scale.shikanon.com", "kind": "SimpleAutoScaler"});
        let body = format!(
            r#"{{"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1","request":{{"uid":"1","kind":{kind},
            "name":"web","namespace":"default","operation":"UPDATE","userInfo":{{"username":"tester"}},
            "object":{faulty},"oldObject":{old},"dryRun":false{tail}}}}}"#
        );
        verdict(&webhook.post("/validate", body).unwrap().json::<Value>().unwrap()["response"])
    };
    assert_eq!(in_the_api_servers_order(&faulty, ""), warned("malformed-duration"));
    assert_eq!(in_the_api_servers_order(&with_windows(&["5m"]), ""), refused("malformed-duration"));
    assert_eq!(in_the_api_servers_order(&faulty, r#","subResource":"status""#), crate::gate::clean());
}

#[test]
fn a_body_that_is_no_review_gets_its_status_and_reason() {
    let webhook = Webhook::start(&[]);
    let review = objects::review(&hpa("web"), Some(&hpa("web")));
    let changed = |change| with(review.clone(), change).to_string();
    for (body, status, reason) in [
        (String::new(), 400, "EOF"),
        (review.to_string().trim_end_matches('}').to_owned(), 400, "EOF"),
        (changed(json!({"request": {"uid": null}})), 400, "request.uid is missing"),
        (changed(json!({"request": {"object": null}})), 400, "request.object is missing"),
        (changed(json!({"apiVersion": "v1"})), 400, "its apiVersion is \"v1\""),
        (format!("{{\"request\":{{\"object\":{}", "[".repeat(100_000)), 400, "nest deeper"),
        (" ".repeat((7 << 20) + 1), 413, "7 MiB"),
    ] {
        let response = webhook.post("/validate", body).unwrap();
        assert_eq!(response.status(), status, "{reason}");
        let text = response.text().unwrap();
        assert!(text.contains(reason), "{text}");
    }
    assert_eq!(webhook.metric("scalegate_rejected_requests_total", &[]), Some(7.0));
}

#[test]
fn a_review_whose_object_passes_the_body_limit_is_answered() {
    let (webhook, escaped) = (Webhook::start(&[]), r"\u003c".repeat(1_300_000));
    let answer = |route: &str, metadata: Value| {
        let body = format!(
            r#"{{"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1","request":{{"uid":"1",
            "kind":{{"group":"keda.sh","kind":"ScaledObject"}},"name":"web","namespace":"default","operation":"CREATE",
            "object":{{"metadata":{metadata},"spec":{{"note":"{escaped}"}}}},"oldObject":null}}}}"#
        );
        webhook.post(route, body).unwrap().json::<Value>().unwrap()["response"].take()
    };
    let refusal = answer("/validate", json!({}));
    assert_eq!(verdict(&refusal), refused("object-too-large"));
    assert!(refusal["status"]["message"].as_str().unwrap().contains("over 7 MiB"), "{refusal}");
    assert_eq!(verdict(&answer("/validate/warn-only", json!({}))), warned("object-too-large"));
    let admitted = json!({"uid": "1", "allowed": true});
    assert_eq!(answer("/mutate", json!({})), admitted);
    assert_eq!(answer("/validate", json!({"deletionTimestamp": "2026-01-01T00:00:00Z"})), admitted);
}

#[test]
fn causes_and_warnings_fit_the_api_servers_limits_and_count_the_rest() {
    let (webhook, object) = (Webhook::start(&[]), with_windows(&["1\n\u{1b}d"; 250]));
    let response = webhook.review("/validate", &object, None);
    let causes = list(&response["status"]["details"]["causes"]);
    assert_eq!(causes.len(), 100);
    assert!(causes[99]["message"].as_str().unwrap().contains("and 151 more errors"));

    let response = webhook.review("/validate/warn-only", &object, None);
    let warnings: Vec<&str> = list(&response["warnings"]).iter().filter_map(Value::as_str).collect();
    assert!(warnings.iter().all(|warning| warning.len() <= 256 && !warning.contains(char::is_control)));
    assert!(warnings.concat().len() <= 4096);
    assert!(warnings.last().unwrap().contains(&format!("and {} more warnings", 251 - warnings.len())));
}

#[test]
fn warn_only_refuses_nothing_and_records_what_it_would() {
    let webhook = Webhook::start(&["--warn-only"]);
    assert_eq!(verdict(&webhook.review("/validate", &with_windows(&["1d"]), None)), warned("malformed-duration"));
    assert_eq!(webhook.metric("scalegate_findings_total", &[("severity", "error")]), Some(1.0));
    assert_eq!(webhook.metric("scalegate_reviews_total", &[("verdict", "refused")]), None);
    assert!(webhook.process.log().contains("admitted with errors"));
}

#[test]
fn a_refusal_is_counted_and_logged_on_one_line_without_the_object() {
    let review = with(
        objects::review(&with_windows(&["secret"]), None),
        json!({"request": {"userInfo": {"username": "eve\nforged"}}}),
    );
    for format in ["text", "json"] {
        let webhook = Webhook::start(&["--log-format", format]);
        post(&webhook, "/validate", &review);
        let log = webhook.process.log();
        let lines: Vec<&str> = log.lines().filter(|line| line.contains("refused") || line.contains("forged")).collect();
        assert!(
            matches!(lines[..], [line] if ["eve", "SimpleAutoScaler", "web", "malformed-duration"].iter().all(|part| line.contains(part))),
            "{log}"
        );
        assert!(!log.contains("secret"));
        assert_eq!(serde_json::from_str::<Value>(lines[0]).is_ok(), format == "json");
        assert_eq!(
            webhook.metric("scalegate_reviews_total", &[("kind", "SimpleAutoScaler"), ("verdict", "refused")]),
            Some(1.0)
        );
    }
}

#[test]
fn a_failed_start_gives_one_clear_line() {
    let (folder, taken) = (Scratch::create(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    write_certificates(&folder.join("certs"), &[]);
    write_certificates(&folder.join("other"), &[]);
    let (free, taken) = ("--listen=127.0.0.1:0", format!("--listen={}", taken.local_addr().unwrap()));
    for (args, cause) in [
        (&[free, "--tls-cert=absent.crt"][..], "cannot read absent.crt"),
        (&[free, "--tls-key=other/tls.key"], "the key does not match the certificate"),
        (&[free, "--tls-cert=certs/tls.key"], "holds no PEM certificate"),
        (&[free, "--config=absent.yaml"], "cannot read the config file absent.yaml"),
        (&[&taken], "Address already in use"),
    ] {
        let stderr =
            run(scalegate().current_dir(folder.path()).args(["serve", "--admin-listen=127.0.0.1:0"]).args(args), "")
                .failure()
                .stderr;
        assert!(stderr.contains(cause) && stderr.lines().count() == 1, "{stderr}");
    }
}

#[test]
fn certs_keeps_its_key_private_and_overwrites_only_when_told() {
    let folder = Scratch::create();
    let (certs, key) =
        (|args: &[&str]| run(scalegate().arg("certs").arg(folder.path()).args(args), ""), folder.join("tls.key"));
    certs(&[]).success();
    let first = fs::read(&key).unwrap();
    assert!(certs(&[]).failure().stderr.contains("--force"));
    assert_eq!(fs::read(&key).unwrap(), first);
    certs(&["--force"]).success();
    assert_ne!(fs::read(&key).unwrap(), first);
    assert_eq!(fs::metadata(&key).unwrap().permissions().mode() & 0o777, 0o600);
}
