//! Credential plugins and OIDC, with a shell script and a small server standing in for the providers.

use std::fs;

use axum::{Router, routing};
use axum_server::tls_rustls::RustlsConfig;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use rcgen::DnType;

use super::*;
use crate::support::{eventually, webhook::Webhook};

struct Plugin {
    kubeconfig: PathBuf,
    answer: PathBuf,
    log: PathBuf,
}

impl Plugin {
    fn giving(site: &Site, name: &str, status: Value) -> Self {
        let [answer, log] = ["answer", "log"].map(|file| site.folder.join(&format!("{name}.{file}")));
        let exec = json!({
            "apiVersion": "client.authentication.k8s.io/v1", "interactiveMode": "IfAvailable",
            "command": "sh", "args": ["-c", r#"cat "$0"; echo "$KUBERNETES_EXEC_INFO" >> "$LOG""#, answer],
            "env": [{"name": "LOG", "value": log}],
        });
        let plugin = Self { kubeconfig: site.kubeconfig(name, json!({}), json!({"exec": exec})), answer, log };
        plugin.give(status);
        plugin
    }

    fn give(&self, status: Value) {
        fs::write(&self.answer, json!({"kind": "ExecCredential", "status": status}).to_string()).unwrap();
    }

    fn runs(&self) -> usize {
        fs::read_to_string(&self.log).unwrap().matches("ExecCredential").count()
    }

    fn serve(&self) -> Webhook {
        Webhook::options().args(["--cluster"]).kubeconfig(&self.kubeconfig).spawn()
    }
}

fn wait_for_sync(webhook: &Webhook) {
    eventually("Deployments are synced", || {
        webhook.is_ready() && webhook.metric("scalegate_watch_synced", &[("kind", "Deployment")]) == Some(1.0)
    });
}

#[test]
fn a_plugin_runs_once_in_each_process() {
    let Some(site) = site() else { return };
    let plugin =
        Plugin::giving(site, "token", json!({"token": ADMIN_TOKEN, "expirationTimestamp": "2999-01-01T00:00:00Z"}));
    assert_reads_shop(&mut audit_of_shop(&plugin.kubeconfig));
    assert_eq!(plugin.runs(), 1);

    let webhook = plugin.serve();
    wait_for_sync(&webhook);
    // Only the second client's live read of the rival can make this a refusal.
    eventually("a rival is refused", || {
        webhook.review("/validate", &objects::hpa("shop", "rival", "gone"), None)["allowed"] == false
    });
    assert_eq!(plugin.runs(), 2);
}

#[test]
fn a_plugin_may_give_a_certificate() {
    let Some(site) = site() else { return };
    let (mut params, key) = (CertificateParams::default(), KeyPair::generate().unwrap());
    params.distinguished_name.push(DnType::OrganizationName, "system:masters");
    let certificate = params.signed_by(&key, &site.authority).unwrap().pem();
    let status = json!({"clientCertificateData": certificate, "clientKeyData": key.serialize_pem()});
    let plugin = Plugin::giving(site, "certificate", status);
    assert_reads_shop(&mut audit_of_shop(&plugin.kubeconfig));
    assert_eq!(plugin.runs(), 1);
}

#[test]
fn a_plugin_runs_again_when_its_credential_is_rejected_or_has_expired() {
    let Some(site) = site() else { return };
    let rejected = Plugin::giving(site, "rejected", json!({"token": "revoked"}));
    let expired =
        Plugin::giving(site, "expired", json!({"token": ADMIN_TOKEN, "expirationTimestamp": "2001-01-01T00:00:00Z"}));
    let (webhook, _other) = (rejected.serve(), expired.serve());
    eventually("the token is rejected", || webhook.process.log().contains("does not accept the credentials"));
    rejected.give(json!({"token": ADMIN_TOKEN}));
    wait_for_sync(&webhook);
    eventually("the expired token is replaced", || expired.log.exists() && expired.runs() > 1);
}

#[test]
fn a_plugin_that_fails_is_named_and_its_output_is_not() {
    let Some(site) = site() else { return };
    let garbled = Plugin::giving(site, "garbled", json!("hunter2"));
    let ran = assert_unreadable(&mut audit_of_shop(&garbled.kubeconfig), &[r#"plugin "sh""#, r#"context "garbled""#]);
    assert!(!ran.stderr.contains("hunter2"));

    let exec = json!({"command": site.folder.join("not-installed"), "installHint": "Ask for the login tool."});
    let missing = site.kubeconfig("not-installed", json!({}), json!({"exec": exec}));
    assert_unreadable(&mut audit_of_shop(missing), &["Ask for the login tool."]);
}

#[test]
fn an_expired_oidc_token_is_refreshed() {
    let Some(site @ Site { cluster, .. }) = site() else { return };
    // A ServiceAccount's token is a JWT that this API server accepts.
    cluster.kubectl(&["create", "serviceaccount", "oidc", "--namespace=shop"]).success();
    let grant = ["create", "clusterrolebinding", "oidc", "--clusterrole=cluster-admin", "--serviceaccount=shop:oidc"];
    cluster.kubectl(&grant).success();
    let tokens = json!({"id_token": cluster.token_of("shop", "oidc")}).to_string();

    let address = net::free_address();
    let metadata = json!({"token_endpoint": format!("https://{address}/token")}).to_string();
    let provider = Router::new()
        .route("/.well-known/openid-configuration", routing::get(metadata))
        .route("/token", routing::post(tokens));
    let [certificate, key] = ["tls.crt", "tls.key"].map(|file| cluster.folder.join(file));
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let tls = runtime.block_on(RustlsConfig::from_pem_file(&certificate, key)).unwrap();
    runtime.spawn(axum_server::bind_rustls(address, tls).serve(provider.into_make_service()));
    eventually("the provider listens", || std::net::TcpStream::connect(address).is_ok());

    let config = json!({
        "idp-issuer-url": format!("https://{address}"), "client-id": "kubectl", "client-secret": "none",
        "id-token": format!("e30.{}.", BASE64_URL_SAFE_NO_PAD.encode(r#"{"exp": 1}"#)), "refresh-token": "again",
    });
    let kubeconfig = site.kubeconfig("oidc", json!({}), json!({"auth-provider": {"name": "oidc", "config": config}}));
    assert_reads_shop(audit_of_shop(kubeconfig).env("SSL_CERT_FILE", certificate));
}
