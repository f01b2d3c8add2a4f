//! A real etcd and kube-apiserver on loopback. There is no kubelet and no controller, so no pod runs.

use std::{
    net::{IpAddr, SocketAddr},
    path::PathBuf,
    process::Command,
};

use reqwest::{
    Method,
    blocking::{Client, RequestBuilder},
};
use serde_json::{Value, json};

use super::{
    eventually, net, objects,
    process::{Process, Ran, Scratch, run},
    stand_ins, tools,
};

pub const PROGRAMS: [&str; 4] = ["etcd", "kube-apiserver", "kubectl", "helm"];
pub const ADMIN_TOKEN: &str = "admin-token";

pub struct Cluster {
    /// `signal("STOP")` pauses it and `signal("CONT")` resumes it; after `kill()`, see [`Self::restart_api_server`].
    pub api_server: Process,
    pub address: SocketAddr,
    api_server_command: Command,
    client: Client,
    etcd: Process,
    pub folder: Scratch,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub body: Value,
    pub warnings: Vec<String>,
}

impl Cluster {
    /// `None` means that the programs are missing and the skip has been announced: the test should return.
    pub fn start() -> Option<Self> {
        Self::start_with(&[])
    }

    pub fn start_with(api_server_flags: &[&str]) -> Option<Self> {
        let cluster = Self::start_without_metrics_apis(api_server_flags)?;
        let apis = stand_ins::metrics_apis();
        cluster.install_crds(&apis);
        for group in apis.iter().map(|api| api["spec"]["group"].as_str().unwrap()) {
            let path = format!("/apis/apiregistration.k8s.io/v1/apiservices/v1beta1.{group}");
            eventually(&format!("{group} is registered"), || cluster.get(&path).status == 200);
        }
        Some(cluster)
    }

    /// Here every autoscaler that reads a metric gets `metrics-api-unavailable`.
    pub fn start_without_metrics_apis(api_server_flags: &[&str]) -> Option<Self> {
        if !tools::available(&PROGRAMS) {
            return None;
        }
        let folder = Scratch::create();
        let identity = rcgen::generate_simple_self_signed(["localhost".to_owned(), "127.0.0.1".to_owned()]).unwrap();
        folder.write("tls.crt", identity.cert.pem());
        folder.write("tls.key", identity.signing_key.serialize_pem());
        folder.write("tokens.csv", format!("{ADMIN_TOKEN},admin,admin,system:masters\n"));

        let [store, peer] = [(); 2].map(|()| format!("http://{}", net::free_address()));
        let mut etcd = tools::command("etcd");
        etcd.current_dir(folder.path()).args(["--data-dir=etcd", "--unsafe-no-fsync", "--listen-peer-urls", &peer]);
        etcd.args(["--listen-client-urls", &store, "--advertise-client-urls", &store]);
        let etcd = Process::spawn(&mut etcd, folder.join("etcd.log"));

        let address = net::free_address();
        let mut command = api_server_command(address, &store);
        command.current_dir(folder.path()).args(api_server_flags);
        let api_server = Process::spawn(&mut command, folder.join("api-server.log"));
        let client = net::client_trusting(identity.cert.pem().as_bytes()).http1_only().build().unwrap();
        let mut cluster = Self { api_server, address, api_server_command: command, client, etcd, folder };
        cluster.write_kubeconfig("admin", ADMIN_TOKEN, address);
        cluster.wait_until_ready();
        Some(cluster)
    }

    /// Kills the API server if it runs, and starts it again on the same address and data.
    pub fn restart_api_server(&mut self) {
        self.api_server.kill();
        self.api_server = Process::spawn(&mut self.api_server_command, self.folder.join("api-server.log"));
        self.wait_until_ready();
    }

    fn wait_until_ready(&mut self) {
        eventually("the API server is ready", || {
            self.etcd.assert_running();
            self.api_server.assert_running();
            ["/readyz", "/api/v1/namespaces/default"]
                .iter()
                .all(|path| self.try_call(Method::GET, path, None).is_ok_and(|reply| reply.status == 200))
        });
    }

    /// The administrator's kubeconfig.
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.join("admin.kubeconfig")
    }

    /// A kubeconfig with the token of a ServiceAccount that exists.
    pub fn kubeconfig_of(&self, namespace: &str, account: &str) -> PathBuf {
        self.write_kubeconfig(&format!("{namespace}.{account}"), &self.token_of(namespace, account), self.address)
    }

    pub fn token_of(&self, namespace: &str, account: &str) -> String {
        let ran = self.kubectl(&["create", "token", account, "--namespace", namespace, "--duration=24h"]);
        ran.success().stdout.trim().to_owned()
    }

    /// `server` is the API server's address, or that of a TCP relay to it.
    pub fn write_kubeconfig(&self, name: &str, token: &str, server: SocketAddr) -> PathBuf {
        let cluster =
            json!({"server": format!("https://{server}"), "certificate-authority": self.folder.join("tls.crt")});
        let config = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        });
        self.folder.write(&format!("{name}.kubeconfig"), config.to_string())
    }

    /// Points kubectl, helm or scalegate at this cluster, as its administrator.
    pub fn run(&self, mut command: Command, args: &[&str], stdin: &str) -> Ran {
        command.env("KUBECONFIG", self.kubeconfig()).env("KUBECACHEDIR", self.folder.join("cache"));
        run(command.args(args), stdin)
    }

    pub fn kubectl(&self, args: &[&str]) -> Ran {
        self.kubectl_with_input(args, "")
    }

    pub fn kubectl_with_input(&self, args: &[&str], stdin: &str) -> Ran {
        self.run(tools::command("kubectl"), args, stdin)
    }

    pub fn helm(&self, args: &[&str]) -> Ran {
        self.run(tools::command("helm"), args, "")
    }

    /// `kubectl apply` of one object, or of YAML text.
    pub fn apply(&self, manifest: &(impl ToString + ?Sized)) -> Ran {
        self.kubectl_with_input(&["apply", "--filename=-"], &manifest.to_string())
    }

    /// A REST request as the administrator.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("https://{}{path}", self.address)).bearer_auth(ADMIN_TOKEN)
    }

    /// The body of a PATCH is a merge patch.
    pub fn try_call(&self, method: Method, path: &str, body: Option<&Value>) -> reqwest::Result<Reply> {
        let content_type = if method == Method::PATCH { "application/merge-patch+json" } else { "application/json" };
        let mut request = self.request(method, path);
        if let Some(body) = body {
            request = request.header("content-type", content_type).body(body.to_string());
        }
        let response = request.send()?;
        let status = response.status().as_u16();
        let warnings = response.headers().get_all("warning").iter();
        let warnings = warnings.map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()).collect();
        let text = response.text()?;
        Ok(Reply { status, warnings, body: serde_json::from_str(&text).unwrap_or(Value::String(text)) })
    }

    pub fn call(&self, method: Method, path: &str, body: Option<&Value>) -> Reply {
        self.try_call(method, path, body).unwrap()
    }

    pub fn get(&self, path: &str) -> Reply {
        self.call(Method::GET, path, None)
    }

    pub fn create(&self, object: &Value) -> Reply {
        self.call(Method::POST, &objects::collection_path(object), Some(object))
    }

    /// A create that passes admission and stores nothing.
    pub fn dry_run(&self, object: &Value) -> Reply {
        self.call(Method::POST, &format!("{}?dryRun=All", objects::collection_path(object)), Some(object))
    }

    /// What is stored under the kind, namespace and name of `object`.
    pub fn stored(&self, object: &Value) -> Reply {
        self.get(&objects::path(object))
    }

    pub fn patch(&self, object: &Value, merge_patch: &Value) -> Reply {
        self.call(Method::PATCH, &objects::path(object), Some(merge_patch))
    }

    pub fn delete(&self, object: &Value) -> Reply {
        self.call(Method::DELETE, &objects::path(object), None)
    }

    pub fn create_namespace(&self, name: &str) {
        self.create(&objects::namespace(name)).success();
    }

    /// Creates the definitions and waits until their kinds are served.
    pub fn install_crds(&self, definitions: &[Value]) {
        for definition in definitions {
            self.create(definition).success();
        }
        for spec in definitions.iter().map(|definition| &definition["spec"]) {
            let parts = [&spec["group"], &spec["versions"][0]["name"], &spec["names"]["plural"]];
            let path = format!("/apis/{}", parts.map(|part| part.as_str().unwrap()).join("/"));
            eventually(&format!("{path} is served"), || self.get(&path).status == 200);
        }
    }

    /// Where the API server dials a Service's first port. A webhook that listens there is reached as in production.
    pub fn service_address(&self, namespace: &str, name: &str) -> SocketAddr {
        let spec = &self.get(&format!("/api/v1/namespaces/{namespace}/services/{name}")).success().body["spec"];
        let ip: IpAddr = spec["clusterIP"].as_str().unwrap().parse().unwrap();
        SocketAddr::new(ip, spec["ports"][0]["port"].as_u64().unwrap().try_into().unwrap())
    }
}

fn api_server_command(address: SocketAddr, etcd_url: &str) -> Command {
    // The port belongs to this cluster alone, so a range named after it does too.
    let [high, low] = address.port().to_be_bytes();
    let mut command = tools::command("kube-apiserver");
    command.args([
        &format!("--etcd-servers={etcd_url}"),
        &format!("--secure-port={}", address.port()),
        &format!("--service-cluster-ip-range=127.{high}.{low}.0/24"),
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--tls-cert-file=tls.crt",
        "--tls-private-key-file=tls.key",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC",
        "--service-account-issuer=https://localhost",
        "--service-account-key-file=tls.crt",
        "--service-account-signing-key-file=tls.key",
        "--disable-admission-plugins=ServiceAccount",
    ]);
    command
}

impl Reply {
    pub fn succeeded(&self) -> bool {
        (200..300).contains(&self.status)
    }

    #[track_caller]
    pub fn success(self) -> Self {
        assert!(self.succeeded(), "{self:?}");
        self
    }

    /// Whether the write was refused for this rule.
    pub fn refused_for(&self, rule: &str) -> bool {
        self.status == 422 && self.body.to_string().contains(&format!("[{rule}]"))
    }

    /// Whether the write was admitted with a warning of this rule.
    pub fn warned_of(&self, rule: &str) -> bool {
        self.succeeded() && self.warnings.iter().any(|warning| warning.contains(&format!("[{rule}]")))
    }
}
