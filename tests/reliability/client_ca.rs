//! `--client-ca`.

use reqwest::{Identity, blocking::Client};

use crate::{
    rig::{
        authority::{Authority, Pair},
        caller::{expect_patch, ordinary_review},
    },
    support::{cluster::Cluster, eventually, objects, process::Scratch, webhook::Webhook},
};

#[test]
fn only_callers_with_a_certificate_from_that_ca_are_answered() {
    let (folder, trusted) = (Scratch::create(), Authority::new("callers"));
    let webhook = Webhook::start(&["--client-ca", folder.write("callers.crt", trusted.pem()).to_str().unwrap()]);
    let call_with = |pair| client_with(&webhook, pair).post(webhook.url("/mutate")).body(ordinary_review()).send();

    assert!(webhook.post("/mutate", ordinary_review()).is_err(), "answered a caller without a certificate");
    assert!(call_with(Authority::new("callers").issue(1)).is_err(), "answered a caller from a CA of the same name");
    assert!(call_with(trusted.issue(-1)).is_err(), "answered a caller whose certificate has expired");
    expect_patch(call_with(trusted.issue(1)).unwrap()).unwrap();
    assert_eq!(webhook.metric("scalegate_reviews_total", &[]), Some(1.0));
}

#[test]
fn an_admitted_caller_sees_the_cluster_without_a_token() {
    let Some(cluster) = Cluster::start() else { return };
    let (folder, trusted) = (Scratch::create(), Authority::new("callers"));
    let callers = folder.write("callers.crt", trusted.pem());
    let options = Webhook::options().args(["--cluster", "--client-ca", callers.to_str().unwrap()]);
    let webhook = options.kubeconfig(cluster.kubeconfig()).start();
    let client = client_with(&webhook, trusted.issue(1));
    let review = objects::review(&objects::hpa("default", "web", "absent"), None);
    eventually("the missing target is found", || {
        let response = client.post(format!("https://{}/validate", webhook.address)).json(&review).send().unwrap();
        response.text().unwrap().contains("[target-not-found]")
    });
}

fn client_with(webhook: &Webhook, pair: Pair) -> Client {
    let identity = Identity::from_pem((pair.certificate + &pair.key).as_bytes()).unwrap();
    webhook.client_builder().identity(identity).build().unwrap()
}
