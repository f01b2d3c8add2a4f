//! Who may see the cluster through a review.

use std::fs;

use serde_json::{Value, json};

use crate::{
    installation::{Installation, assert_printed, broken_hpa, shared},
    support::{
        chart::{self, NAME, SERVICE_HOST},
        cluster::Cluster,
        eventually,
        objects::{self, with},
        process::{Scratch, run},
        scalegate, stand_ins,
        webhook::{TOKEN, Webhook, write_certificates},
    },
};

const OTHER_TOKEN: &str = "fedcba9876543210fedcba9876543210";

/// The status and the body.
fn answer(webhook: &Webhook, path: &str, object: &Value) -> (u16, String) {
    let response = webhook.post_at(path, objects::review(object, None).to_string()).unwrap();
    (response.status().as_u16(), response.text().unwrap())
}

fn sees_the_cluster(webhook: &Webhook, token: &str) -> bool {
    let hpa = objects::hpa("default", "web", "absent");
    answer(webhook, &format!("/{token}/validate"), &hpa).1.contains("[target-not-found]")
}

fn log_lines(webhook: &Webhook, message: &str) -> Vec<Value> {
    let log = webhook.process.log();
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line["message"] == message).collect()
}

#[test]
fn a_stranger_gets_the_answer_of_a_server_without_a_cluster() {
    let Some(Installation { cluster, .. }) = shared("private") else { return };
    cluster.create(&objects::deployment("private", "web")).success();
    cluster.create(&objects::hpa("private", "stored", "web")).success();
    let options = Webhook::options().args(["--cluster", "--log-format=json", "--log-level=debug"]);
    let (watching, alone) = (options.kubeconfig(cluster.kubeconfig()).start(), Webhook::start(&[]));
    let rival = objects::hpa("private", "rival", "web");
    eventually("the token shows the rival", || {
        answer(&watching, &watching.path("/validate"), &rival).1.contains("[competing-autoscalers]")
    });

    let probes = [rival, objects::simple_autoscaler("private", "probe", "web"), broken_hpa("private", "broken")];
    let near_misses = [OTHER_TOKEN, &TOKEN[1..], &format!("{TOKEN}0"), &TOKEN.to_uppercase(), "%ff", "validate"];
    for root in near_misses.map(|token| format!("/{token}")).into_iter().chain([String::new()]) {
        for route in ["/mutate", "/validate", "/validate/warn-only"] {
            for probe in &probes {
                let path = format!("{root}{route}");
                assert_eq!(answer(&watching, &path, probe), answer(&alone, route, probe), "{path}");
            }
        }
    }
    for refusal in log_lines(&watching, "refused") {
        assert_eq!(refusal["stranger"] == true, refusal["name"] == "broken", "{refusal}");
        assert!(refusal["span"]["id"].is_u64(), "{refusal}");
    }
    assert!(!log_lines(&watching, "answered").is_empty() && !alone.process.log().contains("answered"));
    assert!(!watching.process.log().contains(TOKEN));
    assert_eq!(watching.metric("scalegate_reviews_in_flight", &[]), Some(0.0));
}

#[test]
fn the_token_file_holds_two_tokens_during_a_change_and_survives_a_bad_write() {
    let Some(Installation { cluster, .. }) = shared("token-file") else { return };
    let folder = Scratch::create();
    let file = folder.write("token", format!("{TOKEN}\n"));
    let options = Webhook::options().args(["--cluster", "--token-file", file.to_str().unwrap()]);
    let webhook = options.kubeconfig(cluster.kubeconfig()).start();
    eventually("the first token holds", || sees_the_cluster(&webhook, TOKEN));

    fs::write(&file, format!("{TOKEN}\n{OTHER_TOKEN}\n")).unwrap();
    eventually("the second token holds", || sees_the_cluster(&webhook, OTHER_TOKEN));
    assert!(sees_the_cluster(&webhook, TOKEN));
    fs::write(&file, OTHER_TOKEN).unwrap();
    eventually("the first token is dropped", || !sees_the_cluster(&webhook, TOKEN));
    fs::write(&file, "").unwrap();
    eventually("the bad file is logged", || webhook.process.log().contains("cannot reload the token"));
    assert!(sees_the_cluster(&webhook, OTHER_TOKEN));
}

#[test]
fn a_token_that_is_weak_or_fits_no_path_stops_the_start_and_is_not_printed() {
    let folder = Scratch::create();
    write_certificates(&folder.join("certs"), &[]);
    for token in ["hunter2", "0123456789ABCDEF0123", "0123456789/abcdef0123"] {
        folder.write("token", token);
        let args = ["serve", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0", "--token-file=token"];
        let ran = run(scalegate().current_dir(folder.path()).args(args), "").failure();
        assert_printed(&ran, &["cannot read a token from token", "lower-case letters and digits"]);
        assert!(!ran.stderr.contains(token));
    }
}

#[test]
fn with_certificate_files_the_token_needs_no_step_and_a_write_counts_once() {
    let Some(cluster) = Cluster::start() else { return };
    cluster.install_crds(&["Certificate", "Issuer"].map(|kind| stand_ins::definition("cert-manager.io", "v1", kind)));
    let tls = Scratch::create();
    write_certificates(tls.path(), &[SERVICE_HOST]);
    let bundle = format!("--set-file=certificates.secret.caBundle={}", tls.join("ca.crt").display());
    chart::install(&cluster, &["--set=certificates.source=secret,certificates.secret.name=mine", &bundle]).success();
    let replica = || chart::replica(&cluster).certificates(tls.path()).listen(cluster.service_address(NAME, NAME));
    let webhook = replica().start();
    eventually("both entries are answered", || {
        cluster.dry_run(&objects::simple_autoscaler("default", "web", "web")).warned_of("scale-factor-not-found")
    });

    let broken = with(objects::scale_factor("default", "load"), json!({"spec": {"cooldown": "1d"}}));
    assert!(cluster.dry_run(&broken).refused_for("malformed-duration"));
    let labels = [("route", "validate"), ("kind", "RecommendationScaleFactor")];
    assert_eq!(webhook.metric("scalegate_reviews_total", &labels), Some(1.0));
    assert_eq!(webhook.metric("scalegate_findings_total", &[("rule", "malformed-duration")]), Some(1.0));
    let [refusal] = log_lines(&webhook, "refused").try_into().unwrap();
    assert!(refusal["stranger"].is_null(), "{refusal}");

    let token = chart::token(&cluster);
    drop(webhook);
    let while_down = cluster.dry_run(&broken).body.to_string();
    assert!(while_down.contains("failed calling webhook") && !while_down.contains(&token), "{while_down}");

    cluster.helm(&["uninstall", NAME, "--namespace", NAME]).success();
    chart::install(&cluster, &["--set=certificates.source=certManager"]).success();
    let _webhook = replica().start();
    eventually("the paths are filled in", || chart::paths(&cluster)["hpa"] == format!("/{token}/validate"));
    assert_eq!(chart::paths(&cluster)["simplescale"], "/validate");
}
