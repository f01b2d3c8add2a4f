//! The chart on a real API server, and the server that its pods would run.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::Value;

use super::{
    cluster::Cluster,
    net,
    process::Ran,
    project_path,
    webhook::{Options, Webhook},
};

/// The release, its namespace and most of its objects.
pub const NAME: &str = "scalegate";
pub const SERVICE_HOST: &str = "scalegate.scalegate.svc";
pub const TOKEN_SECRET: &str = "/api/v1/namespaces/scalegate/secrets/scalegate-token";
const FAMILIES: [&str; 5] = ["simplescale", "keda", "knative", "hpa", "vpa"];

pub fn path() -> String {
    project_path("manifests/chart").to_str().unwrap().to_owned()
}

/// Installs or upgrades the release, with further helm arguments.
pub fn install(cluster: &Cluster, args: &[&str]) -> Ran {
    // Only root may listen on 443, and a debug build on a loaded machine may need more than 3 s.
    let timeouts = FAMILIES.map(|family| format!("families.{family}.timeoutSeconds=30")).join(",");
    let values = format!("--set=service.port={},{timeouts},workloads.timeoutSeconds=30", net::free_address().port());
    let install = ["upgrade", "--install", NAME, &path(), "--namespace", NAME, "--create-namespace", &values];
    cluster.helm(&[&install, args].concat())
}

/// The token that the replicas have made.
pub fn token(cluster: &Cluster) -> String {
    let secret = cluster.get(TOKEN_SECRET).success().body;
    String::from_utf8(STANDARD.decode(secret["data"]["token"].as_str().unwrap()).unwrap()).unwrap()
}

/// The path of each validating entry, by its short name. One that is not filled in is empty.
pub fn paths(cluster: &Cluster) -> BTreeMap<String, String> {
    let registration = cluster.get("/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/scalegate");
    let describe = |entry: &Value| {
        let name = entry["name"].as_str().unwrap().replace(".scalegate.internal", "");
        (name, entry["clientConfig"]["service"]["path"].as_str().unwrap_or_default().to_owned())
    };
    registration.success().body["webhooks"].as_array().unwrap().iter().map(describe).collect()
}

pub fn pod_spec(cluster: &Cluster) -> Value {
    let mut deployment = cluster.get("/apis/apps/v1/namespaces/scalegate/deployments/scalegate").success().body;
    deployment["spec"]["template"]["spec"].take()
}

/// The pod's arguments, but for the addresses and the certificate files, which the harness chooses.
/// The config file is a copy of what the ConfigMap holds now.
pub fn server_args(cluster: &Cluster) -> Vec<String> {
    let args: Vec<String> = serde_json::from_value(pod_spec(cluster)["containers"][0]["args"].take()).unwrap();
    let args = args.into_iter().filter(|arg| arg != "serve" && !arg.contains("listen=") && !arg.starts_with("--tls-"));
    args.map(|arg| if arg.starts_with("--config=") { config_arg(cluster) } else { arg }).collect()
}

fn config_arg(cluster: &Cluster) -> String {
    let config_map = cluster.get("/api/v1/namespaces/scalegate/configmaps/scalegate").success().body;
    let file = cluster.folder.write("config.yaml", config_map["data"]["config.yaml"].as_str().unwrap());
    format!("--config={}", file.display())
}

/// A server with the pod's arguments and its ServiceAccount's token.
pub fn replica(cluster: &Cluster) -> Options {
    let kubeconfig = cluster.kubeconfig_of(NAME, pod_spec(cluster)["serviceAccountName"].as_str().unwrap());
    Webhook::options().args(server_args(cluster)).kubeconfig(kubeconfig)
}
