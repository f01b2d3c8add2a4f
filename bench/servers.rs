//! The three servers under test, with one certificate between them, and the API server around them.

use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use reqwest::blocking::Client;
use serde_json::Value;

use crate::floor;
use crate::support::cluster::Cluster;
use crate::support::process::{Process, Scratch, isolated};
use crate::support::webhook::{Webhook, write_certificates};
use crate::support::{eventually, net, project_path, stand_ins, tools};

pub const ON_SERVER_CORE: &[&str] = &["taskset", "--cpu-list", "0"];
pub const LOAD_CORE: &str = "1";

/// The API server reaches a webhook as the Service of this name in `default`.
pub const SERVICE: &str = "webhook";

pub struct Servers {
    pub folder: Scratch,
    /// The command that each server is started under.
    prefix: &'static [&'static str],
    client: Client,
}

/// One route of a running server.
#[derive(Clone)]
pub struct Endpoint {
    pub pid: u32,
    pub address: SocketAddr,
    pub path: String,
}

/// A server that is not scalegate.
pub struct Peer {
    process: Process,
    address: SocketAddr,
    path_prefix: &'static str,
}

pub trait Server {
    fn endpoint(&self, route: &str) -> Endpoint;
}

impl Server for Webhook {
    fn endpoint(&self, route: &str) -> Endpoint {
        Endpoint { pid: self.process.pid(), address: self.address, path: self.path(route) }
    }
}

impl Server for Peer {
    fn endpoint(&self, route: &str) -> Endpoint {
        Endpoint { pid: self.process.pid(), address: self.address, path: format!("{}{route}", self.path_prefix) }
    }
}

impl Endpoint {
    pub fn url(&self) -> String {
        format!("https://{}{}", self.address, self.path)
    }
}

impl Servers {
    pub fn under(prefix: &'static [&'static str]) -> Result<Self> {
        let folder = Scratch::create();
        write_certificates(folder.path(), &[&format!("{SERVICE}.default.svc")]);
        let client = net::client_trusting(&fs::read(folder.join("ca.crt"))?).http1_only().build()?;
        Ok(Self { folder, prefix, client })
    }

    /// With default flags, and `--cluster` if there is one.
    pub fn scalegate(&self, cluster: Option<&Cluster>) -> Webhook {
        self.scalegate_with(&[], cluster)
    }

    pub fn scalegate_with(&self, flags: &[&str], cluster: Option<&Cluster>) -> Webhook {
        let options = Webhook::options().prefix(self.prefix).certificates(self.folder.path()).args(flags);
        match cluster {
            Some(cluster) => options.args(["--cluster"]).kubeconfig(cluster.kubeconfig()).start(),
            None => options.start(),
        }
    }

    /// At its default level OPA logs every request, which scalegate does not.
    pub fn opa(&self) -> Peer {
        let address = net::free_address();
        let mut command = self.command(&tools::path("opa"));
        command.args(["run", "--server", "--log-level=error", "--skip-version-check", &format!("--addr={address}")]);
        command.args(["--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key"]);
        self.start(command.arg(project_path("bench/peer.rego")), address, "/v0/data/peer")
    }

    pub fn floor(&self) -> Result<Peer> {
        let address = net::free_address();
        let mut command = self.command(&env::current_exe()?);
        Ok(self.start(command.args([floor::MODE, &address.to_string(), "tls.crt", "tls.key"]), address, ""))
    }

    /// The `response` to one review, to confirm that the load which follows gets real answers.
    pub fn answer(&self, endpoint: &Endpoint, review: &Path) -> Result<Value> {
        let request = self.client.post(endpoint.url()).header("content-type", "application/json");
        Ok(request.body(fs::read(review)?).send()?.error_for_status()?.json::<Value>()?["response"].take())
    }

    fn command(&self, program: &Path) -> Command {
        let words: Vec<PathBuf> = self.prefix.iter().map(PathBuf::from).chain([program.to_owned()]).collect();
        let mut command = isolated(&words[0]);
        command.args(&words[1..]).current_dir(self.folder.path());
        command
    }

    fn start(&self, command: &mut Command, address: SocketAddr, path_prefix: &'static str) -> Peer {
        let mut process = Process::spawn(command, self.folder.join(&format!("{}.log", address.port())));
        eventually("the server listens", || {
            process.assert_running();
            TcpStream::connect(address).is_ok()
        });
        Peer { process, address, path_prefix }
    }
}

/// An API server that serves every kind which scalegate watches.
pub fn cluster() -> Result<Cluster> {
    let cluster = Cluster::start().context("this section needs an API server")?;
    cluster.install_crds(&[stand_ins::all(), stand_ins::simplescale()].concat());
    Ok(cluster)
}
