//! A running `scalegate serve`.

use std::{
    ffi::{OsStr, OsString},
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
};

use reqwest::blocking::{Body, Client, ClientBuilder, Response};
use serde_json::Value;

use super::{
    BINARY, eventually, net, objects,
    process::{Process, Scratch, isolated, run},
    scalegate,
};

/// What a server with `--cluster` is given, unless its arguments name another source.
pub const TOKEN: &str = "0123456789abcdef0123456789abcdef";

/// Writes ca.crt, tls.crt and tls.key for loopback and the further `hosts`.
pub fn write_certificates(folder: &Path, hosts: &[&str]) {
    run(scalegate().arg("certs").arg(folder).args(hosts.iter().flat_map(|host| ["--host", host])), "").success();
}

/// How to start the server. What is left out is chosen freely, and a new certificate is made.
#[derive(Clone, Default)]
pub struct Options {
    args: Vec<OsString>,
    prefix: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    address: Option<SocketAddr>,
    admin_address: Option<SocketAddr>,
    certificates: Option<PathBuf>,
}

impl Options {
    /// With `--certificate-secret` among them, no certificate files are passed.
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    /// A command that execs the server, such as `taskset -c 0`.
    pub fn prefix(mut self, words: &[&str]) -> Self {
        self.prefix = words.iter().map(OsString::from).collect();
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env.push((name.into(), value.as_ref().to_owned()));
        self
    }

    /// Does not add `--cluster`.
    pub fn kubeconfig(self, path: impl AsRef<Path>) -> Self {
        self.env("KUBECONFIG", path.as_ref())
    }

    pub fn listen(self, address: SocketAddr) -> Self {
        Self { address: Some(address), ..self }
    }

    pub fn admin_listen(self, address: SocketAddr) -> Self {
        Self { admin_address: Some(address), ..self }
    }

    /// A folder that holds ca.crt, tls.crt and tls.key.
    pub fn certificates(self, folder: impl Into<PathBuf>) -> Self {
        Self { certificates: Some(folder.into()), ..self }
    }

    /// Starts the server and waits for `/readyz`.
    pub fn start(self) -> Webhook {
        let mut webhook = self.spawn();
        webhook.wait_until_ready();
        webhook
    }

    /// Starts the server without waiting.
    pub fn spawn(self) -> Webhook {
        let folder = Scratch::create();
        let address = self.address.unwrap_or_else(net::free_address);
        let admin_address = self.admin_address.unwrap_or_else(net::free_address);
        let words = [self.prefix, vec![BINARY.into(), "serve".into()]].concat();
        let mut command = isolated(&words[0]);
        command.args(&words[1..]).args(&self.args).envs(self.env);
        command.arg(format!("--listen={address}")).arg(format!("--admin-listen={admin_address}"));

        let has_flag = |start: &str| self.args.iter().any(|arg| arg.to_string_lossy().starts_with(start));
        let mut root = String::new();
        if has_flag("--cluster") && !has_flag("--token-") {
            command.arg("--token-file").arg(folder.write("token", TOKEN));
            root = format!("/{TOKEN}");
        }
        let self_managed = has_flag("--certificate-secret");
        let certificates = self.certificates.clone().unwrap_or_else(|| folder.join("certs"));
        let mut client = net::client_builder();
        if !self_managed {
            if self.certificates.is_none() {
                write_certificates(&certificates, &[]);
            }
            command.arg("--tls-cert").arg(certificates.join("tls.crt"));
            command.arg("--tls-key").arg(certificates.join("tls.key"));
            client = net::client_trusting(&fs::read(certificates.join("ca.crt")).unwrap_or_default());
        }
        let process = Process::spawn(&mut command, folder.join("log"));
        Webhook {
            process,
            address,
            admin_address,
            certificates,
            root,
            client: client.http1_only().build().unwrap(),
            folder,
        }
    }
}

pub struct Webhook {
    /// Gives the pid, signals, the log and the exit status.
    pub process: Process,
    pub address: SocketAddr,
    pub admin_address: SocketAddr,
    pub certificates: PathBuf,
    /// What stands before each route: the token, if the harness gave one.
    root: String,
    client: Client,
    folder: Scratch,
}

impl Webhook {
    pub fn start(args: &[&str]) -> Self {
        Self::options().args(args).start()
    }

    pub fn options() -> Options {
        Options::default()
    }

    pub fn wait_until_ready(&mut self) {
        eventually("the webhook is ready", || {
            self.process.assert_running();
            self.is_ready()
        });
    }

    pub fn is_ready(&self) -> bool {
        self.admin("/readyz").is_ok_and(|response| response.status().is_success())
    }

    pub fn admin(&self, path: &str) -> reqwest::Result<Response> {
        self.client.get(format!("http://{}{path}", self.admin_address)).send()
    }

    /// The sum of the samples that have all these labels, or `None` if there is no such sample.
    pub fn metric(&self, name: &str, labels: &[(&str, &str)]) -> Option<f64> {
        let sample = |line: &str| {
            let (series, value) = line.rsplit_once(' ')?;
            let has = |(key, value): &(&str, &str)| series.contains(&format!("{key}=\"{value}\""));
            (series.split('{').next() == Some(name) && labels.iter().all(has)).then(|| value.parse::<f64>().unwrap())
        };
        self.admin("/metrics").unwrap().text().unwrap().lines().filter_map(sample).reduce(|a, b| a + b)
    }

    /// The route under the harness's token. With the chart's arguments there is none, and the caller is a stranger.
    pub fn path(&self, route: &str) -> String {
        format!("{}{route}", self.root)
    }

    pub fn url(&self, route: &str) -> String {
        format!("https://{}{}", self.address, self.path(route))
    }

    /// For a client of one's own that trusts the CA in `certificates`.
    pub fn client_builder(&self) -> ClientBuilder {
        net::client_trusting(&fs::read(self.certificates.join("ca.crt")).unwrap())
    }

    /// Over HTTP/1.1, as the API server calls a Service.
    pub fn post(&self, route: &str, body: impl Into<Body>) -> reqwest::Result<Response> {
        self.post_at(&self.path(route), body)
    }

    /// To exactly this path, with no token put before it.
    pub fn post_at(&self, path: &str, body: impl Into<Body>) -> reqwest::Result<Response> {
        let url = format!("https://{}{path}", self.address);
        self.client.post(url).header("content-type", "application/json").body(body).send()
    }

    /// The `response` to a CREATE, or with `old` to an UPDATE.
    pub fn review(&self, route: &str, object: &Value, old: Option<&Value>) -> Value {
        let response = self.post(route, objects::review(object, old).to_string()).unwrap();
        response.error_for_status().unwrap().json::<Value>().unwrap()["response"].take()
    }
}
